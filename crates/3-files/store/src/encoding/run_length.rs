//! Parquet's hybrid of runs and packed values. The two may follow each other in any order:
//!
//! ```text
//! a run           varint(length << 1)        the value
//! packed values   varint(groups << 1 | 1)    the values, in groups of eight
//! ```
//!
//! Dictionary indices are always packed as whole bytes. That wastes bits before compression and
//! saves many after it, since zstd finds repeats only on byte bounds, and the rows of a table
//! repeat all the time.

use arrow_buffer::BooleanBuffer;

const BITS_PER_INDEX: u8 = 8;
/// The most entries that a dictionary can have.
pub const MOST_ENTRIES: usize = 1 << BITS_PER_INDEX;

/// Packed values come in groups of this many.
const GROUP: usize = 8;
/// The bit of a header that tells packed values from a run.
const PACKED: usize = 1;
/// A shorter run stays among the packed values, where it does not break up a repeat.
const SHORTEST_RUN: usize = 32;

/// A varint has seven bits to a byte, the lowest first. This bit says that more follow.
const CONTINUES: u8 = 0x80;
const LONGEST_VARINT: usize = 8;

/// Appends dictionary indices, after their bit width.
pub fn push_indices(out: &mut Vec<u8>, indices: &[u8]) {
    out.push(BITS_PER_INDEX);

    let mut written = 0;
    let mut at = 0;
    while let Some(next) = indices.get(at..at + SHORTEST_RUN) {
        if *next == [next[0]; SHORTEST_RUN] {
            let length = run_length(&indices[at..]);
            push_packed(out, &indices[written..at]);
            push_run(out, indices[at], length);
            at += length;
            written = at;
        } else {
            // Only the page's last group may be padded, so a run starts after whole groups.
            at += GROUP;
        }
    }

    push_packed(out, &indices[written..]);
}

/// Appends indices into a dictionary of any number of entries, in as many whole bytes as they need.
pub fn push_wide_indices(out: &mut Vec<u8>, indices: &[u32], entries: u32) {
    let bytes = entries.max(1).ilog2() as usize / 8 + 1;
    out.push(8 * bytes as u8);

    push_varint(out, indices.len().div_ceil(GROUP) << 1 | PACKED);
    for place in 0..indices.len().next_multiple_of(GROUP) {
        out.extend(&indices.get(place).unwrap_or(&0).to_le_bytes()[..bytes]);
    }
}

/// Appends the definition levels, after their length. A level is one bit: 0 for NULL, else 1.
pub fn push_levels(out: &mut Vec<u8>, valid: &BooleanBuffer) {
    let mut levels = Vec::new();
    if valid.count_set_bits() == valid.len() {
        push_run(&mut levels, 1, valid.len());
    } else {
        // A group of levels is a byte, just as Arrow packs it.
        let groups = valid.len().div_ceil(GROUP);
        push_varint(&mut levels, groups << 1 | PACKED);
        levels.extend_from_slice(&valid.values()[..groups]);
    }

    // A page that is too long for this length is refused as a whole.
    out.extend((levels.len() as u32).to_le_bytes());
    out.extend(levels);
}

fn push_run(out: &mut Vec<u8>, value: u8, length: usize) {
    push_varint(out, length << 1);
    out.push(value);
}

fn push_packed(out: &mut Vec<u8>, values: &[u8]) {
    if values.is_empty() {
        return;
    }

    let groups = values.len().div_ceil(GROUP);
    let padding = groups * GROUP - values.len();
    push_varint(out, groups << 1 | PACKED);
    out.extend_from_slice(values);
    out.resize(out.len() + padding, 0);
}

fn push_varint(out: &mut Vec<u8>, mut value: usize) {
    while value >= usize::from(CONTINUES) {
        out.push(value as u8 | CONTINUES);
        value >>= 7;
    }
    out.push(value as u8);
}

/// How many bytes at the start equal the first. It compares eight at a time.
#[inline]
fn run_length(values: &[u8]) -> usize {
    let first = values[0];
    let repeated = u64::from_le_bytes([first; 8]);
    let (words, rest) = values.as_chunks::<8>();

    for (index, &word) in words.iter().enumerate() {
        let differing = u64::from_le_bytes(word) ^ repeated;
        if differing != 0 {
            let equal_bytes = differing.trailing_zeros() as usize / 8;
            return 8 * index + equal_bytes;
        }
    }

    let equal_bytes = rest.iter().take_while(|&&value| value == first).count();
    8 * words.len() + equal_bytes
}

/// How often each index is among the first `count` that [`push_indices`] wrote; `None` if it did
/// not write this page.
pub fn count_indices(page: &[u8], count: usize) -> Option<[u64; MOST_ENTRIES]> {
    let mut bytes = page.strip_prefix(&[BITS_PER_INDEX])?;
    let mut counts = [0; MOST_ENTRIES];
    let mut left = count;

    while left > 0 {
        let header = take_varint(&mut bytes)?;

        if header & PACKED == 0 {
            let length = left.min(header >> 1);
            let index = *bytes.split_off_first()?;
            counts[usize::from(index)] += length as u64;
            left -= length;
        } else {
            let groups = header >> 1;
            let padded = bytes.split_off(..groups.checked_mul(GROUP)?)?;
            let length = left.min(padded.len());
            for &index in &padded[..length] {
                counts[usize::from(index)] += 1;
            }
            left -= length;
        }
    }

    Some(counts)
}

fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let is_last = |byte: &u8| byte & CONTINUES == 0;
    let last = bytes.iter().take(LONGEST_VARINT).position(is_last)?;

    let mut value = 0;
    for byte in bytes.split_off(..=last)?.iter().rev() {
        value = value << 7 | u64::from(byte & !CONTINUES);
    }
    value.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(indices: &[u8]) -> Vec<u8> {
        let mut page = Vec::new();
        push_indices(&mut page, indices);
        page
    }

    #[test]
    fn a_long_run_is_its_length_and_its_value() {
        // 150 << 1 is 300, whose varint is ac 02.
        assert_eq!(encoded(&[5; 150]), [8, 0xac, 0x02, 5]);
    }

    #[test]
    fn a_short_run_is_packed_and_padded_to_a_group() {
        assert_eq!(encoded(&[5; 3]), [8, 0b11, 5, 5, 5, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn counting_sees_every_index_and_no_padding() {
        let indices = [&[1, 2, 1][..], &[7; 200], &[2, 255]].concat();

        let counts = count_indices(&encoded(&indices), indices.len()).unwrap();

        for index in 0..=u8::MAX {
            let expected = indices.iter().filter(|&&other| other == index).count();
            assert_eq!(counts[usize::from(index)], expected as u64);
        }
    }

    #[test]
    fn a_page_that_is_cut_short_is_not_counted() {
        let page = encoded(&[1, 2, 3]);

        for length in 0..page.len() {
            assert_eq!(count_indices(&page[..length], 3), None);
        }
    }
}
