//! Which definitions and features become terms.

use endlab_query::FeatureWords;
use endlab_rules::Scope;
use endlab_table::{Column, Kind, Result, Role, Text};

use crate::error::SearchError;
use crate::list::rules::MAX_CONDITIONS;
use crate::list::term::{Definition, Extent, PLAIN, Term, TermId};
use crate::vocabulary::men::Mirror;
use crate::vocabulary::{geometry, ideas};

/// The most ideas that a vocabulary can have before its zones. A card keeps a set of ideas in one `u128`.
const MAX_IDEAS: usize = u128::BITS as usize - crate::card::MOST_ZONES;

pub const MAX_FEATURES: usize = 64;
/// A term and its negative must both fit a byte.
pub const LARGEST_TERM: i64 = 127;

/// Why a column cannot be given to a rule, if it cannot.
pub fn objection(column: &Column) -> Option<String> {
    let fault = match (column.role, &column.kind) {
        (Role::Answer | Role::Depth, _) => "gives the answer away",
        (_, Kind::Int(..) | Kind::Bool) if !column.nullable => return None,
        _ => "is not always a whole number or a truth",
    };
    Some(format!("it uses `{}`, which {fault}", column.name))
}

/// What a user's feature says: a truth, or else a number.
pub fn user_definition(name: &str, sql: &str, is_truth: bool, words: &FeatureWords) -> Definition {
    let denial = match &words.if_true {
        Some(yes) => format!("it is not so that {yes}"),
        None => format!("`{name}` does not hold"),
    };
    let yes = words.if_true.clone().unwrap_or(format!("`{name}` holds"));
    let no = words.if_false.clone().unwrap_or(denial);
    let definition = match is_truth {
        true => Definition::truth(sql, yes, no, PLAIN),
        false => Definition::number(sql, format!("`{name}`"), PLAIN),
    };

    match (words.meaning.trim_end_matches('.'), &words.if_true) {
        ("", _) => definition,
        (meaning, Some(_)) => definition.defined_by(&format!("{meaning}.")),
        (meaning, None) => definition.defined_by(&format!("`{name}`: {meaning}.")),
    }
}

/// Which terms a vocabulary starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermStyle {
    /// What a player would count.
    Counts,
    /// Terms that count as a player does, and have the same values in a position and its mirror
    /// image.
    MirroredCounts,
    /// What a coach would name. Each is true or false, and none tells left from right.
    Ideas,
}

/// The terms that a search may use.
#[derive(Clone)]
pub struct Vocabulary {
    pub terms: Vec<Term>,
    pub scope: Scope,
    pub columns: Vec<Column>,
    style: TermStyle,
}

impl Vocabulary {
    /// The terms that follow from the columns. `scope` has those columns, and any features.
    pub fn new(scope: &Scope, columns: &[Column], style: TermStyle) -> Result<Self> {
        let may_lack_man = |column: &Column| {
            column.nullable && matches!(column.role, Role::Square(_) | Role::File(_))
        };
        if columns.iter().any(may_lack_man) {
            return Err(SearchError::MenDiffer.into());
        }

        let mut vocabulary = Self {
            terms: Vec::new(),
            scope: scope.clone(),
            columns: columns.to_vec(),
            style,
        };
        let definitions = match style {
            TermStyle::Counts => geometry::definitions(columns, None),
            TermStyle::MirroredCounts => geometry::definitions(columns, Mirror::of(columns)),
            TermStyle::Ideas => ideas::definitions(columns),
        };
        for definition in definitions {
            // On a huge board some distances are too large, and the search does without them.
            vocabulary.admit(definition)?;
        }
        Ok(vocabulary)
    }

