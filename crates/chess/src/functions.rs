//! The functions that chess adds to the rule language.

use endlab_table::{Function, FunctionBody};

const fn in_sql(
    name: &'static str,
    parameters: &'static [&'static str],
    meaning: &'static str,
    sql: &'static str,
) -> Function {
    Function {
        name,
        parameters,
        meaning,
        sql,
        gives_square: false,
        body: FunctionBody::Sql,
    }
}

/// Each may use those before it.
pub const FUNCTIONS: &[Function] = &[
    in_sql(
        "file_of",
        &["_s"],
        "The file of a square, from 1 for a to 8 for h",
        "_s::INT % 8 + 1",
    ),
    in_sql(
        "rank_of",
        &["_s"],
        "The rank of a square, from 1 to 8",
        "_s::INT // 8 + 1",
    ),
    Function {
        gives_square: true,
        ..in_sql(
            "square",
            &["_file", "_rank"],
            "The square on a file and a rank; NULL off the board",
            "CASE WHEN _file BETWEEN 1 AND 8 AND _rank BETWEEN 1 AND 8 THEN 8 * _rank::INT + _file::INT - 9 END",
        )
    },
    Function {
        name: "sq",
        parameters: &["_name"],
        meaning: "The square with a name, such as sq('a8')",
        sql: "(strpos('abcdefgh', lower(_name[1])) + 8 * _name[2]::INT - 9)::INT",
        gives_square: true,
        body: FunctionBody::Constant(square_named),
    },
    in_sql(
        "dist",
        &["_a", "_b"],
        "The king moves between two squares",
        "greatest(abs(file_of(_a) - file_of(_b)), abs(rank_of(_a) - rank_of(_b)))",
    ),
    in_sql(
        "manhattan",
        &["_a", "_b"],
        "The files plus the ranks between two squares",
        "abs(file_of(_a) - file_of(_b)) + abs(rank_of(_a) - rank_of(_b))",
    ),
    in_sql(
        "is_dark",
        &["_s"],
        "Whether a square is dark, as a1 is",
        "(file_of(_s) + rank_of(_s)) % 2 = 0",
    ),
];

fn square_named(name: &str) -> Result<i64, &'static str> {
    let square = name.to_ascii_lowercase().parse::<shakmaty::Square>();
    square
        .map(i64::from)
        .map_err(|_| "write a square from a1 to h8 in single quotes: sq('a8')")
}
