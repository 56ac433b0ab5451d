//! The headers and rows of a counts file.

use std::sync::Arc;

use csv::StringRecord;
use endlab_chess::{Material, canonical_row, parse_fen};
use endlab_table::{Error, Result, Source};
use rustc_hash::FxHashMap;
use shakmaty::{EnPassantMode, Position};

use super::cells::{
    self, DELIMITERS, has_position, holds_other_cells, is_delimiter, is_number, trimmed,
    whole_number,
};
use super::notes::is_note;
use super::{HEADER, checked_sum, line_at};
use crate::pack;

/// The names of the two columns, the likeliest first.
const POSITION_NAMES: [&str; 3] = [HEADER[0], "position", "epd"];
const COUNT_NAMES: [&str; 3] = [HEADER[1], "count", "counts"];

/// The counts of a file, by the packed keys of canonical rows.
pub fn read(source: &Arc<Source>, material: &Material) -> Result<FxHashMap<u64, u64>> {
    let first_row = source
        .text
        .lines()
        .find(|line| !is_note(line) && has_position(line));
    let delimiter = first_row
        .and_then(cells::delimiter_of)
        .unwrap_or(DELIMITERS[0]);

    let mut reader = cells::reader(&source.text, delimiter);
    let mut record = StringRecord::new();
    let mut rows = Rows {
        material,
        header: None,
        counts: FxHashMap::default(),
        total: 0,
    };

    while reader.read_record(&mut record).map_err(Error::bad_input)? {
        rows.add_record(&record, delimiter).map_err(|error| {
            // The reader stands past the record, which has more lines if a quote spans them.
            let end = usize::try_from(reader.position().byte()).unwrap_or(source.text.len());
            let more_lines = record
                .as_slice()
                .trim_end_matches('\n')
                .matches('\n')
                .count();
            let read = source
                .text
                .get(..end)
                .unwrap_or(&source.text)
                .trim_end_matches('\n');
            let start = read
                .rmatch_indices('\n')
                .nth(more_lines)
                .map_or(0, |(line_break, _)| line_break + 1);
            error.at(line_at(source, start))
        })?;
    }
    Ok(rows.counts)
}

/// Where a row's cells are.
#[derive(Clone, Copy)]
struct Columns {
    position: usize,
    count: usize,
    /// How many there are.
    width: usize,
}

/// The rows so far.
struct Rows<'a> {
    material: &'a Material,
    header: Option<Columns>,
    counts: FxHashMap<u64, u64>,
    total: u64,
}

