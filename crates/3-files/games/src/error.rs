//! What can go wrong with a file of games. One bad game is no error: it is skipped.

use endlab_table::Cause;

use crate::pgn::frames::MAX_GAME_BYTES;
use crate::skipped::Skipped;

const PACKINGS: &str = "name PGN files, plain or packed once with gzip, bzip2, xz, zstd or zip";

/// Why a file of games is refused. `file` is its name, or `archive/member` within a zip archive.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum GamesError {
    #[error(
        "cannot read {file}: game {game} is longer than the limit of {} MiB",
        MAX_GAME_BYTES >> 20
    )]
    GameTooLong { file: String, game: u64 },

    #[error("no game can be played in {file}: the archive is empty")]
    EmptyArchive { file: String },

    #[error("no game can be played in {file}: it is empty")]
    Empty { file: String },

    #[error("no game can be played in {file}: it has neither the tags nor the moves of PGN")]
    OtherText { file: String },

    #[error("no game can be played in {file}: it is a tar archive")]
    #[diagnostic(help("unpack it, and name the files in it"))]
    Tar { file: String },

    #[error("no game can be played in {file}: it holds .{extension} data, not PGN")]
    #[diagnostic(help("{PACKINGS}"))]
    OtherFormat {
        file: String,
        extension: &'static str,
    },

    #[error(
        "no game can be played in {file}: it is binary data, or UTF-16 with no byte-order mark"
    )]
    #[diagnostic(help("{PACKINGS}"))]
    Binary { file: String },

    /// Every game was skipped, and none for its moves.
    #[error("no game can be played in {file}: {}", in_words(skipped))]
    AllSkipped { file: String, skipped: Vec<Skipped> },

    /// Every game was skipped, and some for an unreadable or illegal move.
    #[error("no game can be played in {file}: {}", in_words(skipped))]
    #[diagnostic(help(
        "the pieces' letters may be another language's: write K, Q, R, B and N, or figurines"
    ))]
    BadMoves { file: String, skipped: Vec<Skipped> },
}

impl Cause for GamesError {}

fn in_words(skipped: &[Skipped]) -> String {
    let lines: Vec<_> = skipped.iter().map(Skipped::in_words).collect();
    lines.join("; ")
}
