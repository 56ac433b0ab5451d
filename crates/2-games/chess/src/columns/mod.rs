//! The columns of chess: what each is made from, and what must be solved for them.

mod confinement;
mod man_name;
mod pawn_kind;
mod tempo;

use endlab_solver::{Material, Metric, MoveKind};
use endlab_table::{Column, Kind, Outcome, Result, Role, TableError};
use shakmaty::Color;

pub use self::confinement::Confinement;
pub use self::man_name::ManName;
pub use self::pawn_kind::PawnKind;
pub use self::tempo::TempoCounter;
use crate::notation::name::MAX_MEN;

/// The most plies by any metric in an ending of up to five men, and in one of six.
const LONGEST_OF_FIVE_MEN: i64 = 254;
const LONGEST_OF_SIX_MEN: i64 = 524;
/// The fifty-move rule allows no more plies.
const LONGEST_DTZ: i64 = 100;
/// The positions in a symmetry class, at most.
const LARGEST_CLASS: i64 = 8;
/// The most legal moves of a side: those of a king and four queens.
const MOST_MOVES: i64 = 8 + 4 * 27;
/// The most that a side's men are worth: nine queens, and the six other pieces.
const MOST_POINTS: i64 = 9 * 9 + 2 * (5 + 3 + 3);

/// What a column is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Of(ManName, Aspect),
    Turn,
    Outcome,
    OutcomeAtLeast,
    OutcomeAtMost,
    Outcome50,
    OutcomeAfterPass,
    Depth(Metric),
    InCheck,
    CanCapture,
    CanPromote,
    Quiet,
    /// How tightly a side's king is shut in.
    Confined(Color, Confinement),
    /// What a side's men are worth.
    Points(Color),
    /// Whether a pawn is passed.
    Passed(ManName),
    /// How many such pawns a side has.
    Pawns(Color, PawnKind),
    TempoValue,
    WhiteMovesLast,
    Moves(MoveKind),
    HoldingMoves,
    Difficulty,
    BlunderShare,
    Fen,
    Weight,
}

/// What a column says of one man.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Square,
    Attacked,
    Defended,
}

/// The kind of man whose square a column of this name has, in any ending.
pub fn man_named(column: &str) -> Option<shakmaty::Piece> {
    let mut men = ManName::all().into_iter();
    Some(men.find(|man| man.to_string() == column)?.piece)
}

/// The columns of one ending, or of all.
pub struct Columns {
    /// What an error calls the owner of the columns.
    table: String,
    pub columns: Vec<Column>,
    /// What each of the columns is made from.
    pub fields: Vec<Field>,
}

impl Columns {
    /// The columns of one ending.
    pub fn of(material: &Material) -> Self {
        let men: Vec<_> = material
            .indices()
            .map(|man| ManName::of(material, man))
            .collect();
        let fields = Field::all(&men);

        Self {
            table: material.to_string(),
            columns: fields.iter().map(|field| field.column(men.len())).collect(),
            fields,
        }
    }

    /// The columns of all endings together. A man that a position lacks is NULL.
    pub fn of_any_ending() -> Self {
        let mut fields = Field::all(&ManName::all());
        fields.retain(|&field| field != Field::Weight);

        let column = |&field: &Field| {
            let mut column = field.column(MAX_MEN);
            column.nullable |=
                matches!(field, Field::Of(man, _) | Field::Passed(man) if !man.is_king());
            column
        };
        Self {
            table: "chess".to_owned(),
            columns: fields.iter().map(column).collect(),
            fields,
        }
    }

    /// The fields of the columns with these names.
    pub fn fields_called(&self, names: &[impl AsRef<str>]) -> Result<Vec<Field>> {
        let field_called = |name: &str| {
            let place = self.columns.iter().position(|column| column.name == name);
            let place = place.ok_or_else(|| TableError::NoSuchColumn {
                table: self.table.clone(),
                column: name.to_owned(),
            })?;
            Ok(self.fields[place])
        };
        names
            .iter()
            .map(|name| field_called(name.as_ref()))
            .collect()
    }
}

