//! Lowering the calls of functions: those that DuckDB has too, and a table's own.

use endlab_table::{Error, Function, FunctionBody, Result, Text, near_names};
use sqlparser::ast::{self, Expr, FunctionArguments};

use crate::characters;
use crate::graph::Binary;
use crate::lower::{Lowering, quoted_text};
use crate::macros::BUILT_IN;
use crate::syntax::parse;
use crate::tree::plain_argument;
use crate::typed::{Type, Typed, Width};

impl Lowering<'_> {
    pub fn call(&mut self, at: &Expr, call: &ast::Function) -> Result<Typed> {
        let name = call.name.to_string().to_lowercase();
        let FunctionArguments::List(list) = &call.args else {
            return Err(self.error(at, "a function needs arguments"));
        };
        let Some(arguments) = list
            .args
            .iter()
            .map(plain_argument)
            .collect::<Option<Vec<_>>>()
        else {
            return Err(self.error(
                at,
                "arguments are plain expressions; put a comparison in brackets",
            ));
        };

        match (name.as_str(), arguments.as_slice()) {
            ("abs", [argument]) => {
                let value = self.number(argument)?;
                let value = Typed {
                    value: self.scope.graph.abs(value.value),
                    ..value
                };
                self.within_width(at, value)
            }
            ("sign", [argument]) => {
                let value = self.number(argument)?;
                Ok(Typed {
                    value: self.scope.graph.sign(value.value),
                    valid: value.valid,
                    kind: Type::Int(Width::Tiny),
                })
            }
            ("least" | "greatest" | "coalesce", [first, rest @ ..]) => {
                let mut result = self.lower(first)?;
                for argument in rest {
                    let value = self.lower(argument)?;
                    let kind = self.common(argument, &result.kind, &value.kind)?;
                    result = match name.as_str() {
                        "coalesce" => self.scope.graph.choose(result.valid, &result, &value, kind),
                        _ if matches!(kind, Type::Text { .. }) => {
                            return Err(self.error(argument, "text has no order here"));
                        }
                        "least" => self.scope.graph.extreme(Binary::Min, &result, &value, kind),
                        _ => self.scope.graph.extreme(Binary::Max, &result, &value, kind),
                    };
                }
                self.within_width(at, result)
            }
            _ => match self
                .scope
                .functions
                .iter()
                .find(|function| function.name == name)
            {
                Some(function) if function.parameters.len() == arguments.len() => {
                    self.table_function(at, function, &arguments)
                }
                _ => Err(self.bad_call(at, &name)),
            },
        }
    }

    fn table_function(
        &mut self,
        at: &Expr,
        function: &Function,
        arguments: &[&Expr],
    ) -> Result<Typed> {
        if let FunctionBody::Constant(evaluate) = function.body {
            let argument = quoted_text(arguments[0]).unwrap_or_default();
            let value = evaluate(argument).map_err(|help| {
                let message = format!(
                    "`{}` cannot take this{}",
                    function.name,
                    characters::note_on(argument)
                );
                self.error(arguments[0], message).help(help)
            })?;
            return Ok(Typed::never_null(
                self.scope.graph.int(value),
                Type::Int(Width::Int),
            ));
        }
        let mut bound = Vec::new();
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            let value = self.number(argument)?;
            let Type::Int(width) = value.kind else {
                return Err(self.error(argument, "a whole number is needed here"));
            };
            // The definitions widen what `sign` gives.
            bound.push((
                parameter,
                Typed {
                    kind: Type::Int(width.max(Width::Int)),
                    ..value
                },
            ));
        }
        let definition = self
            .scope
            .definition(function, |sql| parse(&Text::new(function.name, sql)))?;
        let result = Lowering {
            arguments: &bound,
            ..Lowering::new(self.scope, self.text)
        }
        .lower(&definition.tree);
        result.map_err(|error| {
            self.error(at, "")
                .reworded(error.to_string(), error.advice())
        })
    }

    fn bad_call(&self, at: &Expr, name: &str) -> Error {
        let own = self
            .scope
            .functions
            .iter()
            .map(|function| function.signature());
        let signatures: Vec<_> = BUILT_IN
            .iter()
            .map(|(signature, _)| (*signature).to_owned())
            .chain(own)
            .collect();
        let names = || {
            signatures
                .iter()
                .filter_map(|signature| signature.split('(').next())
        };
        let unknown = || self.error(at, format!("there is no function `{name}`"));
        match (names().position(|known| known == name), name) {
            (Some(known), _) => self
                .error(at, format!("`{name}` has the wrong number of arguments"))
                .help(format!("write {}", signatures[known])),
            (_, "max") => unknown()
                .help("a rule sees one row at a time: write greatest(a, b) for the larger of two"),
            (_, "min") => unknown()
                .help("a rule sees one row at a time: write least(a, b) for the smaller of two"),
            _ => unknown().help(near_names(name, names())),
        }
    }
}
