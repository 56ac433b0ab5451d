//! A table's functions, as macros for DuckDB.

use endlab_table::Function;

/// The setting for division. It comes last in the script, since DuckDB 1 does not know the setting,
/// and runs a script only up to its first error.
const DIVISION: &str = "\
-- Dividing by zero gives NULL. DuckDB 1 does that by itself, and does not take this line.
SET error_on_division_by_zero = false;
";

/// The SQL after which DuckDB reads rules as endlab does, with `statements` of the caller's after
/// the macros.
///
/// All that it makes is temporary, so it loads on a read-only database and leaves any other as it
/// was.
pub fn macros(functions: &[Function], statements: &str) -> String {
    let definitions: String = functions.iter().map(definition).collect();
    format!("{definitions}{statements}\n{DIVISION}")
}

fn definition(function: &Function) -> String {
    format!(
        "-- {meaning}\nCREATE OR REPLACE TEMP MACRO {name}({parameters}) AS {sql};\n",
        meaning = function.meaning,
        name = function.name,
        parameters = function.parameters.join(", "),
        sql = function.sql,
    )
}
