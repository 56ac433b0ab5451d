//! Makes the program start sooner.
//!
//! Polars brings some 350,000 addresses that the loader would have to adjust at every start, which
//! takes longer than solving a small table. A program at a fixed address needs none of that.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
