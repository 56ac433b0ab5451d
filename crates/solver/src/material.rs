//! Which men are on the board.

use std::cmp::Reverse;
use std::fmt;

use shakmaty::{Color, Piece, Role};

/// The men of an ending, in a fixed order: White's king, Black's king, White's others from queen down to pawn, then
/// Black's. A *man* is an index into this order, and a position lists its squares in it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Material(Vec<Piece>);

impl Material {
    /// The two kings and these men.
    pub fn with_kings(others: impl IntoIterator<Item = Piece>) -> Self {
        let mut men: Vec<_> = [Color::White.king(), Color::Black.king()]
            .into_iter()
            .chain(others)
            .collect();
        men.sort_by_key(|&piece| Self::order(piece));
        Self(men)
    }

    /// The sort key that puts men in their order.
    pub fn order(piece: Piece) -> impl Ord {
        (
            piece.role != Role::King,
            piece.color.is_black(),
            Reverse(piece.role),
        )
    }

    /// Every material with exactly this many men, one of each colour-swapped pair: White has more men, or stronger.
    pub fn all_with(men: usize) -> Vec<Self> {
        let sides = |count: usize| {
            (0..count).fold(vec![vec![]], |sides: Vec<Vec<Role>>, _| {
                let longer = |side: &Vec<Role>| {
                    let strongest = side.last().copied().unwrap_or(Role::Queen);
                    let roles = Role::ALL
                        .into_iter()
                        .rev()
                        .filter(|&role| role <= strongest);
                    roles
                        .map(|role| [side.as_slice(), &[role]].concat())
                        .collect::<Vec<_>>()
                };
                sides.iter().flat_map(longer).collect()
            })
        };
        let others = men.saturating_sub(2);
        let mut all = Vec::new();
        for black_count in 0..=others / 2 {
            for white in sides(others - black_count) {
                for black in sides(black_count)
                    .iter()
                    .filter(|&black| black.len() < white.len() || *black <= white)
                {
                    let white = white.iter().map(|role| role.of(Color::White));
                    all.push(Self::with_kings(
                        white.chain(black.iter().map(|role| role.of(Color::Black))),
                    ));
                }
            }
        }
        all
    }

    /// All the men, kings first.
    pub fn men(&self) -> &[Piece] {
        &self.0
    }

    /// The man that is this side's king.
    pub fn king(color: Color) -> usize {
        color.fold_wb(0, 1)
    }

    /// The men that are pawns.
    pub fn pawns(&self) -> impl Iterator<Item = usize> + '_ {
        (2..self.0.len()).filter(|&man| self.0[man].role == Role::Pawn)
    }

    /// Whether either side has a pawn.
    pub fn has_pawns(&self) -> bool {
        self.pawns().next().is_some()
    }

    /// The men of one side, king aside.
    pub fn army(&self, color: Color) -> impl Iterator<Item = usize> + '_ {
        (2..self.0.len()).filter(move |&man| self.0[man].color == color)
    }

    /// Whether this man is the same as the one before it.
    pub fn is_later_twin(&self, man: usize) -> bool {
        man > 2 && self.0[man] == self.0[man - 1]
    }

    /// The same men with colours swapped.
    pub fn swapped(&self) -> Self {
        Self::with_kings(self.0[2..].iter().map(|piece| piece.role.of(!piece.color)))
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color| {
            self.army(color)
                .map(|man| self.0[man].role.upper_char())
                .collect::<String>()
        };
        write!(f, "K{}vK{}", side(Color::White), side(Color::Black))
    }
}
