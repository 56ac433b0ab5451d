//! `endlab rediscover`.

use std::path::PathBuf;

use clap::Args;
use endlab::{RefoundRule, Result};

use crate::error::CliError;
use crate::session::Session;

#[derive(Args)]
pub struct Arguments {
    /// Pipeline files
    #[arg(required = true, value_name = "PIPELINE")]
    pipelines: Vec<PathBuf>,

    /// Search only for these rules and strategies [default: all that have a `search`]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    rule: Vec<String>,

    /// Write what is found into the pipelines. Without it, a difference ends with status 1
    #[arg(long)]
    update: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        let print = |rule: &RefoundRule| session.text_only(self.line(rule));
        let found = lab.rediscover(&self.pipelines, &self.rule, self.update, print)?;
        session.json_only(&found)?;

        let count = found.rules.iter().filter(|rule| !rule.same).count();
        if count > 0 && !self.update {
            return Err(CliError::RulesDiffer { count }.into());
        }
        Ok(())
    }

    fn line(&self, rule: &RefoundRule) -> String {
        let comparison = match (rule.same, self.update) {
            (true, _) => "the same",
            (false, true) => "updated",
            (false, false) => "DIFFERENT",
        };
        format!(
            "{}, {}: {comparison}. {}",
            rule.pipeline, rule.name, rule.headline
        )
    }
}
