//! The arguments that commands share.

use std::path::PathBuf;

use clap::{Args, Parser};
use endlab_pipeline::{AuditedRule, Context, Narrowing, Pipeline};
use endlab_table::{Error, Result, Text};

use crate::commands::Command;

const AFTER_HELP: &str = "\
Tables:
  KPvK, KBPvKP                       a chess ending of up to 5 men: White's men, v, Black's
  king-race:9x10                     king against king, on a board of 3 to 64 files and ranks
  shared-king:files=3,gap=3,spare=2  one king for several files; also walk=step, spare=unlimited, counter=N

Environment:
  ENDLAB_CACHE        the cache's folder
  ENDLAB_CACHE_LIMIT  its greatest size, such as 500M (default 8G)
  ENDLAB_SIMD         avx512, avx2 or portable (default: the fastest that the processor has)

Exit status: 0 on success, 2 for bad input, 1 for any other failure.";

/// Solve small endgames exactly, write every position to Parquet, and measure rules of thumb against the truth.
#[derive(Parser)]
#[command(name = "endlab", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Options of every command")]
    pub threads: Option<u16>,
    /// Neither read nor write the cache of solved tables
    #[arg(long, global = true, help_heading = "Options of every command")]
    pub no_cache: bool,
    /// Show no progress and no notes
    #[arg(long, short, global = true, help_heading = "Options of every command")]
    pub quiet: bool,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Options of every command")]
    pub json: bool,
}

/// A table, narrowed.
#[derive(Args)]
pub struct TableArguments {
    /// The table, such as KPvK
    pub table: String,
    /// Keep only the rows where this holds, such as "file_of(wp) <= 4"
    #[arg(long = "where", value_name = "SQL", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Keep one row of each symmetry class, with its `weight`
    #[arg(long)]
    pub canonical: bool,
    /// Name an expression, for use in others; may be repeated
    #[arg(long, value_name = "NAME=SQL")]
    pub feature: Vec<String>,
    /// Take features and rules from this TOML file, in the pipeline format
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
}

impl TableArguments {
    /// The narrowing, and the rules of the file.
    pub fn read(&self, context: &Context) -> Result<(Narrowing, Vec<AuditedRule>)> {
        let table = context.table(&self.table)?.name();
        let is_table = |name: &str| {
            context
                .tables(&[Text::new("table", name)])
                .is_ok_and(|all| all.iter().any(|other| other.name() == table))
        };
        let file = self.file.as_deref().map(Pipeline::read).transpose()?;
        let defined = file
            .map(|file| file.definitions(is_table))
            .unwrap_or_default();
        let mut features = defined.features;
        for feature in &self.feature {
            let (name, sql) = feature
                .split_once('=')
                .ok_or_else(|| Error::bad_input("--feature takes NAME=SQL"))?;
            features.push((
                Text::new("--feature", name.trim()),
                Text::new("--feature", sql),
            ));
        }
        let filter = self
            .filter
            .as_ref()
            .map(|filter| Text::new("--where", filter));
        Ok((
            Narrowing {
                table,
                filter,
                canonical: self.canonical,
                features,
                lookups: defined.lookups,
                occurrences: None,
            },
            defined.rules,
        ))
    }
}

/// A rule as a flag gives it: its SQL, or `@` and the file that holds that.
pub fn rule_text(flag: &str, value: &str) -> Result<Text> {
    match value.strip_prefix('@') {
        Some(path) => endlab_table::read_text(
            path.as_ref(),
            endlab_rules::MAX_BYTES,
            endlab_table::StrayBytes::Refuse,
        )
        .map(|source| Text::new(&source.name, source.text)),
        None => Ok(Text::new(flag, value)),
    }
}

/// The values of a flag.
pub fn texts(flag: &str, values: &[String]) -> Vec<Text> {
    values.iter().map(|value| Text::new(flag, value)).collect()
}
