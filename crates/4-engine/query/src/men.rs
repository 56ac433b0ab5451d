//! The men on the board, as a relation's columns place them.

use endlab_rules::{Expression, Scope};
use endlab_table::{Column, Key, Result, Role, Table};

/// The columns that place one man.
#[derive(Clone, Debug)]
pub struct ManColumns {
    /// What users call the man, such as `wk`.
    pub name: String,
    /// The man's FEN letter: capitals are White's.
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

/// A square, by its file and its rank, each from 1.
#[derive(Clone, Copy)]
pub struct BoardSquare {
    pub file: i32,
    pub rank: i32,
}

/// The files of a board whose squares are numbers.
const FILES: i32 = 8;

fn place_in_key(table: &dyn Table, name: &str) -> usize {
    let place = table.key_columns().iter().position(|it| it.name == name);
    place.expect("a man's columns are part of the key")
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
    /// Where the man stands in one row of its table.
    pub(crate) fn square_in(&self, table: &dyn Table, key: &Key) -> BoardSquare {
        let value = |name: &str| key[place_in_key(table, name)];
        match &self.placing {
            Placing::Square(column) => BoardSquare {
                file: value(column) % FILES + 1,
                rank: value(column) / FILES + 1,
            },
            Placing::FileAndRank { file, rank } => BoardSquare {
                file: value(file),
                rank: value(rank),
            },
        }
    }

    /// The key with the man on another square. It need not be a row's.
    pub(crate) fn moved_to(&self, table: &dyn Table, key: &Key, to: BoardSquare) -> Key {
        let mut key = key.clone();
        let mut set = |name: &str, value| key[place_in_key(table, name)] = value;
        match &self.placing {
            Placing::Square(column) => set(column, FILES * (to.rank - 1) + to.file - 1),
            Placing::FileAndRank { file, rank } => {
                set(file, to.file);
                set(rank, to.rank);
            }
        }
        key
    }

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