impl Field {
    /// Every field, in the order of the columns. `men` has the kings first.
    fn all(men: &[ManName]) -> Vec<Self> {
        let mut fields: Vec<_> = men
            .iter()
            .map(|&man| Self::Of(man, Aspect::Square))
            .collect();
        fields.extend([
            Self::Turn,
            Self::Outcome,
            Self::Depth(Metric::Dtm),
            Self::Depth(Metric::Dtc),
            Self::Depth(Metric::Dtz),
            Self::Outcome50,
            Self::OutcomeAtLeast,
            Self::OutcomeAtMost,
            Self::OutcomeAfterPass,
            Self::InCheck,
            Self::CanCapture,
            Self::CanPromote,
            Self::Quiet,
        ]);
        for &man in &men[2..] {
            fields.extend([Aspect::Attacked, Aspect::Defended].map(|aspect| Self::Of(man, aspect)));
        }
        for side in Color::ALL {
            fields.extend(Confinement::ALL.map(|measure| Self::Confined(side, measure)));
        }
        fields.extend(Color::ALL.map(Self::Points));
        let pawns = men
            .iter()
            .filter(|man| man.piece.role == shakmaty::Role::Pawn);
        fields.extend(pawns.map(|&pawn| Self::Passed(pawn)));
        for kind in PawnKind::ALL {
            fields.extend(Color::ALL.map(|side| Self::Pawns(side, kind)));
        }
        if men.iter().any(|man| man.piece.role == shakmaty::Role::Pawn) {
            fields.extend([Self::TempoValue, Self::WhiteMovesLast]);
        }
        fields.extend([
            Self::Moves(MoveKind::Legal),
            Self::Moves(MoveKind::Good),
            Self::HoldingMoves,
            Self::Difficulty,
            Self::BlunderShare,
            Self::Fen,
            Self::Weight,
        ]);
        fields
    }

    /// Whether the field is made from the position's own result.
    pub fn is_looked_up(self) -> bool {
        matches!(
            self,
            Self::Outcome
                | Self::OutcomeAtLeast
                | Self::OutcomeAtMost
                | Self::Outcome50
                | Self::Depth(_)
        )
    }

    /// Whether the field takes a table's depths, which no proof gives.
    pub fn needs_depths(self) -> bool {
        matches!(self, Self::Depth(_) | Self::Difficulty | Self::BlunderShare)
    }

    /// Whether the field is made from the result of each move, under the clock.
    pub fn weighs_each_move(self) -> bool {
        matches!(
            self,
            Self::HoldingMoves | Self::Difficulty | Self::BlunderShare
        )
    }

    /// Whether the field is made from the values with the other side to move.
    pub fn needs_pass(self) -> bool {
        matches!(self, Self::OutcomeAfterPass | Self::InCheck | Self::Quiet)
    }

    /// What must be solved for some fields. The first metric also gives the outcomes.
    pub fn metrics_for(fields: &[Self]) -> Vec<Metric> {
        let mut metrics = vec![Metric::Dtz, Metric::Dtm, Metric::Dtc];
        metrics.retain(|&metric| fields.contains(&Self::Depth(metric)));

        // Every depth comes with the outcomes, but only DTZ knows of the fifty-move rule.
        let lacks_outcome50 = fields.contains(&Self::Outcome50) && !metrics.contains(&Metric::Dtz);
        if metrics.is_empty() || lacks_outcome50 {
            metrics.insert(0, Metric::Outcome);
        }
        metrics
    }

    /// What must be solved for some fields once the clock runs: only `dtz` tells if a win is in time.
    pub fn metrics_under_a_clock(fields: &[Self]) -> Vec<Metric> {
        let mut fields = fields.to_vec();
        if fields.contains(&Self::Outcome50) {
            fields.push(Self::Depth(Metric::Dtz));
        }
        Self::metrics_for(&fields)
    }

