//! The rows that a discovered rule speaks of. Anywhere else it may be wrong, so they are printed with it.

use std::fmt;

use endlab_rules::Expression;

use crate::selection::Selection;

/// With more tables than this, only the first and the last are named.
const TABLES_NAMED: usize = 4;

/// Some rows, in a phrase.
pub struct Domain {
    tables: Vec<String>,
    /// The SQL of the conditions that they all meet.
    conditions: Vec<String>,
    canonical: bool,
}

impl Domain {
    /// The rows of a selection's tables that meet some conditions.
    pub(crate) fn of<'a>(
        selection: &Selection,
        conditions: impl IntoIterator<Item = &'a Expression>,
    ) -> Self {
        Self {
            tables: selection
                .source
                .tables
                .iter()
                .map(|table| table.name())
                .collect(),
            conditions: conditions
                .into_iter()
                .map(|condition| condition.sql.clone())
                .collect(),
            canonical: selection.source.canonical,
        }
    }

    /// A rule in words, below a line that gives its rows.
    pub fn above_words(&self, words: &str) -> String {
        format!("For {self}:\n{words}")
    }

    /// A rule's SQL, below a comment that gives its rows.
    pub fn above_sql(&self, sql: &str) -> String {
        // A user's filter must neither end the comment nor open another within it.
        let rows = self.to_string().replace("*/", "* /").replace("/*", "/ *");
        format!("/* For {rows} */\n{sql}")
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.tables.as_slice() {
            [first, .., last] if self.tables.len() > TABLES_NAMED => {
                write!(f, "{} tables from {first} to {last}", self.tables.len())?
            }
            tables => f.write_str(&tables.join(", "))?,
        }
        match self.conditions.as_slice() {
            [] => {}
            [only] => write!(f, " where {only}")?,
            several => write!(f, " where ({})", several.join(") AND ("))?,
        }
        if self.canonical {
            f.write_str(", canonical rows only")
        } else {
            Ok(())
        }
    }
}
