//! AVX2 and AVX-512 behind [`Vector`].
//!
//! Every `unsafe` block here calls an instruction that the processor might lack. These types are reached only
//! through a [`Simd`] token, which exists only after `is_detected` has said that it has them.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::{Lanes, Simd, Vector};

/// Byte shuffles, for each 16 bytes: the one that reverses each word, and the table that reverses a nibble.
const REVERSED_WORDS: [u8; 16] = [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8];
const REVERSED_NIBBLES: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

#[derive(Clone, Copy)]
pub struct Avx2(__m256i, __m256i);

#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

macro_rules! features {
    ($vector:ident: $($feature:tt),*) => {
        impl $vector {
            pub(crate) fn is_detected() -> bool {
                $(is_x86_feature_detected!($feature))&&*
            }
        }

        impl Simd<$vector> {
            /// Runs an `#[inline(always)]` closure compiled for this instruction set.
            #[inline(always)]
            pub fn enable<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])*
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                unsafe { enabled(work) }
            }
        }
    };
}
features!(Avx2: "avx2", "bmi1", "bmi2", "popcnt", "lzcnt");
features!(Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx2", "bmi1", "bmi2", "popcnt", "lzcnt");

macro_rules! operators {
    ($($operator:ident $method:ident $avx2:ident $avx512:ident),*) => {$(
        impl $operator for Avx2 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                unsafe { Self($avx2(self.0, other.0), $avx2(self.1, other.1)) }
            }
        }

        impl $operator for Avx512 {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                unsafe { Self($avx512(self.0, other.0)) }
            }
        }
    )*};
}
operators!(
    BitAnd bitand _mm256_and_si256 _mm512_and_si512,
    BitOr bitor _mm256_or_si256 _mm512_or_si512,
    BitXor bitxor _mm256_xor_si256 _mm512_xor_si512
);

impl Avx2 {
    #[inline(always)]
    fn shuffle_bytes(self, indices: Self) -> Self {
        unsafe {
            Self(
                _mm256_shuffle_epi8(self.0, indices.0),
                _mm256_shuffle_epi8(self.1, indices.1),
            )
        }
    }

    #[inline(always)]
    fn repeat(bytes: [u8; 16]) -> Self {
        Self::load(&cast([bytes; 4]))
    }
}

#[inline(always)]
fn transpose_4x4(a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> [__m256i; 4] {
    unsafe {
        let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        [
            _mm256_permute2x128_si256::<0x20>(ab_even, cd_even),
            _mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd),
            _mm256_permute2x128_si256::<0x31>(ab_even, cd_even),
            _mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd),
        ]
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        let [low, high]: [__m256i; 2] = cast(*lanes);
        Self(low, high)
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast([self.0, self.1])
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        let half = unsafe { _mm256_set1_epi64x(word as i64) };
        Self(half, half)
    }

    #[inline(always)]
    fn from_lane_bits(bits: u8) -> Self {
        let own_bit = Self::load(&Lanes([1, 2, 4, 8, 16, 32, 64, 128]));
        let set = Self::splat(bits.into()) & own_bit;
        unsafe {
            Self(
                _mm256_cmpeq_epi64(set.0, own_bit.0),
                _mm256_cmpeq_epi64(set.1, own_bit.1),
            )
        }
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        unsafe {
            (_mm256_movemask_pd(_mm256_castsi256_pd(self.0))
                | _mm256_movemask_pd(_mm256_castsi256_pd(self.1)) << 4) as u8
        }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        unsafe {
            Self(
                _mm256_andnot_si256(other.0, self.0),
                _mm256_andnot_si256(other.1, self.1),
            )
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        unsafe {
            let any = _mm256_or_si256(self.0, self.1);
            _mm256_testz_si256(any, any) == 1
        }
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        let count = Self::splat(by.unsigned_abs().into()).0;
        unsafe {
            if by >= 0 {
                Self(
                    _mm256_sllv_epi64(self.0, count),
                    _mm256_sllv_epi64(self.1, count),
                )
            } else {
                Self(
                    _mm256_srlv_epi64(self.0, count),
                    _mm256_srlv_epi64(self.1, count),
                )
            }
        }
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        let Self(low, high) = self;
        unsafe {
            // Lanes -2 to 1, 2 to 5 and 6 to 9, with zeros outside the vector.
            let below = _mm256_permute2x128_si256::<0x08>(low, low);
            let middle = _mm256_permute2x128_si256::<0x21>(low, high);
            let above = _mm256_permute2x128_si256::<0x81>(high, high);
            match by {
                2 => Self(below, middle),
                1 => Self(
                    _mm256_alignr_epi8::<8>(low, below),
                    _mm256_alignr_epi8::<8>(high, middle),
                ),
                -1 => Self(
                    _mm256_alignr_epi8::<8>(middle, low),
                    _mm256_alignr_epi8::<8>(above, high),
                ),
                -2 => Self(middle, above),
                _ => self,
            }
        }
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        unsafe {
            Self(
                _mm256_permute4x64_epi64::<0x1b>(self.1),
                _mm256_permute4x64_epi64::<0x1b>(self.0),
            )
        }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.shuffle_bytes(Self::repeat(REVERSED_WORDS))
    }

    #[inline(always)]
    fn reverse_bits_in_bytes(self) -> Self {
        let (table, low) = (Self::repeat(REVERSED_NIBBLES), Self::splat(LOW_NIBBLES));
        table.shift(4).shuffle_bytes(self & low) | table.shuffle_bytes(self.shift(-4) & low)
    }

    #[inline(always)]
    fn extract_bits(word: u64, mask: u64) -> u64 {
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        unsafe {
            Self(
                _mm256_add_epi8(self.0, other.0),
                _mm256_add_epi8(self.1, other.1),
            )
        }
    }

    #[inline(always)]
    fn negative_bytes(self) -> u64 {
        unsafe { cast([_mm256_movemask_epi8(self.0), _mm256_movemask_epi8(self.1)]) }
    }

    #[inline(always)]
    fn zero_bytes(self) -> u64 {
        let zero = Self::zero().0;
        unsafe {
            Self(
                _mm256_cmpeq_epi8(self.0, zero),
                _mm256_cmpeq_epi8(self.1, zero),
            )
            .negative_bytes()
        }
    }

    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let (p, q) = (
            transpose_4x4(a.0, b.0, c.0, d.0),
            transpose_4x4(e.0, f.0, g.0, h.0),
        );
        let (r, s) = (
            transpose_4x4(a.1, b.1, c.1, d.1),
            transpose_4x4(e.1, f.1, g.1, h.1),
        );
        let mut columns = [a; 8];
        for i in 0..4 {
            columns[i] = Self(p[i], q[i]);
            columns[i + 4] = Self(r[i], s[i]);
        }
        columns
    }
}

