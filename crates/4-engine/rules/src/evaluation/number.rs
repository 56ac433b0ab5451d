//! The machine types that kernels work on, and arithmetic on single values of them.

use bytemuck::Pod;

use crate::graph::operation::Binary;

/// The type of a lane. Bounds are proved beforehand, so wrapping happens only in rows that are
/// NULL.
pub trait Number: Pod + PartialOrd {
    /// The number that a constant stands for: a whole number, or the bits of a float.
    fn from_constant(constant: i64) -> Self;

    fn to_constant(self) -> i64;

    fn from_int(value: i64) -> Self;

    /// Any operation but a comparison.
    fn arithmetic(binary: Binary, a: Self, b: Self) -> Self;

    #[inline(always)]
    fn is_nan(self) -> bool {
        false
    }

    /// As in DuckDB, NaN is greater than any other fraction. `|` and `&` keep branches out of
    /// loops.
    #[inline(always)]
    fn is_less(self, other: Self) -> bool {
        (self < other) | (other.is_nan() & !self.is_nan())
    }

    /// As in DuckDB, NaN equals itself.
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
                    // A row that divides by zero is NULL, so any value will do.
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
            Binary::ToSingle => Self::from(a as f32),
            Binary::Min if a.is_less(b) => a,
            Binary::Max if b.is_less(a) => a,
            // Checking lets no other operation reach a fraction.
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
            $($crate::graph::bounds::Lane::$name => {
                type $T = $type;
                $body
            })*
        }
    };
}
pub(crate) use with_lane;
