//! Positions and endings in writing.

pub mod fen;
pub mod name;
