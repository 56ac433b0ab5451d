//! A way of playing, and how it fares.

use std::sync::Arc;

use endlab_query::Selection;
use endlab_rules::check_name;
use endlab_strategy::{Figures, Proof, Prover, StrategyColumns};
use endlab_table::{Monitor, Result, Scalar};

use crate::expectations::{Checks, Computed};
use crate::pipeline::Pipeline;
use crate::pipeline::spec::{Expected, StrategySpec};

pub struct StudyStrategy<'a> {
    pub spec: &'a StrategySpec,
    pub prover: Arc<Prover>,
    pub columns: StrategyColumns,
}

pub struct ProvedStrategy<'a> {
    pub strategy: &'a StudyStrategy<'a>,
    pub dataset: &'a str,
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

        let prover = Prover::new(rows, pipeline.strategy(spec), monitor);
        let mut prover = prover.map_err(|error| name.blame(error))?;
        prover.spars = true;
        if let Some(position) = pipeline.optional_text(&spec.game) {
            prover.show_game_from(&position)?;
        }

        Ok(Self {
            spec,
            prover: Arc::new(prover),
            columns: StrategyColumns::of(&name.as_str().to_lowercase()),
        })
    }

    pub fn prove(&'a self, dataset: &'a str, checks: &mut Checks) -> Result<ProvedStrategy<'a>> {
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
    fn compare(&self, checks: &mut Checks) {
        let spec = self.strategy.spec;
        let mut compare = |what: &str,
                           proof,
                           expected: &Option<Expected>,
                           figure: &dyn Fn(&Figures) -> Option<u64>| {
            if let Some(expected) = expected {
                let subject = format!("in the strategy `{}`, {what}", spec.name.get_ref());
                checks.compare(&subject, &computed(proof, expected, figure), Some(expected));
            }
        };

        let expect = &spec.expect;
        compare("`positions`", self.proof, &expect.positions, &|it| {
            Some(it.positions)
        });
        compare("`proved`", self.proof, &expect.proved, &|it| {
            Some(it.proved)
        });
        compare("`longest`", self.proof, &expect.longest, &|it| {
            it.longest.map(u64::from)
        });

        for (place, step) in spec.step.iter().enumerate() {
            let name = step.name.get_ref();
            let what = format!("`positions` of the step “{name}”");
            compare(&what, self.proof, &step.expect.positions, &|it| {
                Some(it.steps[place])
            });

            if let Some(without) = self.without.get(place) {
                let what = format!("`proved` without the step “{name}”");
                compare(&what, without, &step.expect.proved_without, &|it| {
                    Some(it.proved)
                });
            }
        }
    }
}

/// A figure for each table if a list is expected, and else for all together.
fn computed(
    proof: &Proof,
    expected: &Expected,
    figure: &dyn Fn(&Figures) -> Option<u64>,
) -> Computed {
    let of =
        |figures: &Figures| figure(figures).map_or(Computed::Exact(Scalar::Null), Computed::count);

    match expected.get_ref().as_array() {
        Some(values) if !values.is_empty() => Computed::List(proof.tables.iter().map(of).collect()),
        _ => of(&proof.total()),
    }
}
