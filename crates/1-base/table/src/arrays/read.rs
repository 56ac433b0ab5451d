//! Values from arrays.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int16Type, Int32Type, Int64Type};
use arrow_array::{Array, StringArray};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;

use crate::{Kind, Outcome, Scalar};

/// The values of an array, which are arbitrary where it is NULL.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum ArrayView<'a> {
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    Bool(&'a BooleanBuffer),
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
    #[inline(always)]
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
    if array.is_null(row) {
        return Scalar::Null;
    }

    match (ArrayView::of(array), kind) {
        (ArrayView::Bool(values), _) => Scalar::Bool(values.value(row)),
        (ArrayView::Real(values), _) => Scalar::Real(values[row]),
        (ArrayView::Text(values), _) => Scalar::Text(values.value(row).to_owned()),
        (codes, Kind::Outcome(_)) => Outcome::ALL[codes.int(row) as usize].into(),
        (codes, Kind::Label(labels)) => Scalar::Text(labels[codes.int(row) as usize].clone()),
        (values, _) => Scalar::Int(values.int(row)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrays::of_scalars;

    #[test]
    fn a_value_of_each_kind_comes_back_from_its_array() {
        let text = || Scalar::Text("b".to_owned());
        let labels = ["a", "b"].map(String::from);
        let cases = [
            (Kind::Int(-300, 0), Scalar::Int(-300)),
            (Kind::Bool, Scalar::Bool(true)),
            (Kind::Outcome(Outcome::WITH_TURN), Outcome::Draw.into()),
            (Kind::Label(labels.into()), text()),
            (Kind::Text, text()),
            (Kind::Real, Scalar::Real(0.25)),
        ];

        for (kind, value) in cases {
            let array = of_scalars(&kind, [&Scalar::Null, &value].into_iter());

            assert_eq!(scalar(&array, &kind, 0), Scalar::Null);
            assert_eq!(scalar(&array, &kind, 1), value);
        }
    }
}
