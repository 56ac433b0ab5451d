//! The values of one block, in few bytes.
//!
//! ```text
//!   block  = length  count of marks and whether there are stalemates  plane…
//!   planes = won  lost  stalemates?  marks…
//!   plane  = guess  mistakes?
//! ```
//!
//! A plane matters only in some placements: `won` in the positions, `lost` in those that are not
//! won, the marks in those that are no draw. It is written as a cheap guess at all its bits, and
//! the bits that matter and that the guess gets wrong, packed. So what is read back holds anything
//! in the other placements, and legality takes no room.

use endlab_simd::Vector;

use crate::geometry::address::BlockIndex;
use crate::kernels::tile::{Tile, tile};
use crate::solution::planes::Planes;

const LENGTH_BYTES: usize = 2;
/// The flag, in the byte that counts the marks, that says the block has stalemates.
const HAS_STALEMATES: u8 = 0x80;
/// The flag, in the byte of a guess, that says the guess has mistakes.
const HAS_MISTAKES: u8 = 0x80;

const ALL_ZEROS: u8 = 0;
const ALL_ONES: u8 = 1;
/// Each bit is as it last was, with the word man on a lower rank of the same file.
const AS_BELOW: u8 = 2;

/// The planes in the order in which they are written.
const WON: usize = 0;
const LOST: usize = 1;
const STALEMATES: usize = 2;
const FIRST_MARK: usize = 3;

