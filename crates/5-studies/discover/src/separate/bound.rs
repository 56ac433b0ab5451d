//! The best test and bound for one form, weighed exactly on all the rows at stake.

use fastrand::Rng;

use crate::list::condition::{Condition, TermColumn, Test};
use crate::list::form::Form;
use crate::list::term::Extent;
use crate::rows::weight::{Weight, WeightedRow};
use crate::separate::stakes::Stakes;

/// A condition, with its value as [`Stakes::present_value`] defines it.
#[derive(Clone, Copy)]
pub struct Valued {
    pub condition: Condition,
    pub value: Weight,
}

/// The condition on a form that has the most value, leaving aside those that always hold.
pub fn best_bound(
    form: Form,
    extent: Extent,
    stakes: &Stakes,
    columns: &[TermColumn],
    random: &mut Rng,
) -> Option<Valued> {
    let value_by_sum = value_by_sum(form, extent, stakes, columns);
    let of_all: Weight = value_by_sum.iter().sum();

    let mut leader = Leader::default();
    let mut of_lower = 0;
    for (bound, &of_equal) in (extent.least..).zip(&value_by_sum) {
        let mut consider = |test, value| {
            let condition = Condition { form, test, bound };
            leader.consider(Valued { condition, value }, random);
        };

        if bound < extent.most {
            consider(Test::AtMost, of_lower + of_equal);
        }
        if bound > extent.least {
            consider(Test::AtLeast, of_all - of_lower);
        }
        // At either end, a test of order says the same as one of equality.
        if form.allows_equality() && of_equal != 0 && extent.least < bound && bound < extent.most {
            consider(Test::Equal, of_equal);
            consider(Test::Differs, of_all - of_equal);
        }
        of_lower += of_equal;
    }
    leader.best
}

/// For each sum that a form can have, from the least, the value of holding in just those rows.
fn value_by_sum(
    form: Form,
    extent: Extent,
    stakes: &Stakes,
    columns: &[TermColumn],
) -> Vec<Weight> {
    let [a, b, c] = form.0.map(|signed| columns[signed.term().0].as_slice());
    let [a_sign, b_sign, c_sign] = form.0.map(|signed| signed.sign());

    let mut values = vec![0; (extent.most - extent.least + 1) as usize];
    for (side, sign) in [(&stakes.want_true, 1), (&stakes.want_false, -1)] {
        for rows in [&side.right, &side.wrong] {
            for &WeightedRow { row, weight } in rows {
                let sum = a_sign * i16::from(a[row])
                    + b_sign * i16::from(b[row])
                    + c_sign * i16::from(c[row]);
                values[(sum - extent.least) as usize] += sign * weight;
            }
        }
    }
    values
}

/// The best condition so far. Lots break the ties, so that the search wanders among equals.
#[derive(Default)]
struct Leader {
    best: Option<Valued>,
    lot: u32,
}

impl Leader {
    #[inline(always)]
    fn consider(&mut self, rival: Valued, random: &mut Rng) {
        if self.best.is_some_and(|best| rival.value < best.value) {
            return;
        }

        let lot = random.u32(..);
        let is_tie = self.best.is_some_and(|best| rival.value == best.value);
        if !is_tie || lot >= self.lot {
            self.best = Some(rival);
            self.lot = lot;
        }
    }
}
