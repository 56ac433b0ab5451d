//! An expression as a function in C or Rust, a line for each node of its graph.

use endlab_table::{Column, Kind};

use crate::graph::{Binary, Node, Operation};
use crate::typed::Width;
use crate::{Expression, Scope};

/// A programming language.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Language {
    /// C99.
    C,
    /// Rust, of any edition.
    Rust,
}

impl Language {
    fn parameter(self, Column { name, kind, .. }: &Column) -> String {
        let is_wide = matches!(*kind, Kind::Int(min, max) if Width::of_column((min.into(), max.into())) == Width::Big);

        match self {
            Self::C => format!("{} {name}", if is_wide { "long long" } else { "int" }),
            Self::Rust => format!("{name}: {}", if is_wide { "i64" } else { "i32" }),
        }
    }

    fn choice(self, condition: &str, chosen: &str, otherwise: &str) -> String {
        match self {
            Self::C => format!("{condition} ? {chosen} : {otherwise}"),
            Self::Rust => format!("if {condition} {{ {chosen} }} else {{ {otherwise} }}"),
        }
    }

    fn binary(self, binary: Binary, a: &str, b: &str) -> String {
        let infix = |operator| format!("{a} {operator} {b}");
        match binary {
            Binary::Add => infix("+"),
            Binary::Subtract => infix("-"),
            Binary::Multiply => infix("*"),
            Binary::ShiftRight => infix(">>"),
            Binary::And => infix("&"),
            Binary::Or => infix("|"),
            Binary::Divide => self.choice(&format!("{b} != 0"), &infix("/"), a),
            Binary::Remainder => self.choice(&format!("{b} != 0"), &infix("%"), "0"),
            Binary::Min => self.choice(&infix("<"), a, b),
            Binary::Max => self.choice(&infix(">"), a, b),
            Binary::Less => self.choice(&infix("<"), "1", "0"),
            Binary::Equal => self.choice(&infix("=="), "1", "0"),
        }
    }
}

impl Scope {
    /// A function of [`Scope::columns_of`] the expression, which must be whole numbers or truths and never NULL.
    /// It takes and gives a truth as 1 or 0, and gives 0 for NULL.
    pub fn translate(&self, expression: &Expression, name: &str, language: Language) -> String {
        let operand = |node: Node| match self.graph.entries[node].operation {
            Operation::Constant(value @ 0..) => value.to_string(),
            Operation::Constant(value) => format!("({value})"),
            _ => format!("v{node}"),
        };
        let (value, valid) = (expression.typed.value, expression.typed.valid);
        let mut body = String::new();
        for (node, _) in self
            .graph
            .needed_by([value, valid])
            .iter()
            .enumerate()
            .filter(|(_, needed)| **needed)
        {
            let formula = match self.graph.entries[node].operation {
                Operation::Constant(_) => continue,
                Operation::Column(column) if language == Language::Rust => {
                    format!("{}.into()", self.columns[column].name)
                }
                Operation::Column(column) => self.columns[column].name.clone(),
                Operation::Present(_) => "1".to_owned(),
                Operation::Widen(a) => operand(a),
                Operation::Not(a) => format!("1 - {}", operand(a)),
                Operation::Binary(binary, a, b) => {
                    language.binary(binary, &operand(a), &operand(b))
                }
                Operation::Select(test, a, b) => {
                    language.choice(&format!("{} != 0", operand(test)), &operand(a), &operand(b))
                }
            };
            body += &match language {
                Language::C => format!("    const long long v{node} = {formula};\n"),
                Language::Rust => format!("    let v{node}: i64 = {formula};\n"),
            };
        }
        let result = if expression.nullable {
            format!("({} * {})", operand(value), operand(valid))
        } else {
            operand(value)
        };
        let parameters: Vec<_> = self
            .columns_of(expression)
            .map(|column| language.parameter(column))
            .collect();
        let parameters = parameters.join(", ");
        match language {
            Language::C => format!(
                "static inline int {name}({parameters}) {{\n{body}    return (int){result};\n}}\n"
            ),
            Language::Rust => {
                format!("fn {name}({parameters}) -> i32 {{\n{body}    {result} as i32\n}}\n")
            }
        }
    }
}
