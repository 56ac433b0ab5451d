//! What the parts of a list cost, so that a change must pay for making it longer or more obscure.

use crate::list::form::Form;
use crate::list::term::Terms;
use crate::rows::weight::Weight;

#[derive(Clone, Copy, Default)]
pub struct Prices {
    /// The price of one unit of size, which is one plain condition.
    pub size: Weight,
    /// The price of one unit of obscurity.
    pub obscurity: Weight,
}

impl Prices {
    pub fn of_size(self, size: usize) -> Weight {
        self.size * size as Weight
    }

    /// The price of a condition on a form.
    pub fn of_form(self, form: Form, terms: &Terms) -> Weight {
        self.of_size(form.size(terms)) + self.obscurity * form.obscurity(terms)
    }
}