/// Appends one block of `planes` to `out`.
#[inline(always)]
pub fn encode<V: Vector>(planes: &Planes, block: BlockIndex, out: &mut Vec<u8>) {
    let not_won = Tile::<V>::load(planes.not_won.block(block));
    let not_lost = Tile::load(planes.not_lost.block(block));
    let decided = not_won ^ not_lost;
    let stalemates = Tile::<V>::load(planes.stalemate.block(block));
    let has_stalemates = planes.stalemate.is_written() && !stalemates.is_zero();

    let mut mark_count = planes.marks.len();
    while mark_count > 0
        && (decided & Tile::load(planes.marks[mark_count - 1].block(block))).is_zero()
    {
        mark_count -= 1;
    }

    let start = out.len();
    out.extend([0; LENGTH_BYTES]);
    out.push(mark_count as u8 | if has_stalemates { HAS_STALEMATES } else { 0 });

    // A loop, so that the packing is compiled once.
    for plane in 0..FIRST_MARK + mark_count {
        let (bits, matters) = match plane {
            WON => (not_lost.and_not(not_won), not_won | not_lost),
            LOST => (not_won.and_not(not_lost), not_won),
            STALEMATES if has_stalemates => (stalemates, not_won & not_lost),
            STALEMATES => continue,
            _ => {
                let marks = &planes.marks[plane - FIRST_MARK];
                (Tile::load(marks.block(block)), decided)
            }
        };
        encode_plane(bits, matters, out);
    }

    let length = (out.len() - start) as u16;
    out[start..start + LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
}

#[inline(always)]
fn encode_plane<V: Vector>(bits: Tile<V>, matters: Tile<V>, out: &mut Vec<u8>) {
    let ones = bits & matters;
    if ones.is_zero() {
        return out.push(ALL_ZEROS);
    }
    let zeros = matters.and_not(bits);
    if zeros.is_zero() {
        return out.push(ALL_ONES);
    }

    let guess = best_guess(bits, matters);
    let mistakes = match guess {
        ALL_ZEROS => ones,
        ALL_ONES => zeros,
        _ => {
            let mut below = V::zero();
            tile!(|rank| {
                let changes = (bits.0[rank] ^ below) & matters.0[rank];
                below = below ^ changes;
                changes
            })
        }
    };

    out.push(guess | HAS_MISTAKES);
    V::pack(mistakes.0, out);
}

/// The guess that is right in the most bytes, judged by two ranks of the word man.
#[inline(always)]
fn best_guess<V: Vector>(bits: Tile<V>, matters: Tile<V>) -> u8 {
    let mut right = [0; 3];
    for rank in [2, 5] {
        let Tile(bits) = bits;
        let below = bits[rank - 1] & matters.0[rank - 1];

        for (right, guess) in right.iter_mut().zip([V::zero(), V::splat(u64::MAX), below]) {
            let mistakes = (bits[rank] ^ guess) & matters.0[rank];
            *right += mistakes.zero_bytes().count_ones();
        }
    }

    let [zeros, ones, as_below] = right;
    if as_below > zeros.max(ones) {
        AS_BELOW
    } else if ones > zeros {
        ALL_ONES
    } else {
        ALL_ZEROS
    }
}

/// The bytes after the first block of some.
#[inline(always)]
pub fn skip(bytes: &[u8]) -> &[u8] {
    &bytes[usize::from(u16::from_le_bytes([bytes[0], bytes[1]]))..]
}

/// Reads the first block of `bytes` into a block of `planes`, whose results must be allocated. Only
/// the lowest `mark_bits` of each mark are read.
#[inline(always)]
pub fn decode<V: Vector>(bytes: &[u8], mark_bits: usize, planes: &mut Planes, block: BlockIndex) {
    let block_count = planes.not_won.len();
    let head = bytes[LENGTH_BYTES];
    let mark_count = usize::from(head & !HAS_STALEMATES).min(mark_bits);
    let mut rest = &bytes[LENGTH_BYTES + 1..];

    for plane in 0..FIRST_MARK + mark_count {
        if plane == STALEMATES && head & HAS_STALEMATES == 0 {
            continue;
        }
        let bits = decode_plane::<V>(&mut rest);

        match plane {
            WON => Tile::full().and_not(bits).store(&mut planes.not_won[block]),
            LOST => {
                let lost = bits & Tile::load(&planes.not_won[block]);
                Tile::full()
                    .and_not(lost)
                    .store(&mut planes.not_lost[block]);
            }
            _ if bits.is_zero() => {}
            STALEMATES => bits.store(&mut planes.stalemate.allocate(block_count)[block]),
            _ => bits.store(&mut planes.mark_plane(plane - FIRST_MARK, block_count)[block]),
        }
    }
}

#[inline(always)]
fn decode_plane<V: Vector>(bytes: &mut &[u8]) -> Tile<V> {
    let head = bytes[0];
    *bytes = &bytes[1..];

    let mut bits = match head & HAS_MISTAKES {
        0 => Tile::empty(),
        _ => Tile(V::unpack(bytes)),
    };
    match head & !HAS_MISTAKES {
        ALL_ONES => bits = bits ^ Tile::full(),
        AS_BELOW => {
            for rank in 1..8 {
                bits.0[rank] = bits.0[rank] ^ bits.0[rank - 1];
            }
        }
        _ => {}
    }
    bits
}

#[cfg(test)]
mod tests {
    use endlab_simd::{Isa, PACKING_SLACK, Simd, dispatch};

    use super::*;
    use crate::geometry::address::Placement;
    use crate::kernels::bitmap::Bitmap;
    use crate::solution::planes::Wdl;

    #[inline(always)]
    fn round_trip<V: Vector>(_: Simd<V>, planes: &Planes) -> Planes {
        let mut bytes = Vec::new();
        encode::<V>(planes, BlockIndex::FIRST, &mut bytes);
        bytes.extend([0; PACKING_SLACK]);
        assert_eq!(skip(&bytes).len(), PACKING_SLACK);

        let mut read = Planes::default();
        read.allocate_results(1);
        decode::<V>(&bytes, usize::MAX, &mut read, BlockIndex::FIRST);
        read
    }

    /// Each guess is the best for one of these.
    fn random_plane(random: &mut fastrand::Rng) -> Bitmap {
        let kind = random.usize(..5);
        let by_file = [(); 8].map(|()| random.u64(..));

        let mut plane = Bitmap::zeroed(1);
        for (square, word) in plane.words_mut().iter_mut().enumerate() {
            let one_bit = 1 << random.u32(..64);
            *word = [0, u64::MAX, one_bit, !one_bit, by_file[square % 8]][kind];
        }
        plane
    }

    #[test]
    fn every_position_comes_back_with_its_value() {
        let mut random = fastrand::Rng::with_seed(1);

        for isa in Isa::available().repeat(50) {
            let planes = Planes::from_planes((0..13).map(|_| random_plane(&mut random)));
            let read = dispatch!(isa, round_trip(&planes));

            for placement in (0..Placement::PER_BLOCK).map(Placement) {
                let Some(value) = planes.get(placement) else {
                    continue;
                };
                let found = read.get(placement).unwrap();

                assert_eq!(found.wdl, value.wdl);
                if value.wdl == Wdl::Draw {
                    assert_eq!(
                        read.stalemate.bit(placement),
                        planes.stalemate.bit(placement)
                    );
                } else {
                    assert_eq!(found.mark, value.mark);
                }
            }
        }
    }
}
