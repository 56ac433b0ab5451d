use std::path::PathBuf;

use clap::Args;
use endlab_chess::{Material, parse_material};
use endlab_games::{Reading, SkippedGame};
use endlab_table::{Result, with_commas};
use serde_json::{Value, json};

use super::Session;
use crate::output::{merged, print, print_json};

#[derive(Args)]
#[command(
    after_help = "Example:\n  endlab games KPvK *.pgn.zst --source \"Lichess, May 2026\" > counts.csv"
)]
pub struct Games {
    /// The ending, such as KPvK
    table: String,
    /// PGN files, plain, .gz, .bz2, .xz, .zst or .zip; - reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the games are from; reports quote it
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
}

impl Games {
    pub fn run(&self, session: &Session) -> Result<()> {
        let material = parse_material(&self.table)?;
        let mut reading = read(session, &self.files, std::slice::from_ref(&material))?;
        if session.json {
            return print_json(&merged(
                json!({ "table": material.to_string() }),
                reading_json(&reading),
            ));
        }

        reading.reached[0].source.clone_from(&self.source);
        let names = self
            .files
            .iter()
            .map(|file| file.file_name().unwrap_or_default().to_string_lossy())
            .collect::<Vec<_>>();
        let command = format!("endlab games {material} {}", names.join(" "));
        print(reading.reached[0].to_csv(&material, &command)?.trim_end())
    }
}

/// Reads games, and tells what they were. A skipped game is a warning, which `--quiet` does not hide.
pub fn read(session: &Session, files: &[PathBuf], endings: &[Material]) -> Result<Reading> {
    let monitor = &*session.context.monitor;
    let reading = endlab_games::read(files, endings, monitor)?;

    let remarks = [
        (reading.from_fen, "began from a FEN"),
        (reading.with_null_move, "count up to a null move"),
        (reading.repeats, "dropped as repeats"),
        (
            reading.with_rights,
            "positions left out for a right to castle or take en passant",
        ),
    ];
    let remarks: String = remarks
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("; {} {what}", with_commas(*count)))
        .collect();
    monitor.note(&format!(
        "games read: {}{remarks}",
        with_commas(reading.games)
    ));

    for (&reason, skipped) in &reading.skipped {
        monitor.warn(&skipped.in_words(reason));
    }
    for (ending, found) in endings.iter().zip(&reading.reached) {
        monitor.note(&format!(
            "{ending}: {} games, {} occurrences",
            with_commas(found.games),
            with_commas(found.total())
        ));
    }
    Ok(reading)
}

/// The fields that tell of a reading for one ending.
pub fn reading_json(reading: &Reading) -> Value {
    let skipped = reading.skipped.iter().map(|(reason, skipped)| {
        let first: Vec<_> = skipped.first.iter().map(skipped_json).collect();
        json!({ "reason": reason.in_words(), "games": skipped.games, "first": first })
    });
    json!({
        "games": reading.reached[0].games,
        "occurrences": reading.reached[0].total(),
        "reading": {
            "games": reading.games,
            "from_fen": reading.from_fen,
            "with_null_move": reading.with_null_move,
            "repeats": reading.repeats,
            "with_rights": reading.with_rights,
            "skipped": skipped.collect::<Vec<_>>(),
        },
    })
}

fn skipped_json(skipped: &SkippedGame) -> Value {
    let game = json!({ "file": skipped.file, "game": skipped.game });
    match &skipped.at {
        Some(at) => merged(
            game,
            json!({ "move": at.text, "move_number": at.number, "side": at.side.to_string() }),
        ),
        None => game,
    }
}
