//! Which instruction set runs.

use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::portable::Portable;
#[cfg(target_arch = "x86_64")]
use crate::x86::{Avx2, Avx512};

/// The environment variable that forces an instruction set.
pub const ISA_VARIABLE: &str = "ENDLAB_SIMD";

/// Proof that this processor runs the vector type `V`. Only detection makes one, and the vector types cannot be
/// named outside this crate, so no other road leads to their instructions.
#[derive(Clone, Copy)]
pub struct Simd<V>(PhantomData<V>);

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub enum Isa {
    /// One register a vector.
    #[cfg(target_arch = "x86_64")]
    Avx512(Simd<Avx512>),
    /// Two registers a vector.
    #[cfg(target_arch = "x86_64")]
    Avx2(Simd<Avx2>),
    /// Plain words, for any processor.
    Portable(Simd<Portable>),
}

impl Isa {
    /// Every instruction set of this processor, fastest first.
    pub fn available() -> Vec<Self> {
        let mut found = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            if Avx512::is_detected() {
                found.push(Self::Avx512(Simd(PhantomData)));
            }
            if Avx2::is_detected() {
                found.push(Self::Avx2(Simd(PhantomData)));
            }
        }
        found.push(Self::Portable(Simd(PhantomData)));
        found
    }

    /// The instruction set that [`ISA_VARIABLE`] names, or else the fastest.
    pub fn from_environment() -> Result<Self, String> {
        let available = Self::available();
        let wanted = std::env::var(ISA_VARIABLE).unwrap_or_default();
        let found = available
            .iter()
            .find(|isa| wanted.is_empty() || wanted.eq_ignore_ascii_case(isa.name()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
            format!(
                "{ISA_VARIABLE} is `{wanted}`, but this processor offers only: {}",
                names.join(", ")
            )
        })
    }

    /// The instruction set of this process.
    pub fn current() -> Self {
        static CURRENT: OnceLock<Isa> = OnceLock::new();
        *CURRENT
            .get_or_init(|| Self::from_environment().unwrap_or(Self::Portable(Simd(PhantomData))))
    }

    /// The name that [`ISA_VARIABLE`] takes.
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            Self::Portable(_) => "portable",
        }
    }
}

/// Runs an `#[inline(always)]` closure compiled for AVX2, where the process uses at least that. Such loops wait on
/// memory, so a third copy for AVX-512 would cost build time and gain little.
#[inline(always)]
pub fn vectorise<R>(work: impl FnOnce() -> R) -> R {
    match Isa::current() {
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512(_) | Isa::Avx2(_) => Simd::<Avx2>(PhantomData).enable(work),
        Isa::Portable(_) => work(),
    }
}
