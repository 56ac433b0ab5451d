//! Which of the solver's blocks a scan reads, and how they are gathered into batches.

use std::sync::Arc;

use arrow_array::{BooleanArray, Int8Array};
use endlab_solver::{Layout, SliceKey, ones};
use endlab_table::{ArrayRef, Column, Request, arrays};
use shakmaty::Color;

/// The blocks of a batch, at most.
const BATCH_BLOCKS: u32 = 64;

/// Some of 64 neighbouring blocks of a slice as it stands on the board, stored so or not.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub key: SliceKey,
    pub turn: Color,
    first_row: usize,
    members: u64,
}

impl Stretch {
    pub fn rows(self) -> impl Iterator<Item = usize> {
        ones(self.members).map(move |offset| self.first_row + offset)
    }
}

/// The batches of a request. `keys` are the table's key columns.
pub fn batches(layout: &Layout, keys: &[Column], request: &Request) -> Vec<Vec<Stretch>> {
    let mut stretches = Vec::new();
    for key in if request.canonical {
        layout.stored_keys()
    } else {
        layout.all_keys()
    } {
        for first_row in (0..layout.rows()).step_by(64) {
            let offsets = (0..layout.rows().min(64))
                .filter(|offset| has_positions(layout, key, first_row + offset));
            let members = offsets.fold(0, |members, offset| members | 1 << offset);
            stretches.extend([Color::White, Color::Black].map(|turn| Stretch {
                key,
                turn,
                first_row,
                members,
            }));
        }
    }
    // One side to move after the other within a slice, which makes long runs in the files.
    stretches.sort_by_key(|stretch| (stretch.key, stretch.turn.is_black()));
    if let Some(prefilter) = request.prefilter {
        let may_pass = prefilter(&outer_columns(layout, keys, &stretches));
        let mut verdicts = may_pass.iter();
        for stretch in &mut stretches {
            stretch.members = ones(stretch.members)
                .filter(|_| verdicts.next() == Some(true))
                .fold(0, |members, offset| members | 1 << offset);
        }
    }
    let (mut batches, mut room) = (Vec::<Vec<_>>::new(), 0);
    for stretch in stretches.into_iter().filter(|stretch| stretch.members != 0) {
        if room < stretch.members.count_ones() {
            batches.push(Vec::new());
            room = BATCH_BLOCKS;
        }
        room -= stretch.members.count_ones();
        batches
            .last_mut()
            .into_iter()
            .for_each(|batch| batch.push(stretch));
    }
    batches
}

/// Whether the men that are the same throughout a block are on different squares, and twins among them in order.
fn has_positions(layout: &Layout, key: SliceKey, row: usize) -> bool {
    let (mut occupied, mut before) = (0u64, None);
    (0..layout.material().men().len()).all(|man| {
        let square = layout.outer_square(man, key, row);
        let in_order = !layout.material().is_later_twin(man) || before < square || square.is_none();
        let bit = square.map_or(0, |square| 1 << square);
        let is_free = occupied & bit == 0;
        (occupied, before) = (occupied | bit, square);
        in_order && is_free
    })
}

/// One row for each block, with the columns that are the same throughout it.
fn outer_columns(
    layout: &Layout,
    keys: &[Column],
    stretches: &[Stretch],
) -> endlab_table::RecordBatch {
    let blocks = || {
        stretches
            .iter()
            .flat_map(|&stretch| stretch.rows().map(move |row| (stretch, row)))
    };
    let outer_men = layout.fixed().iter().chain(&layout.axes()[2..]);
    let squares = outer_men.map(|&man| {
        let squares: Vec<_> = blocks()
            .map(|(stretch, row)| layout.outer_square(man, stretch.key, row).unwrap_or(0) as i8)
            .collect();
        (
            keys[man].name.as_str(),
            Arc::new(Int8Array::from(squares)) as ArrayRef,
        )
    });
    let turns = BooleanArray::new(
        blocks()
            .map(|(stretch, _)| stretch.turn.is_white())
            .collect(),
        None,
    );
    arrays::batch(
        turns.len(),
        squares.chain([("white_to_move", Arc::new(turns) as ArrayRef)]),
    )
}
