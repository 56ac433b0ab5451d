//! Random choices that are the same on every machine, whatever the width of its `usize`.

use fastrand::Rng;

/// A number below `count`.
pub fn below(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}

/// True one time in `odds`.
pub fn one_time_in(random: &mut Rng, odds: u8) -> bool {
    random.u8(..odds) == 0
}

/// Any of some items. If there are none, nothing is drawn.
pub fn one_of<T: Copy>(random: &mut Rng, items: &[T]) -> Option<T> {
    if items.is_empty() {
        return None;
    }
    Some(items[below(random, items.len())])
}

/// The items, in a random order.
pub fn shuffled<T>(random: &mut Rng, items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    for last in 1..items.len() {
        items.swap(last, below(random, last + 1));
    }
    items
}
