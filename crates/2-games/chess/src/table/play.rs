//! The moves of an ending, and its rows by their keys.

use std::cell::LazyCell;
use std::sync::Arc;

use arrow_array::StringArray;
use arrow_buffer::OffsetBuffer;
use endlab_solver::{Few, Material, Square, Symmetry};
use endlab_table::arrays::Keys;
use endlab_table::{
    ArrayRef, Diagram, Key, Move, MoveRequest, MoveRows, Play, RandomAccess, RecordBatch, Result,
};
use shakmaty::{Chess, Piece, Position};

use super::ChessTable;
use super::in_bulk::arrays_in_bulk;
use crate::boards::{Boards, MoveList, Namer, Positions};
use crate::notation::fen::{diagram_of, play, position_of};
use crate::situations::Situation;

/// A move in the form that every game has.
#[inline]
pub fn describe_move(man: Piece, from: Square, to: Square) -> Move {
    Move {
        man: man.char(),
        files: i32::from(to % 8) - i32::from(from % 8),
        ranks: i32::from(to / 8) - i32::from(from / 8),
    }
}

/// The position after each move of a line.
pub fn diagrams_along(mut position: Chess, line: &[String]) -> Result<Vec<Diagram>> {
    let mut diagrams = Vec::new();
    for name in line {
        position = play(position, &[name])?;
        diagrams.push(diagram_of(&position));
    }
    Ok(diagrams)
}

/// A key with its like men in order, if it is of a legal position with all these men.
pub fn legal_row(material: &Material, mut key: Key) -> Option<Key> {
    let men = material.men().len();

    let mut squares: Few<_> = key[..men].iter().map(|&square| square as Square).collect();
    material.turn_and_sort_twins(material.indices(), &mut squares, Symmetry::IDENTITY);
    for (value, square) in key.iter_mut().zip(squares) {
        *value = square.into();
    }

    let position = position_of(material, &key, 0).ok()?;
    (position.board().occupied().count() == men).then_some(key)
}

impl ChessTable {
    fn boards_of(&self, keys: &RecordBatch) -> Boards {
        let keys = Keys::of(self, keys);
        let men = self.material().men().len();

        Boards {
            material: self.material().clone(),
            squares: (0..men).map(|man| keys.bytes(man).into_owned()).collect(),
            white_to_move: keys.bytes(men).into_owned(),
        }
    }
}

fn details_of(list: &MoveList) -> Vec<Move> {
    let mut details = Vec::with_capacity(list.targets.len());
    for (start, places) in list.by_start() {
        let describe = |place| {
            describe_move(
                list.piece(place),
                list.origin(start, place),
                list.targets[place],
            )
        };
        details.extend(places.map(describe));
    }
    details
}

fn names_of(list: &MoveList, reached: &Positions) -> ArrayRef {
    let namer = Namer::new(list, reached);
    let mut text = Vec::with_capacity(size_of::<u32>() * list.targets.len() + size_of::<u64>());
    let mut ends = Vec::with_capacity(list.targets.len() + 1);
    ends.push(0);

    for (start, places) in list.by_start() {
        for place in places.clone() {
            namer
                .name(start, places.clone(), place)
                .append_to(&mut text);
            ends.push(text.len() as i32);
        }
    }
    Arc::new(StringArray::new(
        OffsetBuffer::new(ends.into()),
        text.into(),
        None,
    ))
}

fn situations_after(list: &MoveList) -> Vec<Situation> {
    let mut situations = Vec::with_capacity(list.targets.len());
    for (start, places) in list.by_start() {
        let before = list.starts.position(start, 0);
        situations.extend(places.map(|place| Situation::after(&before, list.step(start, place))));
    }
    situations
}

impl Play for ChessTable {
    fn moves(&self, starts: &RecordBatch, request: &MoveRequest) -> Result<MoveRows> {
        let starts = self.boards_of(starts);
        let list = MoveList::of(&starts);
        let reached = LazyCell::new(|| list.reached(&vec![0; starts.len()]));

        let fields = self.columns.fields_called(request.after)?;
        let situations = || situations_after(&list);
        Ok(MoveRows {
            ends: list.ends.clone(),
            details: if request.with_details {
                details_of(&list)
            } else {
                Vec::new()
            },
            names: request.with_names.then(|| names_of(&list, &reached)),
            after: match fields[..] {
                [] => Vec::new(),
                _ => arrays_in_bulk(&self.prober, self.material(), &reached, situations, &fields)?,
            },
        })
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        self.prober.best_line(&self.position(key)?)
    }

    fn follow(&self, key: &Key, line: &[String]) -> Result<Vec<Diagram>> {
        diagrams_along(self.position(key)?, line)
    }
}

impl RandomAccess for ChessTable {
    fn row_of(&self, key: Key) -> Option<Key> {
        legal_row(self.material(), key)
    }

    fn rows_at(&self, keys: &RecordBatch, clock: u32, columns: &[String]) -> Result<Vec<ArrayRef>> {
        let clocks = vec![clock.try_into().unwrap_or(u8::MAX); keys.num_rows()];
        let positions = Positions::of_boards(self.boards_of(keys), clocks);

        let boards = &positions.parts[0].boards;
        let situation = |row| Situation::from(boards.position(row, clock));
        let situations = || (0..boards.len()).map(situation).collect();

        let fields = self.columns.fields_called(columns)?;
        arrays_in_bulk(
            &self.prober,
            self.material(),
            &positions,
            situations,
            &fields,
        )
    }

