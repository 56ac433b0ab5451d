//! What can be played from some positions: the moves that the strategy allows, or all of the other
//! side's.

use endlab_query::{Evaluated, Pass};
use endlab_rules::Expression;
use endlab_simd::vectorise;
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{AFTER, BooleanBuffer, MOVE_OUTCOME, OUTCOME, Outcome, Result, Table};

use crate::choice::{MoveBits, MoveSet, StepValues, all_of, choose, places_in};
use crate::graph::{Edge, Listed, Mark};
use crate::node_set::NodeSet;
use crate::numbering::{NodeId, Numbering};

#[derive(Clone)]
pub struct CheckedStep {
    pub fits: Expression,
    pub prefer: Option<Expression>,
}

/// Lists one side's moves in one table.
pub struct Lister<'a> {
    pub table: &'a dyn Table,
    /// The table's place among those of the pass.
    pub place: usize,
    pub numbering: &'a Numbering,
    /// The outcomes that keep the goal within reach.
    pub outcomes: &'a [Outcome],
    /// The pass that gives the men's squares after each move. With steps, it works out first their
    /// conditions and then their preferences.
    pub pass: &'a Pass,
    /// The side that has none may play any move. It cannot take the goal out of reach.
    pub steps: Option<&'a [CheckedStep]>,
}

/// What [`Lister::list`] finds.
pub struct Found {
    pub listed: Listed,
    /// The positions that the moves lead to, but for those that were known. One may come often.
    pub news: Vec<NodeId>,
}

/// All the moves from some positions.
pub struct AllMoves {
    pub batch: Evaluated,
    /// For each position, the place after its last move.
    pub ends: Vec<u32>,
    /// The placement after each move, with Black to move.
    pub placements: Vec<NodeId>,
    /// The moves that leave the table.
    pub leaves: MoveBits,
}

