//! Putting single arrays together, and picking from them.

use arrow_array::{Array, UInt32Array};
use arrow_select::concat::concat;
use arrow_select::take::take;

use super::make::{of_ints, of_scalars};
use super::read::ArrayView;
use crate::{ArrayRef, Kind};

/// Some arrays of one kind, one after another.
pub fn joined(kind: &Kind, arrays: &[ArrayRef]) -> ArrayRef {
    if arrays.is_empty() {
        return of_scalars(kind, [].iter());
    }
    if matches!(kind, Kind::Text | Kind::Real) {
        let arrays: Vec<_> = arrays.iter().map(AsRef::as_ref).collect();
        return concat(&arrays).expect("the arrays are of one type");
    }

    // Whole numbers from different tables may differ in width.
    let values = arrays.iter().flat_map(|array| {
        let view = ArrayView::of(array);
        (0..array.len()).map(move |row| array.is_valid(row).then(|| view.int(row)))
    });
    of_ints(kind, values)
}

/// Some rows of an array, and NULL where no row is given.
pub fn pick(array: &dyn Array, rows: impl Iterator<Item = Option<u32>>) -> ArrayRef {
    take(array, &rows.collect::<UInt32Array>(), None).expect("the rows are within the array")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_of_two_widths_are_joined_and_picked_from() {
        let wide = Kind::Int(0, 300);
        let ints = |kind: &Kind, values: &[Option<i32>]| of_ints(kind, values.iter().copied());
        let parts = [
            ints(&Kind::Int(0, 9), &[Some(7), None]),
            ints(&wide, &[Some(300)]),
        ];

        let picked = pick(
            &joined(&wide, &parts),
            [Some(2), None, Some(1), Some(0)].into_iter(),
        );

        assert_eq!(&picked, &ints(&wide, &[Some(300), None, None, Some(7)]));
    }
}
