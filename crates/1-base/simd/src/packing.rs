//! Eight vectors in few bytes, by leaving out the bytes that are zero.
//!
//! ```text
//!   8 bytes       a bit for each word that is not zero
//!   1 byte each   for each such word, a bit for each byte that is not zero
//!   the rest      those bytes
//! ```
//!
//! A general compressor would do better, but takes longer than the solver does. The functions here
//! go word by word, for the processors that have no instruction to pack a whole vector.

use bytemuck::{cast, cast_mut};

use crate::tables::BYTES_OF_BITS;
use crate::vector::{Lanes, Vector};

/// Bytes are moved eight at a time, so this many must follow the last packed vectors.
pub const PACKING_SLACK: usize = 8;

/// The most bytes that eight packed vectors take.
pub(crate) const LONGEST: usize = 8 + 64 + 8 * size_of::<Lanes>();

/// A byte for each word of the vectors, with a bit for each of its bytes that is not zero.
#[inline(always)]
pub(crate) fn kept_bytes<V: Vector>(vectors: &[V; 8]) -> Lanes {
    let mut kept = Lanes::default();
    for (kept, vector) in kept.0.iter_mut().zip(vectors) {
        *kept = !vector.zero_bytes();
    }
    kept
}

#[inline(always)]
pub(crate) fn pack_by_words<V: Vector>(vectors: [V; 8], out: &mut Vec<u8>) {
    let mut lanes = [Lanes::default(); 8];
    for (lanes, vector) in lanes.iter_mut().zip(vectors) {
        *lanes = vector.lanes();
    }
    let words: [u64; 64] = cast(lanes);

    let kept = kept_bytes(&vectors);
    let mut kept_words = !V::load(&kept).zero_bytes();
    let kept: [u8; 64] = cast(kept);

    let mut packed = [0; LONGEST + PACKING_SLACK];
    packed[..8].copy_from_slice(&kept_words.to_le_bytes());
    let word_count = kept_words.count_ones() as usize;
    let mut length = 8 + word_count;

    for nth in 0..word_count {
        let word = take_lowest(&mut kept_words);
        let bytes = V::extract_bits(words[word], BYTES_OF_BITS[usize::from(kept[word])]);

        packed[8 + nth] = kept[word];
        packed[length..length + 8].copy_from_slice(&bytes.to_le_bytes());
        length += kept[word].count_ones() as usize;
    }
    out.extend_from_slice(&packed[..length]);
}

#[inline(always)]
pub(crate) fn unpack_by_words<V: Vector>(packed: &mut &[u8]) -> [V; 8] {
    let bytes = *packed;
    let mut kept_words = word_at(bytes, 0);
    let mut length = 8 + kept_words.count_ones() as usize;

    let mut lanes = [Lanes::default(); 8];
    let words: &mut [u64; 64] = cast_mut(&mut lanes);
    for &kept in &bytes[8..length] {
        let places = BYTES_OF_BITS[usize::from(kept)];
        words[take_lowest(&mut kept_words)] = V::deposit_bits(word_at(bytes, length), places);
        length += kept.count_ones() as usize;
    }
    *packed = &bytes[length..];

    let mut vectors = [V::zero(); 8];
    for (vector, lanes) in vectors.iter_mut().zip(&lanes) {
        *vector = V::load(lanes);
    }
    vectors
}

/// Clears the lowest set bit, of which there must be one, and gives its place.
#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    // The remainder changes nothing, and spares the caller a bounds check.
    let lowest = bits.trailing_zeros() as usize % 64;
    *bits &= bits.wrapping_sub(1);
    lowest
}

#[inline(always)]
pub(crate) fn word_at(bytes: &[u8], start: usize) -> u64 {
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[start..start + 8]);
    u64::from_le_bytes(word)
}
