//! A list of positions.

use std::fmt::{self, Display};

use endlab::{Found, FoundInFile, with_commas};

use super::board::board_beside;

/// A board for each, and how many there are.
pub fn boards(found: &Found) -> impl Display {
    fmt::from_fn(|out| {
        for position in found.positions() {
            write!(
                out,
                "{}\n\n",
                board_beside(&position.diagram, &position.in_words())
            )?;
        }
        out.write_str(&how_many(found.listed, found.rows))
    })
}

/// How many went to a file.
pub fn in_file(found: &FoundInFile) -> String {
    format!("{}, in {}", how_many(found.written, found.rows), found.path)
}

/// Such as "20 of 1,234 rows".
pub fn how_many(listed: u64, matching: Option<u64>) -> String {
    let rows = |count| match count {
        1 => "1 row".to_owned(),
        _ => format!("{} rows", with_commas(count)),
    };
    match matching {
        Some(all) if all > listed => format!("{} of {}", with_commas(listed), rows(all)),
        _ => rows(listed),
    }
}
