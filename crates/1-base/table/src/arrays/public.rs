//! Arrays with the types that users get: those that Arrow reads from an exported file.

use std::sync::Arc;

use arrow_array::{Array, Int32Array, Int64Array, StringArray, StringViewArray};
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_schema::DataType;
use arrow_select::take::take;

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

/// Converts an array to the [`public_type`] of its kind.
pub fn to_public(array: &ArrayRef, kind: &Kind) -> ArrayRef {
    if let Some(labels) = kind.labels() {
        let texts = StringArray::from_iter_values(labels.iter());
        return take(&texts, array, None).expect("each code has a label");
    }

    let nulls = array.nulls().cloned();
    match public_type(kind) {
        DataType::Int64 => Arc::new(Int64Array::new(converted(array, |int| int), nulls)),
        DataType::Int32 => Arc::new(Int32Array::new(converted(array, |int| int as i32), nulls)),
        _ => array.clone(),
    }
}

/// The labels of some codes, as views. Polars keeps its texts so, and has to convert any others.
pub fn to_label_views(codes: &ArrayRef, labels: &[String]) -> ArrayRef {
    let views = StringViewArray::from_iter_values(labels);
    take(&views, codes, None).expect("each code has a label")
}

/// A loop for each width, so that each is vectorised.
fn converted<T: ArrowNativeType>(array: &ArrayRef, convert: impl Fn(i64) -> T) -> ScalarBuffer<T> {
    let values: Vec<T> = match ArrayView::of(array) {
        ArrayView::I8(ints) => ints.iter().map(|&int| convert(int.into())).collect(),
        ArrayView::I16(ints) => ints.iter().map(|&int| convert(int.into())).collect(),
        ArrayView::I32(ints) => ints.iter().map(|&int| convert(int.into())).collect(),
        other => (0..array.len())
            .map(|row| convert(other.int(row)))
            .collect(),
    };
    values.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;
    use crate::arrays::{of_ints, of_texts};

    #[test]
    fn codes_become_texts_and_null_stays() {
        let kind = Kind::Outcome(Outcome::WITH_TURN);
        let codes = of_ints(&kind, [Some(Outcome::Draw as i32), None].into_iter());

        let expected = of_texts([Some("draw"), None].into_iter());
        assert_eq!(&to_public(&codes, &kind), &expected);

        let views = to_label_views(&codes, &kind.labels().unwrap());
        assert_eq!(
            views.as_ref(),
            &StringViewArray::from(vec![Some("draw"), None]) as &dyn Array
        );
    }
}
