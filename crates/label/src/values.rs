//! Making the columns of some rows of a chunk.

use std::collections::BTreeMap;

use endlab_chess::{AnyEnding, Material, MaterialCode, Situation, material_of};
use endlab_table::{ArrayRef, RecordBatch, Result, arrays};
use rustc_hash::FxHashMap;
use shakmaty::Position;

use crate::chunk::Chunk;
use crate::names::{Named, Origin};
use crate::own_columns;

/// For each of the user's columns, how many values did not fit the kind of its first rows.
pub type Misfits = BTreeMap<String, u64>;

/// Some rows of a chunk.
pub struct Chosen<'a> {
    pub chess: &'a AnyEnding,
    pub chunk: &'a Chunk,
    pub rows: &'a [usize],
}

/// The positions that some rows have, and for each row the place of its own.
struct Present<'a> {
    situations: Vec<&'a Situation>,
    places: Vec<Option<u32>>,
}

impl<'a> Present<'a> {
    fn among(rows: impl Iterator<Item = Option<&'a Situation>>) -> Self {
        let mut situations = Vec::new();
        let mut places = Vec::new();
        for situation in rows {
            places.push(situation.map(|_| situations.len() as u32));
            situations.extend(situation);
        }
        Self { situations, places }
    }

    /// From a value for each position to one for each row.
    fn spread(&self, array: ArrayRef) -> ArrayRef {
        if self.situations.len() == self.places.len() {
            return array;
        }
        arrays::pick(&array, self.places.iter().copied())
    }

    /// Some columns of chess, by their names.
    fn answers<'n>(
        &self,
        chess: &AnyEnding,
        names: &[&'n str],
    ) -> Result<FxHashMap<&'n str, ArrayRef>> {
        let arrays = chess.arrays(&self.situations, names)?.into_iter();
        Ok(names
            .iter()
            .copied()
            .zip(arrays.map(|array| self.spread(array)))
            .collect())
    }
}

impl Chosen<'_> {
    /// Some columns, with the types that expressions read. Only what they need is solved.
    pub fn batch(&self, columns: &[&Named], misfits: &mut Misfits) -> Result<RecordBatch> {
        let mut of_position = Vec::new();
        let mut of_next = Vec::new();
        for named in columns {
            match &named.origin {
                Origin::Position(name) => of_position.push(name.as_str()),
                Origin::AfterMove(name) => of_next.push(name.as_str()),
                _ => {}
            }
        }

        let present = Present::among(self.situations());
        let answers = present.answers(self.chess, &of_position)?;
        let next = if of_next.is_empty() {
            Vec::new()
        } else {
            self.after_moves()
        };
        let next_answers =
            Present::among(next.iter().map(Option::as_ref)).answers(self.chess, &of_next)?;

        let mut made = Vec::new();
        for named in columns {
            let array = match &named.origin {
                Origin::Position(name) => answers[name.as_str()].clone(),
                Origin::AfterMove(name) => next_answers[name.as_str()].clone(),
                Origin::Own(place) => self.own(*place, named, misfits),
                Origin::Table => self.tables(|material| material),
                Origin::Ending => self.tables(|material| material.stored()),
                Origin::Error => arrays::of_texts(
                    self.rows
                        .iter()
                        .map(|&row| self.chunk.readings[row].refusal()),
                ),
            };
            made.push((named.column.name.as_str(), array));
        }
        Ok(arrays::batch(self.rows.len(), made))
    }

    /// One of the user's columns, as it was read.
    pub fn own_as_read(&self, place: usize) -> ArrayRef {
        let array = self.chunk.own.column(place);
        if self.rows.len() == self.chunk.len() {
            return array.clone();
        }
        arrays::pick(array, self.rows.iter().map(|&row| Some(row as u32)))
    }

    fn own(&self, place: usize, named: &Named, misfits: &mut Misfits) -> ArrayRef {
        let field = self.chunk.own.schema_ref().field(place);
        let converted = own_columns::convert(field, &self.own_as_read(place), &named.column.kind);

        if converted.misfits > 0 {
            *misfits.entry(field.name().clone()).or_default() += converted.misfits as u64;
        }
        converted.array
    }

    fn situations(&self) -> impl Iterator<Item = Option<&Situation>> {
        self.rows
            .iter()
            .map(|&row| self.chunk.readings[row].situation())
    }

    fn after_moves(&self) -> Vec<Option<Situation>> {
        let after = |(&row, situation): (&usize, Option<&Situation>)| {
            Some(Situation::after(
                &situation?.position,
                self.chunk.plays[row].step?,
            ))
        };
        self.rows.iter().zip(self.situations()).map(after).collect()
    }

    /// The name of what `table_for` makes of each row's men.
    fn tables(&self, table_for: impl Fn(Material) -> Material) -> ArrayRef {
        let mut names = Vec::new();
        let mut place_of_code = FxHashMap::default();

        let mut place_of = |situation: &Situation| {
            let board = situation.position.board();
            *place_of_code
                .entry(MaterialCode::of(board))
                .or_insert_with(|| {
                    names.push(table_for(material_of(board)).to_string());
                    names.len() - 1
                })
        };
        let places: Vec<_> = self.situations().map(|it| it.map(&mut place_of)).collect();
        arrays::of_texts(places.into_iter().map(|place| Some(&names[place?])))
    }
}
