//! From bitmaps to columns: the kernels that keep one value for each chosen cell.

use arrow_buffer::{BooleanBuffer, Buffer};
use endlab_simd::{Simd, Vector};
use endlab_solver::Bitmap;

/// For each byte, the places of its set bits, packed from the lowest byte up.
const SET_BITS: [u64; 256] = byte_table(true);
/// For each byte, its bits spread out, one to a byte.
const SPREAD: [u64; 256] = byte_table(false);

const fn byte_table(packed_places: bool) -> [u64; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 != 0 {
            let earlier = (byte & ((1usize << bit) - 1)).count_ones();
            table[byte] |= if packed_places {
                (bit as u64) << (8 * earlier)
            } else {
                1 << (8 * bit)
            };
        }
        index += 1;
    }
    table
}

/// The bytes past the end of a column that the kernels may write.
pub const SLACK: usize = 64;

/// Writes the square of the man on the bit axis for each chosen cell.
#[inline(always)]
pub fn bit_squares<V: Vector>(_: Simd<V>, chosen: &Bitmap, mut out: &mut [u8]) {
    for &word in bytemuck::cast_slice::<_, u64>(chosen)
        .iter()
        .filter(|&&word| word != 0)
    {
        let Some(window) = out.first_chunk_mut::<72>() else {
            return;
        };
        let mut filled = 0;
        for (rank, byte) in word.to_le_bytes().into_iter().enumerate() {
            let squares = SET_BITS[usize::from(byte)] + 0x0808_0808_0808_0808 * rank as u64;
            window[filled & 63..][..8].copy_from_slice(&squares.to_le_bytes());
            filled += byte.count_ones() as usize;
        }
        out = &mut out[filled..];
    }
}

/// Writes the square of the man on the word axis for each chosen cell.
#[inline(always)]
pub fn word_squares<V: Vector>(_: Simd<V>, chosen: &Bitmap, out: &mut [u8]) {
    let mut filled = 0;
    for (index, word) in bytemuck::cast_slice::<_, u64>(chosen).iter().enumerate() {
        out[filled..][..SLACK].fill(index as u8 & 63);
        filled += word.count_ones() as usize;
    }
}

/// How many cells each block has.
#[inline(always)]
pub fn cell_counts<V: Vector>(_: Simd<V>, chosen: &Bitmap) -> Vec<usize> {
    let mut counts = vec![0; chosen.len()];
    for (count, block) in counts.iter_mut().zip(chosen.iter()) {
        *count = block
            .words()
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum();
    }
    counts
}

/// The bits of some planes in the chosen cells, one after another.
#[inline(always)]
pub fn chosen_bits<V: Vector>(
    _: Simd<V>,
    planes: &[(&Bitmap, &Bitmap)],
    rows: usize,
) -> BooleanBuffer {
    let mut words = vec![0u64; rows / 64 + 2];
    let (mut filled, mut pending) = (0, 0);
    for (plane, chosen) in planes {
        for (row, chosen) in chosen.iter().enumerate() {
            for (&word, &mask) in plane.block(row).words().iter().zip(chosen.words()) {
                let (bits, offset) = (V::extract_bits(word, mask), filled % 64);
                pending |= bits << offset;
                words[filled / 64] = pending.to_le();
                let count = mask.count_ones() as usize;
                pending = if offset + count >= 64 {
                    bits >> 1 >> (63 - offset)
                } else {
                    pending
                };
                filled += count;
            }
        }
    }
    words[filled / 64] = pending.to_le();
    BooleanBuffer::new(Buffer::from_vec(words), 0, rows)
}

/// One byte for each row, whose bits come from the planes, lowest first.
pub fn numbers(planes: &[BooleanBuffer], rows: usize) -> Buffer {
    let mut groups = vec![0u64; rows.div_ceil(8)];
    for (bit, plane) in planes.iter().enumerate() {
        groups
            .iter_mut()
            .zip(plane.values())
            .for_each(|(group, &byte)| *group |= (SPREAD[usize::from(byte)] << bit).to_le());
    }
    Buffer::from_vec(groups).slice_with_length(0, rows)
}
