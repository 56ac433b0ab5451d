//! A row for each position of some games.

use std::sync::Arc;

use arrow_array::{Int32Array, Int64Array};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlab_chess::{FenError, Situation};
use endlab_exchange::TextKind;
use endlab_games::{Game, GamePosition};
use endlab_table::{ArrayRef, RecordBatch, arrays};
use rayon::prelude::*;
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position};

use crate::chunk::{Chunk, Play, Reading};

/// The games that wait to become a chunk.
#[derive(Default)]
pub struct GameRows {
    games: Vec<Game>,
    rows: usize,
    /// Those of earlier chunks.
    games_before: u64,
}

/// The columns that a game gives its rows.
pub fn schema() -> SchemaRef {
    let tag = |name| TextKind::Untrusted.field(name);
    let field = |name, data_type| Field::new(name, data_type, true);

    Arc::new(Schema::new(vec![
        tag("file"),
        field("game", DataType::Int64),
        field("ply", DataType::Int32),
        tag("white"),
        tag("black"),
        field("white_elo", DataType::Int32),
        field("black_elo", DataType::Int32),
        tag("event"),
        tag("date"),
        tag("result"),
        field("fen", DataType::Utf8),
        field("move", DataType::Utf8),
    ]))
}

impl GameRows {
    pub fn add(&mut self, game: Game) {
        self.rows += game.positions.len();
        self.games.push(game);
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    /// The rows of the games so far, which it then forgets.
    pub fn take(&mut self) -> Chunk {
        let games = std::mem::take(&mut self.games);
        let mut rows = Vec::new();
        let mut plays = Vec::new();
        for (game, serial) in games.iter().zip(self.games_before..) {
            for position in &game.positions {
                rows.push(Row { game, position });
                plays.push(Play {
                    game: serial,
                    step: position.played,
                });
            }
        }

        self.rows = 0;
        self.games_before += games.len() as u64;
        Chunk {
            own: RecordBatch::try_new(schema(), columns(&rows)).expect("they fit the schema"),
            readings: rows.iter().map(Row::reading).collect(),
            plays,
        }
    }
}

struct Row<'a> {
    game: &'a Game,
    position: &'a GamePosition,
}

impl Row<'_> {
    fn situation(&self) -> Situation {
        self.position.position.clone().into()
    }

    fn reading(&self) -> Reading {
        if self.position.position.castles().any() {
            return Reading::Refused(FenError::CastlingRights.to_string());
        }
        Reading::Position {
            situation: self.situation(),
            ignored: Vec::new(),
        }
    }

    fn fen(&self) -> Option<String> {
        Some(Fen::from_position(&self.position.position, EnPassantMode::Legal).to_string())
    }

    fn move_name(&self) -> Option<String> {
        Some(self.situation().name_of(self.position.played?))
    }
}

/// In the order of [`schema`].
fn columns<'a>(rows: &[Row<'a>]) -> Vec<ArrayRef> {
    let texts = |text: fn(&Game) -> Option<&String>| {
        arrays::of_texts(rows.iter().map(|row| text(row.game)))
    };
    let ints =
        |int: fn(&Row) -> Option<i32>| Arc::new(rows.iter().map(int).collect::<Int32Array>());
    let written = |write: fn(&Row<'a>) -> Option<String>| {
        let texts: Vec<_> = rows.par_iter().map(write).collect();
        arrays::of_texts(texts.into_iter())
    };
    let numbers = rows.iter().map(|row| row.game.number as i64);

    vec![
        texts(|game| Some(&game.file)),
        Arc::new(Int64Array::from_iter_values(numbers)),
        ints(|row| Some(row.position.ply as i32)),
        texts(|game| game.tags.white.as_ref()),
        texts(|game| game.tags.black.as_ref()),
        ints(|row| row.game.tags.white_elo),
        ints(|row| row.game.tags.black_elo),
        texts(|game| game.tags.event.as_ref()),
        texts(|game| game.tags.date.as_ref()),
        texts(|game| game.tags.result.as_ref()),
        written(Row::fen),
        written(Row::move_name),
    ]
}
