//! A list of positions.

use endlab::{Found, FoundInFile, FoundPosition, with_commas};

use super::board::board_beside;

/// A board for each, and how many there are.
pub fn boards(found: &Found) -> String {
    let board_of = |it: &FoundPosition| board_beside(&it.diagram, &it.in_words());

    let mut parts: Vec<_> = found.positions.iter().map(board_of).collect();
    parts.push(how_many(found.positions.len() as u64, found.rows));
    parts.join("\n\n")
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
