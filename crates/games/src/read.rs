//! Reading files of games: each file, each text in it, each chunk of that, and each game.

use std::path::{Path, PathBuf};

use endlab_chess::{Material, parse_material};
use endlab_table::{Ending, Error, Monitor, Result, Work, with_commas};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::census::Census;
use crate::error::GamesError;
use crate::input::{GamesFile, Stream, is_standard_input, unreadable};
use crate::occurrences::Occurrences;
use crate::pgn::frames::{Chunk, ChunkError, ChunkReader};
use crate::replay::{Fingerprint, PlayedGame, replay};
use crate::skipped::{Skip, count_skip};
use crate::text_summary::TextSummary;

/// What some files held.
#[derive(Clone, Debug)]
pub struct GamesRead {
    /// What became of their games.
    pub census: Census,
    /// The occurrences of each ending, in the order in which they were asked for.
    pub reached: Vec<Occurrences>,
}

/// Counts the positions of some endings, for either colour, in PGN files. `-` is standard input.
///
/// A bad game is skipped, but a file in which no game can be played is an error.
///
/// ```
/// use endlab_chess::{ending_of, parse_material};
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("club.pgn");
/// std::fs::write(&file, r#"[FEN "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"] 1. Kd2 Kd4 *"#)?;
///
/// let ending = ending_of(&parse_material("KPvK")?);
/// let found = endlab_games::read(&[file], &[ending], &())?;
///
/// assert_eq!(found.census.games, 1);
/// assert_eq!(found.reached[0].total(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(files: &[PathBuf], endings: &[Ending], monitor: &dyn Monitor) -> Result<GamesRead> {
    let materials = endings.iter().map(|ending| parse_material(&ending.name));
    let wanted = materials.collect::<Result<Vec<_>>>()?;

    // A slip in the last name should not cost the reading of all the others.
    for file in files.iter().filter(|file| !is_standard_input(file)) {
        file.metadata().map_err(Error::unreadable(file))?;
    }

    let mut counter = GameCounter {
        wanted: &wanted,
        monitor,
        census: Census::default(),
        reached: vec![Occurrences::default(); wanted.len()],
        seen: FxHashSet::default(),
    };
    let work = Work::begin(monitor, "reading games", files.len() as u64);
    for file in files {
        counter.read_file(file)?;
        work.step();
    }

    Ok(GamesRead {
        census: counter.census,
        reached: counter.reached,
    })
}

/// The counts so far.
struct GameCounter<'a> {
    wanted: &'a [Material],
    monitor: &'a dyn Monitor,
    census: Census,
    reached: Vec<Occurrences>,
    /// The games that reached a wanted ending. Memory grows with these, and with no others.
    seen: FxHashSet<Fingerprint>,
}

impl GameCounter<'_> {
    fn read_file(&mut self, path: &Path) -> Result<()> {
        let file = GamesFile::open(path)?;
        let name = file.name().to_owned();

        let mut summaries = Vec::new();
        file.for_each_text(|text| {
            summaries.push(self.read_text(text)?);
            Ok(())
        })?;

        if !summaries.iter().any(|summary| summary.has_playable_game) {
            // Of an archive's members, one with games says more than its notes do.
            let with_games = summaries.iter().find(|summary| summary.games > 0);
            return Err(match with_games.or(summaries.first()) {
                Some(summary) => summary.refusal().into(),
                None => GamesError::EmptyArchive { file: name }.into(),
            });
        }

        // An archive may hold other things beside its games.
        for summary in summaries.iter().filter(|summary| summary.games == 0) {
            self.monitor.warn(&summary.refusal().to_string());
        }
        Ok(())
    }

    fn read_text(&mut self, text: Stream) -> Result<TextSummary> {
        let wanted = self.wanted;
        let mut summary = TextSummary::new(&text);
        let mut chunks = ChunkReader::new(text.reader);

        let mut next = chunks.next_chunk();
        while let Some(chunk) = chunk_or_refusal(next, &summary)? {
            // One thread reads ahead while the others play.
            let games;
            (games, next) = rayon::join(|| replay_chunk(&chunk, wanted), || chunks.next_chunk());

            // Other data is given up at once, and what looked like games in it is not counted.
            if summary.seems_other_data() && games.iter().all(Result::is_err) {
                break;
            }

            for game in games {
                self.add_game(game, &mut summary);
            }
            let progress = format!("{} games", with_commas(self.census.games));
            self.monitor.detail(&progress);
        }
        Ok(summary)
    }

    fn add_game(&mut self, game: Result<PlayedGame, Skip>, summary: &mut TextSummary) {
        self.census.games += 1;
        summary.games += 1;

        match game {
            Ok(played) => {
                summary.has_playable_game = true;
                self.add_played_game(&played);
            }
            Err(skip) => {
                count_skip(&mut summary.skipped, &skip, &summary.name, summary.games);
                count_skip(
                    &mut self.census.skipped,
                    &skip,
                    &summary.name,
                    summary.games,
                );
            }
        }
    }

    fn add_played_game(&mut self, game: &PlayedGame) {
        self.census.from_fen += u64::from(game.from_fen);
        self.census.with_null_move += u64::from(game.has_null_move);

        let reaches_wanted_ending = !game.occurrences.is_empty() || game.with_rights > 0;
        if !reaches_wanted_ending {
            return;
        }

        // Collections overlap: a game between two masters is in the file of each.
        let is_new = self.seen.insert(game.fingerprint);
        if !is_new {
            self.census.repeats += 1;
            return;
        }

        self.census.with_rights += game.with_rights;
        for (ending_index, occurrences) in self.reached.iter_mut().enumerate() {
            let rows = game.rows_of(ending_index);
            if !rows.is_empty() {
                occurrences.add_game(rows);
            }
        }
    }
}

