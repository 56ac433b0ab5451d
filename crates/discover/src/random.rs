//! Random choices that are the same on every machine, whatever the width of its `usize`.

use fastrand::Rng;

/// A number below `count`.
pub fn pick(random: &mut Rng, count: usize) -> usize {
    random.u32(..count as u32) as usize
}

pub fn one_of<T: Copy>(random: &mut Rng, items: &[T]) -> Option<T> {
    (!items.is_empty()).then(|| items[pick(random, items.len())])
}

/// The numbers below `count`, in any order.
pub fn shuffled(random: &mut Rng, count: usize) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..count).collect();
    (1..count).for_each(|last| numbers.swap(last, pick(random, last + 1)));
    numbers
}
