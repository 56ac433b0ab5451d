//! Filling an [`Arena`] from a table.

use endlab_query::{Query, Selection};
use endlab_rules::Expression;
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Kind, Monitor, OUTCOME50, Result, Side, Work};
use rayon::prelude::*;

use crate::arena::{Arena, BLUNDERS, Fact, Moves, NOWHERE, Place, SECTION, Section};
use crate::choice::{MoveBits, where_true};
use crate::error::StrategyError;
use crate::explore::{Checked, Passes};
use crate::listing::{CheckedStep, Lister};
use crate::node_set::NodeSet;
use crate::numbering::{NodeId, Numbering};
use crate::prover::{check, number_tables};
use crate::strategy::{Goal, Strategy};

/// With more men, a side may have more moves than [`Moves`] has bits.
const MOST_MEN: usize = 4;
/// About what a position takes in each plane, and besides.
const BYTES_PER_PLANE: u64 = 3;
const BYTES_PER_POSITION: u64 = 200;

/// A side, a goal and some starts in one table, which are checked and not yet solved.
pub struct Survey {
    rows: Selection,
    checked: Checked,
    numbering: Numbering,
    goal: Goal,
}

/// The positions of an arena, with Black to move and with White.
struct Members<'a> {
    by_turn: [NodeSet; 2],
    numbering: &'a Numbering,
    is_symmetric: bool,
}

impl Survey {
    /// `task` needs no steps.
    pub fn new(rows: &Selection, task: &Strategy) -> Result<Self> {
        let [numbering] = <[_; 1]>::try_from(number_tables(rows)?)
            .map_err(|_| StrategyError::SearchInSeveralTables)?;
        if numbering.digit_count() > MOST_MEN {
            let table = rows.name();
            return Err(StrategyError::TooLargeToSearch { table }.into());
        }

        Ok(Self {
            checked: check(rows, task)?,
            rows: rows.clone(),
            numbering,
            goal: task.goal,
        })
    }

    /// The moves of the table, for checking the facts that are to be kept of them.
    pub fn moves(&mut self) -> &mut Query {
        &mut self.checked.moves
    }

    /// Solves the table, and works out some conditions and whole numbers for every move. If they are
    /// `symmetric`, and so the same in every mirror image of a move, one position stands for all its
    /// images.
    pub fn arena(
        &self,
        expressions: &[Expression],
        is_symmetric: bool,
        monitor: &dyn Monitor,
    ) -> Result<Arena> {
        let as_step = |fits: &Expression| CheckedStep {
            fits: fits.clone(),
            prefer: None,
        };
        let steps = Vec::from_iter(expressions.iter().map(as_step));
        let passes = Passes::new(&self.checked, &steps, true)?;
        let roots = passes.roots_in(0, &self.numbering, monitor)?;
        let members = Members::of(&roots.all, &self.numbering, is_symmetric);

        let own_turn = usize::from(self.checked.side == Side::White);
        let mut facts = facts_of(expressions);
        let planes = facts.last().map_or(1, |fact| fact.planes.end) as u64;
        let positions = members.by_turn[own_turn].len() as u64;
        let bytes = positions * (planes * BYTES_PER_PLANE + BYTES_PER_POSITION);
        self.rows
            .budget
            .require("a search of the whole table", bytes)?;

        let sections_of = |turn: usize, facts: &[Fact]| -> Result<Vec<_>> {
            let lister = passes.lister(0, &self.numbering, turn);
            let sources = Vec::from_iter(members.by_turn[turn].iter());
            let count = sources.len().div_ceil(SECTION) as u64;
            let work = Work::begin(monitor, "listing the moves", count);

            let section_of = |sources| {
                work.step();
                section(&lister, sources, &members, facts)
            };
            sources.par_chunks(SECTION).map(section_of).collect()
        };
        let (own, nulls): (_, Vec<_>) = sections_of(own_turn, &facts)?.into_iter().unzip();
        let (other, _): (_, Vec<_>) = sections_of(1 - own_turn, &[])?.into_iter().unzip();
        for (place, fact) in facts.iter_mut().enumerate() {
            fact.has_null = nulls.iter().any(|has_null| has_null[place]);
        }

        let mut starts = Vec::from_iter(roots.starts.iter().map(|id| members.place_of(id)));
        starts.sort_unstable();
        starts.dedup();
        Ok(Arena {
            own,
            other,
            starts,
            facts,
            has_clock: self.goal == Goal::Win && self.rows.table().column(OUTCOME50).is_some(),
        })
    }
}

