//! The names that users may give to features and rules.

use endlab_table::{Result, Text};

use crate::error::RuleError;
use crate::limits::MAX_NAME_LENGTH;

/// Words that DuckDB does not take as a column's name everywhere.
const RESERVED: &str = "\
    all analyse analyze and anti any array as asc asof asymmetric at authorization between \
    bigint binary bit boolean both by case cast char character check coalesce collate collation \
    column columns concurrently constraint create cross dec decimal default deferrable desc \
    describe distinct do else end except exists extract false fetch float for foreign freeze \
    from full generated glob grant group grouping grouping_id having ilike in initially inner \
    inout int integer intersect interval into is isnull join lambda lateral leading left like \
    limit map national natural nchar none not notnull null nullif numeric offset on only or \
    order out outer overlaps overlay pivot pivot_longer pivot_wider placing position positional \
    precision primary qualify real references returning right row select semi setof show similar \
    smallint some struct substring summarize symmetric table tablesample then time timestamp to \
    trailing treat trim true try_cast tuple union unique unpack unpivot using values varchar \
    variadic verbose when where window with";

/// Checks that a name can stand unquoted in SQL, and as a folder's name.
pub fn check_name(name: &Text) -> Result<()> {
    let word = name.as_str();

    if !is_plain(word) || word.len() > MAX_NAME_LENGTH {
        return Err(name.blame(RuleError::BadName));
    }
    if is_reserved(word) {
        return Err(name.blame(RuleError::ReservedName { name: word.into() }));
    }
    Ok(())
}

fn is_plain(word: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    word.starts_with(|first: char| first.is_ascii_alphabetic()) && word.chars().all(is_allowed)
}

fn is_reserved(word: &str) -> bool {
    RESERVED
        .split(' ')
        .any(|reserved| reserved.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_plain_word_that_sql_does_not_reserve() {
        for name in ["far", "Key_2", &"a".repeat(64)] {
            assert!(check_name(&name.into()).is_ok(), "{name}");
        }
        for name in ["", "2far", "_a", "a-b", "é", "ALL", "with", &"a".repeat(65)] {
            assert!(check_name(&name.into()).is_err(), "{name}");
        }
    }
}
