//! SQL's operators on values that may be NULL. Their types have been checked.

use crate::graph::{Binary, FALSE, Graph, Lane, Node, TRUE};
use crate::typed::{Type, Typed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Graph {
    /// Where a condition is true, and not NULL.
    pub fn holds(&mut self, condition: &Typed) -> Node {
        self.and(condition.value, condition.valid)
    }

    /// Where a condition is false, and not NULL.
    pub fn fails(&mut self, condition: &Typed) -> Node {
        let negated = self.not(condition.value);
        self.and(negated, condition.valid)
    }

    pub fn sql_not(&mut self, condition: &Typed) -> Typed {
        Typed {
            value: self.not(condition.value),
            valid: condition.valid,
            kind: Type::Bool,
        }
    }

    /// False beats NULL.
    pub fn sql_and(&mut self, a: &Typed, b: &Typed) -> Typed {
        let (a_fails, b_fails, both_valid) =
            (self.fails(a), self.fails(b), self.and(a.valid, b.valid));
        let either_fails = self.or(a_fails, b_fails);
        Typed {
            value: self.and(a.value, b.value),
            valid: self.or(both_valid, either_fails),
            kind: Type::Bool,
        }
    }

    /// True beats NULL.
    pub fn sql_or(&mut self, a: &Typed, b: &Typed) -> Typed {
        let (a_holds, b_holds, both_valid) =
            (self.holds(a), self.holds(b), self.and(a.valid, b.valid));
        let value = self.or(a_holds, b_holds);
        Typed {
            value,
            valid: self.or(both_valid, value),
            kind: Type::Bool,
        }
    }

    pub fn compare(&mut self, comparison: Comparison, a: &Typed, b: &Typed) -> Typed {
        let (binary, left, right, negated) = match comparison {
            Comparison::Equal => (Binary::Equal, a, b, false),
            Comparison::NotEqual => (Binary::Equal, a, b, true),
            Comparison::Less => (Binary::Less, a, b, false),
            Comparison::GreaterOrEqual => (Binary::Less, a, b, true),
            Comparison::Greater => (Binary::Less, b, a, false),
            Comparison::LessOrEqual => (Binary::Less, b, a, true),
        };
        let value = self.binary(binary, left.value, right.value);
        Typed {
            value: if negated { self.not(value) } else { value },
            valid: self.and(a.valid, b.valid),
            kind: Type::Bool,
        }
    }

    /// Dividing by zero gives NULL.
    pub fn arithmetic(&mut self, binary: Binary, a: &Typed, b: &Typed, kind: Type) -> Typed {
        let mut valid = self.and(a.valid, b.valid);
        if matches!(binary, Binary::Divide | Binary::Remainder) {
            let is_zero = self.binary(Binary::Equal, b.value, FALSE);
            let divides = self.not(is_zero);
            valid = self.and(valid, divides);
        }
        Typed {
            value: self.binary(binary, a.value, b.value),
            valid,
            kind,
        }
    }

    pub fn sign(&mut self, value: Node) -> Node {
        let mut positive = self.binary(Binary::Less, FALSE, value);
        let negative = self.binary(Binary::Less, value, FALSE);

        // NaN is greater than zero, and yet its sign is 0.
        if self.lane(value) == Lane::F64 {
            let nan = self.real(f64::NAN);
            let is_number = self.binary(Binary::Less, value, nan);
            positive = self.and(positive, is_number);
        }
        self.binary(Binary::Subtract, positive, negative)
    }

    /// `chosen` where `condition`, else `otherwise`.
    pub fn choose(
        &mut self,
        condition: Node,
        chosen: &Typed,
        otherwise: &Typed,
        kind: Type,
    ) -> Typed {
        let mut value = match (chosen.valid, otherwise.valid) {
            (FALSE, _) => otherwise.value,
            (_, FALSE) => chosen.value,
            _ => self.select(condition, chosen.value, otherwise.value),
        };
        if kind == Type::Real {
            value = self.widen(value, Lane::F64);
        }
        let valid = match (chosen.valid, otherwise.valid) {
            (valid, FALSE) => self.and(condition, valid),
            (TRUE, valid) => self.or(condition, valid),
            (chosen, otherwise) => self.select(condition, chosen, otherwise),
        };
        Typed { value, valid, kind }
    }

    /// `least` or `greatest`, which pass over NULL.
    pub fn extreme(&mut self, binary: Binary, a: &Typed, b: &Typed, kind: Type) -> Typed {
        let (a_or_b, b_or_a) = (
            self.choose(a.valid, a, b, kind.clone()),
            self.choose(b.valid, b, a, kind.clone()),
        );
        Typed {
            value: self.binary(binary, a_or_b.value, b_or_a.value),
            valid: self.or(a.valid, b.valid),
            kind,
        }
    }
}
