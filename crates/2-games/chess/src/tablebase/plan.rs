//! The solver's forecast, as an answer and as a note.

use endlab_solver::{Forecast, PlannedTable, TableId};
use endlab_table::{Plan, PlanStep, budget_in_words, size_in_words, time_in_words};

/// Work of this many seconds is announced. It is under a minute, since estimates are rough.
const LONG_SECONDS: f64 = 30.0;

pub fn plan_of(forecast: &Forecast) -> Plan {
    Plan {
        tables: forecast.tables.iter().map(step_of).collect(),
        memory: forecast.largest().map_or(0, |table| table.memory),
        disk: forecast.disk,
        cpu_seconds: in_seconds(forecast.work()),
    }
}

fn step_of(table: &PlannedTable) -> PlanStep {
    PlanStep {
        step: table.id.to_string(),
        table: table.id.material.to_string(),
        metric: table.id.metric.name(),
        slices: table.slices.len(),
        needs: table.needs.iter().map(TableId::to_string).collect(),
        memory: table.memory,
        disk: table.bytes,
        cpu_seconds: in_seconds(table.work),
    }
}

fn in_seconds(nanoseconds: u64) -> f64 {
    (nanoseconds / 1_000_000) as f64 / 1000.0
}

/// What a user should know before work on so many cores, if it is long.
pub fn announcement(forecast: &Forecast, cores: usize) -> Option<String> {
    let seconds = in_seconds(forecast.work()) / cores as f64;
    let last = &forecast
        .tables
        .last()
        .filter(|_| seconds >= LONG_SECONDS)?
        .id;

    let men = last.material.men().len();
    let has_as_many_men = |table: &&PlannedTable| table.id.material.men().len() == men;
    let tables = match forecast.tables.len() {
        1 => "1 table".to_owned(),
        count => {
            let largest = forecast.tables.iter().filter(has_as_many_men).count();
            format!("{count} tables, {largest} with {men} men")
        }
    };

    Some(format!(
        "{}: solving {tables}; this takes about {}, at least {} of memory, and about {} of disk \
         at a time",
        last.material,
        time_in_words(seconds),
        budget_in_words(forecast.largest()?.memory),
        size_in_words(forecast.disk),
    ))
}
