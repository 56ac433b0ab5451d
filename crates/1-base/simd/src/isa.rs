//! Which instruction set runs, and how code is compiled for it.

use std::sync::OnceLock;

#[cfg(target_arch = "aarch64")]
use crate::neon::Neon;
use crate::portable::Portable;
use crate::token::Simd;
#[cfg(target_arch = "x86_64")]
use crate::x86::{avx2::Avx2, avx512::Avx512};

/// The environment variable that forces an instruction set.
pub const ISA_VARIABLE: &str = "ENDLAB_SIMD";

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub enum Isa {
    /// One register a vector.
    #[cfg(target_arch = "x86_64")]
    Avx512(Simd<Avx512>),
    /// Two registers a vector.
    #[cfg(target_arch = "x86_64")]
    Avx2(Simd<Avx2>),
    /// Four registers a vector.
    #[cfg(target_arch = "aarch64")]
    Neon(Simd<Neon>),
    /// Plain words, for any processor.
    Portable(Simd<Portable>),
}

impl Isa {
    const PORTABLE: Self = Self::Portable(Simd::vouch());

    /// Every instruction set of this processor, fastest first.
    pub fn available() -> Vec<Self> {
        let mut found = Vec::new();

        #[cfg(target_arch = "x86_64")]
        {
            found.extend(Avx512::detect().map(Self::Avx512));
            found.extend(Avx2::detect().map(Self::Avx2));
        }

        #[cfg(target_arch = "aarch64")]
        found.extend([Self::Neon(Simd::vouch())]);

        found.push(Self::PORTABLE);
        found
    }

    /// The instruction set that [`ISA_VARIABLE`] names, or else the fastest. The error is a
    /// sentence for the user.
    pub fn from_environment() -> Result<Self, String> {
        Self::named(&std::env::var(ISA_VARIABLE).unwrap_or_default())
    }

    fn named(wanted: &str) -> Result<Self, String> {
        let available = Self::available();
        for &isa in &available {
            if wanted.is_empty() || wanted.eq_ignore_ascii_case(isa.name()) {
                return Ok(isa);
            }
        }

        let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
        Err(format!(
            "{ISA_VARIABLE} is `{wanted}`, but this processor offers only: {}",
            names.join(", ")
        ))
    }

    /// The instruction set of this process. It is the portable one if [`Self::from_environment`]
    /// fails, which a front end should have reported.
    pub fn current() -> Self {
        static CURRENT: OnceLock<Isa> = OnceLock::new();
        *CURRENT.get_or_init(|| Self::from_environment().unwrap_or(Self::PORTABLE))
    }

    /// The name that [`ISA_VARIABLE`] takes.
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
        }
    }
}

/// Calls `kernel(simd, arguments…)`, compiled for the given [`Isa`]. The [crate's doc](crate) has
/// an example.
#[macro_export]
macro_rules! dispatch {
    ($isa:expr, $kernel:ident($($argument:expr),* $(,)?)) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx512(simd) => {
                simd.enable(#[inline(always)] || $kernel(simd, $($argument),*))
            }
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx2(simd) => {
                simd.enable(#[inline(always)] || $kernel(simd, $($argument),*))
            }
            #[cfg(target_arch = "aarch64")]
            $crate::Isa::Neon(simd) => $kernel(simd, $($argument),*),
            $crate::Isa::Portable(simd) => $kernel(simd, $($argument),*),
        }
    };
}

/// Runs an `#[inline(always)]` closure compiled for AVX2, where the process uses at least that.
///
/// Such loops wait on memory, so a third copy for AVX-512 would cost build time and gain little. On
/// Arm, the compiler uses NEON unasked.
///
/// ```
/// let depths = [3_u8, 9, 4];
/// let longest = endlab_simd::vectorise(
///     #[inline(always)]
///     || depths.iter().copied().max(),
/// );
/// assert_eq!(longest, Some(9));
/// ```
#[inline(always)]
pub fn vectorise<R>(work: impl FnOnce() -> R) -> R {
    match Isa::current() {
        // The features that `Avx512` is detected by include all those of `Avx2`.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512(_) | Isa::Avx2(_) => Simd::<Avx2>::vouch().enable(work),
        _ => work(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_in_any_case_and_none_means_the_fastest() {
        assert_eq!(Isa::named("Portable").unwrap().name(), "portable");
        assert_eq!(Isa::named("").unwrap().name(), Isa::available()[0].name());
    }

    #[test]
    fn an_unknown_name_is_answered_with_those_on_offer() {
        let message = Isa::named("mmx").err().unwrap();

        assert!(message.starts_with("ENDLAB_SIMD is `mmx`"));
        assert!(message.ends_with("portable"));
    }
}
