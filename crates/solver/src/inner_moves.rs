//! Moves of the two men whose squares vary within a block.
//!
//! Each function takes the cells to reach and gives the cells that reach them. Moves can be taken back, so that is
//! the same as making every move from the given cells. `free` holds the cells where the man meets no other.

use endlab_simd::Vector;
use shakmaty::Role;

use crate::tile::{Tile, tile};

/// Moves of the man on the bit axis, for which a word is an ordinary bitboard.
#[inline(always)]
pub fn along_bits<V: Vector>(role: Role, targets: Tile<V>, free: Tile<V>) -> Tile<V> {
    match role {
        Role::King => tile!(|rank| king_in_word(targets.0[rank])),
        Role::Knight => tile!(|rank| knight_in_word(targets.0[rank])),
        _ => {
            let mut origins = Tile::splat(0);
            if role != Role::Bishop {
                origins = tile!(|rank| rays_in_word(
                    targets.0[rank],
                    free.0[rank],
                    [(1, 0), (-1, 0), (0, 1), (0, -1)]
                ));
            }
            if role != Role::Rook {
                let diagonals = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
                origins =
                    tile!(|rank| origins.0[rank]
                        | rays_in_word(targets.0[rank], free.0[rank], diagonals));
            }
            origins
        }
    }
}

/// Moves of the man on the word axis: a step in rank goes to the next vector, a step in file to the next lane.
#[inline(always)]
pub fn along_words<V: Vector>(role: Role, targets: Tile<V>, free: Tile<V>) -> Tile<V> {
    match role {
        Role::King => {
            let sideways = both_ways_in_file(targets, 1);
            sideways | both_ways_in_rank(sideways | targets, 1)
        }
        Role::Knight => {
            both_ways_in_rank(both_ways_in_file(targets, 1), 2)
                | both_ways_in_rank(both_ways_in_file(targets, 2), 1)
        }
        _ => {
            let mut origins = Tile::splat(0);
            if role != Role::Bishop {
                // Rays along a rank cross lanes at every step. It is cheaper to turn them into rays along a file.
                let turned = rays_across_vectors(
                    Tile(V::transpose(targets.0)),
                    Tile(V::transpose(free.0)),
                    0,
                );
                origins = Tile(V::transpose(turned.0)) | rays_across_vectors(targets, free, 0);
            }
            if role != Role::Rook {
                origins = origins
                    | rays_across_vectors(targets, free, 1)
                    | rays_across_vectors(targets, free, -1);
            }
            origins
        }
    }
}

/// The squares on which a step of `files` can land.
#[inline(always)]
fn landing<V: Vector>(files: i32) -> V {
    V::splat(
        0x0101_0101_0101_0101
            * u64::from(if files > 0 {
                u8::MAX << files
            } else {
                u8::MAX >> -files
            }),
    )
}

#[inline(always)]
fn sideways_in_word<V: Vector>(squares: V, files: i32) -> V {
    squares.shift(files) & landing(files) | squares.shift(-files) & landing(-files)
}

#[inline(always)]
fn king_in_word<V: Vector>(squares: V) -> V {
    let sideways = sideways_in_word(squares, 1);
    sideways | (sideways | squares).shift(8) | (sideways | squares).shift(-8)
}

#[inline(always)]
fn knight_in_word<V: Vector>(squares: V) -> V {
    let (one, two) = (sideways_in_word(squares, 1), sideways_in_word(squares, 2));
    one.shift(16) | one.shift(-16) | two.shift(8) | two.shift(-8)
}

#[inline(always)]
fn rays_in_word<V: Vector>(squares: V, free: V, [a, b, c, d]: [(i32, i32); 4]) -> V {
    ray_in_word(squares, free, a)
        | ray_in_word(squares, free, b)
        | ray_in_word(squares, free, c)
        | ray_in_word(squares, free, d)
}

/// Kogge and Stone's fill: the reach doubles three times.
#[inline(always)]
fn ray_in_word<V: Vector>(mut reached: V, free: V, (files, ranks): (i32, i32)) -> V {
    let step = files + 8 * ranks;
    let mut open = free & landing(files);
    reached = reached | open & reached.shift(step);
    open = open & open.shift(step);
    reached = reached | open & reached.shift(2 * step);
    open = open & open.shift(2 * step);
    reached = reached | open & reached.shift(4 * step);
    reached.shift(step) & landing(files)
}

#[inline(always)]
fn both_ways_in_file<V: Vector>(cells: Tile<V>, files: i32) -> Tile<V> {
    tile!(|rank| cells.0[rank].shift_lanes(files) | cells.0[rank].shift_lanes(-files))
}

#[inline(always)]
fn both_ways_in_rank<V: Vector>(cells: Tile<V>, ranks: usize) -> Tile<V> {
    let mut moved = Tile::splat(0);
    for low in 0..8 - ranks {
        moved.0[low] = moved.0[low] | cells.0[low + ranks];
        moved.0[low + ranks] = cells.0[low];
    }
    moved
}

/// Rays up and down the board, which drift by `files` with each rank.
#[inline(always)]
fn rays_across_vectors<V: Vector>(targets: Tile<V>, free: Tile<V>, files: i32) -> Tile<V> {
    let mut origins = Tile::splat(0);
    let (mut up, mut down) = (V::zero(), V::zero());
    for low in 0..7 {
        let high = 7 - low;
        up = (targets.0[low] | up & free.0[low]).shift_lanes(files);
        origins.0[low + 1] = origins.0[low + 1] | up;
        down = (targets.0[high] | down & free.0[high]).shift_lanes(files);
        origins.0[high - 1] = origins.0[high - 1] | down;
    }
    origins
}
