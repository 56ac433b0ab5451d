//! How much a row of the sample matters.
//!
//! Weight is the search's one currency. A change *gains* the weight of the rows that it puts right,
//! less that of the rows that it makes wrong, and the parts of a list have prices in weight.

use fastrand::Rng;

use crate::row_set::RowIndex;

pub type Weight = i64;

/// The weight that a row starts with. It is more than 1 so that a price can be a fraction of a row.
pub const ONE_ROW: Weight = 64;

#[derive(Clone, Copy)]
pub struct WeightedRow {
    pub row: RowIndex,
    pub weight: Weight,
}

pub fn total_weight(rows: &[WeightedRow]) -> Weight {
    rows.iter().map(|row| row.weight).sum()
}

/// Rows at even steps of weight, from a random start. A heavy row comes once for each step that it
/// spans.
pub fn draw_by_weight(rows: &[WeightedRow], step: Weight, random: &mut Rng) -> Vec<RowIndex> {
    let mut drawn = Vec::new();
    let mut until_next = random.i64(1..=step);

    for &WeightedRow { row, weight } in rows {
        until_next -= weight;
        while until_next <= 0 {
            drawn.push(row);
            until_next += step;
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_drawn_once_for_each_step_of_its_weight() {
        let rows = [(7, 30), (8, 0), (9, 10)].map(|(row, weight)| WeightedRow { row, weight });

        for seed in 0..20 {
            let drawn = draw_by_weight(&rows, 10, &mut Rng::with_seed(seed));
            assert_eq!(drawn, [7, 7, 7, 9]);
        }
    }
}
