//! Counting the rows of one batch by group.

use endlab_simd::vectorise;
use endlab_table::Scalar;
use rustc_hash::FxHashMap;

use crate::checking::texts::Texts;
use crate::evaluation::grouping::{FIRST_GROUP, Grouping, Numbering};
use crate::evaluation::kernels::{Operand, count_equal, histogram};
use crate::evaluation::machine::Machine;
use crate::evaluation::number::{Number, with_lane};
use crate::evaluation::sampler::{Sampler, Sampling};
use crate::evaluation::tally::{Cell, Example, Tally};
use crate::graph::bounds::Lane;

/// With no more groups than this, counting each with vectors beats counting row by row.
const FEW_GROUPS: usize = 24;

/// Makes the tally of one batch.
pub struct Counter<'a> {
    method: Method<'a>,
    /// How many to keep of each group.
    examples: usize,
}

enum Method<'a> {
    ByNumber(NumberCounter<'a>),
    ByHash(HashCounter<'a>),
}

impl<'a> Counter<'a> {
    pub fn new(grouping: &'a Grouping, examples: usize, sampling: Sampling) -> Self {
        let method = match &grouping.numbering {
            Some(numbering) => Method::ByNumber(NumberCounter {
                numbering,
                counts: vec![0; numbering.count],
                sampler: (examples > 0).then(|| Sampler::new(sampling, numbering.count, examples)),
            }),
            None => Method::ByHash(HashCounter {
                grouping,
                batch: sampling.batch,
                cells: FxHashMap::default(),
            }),
        };
        Self { method, examples }
    }

    /// Counts the machine's last run.
    pub fn count(&mut self, machine: &Machine) {
        match &mut self.method {
            Method::ByNumber(counter) => counter.count(machine),
            Method::ByHash(counter) => counter.count(machine),
        }
    }

    pub fn finish(self, machine: &Machine) -> Tally {
        let mut tally = match self.method {
            Method::ByNumber(counter) => counter.finish(machine.texts()),
            Method::ByHash(counter) => counter.finish(machine.texts()),
        };

        for cell in tally.cells.values_mut() {
            cell.keep_examples(self.examples);
            for example in &mut cell.examples {
                example.key = machine.key(example.row);
            }
        }
        tally
    }
}

/// Counts rows in groups whose numbers the graph computes.
struct NumberCounter<'a> {
    numbering: &'a Numbering,
    /// The rows of each number.
    counts: Vec<u64>,
    sampler: Option<Sampler>,
}

impl NumberCounter<'_> {
    fn count(&mut self, machine: &Machine) {
        let node = self.numbering.node;
        let lane = machine.lane(node);
        let run = machine.rows();

        if lane == Lane::I8
            && self.counts.len() <= FEW_GROUPS
            && let Operand::Each(numbers) = machine.read::<i8>(node)
        {
            count_each_group(numbers, &mut self.counts);
        } else {
            with_lane!(lane, T => histogram(machine.read::<T>(node), run.len(), &mut self.counts));
        }

        if let Some(sampler) = &mut self.sampler {
            with_lane!(lane, T => sampler.sample(machine.read::<T>(node), run, &self.counts));
        }
    }

    fn finish(mut self, texts: &Texts) -> Tally {
        let mut tally = Tally::default();

        for (number, &rows) in self.counts.iter().enumerate().skip(FIRST_GROUP) {
            if rows == 0 {
                continue;
            }

            let examples = match &mut self.sampler {
                Some(sampler) => sampler.take(number),
                None => Vec::new(),
            };
            let key = self.numbering.key_of(number, texts);
            tally.cells.insert(key, Cell { rows, examples });
        }
        tally
    }
}

fn count_each_group(numbers: &[i8], counts: &mut [u64]) {
    vectorise(
        #[inline(always)]
        || {
            for (number, count) in counts.iter_mut().enumerate().skip(FIRST_GROUP) {
                *count += count_equal(numbers, number as i8);
            }
        },
    );
}

/// Counts rows in a hash map, for keys of many values. A group's first row is its only example.
struct HashCounter<'a> {
    grouping: &'a Grouping,
    batch: usize,
    /// The cells, by two constants for each key: whether it is not NULL, and its value or else 0.
    cells: FxHashMap<Box<[i64]>, Cell>,
}

