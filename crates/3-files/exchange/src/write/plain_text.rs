//! Turning the cells of a user's text files into ordinary text.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use endlab_table::RecordBatch;

use crate::text::TextKind;

/// The schema with ordinary text for every [`TextKind`].
pub fn with_plain_texts(schema: &Schema) -> SchemaRef {
    let plain = |field: &FieldRef| match TextKind::of(field) {
        Some(_) => Arc::new(Field::new(field.name(), DataType::Utf8, true)),
        None => field.clone(),
    };
    let fields: Vec<_> = schema.fields().iter().map(plain).collect();
    Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

/// Some columns as a batch with ordinary text for every [`TextKind`].
pub fn with_decoded_cells(schema: &Schema, columns: &[ArrayRef]) -> RecordBatch {
    let decoded = |(field, array): (&FieldRef, &ArrayRef)| match TextKind::of(field) {
        Some(TextKind::Cells) => Arc::new(TextKind::decode(field, array.as_binary())),
        _ => array.clone(),
    };
    let columns = schema.fields().iter().zip(columns).map(decoded).collect();
    RecordBatch::try_new(with_plain_texts(schema), columns).expect("the arrays fit the schema")
}
