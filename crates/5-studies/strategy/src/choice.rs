//! Which of a position's moves the steps allow.

use std::ops::Range;

use endlab_table::arrays::ArrayView;
use endlab_table::{ArrayRef, BooleanBuffer};

/// Some of one position's moves: a bit for each, by its place among them.
pub type MoveSet = u128;

/// A bit for each row of a batch of moves.
pub struct MoveBits {
    /// The bits, and after them enough zeros for any position's to be read at once.
    words: Vec<u64>,
}

impl MoveBits {
    pub fn new(bits: &BooleanBuffer) -> Self {
        let words = bits.bit_chunks().iter_padded().chain([0, 0]);
        Self {
            words: words.collect(),
        }
    }

    /// The bits of the rows of one position.
    #[inline]
    pub fn of(&self, moves: &Range<usize>) -> MoveSet {
        let (word, offset) = (moves.start / 64, moves.start % 64);
        let words = &self.words[word..word + 3];

        let low = (MoveSet::from(words[0]) | MoveSet::from(words[1]) << 64) >> offset;
        let high = MoveSet::from(words[2]) << 64 << (63 - offset) << 1;
        (low | high) & all_of(moves)
    }

    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.words[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn set(&mut self, row: usize) {
        self.words[row / 64] |= 1 << (row % 64);
    }
}

/// Every move of a position.
#[inline]
pub fn all_of(moves: &Range<usize>) -> MoveSet {
    (1 << moves.len()) - 1
}

/// The places of some moves, the lowest first.
#[inline]
pub fn places_in(mut moves: MoveSet) -> impl Iterator<Item = usize> {
    (0..moves.count_ones()).map(move |_| {
        let lowest = moves.trailing_zeros();
        moves &= moves - 1;
        lowest as usize
    })
}

/// One step, worked out for a batch of moves.
pub struct StepValues<'a> {
    fits: MoveBits,
    /// The less, the better. NULL is the worst.
    costs: Option<(ArrayView<'a>, &'a ArrayRef)>,
}

impl<'a> StepValues<'a> {
    pub fn new(fits: &ArrayRef, prefer: Option<&'a ArrayRef>) -> Self {
        Self {
            fits: MoveBits::new(&where_true(fits)),
            costs: prefer.map(|costs| (ArrayView::of(costs), costs)),
        }
    }

    /// Those of some moves that have the least cost.
    fn preferred(&self, first_row: usize, moves: MoveSet) -> MoveSet {
        let Some((costs, array)) = self.costs else {
            return moves;
        };
        let nulls = array.nulls();
        let cost_at = |row| match nulls.is_some_and(|nulls| nulls.is_null(row)) {
            true => i128::MAX,
            false => costs.int(row).into(),
        };

        let mut least = i128::MAX;
        let mut preferred = 0;
        for place in places_in(moves) {
            let cost = cost_at(first_row + place);
            if cost < least {
                (least, preferred) = (cost, 0);
            }
            preferred |= MoveSet::from(cost == least) << place;
        }
        preferred
    }
}

/// The step that decides among a position's moves, if any does, and the moves that it leaves.
#[inline]
pub fn choose(steps: &[StepValues], moves: &Range<usize>) -> Option<(u8, MoveSet)> {
    steps.iter().zip(0..).find_map(|(step, number)| {
        let fitting = step.fits.of(moves);
        (fitting != 0).then(|| (number, step.preferred(moves.start, fitting)))
    })
}

/// The rows in which a condition is true, and not false or NULL.
pub fn where_true(condition: &ArrayRef) -> BooleanBuffer {
    let truths = match ArrayView::of(condition) {
        ArrayView::Bool(truths) => truths.clone(),
        view => BooleanBuffer::collect_bool(condition.len(), |row| view.int(row) == 1),
    };
    match condition.nulls() {
        Some(nulls) => &truths & nulls.inner(),
        None => truths,
    }
}

#[cfg(test)]
mod tests {
    use endlab_table::{Kind, arrays};

    use super::*;

    #[test]
    fn the_first_step_that_fits_keeps_its_least_moves_and_null_is_last() {
        let array = |kind, values: [Option<i32>; 4]| arrays::of_ints(&kind, values.into_iter());
        let last_only = array(Kind::Bool, [Some(0), None, Some(0), Some(1)]);
        let all = array(Kind::Bool, [Some(1); 4]);
        let costs = array(Kind::Int(0, 9), [Some(5), None, Some(5), Some(1)]);
        let steps = [
            StepValues::new(&last_only, None),
            StepValues::new(&all, Some(&costs)),
        ];

        assert_eq!(choose(&steps, &(0..3)), Some((1, 0b101)));
        assert_eq!(choose(&steps[..1], &(0..3)), None);
    }

    #[test]
    fn the_bits_of_a_position_may_span_three_words() {
        let bits = MoveBits::new(&BooleanBuffer::collect_bool(200, |row| row % 50 == 10));

        assert!(places_in(bits.of(&(60..170))).eq([0, 50, 100]));
        assert_eq!(bits.of(&(200..200)), 0);
    }
}
