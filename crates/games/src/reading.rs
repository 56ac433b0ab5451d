//! Reading files of games.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use endlab_chess::Material;
use endlab_table::{Error, Monitor, Result, Work, with_commas};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::input::{Content, Stream, for_each_text, unreadable};
use crate::pgn::{Chunk, Frames};
use crate::replay::{Played, replay};
use crate::skipped::Skip;
use crate::{Occurrences, Reason, Skipped};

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
/// A file in which no game can be played is an error.
pub fn read(files: &[PathBuf], wanted: &[Material], monitor: &dyn Monitor) -> Result<Reading> {
    // A slip in the last name should not cost the reading of all the others.
    for file in files.iter().filter(|file| file.as_os_str() != "-") {
        file.metadata().map_err(Error::unreadable(file))?;
    }

    let mut reading = Reading {
        reached: vec![Occurrences::default(); wanted.len()],
        ..Reading::default()
    };
    let work = Work::begin(monitor, "reading games", files.len() as u64);
    for file in files {
        reading.read_file(file, wanted, monitor)?;
        work.step();
    }
    Ok(reading)
}

impl Reading {
    fn read_file(&mut self, path: &Path, wanted: &[Material], monitor: &dyn Monitor) -> Result<()> {
        let mut has_played = false;
        let mut unplayable = Vec::new();
        let name = for_each_text(path, |text| {
            let tally = self.read_text(text, wanted, monitor)?;
            if tally.has_played {
                has_played = true;
            } else {
                unplayable.push(tally);
            }
            Ok(())
        })?;

        if !has_played {
            // Of an archive's members, one with games says more than its notes do.
            let telling = unplayable
                .iter()
                .find(|tally| tally.games > 0)
                .or(unplayable.first());
            let empty = || {
                Error::bad_input(format!(
                    "no game can be played in {name}: the archive is empty"
                ))
            };
            return Err(telling.map_or_else(empty, TextTally::refusal));
        }
        for member in unplayable.iter().filter(|tally| tally.games == 0) {
            monitor.warn(&member.refusal().to_string());
        }
        Ok(())
    }

    fn read_text(
        &mut self,
        text: Stream,
        wanted: &[Material],
        monitor: &dyn Monitor,
    ) -> Result<TextTally> {
        let mut tally = TextTally::of(&text);
        let mut frames = Frames::new(text.reader);
        let mut next = frames.next_chunk();

        loop {
            let chunk = match next {
                Ok(chunk) if chunk.frames.is_empty() => return Ok(tally),
                Ok(chunk) => chunk,
                Err(cause) => return tally.interrupted(cause),
            };
            let round = play_and_read_on(&chunk, &mut frames, wanted);
            next = round.next;

            // Binary data is given up at once, and what looked like games in it is not counted.
            if tally.games == 0 && tally.is_no_text() && round.games.iter().all(Result::is_err) {
                return Ok(tally);
            }
            for game in round.games {
                self.add(game, &mut tally);
            }
            monitor.detail(&format!("{} games", with_commas(self.games)));
        }
    }

    fn add(&mut self, game: Result<Played, Skip>, tally: &mut TextTally) {
        self.games += 1;
        tally.games += 1;

        match game {
            Ok(played) => {
                tally.has_played = true;
                self.add_played(&played);
            }
            Err(Skip { reason, at }) => {
                tally
                    .skipped
                    .entry(reason)
                    .or_default()
                    .add(&tally.name, tally.games, at.clone());
                self.skipped
                    .entry(reason)
                    .or_default()
                    .add(&tally.name, tally.games, at);
            }
        }
    }

    fn add_played(&mut self, played: &Played) {
        self.from_fen += u64::from(played.from_fen);
        self.with_null_move += u64::from(played.has_null_move);

        if played.occurrences.is_empty() && played.with_rights == 0 {
            return;
        }
        if !self.seen.insert(played.identity) {
            self.repeats += 1;
            return;
        }

        self.with_rights += played.with_rights;
        for (ending, reached) in self.reached.iter_mut().enumerate() {
            let of_ending = played
                .occurrences
                .iter()
                .filter(|occurrence| occurrence.ending == ending);
            let rows: Box<_> = of_ending.map(|occurrence| occurrence.row).collect();
            if !rows.is_empty() {
                reached.add_game(rows);
            }
        }
    }
}

/// One chunk's games, and the chunk that was read meanwhile.
struct Round {
    games: Vec<Result<Played, Skip>>,
    next: io::Result<Chunk>,
}

fn play_and_read_on(
    chunk: &Chunk,
    frames: &mut Frames<impl Read + Send>,
    wanted: &[Material],
) -> Round {
    let play = || {
        chunk
            .frames
            .par_iter()
            .filter_map(|frame| replay(&chunk.bytes[frame.clone()], wanted))
            .collect()
    };
    let (games, next) = rayon::join(play, || frames.next_chunk());
    Round { games, next }
}

/// What one text held.
struct TextTally {
    name: String,
    content: Content,
    games: u64,
    has_played: bool,
    skipped: BTreeMap<Reason, Skipped>,
}

impl TextTally {
    fn of(text: &Stream) -> Self {
        let content = text.likely_content();
        Self {
            name: text.name.clone(),
            content,
            games: 0,
            has_played: false,
            skipped: BTreeMap::new(),
        }
    }

    fn is_no_text(&self) -> bool {
        matches!(self.content, Content::Format(_) | Content::Binary)
    }

    /// Ends a text that cannot be read on.
    fn interrupted(self, cause: io::Error) -> Result<Self> {
        match cause.kind() {
            io::ErrorKind::FileTooLarge if self.games == 0 && self.is_no_text() => Ok(self),
            io::ErrorKind::FileTooLarge => Err(Error::unreadable(Path::new(&self.name))(format!(
                "game {} {cause}",
                self.games + 1
            ))),
            _ => Err(unreadable(&self.name, cause)),
        }
    }

    /// The likely cause, if no game was played.
    fn refusal(&self) -> Error {
        let refusal = |cause: &str| {
            Error::bad_input(format!("no game can be played in {}: {cause}", self.name))
        };

        if self.games > 0 {
            let causes: Vec<_> = self
                .skipped
                .iter()
                .map(|(&reason, skipped)| skipped.in_words(reason))
                .collect();
            let error = refusal(&causes.join("; "));
            let has_bad_moves = [Reason::UnreadableMove, Reason::IllegalMove]
                .map(|bad| self.skipped.contains_key(&bad));
            if has_bad_moves.contains(&true) {
                return error
                    .help("the pieces' letters may be another language's: write K, Q, R, B and N, or figurines");
            }
            return error;
        }

        let packings = "name PGN files, plain or packed once with gzip, bzip2, xz, zstd or zip";
        match self.content {
            Content::Empty => refusal("it is empty"),
            Content::Text => refusal("it has neither the tags nor the moves of PGN"),
            Content::Format("tar") => {
                refusal("it is a tar archive").help("unpack it, and name the files in it")
            }
            Content::Format(extension) => {
                refusal(&format!("it holds .{extension} data, not PGN")).help(packings)
            }
            Content::Binary => {
                refusal("it is binary data, or UTF-16 with no byte-order mark").help(packings)
            }
        }
    }
}
