//! The best condition for one slot: the heart of the search, and most of its time.
//!
//! The `stakes` are the rows that want the condition true and those that want it false. To weigh
//! every form on all of them would be far too slow, so the forms pass through sieves, each finer
//! and dearer than the last. `separator` runs them:
//!
//! ```text
//! some 10,000s of forms
//!    │  sieves::sift_forms   Does it differ within each of 128 pairs of anchors?
//! some 100s
//!    │  sieves::rate_forms   Can it keep all the anchors apart? How many wrong rows does it mend?
//! 6 to 64 finalists
//!    │  bound::best_bound    What do its best test and bound gain, on all the rows at stake?
//! one condition
//! ```
//!
//! The `anchors` are the few rows that the sieves look at. Let W be the weight that is wrong now. A
//! condition that pays spoils less than W. So if one right row is drawn for each W of weight, such
//! a condition most likely spoils none of them. Those rows, and one wrong row to mend, are the
//! anchors.

mod anchors;
mod bound;
pub mod prices;
pub mod separator;
mod sieves;
pub mod stakes;
