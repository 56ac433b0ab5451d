//! How tightly a king is shut in.

use endlab_table::{Column, Kind, Role};
use shakmaty::{Bitboard, Board, Color, File, attacks};

/// The most files plus ranks from a square to the nearer of two opposite corners.
const FARTHEST_FROM_A_CORNER: i64 = 7;

/// A measure of the room that a king has while all other men stand still.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confinement {
    /// How many squares the king could walk to.
    Box,
    /// How far the farthest of those is from a corner.
    Reach,
    /// How far from a corner the king could get in one step.
    Flight,
}

impl Confinement {
    pub const ALL: [Self; 3] = [Self::Box, Self::Reach, Self::Flight];

    /// The measure of one side's king, whoever is to move.
    pub fn on(self, board: &Board, side: Color) -> u32 {
        let king = board.kings() & board.by_color(side);
        let open = open_squares(board, side);

        match self {
            Self::Box => flood(king, open).count() as u32,
            Self::Reach => farthest(flood(king, open), mating_corners(board, side)),
            Self::Flight => farthest(around(king) & !king & open, mating_corners(board, side)),
        }
    }

    pub fn column(self, side: Color) -> Column {
        let (letter, king) = side.fold_wb(('w', "White's king"), ('b', "Black's king"));
        let (suffix, most, meaning) = match self {
            Self::Box => (
                "box",
                64,
                format!("How many squares {king} could walk to, if the other men stood still"),
            ),
            Self::Reach => (
                "reach",
                FARTHEST_FROM_A_CORNER,
                format!("The most files plus ranks from a mating corner that {king} could walk to"),
            ),
            Self::Flight => (
                "flight",
                FARTHEST_FROM_A_CORNER,
                format!("The most files plus ranks from a mating corner that {king} could step to"),
            ),
        };

        let name = format!("{letter}k_{suffix}");
        Column {
            is_costly: true,
            ..Column::new(name, Kind::Int(0, most), Role::Detail, meaning).on_request()
        }
    }
}

/// The squares on which a side's king could stand.
fn open_squares(board: &Board, side: Color) -> Bitboard {
    let own_men = board.by_color(side) & !board.kings();
    // A king casts no shadow for itself.
    let blockers = own_men | board.by_color(!side);

    let attacks_of = |square| Some(attacks::attacks(square, board.piece_at(square)?, blockers));
    let attacked = board.by_color(!side).into_iter().filter_map(attacks_of);
    !attacked.fold(own_men, |closed, more| closed | more)
}

/// Some squares, and those next to them.
fn around(squares: Bitboard) -> Bitboard {
    with_ranks_beside(with_files_beside(squares))
}

fn with_files_beside(squares: Bitboard) -> Bitboard {
    let right = squares.without(File::H).shift(1);
    let left = squares.without(File::A).shift(-1);
    squares | right | left
}

fn with_ranks_beside(squares: Bitboard) -> Bitboard {
    squares | squares.shift(8) | squares.shift(-8)
}

/// The open squares that a king can walk to.
fn flood(king: Bitboard, open: Bitboard) -> Bitboard {
    let mut reached = around(king) & open;
    loop {
        let wider = around(reached) & open;
        if wider == reached {
            return reached;
        }
        reached = wider;
    }
}

/// Against a lone bishop, the corners of its colour; or else all four.
fn mating_corners(board: &Board, side: Color) -> Bitboard {
    match (board.bishops() & board.by_color(!side)).single_square() {
        Some(bishop) if bishop.is_dark() => Bitboard::CORNERS & Bitboard::DARK_SQUARES,
        Some(_) => Bitboard::CORNERS & Bitboard::LIGHT_SQUARES,
        None => Bitboard::CORNERS,
    }
}

/// The steps along files and ranks that it takes from the corners to cover some squares.
fn farthest(squares: Bitboard, corners: Bitboard) -> u32 {
    let mut covered = corners;
    let mut steps = 0;
    while !squares.is_subset(covered) {
        covered = with_files_beside(covered) | with_ranks_beside(covered);
        steps += 1;
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_black(board: &str) -> [u32; 3] {
        Confinement::ALL.map(|it| it.on(&board.parse().unwrap(), Color::Black))
    }

    #[test]
    fn a_guarded_rook_shuts_a_king_into_a_rectangle() {
        assert_eq!(of_black("7k/8/8/4R3/3K4/8/8/8"), [9, 4, 2]);
    }

    #[test]
    fn a_king_walks_through_a_rook_that_it_can_take() {
        assert!(of_black("7k/8/8/4R3/8/8/8/K7")[0] > 9);
    }

    #[test]
    fn a_bishop_mates_only_in_corners_of_its_colour() {
        assert_eq!(of_black("k7/8/1K6/8/8/8/8/1B6")[2], 1);
        assert_eq!(of_black("k7/8/1K6/8/8/8/8/2B5")[2], 6);
    }

    #[test]
    fn a_mated_king_has_no_room() {
        assert_eq!(of_black("k6R/8/1K6/8/8/8/8/8"), [0, 0, 0]);
    }
}
