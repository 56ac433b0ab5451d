//! A zone of the board, which depends on where the only pawn stands: as an idea, and as pictures.

use endlab_table::{Diagram, Notation, TURN, square_name};

use crate::list::term::{Definition, PLAIN};
use crate::vocabulary::men::Man;
use crate::vocabulary::phrases::state;

const BEFORE_CASES: &str = " is a rectangle, given by two corners. With the pawn on ";
const BETWEEN_CASES: &str = "; on ";
const AFTER_CASES: &str =
    ". For a pawn on files e to h, swap left and right. In any other case the zone is empty.";
/// How a case says who is to move.
const TURNS: [(bool, &str); 2] = [(true, " and White to move"), (false, " and Black to move")];

/// The first and the last file and rank, from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rectangle {
    pub files: [u8; 2],
    pub ranks: [u8; 2],
}

/// The zone for one square of the pawn, on files a to d, and perhaps for one side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ZoneCase {
    pub pawn: u8,
    pub white_to_move: Option<bool>,
    pub rectangle: Rectangle,
}

#[derive(PartialEq, Eq, Debug)]
pub struct Zone {
    pub cases: Vec<ZoneCase>,
}

/// One case of a zone, to be drawn.
pub struct ZonePicture {
    /// The zone's name and the case, such as "Zone A, with the pawn on a2".
    pub title: String,
    /// A board with the pawn alone.
    pub diagram: Diagram,
    /// The file and the rank of each square of the zone, from 1.
    pub squares: Vec<(i32, i32)>,
}

impl Rectangle {
    pub fn sides_on_the_edge(self) -> usize {
        let sides = [self.files, self.ranks].into_iter();
        sides
            .map(|[first, last]| usize::from(first == 1) + usize::from(last == 8))
            .sum()
    }
}

impl ZoneCase {
    /// The pawn's square and the side to move, in words.
    fn condition(&self) -> String {
        let turn = TURNS.iter().find(|it| Some(it.0) == self.white_to_move);
        name_of(self.pawn % 8 + 1, self.pawn / 8 + 1) + turn.map_or("", |it| it.1)
    }

    fn in_words(&self) -> String {
        let Rectangle { files, ranks } = self.rectangle;
        let [first, last] = [0, 1].map(|end| name_of(files[end], ranks[end]));
        format!("{}, it is {first} to {last}", self.condition())
    }

    /// Reads what [`ZoneCase::in_words`] wrote.
    fn read(words: &str) -> Option<Self> {
        let (condition, corners) = words.split_once(", it is ")?;
        let (first, last) = corners.split_once(" to ")?;
        let [pawn, first, last] = [
            place_named(condition.get(..2)?)?,
            place_named(first)?,
            place_named(last)?,
        ];

        Some(Self {
            pawn: 8 * (pawn.1 - 1) + pawn.0 - 1,
            white_to_move: TURNS
                .iter()
                .find(|it| condition.ends_with(it.1))
                .map(|it| it.0),
            rectangle: Rectangle {
                files: [first.0, last.0],
                ranks: [first.1, last.1],
            },
        })
    }

    fn sql(&self, pawn: &Man, king: &Man) -> String {
        let Rectangle {
            files: [left, right],
            ranks: [low, high],
        } = self.rectangle;
        let (file, rank) = (self.pawn % 8 + 1, self.pawn / 8 + 1);
        let [own, mirrored] = [file, 9 - file].map(|file| name_of(file, rank));
        let turn = match self.white_to_move {
            Some(true) => format!(" AND {TURN}"),
            Some(false) => format!(" AND NOT {TURN}"),
            None => String::new(),
        };

        let (name, king) = (&pawn.name, &king.spot);
        format!(
            "({name} = sq('{own}') AND {0} BETWEEN {left} AND {right} \
             OR {name} = sq('{mirrored}') AND {0} BETWEEN {1} AND {2}) \
             AND {3} BETWEEN {low} AND {high}{turn}",
            king.file,
            9 - right,
            9 - left,
            king.rank
        )
    }
}

impl Zone {
    /// The idea that a king is in the zone, which is named by the letter of a number: A for 0.
    pub fn as_idea(&self, number: usize, pawn: &Man, king: &Man) -> Definition {
        let letter = char::from(b'A' + number as u8);
        let sql = Vec::from_iter(self.cases.iter().map(|case| case.sql(pawn, king)));
        let cases = Vec::from_iter(self.cases.iter().map(ZoneCase::in_words)).join(BETWEEN_CASES);
        let pawn_of = format!("{BEFORE_CASES}{cases}").replacen(
            "the pawn",
            &format!("{}'s pawn", pawn.side.name()),
            1,
        );

        let idea = state(
            &sql.join(" OR "),
            &king.spot.words,
            &format!("in zone {letter}"),
            PLAIN,
        );
        Definition {
            rectangles: self.cases.len(),
            ..idea.defined_by(&format!("Zone {letter}{pawn_of}{AFTER_CASES}"))
        }
    }
}

/// The pictures of the zone that one of a card's terms defines, if it defines one.
pub fn zone_pictures(term: &str) -> Vec<ZonePicture> {
    let read = |(letter, owner): (char, &str)| {
        let (name, cases) = term.split_once(&BEFORE_CASES.replace("the pawn", owner))?;
        let cases = cases
            .trim_end()
            .strip_suffix(AFTER_CASES)?
            .split(BETWEEN_CASES);
        cases
            .map(|case| Some(picture(name, letter, ZoneCase::read(case)?)))
            .collect()
    };
    let owners = [('P', "White's pawn"), ('p', "Black's pawn")];
    owners.into_iter().find_map(read).unwrap_or_default()
}

fn picture(name: &str, letter: char, case: ZoneCase) -> ZonePicture {
    let Rectangle { files, ranks } = case.rectangle;
    let span = |[first, last]: [u8; 2]| i32::from(first)..=i32::from(last);
    let pawn = endlab_table::Man {
        letter,
        file: i32::from(case.pawn % 8 + 1),
        rank: i32::from(case.pawn / 8 + 1),
    };

    ZonePicture {
        title: format!("{name}, with the pawn on {}", case.condition()),
        squares: span(files)
            .flat_map(|file| span(ranks).map(move |rank| (file, rank)))
            .collect(),
        diagram: Diagram {
            files: 8,
            ranks: 8,
            men: vec![pawn],
            white_to_move: case.white_to_move,
            text: String::new(),
            notation: Notation::Fen,
            link: None,
        },
    }
}

fn name_of(file: u8, rank: u8) -> String {
    square_name(file.into(), rank.into())
}

/// The file and the rank of a square such as `c4`.
fn place_named(name: &str) -> Option<(u8, u8)> {
    match *name.as_bytes() {
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some((file - b'a' + 1, rank - b'0')),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_read_back_from_its_words() {
        for white_to_move in [None, Some(true), Some(false)] {
            let rectangle = Rectangle {
                files: [2, 8],
                ranks: [1, 3],
            };
            let case = ZoneCase {
                pawn: 10,
                white_to_move,
                rectangle,
            };

            assert_eq!(ZoneCase::read(&case.in_words()), Some(case));
        }
    }

    #[test]
    fn a_term_that_is_no_zone_has_no_picture() {
        let broken = format!(
            "Zone A{}é, it is a1 to z9{AFTER_CASES}",
            BEFORE_CASES.replace("the pawn", "White's pawn")
        );

        assert!(zone_pictures("A rook pawn is on file a or h.").is_empty());
        assert!(zone_pictures(&broken).is_empty());
    }
}
