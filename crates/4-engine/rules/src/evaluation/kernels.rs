//! Loops over one run of rows, written so that the compiler vectorises them.
//!
//! A kernel with an `out` either fills it and gives `None`, or leaves it alone and gives the one
//! value that all its rows would have.

use crate::evaluation::number::Number;
use crate::graph::operation::Binary;

/// A 1 in each byte of a word.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A value in every row of a run. Pawns and the side to move seldom change within one, and
/// whatever depends on them alone is then worked out once.
#[derive(Clone, Copy)]
pub enum Operand<'a, T> {
    Same(T),
    Each(&'a [T]),
}

impl<T: Copy> Operand<'_, T> {
    #[inline(always)]
    pub fn at(self, row: usize) -> T {
        match self {
            Self::Same(value) => value,
            Self::Each(values) => values[row],
        }
    }
}

/// Applies a function of one operand.
#[inline(always)]
pub fn map<T: Copy, U>(a: Operand<T>, out: &mut [U], f: impl Fn(T) -> U) -> Option<U> {
    match a {
        Operand::Same(a) => Some(f(a)),
        Operand::Each(a) => {
            fill(a, out, f);
            None
        }
    }
}

#[inline(always)]
pub fn fill<T: Copy, U>(values: &[T], out: &mut [U], f: impl Fn(T) -> U) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = f(value);
    }
}

/// Applies a function of two operands.
#[inline(always)]
pub fn zip<T: Copy, U>(
    a: Operand<T>,
    b: Operand<T>,
    out: &mut [U],
    f: impl Fn(T, T) -> U,
) -> Option<U> {
    match (a, b) {
        (a, Operand::Same(b)) => map(a, out, |a| f(a, b)),
        (Operand::Same(a), b) => map(b, out, |b| f(a, b)),
        (Operand::Each(a), Operand::Each(b)) => {
            for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
                *out = f(a, b);
            }
            None
        }
    }
}

#[inline(always)]
pub fn arithmetic<T: Number>(
    binary: Binary,
    a: Operand<T>,
    b: Operand<T>,
    out: &mut [T],
) -> Option<T> {
    // The operation must be a constant within each loop, or the loop would branch on it.
    macro_rules! one_loop_each {
        ($($name:ident),*) => {
            match binary {
                $(Binary::$name => zip(a, b, out, |a, b| T::arithmetic(Binary::$name, a, b)),)*
                Binary::Less | Binary::Equal => unreachable!("a comparison is no arithmetic"),
            }
        };
    }
    one_loop_each!(
        Add, Subtract, Multiply, Divide, Remainder, ShiftRight, And, Or, Min, Max, ToSingle
    )
}

/// `Less` or `Equal`.
#[inline(always)]
pub fn compare<T: Number>(
    binary: Binary,
    a: Operand<T>,
    b: Operand<T>,
    out: &mut [i8],
) -> Option<i8> {
    match binary {
        Binary::Less => zip(a, b, out, |a, b| a.is_less(b).into()),
        _ => zip(a, b, out, |a, b| a.is_equal(b).into()),
    }
}

#[inline(always)]
pub fn select<T: Copy>(
    condition: Operand<i8>,
    chosen: Operand<T>,
    otherwise: Operand<T>,
    out: &mut [T],
) -> Option<T> {
    let conditions = match condition {
        Operand::Same(0) => return map(otherwise, out, |value| value),
        Operand::Same(_) => return map(chosen, out, |value| value),
        Operand::Each(conditions) => conditions,
    };

    match otherwise {
        Operand::Same(value) => out.fill(value),
        Operand::Each(values) => fill(values, out, |value| value),
    }

    // Every row is written, even with what it had, so that the loop is a blend and no branch.
    let rows = out.iter_mut().zip(conditions);
    match chosen {
        Operand::Same(value) => {
            for (out, &holds) in rows {
                *out = if holds != 0 { value } else { *out };
            }
        }
        Operand::Each(values) => {
            for ((out, &holds), &value) in rows.zip(values) {
                *out = if holds != 0 { value } else { *out };
            }
        }
    }
    None
}

/// The value of every row, if they are all the same.
#[inline(always)]
pub fn uniform<T: Number>(values: &[T]) -> Option<T> {
    let first = *values.first()?;

    // Two looks settle most runs that vary.
    let samples_agree = values[values.len() - 1] == first && values[values.len() / 2] == first;
    (samples_agree && all_equal(values, first)).then_some(first)
}

