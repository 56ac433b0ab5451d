//! `endlab export`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use endlab::{Export, Exported, Extent, Part, Result, Text, size_in_words, with_commas};

use crate::flags::{PlanFlags, RowFlags, texts};
use crate::session::{Session, count_of_files};

const EXAMPLES: &str = "\
Examples:
  endlab export KBPvK --columns dtm --output out
  endlab export KRBvKR --output out --part 1/2    # on one machine
  endlab export KRBvKR --output out --part 2/2    # on another
  endlab export KRBvKR --output out --join 2";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    rows: RowFlags,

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
    part: Option<Part>,

    /// Join the N shares into one dataset, unless one is missing
    #[arg(long, value_name = "N", conflicts_with = "part")]
    #[arg(value_parser = value_parser!(u16).range(1..=Part::MAX as i64))]
    join: Option<u16>,

    #[command(flatten)]
    plan: PlanFlags,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let selection = self.rows.read(&session.lab, &self.columns)?.selection;

        let export = Export {
            output: self.output.clone(),
            name: self.name.as_ref().map(|name| Text::new("--name", name)),
            partition_by: texts("--partition-by", &self.partition_by),
            extent: match (self.part, self.join) {
                (Some(part), _) => Extent::Part(part),
                (None, Some(parts)) => Extent::Join(parts.into()),
                (None, None) => Extent::Whole,
            },
        };

        if self.plan.are_given() {
            let prepared = session.lab.prepare_export(&selection, &export)?;
            return self.plan.run(session, &prepared);
        }

        let exported = session.lab.export(&selection, &export)?;
        session.answer(&exported, || self.text(&exported))
    }

    fn text(&self, exported: &Exported) -> String {
        let place = if exported.in_place {
            "in"
        } else {
            "to replace"
        };

        let mut text = format!(
            "{} rows, {}, {}, {place} {}",
            with_commas(exported.rows),
            count_of_files(exported.files.len()),
            size_in_words(exported.bytes),
            exported.path
        );
        if let Some(part) = self.part {
            text += &format!(
                "; when all parts are written, run the same with --join {}",
                part.of()
            );
        }
        text
    }
}
