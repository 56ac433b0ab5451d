//! A way of playing, and how it fares.

use std::sync::Arc;

use endlab_query::Selection;
use endlab_report::Span;
use endlab_rules::check_name;
use endlab_strategy::{Figures, Proof, Prover, StrategyColumns};
use endlab_table::{Monitor, Result, Scalar};

use self::ProofFigure::{Longest, OfStep, Positions, Proved};
use crate::datasets::StudyDataset;
use crate::expectations::{Checks, Computed};
use crate::measures::rule::search_within;
use crate::measures::terms::definitions_of_terms;
use crate::pipeline::Pipeline;
use crate::pipeline::spec::{Expected, StrategySpec};

pub struct StudyStrategy<'a> {
    pub spec: &'a StrategySpec,
    pub prover: Arc<Prover>,
    pub columns: StrategyColumns,
}

pub struct ProvedStrategy<'a> {
    pub strategy: &'a StudyStrategy<'a>,
    pub dataset: &'a StudyDataset<'a>,
    pub proof: &'a Proof,
    /// The proofs with each step left out in turn, if the pipeline asks for that.
    pub without: Vec<Proof>,
}

impl<'a> StudyStrategy<'a> {
    /// Checks a strategy of the pipeline. `rows` are the rows of its dataset.
    pub fn new(
        pipeline: &Pipeline,
        spec: &'a StrategySpec,
        rows: &Selection,
        monitor: Arc<dyn Monitor>,
    ) -> Result<Self> {
        let name = pipeline.text(&spec.name);
        check_name(&name)?;
        // A run does not search, but it should refuse a search that `rediscover` would.
        if let Some(search) = &spec.search {
            search_within(pipeline, &search.max_rules, &search.budget)?;
        }

        let prover = Prover::new(rows, pipeline.strategy(spec), monitor);
        let mut prover = prover.map_err(|error| name.blame(error))?;
        prover.spars = true;
        prover.plays_everywhere = true;
        if let Some(position) = pipeline.optional_text(&spec.game) {
            prover.show_game_from(&position)?;
        }

        Ok(Self {
            spec,
            prover: Arc::new(prover),
            columns: StrategyColumns::of(&name.as_str().to_lowercase()),
        })
    }

    pub fn prove(
        &'a self,
        dataset: &'a StudyDataset<'a>,
        checks: &mut Checks,
    ) -> Result<ProvedStrategy<'a>> {
        let steps = &self.spec.step;
        let is_pinned = steps
            .iter()
            .any(|step| step.expect.proved_without.is_some());
        let left_out = (0..steps.len()).filter(|_| self.spec.without_each || is_pinned);

        let proved = ProvedStrategy {
            strategy: self,
            dataset,
            proof: self.prover.proof()?,
            without: left_out
                .map(|step| self.prover.proof_without(step))
                .collect::<Result<_>>()?,
        };
        proved.compare(checks);
        Ok(proved)
    }
}

impl ProvedStrategy<'_> {
    /// A definition of each feature that the steps use.
    pub fn terms(&self) -> Vec<Vec<Span>> {
        let strategy = &self.strategy.prover.strategy;
        let features = [&strategy.features[..], &self.dataset.features].concat();

        let mut sql = Vec::new();
        for step in &strategy.steps {
            sql.push(step.sql.as_str());
            sql.extend(step.prefer.as_ref().map(|prefer| prefer.as_str()));
        }
        definitions_of_terms(&sql, &features)
    }

    fn compare(&self, checks: &mut Checks) {
        let spec = self.strategy.spec;
        let mut compare = |what: &str, figure: ProofFigure, proof, expected: &Option<Expected>| {
            if let Some(expected) = expected {
                let subject = format!("in the strategy `{}`, {what}", spec.name.get_ref());
                checks.compare(&subject, &figure.of(proof, expected), Some(expected));
            }
        };

        compare("`positions`", Positions, self.proof, &spec.expect.positions);
        compare("`proved`", Proved, self.proof, &spec.expect.proved);
        compare("`longest`", Longest, self.proof, &spec.expect.longest);

        for (place, step) in spec.step.iter().enumerate() {
            let name = step.name.get_ref();
            let what = format!("`positions` of the step “{name}”");
            compare(&what, OfStep(place), self.proof, &step.expect.positions);

            if let Some(without) = self.without.get(place) {
                let what = format!("`proved` without the step “{name}”");
                compare(&what, Proved, without, &step.expect.proved_without);
            }
        }
    }
}

/// A figure of a proof that a pipeline can expect.
#[derive(Clone, Copy)]
enum ProofFigure {
    Positions,
    Proved,
    Longest,
    /// The positions that the step at this place decides.
    OfStep(usize),
}

impl ProofFigure {
    /// The figure for each table if a list is expected, and else for all together.
    fn of(self, proof: &Proof, expected: &Expected) -> Computed {
        let of = |figures: &Figures| match self {
            Positions => Computed::count(figures.positions),
            Proved => Computed::count(figures.proved),
            Longest => Computed::Exact(longest_in(figures)),
            OfStep(place) => Computed::count(figures.steps[place]),
        };

        match expected.get_ref().as_array() {
            Some(values) if !values.is_empty() => {
                Computed::List(proof.tables.iter().map(of).collect())
            }
            _ => of(&proof.total()),
        }
    }
}

/// The plies of the longest game, or else NULL.
pub fn longest_in(figures: &Figures) -> Scalar {
    let plies = figures.longest.map(i64::from);
    plies.map_or(Scalar::Null, Scalar::Int)
}
