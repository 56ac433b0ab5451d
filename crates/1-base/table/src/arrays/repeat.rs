//! Repeating each row, as for each of its moves.
//!
//! `ends` always has, for each row, the place after its last copy.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int16Type};
use arrow_array::{ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer};
use arrow_schema::DataType;

use crate::arrays::{batch, columns, pick};
use crate::{ArrayRef, BooleanBuffer, RecordBatch};

/// So many copies are written whether they are wanted or not, and the next row's overwrite the rest.
/// That is quicker than a loop of the right length.
const COPIES_AT_ONCE: usize = 32;

/// The places of each row's copies.
pub fn ranges(ends: &[u32]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let range_to = move |&end: &u32| std::mem::replace(&mut start, end as usize)..end as usize;
    ends.iter().map(range_to)
}

/// Each row of a batch, some number of times.
pub fn repeated(rows: &RecordBatch, ends: &[u32]) -> RecordBatch {
    let repeat = |(name, array)| (name, repeated_array(&array, ends));
    batch(total(ends), columns(rows).map(repeat))
}

/// Each value, some number of times.
#[inline]
pub fn repeated_values<T: Copy + Default>(values: &[T], ends: &[u32]) -> Vec<T> {
    let mut copies = vec![T::default(); total(ends) + COPIES_AT_ONCE];
    for (&value, places) in values.iter().zip(ranges(ends)) {
        copies[places.start..][..COPIES_AT_ONCE].fill(value);
        if places.len() > COPIES_AT_ONCE {
            copies[places].fill(value);
        }
    }
    copies.truncate(total(ends));
    copies
}

fn total(ends: &[u32]) -> usize {
    ends.last().map_or(0, |&end| end as usize)
}

fn repeated_array(array: &ArrayRef, ends: &[u32]) -> ArrayRef {
    let valid = array.nulls().map(|it| repeated_bits(it.inner(), ends));
    let nulls = valid.map(NullBuffer::new);

    match array.data_type() {
        DataType::Int8 => repeated_numbers::<Int8Type>(array, ends, nulls),
        DataType::Int16 => repeated_numbers::<Int16Type>(array, ends, nulls),
        DataType::Boolean => {
            let truths = repeated_bits(array.as_boolean().values(), ends);
            Arc::new(BooleanArray::new(truths, nulls))
        }
        _ => {
            let copies = |(row, places): (u32, Range<usize>)| repeat_n(Some(row), places.len());
            pick(array, (0..).zip(ranges(ends)).flat_map(copies))
        }
    }
}

fn repeated_numbers<T: ArrowPrimitiveType>(
    array: &ArrayRef,
    ends: &[u32],
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let values = repeated_values(array.as_primitive::<T>().values(), ends);
    Arc::new(PrimitiveArray::<T>::new(values.into(), nulls))
}

/// Truth values mostly come in long runs, so a run is repeated at once.
fn repeated_bits(bits: &BooleanBuffer, ends: &[u32]) -> BooleanBuffer {
    let mut copies = BooleanBufferBuilder::new(total(ends));
    for (start, end) in bits.set_slices() {
        copies.append_n(total(&ends[..start]) - copies.len(), false);
        copies.append_n(total(&ends[..end]) - copies.len(), true);
    }
    copies.append_n(total(ends) - copies.len(), false);
    copies.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;
    use crate::arrays::{of_ints, of_texts, take};

    #[test]
    fn a_row_of_any_type_is_repeated_as_often_as_its_end_says() {
        let values = || [Some(1), None, Some(0), Some(1), Some(1)].into_iter();
        let rows = batch(
            5,
            [
                ("truth", of_ints(&Kind::Bool, values())),
                ("byte", of_ints(&Kind::Int(0, 1), values())),
                ("depth", of_ints(&Kind::Int(0, 500), values())),
                ("text", of_texts(values().map(|it| Some(it?.to_string())))),
            ],
        );

        let places = [vec![0; 2], vec![1; 40], vec![2], vec![4; 3]].concat();
        assert_eq!(repeated(&rows, &[2, 42, 43, 43, 46]), take(&rows, &places));
    }
}
