//! DuckDB's syntax, without the guesses that make a parser slow.

use std::any::TypeId;

use sqlparser::dialect::{Dialect, DuckDbDialect};
use sqlparser::keywords::Keyword;

/// What sqlparser is told to parse.
#[derive(Debug)]
pub struct RuleDialect;

impl Dialect for RuleDialect {
    fn dialect(&self) -> TypeId {
        DuckDbDialect.dialect()
    }

    fn is_identifier_start(&self, letter: char) -> bool {
        DuckDbDialect.is_identifier_start(letter)
    }

    fn is_identifier_part(&self, letter: char) -> bool {
        DuckDbDialect.is_identifier_part(letter)
    }

    /// Otherwise a slip within `NOT(…)` is read again as a call of a function `NOT`, twice for each
    /// level.
    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        keyword != Keyword::NoKeyword
    }
}
