//! Partitioned Parquet, the manifest, and atomic writes.
//!
//! A dataset is built in a [`Staging`] area, a unit of files at a time. It then enters its [`Folder`] as part of a
//! [`Change`], which is made whole or not at all.

mod bounds;
mod change;
mod column_chunk;
mod contradictions;
mod destination;
mod disk;
mod folder;
mod manifest;
mod parquet_file;
mod partition;
mod partition_key;
mod read_back;
mod renames;
mod run_length;
mod shares;
mod staging;
mod verify;

pub use change::{Change, NewFile, Stamp};
pub use contradictions::Contradiction;
pub use disk::{free_bytes, sha256, write_atomically};
pub use folder::{Access, Folder, check_folder_name};
pub use manifest::{
    ClaimEntry, ColumnEntry, DatasetEntry, ExplorerEntry, FORMAT, FileEntry, Manifest, StudyEntry,
};
pub use parquet_file::ParquetFile;
pub use partition::{EncodedFile, PartitionedUnit};
pub use partition_key::PartitionKey;
pub use staging::{Receipt, Staging, Unfinished};
pub use verify::{Findings, verify};
