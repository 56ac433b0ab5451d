use std::sync::Mutex;

use endlab_solver::{Demand, Isa, Layout, Material, Metric, Observer, Solver};
use shakmaty::Color::{Black, White};

#[test]
fn every_instruction_set_gives_the_same_tables() {
    let endings = [
        [White.queen(), Black.rook()],
        [White.bishop(), White.knight()],
        [White.pawn(), Black.pawn()],
    ];
    for material in endings.map(Material::with_kings) {
        for metric in [Metric::Dtz, Metric::Dtm, Metric::Dtc, Metric::Captures] {
            let mut tables = Isa::available().into_iter().map(|isa| {
                (
                    isa,
                    Solver::new(isa).solve(&Demand::whole(&material), metric),
                )
            });
            let (_, first) = tables.next().unwrap();
            assert_eq!(
                first.slices.len(),
                Layout::new(&material).stored_keys().len()
            );
            tables.for_each(|(isa, table)| {
                assert!(
                    table.slices == first.slices,
                    "{material} {metric:?} on {}",
                    isa.name()
                )
            });
        }
    }
}

#[test]
fn there_are_145_endings_of_three_to_five_men() {
    assert_eq!(
        [3, 4, 5].map(|men| Material::all_with(men).len()),
        [5, 30, 110]
    );
}

#[derive(Default)]
struct Solved(Mutex<Vec<Material>>);

impl Observer for Solved {
    fn stretch_begins(&self, material: &Material) {
        self.0.lock().unwrap().push(material.clone());
    }
}

#[test]
fn blocked_pawns_need_no_other_table_of_five_men() {
    let material = Material::with_kings([White.pawn(), Black.bishop(), Black.pawn()]);
    let (a2, a3, observer) = (8, 16, Solved::default());
    let slices = vec![Layout::new(&material).key(&[0, 0, a2, 0, a3])];
    let table = Solver {
        observer: &observer,
        ..Solver::new(Isa::current())
    }
    .solve(
        &Demand {
            material: material.clone(),
            slices,
        },
        Metric::Outcome,
    );
    assert_eq!(table.slices.len(), 1);
    let solved = observer.0.into_inner().unwrap();
    assert_eq!(
        solved
            .into_iter()
            .filter(|solved| solved.men().len() == 5)
            .collect::<Vec<_>>(),
        [material]
    );
}
