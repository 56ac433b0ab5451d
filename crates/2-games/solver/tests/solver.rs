//! Whole tables, against published figures and against each other.

use std::sync::Mutex;

use endlab_slice_store::{SliceStore, StoreError};
use endlab_solver::{Block, BlockIndex, CensusKey, Planes, TableId, Wdl, census, summaries};
use endlab_solver::{Demand, Isa, Layout, Material, Metric, Observer, Solution, Solver, Value};
use shakmaty::Color::{Black, White};
use shakmaty::Square::{A1, A2, A3, B4, H7};
use shakmaty::{Color, Piece};

const AMPLE_MEMORY: u64 = 2 << 30;

fn whole(men: &[Piece], metric: Metric) -> Demand {
    Demand::whole(&Material::with_kings(men.iter().copied()), metric)
}

fn solve_within(memory: u64, isa: Isa, demand: Demand) -> Result<Solution, StoreError> {
    let store = SliceStore::without_cache(memory);
    Ok(Solver::new(isa, &store).solve(&[demand])?.remove(0))
}

fn solve(men: &[Piece], metric: Metric) -> Solution {
    solve_within(AMPLE_MEMORY, Isa::current(), whole(men, metric)).unwrap()
}

/// Every stored slice, with each side to move.
fn all_values(table: &Solution) -> impl Iterator<Item = Planes> {
    let blocks: Vec<_> = BlockIndex::up_to(table.layout().block_count()).collect();
    let keys = table.layout().stored_keys().into_iter();

    keys.flat_map(|key| Color::ALL.map(|turn| (key, turn)))
        .map(move |(key, turn)| table.read(key, turn, &blocks).unwrap())
}

#[test]
fn every_instruction_set_gives_the_same_tables() {
    let endings = [
        [White.queen(), Black.rook()],
        [White.bishop(), White.knight()],
        [White.pawn(), Black.pawn()],
        [White.pawn(), Black.rook()],
    ];

    for men in endings {
        for metric in [Metric::Dtz, Metric::Dtm, Metric::Dtc] {
            let expected = solve(&men, metric);

            for isa in Isa::available().into_iter().skip(1) {
                let table = solve_within(AMPLE_MEMORY, isa, whole(&men, metric)).unwrap();
                let is_same = all_values(&table).eq(all_values(&expected));
                assert!(is_same, "{men:?} {metric:?} on {}", isa.name());
            }
        }
    }
}

#[test]
fn two_plies_at_a_time_give_the_outcomes_of_one_at_a_time() {
    // The fifty-move rule spoils some wins of the last two.
    let endings = [
        &[White.pawn(), Black.pawn()][..],
        &[White.queen(), Black.rook()],
        &[White.rook(), White.bishop(), Black.rook()],
        &[White.knight(), White.knight(), Black.pawn()],
    ];

    for men in endings {
        let outcomes = solve(men, Metric::Outcome);
        let with_depths = solve(men, Metric::Dtz);

        for (quick, exact) in all_values(&outcomes).zip(all_values(&with_depths)) {
            for block in BlockIndex::up_to(outcomes.layout().block_count()) {
                assert!(
                    outcome_bits(&quick, block) == outcome_bits(&exact, block),
                    "{men:?}"
                );
            }
        }
    }
}

/// The two bits of the results, and the one that says that the fifty-move rule spoils them.
fn outcome_bits(planes: &Planes, block: BlockIndex) -> [Block; 3] {
    let spoiled = planes
        .marks
        .first()
        .map_or(&Block::EMPTY, |plane| plane.block(block));
    [
        *planes.not_won.block(block),
        *planes.not_lost.block(block),
        *spoiled,
    ]
}

