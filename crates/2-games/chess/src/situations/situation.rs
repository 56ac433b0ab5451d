//! One position, and what its board alone tells.

use shakmaty::fen::Epd;
use shakmaty::san::SanPlus;
use shakmaty::{Bitboard, Chess, EnPassantMode, Move, Piece, Position, Square};

use crate::columns::{Aspect, ManName, PawnKind};
use crate::notation::fen::validate;
use crate::probe::after;

/// A legal position of few enough men, perhaps as a move has left it.
#[derive(Clone, Debug)]
pub struct Situation {
    /// The position.
    pub position: Chess,
    /// The move that led here. The men have the names that they had before it.
    last_move: Option<Move>,
}

impl From<Chess> for Situation {
    fn from(position: Chess) -> Self {
        Self {
            position,
            last_move: None,
        }
    }
}

impl Situation {
    /// The position after a legal move, in which the men keep the names that they had before.
    pub fn after(position: &Chess, step: Move) -> Self {
        Self {
            position: after(position, step),
            last_move: Some(step),
        }
    }

    /// Whether the position is as the user gave it, and not one after a move.
    pub(crate) fn is_given(&self) -> bool {
        self.last_move.is_none()
    }

    /// A square, or a truth as 0 or 1. There is none for a man that is taken, promoted or absent.
    pub(crate) fn aspect_of(&self, man: ManName, aspect: Aspect) -> Option<i32> {
        let square = self.square_of(man)?;
        let board = self.position.board();
        let is_attacked_by = |side| board.attacks_to(square, side, board.occupied()).any();

        Some(match aspect {
            Aspect::Square => square.into(),
            Aspect::Attacked => is_attacked_by(!man.piece.color).into(),
            Aspect::Defended => is_attacked_by(man.piece.color).into(),
        })
    }

    /// Whether a pawn is passed, unless it is taken, promoted or absent.
    pub(crate) fn is_passed(&self, pawn: ManName) -> Option<bool> {
        let square = self.square_of(pawn)?;
        Some(
            PawnKind::Passed
                .on(self.position.board(), pawn.piece.color)
                .contains(square),
        )
    }

    fn square_of(&self, man: ManName) -> Option<Square> {
        let Some(step) = self.last_move else {
            return man.square_among(self.position.board().by_piece(man.piece));
        };

        let before = man.square_among(self.squares_before(step, man.piece))?;
        if step.from() == Some(before) {
            return (!step.is_promotion()).then(|| step.to());
        }
        (victim_square(step) != Some(before)).then_some(before)
    }

    /// Where the men of one kind were before the last move.
    fn squares_before(&self, step: Move, piece: Piece) -> Bitboard {
        let mut squares = self.position.board().by_piece(piece);

        if piece.color == self.position.turn() {
            let was_taken = step.capture() == Some(piece.role);
            squares.extend(victim_square(step).filter(|_| was_taken));
        } else {
            squares.discard(step.to());
            squares.extend(step.from().filter(|_| step.role() == piece.role));
        }
        squares
    }

    pub(crate) fn points_of(&self, side: shakmaty::Color) -> i32 {
        let men = self.position.board().material_side(side).map(i32::from);
        men.pawn + 3 * (men.knight + men.bishop) + 5 * men.rook + 9 * men.queen
    }

    pub(crate) fn can_capture(&self) -> bool {
        !self.position.capture_moves().is_empty()
    }

    pub(crate) fn can_promote(&self) -> bool {
        !self.position.promotion_moves().is_empty()
    }

    pub(crate) fn is_quiet(&self) -> bool {
        !self.position.is_check() && !self.can_capture() && !self.can_promote()
    }

    /// The position's FEN, of four fields.
    pub(crate) fn fen(&self) -> String {
        Epd::from_position(&self.position, EnPassantMode::Legal).to_string()
    }

    /// The position with the board upside down and the colours swapped.
    pub fn turned(&self) -> Self {
        let setup = self.position.to_setup(EnPassantMode::Legal).into_mirrored();
        Self::from(validate(setup).expect("a legal position is legal with its colours swapped"))
    }

    /// A legal move in SAN.
    pub fn name_of(&self, step: Move) -> String {
        SanPlus::from_move(self.position.clone(), step).to_string()
    }
}

/// The square of the man that a move takes, if it takes one.
pub fn victim_square(step: Move) -> Option<Square> {
    match step {
        Move::EnPassant { from, to } => Some(Square::from_coords(to.file(), from.rank())),
        _ => step.is_capture().then(|| step.to()),
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::san::San;

    use super::*;
    use crate::notation::fen::parse_fen;

    /// The men but the kings, by their names before a move and their squares after it.
    fn men_after(fen: &str, step: &str) -> String {
        let position = parse_fen(fen).unwrap();
        let step = step.parse::<San>().unwrap().to_move(&position).unwrap();
        let situation = Situation::after(&position, step);

        let placed = |man: ManName| Some(format!("{man} {}", situation.square_of(man)?));
        let men: Vec<_> = ManName::all()
            .into_iter()
            .skip(2)
            .filter_map(placed)
            .collect();
        men.join(", ")
    }

    #[test]
    fn twins_keep_their_names_when_one_passes_the_other() {
        assert_eq!(men_after("7k/8/8/8/8/1P6/P7/K7 w", "a4"), "wp1 a4, wp2 b3");
    }

    #[test]
    fn a_man_that_is_taken_or_promoted_is_gone_and_its_twin_keeps_its_name() {
        assert_eq!(
            men_after("1n5k/P6n/8/8/8/8/Q7/K7 w", "axb8=Q"),
            "wq a2, bn1 h7"
        );
        assert_eq!(
            men_after("7k/2p5/8/pP6/8/8/8/K7 w - a6", "bxa6"),
            "wp a6, bp2 c7"
        );
    }
}
