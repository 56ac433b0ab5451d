//! The pipeline format, version 1. `docs/pipelines.md` describes each key.

use std::fmt;
use std::sync::Arc;

use endlab_store::check_folder_name;
use endlab_table::{Error, Place, Result, Source, Text};
use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::malformed::malformed;
use crate::AuditedRule;

pub const FORMAT: i64 = 1;
pub const MAX_BYTES: usize = 4 << 20;

/// A string and where it is written.
pub type Written = Spanned<String>;
pub type Expected = Spanned<toml::Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// Checked by [`Version`].
    #[serde(rename = "format")]
    _format: Option<i64>,
    name: Option<Written>,
    pub title: Option<String>,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub features: Features,
    #[serde(default)]
    pub dataset: Vec<DatasetSpec>,
    #[serde(default)]
    pub rule: Vec<RuleSpec>,
    #[serde(default)]
    pub claim: Vec<ClaimSpec>,
    #[serde(default)]
    pub map: Vec<MapSpec>,
    #[serde(default)]
    pub chart: Vec<ChartSpec>,
    #[serde(default)]
    pub explorer: Vec<ExplorerSpec>,
}

pub type Features = IndexMap<Written, Spanned<TextOr<FeatureSpec>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureSpec {
    sql: Written,
    #[serde(default)]
    meaning: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DatasetSpec {
    pub name: Written,
    #[serde(default)]
    pub description: String,
    pub table: List,
    pub table_column: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    #[serde(default)]
    pub canonical: bool,
    #[serde(default)]
    pub moves: bool,
    pub columns: Option<List>,
    pub partition_by: Option<List>,
    pub report_where: Option<Written>,
    pub occurrences: Option<Written>,
    pub breakdowns: Option<List>,
    #[serde(default)]
    pub features: Features,
    #[serde(default)]
    pub lookups: IndexMap<Written, LookupSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookupSpec {
    pub column: Written,
    pub table: Option<List>,
    #[serde(default)]
    pub at: IndexMap<Written, Written>,
    pub meaning: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleSpec {
    pub name: Written,
    pub title: Option<String>,
    #[serde(default)]
    pub description: String,
    pub dataset: Option<Written>,
    pub sql: Written,
    pub predicts: Option<List>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub breakdowns: Option<List>,
    pub wrong_at: Option<List>,
    #[serde(default)]
    pub expect: RuleExpectations,
    pub search: Option<SearchSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchSpec {
    pub max_rules: Option<Spanned<u32>>,
    pub budget: Option<Spanned<u32>>,
    pub repair: Option<Written>,
    pub features: Option<List>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub words: Option<Written>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleExpectations {
    pub rows: Option<Expected>,
    pub fires: Option<Expected>,
    pub wrong: Option<Expected>,
    pub missed: Option<Expected>,
    pub accuracy: Option<Expected>,
    pub baseline: Option<Expected>,
    pub precision: Option<Expected>,
    pub coverage: Option<Expected>,
    /// Rows, by verdict and then by outcome.
    #[serde(default)]
    pub matrix: IndexMap<Written, IndexMap<Written, Expected>>,
    #[serde(default)]
    pub accuracy_by: IndexMap<Written, Expected>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimSpec {
    pub statement: Written,
    #[serde(default)]
    pub note: String,
    pub dataset: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub position: Option<Written>,
    pub holds: Option<Written>,
    pub tolerance: Option<f64>,
    pub show: Option<List>,
    #[serde(default)]
    pub line: bool,
    #[serde(default)]
    pub expect: ClaimExpectations,
    #[serde(default)]
    pub figure: Vec<FigureSpec>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimExpectations {
    pub verdict: Option<Expected>,
    pub rows: Option<Expected>,
    pub exceptions: Option<Expected>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FigureSpec {
    pub label: Written,
    pub dataset: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub position: Option<Written>,
    pub count: Option<Written>,
    pub percent: Option<Written>,
    pub max: Option<Written>,
    pub min: Option<Written>,
    pub values: Option<Written>,
    pub by: Option<Written>,
    pub expect: Option<Expected>,
    pub claimed: Option<Expected>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapSpec {
    pub title: Written,
    #[serde(default)]
    pub note: String,
    pub dataset: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub man: Written,
    pub value: Option<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChartSpec {
    pub title: Written,
    #[serde(default)]
    pub note: String,
    pub dataset: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub percent: Written,
    pub x: Written,
    pub y: Option<Written>,
    pub series: Option<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExplorerSpec {
    pub title: Written,
    #[serde(default)]
    pub note: String,
    pub dataset: Option<Written>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub rules: Option<List>,
    pub man: Option<Written>,
    pub position: Option<Written>,
}

/// A string, or a list of them.
pub type List = Spanned<TextOr<Vec<Written>>>;

/// A value with a short form. Serde's untagged enums would lose the places within it.
pub enum TextOr<T> {
    Text(String),
    Long(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(std::marker::PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = TextOr<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("text in quotes")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(TextOr::Text(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(list)).map(TextOr::Long)
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(table)).map(TextOr::Long)
            }
        }
        deserializer.deserialize_any(Either(std::marker::PhantomData))
    }
}

/// Read first, since a later format may have keys that this one would refuse.
#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<i64>>,
}

/// A pipeline file.
pub struct Pipeline {
    pub(crate) name: Text,
    pub(crate) source: Arc<Source>,
    pub(crate) spec: Spec,
    /// Reads a file that the pipeline names.
    pub(crate) beside: Beside,
}

pub type Beside = Box<dyn Fn(&str) -> Result<Source> + Sync>;

/// What a pipeline defines for one dataset.
#[derive(Default)]
pub struct Definitions {
    /// Names and their SQL. A rule may be named by later ones, so each is a feature too.
    pub features: Vec<(Text, Text)>,
    /// The rules.
    pub rules: Vec<AuditedRule>,
    /// The names of the columns that only a run of the pipeline has.
    pub lookups: Vec<Text>,
}

/// A feature's name, SQL and meaning.
pub type Feature = (Text, Text, String);

impl Pipeline {
    /// Reads a pipeline's text. It is named `default_name` unless it names itself.
    pub fn parse(source: Source, default_name: &str, beside: Beside) -> Result<Self> {
        let source = Arc::new(source);
        let place = |span| Place {
            source: source.clone(),
            span,
        };
        let malformed = |error| malformed(&source, &error);
        if let Some(format) = toml::from_str::<Version>(&source.text)
            .map_err(malformed)?
            .format
            .filter(|format| *format.get_ref() != FORMAT)
        {
            let error = Error::bad_input(format!(
                "this pipeline has format {}, and this endlab reads format {FORMAT}",
                format.get_ref()
            ));
            return Err(error
                .at(place(format.span()))
                .help(if *format.get_ref() > FORMAT {
                    "upgrade endlab"
                } else {
                    "write format = 1"
                }));
        }
        let spec: Spec = toml::from_str(&source.text).map_err(malformed)?;
        let plain = |letter: char| {
            if letter.is_ascii_alphanumeric() || letter == '_' {
                letter
            } else {
                '-'
            }
        };
        let name = match &spec.name {
            Some(name) => Text::written_at(place(name.span()), name.get_ref()),
            None => Text::new(
                "the file's name",
                default_name
                    .chars()
                    .map(plain)
                    .collect::<String>()
                    .trim_start_matches(['-', '_']),
            ),
        };
        Ok(Self {
            name,
            source,
            spec,
            beside,
        })
    }

    /// The study's name, checked.
    pub fn name(&self) -> Result<&str> {
        check_folder_name(&self.name).map(|()| self.name.as_str())
    }

    pub(crate) fn place<T>(&self, spanned: &Spanned<T>) -> Place {
        Place {
            source: self.source.clone(),
            span: spanned.span(),
        }
    }

    pub(crate) fn text(&self, written: &Written) -> Text {
        Text::written_at(self.place(written), written.get_ref())
    }

    pub(crate) fn list<'a>(&self, list: impl Into<Option<&'a List>>) -> Vec<Text> {
        let Some(list) = list.into() else {
            return Vec::new();
        };
        match list.get_ref() {
            TextOr::Text(text) => vec![Text::written_at(self.place(list), text)],
            TextOr::Long(items) => items.iter().map(|item| self.text(item)).collect(),
        }
    }

    pub(crate) fn features(&self, features: &Features) -> Vec<Feature> {
        let feature =
            |(name, feature): (&Written, &Spanned<TextOr<FeatureSpec>>)| match feature.get_ref() {
                TextOr::Text(sql) => (
                    self.text(name),
                    Text::written_at(self.place(feature), sql),
                    String::new(),
                ),
                TextOr::Long(FeatureSpec { sql, meaning }) => {
                    (self.text(name), self.text(sql), meaning.clone())
                }
            };
        features.iter().map(feature).collect()
    }

    /// The features of a dataset: the shared ones that it does not define anew, then its own.
    pub(crate) fn features_of(&self, dataset: Option<&DatasetSpec>) -> Vec<Feature> {
        let own = dataset
            .map(|dataset| self.features(&dataset.features))
            .unwrap_or_default();
        let mut all = self.features(&self.spec.features);
        all.retain(|(shared, ..)| {
            own.iter()
                .all(|(name, ..)| !name.as_str().eq_ignore_ascii_case(shared.as_str()))
        });
        all.into_iter().chain(own).collect()
    }

    /// The rules of a dataset. A rule that names none belongs to the first.
    fn rules_of<'a>(
        &'a self,
        dataset: Option<&'a DatasetSpec>,
    ) -> impl Iterator<Item = &'a RuleSpec> {
        let first = self.spec.dataset.first().map(|first| &first.name);
        self.spec.rule.iter().filter(move |rule| {
            match dataset.zip(rule.dataset.as_ref().or(first)) {
                Some((dataset, named)) => {
                    named.get_ref().eq_ignore_ascii_case(dataset.name.get_ref())
                }
                None => true,
            }
        })
    }

    /// The names of a dataset's features, rules and lookups.
    pub(crate) fn own_names(&self, dataset: &DatasetSpec) -> Vec<Text> {
        let features = self
            .features_of(Some(dataset))
            .into_iter()
            .map(|(name, ..)| name);
        let rules = self
            .rules_of(Some(dataset))
            .map(|rule| self.column_of(rule));
        let lookups = dataset.lookups.keys().map(|name| self.text(name));
        features.chain(rules).chain(lookups).collect()
    }

    /// What the first dataset on a table defines, or else the first of all, for use outside the study.
    pub fn definitions(&self, is_table: impl Fn(&str) -> bool) -> Definitions {
        let is_on_table = |dataset: &&DatasetSpec| {
            self.list(&dataset.table)
                .iter()
                .any(|name| is_table(name.as_str()))
        };
        let dataset = self
            .spec
            .dataset
            .iter()
            .find(is_on_table)
            .or(self.spec.dataset.first());

        let features = self
            .features_of(dataset)
            .into_iter()
            .map(|(name, sql, _)| (name, sql));
        let verdicts = self
            .rules_of(dataset)
            .map(|rule| (self.column_of(rule), self.text(&rule.sql)));
        let audited = |rule: &RuleSpec| AuditedRule {
            name: rule.name.get_ref().clone(),
            sql: self.text(&rule.sql),
            predicts: self.list(&rule.predicts),
            own_filter: rule.filter.as_ref().map(|filter| self.text(filter)),
        };
        let lookups = dataset
            .iter()
            .flat_map(|dataset| dataset.lookups.keys().chain(&dataset.table_column));
        Definitions {
            features: features.chain(verdicts).collect(),
            rules: self.rules_of(dataset).map(audited).collect(),
            lookups: lookups.map(|name| self.text(name)).collect(),
        }
    }

    /// The column of a rule's verdicts: its name, with `_` for whatever cannot stand in a column's.
    pub(crate) fn column_of(&self, rule: &RuleSpec) -> Text {
        let words = rule
            .name
            .get_ref()
            .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty());
        let name: String = words
            .collect::<Vec<_>>()
            .join("_")
            .to_lowercase()
            .chars()
            .take(56)
            .collect();
        let text = |name: &str| Text::written_at(self.place(&rule.name), name);
        if endlab_rules::check_name(&text(&name)).is_ok() {
            text(&name)
        } else {
            text(&format!("rule_{name}"))
        }
    }
}
