//! Cutting a dataset into units, and sharing those out.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::error::DatasetError;

/// A dataset has about this many units, unless they would be too small or too large.
const UNITS: usize = 32;
const SMALLEST_UNIT: usize = 1 << 21;
const LARGEST_UNIT: usize = 1 << 25;

/// The batches of each unit, given a bound on the rows of each batch.
pub fn cut_into_units(sizes: &[usize]) -> Vec<Range<usize>> {
    let total: usize = sizes.iter().sum();
    let unit_size = (total / UNITS).clamp(SMALLEST_UNIT, LARGEST_UNIT);

    let mut units = Vec::new();
    let mut start = 0;
    let mut size = 0;
    for (batch, batch_size) in sizes.iter().enumerate() {
        size += batch_size;

        let end = batch + 1;
        if size >= unit_size || end == sizes.len() {
            units.push(start..end);
            start = end;
            size = 0;
        }
    }
    units
}

/// One of several parts of a dataset, which can be written on different machines.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Part {
    /// The part's number, from 1.
    number: usize,
    of: usize,
}

impl Part {
    /// The one part that is a whole dataset.
    pub const WHOLE: Self = Self { number: 1, of: 1 };
    /// The most parts of one dataset.
    pub const MAX: usize = 10_000;

    /// Every part of a dataset that is cut into `of` parts.
    pub fn all(of: usize) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    /// How many parts there are.
    pub fn of(self) -> usize {
        self.of
    }

    /// The part's share of `units` units. They are neighbours, so that the part has few slices to
    /// solve.
    pub(super) fn units(self, units: usize) -> Range<usize> {
        let bound = |parts_before: usize| (units * parts_before).div_ceil(self.of);
        bound(self.number - 1)..bound(self.number)
    }
}

/// Reads a part such as `2/8`.
impl FromStr for Part {
    type Err = DatasetError;

    fn from_str(text: &str) -> Result<Self, DatasetError> {
        let unreadable = || DatasetError::UnreadablePart { limit: Self::MAX };

        let (number, of) = text.split_once('/').ok_or_else(unreadable)?;
        let number = number.trim().parse().map_err(|_| unreadable())?;
        let of = of.trim().parse().map_err(|_| unreadable())?;

        if !(1..=of).contains(&number) || of > Self::MAX {
            return Err(unreadable());
        }
        Ok(Self { number, of })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_have_each_unit_once() {
        for parts in [1, 3, 7, 40] {
            let units = Part::all(parts).flat_map(|part| part.units(7));
            assert!(units.eq(0..7), "{parts} parts");
        }
    }

    #[test]
    fn the_last_unit_takes_what_is_left() {
        let sizes = [SMALLEST_UNIT / 2; 5];
        assert_eq!(cut_into_units(&sizes), [0..2, 2..4, 4..5]);
    }

    #[test]
    fn a_part_is_within_its_whole() {
        assert_eq!(" 2 / 8".parse::<Part>().unwrap().to_string(), "2/8");

        for text in ["0/8", "9/8", "1/10001", "2", "a/b"] {
            assert!(text.parse::<Part>().is_err(), "{text}");
        }
    }
}
