//! What the type checker knows of a value.

use std::collections::BTreeSet;

use endlab_table::{Outcome, Scalar};
use rustc_hash::FxHashMap;

use crate::graph::{FALSE, Node, Range, TRUE};

/// DuckDB's type for a whole number. It raises an error where a result does not fit, so such rules are refused.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Width {
    /// A literal small enough to take the type of whatever it meets.
    SmallLiteral,
    /// What `sign` gives.
    Tiny,
    Int,
    Big,
}

impl Width {
    pub fn of_literal(value: i64) -> Self {
        if i8::try_from(value).is_ok() {
            Self::SmallLiteral
        } else {
            Self::of_column((value.into(), value.into()))
        }
    }

    /// The type of a column with this range.
    pub fn of_column(range: Range) -> Self {
        if Self::Int.holds(range) {
            Self::Int
        } else {
            Self::Big
        }
    }

    /// The type of a result: it is no literal any more.
    pub fn settled(self) -> Self {
        if self == Self::SmallLiteral {
            Self::Int
        } else {
            self
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Tiny => 8,
            Self::SmallLiteral | Self::Int => 32,
            Self::Big => 64,
        }
    }

    /// The type's least value, whose negation it does not hold.
    pub fn least(self) -> i128 {
        -(1 << (self.bits() - 1))
    }

    /// The least value of 64 bits is left out, so that every range can be negated.
    pub fn holds(self, (min, max): Range) -> bool {
        min >= self.least() && min > i64::MIN.into() && max < -self.least()
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Type {
    /// A bare NULL, which takes any type.
    Null,
    Bool,
    Int(Width),
    Real,
    /// A literal with a decimal point, which is exact in DuckDB until it meets a fraction column.
    Decimal,
    /// A text, as its code. `possible` lists the codes if they are few, and `fixed` says that the table defines them.
    Text {
        possible: Option<BTreeSet<i64>>,
        fixed: bool,
    },
}

impl Type {
    pub fn in_words(&self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Bool => "a condition",
            Self::Int(_) => "a whole number",
            Self::Real | Self::Decimal => "a fraction",
            Self::Text { .. } => "text",
        }
    }

    /// The type that holds both, if there is one.
    pub fn common(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Null, other) | (other, Self::Null) => other.clone(),
            (Self::Bool, Self::Bool) => Self::Bool,
            (Self::Int(a), Self::Int(b)) => Self::Int(*a.max(b)),
            (Self::Real, Self::Real | Self::Decimal | Self::Int(_))
            | (Self::Decimal | Self::Int(_), Self::Real) => Self::Real,
            (
                Self::Text {
                    possible: a,
                    fixed: a_fixed,
                },
                Self::Text {
                    possible: b,
                    fixed: b_fixed,
                },
            ) => Self::Text {
                possible: a.as_ref().zip(b.as_ref()).map(|(a, b)| a | b),
                fixed: *a_fixed && *b_fixed,
            },
            _ => return None,
        })
    }

    /// The value that a constant of this type stands for.
    pub fn scalar(&self, constant: i64, texts: &Texts) -> Scalar {
        match self {
            Self::Null => Scalar::Null,
            Self::Bool => Scalar::Bool(constant != 0),
            Self::Int(_) => Scalar::Int(constant),
            Self::Real | Self::Decimal => Scalar::Real(f64::from_bits(constant as u64)),
            Self::Text { .. } => Scalar::Text(texts.text(constant).to_owned()),
        }
    }
}

/// A value that may be NULL: `value` means nothing where `valid` is false.
#[derive(Clone, Debug)]
pub struct Typed {
    pub value: Node,
    pub valid: Node,
    pub kind: Type,
}

impl Typed {
    pub const NULL: Self = Self {
        value: FALSE,
        valid: FALSE,
        kind: Type::Null,
    };

    pub fn never_null(value: Node, kind: Type) -> Self {
        Self {
            value,
            valid: TRUE,
            kind,
        }
    }
}

/// Texts by code. The outcomes come first, so a batch's outcome codes need no translation.
#[derive(Clone)]
pub struct Texts {
    texts: Vec<String>,
    codes: FxHashMap<String, i64>,
}

impl Texts {
    pub fn new() -> Self {
        let mut texts = Self {
            texts: Vec::new(),
            codes: FxHashMap::default(),
        };
        Outcome::ALL
            .iter()
            .for_each(|outcome| _ = texts.code(outcome.name()));
        texts
    }

    pub fn code(&mut self, text: &str) -> i64 {
        if let Some(&code) = self.codes.get(text) {
            return code;
        }
        self.codes.insert(text.to_owned(), self.texts.len() as i64);
        self.texts.push(text.to_owned());
        self.texts.len() as i64 - 1
    }

    pub fn text(&self, code: i64) -> &str {
        self.texts.get(code as usize).map_or("", String::as_str)
    }

    pub fn up_to(&self, last: i64) -> &[String] {
        &self.texts[..=last as usize]
    }
}
