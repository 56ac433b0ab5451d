//! The best condition for one slot.
//!
//! A condition that pays puts some wrong row right, and lets down less weight than is wrong now. So one wrong row,
//! the pivot, and a few right ones drawn by weight serve as anchors that it must keep apart. Few forms can, and only
//! the most promising of those are weighed on all the rows at stake.

use endlab_simd::{Isa, dispatch};
use fastrand::Rng;

use crate::fit::{Stakes, Weighted, total};
use crate::list::{Condition, Form, Signed, Test};
use crate::random::{one_of, pick, shuffled};
use crate::sample::Sample;
use crate::screen::{Block, Trial, promise, telling_forms};
use crate::term::Checked;

const MAX_ANCHORS: i64 = 512;
/// The most forms that go on from the first screen, for each third term.
const FORMS_PER_THIRD: usize = 400;
/// About so many rows are weighed for all the finalists together.
const WEIGHED_ROWS: usize = 20_000;

/// What the parts of a list cost, in weight.
#[derive(Clone, Copy)]
pub struct Prices {
    pub condition: i64,
    pub obscurity: i64,
}

impl Prices {
    pub fn of(self, form: Form, terms: &[Checked]) -> i64 {
        self.condition * form.conditions(terms) as i64 + self.obscurity * form.obscurity(terms)
    }
}

/// Rows at even steps of weight, from a random start. A heavy row comes once for each step that it spans.
fn by_weight(rows: &[Weighted], step: i64, random: &mut Rng) -> Vec<usize> {
    let (mut left, mut drawn) = (random.i64(1..=step), Vec::new());
    for &(row, weight) in rows {
        left -= weight;
        while left <= 0 {
            drawn.push(row);
            left += step;
        }
    }
    drawn
}

pub struct Separator<'a> {
    pub sample: &'a Sample,
    pub terms: &'a [Checked],
    pub prices: Prices,
    pub random: &'a mut Rng,
    pub work: &'a mut u64,
}

