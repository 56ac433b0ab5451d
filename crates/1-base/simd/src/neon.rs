//! The vector as four 128-bit registers of an Arm processor.
//!
//! Every 64-bit Arm processor that Rust's usual targets run on has NEON, and this module is compiled
//! only for those. No intrinsic here touches memory, so that is all that each `unsafe` rests on.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::portable::Portable;
use crate::vector::{Lanes, Vector};

/// Byte `i` has bit `i` alone.
const OWN_BITS: u64 = 0x8040_2010_0804_0201;

/// A vector for Arm's processors. Each register has a pair of lanes.
#[derive(Clone, Copy)]
pub struct Neon([uint64x2_t; 4]);

/// A vector with pair `$pair` given by an expression of intrinsics.
macro_rules! pairs {
    (|$pair:ident| $value:expr) => {
        // SAFETY: the target has NEON.
        Neon(from_fn(|$pair| unsafe { $value }))
    };
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Neon {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                pairs!(|pair| $intrinsic(self.0[pair], other.0[pair]))
            }
        }
    };
}
operator!(BitAnd, bitand, vandq_u64);
operator!(BitOr, bitor, vorrq_u64);
operator!(BitXor, bitxor, veorq_u64);

impl Neon {
    #[inline(always)]
    fn bytes(self, pair: usize) -> uint8x16_t {
        cast(self.0[pair])
    }

    /// The pair that is `by` places from another, or zeros if that is outside the vector.
    #[inline(always)]
    fn pair_from(self, pair: usize, by: isize) -> uint64x2_t {
        let place = pair.wrapping_add_signed(by);
        self.0.get(place).copied().unwrap_or(cast([0_u64; 2]))
    }

    /// A bit for each byte, which must be all ones or all zeros.
    #[inline(always)]
    fn bits_of_bytes(self) -> u64 {
        let bits = self & Self::splat(OWN_BITS);

        // Each addition of neighbours halves the bytes, until one is left of every eight.
        // SAFETY: the target has NEON.
        let sums = unsafe {
            let low = vpaddq_u8(bits.bytes(0), bits.bytes(1));
            let high = vpaddq_u8(bits.bytes(2), bits.bytes(3));
            let all = vpaddq_u8(low, high);
            vpaddq_u8(all, all)
        };
        cast::<_, [u64; 2]>(sums)[0]
    }
}

impl Vector for Neon {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        Self(cast(*lanes))
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast(self.0)
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(cast([word; 8]))
    }

    #[inline(always)]
    fn from_lane_bits(bits: u8) -> Self {
        let own_bit = Self::load(&Lanes([1, 2, 4, 8, 16, 32, 64, 128]));
        let bits = Self::splat(bits.into());
        pairs!(|pair| vtstq_u64(bits.0[pair], own_bit.0[pair]))
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        Portable::load(&self.lanes()).top_bits()
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        pairs!(|pair| vbicq_u64(self.0[pair], other.0[pair]))
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        pairs!(|pair| vbslq_u64(self.0[pair], chosen.0[pair], otherwise.0[pair]))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let [a, b, c, d] = self.0;
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u32(cast(vorrq_u64(vorrq_u64(a, b), vorrq_u64(c, d)))) == 0 }
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        // The instruction shifts the other way for a negative distance.
        pairs!(|pair| vshlq_u64(self.0[pair], vdupq_n_s64(by.into())))
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        match by {
            2 => Self(from_fn(|pair| self.pair_from(pair, -1))),
            1 => pairs!(|pair| vextq_u64::<1>(self.pair_from(pair, -1), self.0[pair])),
            -1 => pairs!(|pair| vextq_u64::<1>(self.0[pair], self.pair_from(pair, 1))),
            -2 => Self(from_fn(|pair| self.pair_from(pair, 1))),
            _ => self,
        }
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        pairs!(|pair| vextq_u64::<1>(self.0[3 - pair], self.0[3 - pair]))
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        pairs!(|pair| cast(vrev64q_u8(self.bytes(pair))))
    }

    #[inline(always)]
    fn reverse_bits_in_bytes(self) -> Self {
        pairs!(|pair| cast(vrbitq_u8(self.bytes(pair))))
    }

    /// Each square of 2 by 2 words is transposed, and goes to its mirror image's place.
    #[inline(always)]
    fn transpose(vectors: [Self; 8]) -> [Self; 8] {
        from_fn(|vector| {
            let source = |pair: usize, nth: usize| vectors[2 * pair + nth].0[vector / 2];
            match vector % 2 {
                0 => pairs!(|pair| vzip1q_u64(source(pair, 0), source(pair, 1))),
                _ => pairs!(|pair| vzip2q_u64(source(pair, 0), source(pair, 1))),
            }
        })
    }

    #[inline(always)]
    fn extract_bits(word: u64, mask: u64) -> u64 {
        Portable::extract_bits(word, mask)
    }

    #[inline(always)]
    fn deposit_bits(word: u64, mask: u64) -> u64 {
        Portable::deposit_bits(word, mask)
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        pairs!(|pair| cast(vaddq_u8(self.bytes(pair), other.bytes(pair))))
    }

    #[inline(always)]
    fn negative_bytes(self) -> u64 {
        pairs!(|pair| cast(vcltzq_s8(cast(self.0[pair])))).bits_of_bytes()
    }

    #[inline(always)]
    fn zero_bytes(self) -> u64 {
        pairs!(|pair| cast(vceqzq_u8(self.bytes(pair)))).bits_of_bytes()
    }
}
