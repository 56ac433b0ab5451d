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

const DIVISION: &str = "\
-- Dividing by zero gives NULL. DuckDB 1 does that by itself; DuckDB 2 raises an error without these two.
CREATE OR REPLACE TEMP MACRO \"//\"(_a, _b) AS divide(_a, nullif(_b, 0));
CREATE OR REPLACE TEMP MACRO \"%\"(_a, _b) AS mod(_a, nullif(_b, 0));
";

/// The SQL after which DuckDB reads rules as endlab does.
pub fn macros(functions: &[Function]) -> String {
    let definition = |Function { name, parameters, meaning, sql, .. }: &Function| {
        format!("-- {meaning}\nCREATE OR REPLACE MACRO {name}({}) AS {sql};\n", parameters.join(", "))
    };
    functions.iter().map(definition).chain([DIVISION.to_owned()]).collect()
}
