//! The columns of a board's table.

use endlab_table::{Column, Kind, Outcome, Role};

use crate::board::Board;

/// The rows of a symmetry class: a position and its mirror image.
pub const CLASS_SIZE: i32 = 2;
const KING_STEPS: i64 = 8;

/// What a column holds.
#[derive(Clone, Copy)]
pub enum Field {
    WhiteFile,
    WhiteRank,
    BlackFile,
    BlackRank,
    Turn,
    Outcome,
    Dtm,
    OutcomeAfterPass,
    LegalMoves,
    GoodMoves,
    Files,
    Ranks,
    Weight,
}

impl Field {
    /// Every field, in the order of the table's columns, which begin with those of the key.
    pub const ALL: [Self; 13] = [
        Self::WhiteFile,
        Self::WhiteRank,
        Self::BlackFile,
        Self::BlackRank,
        Self::Turn,
        Self::Outcome,
        Self::Dtm,
        Self::OutcomeAfterPass,
        Self::LegalMoves,
        Self::GoodMoves,
        Self::Files,
        Self::Ranks,
        Self::Weight,
    ];

    /// The field's column in a board's table.
    pub fn column(self, board: Board) -> Column {
        let files = Kind::Int(1, board.files.into());
        let ranks = Kind::Int(1, board.ranks.into());

        match self {
            Self::WhiteFile => Column::new(
                "wk_file",
                files,
                Role::File('K'),
                "The file of White's king, from 1",
            ),
            Self::WhiteRank => Column::new(
                "wk_rank",
                ranks,
                Role::Rank('K'),
                "The rank of White's king, from 1; its goal is the last",
            ),
            Self::BlackFile => Column::new(
                "bk_file",
                files,
                Role::File('k'),
                "The file of Black's king, from 1",
            ),
            Self::BlackRank => Column::new(
                "bk_rank",
                ranks,
                Role::Rank('k'),
                "The rank of Black's king, from 1; its goal is the first",
            ),
            Self::Turn => Column::turn(),
            Self::Outcome => {
                let kind = Kind::Outcome(Outcome::WITH_TURN);
                Column::new("outcome", kind, Role::Answer, "The result of best play")
            }
            Self::Dtm => {
                let meaning = "Plies to the end of the game; NULL in a draw";
                Column::new("dtm", Kind::Int(0, i16::MAX.into()), Role::Depth, meaning).or_null()
            }
            Self::OutcomeAfterPass => Column::outcome_after_pass(),
            Self::LegalMoves => Column::legal_moves(KING_STEPS),
            Self::GoodMoves => Column::good_moves(KING_STEPS),
            Self::Files => parameter("files", board.files, "The board's width"),
            Self::Ranks => parameter("ranks", board.ranks, "The board's height"),
            Self::Weight => Column::weight(CLASS_SIZE.into()),
        }
    }
}

/// A column that has one value in all rows.
fn parameter(name: &str, value: i32, meaning: &str) -> Column {
    let kind = Kind::Int(value.into(), value.into());
    Column::new(name, kind, Role::Parameter, meaning).on_request()
}
