//! The kernel that adds up the moves of one block.

use endlab_simd::{Simd, Vector};
use shakmaty::{Color, Role};

use crate::geometry::address::BlockIndex;
use crate::geometry::shape::{Pattern, Shape};
use crate::kernels::bitmap::Block;
use crate::kernels::inner_moves::{Direction, directions_of, step_bit_man, step_word_man};
use crate::kernels::tile::Tile;
use crate::solution::planes::Planes;

/// Four queens and a king have 116 moves at most.
pub const COUNT_BITS: usize = 7;
const LONGEST_RAY: usize = 7;

/// Which moves are counted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MoveKind {
    /// All moves that the rules allow.
    Legal,
    /// The moves that keep a win or a draw.
    Good,
}

/// One block of values, for the side that is to move there.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    not_won: &'a Block,
    not_lost: &'a Block,
}

impl<'a> Values<'a> {
    pub fn of(planes: &'a Planes, block: BlockIndex) -> Self {
        Self {
            not_won: planes.not_won.block(block),
            not_lost: planes.not_lost.block(block),
        }
    }
}

/// A move of a standing man, in which the inner men stay where they are.
pub struct StandingMove<'a> {
    pub after: Values<'a>,
    /// The squares on which an inner man is in its way.
    pub passed: u64,
}

/// All that the moves of one block lead to.
pub struct BlockMoves<'a> {
    pub shape: Shape<'a>,
    pub block: BlockIndex,
    pub mover: Color,
    pub before: Values<'a>,
    /// The block's values with the other side to move, which is where the inner men go.
    pub within: Values<'a>,
    pub standing: &'a [StandingMove<'a>],
}

/// The bits of each placement's count, lowest first. One that is no position may have any.
#[inline(always)]
pub fn count_moves<V: Vector>(
    _: Simd<V>,
    moves: &BlockMoves,
    kind: MoveKind,
) -> [Block; COUNT_BITS] {
    let mut sum = Sum::new(kind, moves.before.not_won);

    for StandingMove { after, passed } in moves.standing {
        let way_is_clear = Tile::<V>::outside(Pattern::either_on(*passed));
        sum.add_move(Reached::load(*after).masked(way_is_clear));
    }

    let layout = moves.shape.layout;
    for man in [layout.bit_man(), layout.word_man()] {
        if let Some(role) = moves.shape.role_if_owned(man, moves.mover) {
            add_inner_moves::<V>(moves, role, man == layout.bit_man(), &mut sum);
        }
    }
    sum.finish::<V>()
}

/// Each direction has its opposite, so it does not matter that the values travel against the move.
#[inline(always)]
fn add_inner_moves<V: Vector>(moves: &BlockMoves, role: Role, is_bit_man: bool, sum: &mut Sum) {
    let free = Tile::<V>::outside(Pattern::crowded(moves.shape.occupied(moves.block)));
    let steps = match role {
        Role::King | Role::Knight => 1,
        _ => LONGEST_RAY,
    };

    for &direction in directions_of(role) {
        let mut reached = Reached::load(moves.within);
        for _ in 0..steps {
            reached = reached.stepped(direction, is_bit_man);
            sum.add_move(reached);
            reached = reached.masked(free);
        }
    }
}

/// The opponent's values after one move, at the placements before it.
#[derive(Clone, Copy)]
struct Reached<V> {
    not_won: Tile<V>,
    not_lost: Tile<V>,
}

impl<V: Vector> Reached<V> {
    #[inline(always)]
    fn load(values: Values) -> Self {
        Self {
            not_won: Tile::load(values.not_won),
            not_lost: Tile::load(values.not_lost),
        }
    }

    #[inline(always)]
    fn masked(self, mask: Tile<V>) -> Self {
        Self {
            not_won: self.not_won & mask,
            not_lost: self.not_lost & mask,
        }
    }

    #[inline(always)]
    fn stepped(self, direction: Direction, is_bit_man: bool) -> Self {
        if is_bit_man {
            Self {
                not_won: step_bit_man(self.not_won, direction),
                not_lost: step_bit_man(self.not_lost, direction),
            }
        } else {
            Self {
                not_won: step_word_man(self.not_won, direction),
                not_lost: step_word_man(self.not_lost, direction),
            }
        }
    }
}

/// A number for each placement, to which tiles of ones are added.
///
/// A carry would ripple through every plane at each addition. Instead a tile waits at its plane
/// until a second comes, and then one full adder takes both. That makes one adder for each tile.
struct Sum<'a> {
    kind: MoveKind,
    not_won_before: &'a Block,
    planes: [Block; COUNT_BITS],
    waiting: [Block; COUNT_BITS + 1],
    /// How many tiles were added. Its bits say at which planes one waits.
    tiles: usize,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    fn new(kind: MoveKind, not_won_before: &'a Block) -> Self {
        Self {
            kind,
            not_won_before,
            planes: [Block::EMPTY; COUNT_BITS],
            waiting: [Block::EMPTY; COUNT_BITS + 1],
            tiles: 0,
        }
    }

    #[inline(always)]
    fn add_move<V: Vector>(&mut self, after: Reached<V>) {
        let counts = match self.kind {
            MoveKind::Legal => after.not_won | after.not_lost,
            MoveKind::Good => {
                // A lost position has no move that the opponent does not win.
                let spoils_a_win = after.not_lost.and_not(Tile::load(self.not_won_before));
                after.not_won.and_not(spoils_a_win)
            }
        };
        self.add(counts);
    }

    #[inline(always)]
    fn add<V: Vector>(&mut self, mut carry: Tile<V>) {
        let full_planes = self.tiles.trailing_ones() as usize;
        for plane in 0..full_planes {
            let waiting = Tile::load(&self.waiting[plane]);
            carry = add_to_plane(&mut self.planes[plane], waiting, carry);
        }

        carry.store(&mut self.waiting[full_planes]);
        self.tiles += 1;
    }

    #[inline(always)]
    fn finish<V: Vector>(mut self) -> [Block; COUNT_BITS] {
        let mut carry = Tile::<V>::empty();
        for plane in 0..COUNT_BITS {
            let waiting = match self.tiles >> plane & 1 {
                1 => &self.waiting[plane],
                _ => &Block::EMPTY,
            };
            carry = add_to_plane(&mut self.planes[plane], Tile::load(waiting), carry);
        }
        self.planes
    }
}

/// A full adder. It gives the carry.
#[inline(always)]
fn add_to_plane<V: Vector>(plane: &mut Block, a: Tile<V>, b: Tile<V>) -> Tile<V> {
    let old = Tile::load(plane);
    let one_of_two = a ^ b;

    (old ^ one_of_two).store(plane);
    a & b | old & one_of_two
}
