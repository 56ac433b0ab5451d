use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use endlab_pipeline::{Pipeline, Reached, Study};
use endlab_store::{Access, Folder};
use endlab_table::{Error, Result, Source};
use serde_json::json;

use super::Session;
use crate::output::{print, print_json, refuse_dash};

/// The files of `pipelines/`, by name.
const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

#[derive(Args)]
#[command(after_help = "Examples:\n  endlab run kpk\n  endlab run my-study.toml --output results")]
pub struct Run {
    /// Pipeline files, or the names of bundled studies, such as kpk
    #[arg(required = true, value_name = "PIPELINE")]
    pipelines: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR", default_value = "output")]
    output: PathBuf,
    /// Count how often these PGN files reach each position, and score the rules by that too
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
}

fn bundled(name: &str) -> Result<Source> {
    let file = BUNDLED.iter().find(|(file, _)| *file == name);
    file.map(|(_, text)| Source {
        name: name.to_owned(),
        text: (*text).to_owned(),
    })
    .ok_or_else(|| Error::failure(format!("{name} is not bundled")))
}

fn read(path: &Path) -> Result<Pipeline> {
    let studies = || {
        BUNDLED
            .iter()
            .filter_map(|(file, text)| Some((file.strip_suffix(".toml")?, text)))
    };
    match studies().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)) {
        Some((name, _)) if !path.is_file() => {
            Pipeline::parse(bundled(&format!("{name}.toml"))?, name, Box::new(bundled))
        }
        _ if !path.exists() => {
            let names: Vec<_> = studies().map(|(name, _)| name).collect();
            Err(
                Error::bad_input(format!("there is no pipeline {}", path.display()))
                    .help(format!("the bundled studies are {}", names.join(", "))),
            )
        }
        _ => Pipeline::read(path).map(|pipeline| pipeline.or_beside(bundled)),
    }
}

impl Run {
    pub fn run(&self, session: &Session) -> Result<()> {
        refuse_dash(&self.output)?;
        let pipelines: Vec<_> = self
            .pipelines
            .iter()
            .map(|path| read(path))
            .collect::<Result<_>>()?;
        let names: Vec<_> = pipelines
            .iter()
            .map(Pipeline::name)
            .collect::<Result<_>>()?;
        if let Some(twice) = (1..names.len()).find(|&later| {
            names[..later]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(names[later]))
        }) {
            return Err(Error::bad_input(format!(
                "two of the pipelines are named `{}`",
                names[twice]
            ))
            .help("give each its own `name`, which must differ in more than letter case"));
        }
        let check = |games: &Reached| -> Result<Vec<_>> {
            let games = Some(games).filter(|_| !self.games.is_empty());
            pipelines
                .iter()
                .map(|pipeline| Study::new(&session.context, pipeline, games))
                .collect()
        };
        // Games may take hours to read, so the pipelines are checked first, without them.
        let mut studies = check(&Reached::new())?;
        if !self.games.is_empty() {
            let mut endings: Vec<_> = studies.iter().flat_map(Study::endings).collect();
            endings.sort_by_cached_key(ToString::to_string);
            endings.dedup();
            let reading = super::games::read(session, &self.games, &endings)?;
            studies = check(
                &endings
                    .iter()
                    .map(ToString::to_string)
                    .zip(reading.reached.into_iter().map(Arc::new))
                    .collect(),
            )?;
        }

        let mut folder = Folder::open(&self.output, Access::Publish, &*session.terminal)?;
        Study::check_folder(&studies, &folder)?;

        let mut runs = Vec::new();
        for study in &studies {
            let run = study.run(&mut folder)?;
            let report = self.output.join(&run.report).display().to_string();
            runs.push(
                json!({ "name": run.name, "report": report, "was_current": run.was_current, "checked": run.checked }),
            );
            match (session.json, run.was_current) {
                (true, _) => {}
                (false, true) => print(format_args!("{}: up to date, {report}", run.name))?,
                (false, false) if run.checked == 1 => print(format_args!(
                    "{}: 1 expected value matches, {report}",
                    run.name
                ))?,
                (false, false) => print(format_args!(
                    "{}: {} expected values match, {report}",
                    run.name, run.checked
                ))?,
            }
        }
        if session.json {
            print_json(&json!({ "studies": runs }))
        } else {
            Ok(())
        }
    }
}
