//! Whole tables, against published figures and against each other.

use std::sync::Mutex;

use endlab_solver::{CensusKey, Wdl, census};
use endlab_solver::{Demand, Isa, Layout, Material, Metric, Observer, Solution, Solver, Value};
use shakmaty::Color::{Black, White};
use shakmaty::Piece;
use shakmaty::Square::{A1, A2, A3, B4, H7};

fn solve(isa: Isa, men: &[Piece], metric: Metric) -> Solution {
    let material = Material::with_kings(men.iter().copied());
    Solver::new(isa).solve(&Demand::whole(&material), metric)
}

#[test]
fn every_instruction_set_gives_the_same_tables() {
    let endings = [
        [White.queen(), Black.rook()],
        [White.bishop(), White.knight()],
        [White.pawn(), Black.pawn()],
    ];
    let isas = Isa::available();

    for men in endings {
        for metric in [Metric::Dtz, Metric::Dtm, Metric::Dtc, Metric::Captures] {
            let first = solve(isas[0], &men, metric);
            assert_eq!(first.slices.len(), first.layout.stored_keys().len());

            for &isa in &isas[1..] {
                let is_same = solve(isa, &men, metric).slices == first.slices;
                assert!(is_same, "{men:?} {metric:?} on {}", isa.name());
            }
        }
    }
}

#[test]
fn the_longest_mates_are_the_published_ones() {
    let moves_to_mate = |men: &[Piece]| {
        let census = census(Isa::current(), &solve(Isa::current(), men, Metric::Dtm));
        let wins = census
            .into_keys()
            .filter(|key| key.turn == White && key.wdl == Wdl::Win);
        wins.map(|key| key.mark.div_ceil(2)).max()
    };

    assert_eq!(moves_to_mate(&[White.queen()]), Some(10));
    assert_eq!(moves_to_mate(&[White.rook()]), Some(16));
    assert_eq!(moves_to_mate(&[White.pawn()]), Some(28));
    assert_eq!(moves_to_mate(&[White.bishop(), White.knight()]), Some(33));
    assert_eq!(moves_to_mate(&[White.queen(), Black.rook()]), Some(35));
    assert_eq!(moves_to_mate(&[White.knight()]), None);
}

#[test]
fn the_census_of_the_rook_ending_has_the_classes_of_the_uci_data_set() {
    let census = census(
        Isa::current(),
        &solve(Isa::current(), &[White.rook()], Metric::Dtm),
    );

    let black_to_move = census.iter().filter(|(key, _)| key.turn == Black);
    assert_eq!(
        black_to_move.map(|(_, entry)| entry.classes).sum::<u64>(),
        28_056
    );

    let unmarked = |wdl| {
        census[&CensusKey {
            turn: Black,
            wdl,
            mark: 0,
        }]
            .classes
    };
    assert_eq!(unmarked(Wdl::Draw), 2796);
    assert_eq!(unmarked(Wdl::Loss), 27);
}

#[test]
fn a_double_step_does_not_escape_a_pawn_that_can_take_en_passant() {
    let table = solve(
        Isa::current(),
        &[White.pawn(), Black.pawn()],
        Metric::Outcome,
    );

    // Without en passant, 1. a4 would outrun the black king and win.
    let value = table.get(&[A1, H7, A2, B4].map(u8::from), White);

    assert_eq!(
        value,
        Some(Value {
            wdl: Wdl::Draw,
            mark: 0
        })
    );
}

#[derive(Default)]
struct WorkedOn(Mutex<Vec<Material>>);

impl Observer for WorkedOn {
    fn work_begins(&self, material: &Material) {
        self.0.lock().unwrap().push(material.clone());
    }
}

#[test]
fn blocked_pawns_need_no_other_table_of_five_men() {
    let material = Material::with_kings([White.pawn(), Black.bishop(), Black.pawn()]);
    let demand = Demand {
        material: material.clone(),
        slices: vec![Layout::new(&material).key(&[A1, A1, A2, A1, A3].map(u8::from))],
    };
    let observer = WorkedOn::default();
    let solver = Solver {
        observer: &observer,
        ..Solver::new(Isa::current())
    };

    let table = solver.solve(&demand, Metric::Outcome);

    assert_eq!(table.slices.len(), 1);
    let mut worked_on = observer.0.into_inner().unwrap();
    worked_on.retain(|material| material.men().len() == 5);
    assert_eq!(worked_on, [material]);
}