impl HashCounter<'_> {
    fn count(&mut self, machine: &Machine) {
        let passes = machine.read::<i8>(self.grouping.passes);
        if let Operand::Each(passes) = passes
            && count_equal(passes, 1) == 0
        {
            return;
        }

        let run = machine.rows();
        let offsets = Vec::from_iter((0..run.len()).filter(|&offset| passes.at(offset) != 0));

        // A key at a time, so that its lane is looked at once for the run.
        let width = 2 * self.grouping.keys.len();
        let mut constants = vec![0; offsets.len() * width];
        for (place, key) in self.grouping.keys.iter().enumerate() {
            let is_valid = machine.read::<i8>(key.valid);
            with_lane!(machine.lane(key.value), T => {
                let values = machine.read::<T>(key.value);
                for (row, &offset) in constants.chunks_exact_mut(width).zip(&offsets) {
                    let is_valid = i64::from(is_valid.at(offset) != 0);
                    row[2 * place] = is_valid;
                    row[2 * place + 1] = is_valid * values.at(offset).to_constant();
                }
            });
        }

        for (constants, offset) in constants.chunks_exact(width).zip(offsets) {
            // `entry` would take a copy of the constants for every row.
            if let Some(cell) = self.cells.get_mut(constants) {
                cell.rows += 1;
            } else {
                let examples = vec![Example::at(self.batch, run.start + offset)];
                self.cells
                    .insert(constants.into(), Cell { rows: 1, examples });
            }
        }
    }

    fn finish(self, texts: &Texts) -> Tally {
        let mut tally = Tally::default();

        for (constants, cell) in self.cells {
            let keys = self.grouping.keys.iter().zip(constants.as_chunks().0);
            let values = keys.map(|(key, constants)| match *constants {
                [0, _] => Scalar::Null,
                [_, constant] => key.kind.scalar(constant, texts),
            });

            // Zero and minus zero differ in their bits, and are one group.
            tally.cells.entry(values.collect()).or_default().add(cell);
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluation::program::{Outputs, WantedTally};
    use crate::testing::{expression, repeated_batch, scope};

    /// So that the batch has two whole runs and a part of one.
    const REPEATS: usize = 2_500;

    fn tally(filter: &str, keys: &[&str], examples: usize) -> Tally {
        let mut scope = scope();
        let filter = expression(&mut scope, filter);
        let keys: Vec<_> = keys.iter().map(|key| expression(&mut scope, key)).collect();
        let grouping = scope.grouping(Some(&filter), &Vec::from_iter(&keys));
        let program = scope.program(Outputs {
            tallies: vec![WantedTally { grouping, examples }],
            ..Outputs::default()
        });

        let batch = repeated_batch(REPEATS);
        program.evaluate(&batch, Sampling::NONE).tallies.remove(0)
    }

    /// Each group's values, and how many of the four rows it has.
    fn groups(filter: &str, keys: &[&str]) -> Vec<String> {
        let shown = |(key, cell): (Vec<Scalar>, Cell)| {
            let values: Vec<_> = key.iter().map(Scalar::to_string).collect();
            format!(
                "{}: {}",
                values.join(" "),
                cell.rows as f64 / REPEATS as f64
            )
        };
        tally(filter, keys, 0)
            .cells
            .into_iter()
            .map(shown)
            .collect()
    }

    #[test]
    fn null_is_a_group_of_its_own_and_fails_a_filter() {
        assert_eq!(
            groups("true", &["maybe"]),
            ["false: 1", "true: 1", "NULL: 2"]
        );
        assert_eq!(groups("n <= 0", &[]), [": 2"]);
    }

    #[test]
    fn crossed_keys_come_back_out_of_a_groups_number() {
        assert_eq!(
            groups("wk > 0", &["n", "outcome"]),
            ["0 white_wins: 1", "3 draw: 1", "NULL draw: 1"],
        );
    }

    #[test]
    fn keys_of_many_values_are_hashed_to_the_same_effect() {
        assert_eq!(groups("wk < 63", &["note"]), ["a: 2", "b: 1"]);
        assert_eq!(groups("wk > 7", &["n * 10000"]), ["30000: 1", "NULL: 1"]);
        assert_eq!(tally("wk IN (7, 28)", &["ratio"], 0).cells.len(), 1);
    }

    #[test]
    fn examples_are_rows_of_their_own_group() {
        for (key, cell) in tally("true", &["wk"], 3).cells {
            assert_eq!(cell.examples.len(), 3);

            for example in cell.examples {
                assert_eq!(Scalar::Int(example.key[0].into()), key[0]);
            }
        }
    }
}
