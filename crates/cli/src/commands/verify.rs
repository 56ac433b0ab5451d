use std::path::{Path, PathBuf};

use clap::Args;
use endlab_chess::{ChessTable, SyzygyFolder, parse_material};
use endlab_table::{Error, Result, with_commas};
use serde_json::json;

use super::Session;
use crate::output::{merged, print, print_json};

#[derive(Args)]
#[command(after_help = "Examples:\n  endlab verify output\n  endlab verify --syzygy ~/syzygy --table KRvKP")]
pub struct Verify {
    /// The output folder to check against its manifest
    #[arg(value_name = "DIR", default_value = "output", conflicts_with = "syzygy")]
    folder: PathBuf,
    /// Instead, compare endlab's tables with the Syzygy files in this folder, position by position
    #[arg(long, value_name = "DIR")]
    syzygy: Option<PathBuf>,
    /// Compare only these endings, of either colour [default: all that have files, up to 5 men]
    #[arg(long, value_name = "A,B", requires = "syzygy", value_delimiter = ',')]
    table: Vec<String>,
}

impl Verify {
    pub fn run(&self, session: &Session) -> Result<()> {
        self.syzygy.as_ref().map_or_else(|| self.check_folder(session), |folder| self.compare(session, folder))
    }

    fn check_folder(&self, session: &Session) -> Result<()> {
        let findings = endlab_store::verify(&self.folder)?;
        let faults = [("missing", &findings.missing), ("changed", &findings.changed), ("extra", &findings.extra)];
        let is_whole = faults.iter().all(|(_, paths)| paths.is_empty());
        if session.json {
            print_json(&merged(json!({ "ok": is_whole }), json!(findings)))?;
        } else if is_whole {
            print(format_args!(
                "{}: all {} files match the manifest",
                self.folder.display(),
                with_commas(findings.files as u64)
            ))?;
        } else {
            faults.iter().try_for_each(|(fault, paths)| {
                paths.iter().try_for_each(|path| print(format_args!("{fault}: {path}")))
            })?;
        }
        let counts = faults.map(|(fault, paths)| format!("{} {fault}", paths.len())).join(", ");
        if is_whole {
            Ok(())
        } else {
            Err(Error::failure(format!("{} differs from its manifest: {counts}", self.folder.display())))
        }
    }

    fn compare(&self, session: &Session, folder: &Path) -> Result<()> {
        let files = SyzygyFolder::open(folder)?;
        let mut materials: Vec<_> = self.table.iter().map(|name| parse_material(name)).collect::<Result<_>>()?;
        if let Some(absent) = materials
            .iter()
            .find(|&material| !files.materials.contains(material) && !files.materials.contains(&material.swapped()))
        {
            return Err(Error::bad_input(format!("{} has no file for {absent}", folder.display())));
        }
        if materials.is_empty() {
            materials.clone_from(&files.materials);
        }
        let (mut tables, mut differing) = (Vec::new(), 0);
        for material in &materials {
            let found =
                files.compare(&ChessTable::new(material, session.context.tablebase.clone()), &*session.terminal)?;
            let compared = if files.has_dtz(material) { "results and dtz" } else { "results" };
            differing += found.differing;
            if !session.json {
                let examples: String = found.examples.iter().map(|example| format!("\n  {example}")).collect();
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
            Err(Error::failure(format!("{} positions differ from Syzygy's", with_commas(differing))))
        }
    }
}
