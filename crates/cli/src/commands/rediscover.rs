use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use endlab_pipeline::{Pipeline, Refound};
use endlab_table::{Error, Result, near_names};
use serde_json::json;

use super::Session;
use super::discover::headline;
use crate::output::{print, print_json};

#[derive(Args)]
pub struct Rediscover {
    /// Pipeline files
    #[arg(required = true, value_name = "PIPELINE")]
    pipelines: Vec<PathBuf>,
    /// Search only for these rules [default: all that have a `search`]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    rule: Vec<String>,
    /// Write what is found into the pipelines. Without it, a difference ends with status 1
    #[arg(long)]
    update: bool,
}

/// Replaces a file, unless it was edited during the search, and gives its new bytes. Its line ends stay.
fn rewrite(path: &Path, old: &[u8], text: String) -> Result<Vec<u8>> {
    let real = path.canonicalize().map_err(Error::io("write", path))?;
    if !fs::read(&real).is_ok_and(|now| now == old) {
        return Err(Error::failure(format!(
            "{} changed during the search, and is left as it is",
            path.display()
        )));
    } else if fs::metadata(&real).is_ok_and(|about| about.permissions().readonly()) {
        return Err(Error::io("write", path)("it is read-only"));
    }
    let text = if old.windows(2).any(|pair| pair == b"\r\n") {
        text.replace('\n', "\r\n")
    } else {
        text
    };
    endlab_store::write_atomically(&real, text.as_bytes(), real.parent().unwrap_or(&real))
        .map(|()| text.into_bytes())
}

impl Rediscover {
    pub fn run(&self, session: &Session) -> Result<()> {
        let as_read: Vec<_> = self
            .pipelines
            .iter()
            .map(|path| fs::read(path).unwrap_or_default())
            .collect();
        let pipelines: Vec<_> = self
            .pipelines
            .iter()
            .map(|path| Pipeline::read(path))
            .collect::<Result<_>>()?;
        let names = || pipelines.iter().flat_map(Pipeline::searched_rules);
        if let Some(unknown) = self
            .rule
            .iter()
            .find(|&wanted| names().all(|name| name != wanted))
        {
            return Err(
                Error::bad_input(format!("no rule `{unknown}` has a search"))
                    .help(near_names(unknown, names())),
            );
        } else if names().next().is_none() {
            return Err(Error::bad_input("no rule has a search")
                .help("give one a line such as: search = { max_rules = 6 }"));
        }
        let (mut entries, mut differing) = (Vec::new(), 0);
        for ((path, pipeline), mut on_disk) in self.pipelines.iter().zip(&pipelines).zip(as_read) {
            let is_wanted = |&(_, name): &(usize, &str)| {
                self.rule.is_empty() || self.rule.iter().any(|wanted| wanted == name)
            };
            let mut all_changes = Vec::new();
            for (place, _) in pipeline.searched_rules().enumerate().filter(is_wanted) {
                let Refound {
                    name,
                    discovery,
                    changes,
                } = pipeline.rediscover(&session.context, place)?;
                let is_same = changes.is_empty();
                all_changes.extend(changes);
                if self.update && !is_same {
                    on_disk = rewrite(path, &on_disk, pipeline.changed(&all_changes)?)?;
                }
                differing += usize::from(!is_same);
                entries.push(json!({ "pipeline": path, "name": name, "same": is_same, "sql": discovery.sql }));
                if !session.json {
                    let verdict = if is_same {
                        "the same"
                    } else if self.update {
                        "updated"
                    } else {
                        "DIFFERENT"
                    };
                    print(format_args!(
                        "{}, {name}: {verdict}. {}",
                        path.display(),
                        headline(&discovery)
                    ))?;
                }
            }
        }
        if session.json {
            print_json(&json!({ "rules": entries }))?;
        }
        match differing {
            1.. if !self.update => Err(Error::failure(format!(
                "{differing} of the rules came out differently"
            ))
            .help("add --update to keep them")),
            _ => Ok(()),
        }
    }
}
