//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use endlab::{FileRule, Lab, NamedSql, Prepared, Result, Rule, Selection, Text, read_rule};

use crate::error::CliError;
use crate::session::Session;
use crate::text::plan::{plan_text, step_text};

/// A table, narrowed.
#[derive(Args)]
pub struct SelectionFlags {
    /// The table, such as KPvK
    table: String,

    #[command(flatten)]
    rows: RowFlags,
}

/// Which rows of some tables are meant.
#[derive(Args)]
pub struct RowFlags {
    /// Keep only the rows where this holds, such as "file_of(wp) <= 4"
    #[arg(long = "where", value_name = "SQL", allow_hyphen_values = true)]
    filter: Option<String>,

    /// Keep one row of each symmetry class, with its `weight`
    #[arg(long)]
    canonical: bool,

    /// Take a row for each move, with `move`, `move_outcome`, and `after_X` for each column or
    /// feature X
    #[arg(long)]
    moves: bool,

    #[command(flatten)]
    names: NameFlags,
}

/// The user's own names.
#[derive(Args)]
pub struct NameFlags {
    /// Name an expression, for use in others; may be repeated
    #[arg(long, value_name = "NAME=SQL")]
    feature: Vec<String>,

    /// Take features and rules from this TOML file, in the pipeline format
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
}

pub struct Selected {
    pub selection: Selection,
    /// The rules of `--file`.
    pub file_rules: Vec<FileRule>,
}

impl SelectionFlags {
    pub fn read(&self, lab: &Lab) -> Result<Selected> {
        self.rows.narrow(lab, lab.select(&self.table)?)
    }
}

impl RowFlags {
    pub fn narrow(&self, lab: &Lab, mut selection: Selection) -> Result<Selected> {
        selection.filter = self.filter.as_ref().map(|sql| Text::new("--where", sql));
        selection.canonical = self.canonical;
        selection.moves = self.moves;
        self.names.add_to(lab, selection)
    }
}

impl NameFlags {
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn add_to(&self, lab: &Lab, mut selection: Selection) -> Result<Selected> {
        let file_rules = match &self.file {
            Some(file) => lab.add_definitions(&mut selection, file)?,
            None => Vec::new(),
        };
        for feature in &self.feature {
            let NamedSql { name, sql } = named_sql(feature)?;
            selection = selection.with_feature(name, sql);
        }

        Ok(Selected {
            selection,
            file_rules,
        })
    }
}

/// The value of a `--feature`.
pub fn named_sql(feature: &str) -> Result<NamedSql> {
    let (name, sql) = feature.split_once('=').ok_or(CliError::UnnamedFeature)?;
    Ok(NamedSql {
        name: Text::new("--feature", name.trim()),
        sql: Text::new("--feature", sql),
    })
}

/// Instead of a command's own work, the solving that comes before it.
#[derive(Args)]
pub struct PlanFlags {
    /// Solve nothing, but list the tables that are needed, with their memory, disk and time
    #[arg(long)]
    plan: bool,

    /// Solve only this step of that plan into the cache, such as KQvKR.outcome
    #[arg(long, value_name = "TABLE.METRIC", conflicts_with_all = ["plan", "no_cache"])]
    step: Option<String>,
}

impl PlanFlags {
    pub fn are_given(&self) -> bool {
        self.plan || self.step.is_some()
    }

    pub fn run(&self, session: &Session, prepared: &Prepared) -> Result<()> {
        let Some(step) = &self.step else {
            let plan = prepared.plan();
            return session.answer(&plan, || plan_text(&plan));
        };

        let solved = prepared.solve_step(step)?;
        session.answer(&solved, || step_text(&solved))
    }
}

/// A rule of `--file`, for use outside its study.
pub fn take_rule(lab: &Lab, FileRule { rule, filter }: &FileRule) -> Rule {
    // All the rules of one command share their rows.
    if let Some(filter) = filter {
        lab.monitor().warn(&format!(
            "only --where narrows the rows here, and not the rule `{}`'s own: {}",
            rule.name,
            filter.as_str().trim()
        ));
    }
    rule.clone()
}

/// A rule as a flag gives it: its SQL, or `@` and the file that holds that.
pub fn rule_text(flag: &str, value: &str) -> Result<Text> {
    match value.strip_prefix('@') {
        Some(path) => read_rule(path.as_ref()),
        None => Ok(Text::new(flag, value)),
    }
}

/// The values of a flag.
pub fn texts(flag: &str, values: &[String]) -> Vec<Text> {
    values.iter().map(|value| Text::new(flag, value)).collect()
}
