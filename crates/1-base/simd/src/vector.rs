//! What a kernel can do with a vector, in any instruction set.
//!
//! ```text
//! lane    0        1        2        3        4        5        6        7
//! bytes   0..8     8..16    16..24   24..32   32..40   40..48   48..56   56..64
//! ```
//!
//! A lane is one 64-bit word. No bit crosses from one lane to another, except in the methods that
//! move whole lanes.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable, cast};

use crate::packing::{pack_by_words, unpack_by_words};
use crate::tables::{BYTES_OF_BITS, PLACES_OF_BITS};

/// Times a byte, this has that byte in all eight places of a word.
const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// A vector at rest: eight lanes of 64 bits, filling one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; 8]);

/// Eight lanes of 64 bits, in registers.
pub trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Reads a vector.
    fn load(lanes: &Lanes) -> Self;

    /// The vector as plain words.
    fn lanes(self) -> Lanes;

    /// A vector with `word` in every lane.
    fn splat(word: u64) -> Self;

    /// Lane `i` is all ones if bit `i` is set, else zero.
    fn from_lane_bits(bits: u8) -> Self;

    /// Bit `i` is the top bit of lane `i`.
    fn top_bits(self) -> u8;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Whether no bit is set.
    fn is_zero(self) -> bool;

    /// Shifts each lane towards its top bit, or away from it if `by` is negative.
    fn shift(self, by: i32) -> Self;

    /// Moves lane `i` to lane `i + by`, filling with zeros. `by` is from -2 to 2.
    fn shift_lanes(self, by: i32) -> Self;

    /// Swaps lanes `i` and `7 - i`.
    fn reverse_lanes(self) -> Self;

    /// Reverses the bytes of each lane.
    fn swap_bytes(self) -> Self;

    /// Swaps lane `j` of vector `i` with lane `i` of vector `j`.
    fn transpose(vectors: [Self; 8]) -> [Self; 8];

    /// The bits of `word` under `mask`, packed together at the low end.
    fn extract_bits(word: u64, mask: u64) -> u64;

    /// The low bits of `word`, spread out to the places under `mask`.
    fn deposit_bits(word: u64, mask: u64) -> u64;

    /// Adds byte to byte, wrapping.
    fn add_bytes(self, other: Self) -> Self;

    /// Bit `i` is the top bit of byte `i`.
    fn negative_bytes(self) -> u64;

    /// Bit `i` is set if byte `i` is zero.
    fn zero_bytes(self) -> u64;

    /// A vector with no bit set.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    /// Swaps the bits under `mask` with those `distance` places above them.
    #[inline(always)]
    fn delta_swap(self, mask: u64, distance: i32) -> Self {
        // Two bits that differ are swapped by flipping both.
        let differing = (self ^ self.shift(-distance)) & Self::splat(mask);
        self ^ differing ^ differing.shift(distance)
    }

    /// Reverses the bits of each byte.
    #[inline(always)]
    fn reverse_bits_in_bytes(self) -> Self {
        // Swap neighbouring bits, then pairs, then nibbles.
        self.delta_swap(0x5555_5555_5555_5555, 1)
            .delta_swap(0x3333_3333_3333_3333, 2)
            .delta_swap(0x0f0f_0f0f_0f0f_0f0f, 4)
    }

    /// Transposes the 8 by 8 bits of each lane: bit `j` of byte `i` swaps with bit `i` of byte `j`.
    #[inline(always)]
    fn transpose_bits(self) -> Self {
        // The two corners off the diagonal are swapped: of each square of 2 by 2, then of 4 by 4,
        // then of the whole. A byte up and a bit down is 7 bits on.
        self.delta_swap(0x00aa_00aa_00aa_00aa, 7)
            .delta_swap(0x0000_cccc_0000_cccc, 2 * 7)
            .delta_swap(0x0000_0000_f0f0_f0f0, 4 * 7)
    }

    /// Byte `i` is `byte` if bit `i` is set, else zero.
    #[inline(always)]
    fn bytes_where(bits: u64, byte: u8) -> Self {
        let mut lanes = Lanes::default();
        for (lane, bits) in lanes.0.iter_mut().zip(bits.to_le_bytes()) {
            *lane = BYTES_OF_BITS[usize::from(bits)];
        }
        Self::load(&lanes) & Self::splat(EVERY_BYTE * u64::from(byte))
    }

    /// Writes the place of each set bit as a byte, the lowest first. The rest of `out` gets anything.
    #[inline(always)]
    fn write_places(bits: u64, out: &mut [u8; 64]) {
        let mut filled = 0;
        for (byte, bits) in (0..).zip(bits.to_le_bytes()) {
            let places = PLACES_OF_BITS[usize::from(bits)] + 8 * byte * EVERY_BYTE;
            // The bound always holds, and spares a check.
            out[filled.min(56)..][..8].copy_from_slice(&places.to_le_bytes());
            filled += bits.count_ones() as usize;
        }
    }

    /// The vector as plain bytes.
    #[inline(always)]
    fn to_bytes(self) -> [u8; 64] {
        cast(self.lanes())
    }

    /// Appends eight vectors to `out`, without their bytes that are zero.
    #[inline(always)]
    fn pack(vectors: [Self; 8], out: &mut Vec<u8>) {
        pack_by_words(vectors, out)
    }

    /// Takes what [`Vector::pack`] wrote from the start of `packed`.
    /// [`PACKING_SLACK`](crate::PACKING_SLACK) bytes must follow it.
    #[inline(always)]
    fn unpack(packed: &mut &[u8]) -> [Self; 8] {
        unpack_by_words(packed)
    }

    /// The bits of `chosen` where `self` is set, and of `otherwise` elsewhere.
    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        self & chosen | otherwise.and_not(self)
    }
}
