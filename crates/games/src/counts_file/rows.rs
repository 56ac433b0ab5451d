//! The headers and rows of a counts file.

use std::sync::Arc;

use csv::StringRecord;
use endlab_chess::{Material, canonical_row, parse_fen};
use endlab_table::{Result, Source};
use rustc_hash::FxHashMap;
use shakmaty::{EnPassantMode, Position};

use super::columns::Columns;
use super::error::{CountsError, line_at};
use super::fields::{
    COMMA, DELIMITERS, csv_reader, delimiter_of, has_position, holds_other_fields, is_delimiter,
    record_of, trimmed,
};
use super::notes::is_note;
use super::numbers::{checked_sum, is_number, whole_number};
use crate::packed_key::PackedKey;

/// The counts of a file, by canonical rows.
pub fn read_counts(source: &Arc<Source>, material: &Material) -> Result<FxHashMap<PackedKey, u64>> {
    let mut lines = source.text.lines();
    let first_row = lines.find(|line| !is_note(line) && has_position(line));
    let delimiter = first_row.and_then(delimiter_of).unwrap_or(COMMA);

    let mut rows = RowsSoFar {
        material,
        header: None,
        counts: FxHashMap::default(),
        total: 0,
    };

    let mut reader = csv_reader(&source.text, delimiter);
    let mut record = StringRecord::new();
    let not_csv = |reason| CountsError::NotCsv { reason };
    while reader.read_record(&mut record).map_err(not_csv)? {
        if let Err(error) = rows.add_record(&record, delimiter) {
            let start = start_of_record(&source.text, &record, reader.position());
            return Err(error.at(line_at(source, start)));
        }
    }
    Ok(rows.counts)
}

/// The offset of a record's first line. It is found from the record's end, because the position
/// that a record has of its own lies before any notes and blank lines above it.
fn start_of_record(text: &str, record: &StringRecord, end: &csv::Position) -> usize {
    let end = usize::try_from(end.byte()).unwrap_or(text.len());
    let through_record = text.get(..end).unwrap_or(text).trim_end_matches('\n');

    // A record has more lines if a quote spans them.
    let content = record.as_slice().trim_end_matches('\n');
    let more_lines = content.matches('\n').count();

    match through_record.rmatch_indices('\n').nth(more_lines) {
        Some((line_break, _)) => line_break + 1,
        None => 0,
    }
}

struct RowsSoFar<'a> {
    material: &'a Material,
    /// The last header. Joined files have one each.
    header: Option<Columns>,
    counts: FxHashMap<PackedKey, u64>,
    total: u64,
}

impl RowsSoFar<'_> {
    fn add_record(&mut self, record: &StringRecord, delimiter: u8) -> Result<()> {
        if record.iter().any(swallows_rows) {
            return Err(CountsError::UnclosedQuote.into());
        }

        let fields: Vec<_> = record.iter().map(trimmed).collect();
        let mut filled = fields.clone();
        filled.retain(|field| !field.is_empty());

        match filled[..] {
            [] => Ok(()),
            [first, ..] if is_note(first) => Ok(()),
            [line] if line.contains(is_delimiter) => self.add_line_in_one_field(line),
            _ => self.add_header_or_row(&fields, delimiter),
        }
    }

    /// A joined file may have another delimiter, and a spreadsheet that expects another keeps each
    /// line in one field.
    fn add_line_in_one_field(&mut self, line: &str) -> Result<()> {
        let first_delimiter = line.bytes().find(|byte| DELIMITERS.contains(byte));
        let delimiter = first_delimiter.unwrap_or(COMMA);

        let record = record_of(line, delimiter);
        let fields: Vec<_> = record.iter().map(trimmed).collect();
        self.add_header_or_row(&fields, delimiter)
    }

    fn add_header_or_row(&mut self, fields: &[&str], delimiter: u8) -> Result<()> {
        if let Some(position) = fields.iter().position(|field| has_position(field)) {
            let columns = match self.header {
                Some(header) => header,
                None => Columns::of_row(fields, position)?,
            };
            return self.add_row(fields, columns, delimiter);
        }

        if let Some(header) = Columns::of_header(fields)? {
            self.header = Some(header);
            return Ok(());
        }

        let is_title = self.header.is_none() && self.counts.is_empty();
        if is_title {
            Ok(())
        } else {
            Err(CountsError::NoPosition.into())
        }
    }

    fn add_row(&mut self, fields: &[&str], columns: Columns, delimiter: u8) -> Result<()> {
        let fen = fields.get(columns.position).copied().unwrap_or_default();
        let count = fields.get(columns.count).copied().unwrap_or_default();

        if holds_other_fields(fen) {
            return Err(CountsError::OtherDelimiter.into());
        }
        if !has_position(fen) {
            return Err(CountsError::MisplacedPosition.into());
        }
        // An unquoted `1,234` is two fields, and must not count as 1.
        let mut extra_fields = fields.iter().skip(columns.width);
        if extra_fields.any(|field| is_number(field)) {
            return Err(CountsError::ExtraFields.into());
        }
        if count.is_empty() {
            return Err(CountsError::NoCount.into());
        }

        let row = self.row_of(fen)?;
        let count = whole_number(count, delimiter)?;
        self.total = checked_sum(self.total, count)?;
        *self.counts.entry(row).or_default() += count;
        Ok(())
    }

    fn row_of(&self, fen: &str) -> Result<PackedKey> {
        let position = parse_fen(fen)?;

        let Some(key) = canonical_row(&position, self.material) else {
            let ending = self.material.to_string();
            return Err(CountsError::OtherEnding { ending }.into());
        };
        if position.ep_square(EnPassantMode::Legal).is_some() {
            return Err(CountsError::EnPassantRight.into());
        }
        Ok(PackedKey::of(&key))
    }
}

/// Whether a quoted field runs on over later rows.
fn swallows_rows(field: &str) -> bool {
    let lines = field.split_once('\n');
    lines.is_some_and(|(_, later_lines)| has_position(later_lines))
}