/// Whether every value is `wanted`. The loop never stops early, which lets it use vectors.
#[inline(always)]
pub fn all_equal<T: Number>(values: &[T], wanted: T) -> bool {
    values
        .iter()
        .fold(true, |so_far, &value| so_far & (value == wanted))
}

/// How many bytes equal `wanted`.
#[inline(always)]
pub fn count_equal(values: &[i8], wanted: i8) -> u64 {
    const VECTOR_BYTES: usize = 64;

    let (vectors, rest) = values.as_chunks::<VECTOR_BYTES>();
    let mut total = rest.iter().filter(|&&value| value == wanted).count() as u64;

    // Counters of one byte are the fastest, and cannot overflow in 255 steps.
    for vectors in vectors.chunks(u8::MAX.into()) {
        let mut counts = [0u8; VECTOR_BYTES];
        for vector in vectors {
            for (count, &value) in counts.iter_mut().zip(vector) {
                *count += u8::from(value == wanted);
            }
        }

        let sum: u16 = counts.iter().map(|&count| u16::from(count)).sum();
        total += u64::from(sum);
    }
    total
}

/// Adds to `counts` how often each number occurs in a run of `rows` rows.
pub fn histogram<T: Number>(numbers: Operand<T>, rows: usize, counts: &mut [u64]) {
    const NEIGHBOURS: usize = 8;

    let numbers = match numbers {
        Operand::Same(number) => return counts[number.to_constant() as usize] += rows as u64,
        Operand::Each(numbers) => numbers,
    };

    // Neighbouring rows are mostly of one group, and adding to one counter row after row is slow.
    for neighbours in numbers.chunks(NEIGHBOURS) {
        if all_equal(neighbours, neighbours[0]) {
            counts[neighbours[0].to_constant() as usize] += neighbours.len() as u64;
        } else {
            for number in neighbours {
                counts[number.to_constant() as usize] += 1;
            }
        }
    }
}

/// One byte, 0 or 1, for each bit. `out` has a word for each byte of bits.
#[inline(always)]
pub fn unpack_bits(bits: &[u8], out: &mut [u64]) {
    /// Bit `i` of byte `i`.
    const DIAGONAL: u64 = 0x8040_2010_0804_0201;

    for (out, &byte) in out.iter_mut().zip(bits) {
        let one_bit_each = (u64::from(byte) * EACH_BYTE) & DIAGONAL;
        // Adding 127 carries any bit of a byte to its top.
        let at_top = one_bit_each + 0x7f * EACH_BYTE;
        *out = (at_top >> 7 & EACH_BYTE).to_le();
    }
}

/// Appends one bit for each byte, which is 0 or 1.
#[inline(always)]
pub fn pack_bits(bytes: &[i8], bits: &mut Vec<u8>) {
    /// Multiplying by this number moves the low bit of byte `i` to bit `i` of the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let pack = |&word: &[u8; 8]| (u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56) as u8;
    let (words, rest) = bytemuck::cast_slice::<i8, u8>(bytes).as_chunks::<8>();

    bits.extend(words.iter().map(pack));
    if !rest.is_empty() {
        bits.push(rest.iter().rev().fold(0, |byte, &bit| byte << 1 | bit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_unpacks_to_its_bits_and_packs_again() {
        for byte in 0..=u8::MAX {
            let mut word = [0];
            unpack_bits(&[byte], &mut word);
            let truths: &[i8] = bytemuck::cast_slice(&word);
            assert!((0..8).all(|bit| truths[bit] as u8 == byte >> bit & 1));

            let mut packed = Vec::new();
            pack_bits(truths, &mut packed);
            pack_bits(&truths[..3], &mut packed);
            assert_eq!(packed, [byte, byte & 0b111]);
        }
    }

    #[test]
    fn counting_goes_past_what_a_byte_holds() {
        assert_eq!(count_equal(&[5; 20_001], 5), 20_001);
        assert_eq!(count_equal(&[5; 20_001], 4), 0);
    }

    #[test]
    fn one_odd_row_makes_a_run_vary() {
        assert_eq!(uniform(&[3i8; 9]), Some(3));
        assert_eq!(uniform(&[3i8, 4, 3, 3, 3]), None);
    }
}
