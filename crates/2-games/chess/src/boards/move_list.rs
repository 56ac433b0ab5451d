//! The legal moves from some boards, and the positions that they reach.
//!
//! The moves of a position come in the order that shakmaty gives them, which is the order of a
//! table's rows of moves.

use std::hint::select_unpredictable;

use std::ops::Range;

use endlab_simd::{Isa, Simd, Vector, dispatch, vectorise};
use endlab_solver::bits::attacks_from;
use endlab_solver::{Few, ManIndex, Material, Square, ones};
use endlab_table::arrays::{ranges, repeated_values};
use shakmaty::{Color, EnPassantMode, Move, Piece, Position, Role};

use super::mobility::{Generator, LAST_RANKS, Man, Mobility};
use super::{Boards, Part, Positions};
use crate::probe::after;

/// The room that a position's moves need: more than any has, and one whole vector.
const ROOM: usize = 128 + 64;
/// A list starts with room for so many moves of each position.
const USUAL_MOVES: usize = 24;

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// Legal moves, those of the first position first.
pub struct MoveList<'a> {
    pub starts: &'a Boards,
    /// For each start, the place after its last move.
    pub ends: Vec<u32>,
    /// For each move, the index of the man that moves, and the square that it goes to.
    pub movers: Vec<u8>,
    pub targets: Vec<Square>,
    /// The captures and the promotions, in their order.
    conversions: Vec<Conversion>,
    /// The start and the place of each double step that passes a pawn.
    leaps: Vec<(usize, usize)>,
}

/// A move that changes the material.
#[derive(Clone, Copy)]
struct Conversion {
    start: usize,
    place: usize,
    promotion: Option<Role>,
}

/// What a conversion does to the men.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Change {
    victim: Option<usize>,
    /// The pawn that promotes, and what it becomes.
    promotion: Option<(usize, Role)>,
}

/// A list that is being made. Its columns are longer than their moves.
struct Listing<'a> {
    list: MoveList<'a>,
    filled: usize,
}

impl<'a> MoveList<'a> {
    pub fn of(starts: &'a Boards) -> Self {
        let Listing { mut list, filled } = dispatch!(Isa::current(), list_moves(starts));
        list.movers.truncate(filled);
        list.targets.truncate(filled);
        list
    }

    /// Each start, with the places of its moves.
    pub fn by_start(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        ranges(&self.ends).enumerate()
    }

    /// The man that makes the move at a place.
    #[inline]
    pub fn piece(&self, place: usize) -> Piece {
        self.starts.material[ManIndex(self.movers[place].into())]
    }

    /// The square that a move leaves.
    #[inline]
    pub fn origin(&self, start: usize, place: usize) -> Square {
        self.starts.squares[usize::from(self.movers[place])][start]
    }

    #[inline]
    fn victim(&self, start: usize, place: usize) -> Option<usize> {
        let mut columns = self.starts.squares.iter();
        columns.position(|column| column[start] == self.targets[place])
    }

    /// The places of the captures.
    pub fn captures(&self) -> impl Iterator<Item = usize> {
        let conversions = self.conversions.iter();
        let captures = conversions.filter(|it| self.victim(it.start, it.place).is_some());
        captures.map(|it| it.place)
    }

    #[inline]
    pub fn promotion(&self, place: usize) -> Option<Role> {
        if LAST_RANKS >> self.targets[place] & 1 == 0 {
            return None;
        }
        let found = self.conversions.binary_search_by_key(&place, |it| it.place);
        self.conversions[found.ok()?].promotion
    }

    /// One move, as shakmaty has it.
    pub fn step(&self, start: usize, place: usize) -> Move {
        let role_of = |man| self.starts.material[ManIndex(man)].role;
        Move::Normal {
            role: self.piece(place).role,
            from: shakmaty::Square::new(self.origin(start, place).into()),
            capture: self.victim(start, place).map(role_of),
            to: shakmaty::Square::new(self.targets[place].into()),
            promotion: self.promotion(place),
        }
    }

