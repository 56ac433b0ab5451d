//! Reading CSV, and a list of positions as its one column.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, BinaryBuilder};
use arrow_schema::{Schema, SchemaRef};
use csv::ByteRecord;
use endlab_chess::board_offset;
use endlab_games::{PackedFile, unreadable};
use endlab_table::{Error, Monitor, RecordBatch, Result, with_commas};

use super::shape::Dialect;
use super::{BadRow, FEN, RowReader, Rows, find_fen_column};
use crate::error::ExchangeError;
use crate::text_kind::TextKind;

/// A batch ends early when it has so much text, and no row may have more.
const MAX_BYTES: usize = 32 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Old files end in it.
const CTRL_Z: &[u8] = b"\x1a";

pub struct CellReader {
    name: String,
    dialect: Dialect,
    records: csv::Reader<Box<dyn Read + Send>>,
    record: ByteRecord,
    header: ByteRecord,
    schema: SchemaRef,
    fen_column: usize,
    rows: u64,
    /// Titles, comments and headers that come again.
    other_lines: u64,
}

impl CellReader {
    /// Reads as far as the header.
    pub fn new(text: PackedFile, dialect: Dialect, fen_column: Option<&str>) -> Result<Self> {
        let mut reader = Self {
            name: text.name().to_owned(),
            dialect,
            records: dialect.reader(text.into_reader()),
            record: ByteRecord::new(),
            header: ByteRecord::from(vec![FEN]),
            schema: Arc::new(Schema::empty()),
            fen_column: 0,
            rows: 0,
            other_lines: 0,
        };

        if let Some(titles) = dialect.titles {
            for _ in 0..titles {
                reader.next_record()?;
                reader.other_lines += u64::from(!is_empty(&reader.record));
            }
            reader.next_record()?;
            reader.header = reader.record.clone();
        }

        let field = |name| TextKind::Cells.field(&String::from_utf8_lossy(reader.cell(name)));
        let fields: Vec<_> = reader.header.iter().map(field).collect();
        reader.schema = Arc::new(Schema::new(fields));
        if dialect.separator.is_some() {
            let wanted = fen_column.unwrap_or(FEN);
            reader.fen_column = find_fen_column(&reader.name, reader.schema.fields(), wanted)?;
        }
        Ok(reader)
    }

    /// Whether there was one more.
    fn next_record(&mut self) -> Result<bool> {
        let is_read = self.records.read_byte_record(&mut self.record);
        let is_read = is_read.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(reason) => unreadable(&self.name, reason),
            other => Error::unreadable(Path::new(&self.name))(format!("{other:?}")),
        })?;

        if self.record.as_slice().len() > MAX_BYTES {
            return Err(Error::from(ExchangeError::RowTooLong {
                file: self.name.clone(),
                row: self.rows + 1,
                limit: MAX_BYTES,
            }));
        }
        Ok(is_read)
    }

    /// A cell of CSV is as it was written. A line of a list loses what is around its position.
    fn cell<'a>(&self, written: &'a [u8]) -> &'a [u8] {
        if self.dialect.separator.is_some() {
            return written;
        }

        let line = written.strip_prefix(BYTE_ORDER_MARK).unwrap_or(written);
        match line.trim_ascii() {
            [b'"', inside @ .., b'"'] if !inside.contains(&b'"') => inside,
            line => line,
        }
    }

    /// A comment of a list, or a header that comes again where files were joined.
    fn is_other_line(&self) -> bool {
        let is_comment =
            self.dialect.separator.is_none() && self.cell(&self.record[0]).starts_with(b"#");

        let text = self.record.as_slice();
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        is_comment || text == self.header.as_slice()
    }

    /// Why the record cannot be trusted to be one row of the header's columns.
    fn fault(&self) -> Option<String> {
        let columns = self.header.len();
        let is_cut_wrong = self.record.len() != columns;

        let has_line_break = self.record.as_slice().contains(&b'\n');
        if has_line_break && (is_cut_wrong || self.record.iter().any(|cell| self.holds_rows(cell)))
        {
            let reason = "a quotation mark is not closed, so this row takes in the lines after it";
            return Some([reason, &self.spare_cells().unwrap_or_default()].join("; "));
        }
        is_cut_wrong.then(|| self.spare_cells())?
    }

    fn spare_cells(&self) -> Option<String> {
        let spare = self.record.iter().skip(self.header.len());
        let spare: Vec<_> = spare.map(String::from_utf8_lossy).collect();

        let has_text = spare.iter().any(|cell| !cell.trim().is_empty());
        has_text.then(|| {
            format!(
                "the row has more cells than the header: `{}`",
                spare.join("`, `")
            )
        })
    }

    /// Whether a later line of a cell would be a whole row, with its position.
    fn holds_rows(&self, cell: &[u8]) -> bool {
        let is_row = |line: &[u8]| {
            let record = self
                .dialect
                .reader(line)
                .into_byte_records()
                .flatten()
                .next();
            record.is_some_and(|record| {
                let position = |cell| board_offset(&String::from_utf8_lossy(cell)) == Some(0);
                record.len() >= self.header.len() && position(&record[self.fen_column])
            })
        };

        let later_lines = cell.split(|&byte| byte == b'\n').skip(1);
        later_lines.filter(|line| line.contains(&b'/')).any(is_row)
    }
}

