//! The vector as one 512-bit register.

use std::arch::x86_64::*;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::packing::{LONGEST, kept_bytes, word_at};
use crate::token::Simd;
use crate::vector::{Lanes, Vector};
use crate::x86::REVERSED_WORDS;

// For `pick`: a lane of each vector in turn, from their low halves or from their high halves.
const INTERLEAVED_LOWS: [u64; 8] = [0, 8, 1, 9, 2, 10, 3, 11];
const INTERLEAVED_HIGHS: [u64; 8] = [4, 12, 5, 13, 6, 14, 7, 15];

/// Byte `i` has bit `i` alone. GFNI takes a word for a matrix of bits, of which this is a diagonal.
const OWN_BITS: u64 = 0x8040_2010_0804_0201;

/// A vector for processors with AVX-512 and its instructions on bytes: Intel's from Ice Lake on, and
/// AMD's from Zen 4 on.
#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

// This must include all of `Avx2`'s list, since `vectorise` uses AVX2 on these processors too.
requires_features!(
    Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi2", "avx512vpopcntdq", "gfni",
    "avx2", "bmi1", "bmi2", "popcnt", "lzcnt"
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

    /// The bytes that have a bit in `kept`, closed up at the low end.
    #[inline(always)]
    fn compress(self, kept: u64) -> Self {
        // SAFETY: AVX-512 VBMI2 was detected.
        Self(unsafe { _mm512_maskz_compress_epi8(kept, self.0) })
    }

    /// Takes a byte from the start of `bytes` for each bit of `kept`, and puts it in that place.
    #[inline(always)]
    fn take_expanded(bytes: &mut &[u8], kept: u64) -> Self {
        let (taken, rest) = bytes.split_at(kept.count_ones() as usize);
        *bytes = rest;

        // SAFETY: AVX-512 BW and VBMI2, and BMI2, were detected. The mask has a bit for each byte
        // of `taken`, and the load touches no other.
        unsafe {
            let mask = _bzhi_u64(u64::MAX, taken.len() as u32);
            let closed_up = _mm512_maskz_loadu_epi8(mask, taken.as_ptr().cast());
            Self(_mm512_maskz_expand_epi8(kept, closed_up))
        }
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
    fn reverse_bits_in_bytes(self) -> Self {
        // SAFETY: GFNI was detected.
        Self(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(self.0, Self::splat(OWN_BITS).0) })
    }

    #[inline(always)]
    fn transpose_bits(self) -> Self {
        // The instruction reads its matrix from the highest byte down.
        let matrix = self.swap_bytes();
        // SAFETY: GFNI was detected.
        Self(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(Self::splat(OWN_BITS).0, matrix.0) })
    }

    #[inline(always)]
    fn bytes_where(bits: u64, byte: u8) -> Self {
        // SAFETY: AVX-512BW was detected.
        Self(unsafe { _mm512_maskz_set1_epi8(bits, byte.cast_signed()) })
    }

    #[inline(always)]
    fn write_places(bits: u64, out: &mut [u8; 64]) {
        let places: [u8; 64] = from_fn(|place| place as u8);
        *out = Self(cast(places)).compress(bits).to_bytes();
    }

    #[inline(always)]
    fn pack(vectors: [Self; 8], out: &mut Vec<u8>) {
        let kept = kept_bytes(&vectors);
        let kept_words = !Self::load(&kept).zero_bytes();

        out.reserve(LONGEST);
        out.extend_from_slice(&kept_words.to_le_bytes());
        let mut length = out.len();
        let start = out.as_mut_ptr();

        let [a, b, c, d, e, f, g, h] = vectors;
        let all = [Self::load(&kept), a, b, c, d, e, f, g, h];
        for (nth, vector) in all.into_iter().enumerate() {
            let kept = if nth == 0 {
                kept_words
            } else {
                kept.0[nth - 1]
            };
            // SAFETY: AVX-512F was detected. Each of the nine rounds writes 64 bytes, and steps on
            // by at most that, so all stay within what was reserved.
            unsafe { _mm512_storeu_si512(start.add(length).cast(), vector.compress(kept).0) };
            length += kept.count_ones() as usize;
        }
        // SAFETY: every byte up to `length` has been written.
        unsafe { out.set_len(length) };
    }

    #[inline(always)]
    fn unpack(packed: &mut &[u8]) -> [Self; 8] {
        let kept_words = word_at(packed, 0);
        let mut rest = &packed[8..];
        let kept = Self::take_expanded(&mut rest, kept_words).lanes();

        let mut vectors = [Self::zero(); 8];
        for (vector, kept) in vectors.iter_mut().zip(kept.0) {
            *vector = Self::take_expanded(&mut rest, kept);
        }
        *packed = rest;
        vectors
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
