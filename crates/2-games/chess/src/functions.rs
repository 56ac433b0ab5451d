//! The functions that chess adds to the rule language.
//!
//! Each is defined once, in SQL, for endlab and DuckDB alike. A square is a number, from a1 = 0
//! along the ranks to h8 = 63. Files and ranks count from 1.

use endlab_table::{Function, FunctionBody};
use shakmaty::Square;

/// The functions of every chess table. Each may use those before it.
pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "file_of",
        parameters: &["_s"],
        meaning: "The file of a square, from 1 for a to 8 for h",
        sql: "_s::INT % 8 + 1",
        ..PLAIN_SQL
    },
    Function {
        name: "rank_of",
        parameters: &["_s"],
        meaning: "The rank of a square, from 1 to 8",
        sql: "_s::INT // 8 + 1",
        ..PLAIN_SQL
    },
    Function {
        name: "square",
        parameters: &["_file", "_rank"],
        meaning: "The square on a file and a rank; NULL off the board",
        sql: "CASE WHEN _file BETWEEN 1 AND 8 AND _rank BETWEEN 1 AND 8 \
              THEN 8 * _rank::INT + _file::INT - 9 END",
        gives_square: true,
        ..PLAIN_SQL
    },
    Function {
        name: "sq",
        parameters: &["_name"],
        meaning: "The square with a name, such as sq('a8')",
        sql: "(strpos('abcdefgh', lower(_name[1])) + 8 * _name[2]::INT - 9)::INT",
        gives_square: true,
        body: FunctionBody::Constant(square_named),
    },
    Function {
        name: "dist",
        parameters: &["_a", "_b"],
        meaning: "The king moves between two squares",
        sql: "greatest(abs(file_of(_a) - file_of(_b)), abs(rank_of(_a) - rank_of(_b)))",
        ..PLAIN_SQL
    },
    Function {
        name: "manhattan",
        parameters: &["_a", "_b"],
        meaning: "The files plus the ranks between two squares",
        sql: "abs(file_of(_a) - file_of(_b)) + abs(rank_of(_a) - rank_of(_b))",
        ..PLAIN_SQL
    },
    Function {
        name: "is_dark",
        parameters: &["_s"],
        meaning: "Whether a square is dark, as a1 is",
        sql: "(file_of(_s) + rank_of(_s)) % 2 = 0",
        ..PLAIN_SQL
    },
];

/// What most functions share: endlab works them out from their SQL, and they give no square.
const PLAIN_SQL: Function = Function {
    name: "",
    parameters: &[],
    meaning: "",
    sql: "",
    gives_square: false,
    body: FunctionBody::Sql,
};

fn square_named(name: &str) -> Result<i64, &'static str> {
    match name.to_ascii_lowercase().parse::<Square>() {
        Ok(square) => Ok(square.into()),
        Err(_) => Err("write a square from a1 to h8 in single quotes: sq('a8')"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_numbered_along_the_ranks() {
        assert_eq!(square_named("b1"), Ok(1));
        assert_eq!(square_named("A8"), Ok(56));
        assert!(square_named("i1").is_err());
    }
}
