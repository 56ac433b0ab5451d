//! Constants as typed values.

use endlab_table::Scalar;
use sqlparser::ast::{Expr, UnaryOperator, Value};

use crate::checking::texts::Texts;
use crate::checking::types::{Choices, Type, Typed, Width};
use crate::error::RuleError;
use crate::graph::nodes::Graph;
use crate::graph::operation::{FALSE, TRUE};
use crate::syntax::spelling::LiteralCast;
use crate::syntax::tree::{WholeLiteral, descendants};

/// Adds a constant to the graph.
pub fn lower_constant(graph: &mut Graph, texts: &mut Texts, constant: &Scalar) -> Typed {
    match constant {
        Scalar::Null => Typed::NULL,
        Scalar::Bool(true) => Typed::truth(TRUE),
        Scalar::Bool(false) => Typed::truth(FALSE),
        Scalar::Int(number) => lower_int(graph, *number),
        Scalar::Real(number) => Typed::never_null(graph.real(*number), Type::Real),
        Scalar::Text(text) => {
            let code = texts.code(text);
            let kind = Type::Text(Choices::Written([code].into()));
            Typed::never_null(graph.int(code), kind)
        }
    }
}

pub fn lower_int(graph: &mut Graph, number: i64) -> Typed {
    Typed::never_null(graph.int(number), Type::Int(Width::of_literal(number)))
}

/// Adds a literal that is not a [`WholeLiteral`].
pub fn lower_literal(
    graph: &mut Graph,
    texts: &mut Texts,
    literal: &Value,
) -> Result<Typed, RuleError> {
    let constant = match literal {
        Value::Null => Scalar::Null,
        Value::Boolean(truth) => Scalar::Bool(*truth),
        Value::SingleQuotedString(text) => Scalar::Text(text.clone()),
        Value::Number(digits, _) => return lower_decimal(graph, digits),
        _ => return Err(RuleError::ForeignForm),
    };
    Ok(lower_constant(graph, texts, &constant))
}

fn lower_decimal(graph: &mut Graph, digits: &str) -> Result<Typed, RuleError> {
    match digits.parse::<f64>() {
        Ok(number) if digits.contains('.') && number.is_finite() => Ok(Typed::never_null(
            graph.real(number),
            type_of_fraction(digits),
        )),
        _ => Err(RuleError::BadNumber),
    }
}

/// The type of a literal that is no whole number. With an exponent, DuckDB takes a literal for a
/// float.
fn type_of_fraction(digits: &str) -> Type {
    if digits.contains(['e', 'E']) {
        return Type::Real;
    }
    let significant = digits.trim_start_matches('0').len() - ".".len();
    Type::Decimal(significant.try_into().unwrap_or(u8::MAX))
}

/// A cast for each folded literal that DuckDB would narrow to the type that it meets:
/// `sign(wk) * -128` has 8 bits, and `sign(wk) * -128::INT` has 32.
pub fn widening_casts(tree: &Expr) -> Vec<LiteralCast> {
    let mut casts: Vec<_> = descendants(tree).filter_map(widening_cast).collect();

    // In `-(-128)`, two expressions fold around the same digits.
    casts.dedup();
    casts
}

fn widening_cast(expr: &Expr) -> Option<LiteralCast> {
    if matches!(expr, Expr::Value(_) | Expr::Nested(_)) {
        return None;
    }
    let literal = WholeLiteral::of(expr)?;
    let width_of_digits = Width::of_literal(literal.value.abs());

    // `-100` plainly is a small literal. `-128` and `-(100)` do not look like one.
    if is_minus_and_digits(expr) && Width::of_literal(literal.value) == width_of_digits {
        return None;
    }

    Some(LiteralCast {
        digits: literal.digits,
        target: if width_of_digits == Width::Big {
            "BIGINT"
        } else {
            "INT"
        },
    })
}

/// Whether the expression is a minus sign directly before a literal.
pub fn is_minus_and_digits(expr: &Expr) -> bool {
    match expr {
        Expr::UnaryOp {
            op: UnaryOperator::Minus,
            expr,
        } => matches!(**expr, Expr::Value(_)),
        _ => false,
    }
}
