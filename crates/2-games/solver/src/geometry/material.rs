//! Which men are on the board.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Index;

use shakmaty::{Color, Piece, Role};
use smallvec::SmallVec;

use crate::geometry::squares::Square;
use crate::geometry::symmetry::Symmetry;

const KINGS: usize = 2;

/// A list with an entry for each of a few men, which takes no allocation.
pub type Few<T> = SmallVec<[T; 8]>;

/// One man of a [`Material`], by its place in the order of the men.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ManIndex(pub usize);

/// The men of an ending, in a fixed order: White's king, Black's king, White's others from queen
/// down to pawn, then Black's. A position lists its squares in this order.
///
/// ```
/// use endlab_solver::Material;
/// use shakmaty::Color::{Black, White};
///
/// let material = Material::with_kings([Black.rook(), White.pawn(), White.rook()]);
/// assert_eq!(material.to_string(), "KRPvKR");
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Material(Few<Piece>);

impl Material {
    /// The two kings and these men.
    pub fn with_kings(others: impl IntoIterator<Item = Piece>) -> Self {
        let kings = [Color::White.king(), Color::Black.king()];
        let mut men: Few<_> = kings.into_iter().chain(others).collect();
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

    /// Every material with exactly this many men in which White is the stronger side.
    pub fn all_with(men: usize) -> Vec<Self> {
        let others = men.saturating_sub(KINGS);

        let mut all = Vec::new();
        for black_count in 0..=others / 2 {
            for white in armies_of(others - black_count) {
                for black in armies_of(black_count) {
                    if black.len() == white.len() && black > white {
                        continue;
                    }
                    let white = white.iter().map(|role| role.of(Color::White));
                    let black = black.iter().map(|role| role.of(Color::Black));
                    all.push(Self::with_kings(white.chain(black)));
                }
            }
        }
        all
    }

    /// All the men, kings first.
    #[inline]
    pub fn men(&self) -> &[Piece] {
        &self.0
    }

    /// The index of each man.
    #[inline]
    pub fn indices(&self) -> impl Iterator<Item = ManIndex> + use<> {
        (0..self.0.len()).map(ManIndex)
    }

    /// The man that is this side's king.
    #[inline]
    pub fn king(color: Color) -> ManIndex {
        ManIndex(color.fold_wb(0, 1))
    }

    /// The men that can be taken: all but the kings.
    #[inline]
    pub(crate) fn non_kings(&self) -> impl Iterator<Item = ManIndex> + use<> {
        (KINGS..self.0.len()).map(ManIndex)
    }

    /// The men that are pawns.
    #[inline]
    pub fn pawns(&self) -> impl Iterator<Item = ManIndex> + '_ {
        self.non_kings().filter(|&man| self[man].role == Role::Pawn)
    }

    /// Whether either side has a pawn.
    pub fn has_pawns(&self) -> bool {
        self.pawns().next().is_some()
    }

