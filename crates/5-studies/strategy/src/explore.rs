//! Following play from its starts, wave by wave, until it comes to no new position.

use endlab_query::{Budget, Pass, Query};
use endlab_rules::{Expression, Outputs};
use endlab_table::{AFTER, MOVE_OUTCOME, Monitor, Outcome, Result, Side, TURN, Work};
use rayon::prelude::*;

use crate::choice::where_true;
use crate::graph::{Graph, Listed, MOST_LISTED};
use crate::listing::{CheckedStep, Lister};
use crate::memory::bytes_of_play;
use crate::node_set::NodeSet;
use crate::numbering::{NodeId, Numbering, Reordering};

/// The lists that are made side by side.
const LISTS_AT_ONCE: usize = 16;

/// A strategy whose expressions have been checked.
pub struct Checked {
    pub side: Side,
    /// The positions in which the goal is within reach.
    pub in_reach: Query,
    /// Those that play starts from, and the condition that picks them.
    pub starts: Query,
    pub is_start: Expression,
    /// Every move of the tables, and the moves from the starts.
    pub moves: Query,
    pub first_moves: Query,
    pub steps: Vec<CheckedStep>,
    /// The outcomes that keep the goal within reach.
    pub outcomes: Vec<Outcome>,
}

/// The passes that find a strategy's starts and list its moves.
pub struct Passes<'a> {
    checked: &'a Checked,
    steps: &'a [CheckedStep],
    /// The positions that play is followed from, each with whether it is a start.
    roots: Pass,
    own_moves: Pass,
    other_moves: Pass,
}

/// The positions that play is followed from, and the starts among them.
pub struct Roots {
    pub all: NodeSet,
    pub starts: NodeSet,
}

/// Play in one table, as far as it has been followed.
struct Exploration {
    /// The order in which the table gives rows the quickest.
    order: Reordering,
    reached: NodeSet,
    /// The positions whose moves are not listed yet, in that order: with Black to move, and with White.
    waiting: [NodeSet; 2],
    lists: Vec<Listed>,
    move_count: usize,
}

impl<'a> Passes<'a> {
    /// Solves what play will need. `steps` are some or all of those that were checked. Play is followed
    /// from the starts, or if `everywhere`, from all the positions in which the goal is within reach.
    pub fn new(checked: &'a Checked, steps: &'a [CheckedStep], everywhere: bool) -> Result<Self> {
        let (roots, first_moves) = match everywhere {
            true => (&checked.in_reach, &checked.moves),
            false => (&checked.starts, &checked.first_moves),
        };
        let keys = roots.relation().key_names();
        let roots = roots.find_rows(None, &[], vec![checked.is_start.clone()], &keys)?;

        // Every move changes the side to move, so that need not be asked for.
        let squares = keys.iter().filter(|name| *name != TURN);
        let mut names = Vec::from_iter(squares.map(|name| format!("{AFTER}{name}")));
        let other_moves = checked.moves.pass(Outputs::default(), &names)?;

        names.push(MOVE_OUTCOME.to_owned());
        let fits = steps.iter().map(|step| &step.fits);
        let preferences = steps.iter().flat_map(|step| &step.prefer);
        let columns = Vec::from_iter(fits.chain(preferences).cloned());

        // To solve a position is to solve all that it leads to, and one plan for all is quickest.
        first_moves.find_rows(None, &[], columns.clone(), &names)?;
        let outputs = Outputs {
            columns,
            ..Outputs::default()
        };

        Ok(Self {
            checked,
            steps,
            roots,
            own_moves: checked.moves.pass(outputs, &names)?,
            other_moves,
        })
    }

