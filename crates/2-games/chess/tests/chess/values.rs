//! A table is right if each value follows from those after the position's moves, which shakmaty
//! makes.

use std::sync::Arc;

use endlab_chess::{Material, Prober, Tablebase, diagram_of, parse_fen, parse_material};
use endlab_slice_store::Cache;
use endlab_solver::{Demand, Metric};
use fastrand::Rng;
use shakmaty::{Board, Chess, File, Rank, Square};

/// Men close together, so that captures, checks, mates and en passant are common.
fn random_board(material: &Material, random: &mut Rng) -> Board {
    let width = random.u32(3..=8);
    let left = random.u32(..=8 - width);
    let bottom = random.u32(..=8 - width);

    let mut board = Board::empty();
    for &piece in material.men() {
        let rank = Rank::new(bottom + random.u32(..width));
        let file = File::new(left + random.u32(..width));
        board.set_piece_at(Square::from_coords(file, rank), piece);
    }
    board
}

fn random_position(material: &Material, random: &mut Rng) -> Chess {
    loop {
        let board = random_board(material, random);
        let turn = if random.bool() { 'w' } else { 'b' };

        // A man may have been put on top of another.
        let has_all_men = board.occupied().count() == material.men().len();
        if has_all_men && let Ok(position) = parse_fen(&format!("{board} {turn}")) {
            return position;
        }
    }
}

fn check(materials: impl IntoIterator<Item = Material>, metrics: &[Metric], positions: usize) {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path(), None);
    let tablebase = Arc::new(Tablebase::new(Some(cache), 1 << 30, Arc::new(())));
    let prober = Prober::new(tablebase.clone());
    let mut random = Rng::with_seed(7);

    for material in materials {
        // Filling the cache at once is quicker than solving a slice for each position.
        for &metric in metrics {
            tablebase
                .solve(&[Demand::whole(&material, metric)])
                .unwrap();
        }

        for _ in 0..positions {
            let position = random_position(&material, &mut random);

            for &metric in metrics {
                assert_eq!(
                    prober.value(&position, metric).unwrap(),
                    prober.search(&position, metric).unwrap(),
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
    let metrics = [Metric::Outcome, Metric::Dtz, Metric::Dtc, Metric::Dtm];

    check(materials, &metrics, 1500);
}

#[test]
fn endings_of_five_men_follow_from_their_moves() {
    let materials = ["KNNvKB", "KvKQRB", "KvKRRP"].map(|name| parse_material(name).unwrap());

    check(materials, &[Metric::Dtz, Metric::Dtm], 3000);
}
