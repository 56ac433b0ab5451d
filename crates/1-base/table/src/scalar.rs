//! A single value, for wherever a whole batch would be too much: a group, a verdict, a figure.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Outcome;

/// One value of any column. Values compare and sort as they do in DuckDB.
///
/// ```
/// use endlab_table::Scalar;
///
/// assert_eq!(Scalar::Int(2), Scalar::Real(2.0));
/// assert!(Scalar::Int(2) < Scalar::Null);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scalar {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A fraction.
    Real(f64),
    /// A text, a label or an outcome.
    Text(String),
}

impl Scalar {
    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    /// The whole number, if it is one. True is 1 and false is 0.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    /// The text, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The outcome, if it names one.
    pub fn as_outcome(&self) -> Option<Outcome> {
        match self {
            Self::Text(name) => Outcome::from_name(name),
            _ => None,
        }
    }

    /// The value as an SQL literal.
    pub fn to_sql(&self) -> String {
        match self {
            Self::Text(text) => format!("'{}'", text.replace('\'', "''")),
            other => other.to_string(),
        }
    }

    fn sort_group(&self) -> SortGroup {
        match self {
            Self::Bool(_) => SortGroup::Bools,
            Self::Int(_) | Self::Real(_) => SortGroup::Numbers,
            Self::Text(_) => SortGroup::Texts,
            Self::Null => SortGroup::Nulls,
        }
    }
}

/// The order of values of different types. As in DuckDB's `ORDER BY`, NULL comes last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortGroup {
    Bools,
    Numbers,
    Texts,
    Nulls,
}

impl Ord for Scalar {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            // Not as floats, which cannot tell large neighbours apart.
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => match (self.as_number(), other.as_number()) {
                // Adding zero turns -0 into 0, which `total_cmp` would otherwise put after it.
                (Some(a), Some(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
                _ => self.sort_group().cmp(&other.sort_group()),
            },
        }
    }
}

impl PartialOrd for Scalar {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Scalar {}

impl From<Outcome> for Scalar {
    fn from(outcome: Outcome) -> Self {
        Self::Text(outcome.name().to_owned())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.pad("NULL"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// A count with commas between its thousands.
///
/// ```
/// assert_eq!(endlab_table::with_commas(1_002_030), "1,002,030");
/// ```
pub fn with_commas(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

/// A percentage with one decimal, or with as many more as keep it from reading as 0 or 100.
///
/// ```
/// assert_eq!(endlab_table::share_in_words(67.168), "67.2%");
/// assert_eq!(endlab_table::share_in_words(99.9941), "99.99%");
/// assert_eq!(endlab_table::share_in_words(100.0), "100%");
/// ```
pub fn share_in_words(share: f64) -> String {
    let is_extreme = |share: f64| share == 0.0 || share == 100.0;
    if is_extreme(share) {
        return format!("{share}%");
    }

    let mut roundings = (1..).map(|decimals| format!("{share:.decimals$}"));
    let rounded = roundings.find(|text| !text.parse().is_ok_and(is_extreme));
    rounded.unwrap_or_default() + "%"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_and_fractions_sort_together_and_null_last() {
        let ascending = [
            Scalar::Bool(true),
            Scalar::Int(-1),
            Scalar::Real(0.5),
            Scalar::Int(1),
            Scalar::Text("0".to_owned()),
            Scalar::Null,
        ];

        assert!(ascending.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn zero_has_no_sign_and_large_neighbours_differ() {
        assert_eq!(Scalar::Real(-0.0), Scalar::Int(0));
        assert!(Scalar::Int(i64::MAX - 1) < Scalar::Int(i64::MAX));
    }

    #[test]
    fn sql_doubles_a_quote_within_a_text() {
        assert_eq!(Scalar::Text("Uri's".to_owned()).to_sql(), "'Uri''s'");
        assert_eq!(Scalar::Null.to_sql(), "NULL");
    }

    #[test]
    fn commas_start_at_a_thousand() {
        assert_eq!([0, 999, 1000].map(with_commas), ["0", "999", "1,000"]);
    }
}
