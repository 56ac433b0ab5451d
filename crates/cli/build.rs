//! Puts the bundled pipelines and a digest of the source into the binary.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_below(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut sources = vec![root.join("Cargo.lock")];
    println!("cargo::rerun-if-changed={}", sources[0].display());
    for member in fs::read_dir(root.join("crates"))? {
        sources.extend(files_below(&member?.path().join("src")).unwrap_or_default());
    }
    sources.sort();
    let mut digest = DefaultHasher::new();
    sources.iter().try_for_each(|source| fs::read(source).map(|bytes| bytes.hash(&mut digest)))?;
    println!("cargo::rustc-env=ENDLAB_BUILD={:016x}", digest.finish());

    let entry = |path: &PathBuf| format!("({:?}, include_str!({path:?})),", path.file_name().unwrap_or_default());
    let bundled: String = files_below(&root.join("pipelines"))?.iter().map(entry).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("bundled.rs"), format!("&[{bundled}]"))?)
}
