//! Where one man attacks another, by arithmetic on their squares.
//!
//! The tests have no branch and no table, so each loop over the rows is vectorised. That is why they
//! use `&` and `|` on truth values.

use endlab_simd::vectorise;
use endlab_solver::bits::slides;
use endlab_solver::{ManIndex, Material, Square};
use shakmaty::{Color, Piece, Role};

use super::Boards;

impl Boards {
    /// 1 where a man of `side` attacks the square of `target`, whatever the pins and the turn.
    pub fn attacked(&self, target: ManIndex, side: Color) -> Vec<u8> {
        let mut attacked = vec![0; self.len()];

        for attacker in self.material.indices() {
            if attacker != target && self.material[attacker].color == side {
                vectorise(
                    #[inline(always)]
                    || self.add_attacks(attacker, target, &mut attacked),
                );
            }
        }
        attacked
    }

    /// 1 where the side to move is in check.
    pub fn in_check(&self) -> Vec<u8> {
        // The side that is not to move is never in check, so no row need be asked whose turn it is.
        let [mut checks, of_black] =
            Color::ALL.map(|side| self.attacked(Material::king(side), !side));
        for (check, of_black) in checks.iter_mut().zip(of_black) {
            *check |= of_black;
        }
        checks
    }

    #[inline(always)]
    fn add_attacks(&self, attacker: ManIndex, target: ManIndex, attacked: &mut [u8]) {
        let piece = self.material[attacker];
        let pairs = || self.squares[attacker.0].iter().zip(&self.squares[target.0]);

        let reach = Reach::of(piece);
        let mut attacks = vec![0; self.len()];
        for (attack, (&from, &to)) in attacks.iter_mut().zip(pairs()) {
            *attack = u8::from(reach.includes(from, to));
        }

        for other in self.material.indices() {
            if slides(piece.role) && other != attacker && other != target {
                let each = attacks.iter_mut().zip(pairs()).zip(&self.squares[other.0]);
                for ((attack, (&from, &to)), &square) in each {
                    *attack &= u8::from(!is_between(square, from, to));
                }
            }
        }

        for (attacked, attack) in attacked.iter_mut().zip(attacks) {
            *attacked |= attack;
        }
    }
}

/// How a man attacks on an empty board.
#[derive(Clone, Copy)]
struct Reach {
    straight: bool,
    diagonal: bool,
    leaps: bool,
    /// The most files or ranks that the man reaches.
    farthest: u8,
    upwards: bool,
    downwards: bool,
}

impl Reach {
    fn of(Piece { role, color }: Piece) -> Self {
        Self {
            straight: matches!(role, Role::Rook | Role::Queen | Role::King),
            diagonal: !matches!(role, Role::Rook | Role::Knight),
            leaps: role == Role::Knight,
            farthest: if matches!(role, Role::Pawn | Role::King) {
                1
            } else {
                7
            },
            upwards: role != Role::Pawn || color.is_white(),
            downwards: role != Role::Pawn || color.is_black(),
        }
    }

    #[inline(always)]
    fn includes(self, from: Square, to: Square) -> bool {
        let files = file(from).abs_diff(file(to));
        let ranks = rank(from).abs_diff(rank(to));
        let (shorter, longer) = (files.min(ranks), files.max(ranks));

        let has_shape = self.straight & (shorter == 0)
            | self.diagonal & (files == ranks)
            | self.leaps & (shorter == 1) & (longer == 2);
        let has_direction = self.upwards & (to > from) | self.downwards & (to < from);
        has_shape & has_direction & (longer <= self.farthest)
    }
}

/// Whether a square lies between two others, which are on one line.
#[inline(always)]
fn is_between(square: Square, from: Square, to: Square) -> bool {
    let all_share =
        |line: fn(Square) -> u8| (line(from) == line(to)) & (line(from) == line(square));
    let is_on_line = all_share(file) | all_share(rank) | all_share(rising) | all_share(falling);
    is_on_line & (from.min(to) < square) & (square < from.max(to))
}

#[inline(always)]
fn file(square: Square) -> u8 {
    square % 8
}

#[inline(always)]
fn rank(square: Square) -> u8 {
    square / 8
}

/// A number for the square's diagonal that rises towards file h.
#[inline(always)]
fn rising(square: Square) -> u8 {
    file(square).wrapping_sub(rank(square))
}

/// A number for the square's diagonal that falls towards file h.
#[inline(always)]
fn falling(square: Square) -> u8 {
    file(square).wrapping_add(rank(square))
}