/// A chunk's games, in their order.
fn replay_chunk(chunk: &Chunk, wanted: &[Material]) -> Vec<Result<PlayedGame, Skip>> {
    let frames = chunk.frames.par_iter();
    frames
        .filter_map(|frame| replay(&chunk.bytes[frame.clone()], wanted))
        .collect()
}

/// Words a failure to read on. All the games before it are counted by then, so it can say which
/// game is at fault.
fn chunk_or_refusal(
    next: Result<Option<Chunk>, ChunkError>,
    summary: &TextSummary,
) -> Result<Option<Chunk>> {
    match next {
        Ok(chunk) => Ok(chunk),
        Err(ChunkError::Io(reason)) => Err(unreadable(&summary.name, reason)),
        // That it is no PGN at all is the better reason to give.
        Err(ChunkError::GameTooLong) if summary.seems_other_data() => Ok(None),
        Err(ChunkError::GameTooLong) => Err(Error::from(GamesError::GameTooLong {
            file: summary.name.clone(),
            game: summary.games + 1,
        })),
    }
}

#[cfg(test)]
mod tests {
    use endlab_chess::ending_of;

    use super::*;

    const START: &str = "[FEN \"8/8/8/4k3/8/8/4P3/4K3 w - - 0 1\"]\n";

    /// Reads games of KPvK that have these moves.
    fn read_games(games: &[&str]) -> Result<GamesRead> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let texts: Vec<_> = games.iter().map(|game| [START, game].concat()).collect();
        std::fs::write(&file, texts.join("\n")).unwrap();

        let ending = ending_of(&parse_material("KPvK").unwrap());
        read(&[file.path().to_owned()], &[ending], &())
    }

    #[test]
    fn a_game_counts_once_however_it_is_spelled() {
        let found = read_games(&["1. Kd2 Kd4", "1. e1d2 ♚d4", "1. Kf2"]).unwrap();

        assert_eq!(found.census.repeats, 1);
        assert_eq!(found.reached[0].games, 2);
        assert_eq!(found.reached[0].total(), 3 + 2);
    }

    #[test]
    fn the_census_serialises_with_the_place_of_each_skipped_game() {
        let games = ["1. Kd2 --", "1. Kd2 Kd3", "[Variant \"Atomic\"]\n1. Kd2"];
        let mut census = read_games(&games).unwrap().census;
        for skipped in &mut census.skipped {
            skipped.first[0].file = "a".to_owned();
        }

        let expected = concat!(
            r#"{"games":3,"from_fen":1,"with_null_move":1,"repeats":0,"with_rights":0,"skipped":["#,
            r#"{"reason":"another variant","games":1,"first":[{"file":"a","game":3}]},"#,
            r#"{"reason":"an illegal or ambiguous move","games":1,"first":["#,
            r#"{"file":"a","game":2,"move":"Kd3","move_number":1,"side":"black"}]}]}"#,
        );
        assert_eq!(serde_json::to_string(&census).unwrap(), expected);
    }

    #[test]
    fn a_file_with_no_playable_game_is_refused_with_the_cause() {
        let error = read_games(&[]).unwrap_err();
        assert!(matches!(error.cause(), Some(GamesError::Empty { .. })));

        let error = read_games(&["1. Rd2 Rd4"]).unwrap_err();
        assert!(matches!(error.cause(), Some(GamesError::BadMoves { .. })));
    }
}
