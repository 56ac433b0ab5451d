//! Rows as JSON.

use endlab_table::{RecordBatch, Result};
use serde_json::{Map, Value};

use super::cell_text::{CellTexts, in_utc};

/// An object for each row. Numbers and truths keep their types, and all else is text.
pub fn json_rows(batch: &RecordBatch) -> Result<Vec<Map<String, Value>>> {
    let mut rows = vec![Map::new(); batch.num_rows()];

    for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        let data_type = field.data_type();
        let is_literal = data_type.is_numeric() || *data_type == arrow_schema::DataType::Boolean;
        let nulls = array.logical_nulls();
        let array = in_utc(field, array)?;
        let mut texts = CellTexts::new(field, &array)?;

        for (row, object) in rows.iter_mut().enumerate() {
            let text = String::from_utf8_lossy(texts.get(row)?);
            let value = match is_literal.then(|| text.parse().ok()).flatten() {
                _ if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) => Value::Null,
                Some(literal) => literal,
                None => Value::String(text.into_owned()),
            };
            object.insert(field.name().clone(), value);
        }
    }
    Ok(rows)
}

/// The rows as elements of an array, a line each.
pub fn elements(batch: &RecordBatch, are_first: bool) -> Result<String> {
    let mut text = String::new();
    for (place, row) in json_rows(batch)?.into_iter().enumerate() {
        let comma = if are_first && place == 0 { "" } else { "," };
        text += &format!("{comma}\n  {}", Value::Object(row));
    }
    Ok(text)
}
