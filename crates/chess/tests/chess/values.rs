//! A table is right if each value follows from those after the position's moves, which shakmaty makes.

use std::sync::Arc;

use endlab_chess::{Material, Prober, Tablebase, diagram_of, parse_fen, parse_material};
use endlab_solver::{Demand, Metric};
use shakmaty::{Board, Chess, Square};

/// Men close together, so that captures, checks, mates and en passant are common.
fn random_position(material: &Material, random: &mut fastrand::Rng) -> Chess {
    loop {
        let (mut board, width) = (Board::empty(), random.u32(3..=8));
        let (left, bottom) = (random.u32(..=8 - width), random.u32(..=8 - width));
        for &piece in material.men() {
            board.set_piece_at(
                Square::new(8 * (bottom + random.u32(..width)) + left + random.u32(..width)),
                piece,
            );
        }
        match parse_fen(&format!(
            "{board} {}",
            if random.bool() { 'w' } else { 'b' }
        )) {
            Ok(position) if board.occupied().count() == material.men().len() => return position,
            _ => {}
        }
    }
}

fn check(materials: impl IntoIterator<Item = Material>, metrics: &[Metric], positions: usize) {
    let cache = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(
        Some(endlab_chess::Cache::new(cache.path(), u64::MAX)),
        Arc::new(()),
    );
    let prober = Prober::new(&tablebase);
    let mut random = fastrand::Rng::with_seed(7);
    for material in materials {
        // At once, which is quicker than a slice for each position.
        metrics
            .iter()
            .for_each(|&metric| _ = tablebase.solve(&Demand::whole(&material), metric));
        for position in (0..positions).map(|_| random_position(&material, &mut random)) {
            for &metric in metrics {
                assert_eq!(
                    prober.value(&position, metric),
                    prober.search(&position, metric),
                    "{metric:?} of {}",
                    diagram_of(&position).text
                );
            }
        }
    }
}

#[test]
fn every_ending_of_up_to_four_men_follows_from_its_moves() {
    let materials = (2..=4)
        .flat_map(Material::all_with)
        .flat_map(|material| [material.swapped(), material]);
    check(
        materials,
        &[Metric::Outcome, Metric::Dtz, Metric::Dtc, Metric::Dtm],
        1500,
    );
}

#[test]
fn endings_of_five_men_follow_from_their_moves() {
    check(
        ["KNNvKB", "KvKQRB"].map(|name| parse_material(name).unwrap()),
        &[Metric::Dtz, Metric::Dtm],
        3000,
    );
}
