//! Every game that can be played against a strategy from one start.

use endlab_table::{BoardMove, Diagram, Result};
use indexmap::IndexSet;
use serde::Serialize;

use crate::numbering::NodeId;
use crate::spelling::{NamedMove, Spelling};

/// The most positions of a page for sparring, which holds them all in about 100 bytes each.
const MOST_POSITIONS: usize = 30_000;

/// The strategy's one choice wherever it is to move, and all of the other side's moves.
pub struct Sparring {
    /// The position of the first turn.
    pub start: Diagram,
    /// One for each position that can arise.
    pub turns: Vec<Turn>,
}

/// What can be played in one position.
#[derive(Serialize)]
pub struct Turn(
    /// The step that decides, if the strategy is to move.
    Option<usize>,
    /// The moves, each with the turn that it leads to, unless it leaves the table, and whether it
    /// ends play in a win.
    Vec<(BoardMove, Option<usize>, bool)>,
);

impl Sparring {
    /// The strategy must be proved from `start`. There is none if too many positions can arise.
    pub(crate) fn from(spelling: Spelling, start: NodeId) -> Result<Option<Self>> {
        let mut positions = IndexSet::from([start]);
        let mut turns = Vec::new();

        while let Some(&id) = positions.get_index(turns.len()) {
            if positions.len() > MOST_POSITIONS {
                return Ok(None);
            }
            let key = spelling.graph.numbering.key(id);
            let before = spelling.diagram(id);

            let mut moves = Vec::new();
            for offered in moves_to_offer(spelling, id)? {
                let names = [offered.name];
                let after = spelling.table.play()?.follow(&key, &names)?;
                let Some(shown) = BoardMove::along(&names, &before, &after).pop() else {
                    return Ok(None);
                };

                let target = spelling
                    .graph
                    .targets(id)
                    .find(|&it| Some(it) == offered.target);
                let next = target.map(|target| positions.insert_full(target).0);
                let may_end_play = target.is_none_or(|target| spelling.graph[target].degree == 0);
                // A strategy that is only to hold may come to win, if the other side errs.
                moves.push((shown, next, may_end_play && !offered.draws));
            }

            turns.push(Turn(spelling.graph[id].step(), moves));
        }

        let start = spelling.diagram(start);
        Ok(Some(Self { start, turns }))
    }
}

/// The moves that a page offers in a position. Of the moves that the strategy allows, it plays the
/// one that ends play soonest.
fn moves_to_offer(spelling: Spelling, id: NodeId) -> Result<Vec<NamedMove>> {
    let graph = spelling.graph;
    let mut moves = spelling.moves_from(id)?;
    if graph[id].step().is_none() {
        return Ok(moves);
    }

    let best = graph.targets(id).min_by_key(|&target| graph[target].plies);
    let in_table = moves
        .iter()
        .position(|it| best.is_some() && it.target == best);
    let chosen = graph[id].exit().or(in_table);
    Ok(Vec::from_iter(chosen.map(|place| moves.swap_remove(place))))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use endlab_query::{Context, Selection};

    use crate::{Prover, Step, Strategy};

    #[test]
    fn the_strategy_has_one_move_and_the_reader_has_all() {
        let rows = Selection::of(Context::default().catalog.table("KRvK").unwrap());
        let step = Step {
            name: "nearer".into(),
            sql: "after_dtm < dtm".into(),
            prefer: None,
        };
        let strategy = Strategy {
            steps: vec![step],
            ..Strategy::default()
        };

        let mut prover = Prover::new(&rows, strategy, Arc::new(())).unwrap();
        prover.spars = true;
        prover
            .show_game_from(&"7k/8/5K2/8/8/8/8/R7 w".into())
            .unwrap();

        let sparring = prover.proof().unwrap().sparring.as_ref().unwrap();
        let counts: Vec<_> = sparring.turns.iter().map(|it| it.1.len()).collect();
        assert_eq!(counts, [1, 1, 1, 0]);

        let (_, _, is_won) = sparring.turns[2].1[0];
        assert!(is_won);
    }
}
