//! The columns and the form of a text of cells, going by its first lines.

use arrow_schema::{Field, Schema};
use endlab_chess::board_offset;

use super::kind::{CODE_PAGE, DECIMAL_COMMA, TextKind};
use super::layout::{Form, Layout};
use super::records::Records;
use crate::input::{BYTE_ORDER_MARK, CodePage};

/// The column of positions, unless the user names another.
pub const FEN: &str = "fen";

/// A text of cells.
#[derive(Debug)]
pub struct Table {
    pub form: Form,
    pub schema: Schema,
    /// The line on which the header starts, or 0 if there is none.
    pub header_line: u64,
}

/// A record of the head, with the line on which it starts.
pub type Row = (u64, Vec<String>);

impl Table {
    /// `text` is the head as UTF-8.
    pub(super) fn new(head: &[u8], text: &str, layout: Layout, header: Option<Row>) -> Self {
        let rows: Vec<_> = rows_of(text, &layout)
            .map(|(_, cells)| cells)
            .filter(|cells| has_board(cells))
            .collect();
        let (header_line, names) =
            header.unwrap_or_else(|| (0, names_without_header(&layout, &rows)));

        let mut form = Form {
            own_columns: names.len(),
            has_byte_order_mark: head.starts_with(BYTE_ORDER_MARK),
            has_crlf: head
                .windows(2)
                .find(|pair| pair[1] == b'\n')
                .is_some_and(|pair| pair[0] == b'\r'),
            layout,
            ..Form::default()
        };
        // The header comes back in its own bytes, as the cells do.
        let mut records = Records::new("", head, form.layout.clone());
        while records.line_number < header_line || header_line > 0 && records.cells.is_empty() {
            if !records.advance().unwrap_or(false) {
                break;
            }
            form.header = records.cells.iter().map(<[u8]>::to_vec).collect();
        }

        let code_page = is_in_code_page(head).then(|| CodePage::of(head));
        let mut fields: Vec<Field> = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let mut field = TextKind::Cells.field(name.trim());
            let cells = rows.iter().filter_map(|cells| cells.get(place));

            let sign = decimal_sign(cells, &form.layout);
            form.has_decimal_comma |= sign == Some(',');
            if sign.map_or(form.layout == Layout::Separated(b';'), |sign| sign == ',') {
                field.metadata_mut().insert(DECIMAL_COMMA, "");
            }
            if let Some(code_page) = code_page {
                field.metadata_mut().insert(CODE_PAGE, code_page.name());
            }
            fields.push(field);
        }

        Self {
            form,
            schema: Schema::new(fields),
            header_line,
        }
    }
}

/// A head may end within a letter of UTF-8, which is no sign of another encoding.
fn is_in_code_page(head: &[u8]) -> bool {
    str::from_utf8(head).is_err_and(|error| error.error_len().is_some())
}

pub fn has_board(cells: &[String]) -> bool {
    cells.iter().any(|cell| board_offset(cell).is_some())
}

pub fn rows_of<'a>(text: &'a str, layout: &Layout) -> impl Iterator<Item = Row> + use<'a> {
    let mut records = Records::new("", text.as_bytes(), layout.clone());
    std::iter::from_fn(move || {
        records
            .advance()
            .ok()?
            .then(|| (records.line_number, records.texts()))
    })
}

/// The position is `fen`, and any other cell is called after its place: `column2`.
fn names_without_header(layout: &Layout, rows: &[Vec<String>]) -> Vec<String> {
    if let Layout::Keyed(keys) = layout {
        return keys
            .iter()
            .map(|key| String::from_utf8_lossy(key).into_owned())
            .collect();
    }

    let width = rows.iter().map(Vec::len).max().unwrap_or(1);
    let first_row = rows.iter().find(|cells| !cells[0].starts_with('#'));
    let fen_place =
        first_row.and_then(|cells| cells.iter().position(|cell| board_offset(cell).is_some()));

    let name = |place| match place == fen_place.unwrap_or(0) {
        true => FEN.to_owned(),
        false => format!("column{}", place + 1),
    };
    (0..width).map(name).collect()
}

/// The decimal sign that a column's numbers show. Three digits after a sign may be thousands, so
/// they show it only where it is the usual one: a comma with semicolons, and else a point.
fn decimal_sign<'a>(cells: impl Iterator<Item = &'a String>, layout: &Layout) -> Option<char> {
    let usual = if *layout == Layout::Separated(b';') {
        ','
    } else {
        '.'
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());

    let sign_of = |cell: &String| {
        let number = cell.trim().trim_start_matches(['+', '-']);
        [',', '.'].into_iter().find(|&sign| {
            number.split_once(sign).is_some_and(|(whole, fraction)| {
                let may_be_thousands = fraction.len() == 3 && whole != "0" && sign != usual;
                is_digits(whole) && is_digits(fraction) && !may_be_thousands
            })
        })
    };
    cells.into_iter().find_map(sign_of)
}
