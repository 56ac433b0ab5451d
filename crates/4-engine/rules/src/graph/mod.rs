//! The third stage: values as a graph of plain operations on numbers, with no NULL.
//!
//! ```text
//! wk // 8 + 1 < 5       node   operation               bounds   lane
//!                        2     Column(wk)              0..=63   I8
//!                        5     ShiftRight(node 2, 3)   0..=7    I8
//!                        6     Add(node 5, 1)          1..=8    I8
//!                        8     Less(node 6, 5)         0..=1    I8
//! ```
//!
//! Equal operations are one node, so all the expressions of a scope share their work. A node whose
//! bounds allow one value becomes a constant, which is all the folding there is.

pub mod bounds;
pub mod nodes;
pub mod operation;
pub mod relax;