#[test]
fn known_outcomes_change_no_depth() {
    let endings = [[White.pawn(), Black.pawn()], [White.rook(), Black.knight()]];

    for men in endings {
        for metric in [Metric::Dtz, Metric::Dtm, Metric::Dtc] {
            let store = SliceStore::without_cache(AMPLE_MEMORY);
            let solver = Solver::new(Isa::current(), &store);
            solver.solve(&[whole(&men, Metric::Outcome)]).unwrap();
            let foreseen = solver.solve(&[whole(&men, metric)]).unwrap().remove(0);

            let is_same = all_values(&foreseen).eq(all_values(&solve(&men, metric)));
            assert!(is_same, "{men:?} {metric:?}");
        }
    }
}

#[test]
fn the_least_budget_gives_the_same_table_and_a_smaller_one_is_refused() {
    let men = [White.rook(), White.knight(), Black.queen()];
    let demand = whole(&men, Metric::Dtm);
    let store = SliceStore::without_cache(AMPLE_MEMORY);
    let forecast = Solver::new(Isa::current(), &store).forecast(std::slice::from_ref(&demand));
    let least = forecast.largest().unwrap().memory;

    // This leaves the logs no memory at all.
    let spilled = solve_within(least, Isa::current(), demand.clone()).unwrap();
    assert!(all_values(&spilled).eq(all_values(&solve(&men, Metric::Dtm))));

    let refused = solve_within(least - 1, Isa::current(), demand).err();
    assert!(matches!(refused, Some(StoreError::NoMemory { needed, .. }) if needed == least));
}

#[test]
fn the_summaries_of_the_slices_add_up_to_the_census() {
    let endings = [
        &[Black.rook()][..],
        &[White.knight(), Black.queen()],
        &[White.pawn(), White.pawn()],
        &[White.rook(), White.rook(), White.pawn()],
    ];

    for men in endings {
        let table = solve(men, Metric::Dtz);
        let census = census(&table).unwrap();
        let summaries = summaries(&table).unwrap();

        for turn in Color::ALL {
            for wdl in Wdl::ALL {
                let alike = || {
                    census
                        .iter()
                        .filter(|(key, _)| (key.turn, key.wdl) == (turn, wdl))
                };
                let placements: u64 = alike().map(|(_, entry)| entry.placements).sum();
                let longest = alike()
                    .filter_map(|(key, _)| Metric::Dtz.depth(key.mark))
                    .max();

                let total = summaries[turn].of(wdl);
                assert_eq!(total.placements, placements, "{men:?}");
                assert_eq!(
                    total.longest,
                    longest.filter(|_| wdl != Wdl::Draw),
                    "{men:?}"
                );
            }
        }
    }
}

#[test]
fn the_longest_mates_are_the_published_ones() {
    let moves_to_mate = |men: &[Piece]| {
        let census = census(&solve(men, Metric::Dtm)).unwrap();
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
    let census = census(&solve(&[White.rook()], Metric::Dtm)).unwrap();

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
    let table = solve(&[White.pawn(), Black.pawn()], Metric::Outcome);

    // Without en passant, 1. a4 would outrun the black king and win.
    let value = table.get(&[A1, H7, A2, B4].map(u8::from), White).unwrap();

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
    fn work_begins(&self, table: &TableId) {
        self.0.lock().unwrap().push(table.material.clone());
    }
}

#[test]
fn blocked_pawns_need_no_other_table_of_five_men() {
    let material = Material::with_kings([White.pawn(), Black.bishop(), Black.pawn()]);
    let demand = Demand {
        material: material.clone(),
        metric: Metric::Outcome,
        slices: vec![Layout::new(&material).key(&[A1, A1, A2, A1, A3].map(u8::from))],
    };
    let observer = WorkedOn::default();
    let store = SliceStore::without_cache(AMPLE_MEMORY);
    let solver = Solver {
        observer: &observer,
        ..Solver::new(Isa::current(), &store)
    };

    let table = solver.solve(&[demand]).unwrap().remove(0);

    let keys = table.layout().stored_keys().into_iter();
    assert_eq!(keys.filter(|&key| table.has(key)).count(), 1);
    let mut worked_on = observer.0.into_inner().unwrap();
    worked_on.retain(|material| material.men().len() == 5);
    assert_eq!(worked_on, [material.swapped()]);
}
