//! Hive partitions: the folders that a dataset's rows are dealt out to, by their values.
//!
//! ```text
//! data/kpk/turn=white/outcome=win/part-3-0f1e2d3c4b5a.parquet
//!          └── a folder for each key ──┘  └ the number of the unit, and a digest
//! ```

pub mod key;
pub mod unit;