    /// Keeps as many ideas as a card can choose from: the user's, and the plainest of the others.
    pub fn keep_most_ideas(&mut self) -> Result<(), SearchError> {
        if self.terms[1..].is_empty() {
            return Err(SearchError::NoIdeas);
        }

        let is_feature = |id: &TermId| self.terms[*id].is_feature();
        let (features, mut kept): (Vec<_>, Vec<_>) = (0..self.terms.len()).partition(is_feature);

        kept.sort_by_key(|&id| self.terms[id].definition.obscurity);
        kept.truncate(MAX_IDEAS - features.len());
        kept.sort();
        kept.extend(features);
        self.keep(&kept);
        Ok(())
    }

    /// Keeps only some of the terms, numbered anew.
    pub fn keep(&mut self, kept: &[TermId]) {
        self.terms = kept.iter().map(|&id| self.terms[id].clone()).collect();
    }

    /// The columns that the terms need.
    pub fn inputs(&self) -> Vec<&Column> {
        let is_used = |column: &&Column| {
            let mut terms = self.terms.iter();
            terms.any(|term| term.expression.names.contains(&column.name))
        };
        self.columns.iter().filter(is_used).collect()
    }

    /// Adds a feature of the scope, or says why it cannot be a term.
    pub fn add_feature(&mut self, name: &Text, words: &FeatureWords) -> Result<Option<String>> {
        let feature = self.scope.feature(name)?;
        let name = name.as_str().to_lowercase();
        if let Some(objection) = self.scope.columns_of(&feature).find_map(objection) {
            return Ok(Some(objection));
        }

        // A printed list stands alone, so it spells the feature out.
        let sql = self.scope.inlined(&feature)?;
        let is_card = self.style == TermStyle::Ideas;
        // An idea is learnt once, so it counts as one condition whatever is in it.
        let hidden_conditions = match is_card {
            true => 0,
            false => self.scope.conditions_in(&sql)?,
        };
        let with_null_as = |value| {
            if feature.nullable {
                format!("coalesce({sql}, {value})")
            } else {
                format!("({sql})")
            }
        };
        let definition = match feature.kind {
            Kind::Bool => user_definition(&name, &with_null_as("false"), true, words),
            Kind::Int(..) if is_card => return Ok(Some("a card names only conditions".to_owned())),
            Kind::Int(..) => user_definition(&name, &with_null_as("0"), false, words),
            _ => return Ok(Some("it is neither a whole number nor a condition".into())),
        };

        if hidden_conditions > MAX_CONDITIONS {
            return Ok(Some(format!(
                "it hides more than {MAX_CONDITIONS} conditions"
            )));
        }
        if self.terms.iter().filter(|term| term.is_feature()).count() == MAX_FEATURES {
            return Ok(Some(format!("the limit is {MAX_FEATURES} features")));
        }
        self.admit(Definition {
            hidden_conditions,
            feature: Some(name),
            ..definition
        })
    }

    /// Adds a term, or says why it cannot be one.
    pub fn admit(&mut self, definition: Definition) -> Result<Option<String>> {
        let expression = self.scope.expression(&Text::new("term", &definition.sql))?;
        let extent = match expression.kind {
            Kind::Int(least, most) if -LARGEST_TERM <= least && most <= LARGEST_TERM => Extent {
                least: least as i16,
                most: most as i16,
            },
            _ => return Ok(Some(format!("it can pass the limit of ±{LARGEST_TERM}"))),
        };

        let is_formula = self.style != TermStyle::Ideas && !definition.sql.contains("CASE");
        let function = match &definition.feature {
            // The user's name for it may be a keyword.
            Some(name) => Some(format!("feature_{name}")),
            None => (!is_formula).then(|| format!("term_{}", self.terms.len())),
        };

        self.terms.push(Term {
            function,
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

        vocabulary
            .add_feature(&name, &FeatureWords::default())
            .unwrap()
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

        let error = Vocabulary::new(&Scope::new(&columns, &[]), &columns, TermStyle::Counts).err();

        assert_eq!(error.unwrap().cause(), Some(&SearchError::MenDiffer));
    }
}
