//! A file of positions to probe.

use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_schema::DataType;
use endlab_exchange::{ExchangeError, PackedFile, RowReader, read_positions};
use endlab_table::{Error, Result};
use serde::{Serialize, Serializer};

use crate::error::LabError;

/// The positions that are read at a time.
const MOST_LINES: usize = 1 << 16;

/// The positions of a file, in any form that `label` reads but games.
pub struct PositionList {
    /// What messages call the file.
    pub name: String,
    reader: Box<dyn RowReader>,
    fen_column: usize,
}

/// A position as it is written.
pub(super) struct Line {
    /// From 1. In Parquet, the number of the row.
    pub number: usize,
    /// The position, or why its row cannot be trusted.
    pub text: Result<String, String>,
}

/// What became of one line.
#[derive(Debug, Serialize)]
#[serde(bound = "T: Serialize")]
pub struct ListedLine<T> {
    /// From 1.
    pub line_number: usize,
    /// The line's answer, or why it has none.
    #[serde(flatten, serialize_with = "answer_or_error")]
    pub probe: Result<T>,
}

fn answer_or_error<S: Serializer>(
    probe: &Result<impl Serialize, Error>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match probe {
        Ok(probe) => probe.serialize(serializer),
        Err(error) => serializer.collect_map([("error", error.to_string())]),
    }
}

impl PositionList {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = PackedFile::open(path)?.name();
        let reader = read_positions(path)?;

        let fen_column = reader
            .fen_column()
            .ok_or_else(|| ExchangeError::NoFenColumn {
                file: name.clone(),
                wanted: "fen".to_owned(),
                found: "`label` reads positions that are given by their squares".to_owned(),
            })?;
        Ok(Self {
            name,
            reader,
            fen_column,
        })
    }

    /// The next positions. Of a pipe, these are the ones that have come.
    pub(super) fn next_lines(&mut self) -> Result<Option<Vec<Line>>> {
        let Some(rows) = self.reader.read(MOST_LINES)? else {
            return Ok(None);
        };
        let cells = arrow_cast::cast(rows.batch.column(self.fen_column), &DataType::Binary);
        let cells = cells.map_err(Error::unreadable(self.name.as_ref()))?;

        let line = |(row, cell): (usize, Option<&[u8]>)| Line {
            number: *rows
                .lines
                .get(row)
                .unwrap_or(&(rows.first_row + row as u64)) as usize,
            text: Ok(String::from_utf8_lossy(cell.unwrap_or_default()).into_owned()),
        };
        let mut lines: Vec<_> = cells
            .as_binary::<i32>()
            .iter()
            .enumerate()
            .map(line)
            .collect();
        for bad in rows.bad {
            lines[bad.row].text = Err(bad.reason);
        }
        Ok(Some(lines))
    }
}

impl Line {
    /// The position's text, which is empty if the row is bad.
    pub fn position(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub fn answered<T>(&self, answer: Result<T>) -> ListedLine<T> {
        ListedLine {
            line_number: self.number,
            probe: match self.text.clone() {
                Ok(_) => answer,
                Err(reason) => Err(LabError::BadRow { reason }.into()),
            },
        }
    }
}