impl<'a> Members<'a> {
    fn of(positions: &NodeSet, numbering: &'a Numbering, is_symmetric: bool) -> Self {
        let mut by_turn = [0, 1].map(|_| NodeSet::below(numbering.limit()));
        for id in positions.iter() {
            if !is_symmetric || numbering.least_image(id) == id {
                by_turn[id as usize & 1].insert(id);
            }
        }
        by_turn.iter_mut().for_each(NodeSet::count_places);

        Self {
            by_turn,
            numbering,
            is_symmetric,
        }
    }

    fn place_of(&self, id: NodeId) -> Place {
        let member = match self.is_symmetric {
            true => self.numbering.least_image(id),
            false => self.numbering.with_twins_sorted(id),
        };
        let members = &self.by_turn[id as usize & 1];
        match members.contains(member) {
            true => members.place_of(member) as Place,
            false => NOWHERE,
        }
    }
}

fn facts_of(expressions: &[Expression]) -> Vec<Fact> {
    let mut next_plane = BLUNDERS + 1;

    let fact_of = |expression: &Expression| {
        let (least, most) = match expression.kind {
            Kind::Int(least, most) => (least.min(0), most.max(1)),
            _ => (0, 1),
        };
        let first_plane = next_plane;
        next_plane += (most - least).ilog2() as usize + 1;
        Fact {
            planes: first_plane..next_plane,
            range: (least, most),
            has_null: false,
        }
    };
    expressions.iter().map(fact_of).collect()
}

/// The section of some positions, and for each fact whether it has a NULL there.
fn section(
    lister: &Lister,
    sources: &[NodeId],
    members: &Members,
    facts: &[Fact],
) -> Result<(Section, Vec<bool>)> {
    let moves = lister.moves(sources)?;
    let next_turn = !sources[0] & 1;
    let target = |(row, placement): (usize, &NodeId)| match moves.leaves.has(row) {
        true => NOWHERE,
        false => members.place_of(placement | next_turn),
    };

    let mut section = Section {
        first_target: [&[0], &moves.ends[..]].concat(),
        targets: moves.placements.iter().enumerate().map(target).collect(),
        ..Section::default()
    };
    if lister.steps.is_none() {
        return Ok((section, Vec::new()));
    }

    let values = &moves.batch.evaluation.columns;
    let mut planes = vec![lister.losing(&moves.batch)];
    for (fact, values) in facts.iter().zip(values) {
        planes.extend(planes_of(fact, values));
    }
    write_planes(&mut section, &planes, &moves.ends);
    Ok((
        section,
        values.iter().map(|it| it.null_count() > 0).collect(),
    ))
}

fn planes_of(fact: &Fact, values: &ArrayRef) -> Vec<MoveBits> {
    if fact.planes.len() == 1 {
        return vec![MoveBits::new(&where_true(values))];
    }

    let view = ArrayView::of(values);
    let nulls = values.nulls();
    let above_least = |row| match nulls.is_some_and(|nulls| nulls.is_null(row)) {
        true => -fact.range.0 as u16,
        false => (view.int(row) - fact.range.0) as u16,
    };
    let numbers = Vec::from_iter((0..values.len()).map(above_least));

    let plane = |bit| MoveBits::new(&arrays::bits_where(&numbers, |it| it >> bit & 1 == 1));
    (0..fact.planes.len()).rev().map(plane).collect()
}

fn write_planes(section: &mut Section, planes: &[MoveBits], ends: &[u32]) {
    let plane_bytes: usize = arrays::ranges(ends).map(|it| it.len().div_ceil(8)).sum();
    section.bytes = vec![0; plane_bytes * planes.len() + size_of::<Moves>()];

    let mut written = 0;
    for moves in arrays::ranges(ends) {
        section.first_byte.push(written as u32);
        for plane in planes {
            // The next plane overwrites the bytes that this one does not need.
            let word = (plane.of(&moves) as Moves).to_le_bytes();
            section.bytes[written..][..word.len()].copy_from_slice(&word);
            written += moves.len().div_ceil(8);
        }
    }
}
