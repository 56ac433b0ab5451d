//! The proof, carried in a type, that an instruction set may be used.

use std::marker::PhantomData;

/// Proof that this processor runs the vector type `V`.
///
/// Only detection makes one, and the vector types cannot be named outside this crate, so no other
/// road leads to their instructions.
#[derive(Clone, Copy)]
pub struct Simd<V>(PhantomData<V>);

impl<V> Simd<V> {
    /// The caller vouches that this processor runs `V`. The vectors' `unsafe` blocks rest on that.
    pub(crate) const fn vouch() -> Self {
        Self(PhantomData)
    }
}
