//! A list as a function in C or Rust. The terms keep their SQL spelling, and helpers of the same names go with them.

use endlab_rules::{Expression, Language};
use endlab_table::{Column, Kind, Outcome};

use crate::goal::FIRES;
use crate::list::{Class, Rule};
use crate::search::Found;
use crate::term::Term;

/// Each helper's name, parameters, and body in C and in Rust. One may use those before it.
const HELPERS: [(&str, &[&str], &str, Option<&str>); 9] = [
    ("abs", &["x"], "x < 0 ? -x : x", Some("x.abs()")),
    ("least", &["a", "b"], "a < b ? a : b", Some("a.min(b)")),
    ("greatest", &["a", "b"], "a > b ? a : b", Some("a.max(b)")),
    ("file_of", &["s"], "s % 8 + 1", None),
    ("rank_of", &["s"], "s / 8 + 1", None),
    ("square", &["file", "rank"], "8 * rank + file - 9", None),
    (
        "dist",
        &["a", "b"],
        "greatest(abs(file_of(a) - file_of(b)), abs(rank_of(a) - rank_of(b)))",
        None,
    ),
    (
        "manhattan",
        &["a", "b"],
        "abs(file_of(a) - file_of(b)) + abs(rank_of(a) - rank_of(b))",
        None,
    ),
    ("is_dark", &["s"], "1 - (file_of(s) + rank_of(s)) % 2", None),
];

/// The helpers that some code calls, ahead of it.
fn with_helpers(code: String, language: Language) -> String {
    HELPERS
        .iter()
        .rev()
        .fold(code, |code, (name, parameters, c, rust)| {
            let list = |write: fn(&&str) -> String| {
                parameters.iter().map(write).collect::<Vec<_>>().join(", ")
            };
            match language {
                _ if !code.contains(&format!("{name}(")) => code,
                Language::C if *name == "abs" => format!("#include <stdlib.h>\n\n{code}"),
                Language::C => {
                    format!(
                        "static inline int {name}({}) {{ return {c}; }}\n{code}",
                        list(|name| format!("int {name}"))
                    )
                }
                Language::Rust => {
                    format!(
                        "fn {name}({}) -> i32 {{ {} }}\n{code}",
                        list(|name| format!("{name}: i32")),
                        rust.unwrap_or(c)
                    )
                }
            }
        })
}

impl Found {
    fn call(&self, name: &str, expression: &Expression) -> String {
        let columns: Vec<_> = self
            .vocabulary
            .scope
            .columns_of(expression)
            .map(|column| column.name.as_str())
            .collect();
        format!("{name}({})", columns.join(", "))
    }

    fn term_code(&self, term: &Term) -> String {
        let feature = self
            .vocabulary
            .terms
            .iter()
            .find(|other| term.feature.is_some() && other.term.feature == term.feature);
        match feature.zip(term.feature.as_ref()) {
            Some((feature, name)) => self.call(&format!("feature_{name}"), &feature.expression),
            None => [("a1", 0), ("h1", 7), ("a8", 56), ("h8", 63)].iter().fold(
                term.sql.replace("::INT", ""),
                |code, (corner, square)| {
                    code.replace(&format!("sq('{corner}')"), &square.to_string())
                },
            ),
        }
    }

    fn class_code(&self, class: Class, language: Language) -> String {
        let name = Outcome::ALL[usize::from(class)].name();
        match language {
            Language::C if self.goal.is_recogniser() => class.to_string(),
            Language::C => name.to_uppercase(),
            Language::Rust if self.goal.is_recogniser() => (class == FIRES).to_string(),
            Language::Rust => format!("Outcome::{:?}", Outcome::ALL[usize::from(class)]),
        }
    }

