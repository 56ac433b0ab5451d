use std::path::PathBuf;

use clap::Args;
use endlab_pipeline::{Exported, Share};
use endlab_table::{Result, Text, with_commas};
use serde_json::json;

use super::Session;
use crate::arguments::{TableArguments, texts};
use crate::output::{print, print_json, refuse_dash, size};

const EXAMPLES: &str = "\
Examples:
  endlab export KBPvK --columns dtm --output out
  endlab export KRBvKR --output out --part 1/2    # on one machine
  endlab export KRBvKR --output out --part 2/2    # on another
  endlab export KRBvKR --output out --join 2";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    #[command(flatten)]
    table: TableArguments,
    /// The folder to write to; the files go in DIR/data/NAME
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Columns to add to the default ones; `endlab columns` lists them
    #[arg(long, value_name = "A,B")]
    columns: Vec<String>,
    /// Columns or features whose values name the folders
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    partition_by: Vec<String>,
    /// The dataset's name [default: the table's]
    #[arg(long)]
    name: Option<String>,
    /// Write only share I of N, with the same files that a whole run would write
    #[arg(long, value_name = "I/N")]
    part: Option<Share>,
    /// Join the N shares into one dataset, unless one is missing
    #[arg(long, value_name = "N", conflicts_with = "part", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    join: Option<u16>,
}

impl Export {
    pub fn run(&self, session: &Session) -> Result<()> {
        refuse_dash(&self.output)?;
        let (narrowing, _) = self.table.read(&session.context)?;
        let name = self.name.as_ref().map(|name| Text::new("--name", name));
        let columns = texts("--columns", &self.columns);
        let keys = texts("--partition-by", &self.partition_by);

        let export = endlab_pipeline::Export::new(
            &session.context,
            &self.output,
            &narrowing,
            name.as_ref(),
            &columns,
            &keys,
        )?;
        let Exported {
            name,
            files,
            in_place,
        } = match (self.part, self.join) {
            (Some(share), _) => export.share(share)?,
            (_, Some(parts)) => export.join(parts.into())?,
            _ => export.whole()?,
        };

        let rows: u64 = files.iter().filter_map(|file| file.rows).sum();
        let bytes: u64 = files.iter().map(|file| file.bytes).sum();
        let path = self.output.join("data").join(&name).display().to_string();
        if session.json {
            return print_json(
                &json!({ "dataset": name, "path": path, "rows": rows, "bytes": bytes, "in_place": in_place, "files": files }),
            );
        }
        let place = if in_place {
            format!("in {path}")
        } else {
            format!("to replace {path}")
        };
        let next = self.part.map_or(String::new(), |share| {
            format!(
                "; when all parts are written, run the same with --join {}",
                share.parts
            )
        });
        print(format_args!(
            "{} rows, {} {}, {}, {place}{next}",
            with_commas(rows),
            files.len(),
            if files.len() == 1 { "file" } else { "files" },
            size(bytes)
        ))
    }
}
