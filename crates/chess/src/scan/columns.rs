//! The columns of a chess table.

use endlab_solver::{Material, Metric};
use endlab_table::{Column, Kind, Outcome, Role};
use shakmaty::Piece;

/// No ending of five men is longer by any count.
const LONGEST: i64 = 254;

/// What a column is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Square(usize),
    Turn,
    Outcome,
    Outcome50,
    OutcomeAfterPass,
    Depth(Metric),
    InCheck,
    CanCapture,
    CanPromote,
    Quiet,
    Fen,
    Weight,
}

/// The squares of the men in their order, then `white_to_move`.
pub fn key_columns(material: &Material) -> Vec<Column> {
    let men = material.men();
    let column = |(man, piece): (usize, &Piece)| {
        let twins = men.iter().filter(|other| *other == piece).count();
        let earlier = men[..man].iter().filter(|other| *other == piece).count();
        let number = if twins > 1 {
            (earlier + 1).to_string()
        } else {
            String::new()
        };
        let which = if twins > 1 {
            ["lowest ", "second lowest ", "third lowest "][earlier]
        } else {
            ""
        };
        let role = format!("{:?}", piece.role).to_lowercase();
        let meaning = format!(
            "The square of {}'s {which}{role}, from a1 = 0 to h8 = 63",
            piece.color.fold_wb("White", "Black")
        );
        let kind = if piece.role == shakmaty::Role::Pawn {
            Kind::Int(8, 55)
        } else {
            Kind::Int(0, 63)
        };
        Column::new(
            format!("{}{}{number}", piece.color.char(), piece.role.char()),
            kind,
            Role::Square(piece.char()),
            meaning,
        )
    };
    men.iter()
        .enumerate()
        .map(column)
        .chain([Column::turn()])
        .collect()
}

pub fn fields(material: &Material) -> Vec<(Field, Column)> {
    let outcome = |name, meaning| {
        Column::new(
            name,
            Kind::Outcome(Outcome::WITH_TURN),
            Role::Answer,
            meaning,
        )
    };
    let depth = |metric: Metric, longest, meaning| {
        (
            Field::Depth(metric),
            Column::new(metric.name(), Kind::Int(0, longest), Role::Depth, meaning)
                .or_null()
                .on_request(),
        )
    };
    let detail = |name, kind, meaning| Column::new(name, kind, Role::Detail, meaning).on_request();
    let keys = (0..material.men().len())
        .map(Field::Square)
        .chain([Field::Turn])
        .zip(key_columns(material));
    keys.chain([
        (Field::Outcome, outcome("outcome", "The result of best play, with no fifty-move rule")),
        depth(Metric::Dtm, LONGEST, "Plies to mate; NULL in a draw"),
        depth(Metric::Dtc, LONGEST, "Plies to mate, a capture or a promotion; NULL in a draw"),
        depth(
            Metric::Dtz,
            100,
            "Plies to mate, a capture or a pawn move, under the fifty-move rule; NULL where outcome50 is a draw",
        ),
        (
            Field::Outcome50,
            outcome("outcome50", "The result under the fifty-move rule, from a fresh clock").on_request(),
        ),
        (Field::OutcomeAfterPass, Column::outcome_after_pass()),
        (Field::InCheck, detail("in_check", Kind::Bool, "Whether the side to move is in check")),
        (Field::CanCapture, detail("can_capture", Kind::Bool, "Whether the side to move has a legal capture")),
        (
            Field::CanPromote,
            detail("can_promote", Kind::Bool, "Whether the side to move has a legal promotion").shadowable(),
        ),
        (
            Field::Quiet,
            detail(
                "quiet",
                Kind::Bool,
                "Whether the side to move is not in check, and can neither capture nor promote",
            )
            .shadowable(),
        ),
        (Field::Fen, Column::new("fen", Kind::Text, Role::Written, "The position as a FEN of four fields").on_request()),
        (Field::Weight, Column::weight(8)),
    ])
    .collect()
}

/// What must be solved for some fields. The first metric also gives the outcomes.
pub fn metrics(fields: &[Field]) -> Vec<Metric> {
    let asked = |field| fields.contains(&field);
    let mut metrics: Vec<_> = [Metric::Dtz, Metric::Dtm, Metric::Dtc]
        .into_iter()
        .filter(|&metric| asked(Field::Depth(metric)))
        .collect();
    if metrics.is_empty() || asked(Field::Outcome50) && metrics[0] != Metric::Dtz {
        metrics.insert(0, Metric::Outcome);
    }
    if asked(Field::CanCapture) || asked(Field::Quiet) {
        metrics.push(Metric::Captures);
    }
    metrics
}
