//! Where a king's step leads in a table that is cut by king pairs: always to another slice.

use std::sync::LazyLock;

use shakmaty::{ByColor, Color};

use crate::geometry::address::{Placement, SliceKey, SliceNumber};
use crate::geometry::layout::Layout;
use crate::geometry::material::Material;
use crate::geometry::squares::{KING_ZONES, Square, ones};
use crate::geometry::symmetry::Symmetry;

/// One step of a king.
#[derive(Clone, Copy)]
pub struct KingStep {
    /// The stored king pair that the step leads to.
    pub slice: SliceNumber,
    /// What takes the other men's squares into that slice.
    pub symmetry: Symmetry,
}

static KING_STEPS: LazyLock<Vec<ByColor<Vec<KingStep>>>> = LazyLock::new(|| {
    let layout = Layout::of_king_pairs();
    let keys = layout.stored_keys();
    keys.iter()
        .map(|&key| ByColor::new_with(|mover| find_steps(&layout, &keys, key, mover)))
        .collect()
});

/// The steps of `mover`'s king from a stored king pair, in the order of their symmetries.
#[inline(always)]
pub fn king_steps(from: SliceNumber, mover: Color) -> &'static [KingStep] {
    &KING_STEPS[from.0][mover]
}

fn find_steps(layout: &Layout, keys: &[SliceKey], key: SliceKey, mover: Color) -> Vec<KingStep> {
    let mut squares = layout.squares(key, Placement(0));
    let king = Material::king(mover).0;
    let from = usize::from(squares[king]);
    let other_king = usize::from(squares[Material::king(!mover).0]);
    let targets = KING_ZONES[from] & !(1 << from) & !KING_ZONES[other_king];

    let mut steps = Vec::new();
    for to in ones(targets) {
        squares[king] = to as Square;
        let stored = layout.stored(layout.key(&squares));
        steps.push(KingStep {
            slice: SliceNumber(keys.partition_point(|&other| other < stored.key)),
            symmetry: stored.symmetry,
        });
    }

    steps.sort_by_key(|step| step.symmetry);
    steps
}
