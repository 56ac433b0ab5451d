//! PGN as people and their programs write it.
//!
//! A reader of strict PGN passes over a word that it cannot read, and ends a game at a blank line. Both would have
//! the wrong moves played in real files. Here every word is accounted for, or its game is skipped.

mod characters;
mod frames;
mod movetext;
mod notation;
mod tags;
mod tokens;

pub use characters::{excerpt, is_binary};
pub use frames::{Chunk, Frames};
pub use movetext::{Fault, WrittenGame, WrittenMove};
pub use tags::Tag;