impl Avx512 {
    /// Lane `i` is lane `indices[i]` of `self` followed by `other`.
    #[inline(always)]
    fn pick(self, other: Self, indices: [u64; 8]) -> Self {
        unsafe { Self(_mm512_permutex2var_epi64(self.0, cast(indices), other.0)) }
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
        unsafe { Self(_mm512_set1_epi64(word as i64)) }
    }

    #[inline(always)]
    fn from_lane_bits(bits: u8) -> Self {
        unsafe { Self(_mm512_movm_epi64(bits)) }
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        unsafe { _mm512_movepi64_mask(self.0) }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        unsafe { Self(_mm512_andnot_si512(other.0, self.0)) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        let count = Self::splat(by.unsigned_abs().into()).0;
        unsafe {
            Self(if by >= 0 {
                _mm512_sllv_epi64(self.0, count)
            } else {
                _mm512_srlv_epi64(self.0, count)
            })
        }
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        // An index that runs off either end wraps into the eight zero lanes.
        self.pick(
            Self::zero(),
            std::array::from_fn(|lane| (lane as i32 - by) as u64 & 15),
        )
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        self.pick(self, [7, 6, 5, 4, 3, 2, 1, 0])
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        unsafe { Self(_mm512_shuffle_epi8(self.0, cast([REVERSED_WORDS; 4]))) }
    }

    #[inline(always)]
    fn extract_bits(word: u64, mask: u64) -> u64 {
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn add_bytes(self, other: Self) -> Self {
        unsafe { Self(_mm512_add_epi8(self.0, other.0)) }
    }

    #[inline(always)]
    fn negative_bytes(self) -> u64 {
        unsafe { _mm512_movepi8_mask(self.0) }
    }

    #[inline(always)]
    fn zero_bytes(self) -> u64 {
        unsafe { _mm512_testn_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn transpose(mut rows: [Self; 8]) -> [Self; 8] {
        // Three perfect shuffles of 64 words rotate their six index bits by three.
        for _ in 0..3 {
            let before = rows;
            for i in 0..4 {
                rows[2 * i] = before[i].pick(before[i + 4], [0, 8, 1, 9, 2, 10, 3, 11]);
                rows[2 * i + 1] = before[i].pick(before[i + 4], [4, 12, 5, 13, 6, 14, 7, 15]);
            }
        }
        rows
    }
}
