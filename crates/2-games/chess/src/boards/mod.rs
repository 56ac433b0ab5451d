//! Many positions at once, with a column of squares for each man.
//!
//! A scan has bitmaps, and a lone position has a board. Between them lie the positions that moves
//! lead to, and long lists of lone ones: too scattered for bitmaps, and too many for boards. Here they
//! are bytes, which the compiler handles 32 at a time.
//!
//! | Module | Gives |
//! |---|---|
//! | [`attacks`] | Where one man attacks another |
//! | [`mobility`] | The squares that each man may move to |
//! | [`move_list`] | The moves, and the positions that they reach |
//! | [`names`] | The moves in SAN |
//! | [`positions`] | Positions of several endings, each with its clock |

mod attacks;
mod mobility;
mod move_list;
mod names;
mod positions;

use endlab_solver::{Few, Layout, Location, Material, Square};
use shakmaty::{Chess, Color};

pub use self::mobility::Mobility;
pub use self::move_list::MoveList;
pub use self::names::{MoveName, Namer};
pub use self::positions::{Part, Positions};
use crate::notation::fen::position_of;
use crate::scan::canonical::key;

/// Legal positions of one ending, with no right to take en passant. Twins may be in any order.
#[derive(Clone)]
pub struct Boards {
    pub material: Material,
    /// A column for each man.
    pub squares: Vec<Vec<Square>>,
    /// 1 where White is to move, and else 0.
    pub white_to_move: Vec<u8>,
}

impl Boards {
    pub fn empty(material: Material) -> Self {
        Self {
            squares: vec![Vec::new(); material.men().len()],
            white_to_move: Vec::new(),
            material,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.white_to_move.len()
    }

    /// Adds a position, given its squares in the order of the men.
    #[inline]
    pub fn push(&mut self, squares: impl IntoIterator<Item = Square>, turn: Color) {
        for (column, square) in self.squares.iter_mut().zip(squares) {
            column.push(square);
        }
        self.white_to_move.push(turn.is_white().into());
    }

    /// Some of the positions.
    pub fn at(&self, rows: &[usize]) -> Self {
        let picked = |column: &Vec<u8>| rows.iter().map(|&row| column[row]).collect();
        Self {
            material: self.material.clone(),
            squares: self.squares.iter().map(picked).collect(),
            white_to_move: picked(&self.white_to_move),
        }
    }

    /// Adds some boards that have these men, or else are seen from the other side so that they do.
    fn append_as_stored(&mut self, other: &Self) {
        let is_turned = other.material != self.material;
        // A square's upper three bits are its rank.
        let rank_flips = if is_turned { 0b111_000 } else { 0 };

        let men = other.material.men().iter().zip(&other.squares);
        let mut men = Few::from_iter(men);
        men.sort_by_key(|(man, _)| Material::order(man.role.of(man.color ^ is_turned)));
        for (column, (_, squares)) in self.squares.iter_mut().zip(men) {
            column.extend(squares.iter().map(|square| square ^ rank_flips));
        }

        let turns = other.white_to_move.iter();
        self.white_to_move
            .extend(turns.map(|turn| turn ^ u8::from(is_turned)));
    }

    /// The same placements, with the other side to move. Those in check are then illegal.
    pub fn passed(&self) -> Self {
        Self {
            material: self.material.clone(),
            squares: self.squares.clone(),
            white_to_move: self.white_to_move.iter().map(|turn| turn ^ 1).collect(),
        }
    }

    #[inline]
    pub fn turn(&self, row: usize) -> Color {
        Color::from_white(self.white_to_move[row] == 1)
    }

    #[inline]
    pub fn squares_at(&self, row: usize) -> Few<Square> {
        self.squares.iter().map(|column| column[row]).collect()
    }

    /// One position as a board of its own.
    pub fn position(&self, row: usize, clock: u32) -> Chess {
        let key = key(&self.squares_at(row), self.turn(row));
        position_of(&self.material, &key, clock).expect("boards are legal")
    }

    /// Where each position is in its ending's layout.
    pub fn locations(&self, layout: &Layout) -> Vec<Location> {
        let columns: Few<_> = self.squares.iter().map(Vec::as_slice).collect();
        Location::of_columns(layout, &columns, &self.white_to_move)
    }
}
