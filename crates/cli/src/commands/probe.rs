//! `endlab probe`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use endlab::{Ignored, Outcome, PositionList, Probe, ProbedOutcome, Result};
use serde::Serialize;

use crate::diagnostic;
use crate::error::CliError;
use crate::session::Session;
use crate::text::probe::{in_full, on_one_line};

const EXAMPLES: &str = "\
Examples:
  endlab probe \"8/1P6/k7/8/K7/8/8/8 w\"
  endlab probe \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4\"
  endlab probe \"8/7p/4k3/8/8/P7/1P2K3/8 w\" --outcome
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

    /// Give only the outcome, which is far quicker to solve for
    #[arg(long, conflicts_with = "pgn")]
    outcome: bool,
}

/// An answer about one position, as either question gives it.
trait Answer: Serialize {
    fn ignored(&self) -> &[Ignored];
}

impl Answer for Probe {
    fn ignored(&self) -> &[Ignored] {
        &self.ignored
    }
}

impl Answer for ProbedOutcome {
    fn ignored(&self) -> &[Ignored] {
        &self.ignored
    }
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        // A FEN that is not in quotes comes as several arguments.
        let position = self.position.join(" ");

        match &self.file {
            Some(path) if self.outcome => probe_file(
                session,
                path,
                |position| lab.probe_outcome(position),
                |number, it| format!("{number}: {}: {}", it.position, it.outcome.in_words()),
            ),
            Some(path) => probe_file(
                session,
                path,
                |position| lab.probe(position),
                |number, probe| match self.pgn {
                    true => format!("{}\n", probe.pgn),
                    false => format!("{number}: {}", on_one_line(probe)),
                },
            ),
            None if self.outcome => {
                let probed = lab.probe_outcome(&position)?;
                print_one(session, &probed, probed.outcome.in_words())
            }
            None => {
                let early = |outcome| self.tell_early(session, outcome);
                let probe = lab.probe_telling(&position, early)?;
                match self.pgn {
                    true => print_one(session, &probe, &probe.pgn),
                    false => print_one(session, &probe, &in_full(&probe)),
                }
            }
        }
    }

    /// JSON and PGN must be all that standard output has.
    fn tell_early(&self, session: &Session, outcome: Outcome) {
        let line = format!(
            "{}; solving for the depths and the moves",
            outcome.in_words()
        );
        if session.json || self.pgn {
            session.lab.monitor().note(&line);
        } else {
            // If this fails, so will printing the answer.
            _ = session.text_only(format_args!("{line}\n"));
        }
    }
}

fn print_one(session: &Session, answer: &impl Answer, text: &str) -> Result<()> {
    for ignored in answer.ignored() {
        let note = format!("ignored: {}", ignored.in_words());
        session.lab.monitor().note(&note);
    }
    session.answer(answer, || text)
}

/// `text` writes an answer, given the number of its line.
fn probe_file<T: Answer>(
    session: &Session,
    path: &Path,
    question: impl Fn(&str) -> Result<T>,
    text: impl Fn(usize, &T) -> String,
) -> Result<()> {
    let list = PositionList::read(path)?;
    let mut progress = ListProgress::default();
    let mut kept_for_json = Vec::new();

    for line in list.probe(question) {
        let number = line.line_number;
        match &line.probe {
            Ok(answer) => {
                progress.add_probed(number, answer.ignored());
                session.text_only(text(number, answer))?;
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
