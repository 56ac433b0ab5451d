//! Which of a position's moves the steps allow.

use std::ops::Range;

use endlab_table::arrays::ArrayView;
use endlab_table::{ArrayRef, BooleanBuffer};

/// One step, worked out for a batch of moves.
pub struct StepValues {
    fits: BooleanBuffer,
    /// The less, the better. NULL is the worst.
    costs: Option<Vec<i128>>,
}

impl StepValues {
    pub fn new(fits: &ArrayRef, prefer: Option<&ArrayRef>) -> Self {
        Self {
            fits: where_true(fits),
            costs: prefer.map(costs_of),
        }
    }
}

/// The step that decides among some moves, if any does. `allowed` gets the moves that it leaves.
pub fn choose(steps: &[StepValues], moves: Range<usize>, allowed: &mut Vec<usize>) -> Option<u8> {
    allowed.clear();

    for (step, number) in steps.iter().zip(0..) {
        allowed.extend(moves.clone().filter(|&row| step.fits.value(row)));
        if allowed.is_empty() {
            continue;
        }

        if let Some(costs) = &step.costs {
            let least = allowed.iter().map(|&row| costs[row]).min();
            allowed.retain(|&row| Some(costs[row]) == least);
        }
        return Some(number);
    }
    None
}

/// The rows in which a condition is true, and not false or NULL.
pub fn where_true(condition: &ArrayRef) -> BooleanBuffer {
    let truths = match ArrayView::of(condition) {
        ArrayView::Bool(truths) => truths.clone(),
        view => BooleanBuffer::collect_bool(condition.len(), |row| view.int(row) == 1),
    };
    match condition.nulls() {
        Some(nulls) => &truths & nulls.inner(),
        None => truths,
    }
}

fn costs_of(array: &ArrayRef) -> Vec<i128> {
    let view = ArrayView::of(array);
    let nulls = array.nulls();

    let cost = |row| match nulls.is_some_and(|nulls| nulls.is_null(row)) {
        true => i128::MAX,
        false => view.int(row).into(),
    };
    (0..array.len()).map(cost).collect()
}

#[cfg(test)]
mod tests {
    use endlab_table::{Kind, arrays};

    use super::*;

    #[test]
    fn the_first_step_that_fits_keeps_its_least_moves_and_null_is_last() {
        let array = |kind, values: [Option<i32>; 4]| arrays::of_ints(&kind, values.into_iter());
        let last_only = array(Kind::Bool, [Some(0), None, Some(0), Some(1)]);
        let all = array(Kind::Bool, [Some(1); 4]);
        let costs = array(Kind::Int(0, 9), [Some(5), None, Some(5), Some(1)]);
        let steps = [
            StepValues::new(&last_only, None),
            StepValues::new(&all, Some(&costs)),
        ];
        let mut allowed = Vec::new();

        assert_eq!(choose(&steps, 0..3, &mut allowed), Some(1));
        assert_eq!(allowed, [0, 2]);
        assert_eq!(choose(&steps[..1], 0..3, &mut allowed), None);
    }
}
