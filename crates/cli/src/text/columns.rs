//! What expressions may use.

use endlab::Columns;

use crate::grid::Grid;

/// The columns, and then the functions.
pub fn in_full(listing: &Columns) -> String {
    let mut columns = Grid::new(4, ["column", "type", "exported", "meaning"]);
    for column in &listing.columns {
        let exported = if column.by_default {
            "always"
        } else {
            "on request"
        };
        columns.push([&column.name, column.sql_type, exported, &column.meaning]);
    }

    let mut functions = Grid::new(2, ["function", "meaning"]);
    for function in &listing.functions {
        functions.push([&function.call, function.meaning]);
    }

    format!("{columns}\n\n{functions}")
}
