use clap::Args;
use endlab_pipeline::{Solved, summarise};
use endlab_table::{Count, Result, with_commas};
use serde_json::{Map, Value, json};

use super::Session;
use crate::arguments::{TableArguments, texts};
use crate::output::{grid, print, print_json, row};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  endlab solve KRvKP --columns dtz\n  endlab solve KPvKBP --where \"wp = sq('a2') AND bp = sq('a3')\""
)]
pub struct Solve {
    #[command(flatten)]
    table: TableArguments,
    /// Depths to solve too, and to give the longest win by: dtm, dtc, dtz
    #[arg(long, value_name = "A,B")]
    columns: Vec<String>,
}

impl Solve {
    pub fn run(&self, session: &Session) -> Result<()> {
        let (narrowing, _) = self.table.read(&session.context)?;
        let Solved {
            table,
            depths,
            counts,
        } = summarise(
            &session.context,
            &narrowing,
            &texts("--columns", &self.columns),
        )?;
        let (rows, solved) = (
            counts.iter().map(|count| count.rows).sum::<u64>(),
            session.terminal.solved_tables(),
        );
        if session.json {
            let count = |count: &Count| {
                let mut fields: Map<_, _> = count
                    .white_to_move
                    .iter()
                    .map(|white| ("white_to_move".to_owned(), json!(white)))
                    .collect();
                fields.extend([
                    ("outcome".to_owned(), json!(count.outcome)),
                    ("rows".to_owned(), json!(count.rows)),
                ]);
                let longest: Map<_, _> = depths
                    .iter()
                    .cloned()
                    .zip(count.longest.iter().map(|longest| json!(longest.plies)))
                    .collect();
                fields
                    .extend((!longest.is_empty()).then(|| ("longest".to_owned(), longest.into())));
                Value::from(fields)
            };
            let solved: Vec<_> = solved.iter().map(|solved| json!({ "table": solved.table, "metric": solved.what, "seconds": solved.time.wall.as_secs_f64(), "cpu_seconds": solved.time.cpu.as_secs_f64() })).collect();
            return print_json(
                &json!({ "table": table, "rows": rows, "counts": counts.iter().map(count).collect::<Vec<_>>(), "solved": solved }),
            );
        }
        let line = |count: &Count| {
            let turn = count
                .white_to_move
                .map_or("either", |white| if white { "White" } else { "Black" });
            let longest = count.longest.iter().map(|longest| {
                longest
                    .plies
                    .map_or(String::new(), |plies| plies.to_string())
            });
            [
                turn.to_owned(),
                count.outcome.to_string(),
                with_commas(count.rows),
            ]
            .into_iter()
            .chain(longest)
            .collect()
        };
        let head = row(["to move", "outcome", "rows"]
            .map(str::to_owned)
            .into_iter()
            .chain(depths.iter().map(|depth| format!("longest {depth}"))));
        print(format_args!(
            "{table}: {} rows\n\n{}",
            with_commas(rows),
            grid(
                2,
                &[head]
                    .into_iter()
                    .chain(counts.iter().map(line))
                    .collect::<Vec<_>>()
            )
        ))?;
        if solved.is_empty() {
            return Ok(());
        }
        let times = solved.iter().map(|solved| {
            row([
                &solved.table,
                &solved.what,
                &format!("{:.3}", solved.time.wall.as_secs_f64()),
            ])
        });
        print(format_args!(
            "\n{}",
            grid(
                2,
                &[row(["solved", "for", "seconds"])]
                    .into_iter()
                    .chain(times)
                    .collect::<Vec<_>>()
            )
        ))
    }
}
