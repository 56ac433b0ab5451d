//! Loops over one run of rows, written so that the compiler vectorises them.

use bytemuck::Pod;

use crate::graph::Binary;

/// A lane type. Ranges are proved beforehand, so wrapping happens only in rows that are NULL.
pub trait Number: Pod + PartialOrd {
    /// From a constant: a whole number, or the bits of a float.
    fn from_constant(constant: i64) -> Self;
    fn to_constant(self) -> i64;
    fn from_int(value: i64) -> Self;
    fn arithmetic(binary: Binary, a: Self, b: Self) -> Self;

    /// As in DuckDB, NaN equals itself and is greater than any other fraction.
    #[inline(always)]
    fn is_nan(self) -> bool {
        false
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> bool {
        (self < other) | (other.is_nan() & !self.is_nan())
    }

    #[inline(always)]
    fn is_equal(self, other: Self) -> bool {
        (self == other) | (self.is_nan() & other.is_nan())
    }
}

macro_rules! whole_numbers {
    ($($int:ty),*) => {$(
        impl Number for $int {
            #[inline(always)]
            fn from_constant(constant: i64) -> Self {
                constant as Self
            }

            #[inline(always)]
            fn to_constant(self) -> i64 {
                self.into()
            }

            #[inline(always)]
            fn from_int(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn arithmetic(binary: Binary, a: Self, b: Self) -> Self {
                match binary {
                    Binary::Add => a.wrapping_add(b),
                    Binary::Subtract => a.wrapping_sub(b),
                    Binary::Multiply => a.wrapping_mul(b),
                    Binary::Divide => a.checked_div(b).unwrap_or(a),
                    Binary::Remainder => a.checked_rem(b).unwrap_or(0),
                    Binary::ShiftRight => a.wrapping_shr(b as u32),
                    Binary::And => a & b,
                    Binary::Or => a | b,
                    Binary::Min => a.min(b),
                    _ => a.max(b),
                }
            }
        }
    )*};
}
whole_numbers!(i8, i16, i32, i64);

impl Number for f64 {
    #[inline(always)]
    fn from_constant(constant: i64) -> Self {
        Self::from_bits(constant as u64)
    }

    #[inline(always)]
    fn to_constant(self) -> i64 {
        self.to_bits() as i64
    }

    #[inline(always)]
    fn from_int(value: i64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn arithmetic(binary: Binary, a: Self, b: Self) -> Self {
        match binary {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Min if a.is_less(b) => a,
            Binary::Max if b.is_less(a) => a,
            _ => b,
        }
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        f64::is_nan(self)
    }
}

/// Runs `$body` with `$T` as the type of a lane.
macro_rules! with_lane {
    ($lane:expr, $T:ident => $body:expr) => {
        with_lane!(@ $lane, $T, $body, I8 i8, I16 i16, I32 i32, I64 i64, F64 f64)
    };
    (@ $lane:expr, $T:ident, $body:expr, $($name:ident $type:ty),*) => {
        match $lane {
            $($crate::graph::Lane::$name => {
                type $T = $type;
                $body
            })*
        }
    };
}
pub(crate) use with_lane;

/// A value in every row of a run. Pawns and the side to move seldom change within one, and whatever depends on
/// them alone is then worked out once.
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

/// Fills `out`, or gives the one value that all its rows would have.
#[inline(always)]
pub fn map<T: Copy, U>(a: Operand<T>, out: &mut [U], f: impl Fn(T) -> U) -> Option<U> {
    match a {
        Operand::Same(a) => return Some(f(a)),
        Operand::Each(a) => out.iter_mut().zip(a).for_each(|(out, &a)| *out = f(a)),
    }
    None
}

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
            out.iter_mut()
                .zip(a.iter().zip(b))
                .for_each(|(out, (&a, &b))| *out = f(a, b));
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
    macro_rules! one_loop_each {
        ($($name:ident),*) => {
            match binary {
                $(Binary::$name => zip(a, b, out, |a, b| T::arithmetic(Binary::$name, a, b)),)*
                _ => zip(a, b, out, |a, b| T::arithmetic(Binary::Max, a, b)),
            }
        };
    }
    one_loop_each!(
        Add, Subtract, Multiply, Divide, Remainder, ShiftRight, And, Or, Min
    )
}

#[inline(always)]
pub fn select<T: Copy>(
    condition: Operand<i8>,
    chosen: Operand<T>,
    otherwise: Operand<T>,
    out: &mut [T],
) -> Option<T> {
    let conditions = match condition {
        Operand::Same(holds) => {
            return map(if holds != 0 { chosen } else { otherwise }, out, |value| {
                value
            });
        }
        Operand::Each(conditions) => conditions,
    };
    if let Some(value) = map(otherwise, out, |value| value) {
        out.fill(value);
    }
    let rows = out.iter_mut().zip(conditions);
    match chosen {
        Operand::Same(value) => {
            rows.for_each(|(out, &holds)| *out = if holds != 0 { value } else { *out })
        }
        Operand::Each(values) => rows
            .zip(values)
            .for_each(|((out, &holds), &value)| *out = if holds != 0 { value } else { *out }),
    }
    None
}

/// The value of every row, if they are all the same.
#[inline(always)]
pub fn uniform<T: Number>(values: &[T]) -> Option<T> {
    let first = *values.first()?;
    let ends_agree = values[values.len() - 1] == first && values[values.len() / 2] == first;
    (ends_agree
        && values
            .iter()
            .fold(true, |same, &value| same & (value == first)))
    .then_some(first)
}

/// How many bytes equal `wanted`.
#[inline(always)]
pub fn count_equal(values: &[i8], wanted: i8) -> u64 {
    let (groups, rest) = values.as_chunks::<64>();
    let mut total = rest.iter().filter(|&&value| value == wanted).count() as u64;
    // Byte counters are the fastest, and cannot overflow in 255 steps.
    for groups in groups.chunks(255) {
        let mut counts = [0u8; 64];
        for group in groups {
            counts
                .iter_mut()
                .zip(group)
                .for_each(|(count, &value)| *count += u8::from(value == wanted));
        }
        total += u64::from(counts.iter().map(|&count| u16::from(count)).sum::<u16>());
    }
    total
}

/// One byte, 0 or 1, for each bit. `out` has room for whole bytes of bits.
#[inline(always)]
pub fn unpack_bits(bits: &[u8], out: &mut [u64]) {
    for (out, &byte) in out.iter_mut().zip(bits) {
        let copies = (u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        *out = ((copies + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le();
    }
}

/// Appends one bit for each byte, which is 0 or 1.
#[inline(always)]
pub fn pack_bits(bytes: &[i8], bits: &mut Vec<u8>) {
    let (groups, rest) = bytemuck::cast_slice::<i8, u8>(bytes).as_chunks::<8>();
    bits.extend(
        groups.iter().map(|&group| {
            (u64::from_le_bytes(group).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        }),
    );
    if !rest.is_empty() {
        bits.push(rest.iter().rev().fold(0, |byte, &bit| byte << 1 | bit));
    }
}
