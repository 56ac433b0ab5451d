//! The vector as two 256-bit registers.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::cast;

use crate::token::Simd;
use crate::vector::{Lanes, Vector};
use crate::x86::REVERSED_WORDS;

/// Entry `n` is the nibble `n` with its bits reversed.
const REVERSED_NIBBLES: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

// For `_mm256_permute2x128_si256`, which makes a register of two pairs of lanes. These say which
// pair comes of its first argument, and which of its second.
const LOW_PAIRS: i32 = 0x20;
const HIGH_PAIRS: i32 = 0x31;
const HIGH_THEN_LOW_PAIR: i32 = 0x21;
const ZEROS_THEN_LOW_PAIR: i32 = 0x08;
const HIGH_PAIR_THEN_ZEROS: i32 = 0x81;

/// The argument of `_mm256_permute4x64_epi64` that picks lanes 3, 2, 1, 0.
const REVERSED_LANES: i32 = 0b00_01_10_11;

/// A vector for processors with AVX2.
#[derive(Clone, Copy)]
pub struct Avx2 {
    /// Lanes 0 to 3.
    low: __m256i,
    /// Lanes 4 to 7.
    high: __m256i,
}

requires_features!(Avx2: "avx2", "bmi1", "bmi2", "popcnt", "lzcnt");

