//! Arrays from a byte for each row, which is the form that the compiler vectorises best.

use std::sync::Arc;

use arrow_array::{BooleanArray, Int8Array};
use arrow_buffer::{Buffer, NullBuffer};

use crate::{ArrayRef, BooleanBuffer, Kind};

/// The byte that stands for NULL.
pub const NULL_BYTE: u8 = u8::MAX;

/// A product with this has the lowest bit of each of a word's bytes in its highest byte.
const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;

/// Small whole numbers, codes or truth values, any of which may be [`NULL_BYTE`].
pub fn of_bytes(kind: &Kind, mut bytes: Vec<u8>) -> ArrayRef {
    let has_null = bytes.iter().fold(0, |all, byte| all | byte) == NULL_BYTE;
    let nulls = has_null.then(|| NullBuffer::new(bits_where(&bytes, |byte| byte != NULL_BYTE)));

    if *kind == Kind::Bool {
        return Arc::new(BooleanArray::new(
            bits_where(&bytes, |byte| byte == 1),
            nulls,
        ));
    }
    // A kernel may compute with the value under a NULL, so that stays within the usual range.
    if has_null {
        for byte in &mut bytes {
            *byte = if *byte == NULL_BYTE { 0 } else { *byte };
        }
    }
    Arc::new(Int8Array::new(Buffer::from_vec(bytes).into(), nulls))
}

/// A bit for each value, set where it passes a test.
#[inline]
pub fn bits_where<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> BooleanBuffer {
    let word_of = |values: &[T]| {
        let mut truths = [0; 64];
        for (truth, &value) in truths.iter_mut().zip(values) {
            *truth = u8::from(test(value));
        }

        let mut word = [0; 8];
        for (bits, &eight) in word.iter_mut().zip(truths.as_chunks().0) {
            *bits = (u64::from_le_bytes(eight).wrapping_mul(GATHER_LOW_BITS) >> 56) as u8;
        }
        u64::from_ne_bytes(word)
    };

    let (whole, rest) = values.as_chunks::<64>();
    let whole = whole.iter().map(|values| word_of(values));
    let words = Vec::from_iter(whole.chain([word_of(rest)]));
    BooleanBuffer::new(Buffer::from_vec(words), 0, values.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrays::of_ints;

    #[test]
    fn bytes_give_the_array_that_single_values_do() {
        for (kind, values) in [(Kind::Bool, 2), (Kind::Int(0, 63), 64)] {
            let value = |row: u8| (row % 7 != 3).then_some(row % values);
            let bytes = (0..200).map(|row| value(row).unwrap_or(NULL_BYTE));

            let expected = of_ints(&kind, (0..200).map(value));
            assert_eq!(&of_bytes(&kind, bytes.collect()), &expected);
        }
    }
}
