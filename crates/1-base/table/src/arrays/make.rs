//! Arrays from values.

use std::fmt::Debug;
use std::sync::Arc;

use arrow_array::types::{Int8Type, Int16Type, Int32Type, Int64Type};
use arrow_array::{ArrowPrimitiveType, BooleanArray, Float64Array, PrimitiveArray, StringArray};
use arrow_buffer::NullBufferBuilder;

use crate::{ArrayRef, Kind, Scalar};

/// Whole numbers, codes or truth values, in the narrowest array that their kind allows.
pub fn of_ints<T: Into<i64>>(kind: &Kind, values: impl Iterator<Item = Option<T>>) -> ArrayRef {
    let values = values.map(|value| value.map(Into::into));

    let largest = match kind {
        Kind::Bool => {
            let truths = values.map(|value| value.map(|value| value != 0));
            return Arc::new(truths.collect::<BooleanArray>());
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

fn narrowed<T>(values: impl Iterator<Item = Option<i64>>) -> ArrayRef
where
    T: ArrowPrimitiveType<Native: TryFrom<i64, Error: Debug>>,
{
    // A value outside its range is a fault in endlab, which must stop the run and not reach a file.
    let narrow = |value| T::Native::try_from(value).expect("a value is within its column's range");

    // It takes no room until the first NULL.
    let mut nulls = NullBufferBuilder::new(values.size_hint().0);
    let narrow_or_note = |value: Option<i64>| {
        nulls.append(value.is_some());
        narrow(value.unwrap_or(0))
    };

    let values: Vec<_> = values.map(narrow_or_note).collect();
    Arc::new(PrimitiveArray::<T>::new(values.into(), nulls.finish()))
}

/// Texts.
pub fn of_texts<S: AsRef<str>>(values: impl Iterator<Item = Option<S>>) -> ArrayRef {
    Arc::new(values.collect::<StringArray>())
}

/// Fractions.
pub fn of_reals(values: impl Iterator<Item = Option<f64>>) -> ArrayRef {
    Arc::new(values.collect::<Float64Array>())
}

/// Values of one kind.
pub fn of_scalars<'a>(kind: &Kind, values: impl Iterator<Item = &'a Scalar>) -> ArrayRef {
    let labels = kind.labels().unwrap_or_default();
    let number_or_code = |value: &Scalar| match value.as_text() {
        Some(text) => Some(labels.iter().position(|label| label == text)? as i64),
        None => value.as_int(),
    };

    match kind {
        Kind::Text => of_texts(values.map(Scalar::as_text)),
        Kind::Real => of_reals(values.map(Scalar::as_number)),
        _ => of_ints(kind, values.map(number_or_code)),
    }
}

#[cfg(test)]
mod tests {
    use arrow_schema::DataType;

    use super::*;

    #[test]
    fn whole_numbers_get_the_narrowest_type_that_their_kind_allows() {
        let type_of = |min, max| {
            let array = of_ints(&Kind::Int(min, max), [Some(max)].into_iter());
            array.data_type().clone()
        };

        assert_eq!(type_of(-127, 127), DataType::Int8);
        assert_eq!(type_of(0, 128), DataType::Int16);
        assert_eq!(type_of(-32768, 0), DataType::Int32);
        assert_eq!(type_of(0, 1 << 31), DataType::Int64);
    }
}
