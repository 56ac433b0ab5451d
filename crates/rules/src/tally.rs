//! Counts of rows by group, with a sample of the rows.

use std::collections::BTreeMap;
use std::ops::Range;

use endlab_simd::vectorise;
use endlab_table::{Key, Scalar};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::{Graph, Lane};
use crate::grouping::Grouping;
use crate::kernels::{Number, Operand, count_equal, with_lane};
use crate::machine::Machine;

/// A row of a group.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Example {
    /// A hash of its place. A group keeps its lowest, which is a fair sample whatever the order of merging.
    draw: u64,
    /// The batch that it is in.
    pub batch: usize,
    row: usize,
    /// Its key columns.
    pub key: Key,
}

/// One group.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Cell {
    /// How many rows it has.
    pub rows: u64,
    /// Some of them.
    pub examples: Vec<Example>,
}

/// The groups that have rows, by key.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<(Vec<Scalar>, Cell)>", into = "Vec<(Vec<Scalar>, Cell)>")]
pub struct Tally(pub BTreeMap<Vec<Scalar>, Cell>);

impl Tally {
    /// The rows of all groups.
    pub fn rows(&self) -> u64 {
        self.0.values().map(|cell| cell.rows).sum()
    }

    /// Adds another tally, keeping at most `examples` of each group.
    pub fn merge(&mut self, other: Self, examples: usize) {
        for (key, more) in other.0 {
            let cell = self.0.entry(key).or_default();
            cell.rows += more.rows;
            cell.examples.extend(more.examples);
            cell.examples.sort_unstable();
            cell.examples.truncate(examples);
        }
    }
}

impl From<Vec<(Vec<Scalar>, Cell)>> for Tally {
    fn from(cells: Vec<(Vec<Scalar>, Cell)>) -> Self {
        Self(cells.into_iter().collect())
    }
}

impl From<Tally> for Vec<(Vec<Scalar>, Cell)> {
    fn from(tally: Tally) -> Self {
        tally.0.into_iter().collect()
    }
}

/// With no more groups than this, counting each with vectors beats counting row by row.
const FEW_GROUPS: usize = 24;

/// Picks every so many rows of a group.
#[derive(Clone, Copy)]
struct Countdown {
    to_skip: usize,
    step: usize,
}

impl Countdown {
    const NEVER: Self = Self {
        to_skip: usize::MAX,
        step: usize::MAX,
    };
}

/// Counts one batch.
pub struct Counter<'a> {
    grouping: &'a Grouping,
    batch: usize,
    /// How many examples to keep of each group, and how many to take in a run that is sampled.
    examples: usize,
    per_run: usize,
    counts: Vec<u64>,
    numbered: FxHashMap<usize, Vec<Example>>,
    hashed: FxHashMap<Vec<Option<i64>>, Cell>,
}

impl<'a> Counter<'a> {
    pub fn new(grouping: &'a Grouping, batch: usize, examples: usize) -> Self {
        let counts = vec![
            0;
            grouping
                .numbering
                .as_ref()
                .map_or(0, |numbering| numbering.count)
        ];
        Self {
            grouping,
            batch,
            examples,
            per_run: examples.min(8),
            counts,
            numbered: FxHashMap::default(),
            hashed: FxHashMap::default(),
        }
    }

    fn example(batch: usize, row: usize) -> Example {
        let mixed = ((batch as u64) << 32 | row as u64)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Example {
            draw: (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93),
            batch,
            row,
            key: Key::new(),
        }
    }

    /// Counts the machine's last run. Every group gets an example; a run that is `sampled` gives more.
    pub fn count(&mut self, graph: &Graph, machine: &Machine, rows: Range<usize>, sampled: bool) {
        let Some(numbering) = &self.grouping.numbering else {
            return self.count_by_hash(machine, rows);
        };
        let before = (self.per_run > 0).then(|| self.counts.clone());
        match (graph.lane(numbering.node), &mut self.counts) {
            (Lane::I8, counts)
                if counts.len() <= FEW_GROUPS
                    && let Operand::Each(numbers) = machine.read::<i8>(numbering.node) =>
            {
                vectorise(
                    #[inline(always)]
                    || {
                        for (number, count) in counts.iter_mut().enumerate().skip(1) {
                            *count += count_equal(numbers, number as i8);
                        }
                    },
                );
            }
            (lane, counts) => {
                with_lane!(lane, T => histogram(machine.read::<T>(numbering.node), rows.len(), counts))
            }
        }

        if let Some(before) = before {
            let countdowns = self.countdowns(&before, rows.start, sampled);
            with_lane!(graph.lane(numbering.node), T => self.sample(machine.read::<T>(numbering.node), rows, countdowns));
        }
    }

