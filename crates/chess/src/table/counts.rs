//! The counts of a whole ending, from the solver's census. No row is made.

use std::collections::BTreeMap;

use endlab_solver::{CensusKey, Demand, Isa, Material, Wdl, census};
use endlab_table::{Count, Longest, Outcome};
use shakmaty::Color;

use crate::probe::outcome_for;
use crate::scan::columns::{Field, NamedField, metrics_for};
use crate::tablebase::Tablebase;

/// The rows by side to move, White first, and by outcome, with the longest of each of `depths`.
pub fn count_rows(tablebase: &Tablebase, material: &Material, depths: &[NamedField]) -> Vec<Count> {
    // The solver tells twins apart, and so holds each row once for each of their orders.
    let twin_orders = material.twin_orders(material.indices());
    let metrics = metrics_for(depths);

    let mut counts = BTreeMap::new();
    for &metric in &metrics {
        let table = tablebase.solve(&Demand::whole(material), metric);

        for (CensusKey { turn, wdl, mark }, entry) in census(Isa::current(), &table) {
            let outcome = outcome_for(turn, wdl);
            let count = counts
                .entry((turn.is_black(), outcome))
                .or_insert_with(|| empty_count(turn, outcome, depths));

            // Every metric has all the rows, so only one may count them.
            if metric == metrics[0] {
                count.rows += entry.placements / twin_orders;
            }

            for (longest, depth) in count.longest.iter_mut().zip(depths) {
                if depth.field == Field::Depth(metric) && wdl != Wdl::Draw {
                    longest.plies = longest.plies.max(metric.depth(mark).map(i64::from));
                }
            }
        }
    }
    counts.into_values().collect()
}

fn empty_count(turn: Color, outcome: Outcome, depths: &[NamedField]) -> Count {
    let unknown = |depth: &NamedField| Longest {
        depth: depth.name.clone(),
        plies: None,
    };
    Count {
        white_to_move: Some(turn.is_white()),
        outcome,
        rows: 0,
        longest: depths.iter().map(unknown).collect(),
    }
}
