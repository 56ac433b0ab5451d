use std::path::{Path, PathBuf};

use clap::Args;
use endlab_chess::{ChessTable, SyzygyFolder, parse_material};
use endlab_store::{Contradiction, Findings};
use endlab_table::{Error, Result, with_commas};
use serde_json::json;

use super::Session;
use crate::output::{merged, print, print_json};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlab verify output\n  endlab verify --syzygy ~/syzygy --table KRvKP"
)]
pub struct Verify {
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

fn faulty_files(findings: &Findings) -> [(&'static str, &[String]); 3] {
    [
        ("missing", &findings.missing),
        ("changed", &findings.changed),
        ("extra", &findings.extra),
    ]
}

impl Verify {
    pub fn run(&self, session: &Session) -> Result<()> {
        self.syzygy.as_ref().map_or_else(
            || self.check_folder(session),
            |folder| self.compare(session, folder),
        )
    }

    fn check_folder(&self, session: &Session) -> Result<()> {
        let findings = endlab_store::verify(&self.folder)?;
        if session.json {
            print_json(&merged(
                json!({ "ok": findings.is_whole() }),
                json!(findings),
            ))?;
        } else {
            self.print_findings(&findings)?;
        }
        if findings.is_whole() {
            return Ok(());
        }

        let mut counts = faulty_files(&findings)
            .map(|(fault, paths)| format!("{} {fault}", paths.len()))
            .to_vec();
        if !findings.contradicted.is_empty() {
            counts.push(format!("{} contradicted", findings.contradicted.len()));
        }
        Err(Error::failure(format!(
            "{} differs from its manifest: {}",
            self.folder.display(),
            counts.join(", ")
        )))
    }

    fn print_findings(&self, findings: &Findings) -> Result<()> {
        let folder = self.folder.display();

        for (fault, paths) in faulty_files(findings) {
            paths
                .iter()
                .try_for_each(|path| print(format_args!("{fault}: {path}")))?;
        }
        for Contradiction {
            entry,
            field,
            listed,
            found,
        } in &findings.contradicted
        {
            print(format_args!(
                "contradicted: `{field}` of {entry} is {listed} in the manifest, and {found} in the files"
            ))?;
        }

        findings
            .unjoined
            .iter()
            .try_for_each(|path| print(format_args!("waiting for --join: {path}")))?;
        if findings.interrupted {
            print(
                "interrupted: a change is half made; the next run, export or remove in this folder undoes it",
            )?;
        }

        match findings.files {
            _ if !findings.is_whole() => Ok(()),
            0 => print(format_args!("{folder}: holds no finished study or export")),
            files => print(format_args!(
                "{folder}: all {} files match the manifest",
                with_commas(files as u64)
            )),
        }
    }

    fn compare(&self, session: &Session, folder: &Path) -> Result<()> {
        let files = SyzygyFolder::open(folder)?;
        let mut materials: Vec<_> = self
            .table
            .iter()
            .map(|name| parse_material(name))
            .collect::<Result<_>>()?;
        if let Some(absent) = materials.iter().find(|&material| {
            !files.materials.contains(material) && !files.materials.contains(&material.swapped())
        }) {
            return Err(Error::bad_input(format!(
                "{} has no file for {absent}",
                folder.display()
            )));
        }
        if materials.is_empty() {
            materials.clone_from(&files.materials);
        }
        let (mut tables, mut differing) = (Vec::new(), 0);
        for material in &materials {
            let found = files.compare(
                &std::sync::Arc::new(ChessTable::new(material, session.context.tablebase.clone())),
                &*session.terminal,
            )?;
            let compared = if files.has_dtz(material) {
                "results and dtz"
            } else {
                "results"
            };
            differing += found.differing;
            if !session.json {
                let examples: String = found
                    .examples
                    .iter()
                    .map(|example| format!("\n  {example}"))
                    .collect();
                print(format_args!(
                    "{material}: {compared} of {} positions, {} differ{examples}",
                    with_commas(found.positions),
                    with_commas(found.differing)
                ))?;
            }
            tables.push(json!({ "table": material.to_string(), "positions": found.positions, "dtz": files.has_dtz(material), "differing": found.differing, "examples": found.examples }));
        }
        if session.json {
            print_json(&json!({ "ok": differing == 0, "tables": tables }))?;
        }
        if differing == 0 {
            Ok(())
        } else {
            Err(Error::failure(format!(
                "{} positions differ from Syzygy's",
                with_commas(differing)
            )))
        }
    }
}
