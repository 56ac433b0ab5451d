//! The columns of a model's table.

use endlab_table::{Column, Kind, Outcome, Role, Side};

use crate::model::Model;
use crate::position::FileId;

/// What a column holds.
#[derive(Clone, Copy)]
pub enum Field {
    Gap(FileId),
    King(Side),
    Outcome,
    SumOutcome,
    Value,
    SumValue,
    Exact,
    Temperature,
    Mean,
    LegalMoves,
    GoodMoves,
    Parameter(Parameter),
    Weight,
}

/// A part of the table's name, the same in all its rows.
#[derive(Clone, Copy)]
pub enum Parameter {
    Files,
    WidestGap,
    Spare,
    Counter,
}

impl Field {
    /// Every field, in the order of the table's columns, which begin with those of the key.
    pub fn all(model: Model) -> Vec<Self> {
        let mut fields: Vec<_> = FileId::all(model).map(Self::Gap).collect();
        fields.extend([
            Self::King(Side::White),
            Self::King(Side::Black),
            Self::Outcome,
            Self::SumOutcome,
            Self::Value,
            Self::SumValue,
            Self::Exact,
            Self::Temperature,
            Self::Mean,
            Self::LegalMoves,
            Self::GoodMoves,
            Self::Parameter(Parameter::Files),
            Self::Parameter(Parameter::WidestGap),
            Self::Parameter(Parameter::Spare),
            Self::Parameter(Parameter::Counter),
            Self::Weight,
        ]);
        fields
    }

    /// The field's column in a model's table.
    pub fn column(self, model: Model) -> Column {
        let outcome = Kind::Outcome(&Outcome::ALL);
        let most_moves = 2 * model.files as i64;
        let answer = |name, kind, meaning| Column::new(name, kind, Role::Answer, meaning);
        // A loopy game has no value.
        let of_value = |name, kind, meaning| Column {
            nullable: model.is_loopy(),
            ..answer(name, kind, meaning)
        };

        match self {
            Self::Gap(file) => gap_column(model, file),
            Self::King(side) => king_column(model, side),
            Self::Outcome => answer("outcome", outcome, "Who wins the whole game"),
            Self::SumOutcome => answer("sum_outcome", outcome, "Who wins according to sum_value"),
            Self::Value => {
                let meaning = "The canonical form of the whole game, White as Left; \
                               NULL with unlimited spare moves";
                of_value("value", Kind::Text, meaning)
            }
            Self::SumValue => {
                let meaning = "The sum of the files' values, with the kings frozen";
                answer("sum_value", Kind::Text, meaning)
            }
            Self::Exact => of_value("exact", Kind::Bool, "Whether value and sum_value are equal"),
            Self::Temperature => {
                let meaning =
                    "The temperature of value; a number has minus one over its denominator";
                of_value("temperature", Kind::Real, meaning).on_request()
            }
            Self::Mean => of_value("mean", Kind::Real, "The mean of value").on_request(),
            Self::LegalMoves => Column {
                meaning: "How many moves the two sides have together".to_owned(),
                ..Column::legal_moves(most_moves)
            },
            Self::GoodMoves => Column {
                meaning: "How many of the two sides' moves keep the outcome".to_owned(),
                ..Column::good_moves(most_moves)
            },
            Self::Parameter(parameter) => parameter.column(model),
            Self::Weight => Column::weight(model.rows() as i64),
        }
    }
}

impl Parameter {
    /// The parameter's value, or `None` for NULL.
    pub fn value(self, model: Model) -> Option<u8> {
        match self {
            Self::Files => Some(model.files as u8),
            Self::WidestGap => Some(model.widest_gap),
            Self::Spare => model.spare.limit(),
            Self::Counter => model.counter,
        }
    }

    fn column(self, model: Model) -> Column {
        let value = self.value(model);
        let number = i64::from(value.unwrap_or(0));
        let column = |name, meaning| Column {
            nullable: value.is_none(),
            ..Column::new(name, Kind::Int(number, number), Role::Parameter, meaning).on_request()
        };

        match self {
            Self::Files => column("files", "The number of files"),
            Self::WidestGap => column("widest_gap", "The widest gap that a file can have"),
            Self::Spare => column(
                "spare",
                "Each side's spare moves; NULL if they are unlimited",
            ),
            Self::Counter => column(
                "counter",
                "The king moves in a row that draw; NULL with no counter",
            ),
        }
    }
}

fn gap_column(model: Model, file: FileId) -> Column {
    let name = format!("gap{}", file.number());
    let meaning = format!("The gap in file {}", file.number());

    Column::new(
        name,
        Kind::Int(1, model.widest_gap.into()),
        Role::Setting,
        meaning,
    )
}

fn king_column(model: Model, side: Side) -> Column {
    let name = match side {
        Side::White => "wk_file",
        Side::Black => "bk_file",
    };
    let meaning = format!("The file of {}'s king, from 1", side.name());

    Column::new(
        name,
        Kind::Int(1, model.files as i64),
        Role::Setting,
        meaning,
    )
}