/// A spreadsheet saves an empty row as its separators.
fn is_empty(record: &ByteRecord) -> bool {
    let text = record.as_slice().trim_ascii();
    text.is_empty() || text == CTRL_Z
}

impl RowReader for CellReader {
    fn name(&self) -> &str {
        &self.name
    }

    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn fen_column(&self) -> usize {
        self.fen_column
    }

    fn read(&mut self, most: usize) -> Result<Option<Rows>> {
        let mut columns: Vec<_> = self.header.iter().map(|_| BinaryBuilder::new()).collect();
        let mut bad = Vec::new();
        let mut row = 0;
        let mut bytes = 0;

        while row < most && bytes < MAX_BYTES && self.next_record()? {
            if is_empty(&self.record) {
                continue;
            }
            if self.is_other_line() {
                self.other_lines += 1;
                continue;
            }

            for (place, column) in columns.iter_mut().enumerate() {
                column.append_value(self.cell(self.record.get(place).unwrap_or_default()));
            }
            bad.extend(self.fault().map(|reason| BadRow { row, reason }));
            bytes += self.record.as_slice().len() + columns.len();
            row += 1;
            self.rows += 1;
        }

        let arrays = columns.iter_mut().map(ArrayBuilder::finish).collect();
        let batch =
            RecordBatch::try_new(self.schema(), arrays).expect("each row fills each column");
        Ok((row > 0).then_some(Rows { batch, bad }))
    }

    fn note_omissions(&self, monitor: &dyn Monitor) {
        if self.other_lines > 0 {
            let lines = with_commas(self.other_lines);
            monitor.note(&format!(
                "{}: lines left out as titles, comments or repeated headers: {lines}",
                self.name
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::cast::AsArray;

    use super::*;
    use crate::read::Source;

    const BOARD: &str = "k7/8/8/8/8/8/8/K7 w";

    fn read(text: &str) -> Rows {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.replace('@', BOARD)).unwrap();

        let Source::Rows(mut reader) = Source::open(file.path(), None).unwrap() else {
            panic!("it is taken for games");
        };
        reader.read(100).unwrap().unwrap()
    }

    fn column(rows: &Rows, place: usize) -> Vec<&[u8]> {
        rows.batch
            .column(place)
            .as_binary::<i32>()
            .iter()
            .flatten()
            .collect()
    }

    #[test]
    fn cells_stay_as_they_are_and_empty_rows_go() {
        let rows = read("Title\nid;fen\n007;@\n;\n\" a\"\"\nb \";@\nid;fen\n3");

        assert_eq!(column(&rows, 0), [&b"007"[..], b" a\"\nb ", b"3"]);
        assert!(rows.bad.is_empty());
    }

    #[test]
    fn a_list_loses_only_what_is_around_its_positions() {
        let rows = read("\u{feff}# mine\r\n  @ \r\"@\"\n\x1a");

        assert_eq!(column(&rows, 0), [BOARD.as_bytes(); 2]);
    }

    #[test]
    fn spare_cells_and_an_open_quote_are_named() {
        let rows = read("fen,note\n@,a,,\n@,a,b\n@,\"open\n@,c\n");

        assert_eq!(rows.bad[0].row, 1);
        assert!(rows.bad[0].reason.ends_with("than the header: `b`"));
        assert!(
            rows.bad[1]
                .reason
                .starts_with("a quotation mark is not closed")
        );
    }
}