    /// The men of one side, king aside.
    pub fn army(&self, color: Color) -> impl Iterator<Item = ManIndex> + '_ {
        self.non_kings()
            .filter(move |&man| self[man].color == color)
    }

    /// How many men are this piece.
    pub fn count(&self, piece: Piece) -> usize {
        self.0.iter().filter(|&&man| man == piece).count()
    }

    /// The material with the colours swapped.
    pub fn swapped(&self) -> Self {
        let others = self.0[KINGS..].iter();
        Self::with_kings(others.map(|piece| piece.role.of(!piece.color)))
    }

    /// The side with more men, or with as many and a stronger one. With equal men it is White.
    pub fn stronger_side(&self) -> Color {
        let roles = |color| -> Few<_> { self.army(color).map(|man| self[man].role).collect() };
        let white = roles(Color::White);
        let black = roles(Color::Black);
        Color::from_white((white.len(), &white) >= (black.len(), &black))
    }

    /// The material that is solved for this one: itself or its colour-swapped twin, whichever has
    /// White as the stronger side.
    pub fn stored(&self) -> Self {
        match self.stronger_side() {
            Color::White => self.clone(),
            Color::Black => self.swapped(),
        }
    }

    /// The twin that comes just before a man, if there is one.
    #[inline]
    pub fn previous_twin(&self, man: ManIndex) -> Option<ManIndex> {
        let previous = ManIndex(man.0.checked_sub(1)?);
        (self[previous] == self[man]).then_some(previous)
    }

    /// How many of a man's twins come before it.
    pub fn earlier_twins(&self, man: ManIndex) -> usize {
        let earlier = self.0[..man.0].iter();
        earlier.filter(|&&piece| piece == self[man]).count()
    }

    /// In how many ways the twins among `men` can change places.
    pub fn twin_orders(&self, men: impl Iterator<Item = ManIndex>) -> u64 {
        men.map(|man| self.earlier_twins(man) as u64 + 1).product()
    }

    /// The symmetries that keep a position's value, starting with the identity.
    pub fn symmetries(&self) -> &'static [Symmetry] {
        if self.has_pawns() {
            &[Symmetry::IDENTITY, Symmetry::MIRROR]
        } else {
            &Symmetry::ALL
        }
    }

    /// Applies a symmetry to the squares of some men, and sorts those of twins. `men` must be in
    /// order, and have either all or none of each set of twins.
    #[inline]
    pub fn turn_and_sort_twins(
        &self,
        men: impl Iterator<Item = ManIndex>,
        squares: &mut [Square],
        symmetry: Symmetry,
    ) {
        let mut first_twin = 0;
        for (slot, man) in men.enumerate() {
            squares[slot] = symmetry.apply(squares[slot]);
            if self.previous_twin(man).is_none() {
                first_twin = slot;
            }

            // Twins are few, so each is inserted among those before it.
            let mut at = slot;
            while at > first_twin && squares[at] < squares[at - 1] {
                squares.swap(at, at - 1);
                at -= 1;
            }
        }
    }
}

/// Every choice of `count` men for one side, each listed from its strongest man down.
fn armies_of(count: usize) -> Vec<Vec<Role>> {
    if count == 0 {
        return vec![Vec::new()];
    }

    let mut armies = Vec::new();
    for smaller in armies_of(count - 1) {
        let weakest = smaller.last().copied().unwrap_or(Role::Queen);
        for role in Role::ALL.into_iter().rev().filter(|&role| role <= weakest) {
            armies.push([smaller.as_slice(), &[role]].concat());
        }
    }
    armies
}

impl Index<ManIndex> for Material {
    type Output = Piece;

    #[inline(always)]
    fn index(&self, man: ManIndex) -> &Piece {
        &self.0[man.0]
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |color| -> String {
            let army = self.army(color);
            army.map(|man| self[man].role.upper_char()).collect()
        };
        write!(f, "K{}vK{}", letters(Color::White), letters(Color::Black))
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::{A1, A2, A8, B2, C2, D1, E1, F2, G2, H1, H2, H8};

    use super::*;

    #[test]
    fn there_are_145_endings_of_three_to_five_men() {
        let counts = [3, 4, 5].map(|men| Material::all_with(men).len());

        assert_eq!(counts, [5, 30, 110]);
    }

    #[test]
    fn of_the_365_endings_of_six_men_each_is_stored_for_its_twin() {
        let all = Material::all_with(6);

        assert_eq!(all.len(), 365);
        assert!(all.iter().all(|men| men.swapped().stored() == *men));
    }

    #[test]
    fn a_mirror_image_has_its_twins_in_order_and_no_other_man_moved_up() {
        let pawn = White.pawn();
        let material = Material::with_kings([pawn, pawn, pawn, Black.rook()]);
        let mut squares = [E1, A8, A2, B2, C2, H1].map(u8::from);

        material.turn_and_sort_twins(material.indices(), &mut squares, Symmetry::MIRROR);

        assert_eq!(squares, [D1, H8, F2, G2, H2, A1].map(u8::from));
        assert_eq!(material.twin_orders(material.indices()), 6);
    }
}