    /// Rows in the order of a scan lie in few blocks, and so do those that their moves lead to.
    fn quickest_order(&self) -> Option<Vec<usize>> {
        let turn = self.material().men().len();
        let men = self
            .layout
            .fixed()
            .iter()
            .chain(self.layout.axes().iter().rev());
        Some([turn].into_iter().chain(men.map(|man| man.0)).collect())
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::cast::AsArray;
    use endlab_solver::{Metric, MoveKind, Wdl};
    use endlab_table::arrays::{self, key_batch};
    use endlab_table::{Kind, Request, Table};

    use super::*;
    use crate::columns::Field;
    use crate::notation::name::parse_material;
    use crate::probe::after;
    use crate::situations::arrays_of;

    fn table_of(name: &str) -> ChessTable {
        ChessTable::new(&parse_material(name).unwrap(), Arc::default())
    }

    fn random_rows(table: &ChessTable, draws: usize) -> RecordBatch {
        let mut random = fastrand::Rng::with_seed(1);
        let mut key = || {
            let mut key = Vec::from_iter(table.material().indices().map(|_| random.i32(0..64)));
            key.push(random.i32(0..2));
            key
        };
        let keys = Vec::from_iter((0..draws).filter_map(|_| table.row_of(key())));
        key_batch(table, &keys)
    }

    /// The columns after the moves, beside those that whole boards give.
    fn check_columns(table: &ChessTable, starts: &RecordBatch, is_checked: impl Fn(Field) -> bool) {
        let starts = table.boards_of(starts);
        let list = MoveList::of(&starts);
        let reached = list.reached(&vec![0; starts.len()]);
        let situations = situations_after(&list);

        for &field in table.columns.fields.iter().filter(|&&it| is_checked(it)) {
            let again = || situations.clone();
            let found = arrays_in_bulk(&table.prober, table.material(), &reached, again, &[field]);
            let expected = arrays_of(&table.prober, &Vec::from_iter(&situations), &[field]);
            assert_eq!(
                found.unwrap(),
                expected.unwrap(),
                "{}",
                field.column(4).name
            );
        }
    }

    #[test]
    fn the_moves_their_order_and_their_names_are_shakmatys() {
        for name in [
            "KPvKP", "KPPvKPP", "KRvKPPP", "KQQQvKR", "KNNvKBP", "KQRvKBN", "KvK",
        ] {
            let table = table_of(name);
            let rows = random_rows(&table, 20_000);
            let starts = table.boards_of(&rows);

            let list = MoveList::of(&starts);
            let names = names_of(&list, &list.reached(&vec![0; starts.len()]));

            for (start, places) in list.by_start() {
                let before = Situation::from(starts.position(start, 0));
                let moves = Vec::from_iter(places.clone().map(|place| list.step(start, place)));
                assert_eq!(
                    moves,
                    before.position.legal_moves().to_vec(),
                    "{}",
                    before.fen()
                );

                for (place, step) in places.zip(moves) {
                    assert_eq!(names.as_string::<i32>().value(place), before.name_of(step));
                }
            }
            let is_of_board = |field| {
                matches!(
                    field,
                    Field::Of(..) | Field::Turn | Field::InCheck | Field::Moves(MoveKind::Legal)
                ) || matches!(field, Field::CanCapture | Field::CanPromote | Field::Quiet)
            };
            check_columns(&table, &rows.slice(0, 3000), is_of_board);
        }
    }

    #[test]
    fn every_column_after_a_move_is_that_of_the_whole_position() {
        for name in ["KPvKP", "KRvKP", "KvKNN", "KQvKR"] {
            let table = table_of(name);
            check_columns(&table, &random_rows(&table, 600), |_| true);
        }
    }

    #[test]
    fn crowded_and_scattered_positions_get_the_values_that_each_has_alone() {
        for name in ["KPvKP", "KvKPP", "KPvKR", "KvKBB", "KNvKR"] {
            let table = Arc::new(table_of(name));
            let columns = Vec::from_iter(table.key_columns().iter().map(|it| it.name.clone()));
            let request = Request {
                columns: &columns,
                canonical: false,
                after_moves: Some(&[]),
                prefilter: None,
            };
            let mut scan = table.clone().scan(&request).unwrap();
            let batch = scan.sizes().len() / 7;
            scan.solve(&[batch]).unwrap();

            for rows in [scan.batch(batch).unwrap(), random_rows(&table, 1000)] {
                let starts = table.boards_of(&rows);
                let list = MoveList::of(&starts);
                let reached = list.reached(&vec![0; starts.len()]);
                let values = table.prober.values_in_bulk(&reached, Metric::Dtm).unwrap();

                for (value, situation) in values.iter().zip(situations_after(&list)) {
                    let expected = table.prober.value(&situation.position, Metric::Dtm);
                    assert_eq!(value.unpacked(), expected.unwrap(), "{}", situation.fen());
                }
            }
        }
    }

    #[test]
    fn good_moves_are_those_that_keep_the_result_when_each_is_looked_up_alone() {
        let table = table_of("KPvKP");
        let starts = table.boards_of(&random_rows(&table, 3000));
        let situations = situations_after(&MoveList::of(&starts));
        let fields = [Field::Moves(MoveKind::Good)];

        let counts = arrays_of(&table.prober, &Vec::from_iter(&situations), &fields).unwrap();

        let result = |position: &Chess| table.prober.value(position, Metric::Outcome).unwrap().wdl;
        for (row, Situation { position, .. }) in situations.iter().enumerate() {
            let keeps = |&step: &_| match result(position) {
                Wdl::Win => result(&after(position, step)) == Wdl::Loss,
                Wdl::Draw => result(&after(position, step)) == Wdl::Draw,
                Wdl::Loss => false,
            };
            let expected = position.legal_moves().into_iter().filter(keeps).count();
            let found = arrays::scalar(&counts[0], &Kind::Int(0, 116), row);
            assert_eq!(found.as_int(), Some(expected as i64));
        }
    }
}
