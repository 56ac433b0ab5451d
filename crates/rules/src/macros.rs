//! The functions of the language, for users and for DuckDB.

use endlab_table::Function;

/// The functions that DuckDB has too: how each is called, and what it gives.
pub const BUILT_IN: [(&str, &str); 5] = [
    ("abs(x)", "x without its sign"),
    ("sign(x)", "-1, 0 or 1"),
    ("least(x, ...)", "The smallest that is not NULL"),
    ("greatest(x, ...)", "The largest that is not NULL"),
    ("coalesce(x, ...)", "The first that is not NULL"),
];

/// It comes last, since DuckDB 1 does not know the setting, and runs a script only up to its first error.
const DIVISION: &str = "\
-- Dividing by zero gives NULL. DuckDB 1 does that by itself, and does not take this line.
SET error_on_division_by_zero = false;
";

/// The SQL after which DuckDB reads rules as endlab does, with `statements` of the caller's after the macros.
///
/// All that it makes is temporary, so it loads on a read-only database and leaves any other as it was.
pub fn macros(functions: &[Function], statements: &str) -> String {
    let definition = |Function {
                          name,
                          parameters,
                          meaning,
                          sql,
                          ..
                      }: &Function| {
        format!(
            "-- {meaning}\nCREATE OR REPLACE TEMP MACRO {name}({}) AS {sql};\n",
            parameters.join(", ")
        )
    };
    let definitions: String = functions.iter().map(definition).collect();

    format!("{definitions}{statements}\n{DIVISION}")
}
