//! Searching for a way of playing.

use endlab_discover::{StrategySearch, discover_strategy};
use endlab_query::Selection;
use endlab_report::{Document, Language};
use endlab_study::pipeline_of_strategy;
use endlab_table::{Result, with_commas};
use serde::Serialize;

use crate::answer::Answer;
use crate::lab::Lab;
use crate::prove::Proved;

/// The counterexamples that are shown.
const EXAMPLES: usize = 3;

/// A strategy that was found, and its proof.
#[derive(Serialize)]
pub struct DiscoveredStrategy {
    /// The steps, and how they fare.
    #[serde(flatten)]
    pub proof: Proved,
    /// What every step must see to, and the definitions of the steps' terms.
    pub terms: Vec<String>,
    /// The text of a pipeline that has the strategy, under the name `found`.
    pub pipeline: String,
    /// The starts and the goal, in a sentence.
    #[serde(skip)]
    purpose: String,
}

impl Lab {
    /// Searches for a short list of steps that reach a goal from a selection's rows, and proves it.
    pub fn discover_strategy(
        &self,
        rows: &Selection,
        search: &StrategySearch,
    ) -> Result<DiscoveredStrategy> {
        let found = discover_strategy(rows, search, self.context.monitor.clone())?;
        let mut proof = Proved::of(rows.name(), &found.prover, EXAMPLES)?;
        for (step, found) in proof.steps.iter_mut().zip(&found.steps) {
            step.prefer.clone_from(&found.prefer);
            step.words = Some(found.words.clone());
        }

        if proof.proved < proof.positions {
            let [budget, max_rules, feature] =
                ["budget", "max-rules", "feature"].map(|name| self.wording.option(name));
            self.monitor().warn(&format!(
                "no complete strategy was found, and this one can fail from {} positions; \
                 try a larger {budget} or {max_rules}, or add ideas with {feature}",
                with_commas(proof.positions - proof.proved)
            ));
        }

        let filter = rows.filter.as_ref();
        let filter = filter.map(|sql| format!(" where {}", sql.as_str().trim()));
        let starts = rows.name() + &filter.unwrap_or_default();
        Ok(DiscoveredStrategy {
            proof,
            purpose: format!("For {starts}, with {}.", search.task.task()),
            pipeline: pipeline_of_strategy(rows, &found),
            terms: found.terms,
        })
    }
}

impl DiscoveredStrategy {
    /// The steps as numbered sentences, and then their terms.
    pub fn english(&self) -> String {
        let mut text = self.purpose.clone();
        text += "\nTake the first step that some legal move fits.";
        for (number, step) in (1..).zip(&self.proof.steps) {
            text += &format!("\n{number}. {}", step.words.as_deref().unwrap_or_default());
        }
        if !self.terms.is_empty() {
            text += &format!("\n\nTerms:\n- {}", self.terms.join("\n- "));
        }
        text
    }
}

/// The steps in words, the counterexamples or else a game, and the pipeline.
impl Answer for DiscoveredStrategy {
    fn document(&self) -> Result<Document> {
        let mut page = Document::new(format!("{}, {}", self.proof.table, self.proof.finding));
        page.paragraph(self.english());
        self.proof.add_games(&mut page);
        page.paragraph(
            "Save this in a file, for `endlab prove --file FILE --strategy found` or `endlab run`:",
        );
        page.code(Language::Text, &self.pipeline);
        Ok(page)
    }
}