impl Separator<'_> {
    /// A good condition, and what it gains in weight, less its price. `pivot` is a row that it must get right, and
    /// whether that wants it true. Forms like `current` are always tried.
    pub fn best(
        &mut self,
        stakes: &Stakes,
        pivot: Option<(usize, bool)>,
        current: Option<Form>,
    ) -> Option<(Condition, i64)> {
        let sides = [&stakes.want_true, &stakes.want_false];
        let rows: usize = sides
            .iter()
            .map(|side| side.right.len() + side.wrong.len())
            .sum();
        let wrong_weight: i64 = sides.iter().map(|side| total(&side.wrong)).sum();
        let wrong =
            sides.map(|side| by_weight(&side.wrong, (wrong_weight / 64).max(1), self.random));
        let pivot = pivot.or_else(|| {
            let place = pick(self.random, (wrong[0].len() + wrong[1].len()).max(1));
            wrong
                .concat()
                .get(place)
                .map(|&row| (row, place < wrong[0].len()))
        });
        // Sparse anchors let a condition trade some rows for others, and dense ones find the careful changes.
        let step = wrong_weight >> self.random.u32(..5);
        let mut anchors = sides.map(|side| {
            by_weight(
                &side.right,
                step.max(total(&side.right) / MAX_ANCHORS + 1),
                self.random,
            )
        });
        for (index, anchors) in anchors.iter_mut().enumerate() {
            anchors.dedup();
            anchors.extend(
                pivot
                    .filter(|&(_, wants_true)| wants_true == (index == 0))
                    .map(|(row, _)| row),
            );
            if anchors.is_empty() {
                anchors.push(
                    one_of(self.random, &sides[index].right)
                        .map(|(row, _)| row)
                        .or(one_of(self.random, &wrong[index]))?,
                );
            }
        }
        let forms = self.telling_forms(&anchors, pivot, current);
        let promising = self.promising(&anchors, &wrong, &forms);
        let noise = self.random.u64(..) | 1;
        let rank = |(form, mended): (Form, u32)| {
            let scrambled = form.0.iter().fold(0, |hash: u64, &term| {
                (hash + u64::from(term)).wrapping_mul(noise) >> 8
            });
            (
                self.prices.of(form, self.terms) - wrong_weight * i64::from(mended) / 64,
                scrambled,
                form,
            )
        };
        let mut ranked: Vec<_> = promising.into_iter().map(rank).collect();
        let finalists = (WEIGHED_ROWS / (rows + 100)).clamp(6, 64);
        if ranked.len() > finalists {
            ranked.select_nth_unstable(finalists);
            ranked.truncate(finalists);
        }
        ranked.sort_unstable();
        *self.work += (6 * rows + (ranked.len() + 1) * (2 * rows + 300)) as u64;
        let now = total(&stakes.want_true.right) - total(&stakes.want_false.wrong);
        let weighed = current
            .into_iter()
            .chain(ranked.into_iter().map(|(.., form)| form))
            .filter_map(|form| self.best_test(stakes, form));
        weighed
            .max_by_key(|&(_, value)| value)
            .map(|(condition, value)| (condition, value - now))
    }

    fn telling_forms(
        &mut self,
        anchors: &[Vec<usize>; 2],
        pivot: Option<(usize, bool)>,
        current: Option<Form>,
    ) -> Vec<Form> {
        let terms = self.terms.len();
        let differences = [(); 2].map(|()| {
            let mut pairs = [(); 64].map(|()| {
                anchors
                    .each_ref()
                    .map(|rows| rows[pick(self.random, rows.len())])
            });
            if let Some((row, wants_true)) = pivot {
                pairs[..24]
                    .iter_mut()
                    .for_each(|pair| pair[usize::from(!wants_true)] = row);
            }
            let rows =
                |place: usize| pairs[place].map(|row| self.sample.rows[row].terms.as_slice());
            Block::new(terms, rows, |[a, b], term| a[term].wrapping_sub(b[term]))
        });
        // The third term is a truth, most often the tempo. Sums of three counts fit a little better, and nobody can read them.
        let truths: Vec<_> = (0..terms)
            .filter(|&term| self.terms[term].term.is_truth())
            .collect();
        let present = current
            .iter()
            .flat_map(|form| form.terms())
            .map(|(term, _)| term)
            .filter(|term| truths.contains(term));
        let mut thirds: Vec<_> = truths
            .first()
            .copied()
            .into_iter()
            .chain(present)
            .chain(one_of(self.random, &truths))
            .collect();
        thirds.sort_unstable();
        thirds.dedup();
        let thirds: Vec<_> = [0]
            .into_iter()
            .chain(thirds.into_iter().flat_map(|term| [2 * term, 2 * term + 1]))
            .map(|signed| signed as Signed)
            .collect();
        let firsts: Vec<_> = [0]
            .into_iter()
            .chain(
                shuffled(self.random, terms - 1)
                    .into_iter()
                    .map(|term| term + 1),
            )
            .collect();
        *self.work += (thirds.len() * terms * terms + 400 * terms) as u64;
        dispatch!(
            Isa::current(),
            telling_forms(&differences, &firsts, &thirds, FORMS_PER_THIRD)
        )
    }

    fn promising(
        &mut self,
        anchors: &[Vec<usize>; 2],
        wrong: &[Vec<usize>; 2],
        forms: &[Form],
    ) -> Vec<(Form, u32)> {
        if forms.is_empty() {
            return Vec::new();
        }
        let block = |rows: &[usize]| {
            Block::new(
                self.terms.len(),
                |place| self.sample.rows[rows[place % rows.len()]].terms.as_slice(),
                |row, term| row[term],
            )
        };
        let all_wrong = Some(wrong.concat())
            .filter(|rows| !rows.is_empty())
            .unwrap_or(vec![anchors[1][0]]);
        let want_true = (0..64).fold(0, |bits, place| {
            bits | u64::from(place % all_wrong.len() < wrong[0].len()) << place
        });
        let trial = Trial {
            anchors: anchors
                .each_ref()
                .map(|rows| rows.chunks(64).map(block).collect()),
            wrong: block(&all_wrong),
            want_true,
        };
        let blocks = trial.anchors[0].len() + trial.anchors[1].len() + 1;
        *self.work += (blocks * 100 * self.terms.len() + forms.len() * (50 + 2 * blocks)) as u64;
        dispatch!(Isa::current(), promise(&trial, forms))
    }

    /// The best comparison of a form, by the weight that wants the rows where it holds, less its price.
    fn best_test(&mut self, stakes: &Stakes, form: Form) -> Option<(Condition, i64)> {
        let (least, most) = form.range(self.terms);
        let mut by_value = vec![0; (most - least + 1) as usize];
        let [a, b, c] = form
            .parts()
            .map(|(term, sign)| (self.sample.columns[term].as_slice(), sign));
        for (side, sign) in [(&stakes.want_true, 1), (&stakes.want_false, -1)] {
            for &(row, weight) in [&side.right, &side.wrong].into_iter().flatten() {
                let value = a.1 * i16::from(a.0[row])
                    + b.1 * i16::from(b.0[row])
                    + c.1 * i16::from(c.0[row]);
                by_value[(value - least) as usize] += sign * weight;
            }
        }
        let (all, mut below) = (by_value.iter().sum::<i64>(), 0);
        // A random number breaks the ties of value.
        let mut best: Option<((i64, u32), Test, i16)> = None;
        for (bound, &here) in (least..).zip(&by_value) {
            let tests = [
                (Test::AtMost, below + here, bound < most),
                (Test::AtLeast, all - below, bound > least),
            ];
            let may_equal = form.0[2] == 0 && here != 0 && least < bound && bound < most;
            for (test, value, is_useful) in tests.into_iter().chain([
                (Test::Equal, here, may_equal),
                (Test::Differs, all - here, may_equal),
            ]) {
                if is_useful && best.is_none_or(|((best, _), ..)| value >= best) {
                    let key = (value, self.random.u32(..));
                    best = best
                        .filter(|best| best.0 > key)
                        .or(Some((key, test, bound)));
                }
            }
            below += here;
        }
        best.map(|((value, _), test, bound)| {
            (
                Condition { form, test, bound },
                value - self.prices.of(form, self.terms),
            )
        })
    }
}