    /// A source file with the function `endgame_rule`, of the table's key columns and any others that it needs. It
    /// gives an outcome or, for a recogniser, whether that fires. `about` goes in its comment.
    pub fn code(&self, language: Language, about: &str) -> String {
        let (scope, terms) = (&self.vocabulary.scope, self.list.terms());
        let terms: Vec<_> = terms
            .iter()
            .map(|&term| &self.vocabulary.terms[term])
            .collect();
        let expressions: Vec<_> = terms
            .iter()
            .map(|term| &term.expression)
            .chain(&self.goal.repairs)
            .collect();
        let is_used = |column: &Column| {
            expressions
                .iter()
                .any(|expression| expression.names.contains(&column.name))
        };
        let columns: Vec<_> = self
            .vocabulary
            .columns
            .iter()
            .filter(|column| column.is_key() || is_used(column))
            .collect();

        let features = terms.iter().filter_map(|term| {
            Some((
                format!("feature_{}", term.term.feature.as_ref()?),
                &term.expression,
            ))
        });
        let functions = features.chain(
            self.goal
                .repairs
                .iter()
                .map(|rule| ("rule_to_repair".to_owned(), rule)),
        );
        let functions: String = functions
            .map(|(name, expression)| format!("\n{}", scope.translate(expression, &name, language)))
            .collect();

        let test = |rule: &Rule| {
            let comparisons = self.comparisons(rule).map(|comparison| {
                let operator = match comparison.operator() {
                    "=" => "==",
                    "<>" => "!=",
                    other => other,
                };
                comparison.written(|term| self.term_code(term), operator, ["+", "-"])
            });
            (
                comparisons.collect::<Vec<_>>().join("\n        && "),
                self.class_code(rule.class, language),
            )
        };
        let otherwise = match &self.goal.repairs {
            Some(rule) => format!("{} != 0", self.call("rule_to_repair", rule)),
            None => self.class_code(self.list.otherwise, language),
        };
        // A user's filter is in the comment, and must not end it or carry it on to the next line.
        let about: String = about
            .lines()
            .map(|line| {
                format!(
                    "// {}\n",
                    line.replace(
                        |letter: char| letter.is_control() || "\\?".contains(letter),
                        " "
                    )
                )
            })
            .collect();
        let legend: String = columns
            .iter()
            .map(|column| format!("//   {}: {}\n", column.name, column.meaning))
            .collect();
        let function = Function {
            columns: &columns,
            tests: self.list.rules.iter().map(test).collect(),
            otherwise,
            is_recogniser: self.goal.is_recogniser(),
            outcomes: self.vocabulary.outcomes(),
        };
        let (types, function) = if language == Language::C {
            function.in_c(is_used)
        } else {
            function.in_rust(is_used)
        };
        let types = if self.goal.is_recogniser() {
            String::new()
        } else {
            format!("\n{types}\n")
        };
        with_helpers(
            format!("{functions}{types}\n{about}{legend}{function}"),
            language,
        )
        .trim_start()
        .to_owned()
    }
}

struct Function<'a> {
    columns: &'a [&'a Column],
    /// Each rule's test, and its value.
    tests: Vec<(String, String)>,
    otherwise: String,
    is_recogniser: bool,
    /// Those that the table has.
    outcomes: &'a [Outcome],
}

impl Function<'_> {
    /// The type of outcomes, and the function.
    fn in_c(&self, is_used: impl Fn(&Column) -> bool) -> (String, String) {
        let parameters: Vec<_> = self
            .columns
            .iter()
            .map(|column| format!("int {}", column.name))
            .collect();
        let unused: String = self
            .columns
            .iter()
            .filter(|column| !is_used(column))
            .map(|column| format!("    (void){};\n", column.name))
            .collect();
        let tests: String = self
            .tests
            .iter()
            .map(|(test, value)| format!("    if ({test})\n        return {value};\n"))
            .collect();
        let result = if self.is_recogniser {
            "int"
        } else {
            "enum outcome"
        };
        let outcomes = self
            .outcomes
            .iter()
            .map(|outcome| outcome.name().to_uppercase())
            .collect::<Vec<_>>()
            .join(", ");
        let function = format!(
            "{result} endgame_rule({}) {{\n{unused}{tests}    return {};\n}}",
            parameters.join(", "),
            self.otherwise
        );
        (format!("enum outcome {{ {outcomes} }};"), function)
    }

    fn in_rust(&self, is_used: impl Fn(&Column) -> bool) -> (String, String) {
        let parameter = |column: &&Column| {
            format!(
                "{}{}: {}",
                if is_used(column) { "" } else { "_" },
                column.name,
                if column.kind == Kind::Bool {
                    "bool"
                } else {
                    "i32"
                }
            )
        };
        let parameters: Vec<_> = self.columns.iter().map(parameter).collect();
        let truths = self
            .columns
            .iter()
            .filter(|column| column.kind == Kind::Bool && is_used(column));
        let truths: String = truths
            .map(|column| format!("    let {0} = i32::from({0});\n", column.name))
            .collect();
        let tests: String = self
            .tests
            .iter()
            .map(|(test, value)| {
                format!("    if {test}\n    {{\n        return {value};\n    }}\n")
            })
            .collect();
        let result = if self.is_recogniser {
            "bool"
        } else {
            "Outcome"
        };
        let outcomes = self
            .outcomes
            .iter()
            .map(|outcome| format!("{outcome:?}"))
            .collect::<Vec<_>>()
            .join(", ");
        let function = format!(
            "#[allow(unused_parens)]\npub fn endgame_rule({}) -> {result} {{\n{truths}{tests}    {}\n}}",
            parameters.join(", "),
            self.otherwise
        );
        (
            format!(
                "#[derive(Clone, Copy, PartialEq, Eq, Debug)]\npub enum Outcome {{ {outcomes} }}"
            ),
            function,
        )
    }
}
