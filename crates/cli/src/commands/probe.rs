use std::path::{Path, PathBuf};

use clap::Args;
use endlab_chess::Prober;
use endlab_table::{Error, Result, read_text};
use serde_json::{Value, json};

use super::Session;
use super::probe_answer::Answer;
use crate::output::{merged, print, print_json};

const MAX_FILE_BYTES: usize = 64 << 20;
const EXAMPLES: &str = "\
Examples:
  endlab probe \"8/1P6/k7/8/K7/8/8/8 w\"
  endlab probe \"king-race:9x10 e1 d10 w\"
  endlab probe --file positions.epd --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Probe {
    /// A FEN, an EPD line, the address of a Lichess board, or a position of the king race
    #[arg(value_name = "FEN", required_unless_present = "file", allow_negative_numbers = true, num_args = 1..)]
    position: Vec<String>,
    /// Probe each line of this file; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    file: Option<PathBuf>,
    /// Print only the best line, as PGN
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
}

impl Probe {
    pub fn run(&self, session: &Session) -> Result<()> {
        let prober = Prober::new(&session.context.tablebase);
        if let Some(path) = &self.file {
            return self.probe_file(session, &prober, path);
        }
        let answer = Answer::of(&prober, &self.position.join(" "))?;
        match (session.json, self.pgn) {
            (true, _) => print_json(&answer.json()),
            (_, true) => print(answer.pgn()),
            _ => print(answer.text()),
        }
    }

    fn probe_file(&self, session: &Session, prober: &Prober, path: &Path) -> Result<()> {
        let source = read_text(path, MAX_FILE_BYTES, false)?;
        let lines = (1..).zip(
            source
                .text
                .lines()
                .map(|line| line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')),
        );
        let (mut entries, mut probed, mut refused) = (Vec::new(), 0, 0);
        for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            let answer = Answer::of(prober, line);
            probed += 1;
            if let Err(error) = &answer {
                refused += 1;
                crate::diagnostic::print(&Error {
                    message: format!("{}, line {number}: {error}", source.name),
                    ..error.clone()
                });
            }
            match answer {
                _ if session.json => {
                    let fields = answer.map_or_else(|error| json!({ "error": error.message }), |answer| answer.json());
                    entries.push(merged(json!({ "line_number": number }), fields));
                }
                Ok(answer) if self.pgn => print(answer.pgn() + "\n")?,
                Ok(answer) => print(format_args!("{number}: {}", answer.one_line()))?,
                Err(_) => {}
            }
        }
        if session.json {
            print_json(&Value::Array(entries))?;
        }
        match (probed, refused) {
            (0, _) => Err(Error::bad_input(format!("{} holds no position", source.name))),
            (_, 0) => Ok(()),
            _ => {
                Err(Error::bad_input(format!("{refused} of the {probed} lines of {} could not be probed", source.name)))
            }
        }
    }
}
