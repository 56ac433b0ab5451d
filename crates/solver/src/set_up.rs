//! Solving slices in step: what is known before the first ply, and what is kept after the last.

use endlab_simd::{Isa, Simd, Vector, dispatch};
use rayon::prelude::*;
use shakmaty::{ByColor, Color};

use crate::attack::{Attack, Side, slices_per_task};
use crate::block_set::{BlockSet, Sparse};
use crate::captures::add_captured_cells;
use crate::en_passant::after_double_step;
use crate::exits::Offer;
use crate::legality::legal_cells;
use crate::link::{Later, Link};
use crate::pawn_moves::{may_take_en_passant, pawn_moves};
use crate::shape::Shape;
use crate::sweep::Moves;
use crate::tile::Tile;
use crate::{Bitmap, Block, Metric, Slice, Values};

/// Solves one pawn slice, or all the king pairs. Each comes with the best of its quiet promotions.
pub fn solve_in_step(isa: Isa, later: &Later, slices: Vec<(Shape, Slice)>) -> Vec<Slice> {
    let (shapes, promotions): (Vec<_>, Vec<_>) = slices.into_iter().unzip();
    let batch = slices_per_task(later.layout);
    let promotions: (Vec<_>, Vec<_>) = promotions
        .into_iter()
        .map(|slice| (slice.white, slice.black))
        .unzip();
    let prepare = |mover, promotions: Vec<Values>| -> (Vec<Side>, Vec<Sparse>) {
        let slices = shapes.par_iter().zip(promotions).with_min_len(batch);
        slices
            .map(|(&shape, promotions)| prepare(Moves { isa, shape, mover }, later, promotions))
            .unzip()
    };
    let ((mut white, mut white_safe), (mut black, mut black_safe)) = (
        prepare(Color::White, promotions.0),
        prepare(Color::Black, promotions.1),
    );

    let find_ends =
        |mover, sides: &mut [Side], others: &[Side], other_safe: &[Sparse]| -> Vec<Sparse> {
            let slices = (&shapes, sides, others).into_par_iter().with_min_len(batch);
            let find = |(&shape, side, other): (&Shape, &mut Side, &Side)| match later.metric {
                Metric::Captures => mark_captures(Moves { isa, shape, mover }, side, other_safe),
                _ => find_mates(
                    Moves { isa, shape, mover },
                    side,
                    &other.values.not_lost,
                    other_safe,
                ),
            };
            slices.map(find).collect()
        };
    let white_mated = find_ends(Color::White, &mut white, &black, &black_safe);
    let black_mated = find_ends(Color::Black, &mut black, &white, &white_safe);

    let metric = later.metric;
    if metric != Metric::Captures {
        let attack = |attacker| Attack {
            isa,
            metric,
            shapes: &shapes,
            attacker,
        };
        attack(Color::White).run(
            &mut white,
            &mut white_safe,
            &mut black,
            &black_safe,
            black_mated,
        );
        attack(Color::Black).run(
            &mut black,
            &mut black_safe,
            &mut white,
            &white_safe,
            white_mated,
        );
    }

    let finish = |shape, Side { mut values, .. }, safe: Sparse| {
        values.not_won = if metric == Metric::Captures {
            values.not_lost.clone()
        } else {
            safe.blocks
        };
        dispatch!(isa, clear_captured_cells(shape, &mut values.not_won));
        values
    };
    let slices = (&shapes, white, white_safe, black, black_safe)
        .into_par_iter()
        .with_min_len(batch);
    slices
        .map(|(&shape, white, white_safe, black, black_safe)| ByColor {
            white: finish(shape, white, white_safe),
            black: finish(shape, black, black_safe),
        })
        .collect()
}

/// One side's legal cells and known results, and the cells where it has not yet won.
fn prepare(moves: Moves, later: &Later, mut known: Values) -> (Side, Sparse) {
    let Moves { isa, shape, mover } = moves;
    let (material, rows) = (shape.material(), shape.layout.rows());
    let legal = legal_cells(moves);
    for pawn_move in pawn_moves(shape, mover) {
        if later.metric == Metric::Captures && !pawn_move.captures_from(material)
            || pawn_move.is_quiet_promotion_from(material)
        {
            continue;
        }
        if pawn_move.replies.is_empty() {
            Offer::of_move(&pawn_move, later.link(&pawn_move.to, !mover))
                .improve(isa, shape, &mut known);
        } else {
            let after = after_double_step(isa, shape, later, &pawn_move, mover);
            Offer::of_move(&pawn_move, Link::direct(&after, shape.layout))
                .improve(isa, shape, &mut known);
        }
    }
    for plane in [&mut known.not_won, &mut known.not_lost]
        .into_iter()
        .chain(&mut known.marks)
    {
        dispatch!(isa, keep_only(plane, &legal));
    }
    add_captured_cells(isa, shape, later, mover, &mut known);
    known.not_won.allocate(rows);
    known.not_lost.allocate(rows);
    dispatch!(
        isa,
        sort_cells(legal, known, later.metric == Metric::Captures)
    )
}

