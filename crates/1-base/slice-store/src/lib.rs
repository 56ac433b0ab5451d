//! The one owner of the memory budget and of the cache's files.
//!
//! To the store, a solved slice is a *record*: some bytes under a number. The solver says what
//! they mean. Records go to disk soon after they are made, and are read back a few bytes at a time,
//! so no table is ever in memory as a whole.
//!
//! | Module | Its job |
//! |---|---|
//! | `store` | Shares out the budget, and decides where records go. Start here |
//! | `shelf` | The records of one table, while a question needs them |
//! | `place` | Where finished records are: the cache, a temporary file or memory |
//! | `pack` | Records that were finished together, as one file |
//! | `cache` | The folder of packs, within a limit on its size |
//! | `compact` | Opens a table's packs, and merges the small ones |
//! | `spill` | Bytes that one solve needs again later, in memory or else on disk |
//!
//! ```
//! use endlab_slice_store::{Shelf, SliceStore};
//!
//! let store = SliceStore::without_cache(1 << 30);
//! let mut shelf = Shelf::open(&store, "KQvK.dtm", None);
//! shelf.add(7, b"solved".to_vec())?;
//! shelf.flush()?;
//!
//! assert_eq!(*shelf.record(7).unwrap().read(1..4)?, *b"olv");
//! # Ok::<(), endlab_slice_store::StoreError>(())
//! ```

mod cache;
mod compact;
mod error;
mod pack;
mod place;
mod shelf;
mod spill;
mod store;

pub use cache::{Cache, CacheEntry};
pub use error::StoreError;
pub use shelf::{Record, Shelf};
pub use spill::{Kept, Spill};
pub use store::SliceStore;