impl Rows<'_> {
    fn add_record(&mut self, record: &StringRecord, delimiter: u8) -> Result<()> {
        let swallows_rows = |cell: &str| {
            cell.split_once('\n')
                .is_some_and(|(_, later)| has_position(later))
        };
        if record.iter().any(swallows_rows) {
            return Err(Error::bad_input("a quote on this line is not closed"));
        }

        let cells: Vec<_> = record.iter().map(trimmed).collect();
        let filled: Vec<_> = cells
            .iter()
            .copied()
            .filter(|cell| !cell.is_empty())
            .collect();
        match filled[..] {
            [] => Ok(()),
            [first, ..] if is_note(first) => Ok(()),
            [line] if line.contains(is_delimiter) => self.add_line_in_one_cell(line),
            _ => self.add_cells(&cells, delimiter),
        }
    }

    /// A joined file may have another delimiter, and a spreadsheet that expects another keeps each line in one cell.
    fn add_line_in_one_cell(&mut self, line: &str) -> Result<()> {
        let first_delimiter = line.bytes().find(|byte| DELIMITERS.contains(byte));
        let delimiter = first_delimiter.unwrap_or(DELIMITERS[0]);
        let record = cells::record_of(line, delimiter);
        self.add_cells(&record.iter().map(trimmed).collect::<Vec<_>>(), delimiter)
    }

    fn add_cells(&mut self, cells: &[&str], delimiter: u8) -> Result<()> {
        let position = cells.iter().position(|cell| has_position(cell));
        if position.is_none()
            && let Some(header) = Columns::of_header(cells)?
        {
            self.header = Some(header);
            return Ok(());
        }

        let columns = match (self.header, position) {
            (Some(header), Some(_)) => header,
            (None, Some(position)) => Columns::of_row(cells, position)?,
            // A title above the table.
            (None, None) if self.counts.is_empty() => return Ok(()),
            (_, None) => {
                let error = Error::bad_input("this line has no position");
                return Err(error.help("a row is a FEN and a count; start any other line with #"));
            }
        };
        self.add_row(cells, columns, delimiter)
    }

    fn add_row(&mut self, cells: &[&str], columns: Columns, delimiter: u8) -> Result<()> {
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let fen = cell(columns.position);
        if holds_other_cells(fen) {
            return Err(Error::bad_input(
                "this line has another separator than the first row",
            ));
        }
        if !has_position(fen) {
            return Err(Error::bad_input(
                "the position is not in the column that the header gives it",
            ));
        }
        if cells
            .iter()
            .skip(columns.width)
            .any(|extra| is_number(extra))
        {
            let error = Error::bad_input("this row has more cells than the header");
            return Err(
                error.help("write counts with no thousands separator, and name every column")
            );
        }
        if cell(columns.count).is_empty() {
            return Err(no_count());
        }

        let row = self.row_of(fen)?;
        let count = whole_number(cell(columns.count), delimiter)?;
        self.total = checked_sum(self.total, count)?;
        *self.counts.entry(row).or_default() += count;
        Ok(())
    }

    fn row_of(&self, fen: &str) -> Result<u64> {
        let position = parse_fen(fen)?;
        let key = canonical_row(&position, self.material)
            .ok_or_else(|| Error::bad_input(format!("this is no position of {}", self.material)))?;
        if position.ep_square(EnPassantMode::Legal).is_some() {
            return Err(Error::bad_input(
                "this position has a right to take en passant, which no row has",
            ));
        }
        Ok(pack(&key))
    }
}

impl Columns {
    /// The columns that a line names, if it is a header.
    fn of_header(cells: &[&str]) -> Result<Option<Self>> {
        let Some(position) = column_named(cells, &POSITION_NAMES)? else {
            return Ok(None);
        };
        let others: Vec<_> = (0..cells.len())
            .filter(|&at| at != position && !cells[at].is_empty())
            .collect();

        let count = match (column_named(cells, &COUNT_NAMES)?, &others[..]) {
            (Some(count), _) | (None, &[count]) => count,
            _ => {
                return Err(Error::bad_input(format!(
                    "this header has no column named {}",
                    HEADER[1]
                )));
            }
        };
        Ok(Some(Self {
            position,
            count,
            width: cells.len(),
        }))
    }

    /// The columns of a row under no header: the count is its only number.
    fn of_row(cells: &[&str], position: usize) -> Result<Self> {
        let others: Vec<_> = (0..cells.len())
            .filter(|&at| at != position && !cells[at].is_empty())
            .collect();
        let numbers: Vec<_> = others
            .iter()
            .copied()
            .filter(|&at| is_number(cells[at]))
            .collect();

        match (&numbers[..], &others[..]) {
            (&[count], _) | ([], &[count]) => Ok(Self {
                position,
                count,
                width: cells.len(),
            }),
            ([], _) => Err(no_count()),
            _ => {
                let error = Error::bad_input(
                    "this row has several numbers, and no header says which is the count",
                );
                Err(error.help(format!(
                    "name the columns {}, and write no thousands separator",
                    HEADER.join(" and ")
                )))
            }
        }
    }
}

/// The column with the first of these names that a header has, in any letter case.
fn column_named(cells: &[&str], names: &[&str]) -> Result<Option<usize>> {
    for name in names {
        let mut columns = (0..cells.len()).filter(|&at| cells[at].eq_ignore_ascii_case(name));
        if let Some(column) = columns.next() {
            return match columns.next() {
                Some(_) => Err(Error::bad_input(format!(
                    "this header has two columns named {name}"
                ))),
                None => Ok(Some(column)),
            };
        }
    }
    Ok(None)
}

fn no_count() -> Error {
    Error::bad_input("this row has no count").help("a row is a FEN, a comma and a count")
}
