//! What the work on one table takes, as far as that can be told beforehand.
//!
//! Memory is a bound. Time and bytes are those of a usual ending: a lopsided one takes a fraction,
//! and one with very long wins several times as much.

use crate::geometry::layout::Layout;
use crate::kernels::bitmap::Block;
use crate::solution::metric::Metric;

/// The bitmaps that span a group: `not_won` and `open` for each side, and two of the frontier.
const WORKING_PLANES: u64 = 6;
/// What it costs to find a slice's moves and to keep its record, whatever its size.
const NANOSECONDS_PER_SLICE: u64 = 30_000;

/// The cost of some slices of one table.
#[derive(Clone, Copy)]
pub struct Cost<'a> {
    pub layout: &'a Layout,
    pub metric: Metric,
}

impl Cost<'_> {
    /// One bit for each placement of a slice, with its twins in one order.
    fn plane_bytes(self) -> u64 {
        self.all_orders_bytes() / self.layout.twins().orders() as u64
    }

    fn all_orders_bytes(self) -> u64 {
        (self.layout.block_count() * size_of::<Block>()) as u64
    }

    /// The processor's time for one slice, in nanoseconds.
    pub fn work(self) -> u64 {
        let of_five_men = match self.metric {
            Metric::Outcome => 14_000,
            Metric::Dtz => 24_000,
            Metric::Dtc => 30_000,
            Metric::Dtm => 70_000,
        };
        // Larger slices wait for memory.
        let per_block = match self.layout.material().men().len() {
            ..=5 => of_five_men,
            _ => of_five_men * 5 / 2,
        };
        NANOSECONDS_PER_SLICE + self.plane_bytes() / size_of::<Block>() as u64 * per_block
    }

    /// The record of one slice.
    pub fn record_bytes(self) -> u64 {
        let tenths_of_planes = match self.metric {
            Metric::Outcome => 8,
            Metric::Dtz => 20,
            Metric::Dtc => 40,
            Metric::Dtm => 55,
        };
        self.plane_bytes() * tenths_of_planes / 10
    }

    /// The logs of one slice, which are in memory if there is room, and else on disk.
    pub fn log_bytes(self) -> u64 {
        self.record_bytes() * 3 / 2
    }

    /// The memory for each slice that is being solved, or whose promotions are being folded.
    pub fn memory_per_slice(self) -> u64 {
        if self.layout.is_by_king_pairs() {
            return WORKING_PLANES * self.plane_bytes();
        }

        // A record can be half of its planes for each side, and is there twice as it is joined.
        let record = 2 * value_planes(self.metric) * self.plane_bytes();
        WORKING_PLANES * self.plane_bytes() + record.max(self.unfolded_bytes())
    }

    /// The memory that all the slices share.
    pub fn shared_memory(self) -> u64 {
        self.unfolded_bytes()
    }

    /// The table after the last pawn is gone, in the layout of its slices.
    fn unfolded_bytes(self) -> u64 {
        if self.layout.material().pawns().count() != 1 {
            return 0;
        }
        (value_planes(self.metric.after_conversion()) + 1) * self.all_orders_bytes()
    }

    /// The least memory with which the table can be solved.
    pub fn least_memory(self) -> u64 {
        let at_once = match self.layout.is_by_king_pairs() {
            true => self.layout.stored_keys().len() as u64,
            false => 1,
        };
        self.shared_memory() + at_once * self.memory_per_slice()
    }
}

/// The planes of the values with one side to move.
fn value_planes(metric: Metric) -> u64 {
    2 + metric.mark_bits() as u64
}
