//! From sqlparser's tree to the graph, checking types on the way.

use endlab_table::{Error, Result, Text};
use sqlparser::ast::{
    self, BinaryOperator, CaseWhen, CastKind, DataType, Expr, UnaryOperator, Value,
};

use crate::characters;
use crate::graph::{Binary, FALSE, TRUE};
use crate::operators::Comparison;
use crate::scope::Scope;
use crate::syntax::bytes;
use crate::tree::{WholeLiteral, span_of, with_stack};
use crate::typed::{Type, Typed, Width};

/// Lowers one text.
pub struct Lowering<'a> {
    pub scope: &'a mut Scope,
    pub text: &'a Text,
    /// The arguments, while the text is a function's definition.
    pub arguments: &'a [(&'static str, Typed)],
    /// Whether it failed since a number in this very text could overflow.
    pub overflowed: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(scope: &'a mut Scope, text: &'a Text) -> Self {
        Self {
            scope,
            text,
            arguments: &[],
            overflowed: false,
        }
    }

    pub fn error(&self, at: &Expr, message: impl std::fmt::Display) -> Error {
        let error = Error::bad_input(message);
        // An error within a definition belongs to the call.
        if self.arguments.is_empty() {
            error.at(self.text.place_of(bytes(self.text, span_of(at))))
        } else {
            error
        }
    }

    pub fn lower(&mut self, expr: &Expr) -> Result<Typed> {
        match WholeLiteral::of(expr) {
            Some(WholeLiteral { value, .. }) => Ok(Typed::never_null(
                self.scope.graph.int(value),
                Type::Int(Width::of_literal(value)),
            )),
            None => with_stack(|| self.lower_by_form(expr)),
        }
    }

    fn lower_by_form(&mut self, expr: &Expr) -> Result<Typed> {
        match expr {
            Expr::Nested(inner) => self.lower(inner),
            Expr::Identifier(name) => self.name(expr, &name.value.to_lowercase()),
            Expr::Value(literal) => self.literal(expr, &literal.value),
            Expr::UnaryOp { op, expr: operand } => self.unary(expr, *op, operand),
            Expr::BinaryOp { left, op, right } => self.binary(expr, left, op, right),
            Expr::IsNull(operand) | Expr::IsNotNull(operand) => {
                let present = Typed::never_null(self.lower(operand)?.valid, Type::Bool);
                Ok(self.negated_if(matches!(expr, Expr::IsNull(_)), present))
            }
            Expr::IsTrue(operand)
            | Expr::IsNotTrue(operand)
            | Expr::IsFalse(operand)
            | Expr::IsNotFalse(operand) => {
                let condition = self.condition(operand)?;
                let condition = self.negated_if(
                    matches!(expr, Expr::IsFalse(_) | Expr::IsNotFalse(_)),
                    condition,
                );
                let holds = Typed::never_null(self.scope.graph.holds(&condition), Type::Bool);
                Ok(self.negated_if(
                    matches!(expr, Expr::IsNotTrue(_) | Expr::IsNotFalse(_)),
                    holds,
                ))
            }
            Expr::Between {
                expr: subject,
                negated,
                low,
                high,
            } => {
                let value = self.side(subject)?;
                let above = self.compare(Comparison::GreaterOrEqual, (subject, &value), low)?;
                let below = self.compare(Comparison::LessOrEqual, (subject, &value), high)?;
                let within = self.scope.graph.sql_and(&above, &below);
                Ok(self.negated_if(*negated, within))
            }
            Expr::InList {
                expr: subject,
                list,
                negated,
            } => {
                let (value, mut found) =
                    (self.side(subject)?, Typed::never_null(FALSE, Type::Bool));
                for item in list {
                    let equal = self.compare(Comparison::Equal, (subject, &value), item)?;
                    found = self.scope.graph.sql_or(&found, &equal);
                }
                Ok(self.negated_if(*negated, found))
            }
            Expr::Case {
                operand,
                conditions,
                else_result,
                ..
            } => self.case(operand.as_deref(), conditions, else_result.as_deref()),
            Expr::Cast {
                kind: CastKind::Cast | CastKind::DoubleColon,
                expr: operand,
                data_type,
                ..
            } => self.cast(operand, data_type),
            Expr::Function(call) => self.call(expr, call),
            _ => Err(self.error(expr, "this is not part of the rule language")),
        }
    }

    fn negated_if(&mut self, negated: bool, condition: Typed) -> Typed {
        if negated {
            self.scope.graph.sql_not(&condition)
        } else {
            condition
        }
    }

    fn name(&mut self, at: &Expr, name: &str) -> Result<Typed> {
        match self
            .arguments
            .iter()
            .find(|(parameter, _)| *parameter == name)
        {
            Some((_, argument)) => Ok(argument.clone()),
            None => self
                .scope
                .resolve(name)
                .map_err(|error| error.at(self.text.place_of(bytes(self.text, span_of(at))))),
        }
    }

    fn literal(&mut self, at: &Expr, literal: &Value) -> Result<Typed> {
        let graph = &mut self.scope.graph;
        Ok(match literal {
            Value::Null => Typed::NULL,
            Value::Boolean(value) => {
                Typed::never_null(if *value { TRUE } else { FALSE }, Type::Bool)
            }
            Value::Number(digits, _) => match digits.parse::<f64>() {
                Ok(value) if digits.contains('.') && value.is_finite() => {
                    Typed::never_null(graph.real(value), Type::Decimal)
                }
                _ => {
                    return Err(
                        self.error(at, "this is no whole number within the limit of 64 bits")
                    );
                }
            },
            Value::SingleQuotedString(text) => {
                let code = self.scope.texts.code(text);
                Typed::never_null(
                    graph.int(code),
                    Type::Text {
                        possible: Some([code].into()),
                        fixed: false,
                    },
                )
            }
            _ => return Err(self.error(at, "this is not part of the rule language")),
        })
    }

    fn condition(&mut self, expr: &Expr) -> Result<Typed> {
        let value = self.lower(expr)?;
        match value.kind {
            Type::Bool | Type::Null => Ok(value),
            _ => Err(self
                .error(
                    expr,
                    format!(
                        "a condition is needed here, but this is {}",
                        value.kind.in_words()
                    ),
                )
                .help(COMPARE_IT)),
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Typed> {
        let value = self.lower(expr)?;
        match value.kind {
            Type::Null => Ok(Typed {
                kind: Type::Int(Width::SmallLiteral),
                ..value
            }),
            Type::Bool => Err(self
                .error(expr, "a number is needed here, but this is a condition")
                .help("write (…)::INT for 1 or 0")),
            Type::Text { .. } => Err(self
                .error(expr, "a number is needed here, but this is text")
                .help(self.scope.text_as_number_help(expr))),
            _ => Ok(value),
        }
    }

    /// Refuses a whole number that DuckDB's type for it might not hold.
    pub fn within_width(&mut self, at: &Expr, mut value: Typed) -> Result<Typed> {
        if let Type::Int(width) = &mut value.kind {
            *width = width.settled();
            if !width.holds(self.scope.graph.range(value.value)) {
                return Err(self.overflow(at, *width));
            }
        }
        Ok(value)
    }

    fn overflow(&mut self, at: &Expr, width: Width) -> Error {
        self.overflowed = true;

        let help = match width {
            Width::Tiny => "sign gives 8 bits: write sign(…)::INT",
            Width::Big => "use smaller numbers",
            _ => "write ::BIGINT after an operand to work in 64 bits",
        };
        self.error(
            at,
            format!("this could overflow the limit of {} bits", width.bits()),
        )
        .help(help)
    }

    pub fn common(&self, at: &Expr, a: &Type, b: &Type) -> Result<Type> {
        a.common(b).ok_or_else(|| {
            if (a, b) == (&Type::Decimal, &Type::Decimal) {
                return self
                    .error(at, "a decimal can meet only a column of fractions")
                    .help("work the two numbers out into one");
            }
            let error = self.error(
                at,
                format!("this is {}, but it meets {}", b.in_words(), a.in_words()),
            );
            match (a, b) {
                (Type::Decimal, _) | (_, Type::Decimal) => {
                    error.help("rules work in whole numbers: multiply both sides up")
                }
                (Type::Bool, Type::Int(_)) | (Type::Int(_), Type::Bool) => {
                    error.help("write (…)::INT to make a condition 1 or 0")
                }
                (Type::Int(_), _) => error.help(self.scope.text_as_number_help(at)),
                _ => error,
            }
        })
    }

    fn unary(&mut self, at: &Expr, operator: UnaryOperator, operand: &Expr) -> Result<Typed> {
        match operator {
            UnaryOperator::Not => self
                .condition(operand)
                .map(|condition| self.negated_if(true, condition)),
            UnaryOperator::Plus => self.number(operand),
            UnaryOperator::Minus => {
                let value = self.number(operand)?;
                let negated = Typed {
                    value: self
                        .scope
                        .graph
                        .binary(Binary::Subtract, FALSE, value.value),
                    ..value
                };
                if matches!(operand, Expr::Value(_)) {
                    Ok(negated)
                } else {
                    self.within_width(at, negated)
                }
            }
            _ => Err(self.error(at, "this is not part of the rule language")),
        }
    }

    fn binary(
        &mut self,
        at: &Expr,
        left: &Expr,
        operator: &BinaryOperator,
        right: &Expr,
    ) -> Result<Typed> {
        if let Some(comparison) = comparison(operator) {
            let value = self.side(left)?;
            return self.compare(comparison, (left, &value), right);
        }
        let binary = match operator {
            BinaryOperator::And | BinaryOperator::Or => {
                let (a, b) = (self.condition(left)?, self.condition(right)?);
                let graph = &mut self.scope.graph;
                return Ok(if *operator == BinaryOperator::And {
                    graph.sql_and(&a, &b)
                } else {
                    graph.sql_or(&a, &b)
                });
            }
            BinaryOperator::Plus => Binary::Add,
            BinaryOperator::Minus => Binary::Subtract,
            BinaryOperator::Multiply => Binary::Multiply,
            BinaryOperator::DuckIntegerDivide => Binary::Divide,
            BinaryOperator::Modulo => Binary::Remainder,
            _ => {
                return Err(
                    self.error(at, format!("`{operator}` is not part of the rule language"))
                );
            }
        };
        let (a, b) = (self.number(left)?, self.number(right)?);
        let kind = self.common(right, &a.kind, &b.kind)?;
        if kind == Type::Real && matches!(binary, Binary::Divide | Binary::Remainder) {
            return Err(self.error(at, format!("`{operator}` takes whole numbers")));
        }

        // The remainder of a type's least value by -1 is 0, but DuckDB overflows on the way to it.
        if let (Binary::Remainder, Type::Int(width)) = (binary, &kind) {
            let (least_dividend, _) = self.scope.graph.range(a.value);
            let (least_divisor, greatest_divisor) = self.scope.graph.range(b.value);
            if least_dividend == width.least() && (least_divisor..=greatest_divisor).contains(&-1) {
                return Err(self.overflow(at, *width));
            }
        }

        let result = self.scope.graph.arithmetic(binary, &a, &b, kind);
        self.within_width(at, result)
    }

    /// One side of a comparison. SQL dialects disagree on how two comparisons in a row bind.
    fn side(&mut self, expr: &Expr) -> Result<Typed> {
        let is_comparison = match expr {
            Expr::BinaryOp { op, .. } => comparison(op).is_some(),
            Expr::UnaryOp { op, .. } => *op == UnaryOperator::Not,
            Expr::Between { .. } | Expr::InList { .. } => true,
            _ => false,
        };
        if is_comparison {
            let help = "write `a < b AND b < c` or `b BETWEEN a AND c`; to compare conditions, put them in brackets";
            return Err(self.error(expr, "comparisons cannot be chained").help(help));
        }
        self.lower(expr)
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        (left, a): (&Expr, &Typed),
        right: &Expr,
    ) -> Result<Typed> {
        let b = self.side(right)?;
        if matches!(self.common(right, &a.kind, &b.kind)?, Type::Text { .. }) {
            if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                return Err(self
                    .error(right, "text has no order here")
                    .help("compare it with =, <> or IN"));
            }
            self.check_spelling(right, &b.kind, &a.kind)?;
            self.check_spelling(left, &a.kind, &b.kind)?;
        }
        Ok(self.scope.graph.compare(comparison, a, &b))
    }

    /// A text that the other side can never equal is a slip, and would quietly make the rule false.
    fn check_spelling(&self, at: &Expr, written: &Type, other: &Type) -> Result<()> {
        if let (
            Type::Text {
                possible: Some(written),
                fixed: false,
            },
            Type::Text {
                possible: Some(allowed),
                fixed: true,
            },
        ) = (written, other)
            && let Some(&wrong) = written.difference(allowed).next()
        {
            let allowed: Vec<_> = allowed
                .iter()
                .take(8)
                .map(|&code| format!("'{}'", self.scope.texts.text(code)))
                .collect();
            let wrong = self.scope.texts.text(wrong);
            let message = format!(
                "'{wrong}' is not a value of the other side{}",
                characters::note_on(wrong)
            );
            return Err(self
                .error(at, message)
                .help(format!("write one of {}", allowed.join(", "))));
        }
        Ok(())
    }

    fn case(
        &mut self,
        subject: Option<&Expr>,
        arms: &[CaseWhen],
        otherwise: Option<&Expr>,
    ) -> Result<Typed> {
        let subject = subject
            .map(|expr| self.lower(expr).map(|value| (expr, value)))
            .transpose()?;
        let mut result = otherwise.map_or(Ok(Typed::NULL), |expr| self.lower(expr))?;
        for CaseWhen {
            condition,
            result: chosen,
        } in arms.iter().rev()
        {
            let condition = match &subject {
                Some((expr, value)) => self.compare(Comparison::Equal, (expr, value), condition)?,
                None => self.condition(condition)?,
            };
            let value = self.lower(chosen)?;
            let kind = self.common(chosen, &result.kind, &value.kind)?;
            let holds = self.scope.graph.holds(&condition);
            result = self.scope.graph.choose(holds, &value, &result, kind);
        }
        self.within_width(&arms[0].result, result)
    }

    fn cast(&mut self, operand: &Expr, to: &DataType) -> Result<Typed> {
        let value = self.lower(operand)?;
        let width = match to {
            DataType::Int(None) | DataType::Integer(None) => Width::Int,
            DataType::BigInt(None) => Width::Big,
            _ => {
                return Err(self
                    .error(operand, format!("there is no cast to {to}"))
                    .help("write ::INT or ::BIGINT"));
            }
        };
        match value.kind {
            Type::Null | Type::Bool | Type::Int(_) => self.within_width(
                operand,
                Typed {
                    kind: Type::Int(width),
                    ..value
                },
            ),
            _ => Err(self.error(
                operand,
                format!("{} cannot be cast to a whole number", value.kind.in_words()),
            )),
        }
    }
}

pub const COMPARE_IT: &str = "compare it with something, as in `… > 0`";

pub fn quoted_text(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Value(ast::ValueWithSpan {
            value: Value::SingleQuotedString(text),
            ..
        }) => Some(text),
        _ => None,
    }
}

fn comparison(operator: &BinaryOperator) -> Option<Comparison> {
    Some(match operator {
        BinaryOperator::Eq => Comparison::Equal,
        BinaryOperator::NotEq => Comparison::NotEqual,
        BinaryOperator::Lt => Comparison::Less,
        BinaryOperator::LtEq => Comparison::LessOrEqual,
        BinaryOperator::Gt => Comparison::Greater,
        BinaryOperator::GtEq => Comparison::GreaterOrEqual,
        _ => return None,
    })
}
