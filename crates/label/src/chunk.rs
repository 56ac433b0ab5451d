//! Some of a user's rows, with their positions.

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_schema::DataType;
use endlab_chess::{FenError, Ignored, Situation, read_position_within};
use endlab_exchange::{BadRow, Rows};
use endlab_table::RecordBatch;
use rayon::prelude::*;
use shakmaty::Move;

/// The rows that are labelled together. With fewer, more blocks would be read twice.
pub const CHUNK_ROWS: usize = 1 << 16;
const ROWS_PER_TASK: usize = 1024;

/// Some rows, in their order.
pub struct Chunk {
    /// The user's columns.
    pub own: RecordBatch,
    pub readings: Vec<Reading>,
    /// For rows of games, what was played. It is empty for any others.
    pub plays: Vec<Play>,
}

/// What a row's position came to.
pub enum Reading {
    Position {
        situation: Situation,
        /// What its text held besides.
        ignored: Vec<Ignored>,
    },
    TooManyMen,
    Refused(String),
}

/// A row's place in a game.
#[derive(Clone, Copy)]
pub struct Play {
    /// Counts the games of all the files.
    pub game: u64,
    /// There is none from a game's last position.
    pub step: Option<Move>,
}

impl Reading {
    fn of(text: Option<&[u8]>, max_men: usize) -> Self {
        let text = text.map_or(Cow::from(""), String::from_utf8_lossy);
        if text.trim().is_empty() {
            return Self::Refused("the row has no position".to_owned());
        }

        match read_position_within(&text, max_men) {
            Ok(parsed) => Self::Position {
                situation: parsed.position.into(),
                ignored: parsed.ignored,
            },
            Err(FenError::TooManyMen { .. } | FenError::TooManyMenAfterMoves { .. }) => {
                Self::TooManyMen
            }
            Err(error) => Self::Refused(error.to_string()),
        }
    }

    pub fn situation(&self) -> Option<&Situation> {
        match self {
            Self::Position { situation, .. } => Some(situation),
            _ => None,
        }
    }

    pub fn refusal(&self) -> Option<&str> {
        match self {
            Self::Refused(reason) => Some(reason),
            _ => None,
        }
    }
}

impl Chunk {
    /// Reads the positions in one column, which holds some kind of text.
    pub fn of_rows(Rows { batch, bad, .. }: Rows, fen_column: usize, max_men: usize) -> Self {
        let texts = arrow_cast::cast(batch.column(fen_column), &DataType::BinaryView);
        let texts = texts.expect("any text can be viewed as bytes");
        let texts: Vec<_> = texts.as_binary_view().iter().collect();

        let mut readings: Vec<_> = texts
            .into_par_iter()
            .with_min_len(ROWS_PER_TASK)
            .map(|text| Reading::of(text, max_men))
            .collect();
        for BadRow { row, reason } in bad {
            readings[row] = Reading::Refused(reason);
        }

        Self {
            own: batch,
            readings,
            plays: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.readings.len()
    }
}
