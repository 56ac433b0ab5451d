//! How C and Rust spell types, functions and statements. Arithmetic and calls are alike in both.

use endlab_table::Outcome;

use super::decision_list::{Operators, Relation, Verdict};

/// A programming language.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    /// C99.
    C,
    /// Rust, of any edition.
    Rust,
}

/// The type of a value in generated code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Int32,
    Int64,
    Truth,
    Outcome,
}

/// Who may call a function.
#[derive(Clone, Copy)]
pub(super) enum Visibility {
    Private,
    Public,
}

/// The head of a function.
pub(super) struct Signature<'a> {
    pub visibility: Visibility,
    pub name: &'a str,
    /// The parameters, each as [`Language::declaration`] writes it.
    pub parameters: Vec<String>,
    pub returns: Type,
}

/// The operators of a comparison, in both languages.
pub(super) const OPERATORS: Operators = Operators {
    relation: |relation| match relation {
        Relation::Equal => "==",
        Relation::Differs => "!=",
        order => order.sql(),
    },
    ..Operators::SQL
};

impl Language {
    fn type_name(self, of: Type) -> &'static str {
        match (self, of) {
            (Self::C, Type::Int32 | Type::Truth) => "int",
            (Self::C, Type::Int64) => "long long",
            (Self::C, Type::Outcome) => "enum outcome",
            (Self::Rust, Type::Int32) => "i32",
            (Self::Rust, Type::Int64) => "i64",
            (Self::Rust, Type::Truth) => "bool",
            (Self::Rust, Type::Outcome) => "Outcome",
        }
    }

    fn variant(self, outcome: Outcome) -> String {
        match self {
            Self::C => outcome.name().to_uppercase(),
            Self::Rust => format!("{outcome:?}"),
        }
    }

    /// The definition of [`Type::Outcome`].
    pub(super) fn outcome_type(self, outcomes: &[Outcome]) -> String {
        let variants: Vec<_> = outcomes.iter().map(|&each| self.variant(each)).collect();
        let variants = variants.join(", ");

        match self {
            Self::C => format!("enum outcome {{ {variants} }};"),
            Self::Rust => format!(
                "#[derive(Clone, Copy, PartialEq, Eq, Debug)]\npub enum Outcome {{ {variants} }}"
            ),
        }
    }

    /// A verdict as a constant.
    pub(super) fn verdict(self, verdict: Verdict) -> String {
        match (self, verdict) {
            (Self::C, Verdict::Outcome(outcome)) => self.variant(outcome),
            (Self::C, Verdict::Fires) => "1".to_owned(),
            (Self::C, Verdict::Silent) => "0".to_owned(),
            (Self::Rust, Verdict::Outcome(outcome)) => {
                format!("Outcome::{}", self.variant(outcome))
            }
            (Self::Rust, Verdict::Fires) => "true".to_owned(),
            (Self::Rust, Verdict::Silent) => "false".to_owned(),
        }
    }

    /// An expression that gives one of two values, by a condition.
    pub(super) fn choice(self, condition: &str, chosen: &str, otherwise: &str) -> String {
        match self {
            Self::C => format!("{condition} ? {chosen} : {otherwise}"),
            Self::Rust => format!("if {condition} {{ {chosen} }} else {{ {otherwise} }}"),
        }
    }

    /// A parameter as a [`Type::Int64`].
    pub(super) fn widened(self, name: &str) -> String {
        match self {
            Self::C => name.to_owned(),
            Self::Rust => format!("{name}.into()"),
        }
    }

    /// A value as a [`Type::Int32`].
    pub(super) fn narrowed(self, value: &str) -> String {
        match self {
            Self::C => format!("(int){value}"),
            Self::Rust => format!("{value} as i32"),
        }
    }

    /// A name with its type.
    pub(super) fn declaration(self, name: &str, of: Type) -> String {
        match self {
            Self::C => format!("{} {name}", self.type_name(of)),
            Self::Rust => format!("{name}: {}", self.type_name(of)),
        }
    }

    /// The statement that names a value.
    pub(super) fn local(self, name: &str, of: Type, value: &str) -> String {
        let declaration = self.declaration(name, of);
        match self {
            Self::C => format!("const {declaration} = {value};"),
            Self::Rust => format!("let {declaration} = {value};"),
        }
    }

    /// The name of a parameter that is not used, such that no compiler warns of it.
    pub(super) fn unused_name(self, name: &str) -> String {
        match self {
            Self::C => name.to_owned(),
            Self::Rust => format!("_{name}"),
        }
    }

    /// The statement, if one is needed, that stops a warning of an unused parameter.
    pub(super) fn ignore(self, name: &str) -> Option<String> {
        match self {
            Self::C => Some(format!("(void){name};")),
            Self::Rust => None,
        }
    }

    /// The statement, if one is needed, after which a [`Type::Truth`] can stand in a sum.
    pub(super) fn truth_to_number(self, name: &str) -> Option<String> {
        match self {
            Self::C => None,
            Self::Rust => Some(format!("let {name} = i32::from({name});")),
        }
    }

    /// The statement that returns a value if all the conditions hold.
    pub(super) fn return_if(self, conditions: &[String], value: &str) -> String {
        let test = conditions.join("\n        && ");
        match self {
            Self::C => format!("if ({test})\n        return {value};"),
            Self::Rust => format!("if {test}\n    {{\n        return {value};\n    }}"),
        }
    }

    /// The end of a function's body.
    fn result(self, value: &str) -> String {
        match self {
            Self::C => format!("return {value};"),
            Self::Rust => value.to_owned(),
        }
    }

    fn head(self, signature: &Signature) -> String {
        let name = signature.name;
        let parameters = signature.parameters.join(", ");
        let returns = self.type_name(signature.returns);

        let prefix = match (self, signature.visibility) {
            (Self::C, Visibility::Private) => "static inline ",
            (Self::C, Visibility::Public) | (Self::Rust, Visibility::Private) => "",
            // The public function's terms keep the brackets of their SQL, needed or not.
            (Self::Rust, Visibility::Public) => "#[allow(unused_parens)]\npub ",
        };
        match self {
            Self::C => format!("{prefix}{returns} {name}({parameters})"),
            Self::Rust => format!("{prefix}fn {name}({parameters}) -> {returns}"),
        }
    }

    /// A function of some statements, with no line break at its end.
    pub(super) fn function(self, signature: &Signature, body: &[String], result: &str) -> String {
        let mut code = format!("{} {{\n", self.head(signature));
        for statement in body {
            code += &format!("    {statement}\n");
        }
        code + &format!("    {}\n}}", self.result(result))
    }

    /// A function on one line.
    pub(super) fn short_function(self, signature: &Signature, result: &str) -> String {
        format!("{} {{ {} }}", self.head(signature), self.result(result))
    }
}
