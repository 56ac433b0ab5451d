//! A way of playing, put to the proof.

use std::path::Path;

use endlab_query::Selection;
use endlab_report::{Document, Sheet, Span, position_picture};
use endlab_strategy::{Failure, Goal, Played, Prover, Step, Strategy};
use endlab_study::Pipeline;
use endlab_table::{Result, Side, Text};
use serde::Serialize;

use crate::answer::Answer;
use crate::excerpt::shorten;
use crate::lab::Lab;

/// The most letters of a step's SQL that are shown.
const SQL_SHOWN: usize = 70;

/// How a strategy fares.
#[derive(Serialize)]
pub struct Proved {
    /// The table's name.
    pub table: String,
    /// The side that plays by the strategy.
    pub side: Side,
    /// What the strategy is to achieve.
    pub goal: Goal,
    /// How the strategy fares, in a sentence.
    #[serde(skip)]
    pub finding: String,
    /// The number of starting positions.
    pub positions: u64,
    /// The starts from which the strategy cannot fail.
    pub proved: u64,
    /// The most plies that a proved win can take.
    pub longest: Option<u32>,
    /// The strategy's steps.
    pub steps: Vec<ProvedStep>,
    /// Some starts from which the strategy fails.
    pub counterexamples: Vec<Failure>,
    /// A game under the strategy: for a win, the longest.
    pub game: Option<Played>,
}

/// One step of a strategy.
#[derive(Serialize)]
pub struct ProvedStep {
    /// The step's name.
    pub name: String,
    /// The condition that a move must fit.
    pub sql: String,
    /// In a step that was found, what narrows the moves that fit: those with its least value are left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefer: Option<String>,
    /// A step that was found, as an instruction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    /// The starts that the step decides.
    pub positions: u64,
}

/// The steps, and the counterexamples or else a game.
impl Answer for Proved {
    fn document(&self) -> Result<Document> {
        let mut page = Document::new(format!("{}, {}", self.table, self.finding));

        let steps = self.steps.iter().map(|step| {
            let on_one_line = Vec::from_iter(step.sql.split_whitespace()).join(" ");
            let sql = Span::Code(shorten(&on_one_line, SQL_SHOWN));
            [Span::text(&step.name), sql, Span::count(step.positions)]
        });
        let header = ["step", "a move fits if", "positions"];
        page.sheet(Sheet::of_spans(header, steps));
        self.add_games(&mut page);
        Ok(page)
    }
}

impl Proved {
    /// Runs the prover of a strategy in a table, and keeps at most so many counterexamples.
    pub(crate) fn of(table: String, prover: &Prover, examples: usize) -> Result<Self> {
        let strategy = &prover.strategy;
        let proof = prover.proof()?;
        let total = proof.total();

        let with_count = |(step, positions): (&Step, &u64)| ProvedStep {
            name: step.name.as_str().to_owned(),
            sql: step.sql.as_str().trim().to_owned(),
            prefer: None,
            words: None,
            positions: *positions,
        };
        Ok(Self {
            table,
            side: strategy.side,
            goal: strategy.goal,
            finding: format!("{}: {}", strategy.task(), total.in_words()),
            positions: total.positions,
            proved: total.proved,
            longest: total.longest,
            steps: strategy
                .steps
                .iter()
                .zip(&total.steps)
                .map(with_count)
                .collect(),
            counterexamples: proof.failures(examples),
            game: proof.game.clone(),
        })
    }

    /// Adds the counterexamples, or else a game.
    pub(crate) fn add_games(&self, page: &mut Document) {
        let failures = self.counterexamples.iter();
        page.gallery(failures.map(|it| position_picture(&it.played.diagram, &it.in_words(), &[])));

        if let Some(game) = &self.game
            && self.proved == self.positions
        {
            page.gallery([position_picture(
                &game.diagram,
                "A game under the strategy",
                &[],
            )]);
            page.paragraph(game.line());
        }
    }
}

impl Lab {
    /// A `[[strategy]]` of a pipeline file.
    pub fn strategy_in(&self, file: &Path, name: &Text) -> Result<Strategy> {
        Pipeline::read(file)?.strategy_named(name)
    }

    /// Plays a strategy from a selection's rows against every reply, and gives at most so many
    /// counterexamples.
    ///
    /// ```
    /// use endlab::{Lab, Reason, Step, Strategy};
    ///
    /// let lab = Lab::default();
    /// let sql = "move_outcome = 'white_wins'".into();
    /// let keep_the_win = Step { name: "keep the win".into(), sql, prefer: None };
    /// let strategy = Strategy { steps: vec![keep_the_win], ..Strategy::default() };
    ///
    /// let answer = lab.prove(&lab.select("KPvK")?, &strategy, 1)?;
    /// assert_eq!(answer.counterexamples[0].reason, Reason::GoesRound);
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn prove(&self, rows: &Selection, strategy: &Strategy, examples: usize) -> Result<Proved> {
        let prover = Prover::new(rows, strategy.clone(), self.context.monitor.clone())?;
        Proved::of(rows.name(), &prover, examples)
    }
}
