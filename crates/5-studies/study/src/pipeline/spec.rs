//! The pipeline format, as serde reads it. `docs/pipelines.md` describes each key.
//!
//! The sections repeat `note`, `dataset` and `where`, since serde cannot flatten a struct while it
//! refuses unknown keys.

use endlab_strategy::Goal;
use endlab_table::Side;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::text_or::TextOr;

pub const FORMAT: i64 = 1;

/// A string, and where it is written.
pub type Written = Spanned<String>;
/// A string, or a list of them.
pub type List = Spanned<TextOr<Vec<Written>>>;
/// A value that a computed one is compared with.
pub type Expected = Spanned<toml::Value>;
/// Each name's SQL, alone or with its meaning.
pub type Features = IndexMap<Written, Spanned<TextOr<FeatureSpec>>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// Checked before the rest is read.
    #[serde(rename = "format")]
    _format: Option<i64>,
    pub name: Option<Written>,
    pub title: Option<String>,
    pub authors: Option<List>,
    pub finding: Option<String>,
    /// The title of the map or the chart that the report opens with.
    pub picture: Option<Written>,
    pub question: Option<QuestionSpec>,
    pub summary: String,
    pub chapter: Vec<ChapterSpec>,
    pub features: Features,
    pub dataset: Vec<DatasetSpec>,
    pub rule: Vec<RuleSpec>,
    pub strategy: Vec<StrategySpec>,
    pub claim: Vec<ClaimSpec>,
    pub map: Vec<MapSpec>,
    pub chart: Vec<ChartSpec>,
    pub explorer: Vec<ExplorerSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestionSpec {
    pub text: String,
    pub position: Written,
    pub dataset: Option<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChapterSpec {
    pub title: String,
    #[serde(default)]
    pub text: String,
    /// The rules to set side by side.
    pub compare: Option<List>,
    /// The claims, rules, strategies, maps and charts to tell of, in order.
    pub show: Option<List>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureSpec {
    pub sql: Written,
    #[serde(default)]
    pub meaning: String,
    /// How a discovered list says that the feature holds, and that it does not.
    pub if_true: Option<String>,
    pub if_false: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DatasetSpec {
    pub name: Written,
    #[serde(default)]
    pub description: String,
    pub table: List,
    pub table_column: Option<Written>,
    /// The work for each proof, in place of the command's `--budget`.
    pub budget: Option<Spanned<f64>>,
    /// Files of the user's own rows, from the pipeline's folder.
    pub from: Option<List>,
    #[serde(default)]
    pub either_colour: bool,
    pub max_pawns: Option<usize>,
    pub fen_column: Option<String>,
    pub move_column: Option<String>,
    /// The name of one of the engines that the user gives. It is never a program's.
    pub engine: Option<Written>,
    pub go: Option<Written>,
    #[serde(default)]
    pub engine_options: IndexMap<String, toml::Value>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    #[serde(default)]
    pub canonical: bool,
    #[serde(default)]
    pub moves: bool,
    /// Whether the dataset's rows are only counted for the report, and not written.
    #[serde(default)]
    pub count_only: bool,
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

impl RuleSpec {
    pub fn title(&self) -> &str {
        self.title.as_ref().unwrap_or(self.name.get_ref())
    }

    pub fn is_discovered(&self) -> bool {
        self.search.is_some()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategySearchSpec {
    pub max_rules: Option<Spanned<u32>>,
    pub budget: Option<Spanned<u32>>,
    pub features: Option<List>,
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
    #[serde(default)]
    pub teach: bool,
    /// Whether the report offers the list for the mirror images of its rows too.
    #[serde(default)]
    pub whole_board: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
    pub matrix: IndexMap<Written, IndexMap<Written, Expected>>,
    pub accuracy_by: IndexMap<Written, Expected>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategySpec {
    pub name: Written,
    pub title: Option<String>,
    #[serde(default)]
    pub description: String,
    pub dataset: Option<Written>,
    #[serde(default)]
    pub side: Side,
    #[serde(default)]
    pub goal: Goal,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    #[serde(default)]
    pub features: Features,
    /// A strategy that has a search may have no steps yet.
    #[serde(default)]
    pub step: Vec<StepSpec>,
    pub search: Option<StrategySearchSpec>,
    /// The position that the strategy's sample game starts from.
    pub game: Option<Written>,
    #[serde(default)]
    pub without_each: bool,
    #[serde(default)]
    pub expect: StrategyExpectations,
}

impl StrategySpec {
    pub fn title(&self) -> &str {
        self.title.as_ref().unwrap_or(self.name.get_ref())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepSpec {
    pub name: Written,
    #[serde(default)]
    pub text: String,
    pub sql: Written,
    pub prefer: Option<Written>,
    #[serde(default)]
    pub expect: StepExpectations,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategyExpectations {
    pub positions: Option<Expected>,
    pub proved: Option<Expected>,
    pub longest: Option<Expected>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepExpectations {
    pub positions: Option<Expected>,
    pub proved_without: Option<Expected>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimSpec {
    pub title: Option<String>,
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
    /// A line of play for each position that is drawn.
    pub moves: Option<List>,
    #[serde(default)]
    pub expect: ClaimExpectations,
    #[serde(default)]
    pub figure: Vec<FigureSpec>,
}

impl ClaimSpec {
    /// The claim's title, for which its statement stands in.
    pub fn title(&self) -> String {
        let title = self.title.as_ref().unwrap_or(self.statement.get_ref());
        one_line(title).trim_end_matches('.').replace('`', "")
    }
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
    pub by_label: Option<String>,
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
    pub man: Option<Written>,
    pub value: Option<Written>,
    #[serde(default)]
    pub corresponding: bool,
    pub number_first: Option<List>,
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

/// Prose that a pipeline may have wrapped, on one line.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ")
}
