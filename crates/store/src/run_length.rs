//! Parquet's hybrid of runs and packed values.
//!
//! Dictionary indices are always packed as whole bytes. That wastes bits before compression and saves many after
//! it, since zstd finds repeats only on byte bounds, and the rows of a table repeat all the time.

use arrow_buffer::BooleanBuffer;

/// A shorter run stays among the packed values, where it does not break up a repeat.
const SHORTEST_RUN: usize = 32;

fn push_varint(out: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn push_run(out: &mut Vec<u8>, value: u8, length: usize) {
    push_varint(out, length << 1);
    out.push(value);
}

fn push_packed(out: &mut Vec<u8>, values: &[u8]) {
    if !values.is_empty() {
        push_varint(out, values.len().div_ceil(8) << 1 | 1);
        out.extend_from_slice(values);
        out.resize(
            out.len() + values.len().next_multiple_of(8) - values.len(),
            0,
        );
    }
}

/// How many bytes at the start equal the first.
#[inline]
fn run_length(values: &[u8]) -> usize {
    let repeated = u64::from_le_bytes([values[0]; 8]);
    let (words, rest) = values.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let differing = u64::from_le_bytes(word) ^ repeated;
        if differing != 0 {
            return 8 * index + differing.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|&&value| value == values[0]).count()
}

/// Appends dictionary indices, after their bit width.
pub fn push_indices(out: &mut Vec<u8>, indices: &[u8]) {
    out.push(8);
    let (mut packed_from, mut at) = (0, 0);
    while at + SHORTEST_RUN <= indices.len() {
        let length = if indices[at] == indices[at + SHORTEST_RUN - 1] {
            run_length(&indices[at..])
        } else {
            0
        };
        if length >= SHORTEST_RUN {
            push_packed(out, &indices[packed_from..at]);
            push_run(out, indices[at], length);
            at += length;
            packed_from = at;
        } else {
            // Packed values come in eights.
            at += 8;
        }
    }
    push_packed(out, &indices[packed_from..]);
}

/// Appends the definition levels, which say where a column is not NULL, after their length.
pub fn push_levels(out: &mut Vec<u8>, valid: &BooleanBuffer) {
    let mut levels = Vec::new();
    if valid.count_set_bits() == valid.len() {
        push_run(&mut levels, 1, valid.len());
    } else {
        push_varint(&mut levels, valid.len().div_ceil(8) << 1 | 1);
        levels.extend_from_slice(&valid.values()[..valid.len().div_ceil(8)]);
    }
    // A page that is too long for this length is refused as a whole.
    out.extend((levels.len() as u32).to_le_bytes());
    out.extend(levels);
}

fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(8).position(|&byte| byte < 0x80)? + 1;
    let digits = bytes.split_off(..length)?;
    let value = digits
        .iter()
        .rev()
        .fold(0, |value: u64, &byte| value << 7 | u64::from(byte & 0x7f));
    value.try_into().ok()
}

/// How often each index is among the first `count` that [`push_indices`] wrote; `None` if it did not write them.
pub fn count_indices(page: &[u8], count: usize) -> Option<[u64; 256]> {
    let mut bytes = page.strip_prefix(&[8])?;
    let mut counts = [0; 256];
    let mut left = count;

    while left > 0 {
        let header = take_varint(&mut bytes)?;
        if header & 1 == 0 {
            let length = left.min(header >> 1);
            counts[usize::from(*bytes.split_off_first()?)] += length as u64;
            left -= length;
        } else {
            let padded = bytes.split_off(..(header >> 1).checked_mul(8)?)?;
            let packed = &padded[..left.min(padded.len())];
            packed
                .iter()
                .for_each(|&index| counts[usize::from(index)] += 1);
            left -= packed.len();
        }
    }

    Some(counts)
}
