//! The rules, and the solver.

use endlab_table::Key;
use endlab_table::retrograde::{Depths, Start};

/// A file and a rank, from 1.
pub type Square = (i32, i32);

const STEPS: [Square; 8] = [
    (0, 1),
    (-1, 1),
    (1, 1),
    (-1, 0),
    (1, 0),
    (0, -1),
    (-1, -1),
    (1, -1),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pub files: i32,
    pub ranks: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub white: Square,
    pub black: Square,
    pub white_to_move: bool,
}

impl Position {
    pub fn of(key: &Key) -> Self {
        Self {
            white: (key[0], key[1]),
            black: (key[2], key[3]),
            white_to_move: key[4] != 0,
        }
    }

    pub fn key(self) -> Key {
        vec![
            self.white.0,
            self.white.1,
            self.black.0,
            self.black.1,
            self.white_to_move.into(),
        ]
    }

    pub fn mover(self) -> Square {
        if self.white_to_move {
            self.white
        } else {
            self.black
        }
    }

    pub fn passed(self) -> Self {
        Self {
            white_to_move: !self.white_to_move,
            ..self
        }
    }

    pub fn kings_touch(self) -> bool {
        self.white.0.abs_diff(self.black.0) <= 1 && self.white.1.abs_diff(self.black.1) <= 1
    }

    pub fn kings_face(self) -> bool {
        self.white.0 == self.black.0 || self.white.1 == self.black.1
    }

    fn stepped(self, (files, ranks): Square) -> Self {
        let to = (self.mover().0 + files, self.mover().1 + ranks);
        if self.white_to_move {
            Self { white: to, ..self }
        } else {
            Self { black: to, ..self }
        }
    }
}

impl Board {
    pub fn positions(self) -> usize {
        2 * (self.files * self.ranks).pow(2) as usize
    }

    pub fn index(
        self,
        Position {
            white,
            black,
            white_to_move,
        }: Position,
    ) -> usize {
        let number = |(file, rank): Square| (rank - 1) * self.files + file - 1;
        let squares = self.files * self.ranks;
        ((i32::from(!white_to_move) * squares + number(white)) * squares + number(black)) as usize
    }

    pub fn position(self, index: usize) -> Position {
        let (index, squares) = (index as i32, self.files * self.ranks);
        let square = |number: i32| (number % self.files + 1, number / self.files + 1);
        Position {
            white: square(index / squares % squares),
            black: square(index % squares),
            white_to_move: index < squares * squares,
        }
    }

    pub fn has(self, (file, rank): Square) -> bool {
        (1..=self.files).contains(&file) && (1..=self.ranks).contains(&rank)
    }

    fn is_legal(self, position: Position) -> bool {
        self.has(position.white)
            && self.has(position.black)
            && !position.kings_touch()
            && !position.kings_face()
    }

    /// Whether a king has reached the far rank.
    pub fn is_over(self, position: Position) -> bool {
        position.white.1 == self.ranks || position.black.1 == 1
    }

    pub fn is_row(self, position: Position) -> bool {
        self.is_legal(position) && !self.is_over(position)
    }

    pub fn mirrored(self, position: Position) -> Position {
        let mirror = |(file, rank): Square| (self.files + 1 - file, rank);
        Position {
            white: mirror(position.white),
            black: mirror(position.black),
            ..position
        }
    }

    /// The positions after each legal move, forward moves first.
    pub fn moves(self, position: Position) -> impl Iterator<Item = Position> {
        let forward = if position.white_to_move { 1 } else { -1 };
        let after = STEPS
            .into_iter()
            .map(move |(files, ranks)| position.stepped((files, forward * ranks)).passed());
        after.filter(move |&after| self.is_legal(after))
    }

    pub fn solve(self) -> Depths {
        let start = |index| match self.position(index) {
            position if !self.is_row(position) => Start::NeverLost,
            position if self.moves(position).any(|after| self.is_over(after)) => Start::WinsAtOnce,
            position => Start::Moves(self.moves(position).count() as u8),
        };
        // A king's move can be taken back, so the moves of the side that has just moved lead to the positions before.
        let predecessors = |index, found: &mut Vec<usize>| {
            let before = self
                .moves(self.position(index).passed())
                .map(Position::passed);
            found.extend(
                before
                    .filter(|&before| !self.is_over(before))
                    .map(|before| self.index(before)),
            );
        };
        Depths::solve(self.positions(), start, predecessors)
    }
}
