use clap::Args;
use endlab_rules::BUILT_IN;
use endlab_table::{Column, Result};
use serde_json::json;

use super::Session;
use crate::arguments::TableArguments;
use crate::output::{grid, print, print_json, row};

#[derive(Args)]
pub struct Columns {
    #[command(flatten)]
    table: TableArguments,
}

impl Columns {
    pub fn run(&self, session: &Session) -> Result<()> {
        let selection = self
            .table
            .read(&session.context)?
            .0
            .select(&session.context)?;
        let own = selection
            .table()
            .functions()
            .iter()
            .map(|function| (function.signature(), function.meaning));
        let functions: Vec<_> = own
            .chain(BUILT_IN.map(|(call, meaning)| (call.to_owned(), meaning)))
            .collect();
        if session.json {
            let column = |column: &Column| json!({ "name": column.name, "type": column.kind.sql_type(), "nullable": column.nullable, "default": column.by_default, "meaning": column.meaning });
            let functions = functions
                .iter()
                .map(|(call, meaning)| json!({ "name": call.split('(').next(), "call": call, "meaning": meaning }));
            let (columns, functions): (Vec<_>, Vec<_>) = (
                selection.columns().iter().map(column).collect(),
                functions.collect(),
            );
            return print_json(
                &json!({ "table": selection.table().name(), "columns": columns, "functions": functions }),
            );
        }
        let line = |column: &Column| {
            row([
                column.name.as_str(),
                column.kind.sql_type(),
                if column.by_default {
                    "always"
                } else {
                    "on request"
                },
                &column.meaning,
            ])
        };
        let columns: Vec<_> = [row(["column", "type", "exported", "meaning"])]
            .into_iter()
            .chain(selection.columns().iter().map(line))
            .collect();
        let functions: Vec<_> = [row(["function", "meaning"])]
            .into_iter()
            .chain(
                functions
                    .iter()
                    .map(|(call, meaning)| row([call, *meaning])),
            )
            .collect();
        print(format_args!(
            "{}\n\n{}",
            grid(4, &columns),
            grid(2, &functions)
        ))
    }
}
