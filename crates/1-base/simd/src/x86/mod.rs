//! AVX2 and AVX-512 behind [`Vector`](crate::Vector).
//!
//! Nearly every intrinsic here is `unsafe` only because a processor might lack its
//! instruction. Outside this crate these vector types are reached only through a
//! [`Simd`](crate::Simd) token, and only `detect` gives one. So wherever their methods run, the
//! features listed with `requires_features!` were detected, and each `SAFETY` comment names the one
//! that it needs.

#![allow(unsafe_code)]

/// Gives a vector type `detect` and `enable`. One list serves both, so that they cannot disagree.
macro_rules! requires_features {
    ($vector:ident: $($feature:tt),*) => {
        impl $vector {
            /// The token, if this processor has all the features.
            pub(crate) fn detect() -> Option<Simd<Self>> {
                let is_detected = $(is_x86_feature_detected!($feature))&&*;
                is_detected.then(Simd::vouch)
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

                // SAFETY: `self` is the proof that these features were detected.
                unsafe { enabled(work) }
            }
        }
    };
}

pub mod avx2;
pub mod avx512;

/// The byte shuffle that reverses each word. A shuffle works within each 16 bytes of a register.
const REVERSED_WORDS: [u8; 16] = [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8];
