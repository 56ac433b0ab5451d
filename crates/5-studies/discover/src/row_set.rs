//! Sets of rows, a bit for each.

use endlab_simd::vectorise;

/// A row's number, in the sample or in a batch.
pub type RowIndex = usize;

/// The rows in one word of a set, and in one vector of bytes.
pub const WORD: usize = 64;

/// Some of the rows of the sample, or of a batch. Row `r` is bit `r % 64` of word `r / 64`.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct RowSet {
    words: Vec<u64>,
}

impl RowSet {
    pub fn from_words(words: Vec<u64>) -> Self {
        Self { words }
    }

    /// A set made from a flag for each row, in order.
    pub fn from_members(members: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut set = Self::none(members.len());
        for (row, is_member) in members.enumerate() {
            set.words[row / WORD] |= u64::from(is_member) << (row % WORD);
        }
        set
    }

    /// An empty set, with room for `rows` rows.
    pub fn none(rows: usize) -> Self {
        Self::from_words(vec![0; rows.div_ceil(WORD)])
    }

    /// All of so many rows. The bits past the last are clear.
    pub fn all(rows: usize) -> Self {
        let word_from = |first| u64::MAX >> WORD.saturating_sub(rows - first);
        Self::from_words((0..rows).step_by(WORD).map(word_from).collect())
    }

    pub fn contains(&self, row: RowIndex) -> bool {
        self.words[row / WORD] >> (row % WORD) & 1 != 0
    }

    /// The result is as long as the shorter set.
    #[inline(always)]
    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let pairs = self.words.iter().zip(&other.words);
        Self::from_words(pairs.map(|(&a, &b)| combine(a, b)).collect())
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }

    /// [`Self::and`], in place.
    pub fn keep(&mut self, other: &Self) {
        for (word, kept) in self.words.iter_mut().zip(&other.words) {
            *word &= kept;
        }
    }

    /// The rows of `inside` that are in this set, and those of `outside` that are not.
    pub fn select(&self, inside: &Self, outside: &Self) -> Self {
        let triples = self.words.iter().zip(&inside.words).zip(&outside.words);
        let words = triples.map(|((mask, inside), outside)| mask & inside | !mask & outside);
        Self::from_words(words.collect())
    }

    pub fn count(&self) -> usize {
        let counts = self.words.iter().map(|word| word.count_ones() as usize);
        vectorise(
            #[inline(always)]
            || counts.sum(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Visits the members in order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(RowIndex)) {
        for (index, mut word) in self.words.iter().copied().enumerate() {
            while word != 0 {
                visit(WORD * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    pub fn to_vec(&self) -> Vec<RowIndex> {
        let mut rows = Vec::new();
        self.for_each(|row| rows.push(row));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_the_rows_end_at_the_last() {
        for rows in [0, 1, 63, 64, 65, 128] {
            assert_eq!(RowSet::all(rows).to_vec(), Vec::from_iter(0..rows));
        }
    }

    #[test]
    fn a_selection_takes_each_row_from_one_set_or_the_other() {
        let multiples_of = |n| RowSet::from_members((0..100).map(|row| row % n == 0));

        let selected = multiples_of(2).select(&multiples_of(30), &multiples_of(33));

        assert_eq!(selected.to_vec(), [0, 30, 33, 60, 90, 99]);
    }
}
