//! The truth about one position and its moves.

mod line;
pub mod syzygy;

use std::sync::{Mutex, PoisonError};

use endlab_solver::{Demand, Layout, Material, Metric, Solution, Value, Wdl};
use endlab_table::{Assessment, Move, Outcome};
use rustc_hash::FxHashMap;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use crate::Tablebase;
use crate::scan::canonical::men_of;

/// The blocks that a prober holds on to, about a gigabyte.
const KEPT_BLOCKS: usize = 1 << 21;
/// The half-move clock at which a game is drawn.
pub const FIFTY_MOVES: u32 = 100;

/// Looks positions up, solving or reading only the slices that they are in.
pub struct Prober {
    tablebase: Tablebase,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    tables: FxHashMap<(Material, Metric), Solution>,
    blocks: usize,
}

pub fn outcome_for(turn: Color, wdl: Wdl) -> Outcome {
    if wdl == Wdl::Draw {
        Outcome::Draw
    } else {
        Outcome::win_for(turn.is_white() == (wdl == Wdl::Win))
    }
}

/// How much the mover likes a value: a higher result, a sooner win, a slower loss.
fn appeal(Value { wdl, mark }: Value, metric: Metric) -> (Wdl, i64) {
    let plies = metric.depth(mark).map_or(i64::from(mark) << 16, i64::from);
    (wdl, if wdl == Wdl::Win { -plies } else { plies })
}

pub fn after(position: &Chess, step: shakmaty::Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(step);
    after
}

impl Prober {
    /// A prober that holds nothing yet.
    pub fn new(tablebase: &Tablebase) -> Self {
        Self {
            tablebase: tablebase.for_probing(),
            kept: Mutex::default(),
        }
    }

    /// The value of a legal position of few enough men.
    pub fn value(&self, position: &Chess, metric: Metric) -> Value {
        // No stored position has the right to take en passant.
        if position.ep_square(EnPassantMode::Legal).is_some() {
            self.search(position, metric)
        } else {
            self.look_up(position, metric)
        }
    }

    /// The value of a position, from those after its moves.
    pub fn search(&self, position: &Chess, metric: Metric) -> Value {
        let values = position
            .legal_moves()
            .into_iter()
            .map(|step| self.value_of_move(position, step, metric));
        let no_move = Value {
            wdl: if position.is_check() {
                Wdl::Loss
            } else {
                Wdl::Draw
            },
            mark: 0,
        };
        values
            .max_by_key(|&value| appeal(value, metric))
            .unwrap_or(no_move)
    }

    pub(crate) fn value_of_move(
        &self,
        position: &Chess,
        step: shakmaty::Move,
        metric: Metric,
    ) -> Value {
        let later = self.value(&after(position, step), metric);
        let wdl = match later.wdl {
            Wdl::Win => Wdl::Loss,
            Wdl::Loss => Wdl::Win,
            Wdl::Draw => return later,
        };
        let restarts = match metric {
            Metric::Dtz => step.is_zeroing(),
            Metric::Dtc => step.is_capture() || step.is_promotion(),
            _ => false,
        };
        let plies = metric
            .depth(later.mark)
            .map(|plies| if restarts { 1 } else { plies + 1 });
        Value {
            wdl,
            mark: plies.map_or(later.mark, |plies| metric.mark(plies)),
        }
    }

    fn look_up(&self, position: &Chess, metric: Metric) -> Value {
        let (material, squares) = men_of(position.board());
        let lock = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let name = (material.clone(), metric);
        if let Some(value) = lock()
            .tables
            .get(&name)
            .and_then(|table| table.get(&squares, position.turn()))
        {
            return value;
        }
        let slices = vec![Layout::new(&material).locate(&squares).0];
        let solved = self.tablebase.solve(&Demand { material, slices }, metric);
        let value = solved
            .get(&squares, position.turn())
            .expect("every legal position has a value");
        let mut kept = lock();
        if kept.blocks > KEPT_BLOCKS {
            *kept = Kept::default();
        }
        let planes = solved
            .slices
            .values()
            .flat_map(|slice| slice.iter())
            .flat_map(|values| values.planes());
        kept.blocks += planes.map(|plane| plane.len()).sum::<usize>();
        kept.tables
            .entry(name)
            .and_modify(|table| table.slices.extend(solved.slices.clone()))
            .or_insert(solved);
        value
    }

    /// The result of a position.
    pub fn verdict(&self, position: &Chess) -> Assessment {
        let by_dtz = self.value(position, Metric::Dtz);
        let outcome = outcome_for(position.turn(), by_dtz.wdl);
        if outcome == Outcome::Draw {
            return Assessment {
                outcome,
                outcome50: outcome,
                dtm: None,
                dtz: None,
            };
        }

        Assessment {
            outcome,
            outcome50: if self.is_won_in_time(position) {
                outcome
            } else {
                Outcome::Draw
            },
            dtm: Some(self.value(position, Metric::Dtm).mark),
            dtz: Metric::Dtz.depth(by_dtz.mark),
        }
    }

    /// Whether one side wins under the fifty-move rule, from the position's own clock.
    pub(crate) fn is_won_in_time(&self, position: &Chess) -> bool {
        let Value { wdl, mark } = self.value(position, Metric::Dtz);

        // Mate ends the game whatever the clock says.
        let is_in_time = |dtz| dtz == 0 || position.halfmoves().saturating_add(dtz) <= FIFTY_MOVES;
        wdl != Wdl::Draw && Metric::Dtz.depth(mark).is_some_and(is_in_time)
    }

    /// The moves and their outcomes, for which no depth is solved.
    pub fn moves(&self, position: &Chess) -> Vec<Move> {
        let described = |&step: &shakmaty::Move| {
            let (from, to) = (step.from().unwrap_or(step.to()), step.to());
            Move {
                name: SanPlus::from_move(position.clone(), step).to_string(),
                man: step.role().of(position.turn()).char(),
                files: i32::from(to.file()) - i32::from(from.file()),
                ranks: i32::from(to.rank()) - i32::from(from.rank()),
                outcome: outcome_for(
                    position.turn(),
                    self.value_of_move(position, step, Metric::Outcome).wdl,
                ),
            }
        };
        position.legal_moves().iter().map(described).collect()
    }
}
