//! The strategies that a pipeline defines.

use endlab_strategy::{Step, Strategy};
use endlab_table::{Result, Text, near_names};

use super::file::Pipeline;
use super::spec::{StepSpec, StrategySpec};
use crate::error::StudyError;

impl Pipeline {
    /// The strategy of this name, for use outside its study.
    pub fn strategy_named(&self, name: &Text) -> Result<Strategy> {
        let all = &self.spec.strategy;
        let is_named =
            |spec: &&StrategySpec| spec.name.get_ref().eq_ignore_ascii_case(name.as_str());

        let spec = all.iter().find(is_named).ok_or_else(|| {
            let names = all.iter().map(|spec| spec.name.get_ref().as_str());
            name.blame(StudyError::NoSuchStrategy {
                file: self.source.name.clone(),
                near: near_names(name.as_str(), names),
            })
        })?;
        Ok(self.strategy(spec))
    }

    pub(crate) fn strategy(&self, spec: &StrategySpec) -> Strategy {
        let step = |step: &StepSpec| Step {
            name: self.text(&step.name),
            sql: self.text(&step.sql),
            prefer: self.optional_text(&step.prefer),
        };

        Strategy {
            steps: spec.step.iter().map(step).collect(),
            side: spec.side,
            goal: spec.goal,
            filter: self.optional_text(&spec.filter),
            features: self.features(&spec.features),
        }
    }
}
