//! The vector as one 512-bit register.

use std::arch::x86_64::*;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::token::Simd;
use crate::vector::{Lanes, Vector};
use crate::x86::REVERSED_WORDS;

// For `pick`: a lane of each vector in turn, from their low halves or from their high halves.
const INTERLEAVED_LOWS: [u64; 8] = [0, 8, 1, 9, 2, 10, 3, 11];
const INTERLEAVED_HIGHS: [u64; 8] = [4, 12, 5, 13, 6, 14, 7, 15];

/// A vector for processors with AVX-512.
#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

// This must include all of `Avx2`'s list, since `vectorise` uses AVX2 on these processors too.
requires_features!(
    Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx2", "bmi1", "bmi2", "popcnt", "lzcnt"
);

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: AVX-512F was detected.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
operator!(BitAnd, bitand, _mm512_and_si512);
operator!(BitOr, bitor, _mm512_or_si512);
operator!(BitXor, bitxor, _mm512_xor_si512);

impl Avx512 {
    /// Lane `i` is lane `indices[i]` of `self` followed by `other`.
    #[inline(always)]
    fn pick(self, other: Self, indices: [u64; 8]) -> Self {
        // SAFETY: AVX-512F was detected.
        Self(unsafe { _mm512_permutex2var_epi64(self.0, cast(indices), other.0) })
    }
}

impl Vector for Avx512 {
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
        // SAFETY: AVX-512F was detected.
        Self(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn from_lane_bits(bits: u8) -> Self {
        // SAFETY: AVX-512DQ was detected.
        Self(unsafe { _mm512_movm_epi64(bits) })
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        // SAFETY: AVX-512DQ was detected.
        unsafe { _mm512_movepi64_mask(self.0) }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // The instruction negates its first argument.
        // SAFETY: AVX-512F was detected.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: AVX-512F was detected.
        let nonzero_lanes = unsafe { _mm512_test_epi64_mask(self.0, self.0) };
        nonzero_lanes == 0
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        let distance = Self::splat(by.unsigned_abs().into());

        // SAFETY: AVX-512F was detected.
        unsafe {
            if by >= 0 {
                Self(_mm512_sllv_epi64(self.0, distance.0))
            } else {
                Self(_mm512_srlv_epi64(self.0, distance.0))
            }
        }
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        // An index that runs off either end wraps into the eight zero lanes.
        let indices = from_fn(|lane| (lane as i32 - by) as u64 % 16);
        self.pick(Self::zero(), indices)
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        self.pick(self, [7, 6, 5, 4, 3, 2, 1, 0])
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        // SAFETY: AVX-512BW was detected.
        Self(unsafe { _mm512_shuffle_epi8(self.0, cast([REVERSED_WORDS; 4])) })
    }

    #[inline(always)]
    fn extract_bits(word: u64, mask: u64) -> u64 {
        // SAFETY: BMI2 was detected.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn deposit_bits(word: u64, mask: u64) -> u64 {
        // SAFETY: BMI2 was detected.
        unsafe { _pdep_u64(word, mask) }
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        // SAFETY: AVX-512BW was detected.
        Self(unsafe { _mm512_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn negative_bytes(self) -> u64 {
        // SAFETY: AVX-512BW was detected.
        unsafe { _mm512_movepi8_mask(self.0) }
    }

    #[inline(always)]
    fn zero_bytes(self) -> u64 {
        // SAFETY: AVX-512BW was detected.
        unsafe { _mm512_testn_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn transpose(mut vectors: [Self; 8]) -> [Self; 8] {
        // A word's place has six bits: three for its vector and three for its lane. A perfect
        // shuffle of the 64 words rotates those bits by one, so three swap vector and lane.
        for _ in 0..3 {
            let before = vectors;
            for i in 0..4 {
                vectors[2 * i] = before[i].pick(before[i + 4], INTERLEAVED_LOWS);
                vectors[2 * i + 1] = before[i].pick(before[i + 4], INTERLEAVED_HIGHS);
            }
        }
        vectors
    }
}
