//! The last touches to a list.

use crate::edit::editor::Editor;
use crate::goal::MustBeRight;
use crate::list::rules::{List, Slot};
use crate::rows::weight::{ONE_ROW, Weight};
use crate::separate::prices::Prices;

/// Proposals are random, so each condition gets several.
const PASSES: usize = 12;

/// A row outweighs any saving in size, and size outweighs obscurity.
const ROW_WEIGHT: Weight = 4 * ONE_ROW;
const PRICES: Prices = Prices {
    size: ONE_ROW / 4,
    obscurity: 1,
};

/// Puts each condition in plainer terms, and drops those that are not needed, wherever that makes
/// wrong no row of the sample, and no row at all that must be right.
pub fn simplify(editor: &mut Editor, mut list: List, must_be_right: MustBeRight) -> List {
    let terms = editor.terms;
    let bulk = |list: &List| (list.size(terms), list.obscurity(terms));

    editor.prices = PRICES;
    editor.fit.reweigh_all(|_| ROW_WEIGHT);

    for _ in 0..PASSES {
        editor.set_list(&list);
        let wrong_before = editor.fit.wrong();
        let spoils_a_row = |editor: &Editor| !editor.fit.wrong().without(&wrong_before).is_empty();

        for (place, rule) in list.rules.iter().enumerate() {
            for (index, &original) in rule.conditions.iter().enumerate() {
                let slot = Slot { rule: place, index };
                editor.improve(slot);
                if spoils_a_row(editor) {
                    editor.put(slot, original);
                }
            }
        }
        editor.prune();

        let is_better = bulk(editor.list()) < bulk(&list) && !spoils_a_row(editor);
        if is_better && editor.check(must_be_right, ROW_WEIGHT) {
            list = editor.list().clone();
        }
    }
    list
}
