//! `endlab probe`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use endlab::{Ignored, PositionList, Result};

use crate::diagnostic;
use crate::error::CliError;
use crate::session::Session;
use crate::text::probe::{in_full, on_one_line};

const EXAMPLES: &str = "\
Examples:
  endlab probe \"8/1P6/k7/8/K7/8/8/8 w\"
  endlab probe \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4\"
  endlab probe \"king-race:9x10 e1 d10 w\"
  endlab probe --file positions.epd --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A FEN or an EPD line, perhaps with `moves` after it; the address of a Lichess board; or a
    /// position of the king race
    #[arg(value_name = "FEN", required_unless_present = "file")]
    #[arg(allow_negative_numbers = true, num_args = 1..)]
    position: Vec<String>,

    /// Probe each line of this file; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    file: Option<PathBuf>,

    /// Print only the best line, as PGN
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        if let Some(path) = &self.file {
            return self.probe_file(session, path);
        }

        // A FEN that is not in quotes comes as several arguments.
        let probe = session.lab.probe(&self.position.join(" "))?;
        for ignored in &probe.ignored {
            session
                .lab
                .monitor()
                .note(&format!("ignored: {}", ignored.in_words()));
        }

        session.answer(&probe, || {
            if self.pgn {
                probe.pgn.clone()
            } else {
                in_full(&probe)
            }
        })
    }

    fn probe_file(&self, session: &Session, path: &Path) -> Result<()> {
        let list = PositionList::read(path)?;
        let mut progress = ListProgress::default();
        let mut kept_for_json = Vec::new();

        for line in session.lab.probe_list(&list) {
            let number = line.line_number;
            match &line.probe {
                Ok(probe) => {
                    progress.add_probed(number, &probe.ignored);
                    if self.pgn {
                        session.text_only(format_args!("{}\n", probe.pgn))?;
                    } else {
                        session.text_only(format_args!("{number}: {}", on_one_line(probe)))?;
                    }
                }
                Err(error) => {
                    progress.refused += 1;
                    diagnostic::print_after(&format!("{}, line {number}: ", list.name), error);
                }
            }

            if session.json {
                kept_for_json.push(line);
            }
        }

        session.json_only(&kept_for_json)?;
        progress.finish(session, list.name.clone())
    }
}

/// What has become of the lines of a list so far.
#[derive(Default)]
struct ListProgress {
    probed: usize,
    refused: usize,
    lines_that_had: BTreeMap<Ignored, Vec<usize>>,
}

impl ListProgress {
    fn add_probed(&mut self, line_number: usize, ignored: &[Ignored]) {
        self.probed += 1;
        for &ignored in ignored {
            self.lines_that_had
                .entry(ignored)
                .or_default()
                .push(line_number);
        }
    }

    /// Says once what was ignored in many lines, and fails unless every line was probed.
    fn finish(self, session: &Session, file: String) -> Result<()> {
        for (ignored, numbers) in self.lines_that_had {
            let lines = match numbers.len() {
                1 => format!("line {}", numbers[0]),
                count => format!("line {} and {} more", numbers[0], count - 1),
            };
            session
                .lab
                .monitor()
                .note(&format!("ignored in {lines}: {}", ignored.in_words()));
        }

        match (self.probed, self.refused) {
            (0, 0) => Err(CliError::EmptyList { file }.into()),
            (_, 0) => Ok(()),
            (probed, refused) => {
                let lines = probed + refused;
                Err(CliError::LinesRefused {
                    file,
                    lines,
                    refused,
                }
                .into())
            }
        }
    }
}