#[inline(always)]
fn keep_only<V: Vector>(_: Simd<V>, plane: &mut [Block], cells: &[Block]) {
    for (block, cells) in plane.iter_mut().zip(cells) {
        (Tile::<V>::load(block) & Tile::load(cells)).store(block);
    }
}

#[inline(always)]
fn sort_cells<V: Vector>(
    _: Simd<V>,
    legal: Bitmap,
    known: Values,
    captures_only: bool,
) -> (Side, Sparse) {
    let rows = legal.len();
    let sparse = |blocks| Sparse::new(blocks, BlockSet::none(rows), rows);
    let (mut wins, mut losses) = (sparse(known.not_lost), sparse(known.not_won));
    let (mut safe, mut open) = (Sparse::empty(rows), Sparse::empty(rows));
    safe.blocks.allocate(rows);
    open.blocks.allocate(rows);
    for row in 0..rows {
        let (not_won, not_lost) = (
            Tile::<V>::load(&losses.blocks[row]),
            Tile::load(&wins.blocks[row]),
        );
        let (legal, known) = (Tile::load(&legal[row]), not_won | not_lost);
        safe.replace(
            row,
            if captures_only {
                known.and_not(legal)
            } else {
                legal | known
            },
        );
        open.replace(row, legal.and_not(known));
        wins.replace(row, not_lost.and_not(not_won));
        losses.replace(row, not_won.and_not(not_lost));
    }
    let values = Values {
        not_lost: legal,
        ..Values::default()
    };
    (
        Side {
            values,
            open,
            wins,
            losses,
            delays: known.marks,
            rows: BlockSet::none(rows),
        },
        safe,
    )
}

/// Takes the cells with no move out of `open`, and gives those that are in check.
fn find_mates(
    moves: Moves,
    side: &mut Side,
    other_legal: &[Block],
    other_cells: &[Sparse],
) -> Sparse {
    side.rows.clone_from(&side.open.live);
    let rows = side.rows.clone();
    moves.origins(other_cells, &rows, |can_move| {
        dispatch!(
            moves.isa,
            split_off_ends(moves, side, can_move, other_legal)
        )
    })
}

#[inline(always)]
fn split_off_ends<V: Vector>(
    _: Simd<V>,
    moves: Moves,
    side: &mut Side,
    can_move: &[Block],
    other_legal: &[Block],
) -> Sparse {
    let mut mated = Sparse::empty(other_legal.len());
    let keep_stalemates = may_take_en_passant(moves.shape, moves.mover);
    for row in side.rows.iter() {
        let open = Tile::<V>::load(&side.open.blocks[row]);
        let stuck = open.and_not(Tile::load(&can_move[row]));
        if !stuck.is_zero() {
            side.open.replace(row, open.and_not(stuck));
            // The mover is in check exactly where the other side could not be on move.
            let not_in_check = Tile::load(&other_legal[row]);
            mated.add(row, stuck.and_not(not_in_check));
            if keep_stalemates {
                (stuck & not_in_check)
                    .store(&mut side.values.stalemate.allocate(other_legal.len())[row]);
            }
        }
    }
    mated
}

/// For [`Metric::Captures`]: the only exits are pawn captures, and the only targets are captured cells.
fn mark_captures(moves: Moves, side: &mut Side, captured: &[Sparse]) -> Sparse {
    let rows = moves.shape.layout.rows();
    moves.origins(captured, &BlockSet::all(rows), |can_capture| {
        dispatch!(moves.isa, store_captures(side, can_capture))
    });
    Sparse::empty(rows)
}

#[inline(always)]
fn store_captures<V: Vector>(_: Simd<V>, side: &mut Side, by_piece: &[Block]) {
    let mut plane = Bitmap::zeroed(side.values.not_lost.len());
    for (row, block) in plane.iter_mut().enumerate() {
        let cannot = Tile::<V>::load(&side.open.blocks[row]).and_not(Tile::load(&by_piece[row]));
        Tile::load(&side.values.not_lost[row])
            .and_not(cannot)
            .store(block);
    }
    side.values.marks = vec![plane];
}

#[inline(always)]
fn clear_captured_cells<V: Vector>(_: Simd<V>, shape: Shape, plane: &mut [Block]) {
    for (row, block) in plane.iter_mut().enumerate() {
        shape.clashes(row).tile::<V>().remove_from(block);
    }
}
