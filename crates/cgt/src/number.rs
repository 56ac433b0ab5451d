//! Fractions whose denominators are powers of two.

use std::cmp::Ordering;
use std::fmt;

/// A number that a short game can equal, in lowest terms.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
pub struct Dyadic {
    numerator: i64,
    exponent: u32,
}

impl Dyadic {
    /// `numerator / 2^exponent`.
    pub fn new(numerator: i64, exponent: u32) -> Self {
        let common = numerator.trailing_zeros().min(exponent);
        Self {
            numerator: numerator.checked_shr(common).unwrap_or(0),
            exponent: exponent - common,
        }
    }

    /// The whole number, if it is one.
    pub fn as_integer(self) -> Option<i64> {
        (self.exponent == 0).then_some(self.numerator)
    }

    /// The same number as a float.
    pub fn to_f64(self) -> f64 {
        self.numerator as f64 * self.unit()
    }

    /// One over its denominator.
    pub(crate) fn unit(self) -> f64 {
        0.5f64.powi(self.exponent as i32)
    }

    /// The number so many of its own units away.
    pub(crate) fn step(self, units: i64) -> Self {
        Self::new(self.numerator + units, self.exponent)
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        let (a, b, exponent) = self.aligned(other);
        Self::new(a + b, exponent + 1)
    }

    fn aligned(self, other: Self) -> (i64, i64, u32) {
        let exponent = self.exponent.max(other.exponent);
        (
            self.numerator << (exponent - self.exponent),
            other.numerator << (exponent - other.exponent),
            exponent,
        )
    }
}

impl From<i64> for Dyadic {
    fn from(numerator: i64) -> Self {
        Self {
            numerator,
            exponent: 0,
        }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b, _) = self.aligned(*other);
        a.cmp(&b)
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, 1u64 << exponent),
        }
    }
}
