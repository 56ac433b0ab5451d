//! Which field of a row is its position, and which its count.

use super::error::CountsError;
use super::format::{COUNT_COLUMN, POSITION_COLUMN};
use super::numbers::is_number;

/// The names of the two columns, the likeliest first.
const POSITION_NAMES: [&str; 3] = [POSITION_COLUMN, "position", "epd"];
const COUNT_NAMES: [&str; 3] = [COUNT_COLUMN, "count", "counts"];

/// Where a row's fields are, from 0.
#[derive(Clone, Copy)]
pub struct Columns {
    pub position: usize,
    pub count: usize,
    /// How many there are.
    pub width: usize,
}

impl Columns {
    /// The columns that a line names, if it is a header.
    pub fn of_header(fields: &[&str]) -> Result<Option<Self>, CountsError> {
        let Some(position) = column_named(fields, &POSITION_NAMES)? else {
            return Ok(None);
        };

        let count = match column_named(fields, &COUNT_NAMES)? {
            Some(count) => count,
            // The only other column holds the counts, whatever it is called.
            None => match other_filled_columns(fields, position)[..] {
                [only] => only,
                _ => return Err(CountsError::NoCountColumn),
            },
        };

        Ok(Some(Self {
            position,
            count,
            width: fields.len(),
        }))
    }

    /// The columns of a row under no header: the count is its only number.
    pub fn of_row(fields: &[&str], position: usize) -> Result<Self, CountsError> {
        let others = other_filled_columns(fields, position);
        let mut numbers = others.clone();
        numbers.retain(|&column| is_number(fields[column]));

        let count = match numbers[..] {
            [only] => only,
            // It is no number, but it is meant as the count, and can be refused as one.
            [] if others.len() == 1 => others[0],
            [] => return Err(CountsError::NoCount),
            _ => return Err(CountsError::SeveralNumbers),
        };

        Ok(Self {
            position,
            count,
            width: fields.len(),
        })
    }
}

fn other_filled_columns(fields: &[&str], position: usize) -> Vec<usize> {
    (0..fields.len())
        .filter(|&column| column != position && !fields[column].is_empty())
        .collect()
}

/// The column with the first of these names that a header has, in any letter case.
fn column_named(fields: &[&str], names: &[&'static str]) -> Result<Option<usize>, CountsError> {
    for &name in names {
        let has_name = |&column: &usize| fields[column].eq_ignore_ascii_case(name);
        let columns: Vec<_> = (0..fields.len()).filter(has_name).collect();

        match columns[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => return Err(CountsError::RepeatedColumn { name }),
        }
    }
    Ok(None)
}
