//! A term's SQL as code. It keeps its spelling, so that a reader can set the two side by side, and
//! helpers with the names of the SQL functions go with it.

use super::language::{Language, Signature, Type, Visibility};

/// A function of the rule language.
struct Helper {
    name: &'static str,
    parameters: &'static [&'static str],
    body: Body,
}

enum Body {
    /// A formula that is alike in both languages.
    Shared(&'static str),
    /// A formula for each.
    Separate { c: &'static str, rust: &'static str },
    /// C has the function in a header, and forbids another of its name.
    InHeader {
        header: &'static str,
        rust: &'static str,
    },
}

/// The helper functions. Each may call those before it.
const HELPERS: [Helper; 9] = [
    Helper {
        name: "abs",
        parameters: &["x"],
        body: Body::InHeader {
            header: "stdlib.h",
            rust: "x.abs()",
        },
    },
    Helper {
        name: "least",
        parameters: &["a", "b"],
        body: Body::Separate {
            c: "a < b ? a : b",
            rust: "a.min(b)",
        },
    },
    Helper {
        name: "greatest",
        parameters: &["a", "b"],
        body: Body::Separate {
            c: "a > b ? a : b",
            rust: "a.max(b)",
        },
    },
    Helper::shared("file_of", &["s"], "s % 8 + 1"),
    Helper::shared("rank_of", &["s"], "s / 8 + 1"),
    Helper::shared("square", &["file", "rank"], "8 * rank + file - 9"),
    Helper::shared(
        "dist",
        &["a", "b"],
        "greatest(abs(file_of(a) - file_of(b)), abs(rank_of(a) - rank_of(b)))",
    ),
    Helper::shared(
        "manhattan",
        &["a", "b"],
        "abs(file_of(a) - file_of(b)) + abs(rank_of(a) - rank_of(b))",
    ),
    Helper::shared("is_dark", &["s"], "1 - (file_of(s) + rank_of(s)) % 2"),
];

impl Helper {
    const fn shared(
        name: &'static str,
        parameters: &'static [&'static str],
        formula: &'static str,
    ) -> Self {
        Self {
            name,
            parameters,
            body: Body::Shared(formula),
        }
    }

    fn definition(&self, language: Language) -> String {
        let formula = match (language, &self.body) {
            (_, Body::Shared(formula)) => formula,
            (Language::C, Body::Separate { c, .. }) => c,
            (Language::C, Body::InHeader { header, .. }) => {
                return format!("#include <{header}>\n");
            }
            (Language::Rust, Body::Separate { rust, .. } | Body::InHeader { rust, .. }) => rust,
        };

        let declare = |name: &&str| language.declaration(name, Type::Int32);
        let signature = Signature {
            visibility: Visibility::Private,
            name: self.name,
            parameters: self.parameters.iter().map(declare).collect(),
            returns: Type::Int32,
        };
        language.short_function(&signature, formula)
    }
}

/// The code of a term's SQL, in either language.
pub(super) fn formula_of(sql: &str) -> String {
    // A truth is 1 or 0 already, and a square is its number.
    sql.replace("::INT", "")
        .replace("sq('a1')", "0")
        .replace("sq('h1')", "7")
        .replace("sq('a8')", "56")
        .replace("sq('h8')", "63")
}

/// Some code, after the helpers that it calls.
pub(super) fn with_helpers(mut code: String, language: Language) -> String {
    // Last first, so that the calls in a helper are in the code before their turn comes.
    for helper in HELPERS.iter().rev() {
        if code.contains(&format!("{}(", helper.name)) {
            code = format!("{}\n{code}", helper.definition(language));
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_brings_those_that_it_calls_and_no_others() {
        let code = with_helpers("is_dark(wk)".to_owned(), Language::Rust);

        assert_eq!(
            code,
            "fn file_of(s: i32) -> i32 { s % 8 + 1 }\n\
             fn rank_of(s: i32) -> i32 { s / 8 + 1 }\n\
             fn is_dark(s: i32) -> i32 { 1 - (file_of(s) + rank_of(s)) % 2 }\n\
             is_dark(wk)"
        );
    }

    #[test]
    fn c_takes_abs_from_its_library() {
        let code = with_helpers("abs(x)".to_owned(), Language::C);

        assert_eq!(code, "#include <stdlib.h>\n\nabs(x)");
    }

    #[test]
    fn a_corner_is_its_number() {
        assert_eq!(formula_of("dist(wk, sq('a8'))"), "dist(wk, 56)");
    }
}
