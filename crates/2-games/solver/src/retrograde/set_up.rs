//! What is known of a group before the first ply, sorted into the sets that `camp` describes.

use std::borrow::Cow;

use endlab_simd::{Simd, Vector, dispatch};
use endlab_slice_store::{Spill, StoreError};
use rayon::prelude::*;
use shakmaty::Color;

use crate::geometry::address::BlockIndex;
use crate::geometry::group::Strip;
use crate::geometry::pawn_moves::may_take_en_passant;
use crate::geometry::shape::Shape;
use crate::geometry::squares::ones;
use crate::kernels::bitmap::Bitmap;
use crate::kernels::legality::legal_placements;
use crate::kernels::sparse::{SparseBand, SparseBitmap};
use crate::kernels::splitting::Splitter;
use crate::kernels::tile::Tile;
use crate::retrograde::camp::{BandLogs, Camp, Safety};
use crate::retrograde::captures::Captures;
use crate::retrograde::delay::Delay;
use crate::retrograde::depths::Depths;
use crate::retrograde::exits::Exits;
use crate::retrograde::foresight::WinsLeft;
use crate::retrograde::in_step::InStep;
use crate::retrograde::log::{Log, PageWriter};
use crate::retrograde::successors::Successors;
use crate::solution::planes::{Planes, Wdl};
use crate::solution::table::Solution;

/// Where all that is known of one slice comes from, with one side to move.
struct Sources<'a> {
    exits: Exits<'a>,
    captures: Captures,
    outcomes: Option<&'a Solution>,
}

impl<'a> Sources<'a> {
    fn of(shape: Shape<'a>, successors: &'a Successors, mover: Color) -> Result<Self, StoreError> {
        // Stalemates are found among the open positions, and en passant needs them.
        let can_foresee =
            |outcomes: &&Solution| outcomes.has(shape.key) && !may_take_en_passant(shape, mover);

        Ok(Self {
            outcomes: successors.outcomes.filter(can_foresee),
            exits: Exits::of(shape, successors, mover)?,
            captures: Captures::of(shape, successors, mover)?,
        })
    }
}

/// Prepares a group for the first ply, with `mover` to move.
pub fn prepare<'a>(
    in_step: InStep<'a>,
    successors: &Successors,
    mover: Color,
) -> Result<Camp<'a>, StoreError> {
    let group = in_step.group;
    let mut not_won = SparseBitmap::empty(group);
    let mut open = SparseBitmap::empty(group);

    // The many bands of a pawn slice share its sources. King pairs have one band at most.
    let shared = match group.shapes() {
        &[only] => Some(Sources::of(only, successors, mover)?),
        _ => None,
    };

    let prepare_band = |(band, (not_won, open))| {
        let mut sets = BandSets::new(not_won, open);
        let strips: Vec<_> = group.strips(band).collect();

        for strips in strips.chunk_by(|a, b| a.shape.number == b.shape.number) {
            let sources = match &shared {
                Some(sources) => sources,
                None => &Sources::of(strips[0].shape, successors, mover)?,
            };
            for &strip in strips {
                let known = Known::in_strip(in_step, strip, sources, mover)?;
                dispatch!(in_step.isa, sort_into_sets(strip, &known, &mut sets));
            }
        }
        sets.into_logs(in_step.spill, Depths::new(group))
    };

    let bands = (not_won.bands(), open.bands()).into_par_iter().enumerate();
    let logs = bands.map(prepare_band).collect::<Result<_, _>>()?;
    Ok(Camp {
        not_won,
        open,
        logs,
    })
}

/// What is known of one strip. The marks are delays.
struct Known {
    legal: Bitmap,
    /// The best exit of each position. Other placements may have one too.
    exits: Planes,
    /// The value of each capture placement.
    captures: Planes,
    /// The result that each position will turn out to have.
    outcomes: Option<Planes>,
}

impl Known {
    fn in_strip(
        in_step: InStep,
        strip: Strip,
        sources: &Sources,
        mover: Color,
    ) -> Result<Self, StoreError> {
        let isa = in_step.isa;
        let blocks = strip.stored_blocks();
        let read = |outcomes: &Solution| outcomes.read_bits(strip.shape.key, mover, &blocks, 0);

        Ok(Self {
            outcomes: sources.outcomes.map(read).transpose()?,
            legal: legal_placements(isa, strip.shape, mover, &blocks),
            exits: sources.exits.best(isa, strip)?,
            captures: sources.captures.placements(isa, strip)?,
        })
    }
}

