//! The columns of a chess table, and what must be solved for them.

use endlab_solver::{ManIndex, Material, Metric};
use endlab_table::{Column, Kind, Outcome, Role};

/// No ending of up to five men is longer by any count, nor one of six.
const LONGEST_OF_FIVE_MEN: i64 = 254;
const LONGEST_OF_SIX_MEN: i64 = 524;
/// The fifty-move rule allows no more plies.
const LONGEST_DTZ: i64 = 100;
/// The positions in a symmetry class, at most.
const LARGEST_CLASS: i64 = 8;
/// How twins are told apart in words, by their squares.
const TWIN_ORDINALS: [&str; 4] = ["lowest", "second lowest", "third lowest", "fourth lowest"];

/// What a column is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Square(ManIndex),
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

/// The fields that follow the squares, in the order of their columns.
const OTHER_FIELDS: [Field; 13] = [
    Field::Turn,
    Field::Outcome,
    Field::Depth(Metric::Dtm),
    Field::Depth(Metric::Dtc),
    Field::Depth(Metric::Dtz),
    Field::Outcome50,
    Field::OutcomeAfterPass,
    Field::InCheck,
    Field::CanCapture,
    Field::CanPromote,
    Field::Quiet,
    Field::Fen,
    Field::Weight,
];

/// A column that was asked for.
pub struct NamedField {
    pub name: String,
    pub field: Field,
}

/// Every column of a table, with its field.
pub fn fields(material: &Material) -> Vec<(Field, Column)> {
    let fields = material.indices().map(Field::Square).chain(OTHER_FIELDS);
    fields
        .map(|field| (field, field.column(material)))
        .collect()
}

impl Field {
    /// Whether it is made from the values with the other side to move.
    pub fn needs_pass(self) -> bool {
        matches!(self, Self::OutcomeAfterPass | Self::InCheck | Self::Quiet)
    }

    fn column(self, material: &Material) -> Column {
        match self {
            Self::Square(man) => square_column(material, man),
            Self::Turn => Column::turn(),
            Self::Outcome => outcome_column(
                "outcome",
                "The result of best play, with no fifty-move rule",
            ),
            Self::Outcome50 => {
                let meaning = "The result under the fifty-move rule, from a fresh clock";
                outcome_column("outcome50", meaning).on_request()
            }
            Self::OutcomeAfterPass => Column::outcome_after_pass(),
            Self::Depth(metric) => depth_column(material, metric),
            Self::InCheck => truth_column("in_check", "Whether the side to move is in check"),
            Self::CanCapture => truth_column(
                "can_capture",
                "Whether the side to move has a legal capture",
            ),
            Self::CanPromote => {
                let meaning = "Whether the side to move has a legal promotion";
                truth_column("can_promote", meaning).shadowable()
            }
            Self::Quiet => {
                let meaning =
                    "Whether the side to move is not in check, and can neither capture nor promote";
                truth_column("quiet", meaning).shadowable()
            }
            Self::Fen => {
                let meaning = "The position as a FEN of four fields";
                Column::new("fen", Kind::Text, Role::Written, meaning).on_request()
            }
            Self::Weight => Column::weight(LARGEST_CLASS),
        }
    }
}

/// Such as `wk`, or `bp2` for the second of some twins.
pub fn square_column_name(material: &Material, man: ManIndex) -> String {
    let piece = material[man];
    let name = format!("{}{}", piece.color.char(), piece.role.char());

    if material.count(piece) > 1 {
        format!("{name}{}", material.earlier_twins(man) + 1)
    } else {
        name
    }
}

fn square_column(material: &Material, man: ManIndex) -> Column {
    let piece = material[man];
    let owner = piece.color.fold_wb("White", "Black");
    let mut which = format!("{:?}", piece.role).to_lowercase();
    if material.count(piece) > 1 {
        which = format!("{} {which}", TWIN_ORDINALS[material.earlier_twins(man)]);
    }

    let kind = match piece.role {
        shakmaty::Role::Pawn => Kind::Int(8, 55),
        _ => Kind::Int(0, 63),
    };
    Column::new(
        square_column_name(material, man),
        kind,
        Role::Square(piece.char()),
        format!("The square of {owner}'s {which}, from a1 = 0 to h8 = 63"),
    )
}

fn outcome_column(name: &str, meaning: &str) -> Column {
    Column::new(
        name,
        Kind::Outcome(Outcome::WITH_TURN),
        Role::Answer,
        meaning,
    )
}

fn depth_column(material: &Material, metric: Metric) -> Column {
    let meaning = match metric {
        Metric::Dtz => {
            "Plies to mate, a capture or a pawn move, under the fifty-move rule; \
             NULL where outcome50 is a draw"
        }
        Metric::Dtc => "Plies to mate, a capture or a promotion; NULL in a draw",
        _ => "Plies to mate; NULL in a draw",
    };
    let longest = match metric {
        Metric::Dtz => LONGEST_DTZ,
        _ if material.men().len() <= 5 => LONGEST_OF_FIVE_MEN,
        _ => LONGEST_OF_SIX_MEN,
    };

    Column::new(metric.name(), Kind::Int(0, longest), Role::Depth, meaning)
        .or_null()
        .on_request()
}

fn truth_column(name: &str, meaning: &str) -> Column {
    Column::new(name, Kind::Bool, Role::Detail, meaning).on_request()
}

/// What must be solved for some columns. The first metric also gives the outcomes.
pub fn metrics_for(columns: &[NamedField]) -> Vec<Metric> {
    let has = |field| columns.iter().any(|column| column.field == field);

    let mut metrics = vec![Metric::Dtz, Metric::Dtm, Metric::Dtc];
    metrics.retain(|&metric| has(Field::Depth(metric)));

    // Every depth comes with the outcomes, but only DTZ knows of the fifty-move rule.
    let lacks_outcome50 = has(Field::Outcome50) && !metrics.contains(&Metric::Dtz);
    if metrics.is_empty() || lacks_outcome50 {
        metrics.insert(0, Metric::Outcome);
    }
    metrics
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};

    use super::*;

    #[test]
    fn only_twins_are_numbered() {
        let material = Material::with_kings([White.pawn(), Black.pawn(), Black.pawn()]);

        let names = material
            .indices()
            .map(|man| square_column_name(&material, man));

        assert!(names.eq(["wk", "bk", "wp", "bp1", "bp2"]));
    }

    #[test]
    fn outcomes_are_solved_apart_only_if_no_depth_gives_them() {
        let metrics = |fields: [Field; 2]| {
            let name = String::new;
            metrics_for(&fields.map(|field| NamedField {
                name: name(),
                field,
            }))
        };
        let dtm = Field::Depth(Metric::Dtm);

        assert_eq!(metrics([Field::Outcome, dtm]), [Metric::Dtm]);
        assert_eq!(
            metrics([Field::Outcome50, dtm]),
            [Metric::Outcome, Metric::Dtm]
        );
        assert_eq!(
            metrics([Field::Outcome50, Field::Depth(Metric::Dtz)]),
            [Metric::Dtz]
        );
    }
}
