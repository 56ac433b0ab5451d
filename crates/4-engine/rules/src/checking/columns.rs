//! A table's columns as typed values.

use std::collections::BTreeSet;

use endlab_table::{Column, Kind, Reading};

use crate::error::RuleError;

use crate::checking::texts::Texts;
use crate::checking::types::{Choices, Type, Typed, Width};
use crate::graph::bounds::Bounds;
use crate::graph::nodes::Graph;
use crate::graph::operation::{ColumnIndex, TRUE};

/// Adds a column to the graph.
pub fn lower_column(
    graph: &mut Graph,
    texts: &mut Texts,
    index: ColumnIndex,
    column: &Column,
) -> Result<Typed, RuleError> {
    let kind = match column.reading {
        Reading::Plain | Reading::MostlyNumbers => type_of(&column.kind, texts),
        Reading::BigInt => Type::Int(Width::Big),
        Reading::Single => Type::Single,
        Reading::Decimal(digits) => Type::Decimal(digits),
        Reading::Never(reason) => {
            let name = column.name.clone();
            return Err(RuleError::UnusableColumn { name, reason });
        }
    };

    let value = match (&column.kind, kind.codes()) {
        (Kind::Real, _) => graph.real_column(index),
        (Kind::Bool, _) => graph.int_column(index, Bounds::TRUTH),
        (&Kind::Int(min, max), _) => graph.int_column(index, Bounds::new(min, max)),
        (_, Some(codes)) => graph.int_column(index, bounds_of(codes)),
        // Free texts get their codes as a batch is read.
        (_, None) => graph.int_column(index, Bounds::new(0, i32::MAX)),
    };
    let valid = if column.nullable {
        graph.present(index)
    } else {
        TRUE
    };

    Ok(Typed { value, valid, kind })
}

fn type_of(kind: &Kind, texts: &mut Texts) -> Type {
    match kind {
        Kind::Int(min, max) => Type::Int(Width::of_column(Bounds::new(*min, *max))),
        Kind::Bool => Type::Bool,
        Kind::Real => Type::Real,
        Kind::Text => Type::Text(Choices::Any),
        Kind::Outcome(outcomes) => {
            let codes = outcomes.iter().map(|&outcome| outcome as i64).collect();
            Type::Text(Choices::Defined(codes))
        }
        Kind::Label(labels) => {
            let codes = labels.iter().map(|label| texts.code(label)).collect();
            // The bounds of a column of one label reach one code further, which needs a text.
            texts.code("");
            Type::Text(Choices::Defined(codes))
        }
    }
}

fn bounds_of(codes: &BTreeSet<i64>) -> Bounds {
    let first = codes.first().copied().unwrap_or(0);
    let last = codes.last().copied().unwrap_or(0);
    Bounds::new(first, last)
}
