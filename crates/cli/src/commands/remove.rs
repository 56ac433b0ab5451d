use std::path::PathBuf;

use clap::Args;
use endlab_pipeline::{EntryKind, Removed};
use endlab_table::{Result, with_commas};
use serde_json::json;

use super::Session;
use crate::output::{print, print_json, refuse_dash};

#[derive(Args)]
#[command(after_help = "Examples:\n  endlab remove kpk\n  endlab remove KPvK KRvK --output out")]
pub struct Remove {
    /// The studies and exports to take out
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// The folder that holds them
    #[arg(long, short, value_name = "DIR", default_value = "output")]
    output: PathBuf,
    /// The names are of studies; needed only if an export has the same name
    #[arg(long, conflicts_with = "export")]
    study: bool,
    /// The names are of exports; needed only if a study has the same name
    #[arg(long)]
    export: bool,
}

impl Remove {
    pub fn run(&self, session: &Session) -> Result<()> {
        refuse_dash(&self.output)?;
        let only = self
            .study
            .then_some(EntryKind::Study)
            .or(self.export.then_some(EntryKind::Export));
        let removed = endlab_pipeline::remove(&self.output, &self.names, only, &*session.terminal)?;

        if session.json {
            return print_json(&json!({ "removed": removed }));
        }
        for Removed { name, kind, files } in removed {
            let unit = if files == 1 { "file" } else { "files" };
            print(format_args!(
                "removed the {kind} {name}: {} {unit}",
                with_commas(files as u64)
            ))?;
        }
        Ok(())
    }
}
