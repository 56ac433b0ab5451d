//! What an explorer knows, and how it is written as JSON.

use endlab_table::{Notation, Outcome};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::explorer::positions::{ExplorerPosition, KindsByPosition};
use crate::page::document::Document;
use crate::page::span::Span;

/// A kind has one number for each rule: the mark's code, plus this many times the line.
const LINE_UNIT: u32 = 8;

/// All that the page knows.
#[derive(Clone, Debug, Serialize)]
pub struct Explorer {
    /// The men. Whatever else is listed for each man is in this order.
    pub men: Vec<ExplorerMan>,
    /// The man by whose square the board is coloured at the start, as an index into `men`.
    #[serde(rename = "mapped")]
    pub mapped_man: usize,
    /// The rules to choose from.
    pub rules: Vec<ExplorerRule>,
    /// What a position can be. Each is listed once, and the boards refer to it by its index.
    pub kinds: Vec<PositionKind>,
    /// The boards, of which the first is shown at the start.
    pub boards: Vec<ExplorerBoard>,
    /// How the positions are written. A FEN gets a link to an analysis board.
    #[serde(rename = "is_chess", serialize_with = "serialize_is_fen")]
    pub notation: Notation,
}

fn serialize_is_fen<S: Serializer>(notation: &Notation, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(*notation == Notation::Fen)
}

/// A man that the reader can move.
#[derive(Clone, Debug)]
pub struct ExplorerMan {
    /// The man's name in the page's address.
    pub name: String,
    /// The man's FEN letter.
    pub letter: char,
}

impl Serialize for ExplorerMan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, self.letter).serialize(serializer)
    }
}

/// A rule whose marks the reader can show.
#[derive(Clone, Default, Debug)]
pub struct ExplorerRule {
    /// The rule's name in the page's address.
    pub name: String,
    /// The rule's name on the page.
    pub title: String,
    /// What the page says of the rule above its lines.
    pub opening: Document,
    /// The lines of a list, of which the first that fits decides. Any other rule has none.
    pub lines: Vec<Vec<Span>>,
    /// What the page says below the lines.
    pub definitions: Document,
}

impl Serialize for ExplorerRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, &self.title).serialize(serializer)
    }
}

/// How a rule does on one position.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Mark {
    /// The rule says nothing, and need not.
    Silent = 0,
    /// The rule fires, and is right.
    Right = 1,
    /// The rule is wrong.
    Wrong = 2,
    /// The rule says nothing of a position that it is meant to find.
    Missed = 3,
    /// The position is not among those that the rule is for.
    Outside = 4,
}

impl Mark {
    /// The number by which the page's script knows it.
    pub const fn code(self) -> u8 {
        self as u8
    }

    /// The mark with this code.
    #[inline]
    pub fn from_code(code: i64) -> Option<Self> {
        match code {
            0 => Some(Self::Silent),
            1 => Some(Self::Right),
            2 => Some(Self::Wrong),
            3 => Some(Self::Missed),
            4 => Some(Self::Outside),
            _ => None,
        }
    }
}

/// All that the page says of a position. Many positions share one.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct PositionKind {
    /// The outcome.
    pub outcome: Outcome,
    /// For each of [`Explorer::rules`], its mark and the line that decides: from 1, or else 0.
    pub marks: Vec<(Mark, u16)>,
}

impl Serialize for PositionKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut codes = vec![self.outcome as u32];
        for &(mark, line) in &self.marks {
            codes.push(u32::from(mark.code()) + LINE_UNIT * u32::from(line));
        }
        codes.serialize(serializer)
    }
}

/// The positions of one board.
#[derive(Clone, Debug)]
pub struct ExplorerBoard {
    /// The board's name in the page's address.
    pub name: String,
    /// The board's width.
    pub files: i32,
    /// The board's height.
    pub ranks: i32,
    /// The position that is shown first.
    pub start: ExplorerPosition,
    /// The kind of each position.
    pub kinds: KindsByPosition,
}

impl Serialize for ExplorerBoard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut board = serializer.serialize_struct("ExplorerBoard", 6)?;
        board.serialize_field("name", &self.name)?;
        board.serialize_field("files", &self.files)?;
        board.serialize_field("ranks", &self.ranks)?;
        board.serialize_field("squares", self.kinds.squares_of_men())?;
        board.serialize_field("start", &self.start)?;
        board.serialize_field("cells", &self.kinds.packed())?;
        board.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explorer::positions::SquareNumber;

    #[test]
    fn a_mark_is_found_again_by_its_code() {
        for mark in [
            Mark::Silent,
            Mark::Right,
            Mark::Wrong,
            Mark::Missed,
            Mark::Outside,
        ] {
            assert_eq!(Mark::from_code(mark.code().into()), Some(mark));
        }
        assert_eq!(Mark::from_code(5), None);
    }

    #[test]
    fn the_json_is_as_the_script_reads_it() {
        let board = ExplorerBoard {
            name: "3x2".to_owned(),
            files: 3,
            ranks: 2,
            start: ExplorerPosition {
                squares: vec![SquareNumber(4)],
                white_to_move: true,
            },
            kinds: KindsByPosition::new(vec![vec![SquareNumber(4)]]),
        };
        let explorer = Explorer {
            men: vec![ExplorerMan {
                name: "wk".to_owned(),
                letter: 'K',
            }],
            mapped_man: 0,
            rules: vec![ExplorerRule {
                name: "far".to_owned(),
                title: "Far".to_owned(),
                ..ExplorerRule::default()
            }],
            kinds: vec![PositionKind {
                outcome: Outcome::Draw,
                marks: vec![(Mark::Missed, 2)],
            }],
            boards: vec![board],
            notation: Notation::Own,
        };

        let expected = concat!(
            r#"{"men":[["wk","K"]],"mapped":0,"rules":[["far","Far"]],"kinds":[[1,19]],"#,
            r#""boards":[{"name":"3x2","files":3,"ranks":2,"squares":[[4]],"start":[4,1],"#,
            r#""cells":"AAI="}],"is_chess":false}"#
        );
        assert_eq!(serde_json::to_string(&explorer).unwrap(), expected);
    }
}
