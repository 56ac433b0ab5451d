//! A number for each placement of a table's men, legal or not.
//!
//! ```text
//!   │ 30 … 25 │ 24 … 19 │ 18 … 13 │ 12 … 7 │ 6 … 1 │ 0             │
//!   │ the key's columns, the last one lowest       │ White to move │
//! ```

use std::ops::Range;

use endlab_simd::vectorise;
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Column, Key, Kind, RecordBatch, Role, TURN, Table};

/// A placement's number: the values of its key, as digits.
pub type NodeId = u32;

/// The most columns of a key, besides the side to move. In chess, each is a man.
pub const MOST_DIGITS: usize = 5;

/// A digit is a square, a file or a rank.
pub const DIGIT_BITS: u32 = 6;
const DIGIT_MASK: u32 = (1 << DIGIT_BITS) - 1;

#[derive(Clone, Default)]
pub struct Numbering {
    /// The most significant first.
    digits: Vec<Digit>,
    /// The places of each set of twins, which a row has on rising squares.
    twins: Vec<Range<usize>>,
    /// The bits of the pawns' digits.
    pawn_bits: u32,
    /// Whether each digit is the square of a man of chess.
    pub is_of_squares: bool,
    /// Whether each side has a pawn.
    pub has_opposed_pawns: bool,
}

#[derive(Clone)]
struct Digit {
    column: String,
    least: i32,
    shift: u32,
}

impl Digit {
    #[inline]
    fn of(&self, number: NodeId) -> u32 {
        number >> self.shift & DIGIT_MASK
    }
}

/// Another order of the digits, by which numbers can be sorted.
pub struct Reordering {
    /// For each digit, its shift in a number, and its shift in the other order.
    shifts: [(u32, u32); MOST_DIGITS],
}

impl Numbering {
    /// The table must have a side to move, as the last column of its key. It has no numbering if
    /// the key is too long.
    pub fn of(table: &dyn Table) -> Option<Self> {
        let mut columns = table.key_columns();
        columns.pop();
        if columns.len() > MOST_DIGITS {
            return None;
        }

        let digit = |(place, column): (usize, &&Column)| Digit {
            column: column.name.clone(),
            least: *column.kind.range().start() as i32,
            shift: shift_at(place, columns.len()),
        };
        let mut numbering = Self {
            digits: columns.iter().enumerate().map(digit).collect(),
            is_of_squares: columns.iter().all(|it| matches!(it.role, Role::Square(_))),
            ..Self::default()
        };

        let mut end = 0;
        for alike in columns.chunk_by(|a, b| a.role == b.role) {
            end += alike.len();
            numbering
                .twins
                .extend((alike.len() > 1).then_some(end - alike.len()..end));
        }
        for (digit, column) in numbering.digits.iter().zip(&columns) {
            if matches!(column.role, Role::Square('P' | 'p')) {
                numbering.pawn_bits |= DIGIT_MASK << digit.shift;
            }
        }
        let has = |letter| columns.iter().any(|it| it.role == Role::Square(letter));
        numbering.has_opposed_pawns = has('P') && has('p');
        Some(numbering)
    }

    /// A number that is greater than every placement's.
    pub fn limit(&self) -> u64 {
        2 << (DIGIT_BITS * self.digits.len() as u32)
    }

    pub fn digit_count(&self) -> usize {
        self.digits.len()
    }

    /// The least number among a placement's images, on a chessboard. With a pawn, the only image has
    /// left and right swapped.
    pub fn least_image(&self, number: NodeId) -> NodeId {
        let files: u32 = self.digits.iter().map(|digit| 7 << digit.shift).sum();
        let ranks = files << 3;
        let sorted = |image| self.with_twins_sorted(image);
        let least_beside = |image| sorted(image).min(sorted(image ^ files));

        if self.pawn_bits != 0 {
            return least_beside(number);
        }
        let transposed = (number & files) << 3 | (number & ranks) >> 3 | number & 1;
        let images = [number, number ^ ranks, transposed, transposed ^ ranks];
        images
            .into_iter()
            .map(least_beside)
            .fold(NodeId::MAX, Ord::min)
    }

    /// Whether two placements have their pawns on other squares.
    #[inline]
    pub fn pawns_differ(&self, a: NodeId, b: NodeId) -> bool {
        (a ^ b) & self.pawn_bits != 0
    }

    /// The names of the digits' columns, each after a prefix.
    pub fn columns(&self, prefix: &str) -> Vec<String> {
        let name = |digit: &Digit| format!("{prefix}{}", digit.column);
        self.digits.iter().map(name).collect()
    }

    /// The number of each row of some positions.
    pub fn numbers(&self, rows: &RecordBatch) -> Vec<NodeId> {
        let turns = ArrayView::of(&rows[TURN]);
        let arrays = self.digits.iter().map(|digit| &rows[digit.column.as_str()]);

        let mut numbers = self.placements(arrays, rows.num_rows());
        for (row, number) in numbers.iter_mut().enumerate() {
            *number |= turns.int(row) as u32;
        }
        numbers
    }

