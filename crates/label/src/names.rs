//! The columns of labelled rows, under the names that expressions and the output know them by.

use endlab_chess::AnyEnding;
use endlab_table::{Column, Kind, OUTCOME, RecordBatch, Role};

use crate::own_columns;

pub const TABLE: &str = "table";
pub const ENDING: &str = "ending";
pub const HOLDING_MOVES: &str = "holding_moves";
pub const MOVE_OUTCOME: &str = "move_outcome";
pub const LABEL_ERROR: &str = "label_error";
/// It goes before a name that the user's rows already have.
const PREFIX: &str = "endlab_";

/// What a column is made from.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Origin {
    /// The user's column at this place.
    Own(usize),
    /// A column of chess, for the row's position.
    Position(String),
    /// A column of chess, for the position after the row's move.
    AfterMove(String),
    Table,
    Ending,
    Error,
}

/// A column of labelled rows.
#[derive(Clone)]
pub struct Named {
    pub column: Column,
    pub origin: Origin,
    /// Its name with no prefix.
    pub usual_name: String,
}

/// Every column of labelled rows: endlab's, and then those of the user's that expressions can use.
/// `first` is the first of the user's rows. A feature takes the place of a column that allows it.
pub fn all_columns(
    chess: &AnyEnding,
    first: &RecordBatch,
    has_moves: bool,
    features: &[String],
) -> Vec<Named> {
    let fields = first.schema_ref().fields();
    let own_names: Vec<_> = fields
        .iter()
        .map(|it| it.name().trim().to_lowercase())
        .collect();

    let mut all = answer_columns(chess, has_moves);
    all.retain(|it| it.column.name == LABEL_ERROR || !features.contains(&it.column.name));
    for named in &mut all {
        while own_names.contains(&named.column.name) {
            named.column.name.insert_str(0, PREFIX);
        }
    }

    for (place, name) in own_names.into_iter().enumerate() {
        if let Some(kind) = own_columns::kind_of(&fields[place], first.column(place)) {
            all.push(named(
                Column::new(name, kind, Role::Detail, ""),
                Origin::Own(place),
            ));
        }
    }
    all
}

/// Any of them is NULL in a row with no position.
fn named(column: Column, origin: Origin) -> Named {
    Named {
        usual_name: column.name.clone(),
        column: column.or_null(),
        origin,
    }
}

fn answer_columns(chess: &AnyEnding, has_moves: bool) -> Vec<Named> {
    let text = |name, origin| named(Column::new(name, Kind::Text, Role::Detail, ""), origin);
    let mut all = vec![
        text(TABLE, Origin::Table),
        text(ENDING, Origin::Ending),
        text(LABEL_ERROR, Origin::Error),
    ];

    for column in chess.columns() {
        all.push(named(column.clone(), Origin::Position(column.name.clone())));
        if !has_moves {
            continue;
        }

        let after_move = Origin::AfterMove(column.name.clone());
        if column.name == OUTCOME {
            let name = MOVE_OUTCOME.to_owned();
            all.push(named(
                Column {
                    name,
                    ..column.clone()
                },
                after_move.clone(),
            ));
        }
        all.push(named(column.after_move(), after_move));
    }
    all
}