/// A page for each delay.
#[derive(Default)]
struct Schedule(Vec<PageWriter>);

impl Schedule {
    #[inline(always)]
    fn page(&mut self, delay: u32) -> &mut PageWriter {
        let delay = delay as usize;
        if self.0.len() <= delay {
            self.0.resize_with(delay + 1, PageWriter::default);
        }
        &mut self.0[delay]
    }

    fn into_log(self, spill: &Spill) -> Result<Log<Delay>, StoreError> {
        let mut log = Log::default();
        for (delay, page) in (0..).zip(self.0) {
            log.keep(spill, Delay(delay), page)?;
        }
        Ok(log)
    }
}

/// The sets of one band, while they are filled.
struct BandSets<'a> {
    not_won: SparseBand<'a>,
    open: SparseBand<'a>,
    won_exits: Schedule,
    lost_exits: Schedule,
    won_captures: Schedule,
    lost_captures: Schedule,
    safe: PageWriter,
    wins_left: WinsLeft,
}

impl<'a> BandSets<'a> {
    fn new(not_won: SparseBand<'a>, open: SparseBand<'a>) -> Self {
        Self {
            not_won,
            open,
            won_exits: Schedule::default(),
            lost_exits: Schedule::default(),
            won_captures: Schedule::default(),
            lost_captures: Schedule::default(),
            safe: PageWriter::default(),
            wins_left: WinsLeft::default(),
        }
    }

    fn into_logs(self, spill: &Spill, depths: Depths) -> Result<BandLogs, StoreError> {
        let mut never_lost = Log::default();
        never_lost.keep(spill, Safety::Known, self.safe)?;

        Ok(BandLogs {
            won_exits: self.won_exits.into_log(spill)?,
            lost_exits: self.lost_exits.into_log(spill)?,
            won_captures: self.won_captures.into_log(spill)?,
            lost_targets: self.lost_captures.into_log(spill)?,
            never_lost,
            depths,
            wins_left: self.wins_left,
        })
    }
}

#[inline(always)]
fn sort_into_sets<V: Vector>(_: Simd<V>, strip: Strip, known: &Known, sets: &mut BandSets) {
    let Known {
        legal,
        exits,
        captures,
        outcomes,
    } = known;
    let mut may_be_lost = Cow::Borrowed(legal);

    for offset in ones(strip.stored()) {
        let block = BlockIndex(offset);
        let slot = strip.slot(offset);
        let legal = Tile::<V>::load(&legal[block]);
        sets.not_won.replace(slot, legal | captures.valued(block));

        let mut at_risk = legal;
        if let Some(outcomes) = outcomes {
            sets.wins_left
                .foresee::<V>(slot, outcomes.with_result(block, Wdl::Win));
            at_risk = outcomes.with_result(block, Wdl::Loss);
            at_risk.store(&mut may_be_lost.to_mut()[block]);
        }
        sets.open
            .replace(slot, at_risk.and_not(exits.valued(block)));

        let safe = legal & Tile::load(exits.not_lost.block(block)) | legal.and_not(at_risk);
        if !safe.is_zero() {
            sets.safe.push(slot, safe);
        }
    }

    // A loop, so that the splitting is compiled once.
    for (planes, wdl, schedule, among) in [
        (exits, Wdl::Win, &mut sets.won_exits, Some(legal)),
        (exits, Wdl::Loss, &mut sets.lost_exits, Some(&*may_be_lost)),
        (captures, Wdl::Win, &mut sets.won_captures, None),
        (captures, Wdl::Loss, &mut sets.lost_captures, None),
    ] {
        if !planes.not_won.is_written() {
            continue;
        }

        let mut splitter = Splitter::by(&planes.marks);
        for offset in ones(strip.stored()) {
            let block = BlockIndex(offset);
            let mut waiting = planes.with_result::<V>(block, wdl);
            if let Some(among) = among {
                waiting = waiting & Tile::load(&among[block]);
            }

            splitter.start(block, waiting);
            while let Some(alike) = splitter.next::<V>() {
                let page = schedule.page(alike.number);
                page.push(strip.slot(offset), alike.placements);
            }
        }
    }
}