    /// The numbers of some placements with Black to move, given an array for each digit. Twins stay in
    /// the order of the arrays. A row with a NULL may get any number.
    pub fn placements<'a>(
        &self,
        arrays: impl Iterator<Item = &'a ArrayRef>,
        rows: usize,
    ) -> Vec<NodeId> {
        let mut numbers = vec![0; rows];

        for (array, &Digit { least, shift, .. }) in arrays.zip(&self.digits) {
            let bits = move |value: i32| (value.wrapping_sub(least) as u32 & DIGIT_MASK) << shift;
            match ArrayView::of(array) {
                ArrayView::I8(values) => vectorise(
                    #[inline(always)]
                    || {
                        for (number, &value) in numbers.iter_mut().zip(values) {
                            *number |= bits(value.into());
                        }
                    },
                ),
                view => {
                    for (row, number) in numbers.iter_mut().enumerate() {
                        *number |= bits(view.int(row) as i32);
                    }
                }
            }
        }
        numbers
    }

    /// The number of the row that has a placement. A move may take a man past its twins.
    #[inline(always)]
    pub fn with_twins_sorted(&self, number: NodeId) -> NodeId {
        match self.twins.is_empty() {
            true => number,
            false => self.sort_twins(number),
        }
    }

    fn sort_twins(&self, mut number: NodeId) -> NodeId {
        for twins in &self.twins {
            let digits = &self.digits[twins.clone()];
            let mut squares = [0; MOST_DIGITS];
            for (square, digit) in squares.iter_mut().zip(digits) {
                *square = digit.of(number);
            }

            squares[..digits.len()].sort_unstable();
            for (square, digit) in squares.into_iter().zip(digits) {
                number ^= (digit.of(number) ^ square) << digit.shift;
            }
        }
        number
    }

    pub fn number(&self, key: &Key) -> NodeId {
        let bits = |(digit, value): (&Digit, &i32)| ((value - digit.least) as u32) << digit.shift;
        let turn = key[self.digits.len()] as u32;
        self.digits.iter().zip(key).map(bits).sum::<u32>() | turn
    }

    pub fn key(&self, number: NodeId) -> Key {
        let values = self.digits.iter().map(|it| it.least + it.of(number) as i32);
        values.chain([(number & 1) as i32]).collect()
    }

    /// The key columns of some placements.
    pub fn keys(&self, numbers: &[NodeId]) -> RecordBatch {
        let squares = self.digits.iter().map(|digit| {
            let value = |&number: &NodeId| (digit.least + digit.of(number) as i32) as u8;
            let array = arrays::of_bytes(&Kind::Int(0, 64), numbers.iter().map(value).collect());
            (digit.column.as_str(), array)
        });
        let turns = numbers.iter().map(|number| (number & 1) as u8);
        let turns = arrays::of_bytes(&Kind::Bool, turns.collect());
        arrays::batch(numbers.len(), squares.chain([(TURN, turns)]))
    }

    /// `order` has the places of the digits, the most significant first, or none to leave them.
    pub fn reordering(&self, order: Option<Vec<usize>>) -> Reordering {
        let mut order = order.unwrap_or_else(|| (0..self.digits.len()).collect());
        order.retain(|&place| place < self.digits.len());

        // A digit that the key lacks is 0, so it can be moved like any other.
        let unused = 1 + DIGIT_BITS * order.len() as u32;
        let mut shifts = [(unused, unused); MOST_DIGITS];
        for (new, &old) in order.iter().enumerate() {
            shifts[new] = (self.digits[old].shift, shift_at(new, order.len()));
        }
        Reordering { shifts }
    }
}

impl Reordering {
    #[inline]
    pub fn apply(&self, number: NodeId) -> u32 {
        let moved = |&(from, to): &(u32, u32)| (number >> from & DIGIT_MASK) << to;
        self.shifts.iter().map(moved).sum::<u32>() | number & 1
    }

    #[inline]
    pub fn undo(&self, reordered: u32) -> NodeId {
        let moved = |&(to, from): &(u32, u32)| (reordered >> from & DIGIT_MASK) << to;
        self.shifts.iter().map(moved).sum::<u32>() | reordered & 1
    }
}

/// The shift of the digit at a place among so many.
fn shift_at(place: usize, digit_count: usize) -> u32 {
    1 + DIGIT_BITS * (digit_count - 1 - place) as u32
}

#[cfg(test)]
mod tests {
    use endlab_query::Context;

    use super::*;

    fn numbering_of(table: &str) -> Option<Numbering> {
        Numbering::of(&*Context::default().catalog.table(table).unwrap())
    }

    #[test]
    fn a_pawn_that_passes_two_twins_takes_the_last_place() {
        let numbering = numbering_of("KPPPvK").unwrap();

        let number = numbering.with_twins_sorted(numbering.number(&vec![0, 63, 24, 9, 17, 1]));

        assert_eq!(numbering.key(number), [0, 63, 9, 17, 24, 1]);
        assert_eq!(numbering.numbers(&numbering.keys(&[number])), [number]);
    }

    #[test]
    fn a_reordering_sorts_by_its_first_digit_and_can_be_undone() {
        let numbering = numbering_of("KRvK").unwrap();
        let by_rook = numbering.reordering(Some(vec![3, 2, 0, 1]));
        let [first, second] =
            [vec![63, 7, 1, 1], vec![0, 7, 2, 0]].map(|key| numbering.number(&key));

        assert!(first > second && by_rook.apply(first) < by_rook.apply(second));
        assert_eq!(by_rook.undo(by_rook.apply(first)), first);
    }

    #[test]
    fn six_men_have_no_numbering() {
        assert!(numbering_of("KRPvKRP").is_none());
    }
}
