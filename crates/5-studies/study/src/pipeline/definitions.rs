//! The names that a pipeline defines for a dataset: its features and its rules.

use endlab_query::{Feature, FeatureWords, Rule};
use endlab_rules::check_name;
use endlab_table::Text;

use super::file::Pipeline;
use super::spec::{DatasetSpec, Features, RuleSpec, Written, one_line};
use super::text_or::TextOr;

/// A rule's column is cut to so many letters, which leaves room for a prefix.
const LONGEST_COLUMN: usize = 56;

/// What a pipeline defines for one dataset, for use outside the study.
#[derive(Default)]
pub struct Definitions {
    /// The file's features. A rule may be named by others, so each is a feature too.
    pub features: Vec<Feature>,
    /// The file's rules.
    pub rules: Vec<FileRule>,
    /// The names of the columns that only a run of the pipeline has.
    pub reserved_names: Vec<Text>,
}

/// A rule of a pipeline.
#[derive(Clone)]
pub struct FileRule {
    /// The rule.
    pub rule: Rule,
    /// The rule's own `where`.
    pub filter: Option<Text>,
}

impl Pipeline {
    /// What the first dataset on a table defines, or else the first of all. `is_table` is asked of
    /// each name in a dataset's `table`.
    pub fn definitions(&self, is_table: impl Fn(&Text) -> bool) -> Definitions {
        let datasets = &self.spec.dataset;
        let is_on_table = |dataset: &&DatasetSpec| self.list(&dataset.table).iter().any(&is_table);
        let dataset = datasets.iter().find(is_on_table).or(datasets.first());

        let mut definitions = Definitions::default();
        for feature in self.features_of(dataset) {
            // An export's column is described by its SQL, wherever that came from.
            let meaning = String::new();
            definitions.features.push(Feature { meaning, ..feature });
        }

        for spec in self.rules_of(dataset) {
            definitions
                .features
                .push(self.verdict_of(spec, String::new()));
            definitions.rules.push(FileRule {
                rule: self.rule(spec),
                filter: self.optional_text(&spec.filter),
            });
        }

        if let Some(dataset) = dataset {
            let names = dataset.lookups.keys().chain(&dataset.table_column);
            definitions.reserved_names = names.map(|name| self.text(name)).collect();
        }
        definitions
    }

    pub(crate) fn features(&self, features: &Features) -> Vec<Feature> {
        let mut read = Vec::new();

        for (name, feature) in features {
            let name = self.text(name);
            read.push(match feature.get_ref() {
                TextOr::Text(sql) => Feature {
                    name,
                    sql: Text::written_at(self.place(feature), sql),
                    meaning: String::new(),
                    words: FeatureWords::default(),
                },
                TextOr::Long(long) => Feature {
                    name,
                    sql: self.text(&long.sql),
                    meaning: long.meaning.clone(),
                    words: FeatureWords {
                        if_true: long.if_true.as_deref().map(one_line),
                        if_false: long.if_false.as_deref().map(one_line),
                        meaning: one_line(&long.meaning),
                    },
                },
            });
        }
        read
    }

    /// The features of a dataset: the shared ones that it does not define anew, then its own.
    pub(crate) fn features_of(&self, dataset: Option<&DatasetSpec>) -> Vec<Feature> {
        let own = dataset.map_or_else(Vec::new, |dataset| self.features(&dataset.features));
        let is_own = |name: &str| {
            own.iter()
                .any(|own| own.name.as_str().eq_ignore_ascii_case(name))
        };

        let mut features = self.features(&self.spec.features);
        features.retain(|shared| !is_own(shared.name.as_str()));
        features.extend(own);
        features
    }

    /// The rules of a dataset, or of a file that has none. A rule that names no dataset belongs to
    /// the first.
    pub(crate) fn rules_of(&self, dataset: Option<&DatasetSpec>) -> Vec<&RuleSpec> {
        let rules = self.spec.rule.iter();
        rules
            .filter(|rule| self.belongs_to(dataset, &rule.dataset))
            .collect()
    }

    /// Whether a section is about a dataset, given the one that it names.
    pub(crate) fn belongs_to(
        &self,
        dataset: Option<&DatasetSpec>,
        named: &Option<Written>,
    ) -> bool {
        let first = self.spec.dataset.first().map(|first| &first.name);
        match (dataset, named.as_ref().or(first)) {
            (Some(dataset), Some(named)) => {
                named.get_ref().eq_ignore_ascii_case(dataset.name.get_ref())
            }
            _ => true,
        }
    }

    pub(crate) fn rule(&self, spec: &RuleSpec) -> Rule {
        Rule {
            name: spec.name.get_ref().clone(),
            sql: self.text(&spec.sql),
            predicts: self.list(&spec.predicts),
        }
    }

    /// A rule's verdict, as a feature.
    pub(crate) fn verdict_of(&self, spec: &RuleSpec, meaning: String) -> Feature {
        Feature {
            name: self.column_of(spec),
            sql: self.text(&spec.sql),
            meaning,
            words: FeatureWords::default(),
        }
    }

    /// The column of a rule's verdicts.
    pub(crate) fn column_of(&self, spec: &RuleSpec) -> Text {
        Text::written_at(self.place(&spec.name), &column_name(spec.name.get_ref()))
    }
}

/// A rule's name, with `_` for whatever cannot stand in a column's.
fn column_name(rule: &str) -> String {
    let is_unfit = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let words: Vec<_> = rule
        .split(is_unfit)
        .filter(|word| !word.is_empty())
        .collect();

    let mut name = words.join("_").to_lowercase();
    name.truncate(LONGEST_COLUMN);

    match check_name(&name.as_str().into()) {
        Ok(()) => name,
        Err(_) => format!("rule_{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_of_a_rule_gives_a_column() {
        assert_eq!(column_name("Uri's rule, mended"), "uri_s_rule_mended");
        assert_eq!(column_name("2 squares"), "rule_2_squares");
        assert_eq!(column_name("select"), "rule_select");
    }

    #[test]
    fn a_table_gets_what_its_own_dataset_defines() {
        let pipeline = Pipeline::of_text(
            r#"
            features = { near = "1", far = "2" }
            dataset = [
                { name = "pawn", table = "KPvK" },
                { name = "rook", table = "KRvK", features = { NEAR = "3" } },
            ]
            rule = [{ name = "a", sql = "4" }, { name = "b", sql = "5", dataset = "rook" }]
            "#,
        );
        let definitions = pipeline
            .unwrap()
            .definitions(|name| name.as_str() == "KRvK");

        let features = definitions.features.iter();
        let sql: Vec<_> = features.map(|feature| feature.sql.as_str()).collect();
        assert_eq!(sql, ["2", "3", "5"]);
    }
}
