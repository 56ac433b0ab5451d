//! Any expression as code, a statement for each node of its graph. Only this file reads the graph.

use super::language::{Language, Type};
use crate::checking::expression::Expression;
use crate::graph::operation::{Binary, Node, Operation};
use crate::scope::Scope;

/// Code that works out an expression in 64 bits. A truth is 1 or 0, and NULL is 0.
pub(super) struct Calculation {
    pub statements: Vec<String>,
    pub result: String,
}

impl Calculation {
    /// The expression's columns must be whole numbers or truths, and never NULL.
    pub fn of(scope: &Scope, expression: &Expression, language: Language) -> Self {
        let value = expression.typed.value;
        let valid = expression.typed.valid;

        // A node's operands have lower numbers, so each is named before it is used.
        let mut statements = Vec::new();
        for node in scope.graph.needed_by([value, valid]) {
            if let Some(formula) = formula(scope, node, language) {
                statements.push(language.local(&operand(scope, node), Type::Int64, &formula));
            }
        }

        let mut result = operand(scope, value);
        if expression.nullable {
            result = format!("({result} * {})", operand(scope, valid));
        }
        Self { statements, result }
    }
}

/// How a formula refers to a node.
fn operand(scope: &Scope, node: Node) -> String {
    match scope.graph.operation(node) {
        Operation::Constant(value @ 0..) => value.to_string(),
        Operation::Constant(value) => format!("({value})"),
        _ => format!("v{node}"),
    }
}

/// How a node is worked out, unless it is a constant.
fn formula(scope: &Scope, node: Node, language: Language) -> Option<String> {
    let name = |node| operand(scope, node);

    Some(match scope.graph.operation(node) {
        Operation::Constant(_) => return None,
        Operation::Column(column) => language.widened(&scope.columns[column.0].name),
        Operation::Present(_) => "1".to_owned(),
        Operation::Widen(a) => name(a),
        Operation::Not(a) => format!("1 - {}", name(a)),
        Operation::Binary(binary, a, b) => binary_formula(binary, &name(a), &name(b), language),
        Operation::Select(test, a, b) => {
            language.choice(&format!("{} != 0", name(test)), &name(a), &name(b))
        }
    })
}

fn binary_formula(binary: Binary, a: &str, b: &str, language: Language) -> String {
    let infix = |operator| format!("{a} {operator} {b}");

    match binary {
        Binary::Add => infix("+"),
        Binary::Subtract => infix("-"),
        Binary::Multiply => infix("*"),
        Binary::ShiftRight => infix(">>"),
        Binary::And => infix("&"),
        Binary::Or => infix("|"),
        // Division by zero is NULL, which another node records. This one must only not trap.
        Binary::Divide => language.choice(&format!("{b} != 0"), &infix("/"), a),
        Binary::Remainder => language.choice(&format!("{b} != 0"), &infix("%"), "0"),
        Binary::Min => language.choice(&infix("<"), a, b),
        Binary::Max => language.choice(&infix(">"), a, b),
        Binary::ToSingle => unreachable!("no rule with fractions is translated"),
        Binary::Less => language.choice(&infix("<"), "1", "0"),
        Binary::Equal => language.choice(&infix("=="), "1", "0"),
    }
}
