//! What one text held, and why it is refused if that was no playable game.

use endlab_exchange::Stream;

use crate::content::Content;
use crate::error::GamesError;
use crate::skipped::{Reason, Skipped};

/// The games of one file, or of one member of an archive.
pub struct TextSummary {
    pub name: String,
    content: Content,
    /// The text's games so far, skipped ones too.
    pub games: u64,
    pub has_playable_game: bool,
    pub skipped: Vec<Skipped>,
}

impl TextSummary {
    /// The summary of a text that is yet to be read.
    pub fn new(text: &Stream) -> Self {
        Self {
            name: text.name.clone(),
            content: Content::of(&text.head),
            games: 0,
            has_playable_game: false,
            skipped: Vec::new(),
        }
    }

    /// Whether the text starts like something other than text, and no game has shown that to be
    /// wrong.
    pub fn seems_other_data(&self) -> bool {
        self.games == 0 && matches!(self.content, Content::Format(_) | Content::Binary)
    }

    /// The likely cause, if the text has no playable game.
    pub fn refusal(&self) -> GamesError {
        let file = self.name.clone();

        if self.games == 0 {
            return match self.content {
                Content::Empty => GamesError::Empty { file },
                Content::Text => GamesError::OtherText { file },
                Content::Format("tar") => GamesError::Tar { file },
                Content::Format(extension) => GamesError::OtherFormat { file, extension },
                Content::Binary => GamesError::Binary { file },
            };
        }

        let skipped = self.skipped.clone();
        let has_bad_moves = skipped
            .iter()
            .any(|entry| matches!(entry.reason, Reason::UnreadableMove | Reason::IllegalMove));
        if has_bad_moves {
            GamesError::BadMoves { file, skipped }
        } else {
            GamesError::AllSkipped { file, skipped }
        }
    }
}
