//! What is to be solved, and what was.

use endlab::{
    Plan, SolvedStep, SolvedTable, budget_in_words, size_in_words, time_in_words, with_commas,
};

use crate::grid::Grid;

pub fn plan_text(plan: &Plan) -> String {
    if plan.tables.is_empty() {
        return "Nothing needs solving beforehand.".to_owned();
    }

    let head = ["table", "for", "slices", "memory", "disk", "on one core"];
    let mut grid = Grid::new(2, head);
    for step in &plan.tables {
        grid.push([
            step.table.clone(),
            step.metric.to_owned(),
            with_commas(step.slices as u64),
            budget_in_words(step.memory),
            size_in_words(step.disk),
            time_in_words(step.cpu_seconds),
        ]);
    }

    format!(
        "{grid}\n\nIn all: about {} on one core, a --memory of at least {}, and about {} of disk \
         at a time.",
        time_in_words(plan.cpu_seconds),
        budget_in_words(plan.memory),
        size_in_words(plan.disk),
    )
}

pub fn step_text(SolvedStep { step, solved }: &SolvedStep) -> String {
    if solved.is_empty() {
        return format!("{step} is not in the plan, or is solved already; --plan lists the steps.");
    }
    times_grid(solved).to_string()
}

pub fn times_grid(solved: &[SolvedTable]) -> Grid {
    let mut grid = Grid::new(2, ["solved", "for", "seconds"]);
    for SolvedTable {
        table,
        metric,
        seconds,
        ..
    } in solved
    {
        grid.push([table, metric, &format!("{seconds:.3}")]);
    }
    grid
}
