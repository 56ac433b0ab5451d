//! Breaking a score down by the values of one expression, or of several crossed.

use endlab_report::Score;
use endlab_rules::{Expression, Outline, split_list};
use endlab_table::{Result, Role, Scalar, Text, square_name};

use crate::rule::MatrixCell;
use crate::selection::Selection;

/// One of the expressions that rows are grouped by.
#[derive(Clone)]
pub struct GroupKey {
    /// The expression.
    pub expression: Expression,
    /// Whether its values are squares, which people know by name.
    pub is_square: bool,
}

/// A rule's score in each group of rows.
pub struct Breakdown {
    /// What makes the groups.
    pub keys: Vec<GroupKey>,
    /// The groups that have rows, in the order of their values.
    pub groups: Vec<Group>,
}

/// The rows that agree in all the keys of a breakdown.
pub struct Group {
    /// The value of each key.
    pub values: Vec<Scalar>,
    /// The cells that have rows.
    pub matrix: Vec<MatrixCell>,
    /// The rule's score on those.
    pub score: Score,
}

impl Selection {
    /// Reads the keys of a breakdown: an expression, or several with commas between them.
    pub(crate) fn group_keys(&mut self, text: &Text) -> Result<Vec<GroupKey>> {
        let mut keys = Vec::new();
        for item in split_list(text)? {
            let expression = self.scope.expression(&item)?;
            let is_square = match self.scope.outline(&expression) {
                Outline::Column(name) => self
                    .source
                    .column(&name)
                    .is_some_and(|column| matches!(column.role, Role::Square(_))),
                Outline::Call(name) => name == "square" || name == "sq",
                Outline::Other => false,
            };
            keys.push(GroupKey {
                expression,
                is_square,
            });
        }
        Ok(keys)
    }
}

impl GroupKey {
    /// A value as people read it.
    pub fn shown(&self, value: &Scalar) -> Scalar {
        match *value {
            Scalar::Int(square @ 0..64) if self.is_square => {
                Scalar::Text(square_name(square as i32 % 8 + 1, square as i32 / 8 + 1))
            }
            _ => value.clone(),
        }
    }

    /// The SQL that gives what [`GroupKey::shown`] does.
    pub fn shown_sql(&self) -> String {
        let sql = &self.expression.sql;
        if self.is_square {
            format!("chr(96 + file_of({sql})::INT) || rank_of({sql})")
        } else {
            sql.clone()
        }
    }
}

impl Breakdown {
    /// The keys, as a list in SQL.
    pub fn by(&self) -> String {
        let keys: Vec<_> = self
            .keys
            .iter()
            .map(|key| key.expression.sql.as_str())
            .collect();
        keys.join(", ")
    }

    /// A group's values as people read them.
    pub fn shown(&self, group: &Group) -> Vec<Scalar> {
        self.keys
            .iter()
            .zip(&group.values)
            .map(|(key, value)| key.shown(value))
            .collect()
    }

    /// The same on one line.
    pub fn label(&self, group: &Group) -> String {
        let values: Vec<_> = self.shown(group).iter().map(Scalar::to_string).collect();
        values.join(", ")
    }

    /// What stands for a group in files: the value of its one key, or else its label.
    pub fn value(&self, group: &Group) -> Scalar {
        match group.values.as_slice() {
            [value] => value.clone(),
            _ => Scalar::Text(self.label(group)),
        }
    }
}
