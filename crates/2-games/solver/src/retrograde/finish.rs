//! Putting the values of a solved group together, strip by strip, and encoding them.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use endlab_slice_store::{Spill, StoreError};
use rayon::prelude::*;
use shakmaty::{ByColor, Color};

use crate::geometry::address::BlockIndex;
use crate::geometry::group::Strip;
use crate::geometry::pawn_moves::may_take_en_passant;
use crate::kernels::bitmap::Block;
use crate::kernels::legality::legal_placements;
use crate::kernels::sparse::SparseBand;
use crate::kernels::tile::Tile;
use crate::retrograde::camp::{BandLogs, Camp, Safety};
use crate::retrograde::delay::Mark;
use crate::retrograde::depths::{Depths, write_mark};
use crate::retrograde::in_step::{InStep, SliceRecord};
use crate::retrograde::log::{Entry, Page};
use crate::solution::planes::Planes;
use crate::solution::record::{EncodedStrip, Encoder, Framing};

/// The bands that are encoded before any is handed on: enough for the threads, in little memory.
const BANDS_AT_ONCE: usize = 16;

/// Hands each slice of the group to `keep`, in order.
pub fn finish(
    in_step: InStep,
    mut white: Camp,
    mut black: Camp,
    mut keep: impl FnMut(SliceRecord) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let group = in_step.group;
    let layout = group.layout;
    let mut bands = bands_of(&mut white).zip(bands_of(&mut black)).enumerate();
    let mut shapes = group.shapes().iter();
    let mut strips = Vec::new();

    for _ in 0..group.band_count().div_ceil(BANDS_AT_ONCE) {
        let some: Vec<_> = bands.by_ref().take(BANDS_AT_ONCE).collect();
        let encoded: Vec<_> = some
            .into_par_iter()
            .map(|(band, (white, black))| encode_band(in_step, band, ByColor { white, black }))
            .collect::<Result<_, _>>()?;

        for strip in encoded.into_iter().flatten() {
            strips.push(strip);
            if strips.len() == layout.strip_count()
                && let Some(shape) = shapes.next()
            {
                let key = shape.key;
                let bytes = Framing::new(layout, key).assemble(std::mem::take(&mut strips));
                keep(SliceRecord { key, bytes })?;
            }
        }
    }
    Ok(())
}

/// One band of a camp.
struct Band<'a> {
    not_won: SparseBand<'a>,
    open: SparseBand<'a>,
    logs: &'a mut BandLogs,
}

fn bands_of<'a>(camp: &'a mut Camp) -> impl Iterator<Item = Band<'a>> {
    let sets = camp.not_won.bands().into_iter().zip(camp.open.bands());
    sets.zip(&mut camp.logs)
        .map(|((not_won, open), logs)| Band {
            not_won,
            open,
            logs,
        })
}

fn encode_band(
    in_step: InStep,
    number: usize,
    band: ByColor<Band>,
) -> Result<Vec<EncodedStrip>, StoreError> {
    let isa = in_step.isa;
    let mut white = Replay::of(band.white, in_step.spill)?;
    let mut black = Replay::of(band.black, in_step.spill)?;
    let mut encoder = Encoder::new(isa, in_step.metric);

    let encode = |strip| {
        let sides = ByColor {
            white: white.values(isa, strip, Color::White),
            black: black.values(isa, strip, Color::Black),
        };
        encoder.encode(strip, &sides)
    };
    Ok(in_step.group.strips(number).map(encode).collect())
}

/// What a page says of its positions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fact {
    NeverLost(Safety),
    Decided(Mark),
}

/// A band whose pages are all read side by side, a strip at a time.
struct Replay<'a> {
    band: Band<'a>,
    pages: Vec<(Fact, Page)>,
}

impl<'a> Replay<'a> {
    fn of(band: Band<'a>, spill: &Spill) -> Result<Self, StoreError> {
        let mut pages = Vec::new();
        for safety in band.logs.never_lost.labels() {
            let taken = band.logs.never_lost.take(spill, safety)?.into_iter();
            pages.extend(taken.map(|page| (Fact::NeverLost(safety), page)));
        }
        if let Depths::Logged(log) = &mut band.logs.depths {
            for mark in log.labels() {
                let taken = log.take(spill, mark)?.into_iter();
                pages.extend(taken.map(|page| (Fact::Decided(mark), page)));
            }
        }
        Ok(Self { band, pages })
    }

    /// The values of the band's next strip.
    fn values(&mut self, isa: Isa, strip: Strip, mover: Color) -> Planes {
        let legal = legal_placements(isa, strip.shape, mover, &strip.stored_blocks());
        let keeps_stalemates = may_take_en_passant(strip.shape, mover);

        let mut planes = match &mut self.band.logs.depths {
            Depths::Logged(_) => Planes::default(),
            Depths::InPlanes { strips, .. } => std::mem::take(&mut strips[strip.in_band]),
        };
        planes.allocate_results(strip.length());
        dispatch!(isa, fill_results(strip, &self.band, &legal, &mut planes));

        for (fact, page) in &mut self.pages {
            let is_in_strip = page
                .peek()
                .is_some_and(|slot| slot.strip() == strip.in_band);
            if is_in_strip {
                dispatch!(
                    isa,
                    replay(strip, *fact, page, keeps_stalemates, &mut planes)
                );
            }
        }
        planes
    }
}

/// A position is lost unless it is won or still open, or a page says otherwise.
#[inline(always)]
fn fill_results<V: Vector>(
    _: Simd<V>,
    strip: Strip,
    band: &Band,
    legal: &[Block],
    planes: &mut Planes,
) {
    for (offset, legal) in legal.iter().enumerate() {
        let slot = strip.slot(offset);
        let block = BlockIndex(offset);
        let legal = Tile::<V>::load(legal);

        let not_won = legal & band.not_won.load(slot);
        not_won.store(&mut planes.not_won[block]);
        (legal.and_not(not_won) | band.open.load(slot)).store(&mut planes.not_lost[block]);
    }
}

#[inline(always)]
fn replay<V: Vector>(
    _: Simd<V>,
    strip: Strip,
    fact: Fact,
    page: &mut Page,
    keeps_stalemates: bool,
    planes: &mut Planes,
) {
    while page
        .peek()
        .is_some_and(|slot| slot.strip() == strip.in_band)
        && let Some(Entry { slot, placements }) = page.next::<V>()
    {
        let block = BlockIndex(slot.offset());
        match fact {
            Fact::NeverLost(safety) => {
                placements.add_to(&mut planes.not_lost[block]);
                if safety == Safety::Stalemate && keeps_stalemates {
                    placements.store(&mut planes.stalemate.allocate(strip.length())[block]);
                }
            }
            Fact::Decided(mark) => write_mark(planes, strip.length(), slot, placements, mark),
        }
    }
}
