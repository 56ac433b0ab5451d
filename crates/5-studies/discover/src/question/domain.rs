//! The rows that a discovered rule speaks of. Anywhere else it may be wrong, so they are printed
//! with it.

use std::fmt;

use endlab_query::Query;
use endlab_rules::Expression;
use serde::{Serialize, Serializer};

/// The sentence above every list.
pub const HOW_TO_READ_A_LIST: &str = "The first rule that fits decides.";
/// With more tables than this, only the first and the last are named.
const TABLES_NAMED: usize = 4;

/// A description of some rows, in a phrase.
#[derive(Debug)]
pub struct Domain {
    tables: Vec<String>,
    /// The SQL of the conditions that all the rows meet.
    conditions: Vec<String>,
    canonical: bool,
    is_of_own_rows: bool,
}

impl Domain {
    /// The rows of a query that also meet a condition.
    pub fn of(query: &Query, condition: Option<&Expression>) -> Self {
        let relation = query.relation();
        let conditions = query.filter().into_iter().chain(condition);

        Self {
            tables: relation.table_names(),
            is_of_own_rows: relation.rows_taken().is_some(),
            conditions: conditions.map(|condition| condition.sql.clone()).collect(),
            canonical: relation.is_canonical(),
        }
    }

    /// The rows that a list speaks of, and how to read it.
    pub fn heading(&self, is_mirrored: bool) -> String {
        let mirror = match is_mirrored {
            true => ", and for the mirror images of those positions",
            false => "",
        };
        format!("For {self}{mirror}:\n{HOW_TO_READ_A_LIST}")
    }

    /// A list in words, below its heading.
    pub fn above_words(&self, words: &str, is_mirrored: bool) -> String {
        format!("{}\n{words}", self.heading(is_mirrored))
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
        if self.is_of_own_rows {
            f.write_str("the given rows of ")?;
        }
        match self.tables.as_slice() {
            [first, .., last] if self.tables.len() > TABLES_NAMED => {
                write!(f, "{} tables from {first} to {last}", self.tables.len())?;
            }
            tables => f.write_str(&tables.join(", "))?,
        }

        match self.conditions.as_slice() {
            [] => {}
            [only] => write!(f, " where {only}")?,
            several => write!(f, " where ({})", several.join(") AND ("))?,
        }

        if self.canonical {
            f.write_str(", canonical rows only")?;
        }
        Ok(())
    }
}

impl Serialize for Domain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_cannot_end_the_comment_that_quotes_it() {
        let domain = Domain {
            is_of_own_rows: false,
            tables: vec!["KPvK".to_owned()],
            conditions: vec!["fen <> '*/'".to_owned()],
            canonical: false,
        };
        assert_eq!(
            domain.above_sql("true"),
            "/* For KPvK where fen <> '* /' */\ntrue"
        );
    }
}
