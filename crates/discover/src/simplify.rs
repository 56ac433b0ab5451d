//! The last touches to a list.

use crate::edit::Editor;
use crate::fit::{Slot, UNIT};
use crate::list::List;
use crate::separate::Prices;

const PASSES: usize = 12;

impl Editor<'_> {
    /// Puts each condition in plainer words, and drops those that are not needed, where that makes no row wrong.
    pub fn simplify(&mut self, mut list: List, is_exact: bool) -> List {
        let (goal, terms) = (self.goal, self.terms);
        self.prices = Prices {
            condition: UNIT / 4,
            obscurity: 1,
        };
        self.fit.weights.fill(4 * UNIT);
        for _ in 0..PASSES {
            self.edit(|own| own.clone_from(&list));
            let before = self.fit.wrong();
            let is_no_worse = |editor: &Self| editor.fit.wrong().without(&before).is_empty();
            for (rule, own) in list.rules.iter().enumerate() {
                for (index, &kept) in own.conditions.iter().enumerate() {
                    self.improve(Slot { rule, index });
                    if !is_no_worse(self) {
                        self.put(Slot { rule, index }, kept);
                    }
                }
            }
            self.prune();
            let bulk = |list: &List| (list.size(terms), list.obscurity(terms));
            let matters = |class| is_exact || goal.is_strict_about(class);
            if bulk(self.list()) < bulk(&list)
                && is_no_worse(self)
                && self.passes(matters, 4 * UNIT)
            {
                list = self.list().clone();
            }
        }
        list
    }
}
