//! A user's own columns, as expressions see them. What is written back is never changed.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field};
use endlab_exchange::TextKind;
use endlab_table::{Kind, arrays};

/// A fraction holds every whole number up to this, and sums of such numbers fit 64 bits.
const LARGEST_INT: i64 = 1 << 53;
const INT: Kind = Kind::Int(-LARGEST_INT, LARGEST_INT);

/// A column's values, and how many had to become NULL since they are not of its kind.
pub struct Converted {
    pub array: ArrayRef,
    pub misfits: usize,
}

/// The kind of a column, unless expressions cannot use it. That of CSV cells is the narrowest that
/// its `first` rows fit.
pub fn kind_of(field: &Field, first: &ArrayRef) -> Option<Kind> {
    if TextKind::of(field) != Some(TextKind::Cells) {
        return kind_of_type(field.data_type());
    }

    let fits = |kind: &Kind| {
        let Converted { array, misfits } = convert(field, first, kind);
        misfits == 0 && array.null_count() < array.len()
    };
    Some(
        [Kind::Bool, INT, Kind::Real]
            .into_iter()
            .find(fits)
            .unwrap_or(Kind::Text),
    )
}

fn kind_of_type(data_type: &DataType) -> Option<Kind> {
    match data_type {
        DataType::Dictionary(_, values) => kind_of_type(values),
        DataType::Boolean => Some(Kind::Bool),
        other if other.is_integer() => Some(INT),
        other if other.is_numeric() => Some(Kind::Real),
        other if other.is_string() => Some(Kind::Text),
        _ => None,
    }
}

/// The values of a column whose [`kind_of`] is `kind`.
pub fn convert(field: &Field, array: &ArrayRef, kind: &Kind) -> Converted {
    if TextKind::of(field) == Some(TextKind::Cells) {
        return convert_cells(array, kind);
    }

    let cast = arrow_cast::cast(array, &arrays::public_type(kind));
    let mut cast = cast.expect("the kind follows from the type");
    if let Some(ints) = cast.as_primitive_opt::<Int64Type>() {
        cast = arrays::of_ints(kind, ints.iter().map(|int| int.filter(is_in_range)));
    }
    if let Some(reals) = cast.as_primitive_opt::<Float64Type>() {
        cast = arrays::of_reals(
            reals
                .iter()
                .map(|real| real.filter(|real| real.is_finite())),
        );
    }

    Converted {
        misfits: cast.logical_null_count() - array.logical_null_count(),
        array: cast,
    }
}

/// An empty cell is NULL.
fn convert_cells(cells: &ArrayRef, kind: &Kind) -> Converted {
    let texts = cells
        .as_binary::<i32>()
        .iter()
        .flatten()
        .map(String::from_utf8_lossy);
    let texts: Vec<_> = texts
        .map(|text| Some(text).filter(|it| !it.trim().is_empty()))
        .collect();
    let trimmed = || texts.iter().map(|text| text.as_deref().map(str::trim));

    let array = match kind {
        Kind::Bool => arrays::of_ints(kind, trimmed().map(|text| read_truth(text?))),
        Kind::Int(..) => {
            let ints = trimmed().map(|text| read_number(text?).filter(is_in_range));
            arrays::of_ints(kind, ints)
        }
        Kind::Real => {
            let reals = trimmed().map(|text| read_number::<f64>(text?));
            arrays::of_reals(reals.map(|real| real.filter(|it| it.abs() <= LARGEST_INT as f64)))
        }
        _ => arrays::of_texts(texts.iter().map(Option::as_deref)),
    };

    let empty_cells = texts.iter().filter(|text| text.is_none()).count();
    Converted {
        misfits: array.null_count() - empty_cells,
        array,
    }
}

fn is_in_range(int: &i64) -> bool {
    INT.range().contains(int)
}

fn read_truth(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

/// `007` is a name, not a number.
fn read_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    let has_leading_zero = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    text.parse().ok().filter(|_| !has_leading_zero)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::BinaryArray;

    use super::*;

    fn cells(texts: &[&str]) -> ArrayRef {
        Arc::new(BinaryArray::from_iter_values(texts))
    }

    #[test]
    fn cells_get_the_narrowest_kind_that_they_fit() {
        let kind = |texts| kind_of(&TextKind::Cells.field("a"), &cells(texts)).unwrap();

        assert_eq!(kind(&["TRUE", ""]), Kind::Bool);
        assert_eq!(kind(&["1500", " -3"]), INT);
        assert_eq!(kind(&["1500", "0.5"]), Kind::Real);
        for texts in [&["007"][..], &["1", "nan"], &[""]] {
            assert_eq!(kind(texts), Kind::Text);
        }
    }

    #[test]
    fn a_later_cell_that_does_not_fit_is_counted_and_an_empty_one_is_not() {
        let converted = convert(&TextKind::Cells.field("a"), &cells(&["1", "", "n/a"]), &INT);

        assert_eq!(converted.array.null_count(), 2);
        assert_eq!(converted.misfits, 1);
    }
}
