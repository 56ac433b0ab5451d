//! Found positions, in the forms that chess programs read.

use std::path::Path;

use super::{FoundPosition, TABLE};
use crate::error_file::epd_operand;

/// A form with some text for each position.
#[derive(Clone, Copy)]
pub enum PositionFormat {
    /// A line, with the outcome as `c0` and the other columns as `c1`.
    Epd,
    /// A game that starts there, with those as its comment.
    Pgn,
}

impl PositionFormat {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "epd" => Some(Self::Epd),
            "pgn" => Some(Self::Pgn),
            _ => None,
        }
    }

    pub fn text_of(self, position: &FoundPosition) -> String {
        match self {
            Self::Epd => epd_line(position),
            Self::Pgn => game(position),
        }
    }
}

fn epd_line(position: &FoundPosition) -> String {
    let text = |column| position.text(column).unwrap_or_default();
    let mut line = text("fen").to_owned();

    if let Some(step) = position.text("move") {
        line += &format!(" sm {step};");
    }
    line += &format!(r#" id "{}"; c0 "{}";"#, text(TABLE), text("outcome"));

    let remarks = position.remarks();
    if !remarks.is_empty() {
        line += &format!(r#" c1 "{}";"#, epd_operand(&remarks.join(", ")));
    }
    line
}

fn game(position: &FoundPosition) -> String {
    let text = |column| position.text(column).unwrap_or_default();
    let tags = [
        ("Event", text(TABLE)),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "-"),
        ("White", "?"),
        ("Black", "?"),
        ("Result", "*"),
        ("SetUp", "1"),
        ("FEN", &position.position),
    ];
    let tags = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n"));

    let mut remarks = vec![text("outcome").to_owned()];
    remarks.extend(position.remarks());
    // A comment has no escapes.
    let comment = remarks
        .join(", ")
        .replace(|it: char| it == '}' || it.is_control(), " ");

    let step = match (position.text("move"), position.diagram.white_to_move) {
        (None, _) => String::new(),
        (Some(step), Some(false)) => format!("1... {step} "),
        (Some(step), _) => format!("1. {step} "),
    };
    format!("{}\n{{{comment}}} {step}*\n", tags.concat())
}
