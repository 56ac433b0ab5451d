//! What the bits of a byte stand for, as whole bytes.

/// For each byte, a word whose bytes are all ones where that has a bit.
pub static BYTES_OF_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (0xff * (bits & 1)) as u64;
        bits += 1;
    }
    table
};

/// For each byte, the places of its set bits, a byte each and from the lowest byte up.
pub static PLACES_OF_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        let without_lowest = table[byte & (byte - 1)];
        table[byte] = without_lowest << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};
