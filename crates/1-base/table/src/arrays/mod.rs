//! Making, reading and rearranging the Arrow arrays of a batch.
//!
//! Within endlab a whole number has the narrowest type that its [`Kind`](crate::Kind) allows, and
//! a label or an outcome is its code. Users get the wider types of [`public_type`].

mod batches;
mod bytes;
mod gather;
mod keys;
mod make;
mod public;
mod read;
mod repeat;

pub use batches::{batch, columns, filter, only, take, with_column};
pub use bytes::{NULL_BYTE, bits_where, of_bytes};
pub use gather::{joined, pick};
pub use keys::{Keys, key_batch};
pub use make::{of_ints, of_reals, of_scalars, of_texts};
pub use public::{public_type, to_label_views, to_public};
pub use read::{ArrayView, scalar};
pub use repeat::{ranges, repeated, repeated_values};
