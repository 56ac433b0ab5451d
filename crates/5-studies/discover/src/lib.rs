//! The search for short lists of rules.
//!
//! # What is searched for
//!
//! A *list* is rules in order, and the first rule whose conditions all hold decides. A *condition*
//! compares a *form*, which is a sum of up to three *terms*, with a constant:
//!
//! ```text
//!             term            term                term
//!         ┌────┴─────┐   ┌─────┴────┐   ┌──────────┴────────┐
//! 1. if   dist(wk, wp) - dist(bk, wp) - white_to_move::INT   <= 0   and …   then White wins
//!         └──────────────────────┬──────────────────────────┘
//! 2. if …                       form
//! otherwise a draw
//! ```
//!
//! A [`Search`] asks for the smallest list with no error, for the most accurate list of a few rules,
//! or for a *recogniser*, which may stay silent but is never wrong.
//!
//! # The method
//!
//! It is a local search, on a sample of the rows, each of which has a weight.
//!
//! 1. **Change one condition at a time.** With the rest of the list fixed, a condition matters to
//!    few rows, each of which wants it true or wants it false. Vector instructions sift some ten
//!    thousand forms for those that can keep the two sides apart, and the best are weighed exactly.
//! 2. **Give weight to rows that stay wrong,** until some change pays. That is how the search
//!    leaves a list that no single change improves.
//! 3. **Check on every row** a list that passes on the sample. Its counterexamples join the sample,
//!    which so comes to hold the hard cases.
//!
//! Random draws have fixed seeds and work is counted, never timed, so the same input gives the
//! same list on any machine and any number of threads. The lists of the bundled studies are
//! committed: a change to a draw, a tie-break or a cost in `work` changes them.
//!
//! # A reading order
//!
//! | Module | Its job |
//! |---|---|
//! | `question` | Takes the rows from a query, and scores what was found as any other rule |
//! | `list`, `goal` | What a list is made of, and what is asked of it |
//! | `search` | The whole search, which calls the stages below |
//! | `vocabulary` | Makes the terms, from a table's columns and a user's features |
//! | `rows` | Draws the sample, and checks a list on every row |
//! | `separate` | Finds one condition that keeps two sets of rows apart |
//! | `edit` | Works out what hangs on each part of a list, and changes the parts |
//! | `lines` | Chooses the changes to try, and the lists to keep |
//! | `card` | Another search, for short rules of named ideas, which needs none of the four above |
//! | `print` | Writes the result as SQL, English or code |
//! | `play` | A third search, for a way of playing, which shares only the vocabulary |

mod card;
mod edit;
mod error;
mod goal;
mod lines;
mod list;
mod play;
mod print;
mod question;
mod random;
mod row_set;
mod rows;
mod search;
mod separate;
#[cfg(test)]
mod toy;
mod vocabulary;
mod work;

pub use error::SearchError;
pub use goal::MAX_RULES;
pub use play::{
    DEFAULT_STRATEGY_BUDGET, FoundStep, FoundStrategy, StrategySearch, discover_strategy,
};
pub use print::english::ListWords;
pub use print::found::Found;
pub use print::sql::SqlForm;
pub use question::{
    AskedList, Discovery, Domain, HOW_TO_READ_A_LIST, RuleOfList, Search, discover,
};
pub use vocabulary::zone::{ZonePicture, zone_pictures};
pub use work::{DEFAULT_BUDGET, DEFAULT_CARD_BUDGET, MAX_BUDGET};
