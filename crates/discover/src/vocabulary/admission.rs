//! Which definitions and features become terms.

use endlab_rules::Scope;
use endlab_table::{Column, Kind, OUTCOME, Outcome, Result, Role, Text};

use crate::error::SearchError;
use crate::list::rules::MAX_CONDITIONS;
use crate::list::term::{Definition, Extent, PLAIN, Term, Terms, TruthWords};
use crate::vocabulary::geometry;

const MAX_FEATURES: usize = 64;
/// A term and its negative must both fit a byte.
const LARGEST_TERM: i64 = 127;

/// Why a feature is no term.
#[derive(Debug, thiserror::Error)]
enum Objection {
    #[error("it uses `{column}`, which gives the answer away")]
    UsesAnswer { column: String },

    #[error("it uses `{column}`, which is not always a whole number or a truth")]
    UsesOtherKind { column: String },

    #[error("it is neither a whole number nor a condition")]
    GivesOtherKind,

    #[error("it hides more than {MAX_CONDITIONS} conditions")]
    HidesTooMuch,

    #[error("the limit is {MAX_FEATURES} features")]
    TooManyFeatures,

    #[error("it can pass the limit of ±{LARGEST_TERM}")]
    TooLarge,
}

impl Objection {
    fn to_column(used: &Column) -> Option<Self> {
        let column = used.name.clone();
        match (used.role, &used.kind) {
            (Role::Answer | Role::Depth, _) => Some(Self::UsesAnswer { column }),
            (_, Kind::Int(..) | Kind::Bool) if !used.nullable => None,
            _ => Some(Self::UsesOtherKind { column }),
        }
    }
}

/// Why a column cannot be given to a rule, if it cannot.
pub fn objection(column: &Column) -> Option<String> {
    Objection::to_column(column).map(|objection| objection.to_string())
}

/// The terms that a search may use.
#[derive(Clone)]
pub struct Vocabulary {
    pub(crate) terms: Terms,
    pub(crate) scope: Scope,
    pub(crate) columns: Vec<Column>,
}

impl Vocabulary {
    /// The terms that follow from the columns. `scope` has those columns, and any features.
    pub fn new(scope: &Scope, columns: &[Column]) -> Result<Self> {
        let may_lack_man = |column: &Column| {
            column.nullable && matches!(column.role, Role::Square(_) | Role::File(_))
        };
        if columns.iter().any(may_lack_man) {
            return Err(SearchError::MenDiffer.into());
        }

        let mut vocabulary = Self {
            terms: Terms::default(),
            scope: scope.clone(),
            columns: columns.to_vec(),
        };
        for definition in geometry::definitions(columns) {
            // On a huge board some distances are too large, and the search does without them.
            vocabulary.admit(definition)?;
        }
        Ok(vocabulary)
    }

    /// Adds a feature of the scope, or says why it cannot be a term.
    pub fn add_feature(&mut self, name: &Text) -> Result<Option<String>> {
        let objection = self.admit_feature(name)?;
        Ok(objection.map(|objection| objection.to_string()))
    }

    /// The columns that the terms need.
    pub fn inputs(&self) -> Vec<&Column> {
        let is_used = |column: &&Column| {
            let mut terms = self.terms.iter();
            terms.any(|term| term.expression.names.contains(&column.name))
        };
        self.columns.iter().filter(is_used).collect()
    }

    /// The outcomes that the table has.
    pub(crate) fn outcomes(&self) -> &'static [Outcome] {
        let column = self.columns.iter().find(|column| column.name == OUTCOME);
        match column.map(|column| &column.kind) {
            Some(Kind::Outcome(outcomes)) => outcomes,
            _ => &Outcome::ALL,
        }
    }

    fn admit_feature(&mut self, name: &Text) -> Result<Option<Objection>> {
        let feature = self.scope.feature(name)?;
        let name = name.as_str().to_lowercase();
        let to_a_column = self
            .scope
            .columns_of(&feature)
            .find_map(Objection::to_column);
        if to_a_column.is_some() {
            return Ok(to_a_column);
        }

        // A printed list stands alone, so it spells the feature out.
        let sql = self.scope.inlined(&feature)?;
        let hidden_conditions = self.scope.conditions_in(&sql)?;
        let with_null_as = |value| {
            if feature.nullable {
                format!("coalesce({sql}, {value})")
            } else {
                format!("({sql})")
            }
        };
        let definition = match feature.kind {
            Kind::Int(..) => Definition::number(with_null_as("0"), format!("`{name}`"), PLAIN),
            Kind::Bool => {
                let words = TruthWords {
                    yes: format!("`{name}` holds"),
                    no: format!("`{name}` does not hold"),
                };
                Definition::truth(&with_null_as("false"), words, PLAIN)
            }
            _ => return Ok(Some(Objection::GivesOtherKind)),
        };

        if hidden_conditions > MAX_CONDITIONS {
            return Ok(Some(Objection::HidesTooMuch));
        }
        if self.terms.iter().filter(|term| term.is_feature()).count() == MAX_FEATURES {
            return Ok(Some(Objection::TooManyFeatures));
        }
        self.admit(Definition {
            hidden_conditions,
            feature: Some(name),
            ..definition
        })
    }

    fn admit(&mut self, definition: Definition) -> Result<Option<Objection>> {
        let expression = self.scope.expression(&Text::new("term", &definition.sql))?;
        let extent = match expression.kind {
            Kind::Int(least, most) if -LARGEST_TERM <= least && most <= LARGEST_TERM => Extent {
                least: least as i16,
                most: most as i16,
            },
            _ => return Ok(Some(Objection::TooLarge)),
        };

        self.terms.push(Term {
            definition,
            expression,
            extent,
        });
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toy;

    fn objection_to(sql: &str) -> Option<String> {
        let mut vocabulary = toy::vocabulary();
        let name = Text::new("name", "mine");
        let sql = Text::new("sql", sql);
        vocabulary.scope.define(&name, &sql).unwrap();

        vocabulary.add_feature(&name).unwrap()
    }

    #[test]
    fn a_feature_may_not_use_the_answer() {
        assert_eq!(
            objection_to("outcome = 'draw'").unwrap(),
            "it uses `outcome`, which gives the answer away"
        );
    }

    #[test]
    fn a_feature_and_its_negative_must_fit_a_byte() {
        assert_eq!(objection_to("x + 119"), None);
        assert_eq!(objection_to("x - 128"), None);
        for sql in ["x + 120", "x - 129"] {
            assert_eq!(objection_to(sql).unwrap(), "it can pass the limit of ±127");
        }
    }

    #[test]
    fn a_feature_hides_no_more_conditions_than_a_rule_has() {
        let six = "x = 1 OR x = 2 OR x = 3 OR y = 1 OR y = 2 OR y = 3";

        assert_eq!(objection_to(six), None);
        assert_eq!(
            objection_to(&format!("{six} OR x = y")).unwrap(),
            "it hides more than 6 conditions"
        );
    }

    #[test]
    fn a_man_that_some_rows_lack_is_refused() {
        let columns = [Column::new("wp", Kind::Int(8, 55), Role::Square('P'), "").or_null()];

        let error = Vocabulary::new(&Scope::new(&columns, &[]), &columns).err();

        assert_eq!(error.unwrap().cause(), Some(&SearchError::MenDiffer));
    }
}
