//! How small and how large a value can be, and the machine type that this calls for.

use crate::graph::operation::Binary;

/// The machine type of a value, from narrow to wide. True and false are 1 and 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Lane {
    I8,
    I16,
    I32,
    I64,
    F64,
}

/// The least and the most that a value can be, in a type wide enough to show what would overflow.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bounds {
    pub min: i128,
    pub max: i128,
}

impl Bounds {
    pub const TRUTH: Self = Self { min: 0, max: 1 };

    /// The bounds of a float, of which nothing is known.
    pub const ANY: Self = Self {
        min: i64::MIN as i128,
        max: i64::MAX as i128,
    };

    pub fn new(min: impl Into<i128>, max: impl Into<i128>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    pub fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The tightest that hold all of some values.
    fn around<const N: usize>(values: [i128; N]) -> Self {
        let min = values.into_iter().fold(i128::MAX, i128::min);
        let max = values.into_iter().fold(i128::MIN, i128::max);
        Self { min, max }
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn contains(self, value: i128) -> bool {
        (self.min..=self.max).contains(&value)
    }

    pub fn is_single(self) -> bool {
        self.min == self.max
    }

    /// The one value that the bounds allow, if it fits in 64 bits.
    pub fn constant(self) -> Option<i64> {
        i64::try_from(self.min).ok().filter(|_| self.is_single())
    }

    /// `n`, if the one value that they allow is 2 to the power of `n`.
    pub fn power_of_two(self) -> Option<u32> {
        let is_power = self.is_single() && self.min > 0 && self.min.count_ones() == 1;
        is_power.then(|| self.min.ilog2())
    }

    /// The furthest that a value can be from zero.
    pub fn magnitude(self) -> i128 {
        self.min.abs().max(self.max.abs())
    }

    /// The narrowest lane for whole numbers within the bounds.
    pub fn lane(self) -> Lane {
        let fits = |bits: u32| self.min >= -(1 << (bits - 1)) && self.max < 1 << (bits - 1);

        if fits(i8::BITS) {
            Lane::I8
        } else if fits(i16::BITS) {
            Lane::I16
        } else if fits(i32::BITS) {
            Lane::I32
        } else {
            Lane::I64
        }
    }

    /// The bounds of the absolute value.
    pub fn abs(self) -> Self {
        Self::new(self.min.max(-self.max).max(0), self.magnitude())
    }

    /// The bounds of an operation's result.
    pub fn of_binary(binary: Binary, a: Self, b: Self) -> Self {
        match binary {
            Binary::Add => Self::new(a.min + b.min, a.max + b.max),
            Binary::Subtract => Self::new(a.min - b.max, a.max - b.min),
            Binary::Multiply => Self::at_corners(a, b, |a, b| a * b),
            Binary::Divide => Self::of_quotient(a, b),
            Binary::Remainder => Self::of_remainder(a, b),
            Binary::Min => Self::new(a.min.min(b.min), a.max.min(b.max)),
            Binary::Max => Self::new(a.min.max(b.min), a.max.max(b.max)),
            Binary::ToSingle => a,
            Binary::Less => {
                let always = a.max < b.min;
                let ever = a.min < b.max;
                Self::new(always, ever)
            }
            Binary::Equal => {
                let always = a.is_single() && a == b;
                let ever = a.min <= b.max && b.min <= a.max;
                Self::new(always, ever)
            }
            Binary::ShiftRight | Binary::And | Binary::Or => Self::new(0, a.max.max(b.max)),
        }
    }

    /// The bounds of an operation that has its extremes where its operands have theirs.
    fn at_corners(a: Self, b: Self, operation: fn(i128, i128) -> i128) -> Self {
        Self::around([
            operation(a.min, b.min),
            operation(a.min, b.max),
            operation(a.max, b.min),
            operation(a.max, b.max),
        ])
    }

    /// A divisor that can be zero can be taken to be 1 too, or -1, which shrink nothing.
    fn of_quotient(dividend: Self, divisor: Self) -> Self {
        let Self { min, max } = dividend;

        if !divisor.contains(0) {
            Self::at_corners(dividend, divisor, |a, b| a / b)
        } else if divisor.min == 0 {
            Self::around([min, max, 0])
        } else {
            Self::around([min, max, -min, -max])
        }
    }

    fn of_remainder(dividend: Self, divisor: Self) -> Self {
        if dividend.is_single() && divisor.is_single() && divisor.min != 0 {
            return Self::around([dividend.min % divisor.min]);
        }

        let most = (divisor.magnitude() - 1).max(0);
        Self::new(dividend.min.clamp(-most, 0), dividend.max.clamp(0, most))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_bounds() -> impl Iterator<Item = Bounds> {
        (-4..=4).flat_map(|min| (min..=4).map(move |max| Bounds::new(min, max)))
    }

    fn assert_bounds_hold(binary: Binary, exact: fn(i128, i128) -> Option<i128>) {
        for a in small_bounds() {
            for b in small_bounds() {
                let bounds = Bounds::of_binary(binary, a, b);
                let results =
                    (a.min..=a.max).flat_map(|a| (b.min..=b.max).filter_map(move |b| exact(a, b)));

                for result in results {
                    assert!(bounds.contains(result), "{binary:?} of {a:?} and {b:?}");
                }
            }
        }
    }

    #[test]
    fn every_result_is_within_its_bounds() {
        assert_bounds_hold(Binary::Add, i128::checked_add);
        assert_bounds_hold(Binary::Subtract, i128::checked_sub);
        assert_bounds_hold(Binary::Multiply, i128::checked_mul);
        assert_bounds_hold(Binary::Divide, i128::checked_div);
        assert_bounds_hold(Binary::Remainder, i128::checked_rem);
        assert_bounds_hold(Binary::Min, |a, b| Some(a.min(b)));
        assert_bounds_hold(Binary::Max, |a, b| Some(a.max(b)));
        assert_bounds_hold(Binary::Less, |a, b| Some((a < b).into()));
        assert_bounds_hold(Binary::Equal, |a, b| Some((a == b).into()));
    }

    #[test]
    fn a_lane_is_the_narrowest_that_fits() {
        assert_eq!(Bounds::new(-128, 127).lane(), Lane::I8);
        assert_eq!(Bounds::new(0, 128).lane(), Lane::I16);
        assert_eq!(Bounds::new(-32_769, 0).lane(), Lane::I32);
        assert_eq!(Bounds::new(0, u32::MAX).lane(), Lane::I64);
    }
}
