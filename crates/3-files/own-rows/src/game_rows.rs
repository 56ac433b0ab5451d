//! A row for each position of some games.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{DictionaryArray, Int32Array, Int64Array};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use endlab_chess::Situation;
use endlab_exchange::TextKind;
use endlab_games::{Game, GamePosition, GameTags};
use endlab_table::{ArrayRef, RecordBatch, arrays};
use rayon::prelude::*;
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position};

use crate::chunk::{Chunk, Entry, NoPosition, SERIAL, Wanted};

/// The other columns of [`Chunk::games`]: the mover's seconds, and the tags.
pub const CLOCK: &str = "clock";
const TAGS: &str = "tags";
/// What parts the names and values of tags, none of which contains it.
const BETWEEN_TAGS: &str = "\n";

/// The games that wait to become a chunk.
#[derive(Default)]
pub struct GameRows {
    games: Vec<Game>,
    pub row_count: usize,
    /// The games of earlier chunks.
    games_before: i64,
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

struct Row<'a> {
    game: &'a Game,
    /// The game's place among those of the chunk.
    game_place: usize,
    position: &'a GamePosition,
    entry: Entry,
}

impl GameRows {
    pub fn add(&mut self, game: Game) {
        self.row_count += game.positions.len();
        self.games.push(game);
    }

    /// The rows of the games so far, which it then forgets.
    pub fn take(&mut self, wanted: &Wanted) -> Chunk {
        let games = std::mem::take(&mut self.games);
        let rows_of = |(game_place, game)| Row::all_of(game, game_place, wanted);
        let rows: Vec<_> = games
            .par_iter()
            .enumerate()
            .flat_map_iter(rows_of)
            .collect();

        let own = RecordBatch::try_new(schema(), own_columns(&rows));
        let about_games = game_columns(&games, &rows, self.games_before);
        self.row_count = 0;
        self.games_before += games.len() as i64;
        Chunk {
            own: own.expect("the columns fit the schema"),
            games: Some(about_games),
            entries: rows.into_iter().map(|row| row.entry).collect(),
            file: String::new(),
            first_row: 0,
        }
    }
}

impl<'a> Row<'a> {
    fn all_of(game: &'a Game, game_place: usize, wanted: &'a Wanted) -> impl Iterator<Item = Self> {
        game.positions.iter().map(move |position| {
            let situation = match position.position.castles().any() {
                true => Err(NoPosition::CanCastle),
                false => Ok(position.position.clone().into()),
            };
            Self {
                game,
                game_place,
                position,
                entry: Entry::of(situation, wanted),
            }
        })
    }

    fn tags(&self) -> &'a GameTags {
        &self.game.tags
    }

    /// What is White's in the row, given what is White's and what is Black's in the game.
    fn of_white<T>(&self, of_white: T, of_black: T) -> T {
        if self.entry.is_turned {
            of_black
        } else {
            of_white
        }
    }

    fn result(&self) -> Option<&'a str> {
        let result = self.tags().result.as_deref()?;
        Some(self.of_white(result, with_colours_swapped(result)))
    }

    fn fen(&self) -> Option<String> {
        let position = self
            .entry
            .situation()
            .map_or(&self.position.position, |it| &it.position);
        Some(Fen::from_position(position, EnPassantMode::Legal).to_string())
    }

    fn move_name(&self) -> Option<String> {
        let step = self.position.played?;
        Some(match self.entry.situation() {
            Some(situation) => situation.name_of(self.of_white(step, step.to_mirrored())),
            None => Situation::from(self.position.position.clone()).name_of(step),
        })
    }
}

fn with_colours_swapped(result: &str) -> &str {
    match result {
        "1-0" => "0-1",
        "0-1" => "1-0",
        other => other,
    }
}

/// The columns of some rows, in the order of [`schema`].
fn own_columns<'a>(rows: &[Row<'a>]) -> Vec<ArrayRef> {
    let texts = |text: fn(&Row<'a>) -> Option<&'a str>| arrays::of_texts(rows.iter().map(text));
    let ints =
        |int: fn(&Row) -> Option<i32>| Arc::new(rows.iter().map(int).collect::<Int32Array>());
    let written = |write: fn(&Row<'a>) -> Option<String>| {
        let texts: Vec<_> = rows.par_iter().map(write).collect();
        arrays::of_texts(texts.into_iter())
    };
    let numbers = rows.iter().map(|row| row.game.number as i64);

    vec![
        texts(|row| Some(&row.game.file)),
        Arc::new(Int64Array::from_iter_values(numbers)),
        ints(|row| Some(row.position.ply as i32)),
        texts(|row| {
            row.of_white(&row.tags().white, &row.tags().black)
                .as_deref()
        }),
        texts(|row| {
            row.of_white(&row.tags().black, &row.tags().white)
                .as_deref()
        }),
        ints(|row| row.of_white(row.tags().white_elo, row.tags().black_elo)),
        ints(|row| row.of_white(row.tags().black_elo, row.tags().white_elo)),
        texts(|row| row.tags().event.as_deref()),
        texts(|row| row.tags().date.as_deref()),
        texts(Row::result),
        written(Row::fen),
        written(Row::move_name),
    ]
}

fn game_columns(games: &[Game], rows: &[Row], games_before: i64) -> RecordBatch {
    let as_one_text = |game: &Game| {
        let words = game
            .tags
            .all
            .iter()
            .flat_map(|(name, value)| [&**name, &**value]);
        Some(Vec::from_iter(words).join(BETWEEN_TAGS))
    };
    let places = Int32Array::from_iter_values(rows.iter().map(|row| row.game_place as i32));
    let tags = DictionaryArray::new(places, arrays::of_texts(games.iter().map(as_one_text)));

    let serials = rows.iter().map(|row| games_before + row.game_place as i64);
    let seconds: Int32Array = rows.iter().map(|row| row.position.seconds).collect();
    let columns: [(_, ArrayRef); 3] = [
        (SERIAL, Arc::new(Int64Array::from_iter_values(serials))),
        (CLOCK, Arc::new(seconds)),
        (TAGS, Arc::new(tags)),
    ];
    arrays::batch(rows.len(), columns)
}

/// The name and the value of each tag of a row's game. `games` is as [`Chunk::games`].
pub fn tags_at(games: &RecordBatch, row: usize) -> impl Iterator<Item = (&str, &str)> {
    let tags = games[TAGS].as_dictionary::<Int32Type>();
    let text = tags
        .values()
        .as_string::<i32>()
        .value(tags.keys().value(row) as usize);

    let mut words = text.split(BETWEEN_TAGS);
    std::iter::from_fn(move || words.next().zip(words.next()))
}

/// One tag of each row's game. In a turned row, White's tags are those that the game gives Black.
pub fn tag_of_rows(games: &RecordBatch, entries: &[Entry], name: &str) -> ArrayRef {
    let other_name = match (name.strip_prefix("white"), name.strip_prefix("black")) {
        (Some(rest), _) => format!("black{rest}"),
        (_, Some(rest)) => format!("white{rest}"),
        _ => name.to_owned(),
    };

    arrays::of_texts(entries.iter().enumerate().map(|(row, entry)| {
        let wanted = if entry.is_turned { &other_name } else { name };
        let (_, value) = tags_at(games, row).find(|(name, _)| *name == wanted)?;
        let is_swapped = entry.is_turned && name == "result";
        Some(if is_swapped {
            with_colours_swapped(value)
        } else {
            value
        })
    }))
}
