//! The vector as eight plain words: the meaning that the others are tested against.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::vector::{Lanes, Vector};

/// The top bit of each byte, and the seven below it.
const TOP_BITS: u64 = 0x8080_8080_8080_8080;
const LOW_BITS: u64 = !TOP_BITS;

/// A product with this has a word's eight top bits side by side in its highest byte.
const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;

/// A vector for any processor.
#[derive(Clone, Copy)]
pub struct Portable([u64; 8]);

/// Implements operators lane by lane.
macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}
lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Vector for Portable {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        Self(lanes.0)
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        Lanes(self.0)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 8])
    }

    #[inline]
    fn from_lane_bits(bits: u8) -> Self {
        // Minus one is all ones.
        Self(from_fn(|lane| u64::from(bits >> lane & 1).wrapping_neg()))
    }

    #[inline]
    fn top_bits(self) -> u8 {
        let mut bits = 0;
        for lane in 0..8 {
            let top_bit = (self.0[lane] >> 63) as u8;
            bits |= top_bit << lane;
        }
        bits
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] & !other.0[lane]))
    }

    #[inline]
    fn is_zero(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        Self(from_fn(|lane| {
            if by >= 0 {
                self.0[lane] << by
            } else {
                self.0[lane] >> -by
            }
        }))
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        Self(from_fn(|lane| {
            // A lane below zero wraps to one far past the end.
            let from = (lane as i32 - by) as usize;
            self.0.get(from).copied().unwrap_or(0)
        }))
    }

    #[inline]
    fn reverse_lanes(self) -> Self {
        Self(from_fn(|lane| self.0[7 - lane]))
    }

    #[inline]
    fn swap_bytes(self) -> Self {
        Self(self.0.map(u64::swap_bytes))
    }

    #[inline]
    fn extract_bits(word: u64, mut mask: u64) -> u64 {
        let mut packed = 0;
        let mut filled = 0;

        // A run of set bits at a time, since most masks have few gaps.
        while mask != 0 {
            let start = mask.trailing_zeros();
            let length = (mask >> start).trailing_ones();
            let run = u64::MAX >> (64 - length) << start;

            packed |= (word & run) >> start << filled;
            filled += length;
            mask &= !run;
        }

        packed
    }

    #[inline]
    fn deposit_bits(word: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        let mut used = 0;

        while mask != 0 {
            let start = mask.trailing_zeros();
            let length = (mask >> start).trailing_ones();
            let run = u64::MAX >> (64 - length) << start;

            spread |= word >> used << start & run;
            used += length;
            mask &= !run;
        }

        spread
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        let first: [u8; 64] = cast(self.0);
        let second: [u8; 64] = cast(other.0);
        let sums: [u8; 64] = from_fn(|byte| first[byte].wrapping_add(second[byte]));
        Self(cast(sums))
    }

    #[inline]
    fn negative_bytes(self) -> u64 {
        let gathered = |word: u64| {
            let top_bits = word.to_le() & TOP_BITS;
            (top_bits.wrapping_mul(GATHER_TOP_BITS) >> 56) as u8
        };
        u64::from_le_bytes(self.0.map(gathered))
    }

    #[inline]
    fn zero_bytes(self) -> u64 {
        // The sum carries into a byte's top bit if any of its low bits is set.
        let mark_nonzero = |word: u64| ((word & LOW_BITS) + LOW_BITS) | word;
        !Self(self.0.map(mark_nonzero)).negative_bytes()
    }

    #[inline]
    fn transpose(vectors: [Self; 8]) -> [Self; 8] {
        from_fn(|vector| Self(from_fn(|lane| vectors[lane].0[vector])))
    }
}
