//! The names of options, as each front end spells them.

/// How messages name the options of a question.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Wording {
    /// As on the command line: `--max-rules`.
    #[default]
    Flags,
    /// As in Python: `max_rules=`.
    Keywords,
}

impl Wording {
    /// An option, given the name of its flag without the dashes in front.
    pub(crate) fn option(self, name: &str) -> String {
        match self {
            Self::Flags => format!("--{name}"),
            Self::Keywords => format!("{}=", name.replace('-', "_")),
        }
    }

    /// An option with an example, as in "--predicts, such as --predicts draw".
    pub(crate) fn option_such_as(self, name: &str, value: &str) -> String {
        let option = self.option(name);
        match self {
            Self::Flags => format!("{option}, such as {option} {value}"),
            Self::Keywords => format!("{option}, such as {option}{value:?}"),
        }
    }
}
