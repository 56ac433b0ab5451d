//! The men on the board, as a relation's columns place them.

use endlab_rules::{Expression, Scope};
use endlab_table::{Column, Result, Role};

/// The columns that place one man.
#[derive(Clone, Debug)]
pub struct ManColumns {
    /// What users call it, such as `wk`.
    pub name: String,
    /// Its FEN letter: capitals are White's.
    pub letter: char,
    placing: Placing,
}

#[derive(Clone, Debug)]
enum Placing {
    Square(String),
    FileAndRank { file: String, rank: String },
}

/// A man's file and rank, each from 1.
pub struct Coordinates {
    /// The file.
    pub file: Expression,
    /// The rank.
    pub rank: Expression,
}

/// The men that some columns place.
pub fn men_in(columns: &[Column]) -> Vec<ManColumns> {
    let man_of = |column: &Column| match column.role {
        Role::Square(letter) => Some(ManColumns {
            name: column.name.clone(),
            letter,
            placing: Placing::Square(column.name.clone()),
        }),
        Role::File(letter) => {
            let rank = columns
                .iter()
                .find(|other| other.role == Role::Rank(letter))?;
            Some(ManColumns {
                name: column.name.trim_end_matches("_file").to_owned(),
                letter,
                placing: Placing::FileAndRank {
                    file: column.name.clone(),
                    rank: rank.name.clone(),
                },
            })
        }
        _ => None,
    };
    columns.iter().filter_map(man_of).collect()
}

impl ManColumns {
    /// Where the man stands.
    pub fn coordinates(&self, scope: &mut Scope) -> Result<Coordinates> {
        Ok(match &self.placing {
            Placing::Square(column) => {
                let square = scope.named(column)?;
                Coordinates {
                    file: scope.call("file_of", &[&square])?,
                    rank: scope.call("rank_of", &[&square])?,
                }
            }
            Placing::FileAndRank { file, rank } => Coordinates {
                file: scope.named(file)?,
                rank: scope.named(rank)?,
            },
        })
    }
}
