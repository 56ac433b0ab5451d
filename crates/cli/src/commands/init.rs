use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use endlab_table::{Error, Result, Role, Table};
use serde_json::json;

use super::Session;
use crate::output::{print, print_json, write_new_file};

#[derive(Args)]
#[command(
    after_help = "Example:\n  endlab init KRvKN > rook-knight.toml && endlab run rook-knight.toml"
)]
pub struct Init {
    /// The table, such as KRvKN
    table: String,
    /// Write this new file, instead of printing
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Init {
    pub fn run(&self, session: &Session) -> Result<()> {
        let text = template(&*session.context.table(&self.table)?);
        if let Some(path) = &self.output {
            write_new_file(path, |file| {
                file.write_all(text.as_bytes())
                    .map_err(Error::io("write", path))
            })?;
        }
        match &self.output {
            _ if session.json => print_json(&json!({ "pipeline": text })),
            Some(path) => print(format_args!(
                "wrote {0}; next: endlab run {0}",
                path.display()
            )),
            None => print(text.trim_end()),
        }
    }
}

fn template(table: &dyn Table) -> String {
    let has = |is_role: fn(Role) -> bool| table.columns().iter().any(|column| is_role(column.role));
    let (distance, breakdown) = match (
        has(|role| matches!(role, Role::Square(_))),
        has(|role| role == Role::Turn),
    ) {
        (true, _) => ("dist(wk, bk)", "white_to_move"),
        (_, true) => (
            "greatest(abs(wk_file - bk_file), abs(wk_rank - bk_rank))",
            "white_to_move",
        ),
        _ => ("abs(wk_file - bk_file)", "gap1"),
    };
    let columns: String = table
        .columns()
        .iter()
        .map(|column| format!("#   {:<19} {}\n", column.name, column.meaning))
        .collect();
    let name = table.name();
    include_str!("init.toml")
        .replace(
            "@DATASET@",
            &name.to_lowercase().replace([':', ',', '=', '-'], "_"),
        )
        .replace("@TABLE@", &name)
        .replace("@COLUMNS@\n", &columns)
        .replace("@DISTANCE@", distance)
        .replace("@BREAKDOWN@", breakdown)
}
