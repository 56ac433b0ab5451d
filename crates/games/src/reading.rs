//! Reading files of games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use endlab_chess::Material;
use endlab_table::{Error, Monitor, Result, Work, open_input, with_commas};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::frames::Frames;
use crate::input::decoded;
use crate::replay::{Played, replay};
use crate::{Occurrences, Reason};

const NAMED_PER_REASON: usize = 3;

/// The games that were skipped for one reason.
#[derive(Default)]
pub struct Skipped {
    /// How many.
    pub games: u64,
    /// The first few: the file, and the game's number in it from 1.
    pub first: Vec<(String, u64)>,
}

/// What some files held.
#[derive(Default)]
pub struct Reading {
    /// All games, skipped ones too.
    pub games: u64,
    /// Those that began from a `FEN` tag other than the usual start.
    pub from_fen: u64,
    /// Those that count only up to a null move.
    pub with_null_move: u64,
    /// Games that reach a wanted ending and were read before. No other game is remembered, so memory stays flat.
    pub repeats: u64,
    /// Occurrences left out for a right to castle or to take en passant.
    pub with_rights: u64,
    /// The games that were skipped.
    pub skipped: BTreeMap<Reason, Skipped>,
    /// The occurrences of each wanted ending.
    pub reached: Vec<Occurrences>,
    seen: FxHashSet<u128>,
}

/// Counts the positions of some endings, for either colour, in PGN files. `-` is standard input.
pub fn read(files: &[PathBuf], wanted: &[Material], monitor: &dyn Monitor) -> Result<Reading> {
    // A slip in the last name should not cost the reading of all the others.
    for file in files.iter().filter(|file| file.as_os_str() != "-") {
        file.metadata().map_err(Error::unreadable(file))?;
    }
    let mut reading = Reading { reached: vec![Occurrences::default(); wanted.len()], ..Reading::default() };
    let work = Work::begin(monitor, "reading games", files.len() as u64);
    for file in files {
        reading.read_file(file, wanted, monitor)?;
        work.step();
    }
    Ok(reading)
}

impl Reading {
    fn read_file(&mut self, path: &Path, wanted: &[Material], monitor: &dyn Monitor) -> Result<()> {
        let (file, path) = open_input(path)?;
        let failed = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Error::unreadable(path)("the archive is cut off"),
            _ => Error::unreadable(path)(error),
        };
        let mut frames = Frames::new(decoded(file).map_err(failed)?);
        let (mut chunk, before) = (frames.next_chunk().map_err(failed)?, self.games);
        while !chunk.frames.is_empty() {
            let play =
                || chunk.frames.par_iter().flat_map_iter(|frame| replay(&chunk.bytes[frame.clone()], wanted)).collect();
            let (games, next): (Vec<_>, _) = rayon::join(play, || frames.next_chunk());
            for game in games {
                self.games += 1;
                match game {
                    Ok(played) => self.add(played),
                    Err(reason) => {
                        let skipped = self.skipped.entry(reason).or_default();
                        skipped.games += 1;
                        skipped.first.extend(
                            (skipped.first.len() < NAMED_PER_REASON)
                                .then(|| (path.display().to_string(), self.games - before)),
                        );
                    }
                }
            }
            monitor.detail(&format!("{} games", with_commas(self.games)));
            chunk = next.map_err(failed)?;
        }
        if self.games == before {
            monitor.warn(&format!("{} holds no game", path.display()));
        }
        Ok(())
    }

    fn add(&mut self, played: Played) {
        self.from_fen += u64::from(played.from_fen);
        self.with_null_move += u64::from(played.has_null_move);
        if (!played.rows.is_empty() || played.with_rights > 0) && !self.seen.insert(played.identity) {
            self.repeats += 1;
            return;
        }
        self.with_rights += played.with_rights;
        for (ending, occurrences) in self.reached.iter_mut().enumerate() {
            let rows: Box<_> = played.rows.iter().filter(|row| row.0 == ending).map(|row| row.1).collect();
            if !rows.is_empty() {
                occurrences.add_game(rows);
            }
        }
    }
}
