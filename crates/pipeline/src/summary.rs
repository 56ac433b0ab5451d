//! What `solve` tells of a table.

use endlab_table::{Count, Longest, Result, Role, Scalar, Text};

use crate::selection::sql;
use crate::{Context, Narrowing};

/// The counts of a table.
pub struct Solved {
    /// Its name, in its usual spelling.
    pub table: String,
    /// The depth columns that [`Count::longest`] speaks of.
    pub depths: Vec<String>,
    /// The counts.
    pub counts: Vec<Count>,
}

/// Solves a table for `columns` and counts its rows by side to move and outcome.
pub fn summarise(context: &Context, narrowing: &Narrowing, columns: &[Text]) -> Result<Solved> {
    let mut selection = narrowing.select(context)?;
    let mut depths = selection.source.named_columns(columns)?;
    depths.retain(|column| column.role == Role::Depth);
    let depths: Vec<_> = depths.into_iter().map(|column| column.name).collect();
    let table = selection.table().name();
    if narrowing.filter.is_none()
        && !narrowing.canonical
        && let Some(counts) = selection.table().counts(&depths)?
    {
        return Ok(Solved {
            table,
            depths,
            counts,
        });
    }

    let mut expression = |name: &str| {
        selection
            .scope
            .expression(&sql(if selection.scope.has(name) {
                name
            } else {
                "NULL"
            }))
    };
    let (turn, outcome) = (expression("white_to_move")?, expression("outcome")?);
    let by_depth: Vec<_> = depths
        .iter()
        .map(|name| expression(name))
        .collect::<Result<_>>()?;
    let totals = selection.ask(None, &[&turn, &outcome], 0);
    let by_depth: Vec<_> = by_depth
        .iter()
        .map(|depth| selection.ask(None, &[&turn, &outcome, depth], 0))
        .collect();
    let names = depths.clone();
    let counted = selection.count(&*context.monitor)?;
    let count = |(key, cell): (&Vec<Scalar>, &endlab_rules::Cell)| {
        let depths = |asked| {
            counted[asked]
                .0
                .keys()
                .filter(|longer| longer[..2] == key[..])
                .filter_map(|longer| longer[2].as_number())
        };
        let longest = by_depth
            .iter()
            .zip(&names)
            .map(|(&asked, name)| Longest {
                depth: name.clone(),
                plies: depths(asked).map(|plies| plies as i64).max(),
            })
            .collect();
        let white_to_move = if let Scalar::Bool(white) = key[0] {
            Some(white)
        } else {
            None
        };
        Some(Count {
            white_to_move,
            outcome: key[1].as_outcome()?,
            rows: cell.rows,
            longest,
        })
    };
    let mut counts: Vec<_> = counted[totals].0.iter().filter_map(count).collect();
    counts.sort_by_key(|count| (count.white_to_move == Some(false), count.outcome));
    if counts.is_empty() {
        Err(selection.no_rows())
    } else {
        Ok(Solved {
            table,
            depths,
            counts,
        })
    }
}
