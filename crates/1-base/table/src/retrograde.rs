//! Retrograde analysis one position at a time, for games too small to need bitmaps.
//!
//! The search starts at the ends of the game and works backwards, nearest first. A position is won
//! as soon as one of its moves leads to a lost one, and lost once all of them lead to won ones.
//! Whatever is never reached is drawn.

use std::collections::VecDeque;

/// The depth of a position that is not decided, and so is drawn if it stays so.
const UNDECIDED: u16 = u16::MAX;

/// A count of more moves than a position has, so that they never run out.
const ENDLESS_MOVES: u8 = u8::MAX;

/// How a position stands before the search.
#[derive(Clone, Copy)]
pub enum Start {
    /// The position has this many moves to other positions, and is lost with none.
    Moves(u8),
    /// The position has a move that wins at once.
    WinsAtOnce,
    /// The position cannot be lost: it is over and drawn, has a move that draws at once, or is no
    /// position.
    NeverLost,
}

/// The plies to the end under best play, by position: odd if the mover wins, even if it loses, and
/// none in a draw.
///
/// ```
/// use endlab_table::retrograde::{Depths, Start};
///
/// // Take one or two matches from a heap. Whoever cannot has lost.
/// let depths = Depths::solve_forwards(10, |heap, successors| {
///     successors.extend(heap.saturating_sub(2)..heap);
///     Start::Moves(successors.len() as u8)
/// });
///
/// assert_eq!(depths.mover_wins(6), Some(false));
/// assert_eq!(depths.plies(7), Some(5));
/// ```
pub struct Depths(Vec<u16>);

impl Depths {
    /// Solves a game whose sides move in turn, and whose positions are numbered from 0.
    /// `predecessors` lists the positions with a move to a given one.
    pub fn solve(
        positions: usize,
        start: impl Fn(usize) -> Start,
        predecessors: impl Fn(usize, &mut Vec<usize>),
    ) -> Self {
        let mut depths = vec![UNDECIDED; positions];
        let mut moves_left = vec![0; positions];

        // The queue stays in order of depth, which makes each win the quickest and each loss the
        // slowest. So the losses in 0 go before the wins in 1.
        let mut decided = VecDeque::new();
        for position in 0..positions {
            match start(position) {
                Start::Moves(0) => {
                    depths[position] = 0;
                    decided.push_front(position as u32);
                }
                Start::WinsAtOnce => {
                    depths[position] = 1;
                    decided.push_back(position as u32);
                }
                Start::Moves(moves) => moves_left[position] = moves,
                Start::NeverLost => moves_left[position] = ENDLESS_MOVES,
            }
        }

        let mut earlier = Vec::new();
        while let Some(position) = decided.pop_front() {
            let depth = depths[position as usize];
            earlier.clear();
            predecessors(position as usize, &mut earlier);

            for &before in &earlier {
                if depths[before] != UNDECIDED {
                    continue;
                }

                moves_left[before] -= 1;
                let move_wins = !is_win(depth);
                if move_wins || moves_left[before] == 0 {
                    depths[before] = depth + 1;
                    decided.push_back(before as u32);
                }
            }
        }
        Self(depths)
    }

    /// As [`Depths::solve`], for a game that only knows its moves: `moves` lists where they lead,
    /// and says how the position stands.
    pub fn solve_forwards(
        positions: usize,
        moves: impl Fn(usize, &mut Vec<usize>) -> Start,
    ) -> Self {
        let mut starts = Vec::with_capacity(positions);
        let mut edges = Vec::new();
        let mut successors = Vec::new();

        for position in 0..positions {
            successors.clear();
            starts.push(moves(position, &mut successors));
            edges.extend(successors.iter().map(|&successor| Edge {
                from: position as u32,
                to: successor as u32,
            }));
        }

        let predecessors = Predecessors::new(positions, edges);
        Self::solve(
            positions,
            |position| starts[position],
            |position, found| found.extend(predecessors.of(position)),
        )
    }

    /// The plies to the end, unless the position is drawn.
    pub fn plies(&self, position: usize) -> Option<u16> {
        match self.0[position] {
            UNDECIDED => None,
            plies => Some(plies),
        }
    }

    /// Whether the mover wins, unless the position is drawn.
    pub fn mover_wins(&self, position: usize) -> Option<bool> {
        self.plies(position).map(is_win)
    }
}

/// The winner makes the last move.
#[inline]
fn is_win(plies: u16) -> bool {
    plies % 2 == 1
}

/// A move, by the numbers of its two positions.
struct Edge {
    from: u32,
    to: u32,
}

/// The positions with a move to each position, one list after another.
struct Predecessors {
    lists: Vec<u32>,
    /// The list of position `p` is `lists[bounds[p]..bounds[p + 1]]`.
    bounds: Vec<u32>,
}

impl Predecessors {
    /// A counting sort of the moves by where they lead.
    fn new(positions: usize, edges: Vec<Edge>) -> Self {
        let mut bounds = vec![0u32; positions + 1];
        for edge in &edges {
            bounds[edge.to as usize] += 1;
        }
        for position in 1..=positions {
            bounds[position] += bounds[position - 1];
        }

        // Each bound is at the end of its list. Filling from the back moves it to the start.
        let mut lists = vec![0; edges.len()];
        for edge in edges.iter().rev() {
            let bound = &mut bounds[edge.to as usize];
            *bound -= 1;
            lists[*bound as usize] = edge.from;
        }
        Self { lists, bounds }
    }

    #[inline]
    fn of(&self, position: usize) -> impl Iterator<Item = usize> {
        let start = self.bounds[position] as usize;
        let end = self.bounds[position + 1] as usize;
        self.lists[start..end].iter().map(|&from| from as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Solves a game given as each position's successors. `special` overrides how some start.
    fn plies(game: &[&[usize]], special: impl Fn(usize) -> Option<Start>) -> Vec<Option<u16>> {
        let depths = Depths::solve_forwards(game.len(), |position, successors| {
            successors.extend(game[position]);
            special(position).unwrap_or(Start::Moves(successors.len() as u8))
        });
        (0..game.len()).map(|at| depths.plies(at)).collect()
    }

    #[test]
    fn taking_up_to_three_matches_loses_on_multiples_of_four() {
        let depths = Depths::solve(
            40,
            |heap| Start::Moves(heap.min(3) as u8),
            |heap, found| found.extend(heap + 1..(heap + 4).min(40)),
        );

        for heap in 0..40 {
            assert_eq!(depths.mover_wins(heap), Some(heap % 4 != 0));
        }
        assert_eq!(depths.plies(36), Some(18));
    }

    #[test]
    fn the_winner_hurries_and_the_loser_lingers() {
        let game: &[&[usize]] = &[&[], &[0], &[1], &[2], &[2, 0], &[1, 3]];

        assert_eq!(plies(game, |_| None), [0, 1, 2, 3, 1, 4].map(Some));
    }

    #[test]
    fn going_round_in_a_circle_beats_losing() {
        let game: &[&[usize]] = &[&[], &[0], &[1, 3], &[2]];

        assert_eq!(plies(game, |_| None), [Some(0), Some(1), None, None]);
    }

    #[test]
    fn a_position_that_is_never_lost_can_still_be_won() {
        let game: &[&[usize]] = &[&[], &[0], &[1], &[0]];

        let found = plies(game, |position| match position {
            0 => Some(Start::WinsAtOnce),
            2 | 3 => Some(Start::NeverLost),
            _ => None,
        });

        assert_eq!(found, [Some(1), Some(2), Some(3), None]);
    }
}
