//! Values of short partizan games under normal play.
//!
//! A [`Games`] store keeps each canonical form once, so two games are equal exactly when their [`Game`]s are.

mod games;
mod number;
mod parse;
mod print;
mod simple;
mod thermograph;

pub use games::{Game, Games, OutcomeClass};
pub use number::Dyadic;
pub use parse::ParseError;
pub use simple::NumberUpStar;
pub use thermograph::Heat;
