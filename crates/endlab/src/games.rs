//! Counting how often games reach the positions of an ending.

use std::path::PathBuf;
use std::sync::Arc;

use endlab_chess::{ending_of, parse_material};
use endlab_games::{Census, GamesRead, Occurrences};
use endlab_table::{Ending, Result, with_commas};
use serde::Serialize;

use crate::lab::Lab;

/// What some games hold of one ending.
#[derive(Serialize)]
pub struct GamesCounted {
    /// The ending's name.
    pub table: String,
    /// The games that reach it.
    pub games: u64,
    /// Its positions in them, each as often as it arose.
    pub occurrences: u64,
    /// What became of all the games of the files.
    pub reading: Census,
    /// The ending.
    #[serde(skip)]
    pub ending: Ending,
    #[serde(skip)]
    pub(crate) counts: Arc<Occurrences>,
    #[serde(skip)]
    files: Vec<PathBuf>,
}

impl GamesCounted {
    /// The file of counts that a pipeline can name. `source` says where the games are from.
    pub fn into_csv(self, source: Option<String>) -> Result<String> {
        let mut counts = Arc::unwrap_or_clone(self.counts);
        counts.source = source;

        // The file records how to make it again, but none of the user's folders.
        let mut command = format!("endlab games {}", self.table);
        for file in &self.files {
            command += &format!(" {}", file.file_name().unwrap_or_default().display());
        }
        counts.to_csv(&self.ending, &command)
    }
}

impl Lab {
    /// Counts the positions of an ending, for either colour, in PGN files. `-` is standard input.
    pub fn games(&self, ending: &str, files: &[PathBuf]) -> Result<GamesCounted> {
        let ending = ending_of(&parse_material(ending)?);
        let mut read = self.read_games(files, std::slice::from_ref(&ending))?;
        let counts = read.reached.remove(0);

        Ok(GamesCounted {
            table: ending.name.clone(),
            games: counts.games,
            occurrences: counts.total(),
            reading: read.census,
            ending,
            counts: Arc::new(counts),
            files: files.to_vec(),
        })
    }

    /// Reads games, and tells the monitor what they were.
    pub(crate) fn read_games(&self, files: &[PathBuf], endings: &[Ending]) -> Result<GamesRead> {
        let monitor = self.monitor();
        let read = endlab_games::read(files, endings, monitor)?;

        self.tell_of_games(&read.census);
        for (ending, reached) in endings.iter().zip(&read.reached) {
            let games = with_commas(reached.games);
            let occurrences = with_commas(reached.total());
            monitor.note(&format!(
                "{}: {games} games, {occurrences} occurrences",
                ending.name
            ));
        }
        Ok(read)
    }

    pub(crate) fn tell_of_games(&self, census: &Census) {
        self.monitor().note(&census_in_words(census));
        // A skipped game changes the numbers, so it is a warning, which a quiet user still gets.
        for skipped in &census.skipped {
            self.monitor().warn(&skipped.in_words());
        }
    }
}

fn census_in_words(census: &Census) -> String {
    let remarks = [
        (census.from_fen, "began from a FEN"),
        (census.with_null_move, "count up to a null move"),
        (census.repeats, "dropped as repeats"),
        (
            census.with_rights,
            "positions left out for a right to castle or take en passant",
        ),
    ];

    let mut words = format!("games read: {}", with_commas(census.games));
    for (count, remark) in remarks {
        if count > 0 {
            words += &format!("; {} {remark}", with_commas(count));
        }
    }
    words
}
