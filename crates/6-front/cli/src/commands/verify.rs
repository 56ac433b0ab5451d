//! `endlab verify`.

use std::path::{Path, PathBuf};

use clap::Args;
use endlab::{ComparedTable, Contradiction, Findings, Result, Verified, with_commas};

use crate::error::CliError;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  endlab verify output
  endlab verify --syzygy ~/syzygy --table KRvKP";
const INTERRUPTED: &str =
    "interrupted: a change is half made; the next run, export or remove in this folder undoes it";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The output folder to check against its manifest
    #[arg(
        value_name = "DIR",
        default_value = "output",
        conflicts_with = "syzygy"
    )]
    folder: PathBuf,

    /// Instead, compare endlab's tables with the Syzygy files in this folder, position by position
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,

    /// Compare only these endings, of either colour [default: all that have files, up to 5 men]
    #[arg(long, value_name = "A,B", requires = "syzygy", value_delimiter = ',')]
    table: Vec<String>,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        match &self.syzygy {
            Some(folder) => compare_with_syzygy(session, folder, &self.table),
            None => check_folder(session, &self.folder),
        }
    }
}

fn check_folder(session: &Session, folder: &Path) -> Result<()> {
    let verified = session.lab.verify(folder)?;
    session.answer(&verified, || findings_text(folder, &verified))?;

    if !verified.ok {
        let folder = folder.to_owned();
        let counts = fault_counts(&verified.findings);
        return Err(CliError::FolderDiffers { folder, counts }.into());
    }
    Ok(())
}

fn findings_text(folder: &Path, Verified { ok, findings }: &Verified) -> String {
    let mut lines = Vec::new();
    lines.extend(
        findings
            .missing
            .iter()
            .map(|path| format!("missing: {path}")),
    );
    lines.extend(
        findings
            .changed
            .iter()
            .map(|path| format!("changed: {path}")),
    );
    lines.extend(findings.extra.iter().map(|path| format!("extra: {path}")));
    lines.extend(findings.contradicted.iter().map(contradiction_line));
    lines.extend(
        findings
            .unjoined
            .iter()
            .map(|path| format!("waiting for --join: {path}")),
    );
    if findings.interrupted {
        lines.push(INTERRUPTED.to_owned());
    }

    if *ok {
        let summary = match findings.files {
            0 => "holds no finished study or export".to_owned(),
            files => format!("all {} files match the manifest", with_commas(files as u64)),
        };
        lines.push(format!("{}: {summary}", folder.display()));
    }
    lines.join("\n")
}

fn contradiction_line(
    Contradiction {
        entry,
        field,
        listed,
        found,
    }: &Contradiction,
) -> String {
    format!(
        "contradicted: `{field}` of {entry} is {listed} in the manifest, and {found} in the files"
    )
}

fn fault_counts(findings: &Findings) -> String {
    let mut counts = format!(
        "{} missing, {} changed, {} extra",
        findings.missing.len(),
        findings.changed.len(),
        findings.extra.len()
    );
    if !findings.contradicted.is_empty() {
        counts += &format!(", {} contradicted", findings.contradicted.len());
    }
    counts
}

fn compare_with_syzygy(session: &Session, folder: &Path, endings: &[String]) -> Result<()> {
    let print_table = |table: &ComparedTable| session.text_only(comparison_text(table));
    let comparison = session
        .lab
        .compare_with_syzygy(folder, endings, print_table)?;
    session.json_only(&comparison)?;

    if !comparison.ok {
        let count = comparison.tables.iter().map(|table| table.differing).sum();
        return Err(CliError::PositionsDiffer { count }.into());
    }
    Ok(())
}

fn comparison_text(compared: &ComparedTable) -> String {
    let values = if compared.dtz {
        "results and dtz"
    } else {
        "results"
    };

    let mut text = format!(
        "{}: {values} of {} positions, {} differ",
        compared.table,
        with_commas(compared.positions),
        with_commas(compared.differing)
    );
    for example in &compared.examples {
        text += &format!("\n  {example}");
    }
    text
}
