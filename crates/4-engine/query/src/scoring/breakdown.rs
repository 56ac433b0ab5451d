//! Breaking a score down by the values of one expression, or of several crossed.

use endlab_frames::{Matrix, MatrixCell, Score};
use endlab_rules::{Expression, Scope, split_list};
use endlab_table::{Result, Scalar, Text, square_name};
use serde::Serialize;

/// One of the expressions that rows are grouped by.
#[derive(Clone)]
pub struct GroupKey {
    /// The expression.
    pub expression: Expression,
    /// Whether the key's values are squares, which people know by name.
    pub is_square: bool,
}

impl GroupKey {
    /// Reads the keys of a breakdown: an expression, or several with commas between them.
    pub fn read_list(scope: &mut Scope, list: &Text) -> Result<Vec<Self>> {
        let mut keys = Vec::new();
        for item in split_list(list)? {
            let expression = scope.expression(&item)?;
            keys.push(Self {
                is_square: scope.is_square(&expression),
                expression,
            });
        }
        Ok(keys)
    }

    /// A value as people read it.
    fn shown(&self, value: &Scalar) -> Scalar {
        match *value {
            Scalar::Int(square @ 0..64) if self.is_square => {
                let file = square as i32 % 8 + 1;
                let rank = square as i32 / 8 + 1;
                Scalar::Text(square_name(file, rank))
            }
            _ => value.clone(),
        }
    }

    /// The SQL that gives the key's values as people read them.
    pub fn shown_sql(&self) -> String {
        let sql = &self.expression.sql;
        if self.is_square {
            return format!("chr(96 + file_of({sql})::INT) || rank_of({sql})");
        }
        sql.clone()
    }
}

/// Some keys, as a list in SQL.
pub fn list_sql(keys: &[GroupKey]) -> String {
    let items: Vec<_> = keys.iter().map(|key| key.expression.sql.as_str()).collect();
    items.join(", ")
}

/// A rule's score in each group of rows.
#[derive(Clone, Serialize)]
pub struct Breakdown {
    /// What makes the groups, as a list in SQL.
    pub by: String,
    /// The groups that have rows, in the order of their values.
    pub groups: Vec<GroupScore>,
    /// The expressions of that list.
    #[serde(skip)]
    pub keys: Vec<GroupKey>,
}

/// A rule's score on the rows that agree in all the keys of a breakdown.
#[derive(Clone, Serialize)]
pub struct GroupScore {
    /// What stands for the group in files: the value of its one key, or else its label.
    pub value: Scalar,
    /// The value of each key.
    pub values: Vec<Scalar>,
    /// The group's values as people read them, on one line.
    pub label: String,
    /// How many rows the group has.
    pub rows: u64,
    /// The cells of the group's confusion matrix that have rows.
    pub matrix: Vec<MatrixCell>,
    /// The score, unless the rule predicts nothing.
    #[serde(flatten, serialize_with = "Score::without_rows")]
    pub score: Option<Score>,
    /// The value of each key, as people read it.
    #[serde(skip)]
    pub shown: Vec<Scalar>,
}

impl GroupScore {
    pub(super) fn new(keys: &[GroupKey], matrix: Matrix, score: Score, is_scored: bool) -> Self {
        let pairs = keys.iter().zip(&matrix.key);
        let shown: Vec<_> = pairs.map(|(key, value)| key.shown(value)).collect();

        let words: Vec<_> = shown.iter().map(Scalar::to_string).collect();
        let label = words.join(", ");
        let value = match matrix.key.as_slice() {
            [only] => only.clone(),
            _ => Scalar::Text(label.clone()),
        };

        Self {
            value,
            values: matrix.key,
            label,
            rows: score.rows,
            matrix: matrix.cells,
            score: is_scored.then_some(score),
            shown,
        }
    }
}