/// Applies an AVX2 intrinsic to the low halves of two vectors, and to their high halves.
macro_rules! on_both_halves {
    ($intrinsic:expr, $first:expr, $second:expr) => {{
        let first: Avx2 = $first;
        let second: Avx2 = $second;

        // SAFETY: AVX2 was detected.
        unsafe {
            Avx2 {
                low: $intrinsic(first.low, second.low),
                high: $intrinsic(first.high, second.high),
            }
        }
    }};
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                on_both_halves!($intrinsic, self, other)
            }
        }
    };
}
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Avx2 {
    /// A vector of 16 bytes, repeated four times.
    #[inline(always)]
    fn repeat(bytes: [u8; 16]) -> Self {
        Self::load(&cast([bytes; 4]))
    }

    /// Within each 16 bytes, byte `i` is byte `indices[i]` of `self`.
    #[inline(always)]
    fn shuffle_bytes(self, indices: Self) -> Self {
        on_both_halves!(_mm256_shuffle_epi8, self, indices)
    }

    /// For each pair of lanes, takes the second lane of `self` and then the first lane of `next`.
    #[inline(always)]
    fn straddle(self, next: Self) -> Self {
        on_both_halves!(_mm256_alignr_epi8::<8>, next, self)
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        let [low, high]: [__m256i; 2] = cast(*lanes);
        Self { low, high }
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast([self.low, self.high])
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        // SAFETY: AVX2 was detected.
        let low = unsafe { _mm256_set1_epi64x(word as i64) };
        Self { low, high: low }
    }

    #[inline(always)]
    fn from_lane_bits(bits: u8) -> Self {
        let own_bit = Self::load(&Lanes([1, 2, 4, 8, 16, 32, 64, 128]));
        let own_bit_if_set = Self::splat(bits.into()) & own_bit;
        on_both_halves!(_mm256_cmpeq_epi64, own_bit_if_set, own_bit)
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        // SAFETY: AVX2 was detected.
        unsafe {
            // A lane's top bit is its sign as a float.
            let low = _mm256_movemask_pd(_mm256_castsi256_pd(self.low));
            let high = _mm256_movemask_pd(_mm256_castsi256_pd(self.high));
            (low | high << 4) as u8
        }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // The instruction negates its first argument.
        on_both_halves!(_mm256_andnot_si256, other, self)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: AVX2 was detected.
        unsafe {
            let any = _mm256_or_si256(self.low, self.high);
            _mm256_testz_si256(any, any) == 1
        }
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        let distance = Self::splat(by.unsigned_abs().into());
        if by >= 0 {
            on_both_halves!(_mm256_sllv_epi64, self, distance)
        } else {
            on_both_halves!(_mm256_srlv_epi64, self, distance)
        }
    }

    #[inline(always)]
    fn shift_lanes(self, by: i32) -> Self {
        let Self { low, high } = self;

        // Lanes -2 to 1, 2 to 5 and 6 to 9, with zeros outside the vector.
        // SAFETY: AVX2 was detected.
        let [below, middle, above] = unsafe {
            [
                _mm256_permute2x128_si256::<ZEROS_THEN_LOW_PAIR>(low, low),
                _mm256_permute2x128_si256::<HIGH_THEN_LOW_PAIR>(low, high),
                _mm256_permute2x128_si256::<HIGH_PAIR_THEN_ZEROS>(high, high),
            ]
        };
        let up_two = Self {
            low: below,
            high: middle,
        };
        let down_two = Self {
            low: middle,
            high: above,
        };

        // A shift by one lies halfway between the vector and its shift by two.
        match by {
            2 => up_two,
            1 => up_two.straddle(self),
            -1 => self.straddle(down_two),
            -2 => down_two,
            _ => self,
        }
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        // SAFETY: AVX2 was detected.
        unsafe {
            Self {
                low: _mm256_permute4x64_epi64::<REVERSED_LANES>(self.high),
                high: _mm256_permute4x64_epi64::<REVERSED_LANES>(self.low),
            }
        }
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        self.shuffle_bytes(Self::repeat(REVERSED_WORDS))
    }

    /// Two look-ups, one for each nibble, take fewer instructions than three swaps.
    #[inline(always)]
    fn reverse_bits_in_bytes(self) -> Self {
        let reversed = Self::repeat(REVERSED_NIBBLES);
        let nibble = Self::splat(LOW_NIBBLES);

        let new_high_nibbles = reversed.shift(4).shuffle_bytes(self & nibble);
        let new_low_nibbles = reversed.shuffle_bytes(self.shift(-4) & nibble);
        new_high_nibbles | new_low_nibbles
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
        on_both_halves!(_mm256_add_epi8, self, other)
    }

    #[inline(always)]
    fn negative_bytes(self) -> u64 {
        let Self { low, high } = self;
        // SAFETY: AVX2 was detected.
        unsafe { cast([_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)]) }
    }

    #[inline(always)]
    fn zero_bytes(self) -> u64 {
        let all_ones_if_zero = on_both_halves!(_mm256_cmpeq_epi8, self, Self::zero());
        all_ones_if_zero.negative_bytes()
    }

    #[inline(always)]
    fn bytes_where(bits: u64, byte: u8) -> Self {
        // Each lane gets its own byte of the bits eight times, and keeps one bit of each copy.
        let lane_numbers = Self::load(&cast([0_u8, 1, 2, 3, 4, 5, 6, 7].map(|lane| [lane; 8])));
        let own_bit = Self::splat(0x8040_2010_0804_0201);
        let own_bit_if_set = Self::splat(bits).shuffle_bytes(lane_numbers) & own_bit;
        on_both_halves!(_mm256_cmpeq_epi8, own_bit_if_set, own_bit) & Self::repeat([byte; 16])
    }

    /// Each quarter of the 8 by 8 words is transposed, and two of the quarters change places.
    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let first_lows = transpose_quarter(a.low, b.low, c.low, d.low);
        let last_lows = transpose_quarter(e.low, f.low, g.low, h.low);
        let first_highs = transpose_quarter(a.high, b.high, c.high, d.high);
        let last_highs = transpose_quarter(e.high, f.high, g.high, h.high);

        let mut transposed = [a; 8];
        for i in 0..4 {
            transposed[i].low = first_lows[i];
            transposed[i].high = last_lows[i];
            transposed[i + 4].low = first_highs[i];
            transposed[i + 4].high = last_highs[i];
        }
        transposed
    }
}

/// Transposes 4 by 4 words.
#[inline(always)]
fn transpose_quarter(a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> [__m256i; 4] {
    // SAFETY: only `Avx2` calls this, so AVX2 was detected.
    unsafe {
        let ab_even = _mm256_unpacklo_epi64(a, b); // a0 b0 a2 b2
        let ab_odd = _mm256_unpackhi_epi64(a, b); // a1 b1 a3 b3
        let cd_even = _mm256_unpacklo_epi64(c, d);
        let cd_odd = _mm256_unpackhi_epi64(c, d);

        [
            _mm256_permute2x128_si256::<LOW_PAIRS>(ab_even, cd_even),
            _mm256_permute2x128_si256::<LOW_PAIRS>(ab_odd, cd_odd),
            _mm256_permute2x128_si256::<HIGH_PAIRS>(ab_even, cd_even),
            _mm256_permute2x128_si256::<HIGH_PAIRS>(ab_odd, cd_odd),
        ]
    }
}