    /// The field's column among positions of up to so many men.
    pub fn column(self, men: usize) -> Column {
        match self {
            Self::Of(man, aspect) => man_column(man, aspect),
            Self::Turn => Column::turn(),
            Self::Outcome => outcome_column(
                "outcome",
                "The result of best play, with no fifty-move rule",
            ),
            Self::OutcomeAtLeast => {
                let meaning = "The least that White is proved to get; `outcome`, if that is known";
                outcome_column("outcome_at_least", meaning).on_request()
            }
            Self::OutcomeAtMost => {
                let meaning = "The most that White can get, as proved; `outcome`, if that is known";
                outcome_column("outcome_at_most", meaning).on_request()
            }
            Self::Outcome50 => {
                let meaning =
                    "The result under the fifty-move rule, by the row's clock: 0 in a table";
                outcome_column("outcome50", meaning).on_request()
            }
            Self::OutcomeAfterPass => Column::outcome_after_pass(),
            Self::Depth(metric) => depth_column(men, metric),
            Self::InCheck => truth_column("in_check", "Whether the side to move is in check"),
            Self::CanCapture => truth_column(
                "can_capture",
                "Whether the side to move has a legal capture",
            ),
            Self::CanPromote => {
                let meaning = "Whether the side to move has a legal promotion";
                truth_column("can_promote", meaning)
            }
            Self::Quiet => {
                let meaning =
                    "Whether the side to move is not in check, and can neither capture nor promote";
                truth_column("quiet", meaning)
            }
            Self::Passed(pawn) => {
                let meaning = format!("Whether {} is passed", pawn.in_words());
                truth_column(&format!("{pawn}_passed"), &meaning)
            }
            Self::Confined(side, measure) => measure.column(side),
            Self::Points(side) => points_column(side),
            Self::Pawns(side, kind) => kind.column(side),
            Self::TempoValue => {
                let meaning = "The value of the pawns' spare moves; NULL unless they only wait";
                let column = Column::new("tempo_value", Kind::Text, Role::Detail, meaning);
                column.or_null().on_request()
            }
            Self::WhiteMovesLast => {
                let meaning =
                    "Whether Black runs out of pawn moves first; NULL where tempo_value is";
                truth_column("white_moves_last", meaning).or_null()
            }
            Self::Moves(MoveKind::Legal) => Column::legal_moves(MOST_MOVES),
            Self::Moves(MoveKind::Good) => Column::good_moves(MOST_MOVES),
            Self::HoldingMoves => {
                let meaning = "The moves that do not worsen the mover's result under the \
                               fifty-move rule, in SAN; all of them in a lost position";
                let column = Column::new("holding_moves", Kind::Text, Role::Answer, meaning);
                column.on_request()
            }
            Self::Difficulty => {
                let meaning = "The chance that a master's move is a blunder, by a model";
                chance_column("difficulty", meaning)
            }
            Self::BlunderShare => {
                let meaning = "The share of the legal moves that are blunders, from 0 to 1";
                chance_column("blunder_share", meaning)
            }
            Self::Fen => {
                let meaning = "The position as a FEN of four fields";
                Column::new("fen", Kind::Text, Role::Written, meaning).on_request()
            }
            Self::Weight => Column::weight(LARGEST_CLASS),
        }
    }
}

fn man_column(man: ManName, aspect: Aspect) -> Column {
    let words = man.in_words();
    let attack_column = |suffix, side| {
        let meaning = format!(
            "Whether a man of {side} attacks the square of {words}, whatever the pins and the turn"
        );
        truth_column(&format!("{man}_{suffix}"), &meaning)
    };

    match aspect {
        Aspect::Attacked => attack_column("attacked", "the other side"),
        Aspect::Defended => attack_column("defended", "its own side"),
        Aspect::Square => {
            let kind = match man.piece.role {
                shakmaty::Role::Pawn => Kind::Int(8, 55),
                _ => Kind::Int(0, 63),
            };
            let meaning = format!("The square of {words}, from a1 = 0 to h8 = 63");
            Column::new(
                man.to_string(),
                kind,
                Role::Square(man.piece.char()),
                meaning,
            )
        }
    }
}

fn points_column(side: Color) -> Column {
    let (name, owner) = side.fold_wb(("white_points", "White"), ("black_points", "Black"));
    let meaning = format!("{owner}'s men, at 1 for a pawn, 3, 3 and 5, and 9 for a queen");
    Column::new(name, Kind::Int(0, MOST_POINTS), Role::Detail, meaning).on_request()
}

fn outcome_column(name: &str, meaning: &str) -> Column {
    Column::new(
        name,
        Kind::Outcome(Outcome::WITH_TURN),
        Role::Answer,
        meaning,
    )
}

fn depth_column(men: usize, metric: Metric) -> Column {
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
        _ if men <= 5 => LONGEST_OF_FIVE_MEN,
        _ => LONGEST_OF_SIX_MEN,
    };

    Column::new(metric.name(), Kind::Int(0, longest), Role::Depth, meaning)
        .or_null()
        .on_request()
}

/// Such a column is NULL for a position that no table answers for.
fn chance_column(name: &str, meaning: &str) -> Column {
    let column = Column::new(name, Kind::Real, Role::Answer, meaning);
    Column {
        is_costly: true,
        ..column.or_null().on_request()
    }
}

fn truth_column(name: &str, meaning: &str) -> Column {
    Column::new(name, Kind::Bool, Role::Detail, meaning).on_request()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outcomes_are_solved_apart_only_if_no_depth_gives_them() {
        let metrics = |fields: [Field; 2]| Field::metrics_for(&fields);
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

    #[test]
    fn any_ending_has_the_columns_of_each() {
        let all = Columns::of_any_ending().columns;

        for material in Material::all_with(MAX_MEN) {
            for column in Columns::of(&material.swapped()).columns {
                let is_there = all.iter().any(|any| any.name == column.name);
                assert_eq!(is_there, column.name != "weight", "{}", column.name);
            }
        }
    }
}
