//! A block in few bytes, by leaving out those that are zero.
//!
//! ```text
//!   8 bytes       a bit for each word that is not zero
//!   1 byte each   for each such word, a bit for each byte that is not zero
//!   the rest      those bytes
//! ```
//!
//! A general compressor would do better, but takes longer than the solver does.

use endlab_simd::{Lanes, Vector};

use crate::geometry::squares::ones;
use crate::kernels::bitmap::Block;
use crate::kernels::tile::Tile;

/// Bytes are moved eight at a time, so this many must follow the last packed block.
pub const SLACK: usize = 8;

const LONGEST: usize = 8 + 64 + size_of::<Block>();

/// For each byte, a word whose bytes are all ones where that has a bit.
static BYTES_OF_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (0xff * (bits & 1)) as u64;
        bits += 1;
    }
    table
};

/// Appends a block to `out`.
#[inline(always)]
pub fn pack<V: Vector>(placements: Tile<V>, out: &mut Vec<u8>) {
    let block = placements.to_block();
    let mut kept = Lanes::default();
    for (kept, vector) in kept.0.iter_mut().zip(placements.0) {
        *kept = !vector.zero_bytes();
    }
    let kept_words = !V::load(&kept).zero_bytes();
    let kept_bytes = kept.0.map(u64::to_le_bytes);

    let mut packed = [0; LONGEST + SLACK];
    packed[..8].copy_from_slice(&kept_words.to_le_bytes());
    let mut length = 8 + kept_words.count_ones() as usize;

    for (nth, word) in ones(kept_words).enumerate() {
        let kept = kept_bytes.as_flattened()[word];
        let bytes = V::extract_bits(block.words()[word], BYTES_OF_BITS[usize::from(kept)]);

        packed[8 + nth] = kept;
        packed[length..length + 8].copy_from_slice(&bytes.to_le_bytes());
        length += kept.count_ones() as usize;
    }
    out.extend_from_slice(&packed[..length]);
}

/// Takes a block from the start of `packed`.
#[inline(always)]
pub fn unpack<V: Vector>(packed: &mut &[u8]) -> Tile<V> {
    let bytes = *packed;
    let kept_words = word_at(bytes, 0);
    let mut length = 8 + kept_words.count_ones() as usize;

    let mut block = Block::EMPTY;
    for (word, &kept) in ones(kept_words).zip(&bytes[8..length]) {
        let places = BYTES_OF_BITS[usize::from(kept)];
        block.words_mut()[word] = V::deposit_bits(word_at(bytes, length), places);
        length += kept.count_ones() as usize;
    }

    *packed = &bytes[length..];
    Tile::load(&block)
}

#[inline(always)]
fn word_at(bytes: &[u8], start: usize) -> u64 {
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[start..start + 8]);
    u64::from_le_bytes(word)
}

#[cfg(test)]
mod tests {
    use endlab_simd::{Isa, Simd, dispatch};

    use super::*;

    #[inline(always)]
    fn round_trip<V: Vector>(_: Simd<V>, block: &Block) -> usize {
        let mut bytes = Vec::new();
        pack(Tile::<V>::load(block), &mut bytes);
        let length = bytes.len();
        bytes.extend([0xff; SLACK]);

        let mut rest = &bytes[..];
        assert_eq!(unpack::<V>(&mut rest).to_block(), *block);
        assert_eq!(rest.len(), SLACK);
        length
    }

    #[test]
    fn a_block_comes_back_from_as_many_bytes_as_it_needs() {
        let mut two_bytes = Block::EMPTY;
        two_bytes.words_mut()[41] = 0x0300_0000_0080_0000;
        let full = Block::from_words([u64::MAX; 64]);

        for isa in Isa::available() {
            assert_eq!(dispatch!(isa, round_trip(&Block::EMPTY)), 8);
            assert_eq!(dispatch!(isa, round_trip(&two_bytes)), 8 + 1 + 2);
            assert_eq!(dispatch!(isa, round_trip(&full)), LONGEST);
        }
    }
}
