//! Retrograde analysis one position at a time, for games too small to need bitmaps.

use std::collections::VecDeque;

/// How a position stands before the search.
#[derive(Clone, Copy)]
pub enum Start {
    /// It has this many moves to other positions, and is lost with none.
    Moves(u8),

    /// It has a move that wins at once.
    WinsAtOnce,
    /// It cannot be lost: it is over and drawn, has a move that draws at once, or is no position.
    NeverLost,
}

/// The plies to the end under best play, by position: odd if the mover wins, even if it loses, none in a draw.
pub struct Depths(Vec<u16>);

const DRAWN: u16 = u16::MAX;

impl Depths {
    /// Solves a game whose sides move in turn. `predecessors` lists the positions with a move to a given one.
    pub fn solve(
        positions: usize,
        start: impl Fn(usize) -> Start,
        predecessors: impl Fn(usize, &mut Vec<usize>),
    ) -> Self {
        let (mut depths, mut moves_left) = (vec![DRAWN; positions], vec![0; positions]);
        let mut queue = VecDeque::new();
        for position in 0..positions {
            match start(position) {
                Start::Moves(0) => {
                    depths[position] = 0;
                    queue.push_front(position as u32);
                }
                Start::WinsAtOnce => {
                    depths[position] = 1;
                    queue.push_back(position as u32);
                }
                Start::Moves(moves) => moves_left[position] = moves,
                Start::NeverLost => moves_left[position] = u8::MAX,
            }
        }
        let mut earlier = Vec::new();
        while let Some(position) = queue.pop_front() {
            let won = depths[position as usize] % 2 == 1;
            earlier.clear();
            predecessors(position as usize, &mut earlier);
            for &before in &earlier {
                if depths[before] == DRAWN {
                    moves_left[before] -= 1;
                    if !won || moves_left[before] == 0 {
                        depths[before] = depths[position as usize] + 1;
                        queue.push_back(before as u32);
                    }
                }
            }
        }
        Self(depths)
    }

    /// As [`Depths::solve`], for a game that only knows its moves: `moves` lists where they lead, and says how the
    /// position stands.
    pub fn solve_forwards(
        positions: usize,
        moves: impl Fn(usize, &mut Vec<usize>) -> Start,
    ) -> Self {
        let (mut edges, mut later) = (Vec::new(), Vec::new());
        let mut bounds = vec![0u32; positions + 2];
        let mut start = |position| {
            later.clear();
            let start = moves(position, &mut later);
            edges.extend(later.iter().map(|&after| (after as u32, position as u32)));
            start
        };
        let starts: Vec<_> = (0..positions).map(&mut start).collect();
        // A counting sort of the moves by where they lead.
        edges
            .iter()
            .for_each(|&(after, _)| bounds[after as usize + 2] += 1);
        (2..bounds.len()).for_each(|index| bounds[index] += bounds[index - 1]);
        let mut earlier = vec![0; edges.len()];
        for (after, before) in edges {
            earlier[bounds[after as usize + 1] as usize] = before;
            bounds[after as usize + 1] += 1;
        }
        Self::solve(
            positions,
            |position| starts[position],
            |position, found| {
                found.extend(
                    earlier[bounds[position] as usize..bounds[position + 1] as usize]
                        .iter()
                        .map(|&before| before as usize),
                );
            },
        )
    }

    /// The plies to the end, unless the position is drawn.
    pub fn plies(&self, position: usize) -> Option<u16> {
        Some(self.0[position]).filter(|&plies| plies != DRAWN)
    }

    /// Whether the mover wins, unless the position is drawn.
    pub fn mover_wins(&self, position: usize) -> Option<bool> {
        self.plies(position).map(|plies| plies % 2 == 1)
    }
}
