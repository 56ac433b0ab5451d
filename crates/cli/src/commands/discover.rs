use clap::{Args, ValueEnum};
use endlab_pipeline::{DEFAULT_BUDGET, Discovery, MAX_BUDGET, MAX_RULES, Question, RuleResult};

use endlab_rules::Language;
use endlab_table::{Result, with_commas};
use serde_json::json;

use super::Session;
use super::score_output::{matrix_json, score_row, scores_grid};
use crate::arguments::{TableArguments, rule_text, texts};
use crate::output::{merged, print, print_json};

const EXAMPLES: &str = "\
Examples:
  endlab discover KPvK --where \"file_of(wp) <= 4\"               # an exact list
  endlab discover KPvK --max-rules 6                            # the most accurate short one
  endlab discover KRvKP --predicts white_wins --max-rules 8     # a recogniser that is never wrong
  endlab discover KPvK --predicts white_wins --repair @square.sql --format c";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Sql,
    English,
    C,
    Rust,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Discover {
    #[command(flatten)]
    table: TableArguments,
    /// Find a recogniser of these outcomes: never wrong, and silent where it is not sure
    #[arg(long, value_name = "OUTCOME,...")]
    predicts: Vec<String>,
    /// The most rules, or exceptions [default: as many as are needed; 64 for a recogniser; 6 exceptions]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_RULES as i64))]
    max_rules: Option<u16>,
    /// Find the exceptions that make this rule sound: SQL, @FILE, or the name of a rule in --file
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    repair: Option<String>,
    /// How much to search. A unit of work is about a second on one core, and the same on any machine
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BUDGET)))]
    budget: u32,
    /// Print the rules alone, in this form [default: words, SQL and the score]
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,
}

impl Discover {
    pub fn run(&self, session: &Session) -> Result<()> {
        let (narrowing, of_file) = self.table.read(&session.context)?;
        let mut question = Question {
            predicts: texts("--predicts", &self.predicts),
            max_rules: self.max_rules.map(usize::from),
            repair: self
                .repair
                .as_ref()
                .map(|rule| rule_text("--repair", rule))
                .transpose()?,
            features: narrowing
                .features
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
            budget: self.budget,
        };
        if let Some(rule) = of_file
            .iter()
            .find(|rule| Some(&rule.name) == self.repair.as_ref())
        {
            rule.warn_of_filter(&*session.terminal);
            question.repair = Some(rule.sql.clone());
            question.predicts = if self.predicts.is_empty() {
                rule.predicts.clone()
            } else {
                question.predicts
            };
        }
        let discovery = narrowing
            .select(&session.context)?
            .discover(&question, &*session.terminal)?;
        let Discovery {
            found,
            goal,
            domain,
            sql,
            result,
            before,
        } = &discovery;
        let score = result.score.unwrap_or_default();
        if goal.is_exact() && score.wrong > 0 {
            let help = "try a larger --budget, a narrower --where, or --max-rules";
            session.context.monitor.warn(&format!(
                "no exact list was found, and this one is wrong in {} rows; {help}",
                with_commas(score.wrong)
            ));
        }
        let about = format!("{domain}\n{}", headline(&discovery));
        let english = domain.above_words(&found.english());
        let code = |language| found.code(language, &about);
        if session.json {
            let head = json!({ "table": narrowing.table, "domain": domain.to_string(), "sql": sql, "rules": found.rules(), "conditions": found.conditions(), "abstained": score.rows - score.fires });
            let more = json!({ "predicts": goal.predicts, "matrix": matrix_json(&result.matrix), "before": before.as_ref().map(|before| before.score),
                "english": english, "c": code(Language::C), "rust": code(Language::Rust) });
            return print_json(&merged(merged(head, json!(score)), more));
        }
        let line = |label, result: &RuleResult| score_row(label, &result.score.unwrap_or_default());
        let scores = scores_grid(
            "",
            before
                .iter()
                .map(|before| line("before", before))
                .chain([line("found", result)]),
        );
        print(match self.format {
            Some(Format::Sql) => domain.above_sql(sql),
            Some(Format::English) => english,
            Some(Format::C) => code(Language::C),
            Some(Format::Rust) => code(Language::Rust),
            None => format!(
                "The first rule that fits decides.\n\n{english}\n\n{sql}\n\n{about}\n\n{scores}"
            ),
        })
    }
}

pub fn headline(
    Discovery {
        found,
        goal,
        result,
        ..
    }: &Discovery,
) -> String {
    let score = result.score.unwrap_or_default();
    let counted =
        |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let rules = counted(
        found.rules(),
        if goal.repairs.is_some() {
            "exception"
        } else {
            "rule"
        },
    );
    let predicts: Vec<_> = goal.predicts.iter().map(|outcome| outcome.name()).collect();
    let fires = if goal.is_recogniser() {
        format!(
            ", predicting {} in {}",
            predicts.join(" or "),
            with_commas(score.fires)
        )
    } else {
        String::new()
    };
    format!(
        "{rules}, {}: wrong in {} of {} rows{fires}.",
        counted(found.conditions(), "condition"),
        with_commas(score.wrong),
        with_commas(score.rows)
    )
}
