//! The vector as eight plain words: the meaning that the other implementations are tested against.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::{Lanes, Vector};

const TOP_BITS: u64 = 0x8080_8080_8080_8080;

#[derive(Clone, Copy)]
pub struct Portable([u64; 8]);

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
        Self(from_fn(|lane| u64::from(bits >> lane & 1).wrapping_neg()))
    }

    #[inline]
    fn top_bits(self) -> u8 {
        (0..8).fold(0, |bits, lane| bits | ((self.0[lane] >> 63) as u8) << lane)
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
            self.0
                .get((lane as i32 - by) as usize)
                .copied()
                .unwrap_or(0)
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
        let (mut packed, mut filled) = (0, 0);
        // A run of set bits at a time, since most masks have few gaps.
        while mask != 0 {
            let start = mask.trailing_zeros();
            let length = (mask >> start).trailing_ones();
            let run = u64::MAX >> (64 - length) << start;
            packed |= (word & run) >> start << filled;
            (mask, filled) = (mask & !run, filled + length);
        }
        packed
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        let (a, b): ([u8; 64], [u8; 64]) = (cast(self.0), cast(other.0));
        Self(cast::<[u8; 64], _>(from_fn(|byte| {
            a[byte].wrapping_add(b[byte])
        })))
    }

    #[inline]
    fn negative_bytes(self) -> u64 {
        // The product gathers a word's eight top bits in its highest byte.
        let gathered =
            |word: u64| ((word.to_le() & TOP_BITS).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8;
        u64::from_le_bytes(self.0.map(gathered))
    }

    #[inline]
    fn zero_bytes(self) -> u64 {
        !Self(self.0.map(|word| ((word & !TOP_BITS) + !TOP_BITS) | word)).negative_bytes()
    }

    #[inline]
    fn transpose(rows: [Self; 8]) -> [Self; 8] {
        from_fn(|row| Self(from_fn(|lane| rows[lane].0[row])))
    }
}
