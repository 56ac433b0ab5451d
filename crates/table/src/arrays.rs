//! Making and reading the Arrow arrays of a batch.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int16Type, Int32Type, Int64Type};
use arrow_array::{
    Array, ArrowPrimitiveType, BooleanArray, Float64Array, Int8Array, PrimitiveArray,
    RecordBatchOptions, StringArray,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, Schema};

use crate::{ArrayRef, Kind, RecordBatch, Scalar};

/// A batch of named arrays, each of `rows` values.
pub fn batch<'a>(
    rows: usize,
    columns: impl IntoIterator<Item = (&'a str, ArrayRef)>,
) -> RecordBatch {
    let field = |(name, array): (&str, ArrayRef)| {
        (Field::new(name, array.data_type().clone(), true), array)
    };
    let (fields, arrays): (Vec<_>, Vec<_>) = columns.into_iter().map(field).unzip();
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    RecordBatch::try_new_with_options(Arc::new(Schema::new(fields)), arrays, &options)
        .expect("the arrays are of one length")
}

/// The named arrays of a batch.
pub fn columns(batch: &RecordBatch) -> impl Iterator<Item = (&str, ArrayRef)> {
    batch
        .schema_ref()
        .fields()
        .iter()
        .map(|field| field.name().as_str())
        .zip(batch.columns().iter().cloned())
}

/// Whole numbers, codes or truth values, in the narrowest array that their kind allows.
pub fn of_ints<T: Into<i64>>(kind: &Kind, values: impl Iterator<Item = Option<T>>) -> ArrayRef {
    let values = values.map(|value| value.map(Into::into));
    let largest = match kind {
        Kind::Bool => {
            return Arc::new(
                values
                    .map(|value| Some(value? != 0))
                    .collect::<BooleanArray>(),
            );
        }
        Kind::Int(min, max) => min.unsigned_abs().max(max.unsigned_abs()),
        Kind::Label(labels) => labels.len() as u64,
        _ => 0,
    };

    match largest {
        0..=127 => narrowed::<Int8Type>(values),
        128..=32767 => narrowed::<Int16Type>(values),
        _ if kind.is_wide() => narrowed::<Int64Type>(values),
        _ => narrowed::<Int32Type>(values),
    }
}

/// A value outside its column's range is a fault in endlab, which must stop the run and not reach a file.
fn narrowed<T>(values: impl Iterator<Item = Option<i64>>) -> ArrayRef
where
    T: ArrowPrimitiveType<Native: TryFrom<i64, Error: Debug>>,
{
    let narrow =
        |value: i64| T::Native::try_from(value).expect("a value is within its column's range");
    let (values, valid): (Vec<_>, Vec<_>) = values
        .map(|value| (narrow(value.unwrap_or(0)), value.is_some()))
        .unzip();
    let nulls = valid.contains(&false).then(|| NullBuffer::from(valid));
    Arc::new(PrimitiveArray::<T>::new(values.into(), nulls))
}

/// Texts.
pub fn of_texts<S: AsRef<str>>(values: impl Iterator<Item = Option<S>>) -> ArrayRef {
    Arc::new(values.collect::<StringArray>())
}

/// Fractions.
pub fn of_reals(values: impl Iterator<Item = Option<f64>>) -> ArrayRef {
    Arc::new(values.collect::<Float64Array>())
}

/// ArrayView of one kind.
pub fn of_scalars<'a>(kind: &Kind, values: impl Iterator<Item = &'a Scalar>) -> ArrayRef {
    let labels = kind.labels().unwrap_or_default();
    match kind {
        Kind::Text => of_texts(values.map(|value| {
            if let Scalar::Text(text) = value {
                Some(text)
            } else {
                None
            }
        })),
        Kind::Real => of_reals(values.map(Scalar::as_number)),
        _ => of_ints(
            kind,
            values.map(|value| match value {
                Scalar::Bool(value) => Some(i64::from(*value)),
                Scalar::Int(value) => Some(*value),
                Scalar::Text(text) => labels
                    .iter()
                    .position(|label| label == text)
                    .map(|code| code as i64),
                Scalar::Null | Scalar::Real(_) => None,
            }),
        ),
    }
}

