//! A way of playing, put to the proof.

use std::path::Path;

use endlab_query::Selection;
use endlab_strategy::{Failure, Goal, Played, Prover, Step, Strategy};
use endlab_study::Pipeline;
use endlab_table::{Result, Side, Text};
use serde::Serialize;

use crate::lab::Lab;

/// How a strategy fares.
#[derive(Serialize)]
pub struct Proved {
    /// The table's name.
    pub table: String,
    /// Who plays by it.
    pub side: Side,
    /// What it is to achieve.
    pub goal: Goal,
    /// How it fares, in a sentence.
    #[serde(skip)]
    pub finding: String,
    /// The starts.
    pub positions: u64,
    /// Those from which it cannot fail.
    pub proved: u64,
    /// The most plies that a proved win can take.
    pub longest: Option<u32>,
    /// Its steps.
    pub steps: Vec<ProvedStep>,
    /// Some starts from which it fails.
    pub counterexamples: Vec<Failure>,
    /// A game under it: for a win, the longest.
    pub game: Option<Played>,
}

/// One step of a strategy.
#[derive(Serialize)]
pub struct ProvedStep {
    /// Its name.
    pub name: String,
    /// Its condition.
    pub sql: String,
    /// The starts that it decides.
    pub positions: u64,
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
        let proof = prover.proof()?;
        let total = proof.total();

        let with_count = |(step, positions): (&Step, u64)| ProvedStep {
            name: step.name.as_str().to_owned(),
            sql: step.sql.as_str().trim().to_owned(),
            positions,
        };
        Ok(Proved {
            table: rows.name(),
            side: strategy.side,
            goal: strategy.goal,
            finding: format!("{}: {}", strategy.task(), total.in_words()),
            positions: total.positions,
            proved: total.proved,
            longest: total.longest,
            steps: strategy
                .steps
                .iter()
                .zip(total.steps)
                .map(with_count)
                .collect(),
            counterexamples: proof.failures(examples),
            game: proof.game.clone(),
        })
    }
}