    /// For each group, which of its rows in the last run to take as examples, given its count `before` that run.
    fn countdowns(&self, before: &[u64], first_row: usize, sampled: bool) -> Vec<Countdown> {
        let offset = (Self::example(self.batch, first_row).draw >> 32) as usize;
        let mut countdowns = Vec::new();

        for (number, (&now, &before)) in self.counts.iter().zip(before).enumerate().skip(1) {
            if now > before && (before == 0 || sampled && self.per_run > 1) {
                let step = ((now - before) as usize).div_ceil(self.per_run);
                countdowns.resize(number, Countdown::NEVER);
                countdowns.push(Countdown {
                    to_skip: offset % step,
                    step,
                });
            }
        }
        countdowns
    }

    /// Takes the examples of all groups in one pass over a run.
    fn sample<T: Number>(
        &mut self,
        numbers: Operand<T>,
        rows: Range<usize>,
        mut countdowns: Vec<Countdown>,
    ) {
        if countdowns.is_empty() {
            return;
        }

        for (place, row) in rows.enumerate() {
            let number = numbers.at(place).to_constant() as usize;
            let Some(countdown) = countdowns.get_mut(number) else {
                continue;
            };

            if countdown.to_skip == 0 {
                self.numbered
                    .entry(number)
                    .or_default()
                    .push(Self::example(self.batch, row));
                countdown.to_skip = countdown.step;
            }
            countdown.to_skip -= 1;
        }
    }

    fn count_by_hash(&mut self, machine: &Machine, rows: Range<usize>) {
        let passes = machine.read::<i8>(self.grouping.passes);
        if let Operand::Each(passes) = passes
            && count_equal(passes, 1) == 0
        {
            return;
        }
        let mut key = Vec::new();
        for row in (0..rows.len()).filter(|&row| passes.at(row) != 0) {
            key.clear();
            key.extend(self.grouping.keys.iter().map(|typed| {
                (machine.value(typed.valid, row) != 0).then(|| machine.value(typed.value, row))
            }));
            match self.hashed.get_mut(&key) {
                Some(cell) => cell.rows += 1,
                None => {
                    _ = self.hashed.insert(
                        key.clone(),
                        Cell {
                            rows: 1,
                            examples: vec![Self::example(self.batch, rows.start + row)],
                        },
                    )
                }
            }
        }
    }

    pub fn finish(mut self, machine: &Machine) -> Tally {
        let mut tally = Tally::default();
        for (number, &rows) in self
            .counts
            .iter()
            .enumerate()
            .skip(1)
            .filter(|&(_, &rows)| rows > 0)
        {
            let examples = self.numbered.remove(&number).unwrap_or_default();
            tally.0.insert(
                self.grouping.key_of(number, &machine.texts),
                Cell { rows, examples },
            );
        }
        for (constants, more) in self.hashed {
            let key = self.grouping.keys.iter().zip(constants);
            let key = key.map(|(typed, constant)| {
                constant.map_or(Scalar::Null, |constant| {
                    typed.kind.scalar(constant, &machine.texts)
                })
            });
            // Zero and minus zero differ in their bits, and are one group.
            let cell = tally.0.entry(key.collect()).or_default();
            cell.rows += more.rows;
            cell.examples.extend(more.examples);
        }
        for cell in tally.0.values_mut() {
            cell.examples.sort_unstable();
            cell.examples.truncate(self.examples);
            cell.examples
                .iter_mut()
                .for_each(|example| example.key = machine.key(example.row));
        }
        tally
    }
}

fn histogram<T: Number>(numbers: Operand<T>, rows: usize, counts: &mut [u64]) {
    match numbers {
        Operand::Same(number) => counts[number.to_constant() as usize] += rows as u64,
        // Neighbouring rows are mostly of one group, and adding to one counter row after row is slow.
        Operand::Each(numbers) => {
            for group in numbers.chunks(8) {
                if group
                    .iter()
                    .fold(true, |same, &number| same & (number == group[0]))
                {
                    counts[group[0].to_constant() as usize] += group.len() as u64;
                } else {
                    group
                        .iter()
                        .for_each(|number| counts[number.to_constant() as usize] += 1);
                }
            }
        }
    }
}
