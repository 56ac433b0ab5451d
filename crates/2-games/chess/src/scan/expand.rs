//! From bitmaps to columns: the kernels that keep one value for each chosen placement.
//!
//! ```text
//!   bit of the word    0  1  2  3  4  5  6  7
//!   chosen             0  1  1  0  0  1  0  1
//!   a plane            ?  1  0  ?  ?  0  ?  1
//!
//!   chosen_bits        1 0 0 1
//!   bit_man_squares    1 2 5 7
//!   word_man_squares   w w w w          w is the word's place in its block
//! ```
//!
//! They write in pieces of a fixed size, and step on by only as much as was meant. The next piece
//! overwrites the rest, which is quicker than any branch.

use arrow_buffer::{BooleanBuffer, Buffer};
use endlab_simd::{Isa, Simd, Vector, dispatch};
use endlab_solver::{Bitmap, BlockIndex, Few, Square};

/// The room past the end of a column that the kernels need: a word's squares.
pub const SLACK: usize = 64;

/// Writes the square of the bit man for each chosen placement.
#[inline(always)]
pub fn bit_man_squares<V: Vector>(_: Simd<V>, chosen: &Bitmap, mut out: &mut [Square]) {
    for &word in chosen.words().iter().filter(|&&word| word != 0) {
        let window = out.first_chunk_mut().expect("a column has slack");
        V::write_places(word, window);
        out = &mut out[word.count_ones() as usize..];
    }
}

/// Writes the square of the word man for each chosen placement.
#[inline(always)]
pub fn word_man_squares<V: Vector>(_: Simd<V>, chosen: &Bitmap, out: &mut [Square]) {
    let mut filled = 0;
    for (index, word) in chosen.words().iter().enumerate() {
        out[filled..][..64].fill((index % 64) as Square);
        filled += word.count_ones() as usize;
    }
}

/// How many placements are chosen in each block. It is a kernel for the sake of `popcnt`.
#[inline(always)]
pub fn count_by_block<V: Vector>(_: Simd<V>, chosen: &Bitmap) -> Vec<usize> {
    let mut counts = vec![0; chosen.len()];
    for (count, block) in counts.iter_mut().zip(chosen.iter()) {
        *count = block.count();
    }
    counts
}

/// A plane, and the placements whose bits are wanted from it.
pub struct MaskedPlane<'a> {
    /// The plane's bits, which may be unwritten.
    pub bits: &'a Bitmap,
    pub chosen: &'a Bitmap,
}

/// The chosen bits of some planes, one after another. There are `row_count` in all.
#[inline(always)]
pub fn chosen_bits<V: Vector>(
    _: Simd<V>,
    planes: &[MaskedPlane],
    row_count: usize,
) -> BooleanBuffer {
    let mut words = vec![0u64; row_count / 64 + 2];
    let mut filled = 0;
    // The word that is being filled. It is stored after every step, full or not.
    let mut current = 0;

    for plane in planes {
        for (block, chosen) in plane.chosen.iter().enumerate() {
            let block = plane.bits.block(BlockIndex(block));

            for (&word, &mask) in block.words().iter().zip(chosen.words()) {
                let bits = V::extract_bits(word, mask);
                let count = mask.count_ones() as usize;
                let offset = filled % 64;

                current |= bits << offset;
                words[filled / 64] = current.to_le();
                if offset + count >= 64 {
                    // What did not fit starts the next word. One shift by 64 would overflow.
                    current = bits >> 1 >> (63 - offset);
                }
                filled += count;
            }
        }
    }

    words[filled / 64] = current.to_le();
    BooleanBuffer::new(Buffer::from_vec(words), 0, row_count)
}

/// One byte for each row, whose bits come from up to eight planes, lowest first.
pub fn numbers(planes: &[BooleanBuffer], row_count: usize) -> Buffer {
    let mut numbers = vec![0_u8; row_count.next_multiple_of(64)];
    dispatch!(Isa::current(), spell_out(planes, &mut numbers));
    Buffer::from_vec(numbers).slice_with_length(0, row_count)
}

#[inline(always)]
fn spell_out<V: Vector>(_: Simd<V>, planes: &[BooleanBuffer], numbers: &mut [u8]) {
    let planes: Few<_> = planes.iter().map(BooleanBuffer::values).collect();

    for (word, numbers) in numbers.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut bytes = V::zero();
        for (bit, plane) in planes.iter().enumerate() {
            bytes = bytes | V::bytes_where(word_at(plane, word), 1 << bit);
        }
        *numbers = bytes.to_bytes();
    }
}

/// The last word of some bits may lack a few bytes.
#[inline(always)]
fn word_at(bits: &[u8], word: usize) -> u64 {
    let rest = &bits[8 * word..];
    match rest.first_chunk() {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => rest
            .iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use endlab_solver::Placement;

    use super::*;

    fn random_bitmap(seed: u64) -> Bitmap {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bitmap = Bitmap::zeroed(2);
        for word in bitmap.words_mut() {
            *word = [0, u64::MAX, random.u64(..)][random.usize(..3)];
        }
        bitmap
    }

    #[test]
    fn the_kernels_agree_with_a_loop_over_the_placements() {
        let chosen = &random_bitmap(1);
        let bits = &random_bitmap(2);
        let all = (0..2 * Placement::PER_BLOCK).map(Placement);
        let rows: Vec<_> = all.filter(|&placement| chosen.bit(placement)).collect();

        for isa in Isa::available() {
            let mut bit_man = vec![0; rows.len() + SLACK];
            let mut word_man = bit_man.clone();
            dispatch!(isa, bit_man_squares(chosen, &mut bit_man));
            dispatch!(isa, word_man_squares(chosen, &mut word_man));
            let found = dispatch!(
                isa,
                chosen_bits(&[MaskedPlane { bits, chosen }], rows.len())
            );

            for (row, &placement) in rows.iter().enumerate() {
                assert_eq!(usize::from(bit_man[row]), placement.0 % 64);
                assert_eq!(usize::from(word_man[row]), placement.0 / 64 % 64);
                assert_eq!(found.value(row), bits.bit(placement));
            }
        }
    }

    #[test]
    fn planes_are_the_bits_of_numbers() {
        let plane = |bit: u8| (0..11u8).map(|number| number >> bit & 1 != 0).collect();

        let found = numbers(&[0, 1, 2, 3].map(plane), 11);

        assert!(found.iter().copied().eq(0..11));
    }
}