/// The values of an array, whatever they are where it is NULL.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum ArrayView<'a> {
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    Bool(&'a arrow_buffer::BooleanBuffer),
    Real(&'a [f64]),
    Text(&'a StringArray),
}

impl<'a> ArrayView<'a> {
    /// The values of an array that a table or a rule made.
    pub fn of(array: &'a dyn Array) -> Self {
        match array.data_type() {
            DataType::Int8 => Self::I8(array.as_primitive::<Int8Type>().values()),
            DataType::Int16 => Self::I16(array.as_primitive::<Int16Type>().values()),
            DataType::Int32 => Self::I32(array.as_primitive::<Int32Type>().values()),
            DataType::Int64 => Self::I64(array.as_primitive::<Int64Type>().values()),
            DataType::Boolean => Self::Bool(array.as_boolean().values()),
            DataType::Float64 => Self::Real(array.as_primitive::<Float64Type>().values()),
            _ => Self::Text(array.as_string()),
        }
    }

    /// A whole number, a code or a truth value; zero for the other kinds.
    #[inline]
    pub fn int(self, row: usize) -> i64 {
        match self {
            Self::I8(values) => values[row].into(),
            Self::I16(values) => values[row].into(),
            Self::I32(values) => values[row].into(),
            Self::I64(values) => values[row],
            Self::Bool(values) => values.value(row).into(),
            Self::Real(_) | Self::Text(_) => 0,
        }
    }
}

/// One value of an array.
pub fn scalar(array: &dyn Array, kind: &Kind, row: usize) -> Scalar {
    match (ArrayView::of(array), kind) {
        _ if array.is_null(row) => Scalar::Null,
        (ArrayView::Bool(values), _) => Scalar::Bool(values.value(row)),
        (ArrayView::Real(values), _) => Scalar::Real(values[row]),
        (ArrayView::Text(values), _) => Scalar::Text(values.value(row).to_owned()),
        (codes, Kind::Outcome(_)) => crate::Outcome::ALL[codes.int(row) as usize].into(),
        (codes, Kind::Label(labels)) => Scalar::Text(labels[codes.int(row) as usize].clone()),
        (values, _) => Scalar::Int(values.int(row)),
    }
}

/// Some stretches of an array, one after another.
pub fn stretches(array: &dyn Array, kind: &Kind, stretches: &[Range<usize>]) -> ArrayRef {
    match ArrayView::of(array) {
        ArrayView::I8(values) if array.null_count() == 0 => Arc::new(Int8Array::from(
            stretches
                .iter()
                .map(|rows| &values[rows.clone()])
                .collect::<Vec<_>>()
                .concat(),
        )),
        ArrayView::Bool(values) if array.null_count() == 0 => {
            let mut bits = arrow_buffer::BooleanBufferBuilder::new(0);
            let (start, bytes) = (values.offset(), values.values());
            stretches.iter().for_each(|rows| {
                bits.append_packed_range(start + rows.start..start + rows.end, bytes)
            });
            Arc::new(BooleanArray::new(bits.finish(), None))
        }
        _ => take(array, kind, stretches.iter().cloned().flatten().map(Some)),
    }
}

/// Some rows of an array.
pub fn take(array: &dyn Array, kind: &Kind, rows: impl Iterator<Item = Option<usize>>) -> ArrayRef {
    let rows = rows.map(|row| row.filter(|&row| array.is_valid(row)));
    match ArrayView::of(array) {
        ArrayView::Text(values) => of_texts(rows.map(|row| Some(values.value(row?)))),
        ArrayView::Real(values) => of_reals(rows.map(|row| Some(values[row?]))),
        values => of_ints(kind, rows.map(|row| Some(values.int(row?)))),
    }
}
