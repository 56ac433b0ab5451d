//! Arrays with the types that users get: those that Arrow reads from an exported file.

use std::sync::Arc;

use arrow_array::{Array, Int32Array, Int64Array};
use arrow_schema::DataType;

use super::make::of_texts;
use super::read::ArrayView;
use crate::{ArrayRef, Kind};

/// The type that users get for a kind.
pub fn public_type(kind: &Kind) -> DataType {
    match kind {
        Kind::Int(..) if kind.is_wide() => DataType::Int64,
        Kind::Int(..) => DataType::Int32,
        Kind::Bool => DataType::Boolean,
        Kind::Real => DataType::Float64,
        Kind::Outcome(_) | Kind::Label(_) | Kind::Text => DataType::Utf8,
    }
}

/// The same values, in the [`public_type`] of their kind.
pub fn to_public(array: &ArrayRef, kind: &Kind) -> ArrayRef {
    let view = ArrayView::of(array);
    let ints = (0..array.len()).map(|row| view.int(row));
    let nulls = array.nulls().cloned();

    if let Some(labels) = kind.labels() {
        let label = |(row, code)| array.is_valid(row).then(|| &labels[code as usize]);
        return of_texts(ints.enumerate().map(label));
    }

    match public_type(kind) {
        DataType::Int64 => Arc::new(Int64Array::new(ints.collect(), nulls)),
        DataType::Int32 => Arc::new(Int32Array::new(ints.map(|int| int as i32).collect(), nulls)),
        _ => array.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;
    use crate::arrays::of_ints;

    #[test]
    fn codes_become_texts_and_null_stays() {
        let kind = Kind::Outcome(Outcome::WITH_TURN);
        let codes = of_ints(&kind, [Some(Outcome::Draw as i32), None].into_iter());

        let expected = of_texts([Some("draw"), None].into_iter());
        assert_eq!(&to_public(&codes, &kind), &expected);
    }
}