    /// The roots in the table at a place.
    pub fn roots_in(
        &self,
        table: usize,
        numbering: &Numbering,
        monitor: &dyn Monitor,
    ) -> Result<Roots> {
        let mut roots = Roots {
            all: NodeSet::below(numbering.limit()),
            starts: NodeSet::below(numbering.limit()),
        };
        let batches = self.roots.batches_of(table);
        let work = Work::begin(monitor, "finding the starts", batches.len() as u64);

        for window in Pass::windows_of(batches) {
            for batch in self.roots.map(window, |batch| batch)? {
                work.step();
                if batch.passing_count() == 0 {
                    continue;
                }
                let numbers = numbering.numbers(&batch.rows);
                let is_start = where_true(&batch.evaluation.columns[0]);

                for row in batch.passing_rows() {
                    roots.all.insert(numbers[row]);
                    if is_start.value(row) {
                        roots.starts.insert(numbers[row]);
                    }
                }
            }
        }
        Ok(roots)
    }

    /// The lister of the table at a place, for one side to move: 0 for Black and 1 for White.
    pub fn lister<'s>(&'s self, place: usize, numbering: &'s Numbering, turn: usize) -> Lister<'s> {
        let is_own = (turn == 1) == (self.checked.side == Side::White);
        Lister {
            table: &*self.checked.moves.relation().tables()[place],
            place,
            numbering,
            outcomes: &self.checked.outcomes,
            pass: match is_own {
                true => &self.own_moves,
                false => &self.other_moves,
            },
            steps: is_own.then_some(self.steps),
        }
    }

    /// The graph of play from some roots in the table at a place, unless it outgrows the budget.
    pub fn graph_from(
        &self,
        roots: &NodeSet,
        (place, numbering): (usize, &Numbering),
        budget: Budget,
        monitor: &dyn Monitor,
    ) -> Result<Option<Graph>> {
        let table = &*self.checked.moves.relation().tables()[place];
        let order = table.random_access().and_then(|it| it.quickest_order());
        let mut exploration = Exploration::new(numbering, numbering.reordering(order));
        let is_too_large = |it: &Exploration| !budget.admits(it.bytes() + 2 * roots.bytes());
        roots.iter().for_each(|root| exploration.reach(root));

        while let Some(turn) = exploration.waiting.iter().position(|it| it.len() > 0) {
            let wave = std::mem::replace(
                &mut exploration.waiting[turn],
                NodeSet::below(numbering.limit()),
            );
            let work = Work::begin(monitor, "proving", wave.len().div_ceil(MOST_LISTED) as u64);

            let mut members = wave.iter().peekable();
            while members.peek().is_some() {
                if is_too_large(&exploration) {
                    return Ok(None);
                }
                let some = members.by_ref().take(LISTS_AT_ONCE * MOST_LISTED);
                let sources = Vec::from_iter(some.map(|it| exploration.order.undo(it)));
                exploration.list(&sources, &self.lister(place, numbering, turn), &work)?;
            }
        }
        Ok(Some(Graph::new(
            numbering.clone(),
            exploration.reached,
            exploration.lists,
        )))
    }
}

impl Exploration {
    fn new(numbering: &Numbering, order: Reordering) -> Self {
        let empty = || NodeSet::below(numbering.limit());
        Self {
            order,
            reached: empty(),
            waiting: [empty(), empty()],
            lists: Vec::new(),
            move_count: 0,
        }
    }

    #[inline]
    fn reach(&mut self, id: NodeId) {
        if self.reached.insert(id) {
            self.waiting[id as usize & 1].insert(self.order.apply(id));
        }
    }

    fn list(&mut self, sources: &[NodeId], lister: &Lister, work: &Work) -> Result<()> {
        let list = |some| lister.list(some, &self.reached);
        let found: Vec<_> = sources
            .par_chunks(MOST_LISTED)
            .map(list)
            .collect::<Result<_>>()?;

        for found in found {
            found.news.into_iter().for_each(|id| self.reach(id));
            self.move_count += found.listed.move_count();
            self.lists.push(found.listed);
            work.step();
        }
        Ok(())
    }

    /// The memory that a proof takes which goes no further than this.
    fn bytes(&self) -> u64 {
        let sets = self
            .waiting
            .iter()
            .chain([&self.reached])
            .map(NodeSet::bytes);
        sets.sum::<u64>() + bytes_of_play(self.reached.len() as u64, self.move_count as u64)
    }
}
