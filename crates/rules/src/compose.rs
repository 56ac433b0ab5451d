//! Building on expressions that have been checked, with no text to parse.
//!
//! The caller answers for the types. Each result also gets the SQL that means the same in DuckDB,
//! since reports show it.

use std::collections::BTreeSet;

use endlab_table::{Error, Result, Scalar, Text};

use crate::graph::{FALSE, TRUE};
use crate::lower::Lowering;
use crate::operators::Comparison;
use crate::syntax::parse;
use crate::typed::{Type, Typed, Width};
use crate::{Expression, Scope};

impl Scope {
    /// The column or feature with this name, which is in lower case.
    pub fn named(&mut self, name: &str) -> Result<Expression> {
        let outer = std::mem::take(&mut self.named);
        let typed = self.resolve(name);
        let names = std::mem::replace(&mut self.named, outer);

        Ok(self.describe(typed?, name.to_owned(), names))
    }

    /// The same value in every row.
    pub fn constant(&mut self, value: &Scalar) -> Expression {
        let typed = match value {
            Scalar::Null => Typed::NULL,
            Scalar::Bool(true) => Typed::never_null(TRUE, Type::Bool),
            Scalar::Bool(false) => Typed::never_null(FALSE, Type::Bool),
            Scalar::Int(number) => {
                let kind = Type::Int(Width::of_literal(*number));
                Typed::never_null(self.graph.int(*number), kind)
            }
            Scalar::Real(number) => Typed::never_null(self.graph.real(*number), Type::Real),
            Scalar::Text(text) => {
                let code = self.texts.code(text);
                let kind = Type::Text {
                    possible: Some([code].into()),
                    fixed: false,
                };
                Typed::never_null(self.graph.int(code), kind)
            }
        };
        self.describe(typed, value.to_sql(), BTreeSet::new())
    }

    /// One of the table's functions, of whole numbers.
    pub fn call(&mut self, name: &str, arguments: &[&Expression]) -> Result<Expression> {
        let function = self.functions.iter().find(|function| function.name == name);
        let function =
            function.ok_or_else(|| Error::bad_input(format!("there is no function `{name}`")))?;

        let values = arguments.iter().map(|argument| argument.typed.clone());
        let bound: Vec<_> = function.parameters.iter().copied().zip(values).collect();
        let text = Text::new(function.name, function.sql);
        let definition = self.definition(function, |_| parse(&text))?;
        let mut lowering = Lowering {
            arguments: &bound,
            ..Lowering::new(self, &text)
        };
        let typed = lowering.lower(&definition.tree)?;

        let sql: Vec<_> = arguments.iter().map(|each| each.sql.as_str()).collect();
        let sql = format!("{name}({})", sql.join(", "));
        Ok(self.describe(typed, sql, names_in(arguments.iter().copied())))
    }

    /// The condition that both hold.
    pub fn both(&mut self, a: &Expression, b: &Expression) -> Expression {
        let typed = self.graph.sql_and(&a.typed, &b.typed);
        let sql = format!("({}) AND ({})", a.sql, b.sql);
        self.describe(typed, sql, names_in([a, b]))
    }

    /// The condition that two values of one type differ.
    pub fn differ(&mut self, a: &Expression, b: &Expression) -> Expression {
        let typed = self.graph.compare(Comparison::NotEqual, &a.typed, &b.typed);
        let sql = format!("({}) <> ({})", a.sql, b.sql);
        self.describe(typed, sql, names_in([a, b]))
    }

    /// The condition that a value is NULL.
    pub fn is_null(&mut self, value: &Expression) -> Expression {
        let typed = Typed::never_null(self.graph.not(value.typed.valid), Type::Bool);
        let sql = format!("({}) IS NULL", value.sql);
        self.describe(typed, sql, value.names.clone())
    }

    /// The condition that another is false or NULL.
    pub fn is_not_true(&mut self, condition: &Expression) -> Expression {
        let holds = self.graph.holds(&condition.typed);
        let typed = Typed::never_null(self.graph.not(holds), Type::Bool);
        let sql = format!("({}) IS NOT TRUE", condition.sql);
        self.describe(typed, sql, condition.names.clone())
    }

    /// The condition that a value is one of some. It is false where the value is NULL.
    pub fn is_one_of(&mut self, value: &Expression, choices: &[Scalar]) -> Expression {
        let mut found = FALSE;
        for choice in choices {
            let choice = self.constant(choice).typed;
            let equal = self.graph.compare(Comparison::Equal, &value.typed, &choice);
            let holds = self.graph.holds(&equal);
            found = self.graph.or(found, holds);
        }

        let choices: Vec<_> = choices.iter().map(Scalar::to_sql).collect();
        let sql = format!(
            "coalesce(({}) IN ({}), false)",
            value.sql,
            choices.join(", ")
        );
        let typed = Typed::never_null(found, Type::Bool);
        self.describe(typed, sql, value.names.clone())
    }

    /// The condition that each of some columns has its value. There must be at least one.
    pub fn has_values(&mut self, values: &[(&str, Scalar)]) -> Result<Expression> {
        let mut all = Typed::never_null(TRUE, Type::Bool);
        let mut terms = Vec::new();
        let mut names = BTreeSet::new();

        for (name, value) in values {
            let column = self.named(name)?;
            let constant = self.constant(value).typed;
            let equal = self
                .graph
                .compare(Comparison::Equal, &column.typed, &constant);
            all = self.graph.sql_and(&all, &equal);

            names.extend(column.names);
            terms.push(match value {
                Scalar::Bool(true) => column.sql,
                Scalar::Bool(false) => format!("NOT {name}"),
                _ => format!("{name} = {}", value.to_sql()),
            });
        }
        Ok(self.describe(all, terms.join(" AND "), names))
    }

    /// The number that goes with the first of some conditions that holds, or else `otherwise`.
    pub fn first_that_holds(&mut self, arms: &[(&Expression, i8)], otherwise: i8) -> Expression {
        let mut result = self.constant(&Scalar::Int(otherwise.into())).typed;
        for &(condition, number) in arms.iter().rev() {
            let chosen = self.constant(&Scalar::Int(number.into())).typed;
            let holds = self.graph.holds(&condition.typed);
            result = self
                .graph
                .choose(holds, &chosen, &result, Type::Int(Width::Int));
        }

        let whens: String = arms
            .iter()
            .map(|(condition, number)| format!("WHEN {} THEN {number} ", condition.sql))
            .collect();
        let names = names_in(arms.iter().map(|&(condition, _)| condition));
        self.describe(result, format!("CASE {whens}ELSE {otherwise} END"), names)
    }
}

fn names_in<'a>(parts: impl IntoIterator<Item = &'a Expression>) -> BTreeSet<String> {
    parts
        .into_iter()
        .flat_map(|part| part.names.clone())
        .collect()
}
