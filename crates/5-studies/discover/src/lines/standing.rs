//! How good a list is.

use crate::edit::editor::Editor;
use crate::list::rules::List;
use crate::list::term::Obscurity;
use crate::rows::weight::Weight;

/// Less is better, and the fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    /// What the strategy holds against the list: its error, and perhaps its price.
    pub loss: Weight,
    pub size: usize,
    pub obscurity: Obscurity,
}

/// A list that is put by, with its standing.
#[derive(Clone)]
pub struct KeptList {
    pub list: List,
    pub standing: Standing,
}

impl KeptList {
    /// An editor's list as it is now.
    pub fn of(editor: &Editor, loss: Weight) -> Self {
        let list = editor.list().clone();
        let standing = Standing {
            loss,
            size: list.size(editor.terms),
            obscurity: list.obscurity(editor.terms),
        };
        Self { list, standing }
    }
}
