//! The moves of a list in SAN.

use std::ops::Range;

use endlab_solver::Square;
use endlab_table::arrays::bits_where;
use shakmaty::{Position, Role};

use super::{Boards, MoveList, Positions};
use crate::notation::name::MAX_MEN;

/// A move in SAN, which has at most seven letters. Names compare as their texts do.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveName {
    /// The letters from the highest byte down, and then zeros.
    letters: u64,
    length: u8,
}

impl MoveName {
    /// Adds a letter, unless it is 0.
    #[inline]
    fn push(&mut self, letter: u8) {
        self.letters |= u64::from(letter) << (56 - 8 * self.length);
        self.length += u8::from(letter != 0);
    }

    #[inline]
    pub fn append_to(self, text: &mut Vec<u8>) {
        // A copy of a fixed size is quicker than one of the right size.
        let length = text.len() + usize::from(self.length);
        text.extend_from_slice(&self.letters.to_be_bytes());
        text.truncate(length);
    }
}

/// Names any move of a list.
pub struct Namer<'a> {
    list: &'a MoveList<'a>,
    /// For each move `+`, `#` or 0.
    suffixes: Vec<u8>,
    /// For each move `x` or 0.
    capture_signs: Vec<u8>,
    /// For each man, its letter if that alone tells it from the others: not for a pawn or a twin.
    letters: [Option<u8>; MAX_MEN],
}

impl<'a> Namer<'a> {
    /// `reached` has the positions after the list's moves.
    pub fn new(list: &'a MoveList<'a>, reached: &Positions) -> Self {
        let of_position =
            |position: &shakmaty::Chess| suffix(position.is_check(), position.is_checkmate());
        let material = &list.starts.material;

        let mut letters = [None; MAX_MEN];
        for (letter, &piece) in letters.iter_mut().zip(material.men()) {
            let is_plain = piece.role != Role::Pawn && material.count(piece) == 1;
            *letter = is_plain.then_some(piece.role.upper_char() as u8);
        }
        let mut capture_signs = vec![0; list.targets.len()];
        for place in list.captures() {
            capture_signs[place] = b'x';
        }

        Self {
            list,
            suffixes: reached.column(|part| suffixes_of(&part.boards), of_position),
            capture_signs,
            letters,
        }
    }

    /// The name of the move at a place. `siblings` are the places of all the moves of its start.
    #[inline(always)]
    pub fn name(&self, start: usize, siblings: Range<usize>, place: usize) -> MoveName {
        let list = self.list;
        let mut name = MoveName::default();
        let mut promotion = None;

        match self.letters[usize::from(list.movers[place])] {
            Some(letter) => name.push(letter),
            None if list.piece(place).role == Role::Pawn => {
                let is_capture = self.capture_signs[place] != 0;
                name.push(if is_capture {
                    file_letter(list.origin(start, place))
                } else {
                    0
                });
                promotion = list.promotion(place);
            }
            None => name = self.told_from_twins(start, siblings, place),
        }

        name.push(self.capture_signs[place]);
        name.push(file_letter(list.targets[place]));
        name.push(rank_letter(list.targets[place]));
        if let Some(promotion) = promotion {
            name.push(b'=');
            name.push(promotion.upper_char() as u8);
        }
        name.push(self.suffixes[place]);
        name
    }

    /// A piece's letter, and as much of its square as tells it from the twins that can go to the same one.
    fn told_from_twins(&self, start: usize, siblings: Range<usize>, place: usize) -> MoveName {
        let list = self.list;
        let mut name = MoveName::default();
        name.push(list.piece(place).role.upper_char() as u8);

        let is_rival = |&other: &usize| {
            list.targets[other] == list.targets[place]
                && other != place
                && list.piece(other) == list.piece(place)
        };
        let from = list.origin(start, place);

        let (mut has_rival, mut shares_file, mut shares_rank) = (false, false, false);
        for rival in siblings.filter(is_rival) {
            let square = list.origin(start, rival);
            has_rival = true;
            shares_file |= file_letter(square) == file_letter(from);
            shares_rank |= rank_letter(square) == rank_letter(from);
        }

        if has_rival && (shares_rank || !shares_file) {
            name.push(file_letter(from));
        }
        if shares_file {
            name.push(rank_letter(from));
        }
        name
    }
}

fn suffixes_of(boards: &Boards) -> Vec<u8> {
    let mut suffixes = boards.in_check();
    let checks = Vec::from_iter(bits_where(&suffixes, |check| check == 1).set_indices());

    let move_counts = boards.at(&checks).read_mobility(|it| it.count());
    for (row, move_count) in checks.into_iter().zip(move_counts) {
        suffixes[row] = suffix(true, move_count == 0);
    }
    suffixes
}

fn suffix(is_check: bool, has_no_move: bool) -> u8 {
    match (is_check, has_no_move) {
        (false, _) => 0,
        (true, false) => b'+',
        (true, true) => b'#',
    }
}

fn file_letter(square: Square) -> u8 {
    b'a' + square % 8
}

fn rank_letter(square: Square) -> u8 {
    b'1' + square / 8
}
