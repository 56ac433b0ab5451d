use std::collections::BTreeMap;

use clap::{Args, ValueEnum};
use endlab_table::{Error, Result};
use serde_json::json;

use super::Session;
use crate::output::{grid, print, print_json, row, size};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Action {
    /// List the cached tables
    List,
    /// Remove them all
    Clear,
}

#[derive(Args)]
pub struct Cache {
    #[arg(value_enum, default_value_t = Action::List)]
    action: Action,
}

impl Cache {
    pub fn run(&self, session: &Session) -> Result<()> {
        let cache = crate::settings::cache()?.ok_or_else(|| {
            Error::bad_input("there is no place for a cache").help("set ENDLAB_CACHE")
        })?;
        let entries = if self.action == Action::Clear {
            cache.clear()?
        } else {
            cache.entries()
        };
        let mut tables = BTreeMap::new();
        entries.iter().for_each(|entry| {
            *tables.entry((&entry.table, &entry.metric)).or_insert(0) += entry.bytes
        });
        let (bytes, folder) = (
            tables.values().sum::<u64>(),
            cache.folder().display().to_string(),
        );
        if session.json {
            let tables: Vec<_> = tables
                .iter()
                .map(|((table, metric), bytes)| json!({ "table": table, "metric": metric, "bytes": bytes }))
                .collect();
            let name = if self.action == Action::Clear {
                "removed"
            } else {
                "entries"
            };
            return print_json(
                &json!({ "folder": folder, "bytes": bytes, "limit": cache.limit(), name: tables }),
            );
        }
        if self.action == Action::Clear {
            return print(format_args!("removed {} from {folder}", size(bytes)));
        }
        if !tables.is_empty() {
            let rows = tables
                .iter()
                .map(|((table, metric), &bytes)| row([*table, *metric, &size(bytes)]));
            print(
                grid(
                    2,
                    &[row(["table", "holds", "size"])]
                        .into_iter()
                        .chain(rows)
                        .collect::<Vec<_>>(),
                ) + "\n",
            )?;
        }
        print(format_args!(
            "{} in {folder}; the limit is {}",
            size(bytes),
            size(cache.limit())
        ))
    }
}
