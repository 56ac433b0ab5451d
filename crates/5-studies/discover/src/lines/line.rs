//! One line of search, whichever its strategy.

use crate::edit::editor::Editor;
use crate::lines::approximate::Approximate;
use crate::lines::exact::Exact;
use crate::lines::standing::KeptList;
use crate::work::Work;

/// The whole state of a search. A copy, given another seed, goes its own way.
#[derive(Clone)]
pub enum Line<'a> {
    Approximate(Approximate<'a>),
    Exact(Exact<'a>),
}

impl<'a> Line<'a> {
    /// Takes the strategy that suits the editor's goal.
    pub fn new(editor: Editor<'a>, budget: Work) -> Self {
        if editor.goal.is_exact() {
            Self::Exact(Exact::new(editor))
        } else {
            Self::Approximate(Approximate::new(editor, budget))
        }
    }

    pub fn editor(&mut self) -> &mut Editor<'a> {
        match self {
            Self::Approximate(line) => &mut line.editor,
            Self::Exact(line) => &mut line.editor,
        }
    }

    pub fn best(&self) -> &KeptList {
        match self {
            Self::Approximate(line) => &line.best,
            Self::Exact(line) => &line.best,
        }
    }

    pub fn has_exact_list(&self) -> bool {
        match self {
            Self::Approximate(line) => line.has_exact_list,
            Self::Exact(line) => line.has_exact_list(),
        }
    }

    /// Searches until the work done reaches `deadline`.
    pub fn run(&mut self, deadline: Work) {
        if let Self::Approximate(line) = self {
            line.run(deadline);
            // With nothing left to put right, what remains is to make the list shorter.
            if line.has_exact_list {
                *self = Self::Exact(Exact::from_exact_list(line.editor.clone()));
            }
        }
        if let Self::Exact(line) = self {
            line.run(deadline);
        }
    }
}