    /// The position after each move, given the clock of each start.
    pub fn reached(&self, clocks: &[u8]) -> Positions {
        let mut reached = Positions::of_boards(self.moved_boards(), self.later_clocks(clocks));
        reached.parts.extend(self.converted_parts());

        for &(start, place) in &self.leaps {
            let position = after(&self.starts.position(start, 0), self.step(start, place));
            if position.ep_square(EnPassantMode::Legal).is_some() {
                reached.with_rights.push((place, position));
            }
        }
        reached
    }

    /// The boards after the moves. A conversion leads to other men, and so its start holds its place.
    fn moved_boards(&self) -> Boards {
        let Boards {
            material,
            squares,
            white_to_move,
        } = self.starts;
        let other_turns = Vec::from_iter(white_to_move.iter().map(|turn| turn ^ 1));

        let mut moved = Boards::empty(material.clone());
        vectorise(
            #[inline(always)]
            || {
                moved.white_to_move = repeated_values(&other_turns, &self.ends);
                for (man, column) in (0..).zip(&mut moved.squares) {
                    *column = repeated_values(&squares[usize::from(man)], &self.ends);

                    let moves = self.movers.iter().zip(&self.targets);
                    for (square, (&mover, &target)) in column.iter_mut().zip(moves) {
                        *square = select_unpredictable(mover == man, target, *square);
                    }
                }
            },
        );

        for &Conversion { start, place, .. } in &self.conversions {
            moved.squares[usize::from(self.movers[place])][place] = self.origin(start, place);
            moved.white_to_move[place] ^= 1;
        }
        moved
    }

    fn later_clocks(&self, clocks: &[u8]) -> Vec<u8> {
        let running = Vec::from_iter(clocks.iter().map(|clock| clock.saturating_add(1)));
        let mut later = repeated_values(&running, &self.ends);

        for pawn in self.starts.material.pawns() {
            for (clock, &mover) in later.iter_mut().zip(&self.movers) {
                *clock *= u8::from(mover != pawn.0 as u8);
            }
        }
        for conversion in &self.conversions {
            later[conversion.place] = 0;
        }
        later
    }

    /// The positions after the conversions, with a part for each change of the men.
    fn converted_parts(&self) -> impl Iterator<Item = Part> {
        let mut parts: Vec<(Change, Few<usize>, Part)> = Vec::new();

        for &Conversion {
            start,
            place,
            promotion,
        } in &self.conversions
        {
            let mover = usize::from(self.movers[place]);
            let change = Change {
                victim: self.victim(start, place),
                promotion: promotion.map(|role| (mover, role)),
            };

            let known = parts.iter().position(|(other, ..)| *other == change);
            let (_, sources, part) = match known {
                Some(known) => &mut parts[known],
                None => {
                    let (sources, part) = change.applied_to(&self.starts.material);
                    parts.push_mut((change, sources, part))
                }
            };

            let square_of = |&man: &usize| match man == mover {
                true => self.targets[place],
                false => self.starts.squares[man][start],
            };
            part.push(
                place,
                sources.iter().map(square_of),
                !self.starts.turn(start),
            );
        }
        parts.into_iter().map(|(.., part)| part)
    }
}

impl Change {
    /// For each man that is left, the one that it was before; and an empty part for those men.
    fn applied_to(self, material: &Material) -> (Few<usize>, Part) {
        let piece_of = |man: usize| match (self.promotion, material[ManIndex(man)]) {
            (Some((pawn, role)), piece) if pawn == man => role.of(piece.color),
            (_, piece) => piece,
        };

        let mut sources: Few<_> = (0..material.men().len()).collect();
        sources.retain(|man| Some(*man) != self.victim);
        sources.sort_by_key(|&man| Material::order(piece_of(man)));

        let mut part = Part::empty(Material::with_kings(
            sources[2..].iter().map(|&man| piece_of(man)),
        ));
        let heir_of = |man: ManIndex| {
            let heir = sources.iter().position(|&source| source == man.0)?;
            (piece_of(man.0) == material[man]).then_some(ManIndex(heir))
        };
        part.heirs = material.indices().map(heir_of).collect();
        (sources, part)
    }
}

