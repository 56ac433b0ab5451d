//! The names that users may give to features and rules.

use endlab_table::{Result, Text};

/// Words that DuckDB does not take as a column's name everywhere.
const RESERVED: &str = "all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint \
    binary bit boolean both by case cast char character check coalesce collate collation column columns concurrently \
    constraint create cross dec decimal default deferrable desc describe distinct do else end except exists extract \
    false fetch float for foreign freeze from full generated glob grant group grouping grouping_id having ilike in \
    initially inner inout int integer intersect interval into is isnull join lambda lateral leading left like limit map \
    national natural nchar none not notnull null nullif numeric offset on only or order out outer overlaps overlay pivot \
    pivot_longer pivot_wider placing position positional precision primary qualify real references returning right row \
    select semi setof show similar smallint some struct substring summarize symmetric table tablesample then time \
    timestamp to trailing treat trim true try_cast tuple union unique unpack unpivot using values varchar variadic \
    verbose when where window with";

const MAX_LENGTH: usize = 64;

/// Checks that a name can stand unquoted in SQL, and as a folder's name.
pub fn check_name(name: &Text) -> Result<()> {
    let word = name.as_str();
    let is_plain = word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_plain || word.len() > MAX_LENGTH {
        let help = format!(
            "start with a letter, and use at most {MAX_LENGTH} letters, digits and underscores"
        );
        return Err(name.error("this cannot name a column").help(help));
    }
    if RESERVED
        .split(' ')
        .any(|reserved| reserved.eq_ignore_ascii_case(word))
    {
        return Err(name
            .error(format!("`{word}` is a reserved word in SQL"))
            .help(format!("name it `is_{word}`, say")));
    }
    Ok(())
}
