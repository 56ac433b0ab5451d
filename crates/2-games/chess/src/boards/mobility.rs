//! The squares that each man may move to, as a bitboard.
//!
//! A general generator of moves first sets up a board, and then looks for each kind of man. An ending
//! has the same few men in every position, so both steps are spared.

use std::hint::select_unpredictable;

use endlab_simd::vectorise;
use endlab_solver::bits::{KING_ZONES, attacks_from, between, has_bit};
use endlab_solver::{ManIndex, Material, Square};
use shakmaty::{Bitboard, ByColor, Color, Piece, Role};

use super::Boards;
use crate::notation::name::MAX_MEN;

/// The ranks on which a pawn promotes.
pub const LAST_RANKS: u64 = Bitboard::BACKRANKS.0;

/// The legal moves of one position.
pub struct Mobility {
    pub squares: [Square; MAX_MEN],
    /// For each man of the side to move, the squares that it may move to.
    pub targets: [u64; MAX_MEN],
    /// The squares of the other side's men.
    pub enemies: u64,
    pub is_check: bool,
    /// How many moves there are, with each promotion counted once.
    steps: u32,
    promotions: u32,
}

impl Mobility {
    #[inline(always)]
    pub fn count(&self) -> u8 {
        // A pawn may become any of four pieces.
        (self.steps + 3 * self.promotions) as u8
    }

    #[inline(always)]
    pub fn can_capture(&self) -> bool {
        self.targets
            .iter()
            .any(|targets| targets & self.enemies != 0)
    }

    #[inline(always)]
    pub fn can_promote(&self) -> bool {
        self.promotions > 0
    }
}

/// One man of an ending.
#[derive(Clone, Copy)]
pub struct Man {
    pub index: usize,
    pub piece: Piece,
}

/// Works out the mobility of any of some boards.
pub struct Generator<'a> {
    boards: &'a Boards,
    /// The boards' columns. The first stands in for any that is spare, so that a loop has a fixed
    /// length.
    columns: [&'a [Square]; MAX_MEN],
    /// Each side's men but its king, from the pawns up to the queens.
    pub armies: ByColor<Vec<Man>>,
}

/// A line along which a man would check the mover's king on an empty board.
#[derive(Clone, Copy)]
struct Threat {
    /// The squares between the two, and that of the man. It has all squares if there is no threat.
    line: u64,
    /// The men that stand between.
    blockers: u64,
}

impl<'a> Generator<'a> {
    pub fn new(boards: &'a Boards) -> Self {
        let material = &boards.material;
        let army = |side| {
            let man = |man: ManIndex| Man {
                index: man.0,
                piece: material[man],
            };
            let mut men = Vec::from_iter(material.army(side).map(man));
            men.sort_by_key(|man| man.piece.role);
            men
        };
        let column = |man| {
            boards
                .squares
                .get(man)
                .unwrap_or(&boards.squares[0])
                .as_slice()
        };

        Self {
            boards,
            columns: std::array::from_fn(column),
            armies: ByColor::new_with(army),
        }
    }

    #[inline(always)]
    pub fn mobility(&self, row: usize) -> Mobility {
        let turn = self.boards.turn(row);
        let mut squares = [0; MAX_MEN];
        let mut occupied = 0;
        for (square, column) in squares.iter_mut().zip(self.columns) {
            *square = column[row] % 64;
            occupied |= 1 << *square;
        }

        let king = squares[Material::king(turn).0];
        let other_king = squares[Material::king(!turn).0];
        let mut enemies = 1 << other_king;
        let mut danger = KING_ZONES[usize::from(other_king % 64)];
        let mut threats = [Threat {
            line: 0,
            blockers: 0,
        }; MAX_MEN];

        let attackers = &self.armies[!turn];
        for (threat, man) in threats.iter_mut().zip(attackers) {
            let square = squares[man.index];
            enemies |= 1 << square;
            // The king does not shield the squares behind it.
            danger |= attacks_from(square, man.piece, occupied & !(1 << king));

            let aims_at_king = has_bit(attacks_from(square, man.piece, 0), king);
            let passed = between(square, king);
            threat.line = select_unpredictable(aims_at_king, passed | 1 << square, u64::MAX);
            threat.blockers = passed & occupied;
        }

        let free = enemies | !occupied;
        let king_targets = KING_ZONES[usize::from(king % 64)] & free & !danger;
        let mut mobility = Mobility {
            squares,
            targets: [0; MAX_MEN],
            enemies,
            is_check: has_bit(danger, king),
            steps: king_targets.count_ones(),
            promotions: 0,
        };
        mobility.targets[Material::king(turn).0] = king_targets;

        for man in &self.armies[turn] {
            let square = squares[man.index];
            let mut targets = attacks_from(square, man.piece, occupied) & free;
            if man.piece.role == Role::Pawn {
                targets = targets & enemies | pawn_steps(square, turn, !occupied);
            }

            // If no other man blocks a threat, this one must: that is a check, or a pin.
            for threat in threats.iter().take(attackers.len()) {
                let is_open = threat.blockers & !(1 << square) == 0;
                targets &= select_unpredictable(is_open, threat.line, u64::MAX);
            }

            mobility.targets[man.index] = targets;
            mobility.steps += targets.count_ones();
            if man.piece.role == Role::Pawn {
                mobility.promotions += (targets & LAST_RANKS).count_ones();
            }
        }
        mobility
    }
}

/// The `empty` squares that a pawn may step or leap to.
#[inline(always)]
fn pawn_steps(square: Square, side: Color, empty: u64) -> u64 {
    let forward = side.fold_wb(8, -8);
    let leap_rank = Bitboard::from_rank(side.relative_rank(shakmaty::Rank::Fourth));

    let step = Bitboard(1 << square).shift(forward) & Bitboard(empty);
    let leap = step.shift(forward) & Bitboard(empty) & leap_rank;
    (step | leap).0
}

impl Boards {
    /// What `read` makes of each position's legal moves.
    #[inline]
    pub fn read_mobility(&self, read: impl Fn(&Mobility) -> u8) -> Vec<u8> {
        let generator = Generator::new(self);
        let mut values = vec![0; self.len()];

        vectorise(
            #[inline(always)]
            || {
                for (row, value) in values.iter_mut().enumerate() {
                    *value = read(&generator.mobility(row));
                }
            },
        );
        values
    }
}
