//! Proving a way of playing.
//!
//! ```text
//! Strategy ─► Prover ─── in waves ───► Graph ─ settled ─┬─► Proof: counts, lines, examples
//!                                                       └─► columns of a dataset
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | `numbering` | gives each position of a table a number |
//! | `explore` | follows play from the starts, and keeps the positions that it reaches in a `node_set` |
//! | `listing`, `choice` | list the moves that the strategy allows, and all of the other side's |
//! | `graph` | holds them |
//! | `settle`, `peel` | find each position's `fate`: whether play can fail, and how long it can last |
//! | `clock` | finds where the fifty-move rule comes before the win |
//! | `memory` | refuses a proof that the budget has no room for |
//! | `lines` | finds the shortest way to a failure, and a game to show |
//! | `proof` | puts all that in players' terms |
//! | `survey`, `arena` | hold every move, with some facts about it, for a search that tries many strategies |
//! | `sparring` | lists every game from one start, for a reader to play |

mod arena;
mod choice;
mod clock;
mod columns;
mod error;
mod explore;
mod fate;
mod graph;
mod lines;
mod listing;
mod memory;
mod node_set;
mod numbering;
mod peel;
mod proof;
mod prover;
mod settle;
mod sparring;
mod spelling;
mod strategy;
mod survey;

pub use arena::{Arena, Fact, Moves, NOWHERE, Place, Position};
pub use columns::StrategyColumns;
pub use error::StrategyError;
pub use lines::Reason;
pub use proof::{Failure, Figures, Proof};
pub use prover::Prover;
pub use sparring::{Sparring, Turn};
pub use spelling::Played;
pub use strategy::{Goal, Step, Strategy};
pub use survey::Survey;
