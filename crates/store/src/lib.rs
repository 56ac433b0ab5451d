//! Partitioned Parquet, the manifest, and atomic writes.
//!
//! A dataset is built in a [`Staging`] area, a unit of files at a time, and then swapped into its [`Folder`] whole.

mod column_chunk;
mod disk;
mod folder;
mod manifest;
mod parquet_file;
mod partition;
mod run_length;
mod staging;
mod verify;

pub use disk::{free_bytes, sha256, write_atomically};
pub use folder::{Access, Folder, check_folder_name};
pub use manifest::{ClaimEntry, ColumnEntry, DatasetEntry, ExplorerEntry, FORMAT, FileEntry, Manifest, StudyEntry};
pub use parquet_file::ParquetFile;
pub use partition::{EncodedFile, PartitionedUnit};
pub use staging::{Receipt, Staging};
pub use verify::{Findings, verify};
