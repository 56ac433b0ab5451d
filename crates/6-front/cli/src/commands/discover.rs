//! `endlab discover`.

use clap::builder::TypedValueParser;
use clap::{Args, ValueEnum, value_parser};
use endlab::{DEFAULT_BUDGET, DEFAULT_CARD_BUDGET, DEFAULT_STRATEGY_BUDGET, MAX_BUDGET, MAX_RULES};
use endlab::{ProofBudget, Result, Search, Selection, Strategy, StrategySearch};

use crate::commands::prove::TaskFlags;
use crate::error::CliError;
use crate::flags::{RowFlags, rule_text, text, texts};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  endlab discover KPvK --teach                                  # a card of plain sentences
  endlab discover KRvK --strategy                               # a way to mate, proved
  endlab discover KPvK --strategy --side black --goal hold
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
    Pipeline,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    rows: RowFlags,

    /// Find a recogniser of these outcomes: never wrong, and silent where it is not sure
    #[arg(long, value_name = "OUTCOME,...")]
    predicts: Vec<String>,

    /// The most rules, exceptions or steps [default: as many as are needed; 64 for a recogniser; 6
    /// exceptions; 4 for a card; 40 steps]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_RULES as i64))]
    max_rules: Option<u16>,

    /// Find the exceptions that make this rule sound: SQL, @FILE, or the name of a rule in --file
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    repair: Option<String>,

    /// Find a card that a coach could teach: a few rules, each of at most three named ideas
    #[arg(long)]
    teach: bool,

    /// Find a way of playing: a short list of steps that `prove` accepts. --where picks its starts
    #[arg(long, conflicts_with_all = ["predicts", "repair", "teach", "columns", "name", "from"])]
    strategy: bool,

    #[command(flatten)]
    task: TaskFlags,

    /// Columns that conditions may use besides the men's squares, such as bn_attacked,bn_defended
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,

    /// How much to search. A unit of work is about a second on one core, and the same on any
    /// machine. With --teach the default is 12, and with --strategy 200
    #[arg(long, value_name = "N", default_value_t = usual_budget())]
    #[arg(default_value_if("teach", "true", as_text(DEFAULT_CARD_BUDGET)))]
    #[arg(default_value_if("strategy", "true", as_text(DEFAULT_STRATEGY_BUDGET)))]
    // The flag stands in for the `--budget` of every command, so clap needs it to have that type.
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_BUDGET))
        .try_map(|units| ProofBudget::new(units.into())))]
    budget: ProofBudget,

    /// Print the rules alone, in this form; a strategy, in english or as a pipeline [default: words, SQL and the score]
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,

    /// The name of the function in C and Rust, so that several can be linked [default: endgame_rule]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
}

fn usual_budget() -> ProofBudget {
    ProofBudget::new(DEFAULT_BUDGET.into()).expect("the default is in range")
}

/// clap keeps a default as text, for as long as the program runs.
fn as_text(budget: u32) -> &'static str {
    budget.to_string().leak()
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        let mut selected = self.rows.read(lab, &self.columns)?;
        let mut search = self.search()?;
        selected.offer_to(lab, &mut search);
        if self.strategy {
            return self.find_strategy(session, &selected.selection, search);
        }
        if self.task != TaskFlags::default() || matches!(self.format, Some(Format::Pipeline)) {
            return Err(CliError::OnlyForStrategy.into());
        }
        let found = lab.discover(&selected.selection, &search)?;

        let Some(format) = self.format else {
            return session.show(&found);
        };
        session.answer(&found, || match format {
            Format::Sql => found.domain.above_sql(&found.sql),
            Format::English | Format::Pipeline => found.english.clone(),
            Format::C => found.c.clone(),
            Format::Rust => found.rust.clone(),
        })
    }

    fn find_strategy(&self, session: &Session, rows: &Selection, search: Search) -> Result<()> {
        if matches!(self.format, Some(Format::Sql | Format::C | Format::Rust)) {
            return Err(CliError::FormatOfStrategy.into());
        }
        let search = StrategySearch::of(self.task.applied_to(Strategy::default()), search);
        let found = session.lab.discover_strategy(rows, &search)?;

        match self.format {
            None => session.show(&found),
            Some(Format::Pipeline) => session.answer(&found, || found.pipeline.trim_end()),
            Some(_) => session.answer(&found, || found.english()),
        }
    }

    fn search(&self) -> Result<Search> {
        let repair = self.repair.as_ref().map(|rule| rule_text("--repair", rule));
        Ok(Search {
            predicts: texts("--predicts", &self.predicts),
            max_rules: self.max_rules.map(usize::from),
            repair: repair.transpose()?,
            budget: Some(MAX_BUDGET.min(self.budget.units().ceil() as u32)),
            teaches: self.teach,
            function: text("--name", &self.name),
            ..Search::default()
        })
    }
}
