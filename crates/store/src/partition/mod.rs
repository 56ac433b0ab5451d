//! Hive partitions: the folders that a dataset's rows are dealt out to, by their values.
//!
//! ```text
//! data/kpk/turn=white/outcome=win/part-3.parquet
//!          └── a folder for each key ──┘  └ the number of the unit
//! ```

pub mod key;
pub mod unit;
