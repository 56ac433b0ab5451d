//! `endlab prove`.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use endlab::{Goal, Lab, MAX_EXAMPLES, Result, RowRequest, Side, Step, Strategy, Text};

use crate::error::CliError;
use crate::flags::{NameFlags, rule_text, texts};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  endlab prove KRvK --step \"move_outcome = outcome AND after_dtm < dtm\"   # best play
  endlab prove KPvK --step \"move_man = 'P' AND move_outcome = outcome\" \\
      --step \"move_outcome = outcome\"                            # goes round
  endlab prove KRvK --file pipelines/strategies.toml --strategy bratko

A step is a condition on a row of moves. In a position, the first step that some move fits decides,
and every move that fits it is tried against every reply.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The tables, such as KRvK: of up to five men, or king races
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<String>,

    /// A step, as SQL or @FILE; repeat it for each, in order
    #[arg(long, value_name = "SQL", allow_hyphen_values = true)]
    #[arg(required_unless_present = "strategy", conflicts_with = "strategy")]
    step: Vec<String>,

    /// Take the steps, side, goal and `where` of this [[strategy]] in --file
    #[arg(long, value_name = "NAME", requires = "file")]
    strategy: Option<String>,

    #[command(flatten)]
    task: TaskFlags,

    /// Start only from the positions where this holds. Play may then go anywhere
    #[arg(long = "where", value_name = "SQL", allow_hyphen_values = true)]
    filter: Option<String>,

    #[command(flatten)]
    names: NameFlags,

    /// How many counterexamples to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u8).range(..=MAX_EXAMPLES as i64))]
    examples: u8,

    /// Exit with status 1 if the strategy fails from any position
    #[arg(long)]
    fail_on_error: bool,
}

/// What a strategy is for.
#[derive(Args, Default, PartialEq)]
pub struct TaskFlags {
    /// Who plays by the steps [default: white]
    #[arg(long, ignore_case = true, value_parser = either(["white", "black"], [Side::White, Side::Black]))]
    side: Option<Side>,

    /// Whether to win, or only not to lose [default: win]
    #[arg(long, ignore_case = true, value_parser = either(["win", "hold"], [Goal::Win, Goal::Hold]))]
    goal: Option<Goal>,
}

impl TaskFlags {
    /// The strategy, for the side and the goal that are given.
    pub fn applied_to(&self, strategy: Strategy) -> Strategy {
        Strategy {
            side: self.side.unwrap_or(strategy.side),
            goal: self.goal.unwrap_or(strategy.goal),
            ..strategy
        }
    }
}

/// A flag that takes one of two words.
fn either<T>(words: [&'static str; 2], values: [T; 2]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    let value_of = move |word: String| values[usize::from(word.eq_ignore_ascii_case(words[1]))];
    PossibleValuesParser::new(words).map(value_of)
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        let request = RowRequest {
            tables: texts("TABLE", &self.tables),
            filter: self.filter.as_ref().map(|sql| Text::new("--where", sql)),
            ..self.names.request()?
        };
        let rows = lab.rows(&request)?.selection;

        let strategy = self
            .task
            .applied_to(self.steps(lab, request.file.as_deref())?);
        let answer = lab.prove(&rows, &strategy, self.examples.into())?;
        session.show(&answer)?;

        let failing = answer.positions - answer.proved;
        if self.fail_on_error && failing > 0 {
            return Err(CliError::StrategyFails { failing }.into());
        }
        Ok(())
    }

    fn steps(&self, lab: &Lab, file: Option<&Path>) -> Result<Strategy> {
        if let (Some(name), Some(file)) = (&self.strategy, file) {
            return lab.strategy_in(file, &Text::new("--strategy", name));
        }

        let mut strategy = Strategy::default();
        for (number, sql) in (1..).zip(&self.step) {
            strategy.steps.push(Step {
                name: Text::new("--step", format!("step {number}")),
                sql: rule_text("--step", sql)?,
                prefer: None,
            });
        }
        Ok(strategy)
    }
}
