//! Comparing computed values with those that a pipeline expects.

use endlab_report::percent;
use endlab_table::{Error, Place, Result, Scalar};
use toml::Value;

use super::spec::{Expected, Pipeline};

const TRENDS: [&str; 2] = ["rising", "falling"];
const DIFFERENCES_SHOWN: usize = 12;

/// A computed value.
#[derive(Clone, Debug)]
pub enum Computed {
    Exact(Scalar),
    /// A percentage, which is compared at as many decimals as are written, and at least one.
    Share(Option<f64>),
    List(Vec<Computed>),
}

impl Computed {
    pub fn count(count: u64) -> Self {
        Self::Exact(Scalar::Int(count as i64))
    }

    /// As a table shows it.
    pub fn shown(&self) -> Scalar {
        match self {
            Self::Exact(value) => value.clone(),
            Self::Share(share) => {
                share.map_or(Scalar::Null, |share| Scalar::Real(percent(share, 2)))
            }
            Self::List(values) if values.is_empty() => Scalar::Null,
            Self::List(values) if values.len() == 1 => values[0].shown(),
            Self::List(values) => Scalar::Text(
                values
                    .iter()
                    .map(|value| value.shown().to_string())
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
        }
    }

    /// Whether a value is of the right type to be this one, so that a slip of type is not taken for a claim that fails.
    pub fn is_comparable_with(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::List(values), Value::String(trend))
                if values.len() > 1 && TRENDS.contains(&trend.as_str()) =>
            {
                true
            }
            (Self::List(values), Value::Array(others)) => values
                .iter()
                .zip(others)
                .all(|(a, b)| a.is_comparable_with(b)),
            (Self::List(values), _) => values.iter().all(|value| value.is_comparable_with(other)),
            (Self::Exact(Scalar::Null) | Self::Share(None), _) => true,
            (Self::Exact(Scalar::Bool(_)), _) => other.is_bool(),
            (Self::Exact(Scalar::Text(_)), _) => other.is_str(),
            _ => other.is_integer() || other.is_float(),
        }
    }

    /// As an error shows it: a percentage has more decimals than may have been expected of it.
    fn in_full(&self) -> String {
        match self {
            Self::Share(Some(share)) => percent(*share, 6).to_string(),
            Self::List(values) if !values.is_empty() => values
                .iter()
                .map(Self::in_full)
                .collect::<Vec<_>>()
                .join(", "),
            _ => self.shown().to_string(),
        }
    }

    pub fn is(&self, expected: &Value) -> bool {
        match (self, expected) {
            (Self::List(values), Value::String(trend))
                if values.len() > 1 && TRENDS.contains(&trend.as_str()) =>
            {
                values.windows(2).all(|pair| {
                    if trend == "rising" {
                        pair[0].shown() < pair[1].shown()
                    } else {
                        pair[0].shown() > pair[1].shown()
                    }
                })
            }
            (Self::List(values), Value::Array(expected)) => {
                values.len() == expected.len()
                    && values
                        .iter()
                        .zip(expected)
                        .all(|(value, expected)| value.is(expected))
            }
            (Self::List(values), _) => matches!(values.as_slice(), [only] if only.is(expected)),
            (Self::Share(Some(share)), Value::Integer(expected)) => {
                percent(*share, 1) == *expected as f64
            }
            (Self::Share(Some(share)), Value::Float(expected)) => {
                let decimals = expected
                    .to_string()
                    .split_once('.')
                    .map_or(1, |(_, decimals)| decimals.len().min(12));
                percent(*share, decimals as i32) == *expected
            }
            (Self::Exact(value), Value::Integer(expected)) => *value == Scalar::Int(*expected),
            (Self::Exact(value), Value::Float(expected)) => *value == Scalar::Real(*expected),
            (Self::Exact(value), Value::Boolean(expected)) => *value == Scalar::Bool(*expected),
            (Self::Exact(Scalar::Text(value)), Value::String(expected)) => value == expected,
            (Self::Exact(Scalar::Null) | Self::Share(None), Value::Array(nothing)) => {
                nothing.is_empty()
            }
            _ => false,
        }
    }
}

/// The comparisons of one run.
#[derive(Default)]
pub struct Checks {
    count: usize,
    differences: Vec<(String, Place)>,
}

impl Checks {
    /// Compares a value with what is expected of it, if anything is. `what` names the claim or the rule.
    pub fn compare(
        &mut self,
        pipeline: &Pipeline,
        what: impl FnOnce() -> String,
        computed: &Computed,
        expected: Option<&Expected>,
    ) {
        if let Some(expected) = expected {
            let difference = || {
                format!(
                    "{} is {}, but {} is expected",
                    what(),
                    computed.in_full(),
                    expected.get_ref()
                )
            };
            self.require(
                computed.is(expected.get_ref()),
                difference,
                pipeline.place(expected),
            );
        }
    }

    pub fn require(&mut self, holds: bool, difference: impl FnOnce() -> String, place: Place) {
        self.count += 1;
        self.differences
            .extend((!holds).then(|| (difference(), place)));
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// An error that names each difference, if there is one.
    pub fn verdict(&self, study: &str) -> Result<()> {
        let Some(((first, place), others)) = self.differences.split_first() else {
            return Ok(());
        };
        let listed = others
            .iter()
            .take(DIFFERENCES_SHOWN)
            .map(|(difference, place)| format!("line {}: {difference}\n", place.line()));
        let unlisted = others
            .len()
            .checked_sub(DIFFERENCES_SHOWN + 1)
            .map(|more| format!("and {} more\n", more + 1));
        let help = format!(
            "{}nothing of `{study}` was changed in the output folder",
            listed.chain(unlisted).collect::<String>()
        );
        Err(Error::failure(first).at(place.clone()).help(help))
    }
}
