//! The columns that a reader or a dataset gives.

use std::collections::BTreeSet;

use endlab_rules::Expression;
use endlab_table::{ArrayRef, Column, Result, Role};

use crate::pass::Evaluated;
use crate::query::Query;
use crate::selection::{Feature, Selection};

/// A column to give.
#[derive(Clone)]
pub struct Projected {
    pub column: Column,
    /// Its expression, if it is a feature.
    pub expression: Option<Expression>,
}

/// The columns that have been asked for so far.
pub struct Projection {
    /// The relation's columns to give besides the default ones, and the features that are used.
    pub used: BTreeSet<String>,
    features: Vec<Projected>,
}

impl Projection {
    /// The default columns, and those that the selection names.
    pub fn new(query: &Query, selection: &Selection) -> Result<Self> {
        let named = query.relation().find_columns(&selection.columns)?;

        Ok(Self {
            used: named.iter().map(|column| column.name.clone()).collect(),
            features: Vec::new(),
        })
    }

    /// Makes a feature a column, and with it the columns that it is made from.
    pub fn add_feature(&mut self, query: &mut Query, feature: &Feature) -> Result<()> {
        let expression = query.scope.feature(&feature.name)?;
        self.used.extend(expression.names.iter().cloned());

        let name = feature.name.as_str().to_lowercase();
        let meaning = match feature.meaning.as_str() {
            "" => &expression.sql,
            meaning => meaning,
        };
        let mut column = Column::new(name, expression.kind.clone(), Role::Detail, meaning);
        column.nullable = expression.nullable;

        self.features.push(Projected {
            column,
            expression: Some(expression),
        });
        Ok(())
    }

    /// The relation's own columns, and then the features.
    pub fn columns(&self, query: &Query) -> Vec<Projected> {
        let mut columns = Vec::new();

        for column in query.relation().columns() {
            if column.by_default || self.used.contains(&column.name) {
                columns.push(Projected {
                    column: column.clone(),
                    expression: None,
                });
            }
        }
        columns.extend(self.features.iter().cloned());
        columns
    }
}

/// Some projected columns, as a pass must be asked for them.
#[derive(Default)]
pub struct Wanted {
    /// First those of `names`, and then those of `expressions`.
    pub columns: Vec<Column>,
    pub names: Vec<String>,
    pub expressions: Vec<Expression>,
}

impl Wanted {
    /// `projected` must have the relation's own columns first.
    pub fn of(projected: Vec<Projected>) -> Self {
        let mut wanted = Self::default();

        for Projected { column, expression } in projected {
            match expression {
                Some(expression) => wanted.expressions.push(expression),
                None => wanted.names.push(column.name.clone()),
            }
            wanted.columns.push(column);
        }
        wanted
    }

    /// An array for each of the columns.
    pub fn arrays(&self, batch: &Evaluated) -> Vec<ArrayRef> {
        let own = self.names.iter().map(|name| batch.array(name));
        own.chain(batch.evaluation.columns.iter().cloned())
            .collect()
    }
}