impl Lister<'_> {
    /// The positions must all have this side to move.
    pub fn moves(&self, sources: &[NodeId]) -> Result<AllMoves> {
        let keys = self.numbering.keys(sources);
        let (batch, ends) = self.pass.evaluate_moves_at(self.place, &keys)?;
        let (placements, mut leaves) = self.targets(&batch);

        if !self.numbering.is_of_squares {
            self.add_exits_to_no_row(!sources[0] & 1, &placements, &mut leaves);
        }
        if self.numbering.has_opposed_pawns {
            self.add_exits_by_en_passant(sources, &ends, &placements, &mut leaves)?;
        }
        Ok(AllMoves {
            batch,
            ends,
            placements,
            leaves,
        })
    }

    /// The moves that can be played from some positions, which must all have this side to move.
    pub fn list(&self, sources: &[NodeId], known: &NodeSet) -> Result<Found> {
        let moves = self.moves(sources)?;
        Ok(vectorise(
            #[inline(always)]
            || self.playable(sources, moves, known),
        ))
    }

    #[inline(always)]
    fn playable(&self, sources: &[NodeId], moves: AllMoves, known: &NodeSet) -> Found {
        let AllMoves {
            batch,
            ends,
            placements,
            leaves,
        } = moves;
        let next_turn = !sources[0] & 1;
        let own = self
            .steps
            .map(|steps| (step_values(steps, &batch), self.losing(&batch)));

        let mut listed = Listed::default();
        let mut news = Vec::new();
        for (&source, moves) in sources.iter().zip(arrays::ranges(&ends)) {
            let (step, allowed, blunders) = match &own {
                Some((steps, losing)) => match choose(steps, &moves) {
                    Some((step, allowed)) => (Some(step), allowed, allowed & losing.of(&moves)),
                    None => (None, 0, 0),
                },
                None => (None, all_of(&moves), 0),
            };

            let played = allowed & !blunders;
            let exits = played & leaves.of(&moves);
            let fault = match blunders {
                0 => (allowed == 0 && !moves.is_empty()).then_some(Mark::Stuck),
                _ => Some(Mark::Blunders),
            };

            let edges = places_in(played & !exits).map(|place| {
                let placement = placements[moves.start + place] | next_turn;
                let target = self.numbering.with_twins_sorted(placement);
                if !known.contains(target) {
                    news.push(target);
                }
                Edge::between(source, placement)
            });
            listed.push(
                source,
                edges,
                step,
                first_of(blunders).or(first_of(exits)),
                fault,
            );
        }

        let listed = listed.compact();
        Found { listed, news }
    }

    /// The placement after each move, and the moves that take or promote a man, and so have none.
    fn targets(&self, batch: &Evaluated) -> (Vec<NodeId>, MoveBits) {
        let names = self.numbering.columns(AFTER);
        let columns = || names.iter().map(|name| &batch.rows[name.as_str()]);
        let rows = batch.rows.num_rows();

        let valid = columns().filter_map(|column| column.nulls());
        let stays = valid.fold(BooleanBuffer::new_set(rows), |all, valid| {
            &all & valid.inner()
        });
        (
            self.numbering.placements(columns(), rows),
            MoveBits::new(&!&stays),
        )
    }

    /// Outside chess, a move that ends the game may lead to a placement that is no row.
    fn add_exits_to_no_row(&self, turn: NodeId, placements: &[NodeId], leaves: &mut MoveBits) {
        let access = self.table.random_access().expect("the prover has asked");
        for (row, placement) in placements.iter().enumerate() {
            if access
                .row_of(self.numbering.key(placement | turn))
                .is_none()
            {
                leaves.set(row);
            }
        }
    }

    /// A double step after which the goal is kept only by a right to take en passant counts as leaving
    /// the table, since no row has that right.
    fn add_exits_by_en_passant(
        &self,
        sources: &[NodeId],
        ends: &[u32],
        placements: &[NodeId],
        leaves: &mut MoveBits,
    ) -> Result<()> {
        let mut rows = Vec::new();
        let mut targets = Vec::new();
        for (&source, moves) in sources.iter().zip(arrays::ranges(ends)) {
            for row in places_in(all_of(&moves) & !leaves.of(&moves)).map(|it| moves.start + it) {
                if self.numbering.pawns_differ(source, placements[row]) {
                    rows.push(row);
                    targets.push(
                        self.numbering
                            .with_twins_sorted(placements[row] | !source & 1),
                    );
                }
            }
        }

        let access = self.table.random_access().expect("the prover has asked");
        let outcomes = access.rows_at(&self.numbering.keys(&targets), 0, &[OUTCOME.to_owned()])?;
        for out_of_reach in self.out_of_reach(&outcomes[0]).set_indices() {
            leaves.set(rows[out_of_reach]);
        }
        Ok(())
    }

    pub fn losing(&self, batch: &Evaluated) -> MoveBits {
        MoveBits::new(&self.out_of_reach(&batch.rows[MOVE_OUTCOME]))
    }

    fn out_of_reach(&self, outcomes: &endlab_table::ArrayRef) -> BooleanBuffer {
        let ArrayView::I8(codes) = ArrayView::of(outcomes) else {
            unreachable!("an outcome's code is a byte");
        };
        // A goal is kept by a win, and perhaps by a draw too.
        let [first, last] =
            [self.outcomes[0], self.outcomes[self.outcomes.len() - 1]].map(|it| it as i8);
        arrays::bits_where(codes, |code| (code != first) & (code != last))
    }
}

fn first_of(moves: MoveSet) -> Option<u8> {
    (moves != 0).then(|| moves.trailing_zeros() as u8)
}

fn step_values<'a>(steps: &[CheckedStep], batch: &'a Evaluated) -> Vec<StepValues<'a>> {
    let (fits, preferences) = batch.evaluation.columns.split_at(steps.len());
    let mut preferences = preferences.iter();

    let values = |(step, fits): (&CheckedStep, _)| {
        StepValues::new(fits, step.prefer.as_ref().and_then(|_| preferences.next()))
    };
    steps.iter().zip(fits).map(values).collect()
}