#[inline(always)]
fn list_moves<V: Vector>(_: Simd<V>, starts: &Boards) -> Listing<'_> {
    let generator = Generator::new(starts);
    let room = starts.len() * USUAL_MOVES + ROOM;
    let list = MoveList {
        starts,
        ends: vec![0; starts.len()],
        movers: vec![0; room],
        targets: vec![0; room],
        conversions: Vec::new(),
        leaps: Vec::new(),
    };
    let mut listing = Listing { list, filled: 0 };

    for start in 0..starts.len() {
        listing.make_room();
        let turn = starts.turn(start);
        let mobility = generator.mobility(start);

        let army = &generator.armies[turn];
        let pawn_count = army
            .iter()
            .take_while(|man| man.piece.role == Role::Pawn)
            .count();
        let (pawns, pieces) = army.split_at(pawn_count);

        let king = Material::king(turn).0;
        if mobility.is_check {
            listing.add_piece::<V>(start, king, &mobility);
        }
        if !pawns.is_empty() {
            listing.add_pawns(start, pawns, &generator.armies[!turn], &mobility);
        }
        for piece in pieces {
            listing.add_piece::<V>(start, piece.index, &mobility);
        }
        if !mobility.is_check {
            listing.add_piece::<V>(start, king, &mobility);
        }
        listing.list.ends[start] = listing.filled as u32;
    }
    listing
}

impl Listing<'_> {
    #[inline(always)]
    fn make_room(&mut self) {
        if self.filled + ROOM > self.list.movers.len() {
            self.list.movers.resize(2 * self.filled + ROOM, 0);
            self.list.targets.resize(2 * self.filled + ROOM, 0);
        }
    }

    /// Adds the moves of a king or a piece, by their targets.
    #[inline(always)]
    fn add_piece<V: Vector>(&mut self, start: usize, man: usize, mobility: &Mobility) {
        let targets = mobility.targets[man];
        let room = self.list.targets[self.filled..].first_chunk_mut();
        V::write_places(targets, room.expect("there is room for a position's moves"));
        // No man has more moves than this. The next man's overwrite the rest.
        self.list.movers[self.filled..][..32].fill(man as u8);

        for target in ones(targets & mobility.enemies) {
            let earlier = (targets & ((1 << target) - 1)).count_ones();
            self.list.conversions.push(Conversion {
                start,
                place: self.filled + earlier as usize,
                promotion: None,
            });
        }
        self.filled += targets.count_ones() as usize;
    }

    /// Adds the captures to the left, those to the right, the steps and the double steps. Of each
    /// kind, the promotions come last.
    #[inline(always)]
    fn add_pawns(&mut self, start: usize, pawns: &[Man], enemies: &[Man], mobility: &Mobility) {
        let distances = match pawns[0].piece.color {
            Color::White => [7, 9, 8, 16],
            Color::Black => [-9, -7, -8, -16],
        };

        for distance in distances {
            for ranks in [!LAST_RANKS, LAST_RANKS] {
                for pawn in pawns {
                    let target = mobility.squares[pawn.index].wrapping_add_signed(distance) % 64;
                    if (mobility.targets[pawn.index] & ranks) >> target & 1 == 1 {
                        self.add_pawn_move(start, pawn, target, enemies, mobility);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_pawn_move(
        &mut self,
        start: usize,
        pawn: &Man,
        target: Square,
        enemies: &[Man],
        mobility: &Mobility,
    ) {
        let from = mobility.squares[pawn.index];
        if from.abs_diff(target) == 16 {
            let captors = attacks_from((from + target) / 2, pawn.piece, 0);
            let may_take = |man: &Man| {
                man.piece.role == Role::Pawn && captors >> mobility.squares[man.index] & 1 == 1
            };
            if enemies.iter().any(may_take) {
                self.list.leaps.push((start, self.filled));
            }
        }

        let promotions = PROMOTIONS.map(Some);
        let choices: &[_] = if LAST_RANKS >> target & 1 == 1 {
            &promotions
        } else {
            &[None]
        };
        for &promotion in choices {
            let place = self.filled;
            self.list.movers[place] = pawn.index as u8;
            self.list.targets[place] = target;
            self.filled += 1;

            if promotion.is_some() || mobility.enemies >> target & 1 == 1 {
                self.list.conversions.push(Conversion {
                    start,
                    place,
                    promotion,
                });
            }
        }
    }
}
