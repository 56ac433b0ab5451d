//! Sets of rows.

use endlab_simd::vectorise;

/// One bit for each row. Those past the last row are clear.
#[derive(Clone, Default)]
pub struct Bits(pub Vec<u64>);

impl Bits {
    pub fn of(members: impl Iterator<Item = bool>) -> Self {
        let mut words = Vec::new();
        for (row, member) in members.enumerate() {
            words.resize(row / 64 + 1, 0);
            words[row / 64] |= u64::from(member) << (row % 64);
        }
        Self(words)
    }

    pub fn full(rows: usize) -> Self {
        Self(
            (0..rows)
                .step_by(64)
                .map(|first| u64::MAX >> 64usize.saturating_sub(rows - first))
                .collect(),
        )
    }

    pub fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 != 0
    }

    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(&a, &b)| combine(a, b))
                .collect(),
        )
    }

    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= b);
    }

    /// The members of `chosen` that are in this set, and those of `otherwise` that are not.
    pub fn select(&self, chosen: &Self, otherwise: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&chosen.0)
                .zip(&otherwise.0)
                .map(|((mask, a), b)| mask & a | !mask & b)
                .collect(),
        )
    }

    pub fn count(&self) -> usize {
        vectorise(
            #[inline(always)]
            || self.0.iter().map(|word| word.count_ones() as usize).sum(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    pub fn rows(&self) -> Vec<usize> {
        let mut rows = Vec::new();
        self.each(|row| rows.push(row));
        rows
    }
}
