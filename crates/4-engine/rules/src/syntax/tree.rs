//! Walking sqlparser's tree.
//!
//! A chain of operators is a tree as deep as the chain is long, and sqlparser's own walks recurse.
//! These either keep a list or grow the stack.

use sqlparser::ast::{
    Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Spanned, UnaryOperator, Value,
};
use sqlparser::tokenizer::Span;

/// Runs one level of a recursion, on a new piece of stack if little is left.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    const ONE_LEVEL: usize = 128 << 10;
    const PIECE: usize = 2 << 20;

    stacker::maybe_grow(ONE_LEVEL, PIECE, level)
}

/// The expressions directly within one, as they are written from left to right.
pub fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Nested(inner)
        | Expr::UnaryOp { expr: inner, .. }
        | Expr::Cast { expr: inner, .. } => vec![inner],
        Expr::BinaryOp { left, right, .. } => vec![left, right],
        Expr::Between {
            expr, low, high, ..
        } => vec![expr, low, high],
        Expr::InList { expr, list, .. } => std::iter::once(&**expr).chain(list).collect(),
        Expr::Tuple(items) => items.iter().collect(),
        Expr::Case {
            operand,
            conditions,
            else_result,
            ..
        } => {
            let mut parts = Vec::from_iter(operand.as_deref());
            for arm in conditions {
                parts.extend([&arm.condition, &arm.result]);
            }
            parts.extend(else_result.as_deref());
            parts
        }
        Expr::Function(call) => match &call.args {
            FunctionArguments::List(list) => list.args.iter().filter_map(plain_argument).collect(),
            _ => Vec::new(),
        },
        _ => Vec::from_iter(subject_of_is(expr)),
    }
}

/// An argument that is an expression and nothing more.
pub fn plain_argument(argument: &FunctionArg) -> Option<&Expr> {
    match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(expr),
        _ => None,
    }
}

/// The `x` of `x IS NULL` and its like.
pub fn subject_of_is(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::IsNull(subject)
        | Expr::IsNotNull(subject)
        | Expr::IsTrue(subject)
        | Expr::IsNotTrue(subject)
        | Expr::IsFalse(subject)
        | Expr::IsNotFalse(subject) => Some(subject),
        _ => None,
    }
}

/// The text, if the expression is one in single quotes.
pub fn quoted_text(expr: &Expr) -> Option<&str> {
    if let Expr::Value(literal) = expr
        && let Value::SingleQuotedString(text) = &literal.value
    {
        return Some(text);
    }
    None
}

/// An expression and all that are within it, from left to right.
pub fn descendants(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let mut waiting = vec![expr];

    std::iter::from_fn(move || {
        let next = waiting.pop()?;
        waiting.extend(operands(next).into_iter().rev());
        Some(next)
    })
}

/// The span from the first name or literal of an expression to its last.
pub fn span_of(expr: &Expr) -> Span {
    Span::union_iter(descendants(expr).filter_map(own_span))
}

/// The tree has no places for operators and brackets.
fn own_span(expr: &Expr) -> Option<Span> {
    match expr {
        Expr::Identifier(name) => Some(name.span),
        Expr::Value(literal) => Some(literal.span),
        Expr::TypedString(typed) => Some(typed.value.span),
        Expr::Function(call) => Some(call.name.span()),
        Expr::Case {
            case_token,
            end_token,
            ..
        } => Some(case_token.0.span.union(&end_token.0.span)),
        _ => None,
    }
}

/// What DuckDB's parser folds into one literal: digits, within any minus signs, brackets and lone
/// `coalesce`s.
pub struct WholeLiteral {
    pub value: i64,
    /// Where the digits are.
    pub digits: Span,
}

impl WholeLiteral {
    /// The literal that an expression is, if it is one.
    pub fn of(mut expr: &Expr) -> Option<Self> {
        let mut sign = 1;

        let literal = loop {
            match expr {
                Expr::Value(literal) => break literal,
                Expr::UnaryOp {
                    op: UnaryOperator::Minus,
                    ..
                } => sign = -sign,
                Expr::Function(call) if call.name.to_string().eq_ignore_ascii_case("coalesce") => {}
                Expr::Nested(_) => {}
                _ => return None,
            }

            let [inner] = operands(expr)[..] else {
                return None;
            };
            expr = inner;
        };

        let Value::Number(digits, _) = &literal.value else {
            return None;
        };
        Some(Self {
            value: sign * digits.parse::<i64>().ok()?,
            digits: literal.span,
        })
    }
}
