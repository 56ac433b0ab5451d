//! What can go wrong with a file of games. One bad game is no error: it is skipped.

use std::io;

use endlab_table::{Cause, Fault};
use zip::result::ZipError;

use crate::pgn::frames::MAX_GAME_BYTES;
use crate::skipped::Skipped;

const PACKINGS: &str = "name PGN files, plain or packed once with gzip, bzip2, xz, zstd or zip";

/// Why a file of games is refused. `file` is its name, or `archive/member` within a zip archive.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum GamesError {
    #[error("cannot read {file}: the archive is cut off")]
    CutOff { file: String },

    #[error("cannot read {file}: the archive is cut off or damaged: {reason}")]
    DamagedZip { file: String, reason: ZipError },

    /// A member is encrypted, or packed by a rare method.
    #[error("cannot read {file}: {reason}")]
    #[diagnostic(help("unpack the archive, and name the files in it"))]
    UnreadableMember { file: String, reason: ZipError },

    #[error("cannot copy {file} to a temporary file: {reason}")]
    NoTemporaryCopy { file: String, reason: io::Error },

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

impl Cause for GamesError {
    fn fault(&self) -> Fault {
        match self {
            Self::NoTemporaryCopy { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}

fn in_words(skipped: &[Skipped]) -> String {
    let lines: Vec<_> = skipped.iter().map(Skipped::in_words).collect();
    lines.join("; ")
}
