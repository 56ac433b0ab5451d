//! The moves of an ending, and its rows by their keys.

use endlab_solver::{Few, Square, Symmetry};
use endlab_table::{ArrayRef, Key, Move, MoveRequest, MoveRows, Play, RandomAccess, Result};
use rayon::prelude::*;
use shakmaty::Position;

use super::ChessTable;
use crate::situations::{Clock, Situation, arrays_of};

impl ChessTable {
    fn columns_of(&self, situations: &[Situation], names: &[String]) -> Result<Vec<ArrayRef>> {
        let fields = self.named_fields(names)?.into_iter();
        let fields: Vec<_> = fields.map(|it| it.field.named(self.material())).collect();

        let situations: Vec<_> = situations.iter().collect();
        arrays_of(&self.prober, &situations, &fields, Clock::Fresh)
    }
}

impl Play for ChessTable {
    fn moves(&self, starts: &[Key], request: &MoveRequest) -> Result<MoveRows> {
        let mut moves = Vec::new();
        let mut reached = Vec::new();

        for (start, key) in starts.iter().enumerate() {
            let before = Situation::from(self.position(key)?);
            for step in before.position.legal_moves() {
                moves.push(describe(&before, step, start, request.with_names));
                if !request.after.is_empty() {
                    reached.push(Situation::after(&before.position, step));
                }
            }
        }

        let after = self.columns_of(&reached, request.after)?;
        Ok(MoveRows { moves, after })
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        self.prober.best_line(&self.position(key)?)
    }
}

fn describe(before: &Situation, step: shakmaty::Move, start: usize, with_name: bool) -> Move {
    let to = step.to();
    let from = step.from().unwrap_or(to);

    Move {
        start,
        name: match with_name {
            true => before.name_of(step),
            false => String::new(),
        },
        man: step.role().of(before.position.turn()).char(),
        files: i32::from(to.file()) - i32::from(from.file()),
        ranks: i32::from(to.rank()) - i32::from(from.rank()),
    }
}

impl RandomAccess for ChessTable {
    fn row_of(&self, mut key: Key) -> Option<Key> {
        let material = self.material();
        let men = material.men().len();

        let mut squares: Few<_> = key[..men].iter().map(|&square| square as Square).collect();
        material.turn_and_sort_twins(material.indices(), &mut squares, Symmetry::IDENTITY);
        for (value, square) in key.iter_mut().zip(squares) {
            *value = square.into();
        }

        let position = self.position(&key).ok()?;
        (position.board().occupied().count() == men).then_some(key)
    }

    fn rows_at(&self, keys: &[Key], columns: &[String]) -> Result<Vec<ArrayRef>> {
        let situation = |key| self.position(key).map(Situation::from);
        let situations: Vec<_> = keys.par_iter().map(situation).collect::<Result<_>>()?;
        self.columns_of(&situations, columns)
    }
}
