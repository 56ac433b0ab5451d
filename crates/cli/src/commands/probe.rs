use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use endlab_chess::{Ignored, Prober, board_offset};
use endlab_table::{Error, Result, Source, read_text};
use serde_json::{Value, json};

use super::Session;
use super::probe_answer::Answer;
use crate::diagnostic;
use crate::output::{merged, print, print_json};

const MAX_FILE_BYTES: usize = 64 << 20;
const COLUMN_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const EXAMPLES: &str = "\
Examples:
  endlab probe \"8/1P6/k7/8/K7/8/8/8 w\"
  endlab probe \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4\"
  endlab probe \"king-race:9x10 e1 d10 w\"
  endlab probe --file positions.epd --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Probe {
    /// A FEN or an EPD line, perhaps with `moves` after it; the address of a Lichess board; or a position of the king race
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
        for ignored in &answer.ignored {
            session
                .context
                .monitor
                .note(&format!("ignored: {}", ignored.in_words()));
        }

        match (session.json, self.pgn) {
            (true, _) => print_json(&answer.json()),
            (_, true) => print(answer.pgn()),
            _ => print(answer.text()),
        }
    }

    fn probe_file(&self, session: &Session, prober: &Prober, path: &Path) -> Result<()> {
        let source = read_text(path, MAX_FILE_BYTES, endlab_table::StrayBytes::Replace)?;
        let lines = position_lines(&source)?;

        let mut entries = Vec::new();
        let mut refused = 0;
        let mut lines_with: BTreeMap<Ignored, Vec<usize>> = BTreeMap::new();
        for &Line { number, text } in &lines {
            let entry = |fields| merged(json!({ "line_number": number }), fields);

            let answer = match Answer::of(prober, text) {
                Ok(answer) => answer,
                Err(error) => {
                    refused += 1;
                    entries.push(entry(json!({ "error": error.to_string() })));
                    diagnostic::print(&error.reworded(
                        format!("{}, line {number}: {error}", source.name),
                        error.advice(),
                    ));
                    continue;
                }
            };

            for &ignored in &answer.ignored {
                lines_with.entry(ignored).or_default().push(number);
            }
            match (session.json, self.pgn) {
                (true, _) => entries.push(entry(answer.json())),
                (_, true) => print(answer.pgn() + "\n")?,
                _ => print(format_args!("{number}: {}", answer.one_line()))?,
            }
        }

        if session.json {
            print_json(&Value::Array(entries))?;
        }
        for (ignored, numbers) in lines_with {
            session.context.monitor.note(&format!(
                "ignored in {}: {}",
                some_lines(&numbers),
                ignored.in_words()
            ));
        }

        match (lines.len(), refused) {
            (0, _) => Err(Error::bad_input(format!(
                "{} holds no position",
                source.name
            ))),
            (_, 0) => Ok(()),
            (all, _) => Err(Error::bad_input(format!(
                "{refused} of the {all} lines of {} could not be probed",
                source.name
            ))),
        }
    }
}

/// A line of a file, without the space around it.
#[derive(Clone, Copy)]
struct Line<'a> {
    /// From 1.
    number: usize,
    text: &'a str,
}

/// The lines that should each hold a position. A table of columns is refused whole, to spare an error for each row.
fn position_lines(source: &Source) -> Result<Vec<Line<'_>>> {
    let is_space = |letter: char| letter.is_whitespace() || "\u{feff}\u{1a}".contains(letter);
    let is_filler =
        |letter: char| is_space(letter) || letter == '"' || COLUMN_SEPARATORS.contains(&letter);

    let lines: Vec<_> = (1..)
        .zip(source.text.lines())
        .map(|(number, text)| Line {
            number,
            text: text.trim_matches(is_space),
        })
        .filter(|line| {
            let content = line.text.trim_matches(is_filler);
            !content.is_empty() && !content.starts_with('#') && !is_heading(content)
        })
        .collect();

    if has_columns(&lines) {
        let message = format!(
            "{} is a CSV file with columns, and --file takes one position a line",
            source.name
        );
        return Err(Error::bad_input(message).help("save the column of FENs alone, and probe that"));
    }
    Ok(lines)
}

/// Whether a header names several columns, or else the first positions all have another column before them.
fn has_columns(lines: &[Line]) -> bool {
    const SAMPLE: usize = 10;

    let mut above_positions = lines
        .iter()
        .take_while(|line| board_offset(line.text).is_none());
    if above_positions.any(|line| line.text.split(COLUMN_SEPARATORS).any(is_heading)) {
        return true;
    }

    let before_boards = lines
        .iter()
        .filter_map(|line| Some(&line.text[..board_offset(line.text)?]));
    let sample: Vec<_> = before_boards.take(SAMPLE).collect();
    !sample.is_empty()
        && sample
            .iter()
            .all(|before| before.contains(COLUMN_SEPARATORS))
}

/// Whether a cell is what people write above a column of positions.
fn is_heading(cell: &str) -> bool {
    let name = cell.trim_matches([' ', '"']);
    ["fen", "epd", "position"]
        .iter()
        .any(|heading| name.eq_ignore_ascii_case(heading))
}

/// Names the first of some lines, and counts the others.
fn some_lines(numbers: &[usize]) -> String {
    match numbers.len() {
        1 => format!("line {}", numbers[0]),
        count => format!("line {} and {} more", numbers[0], count - 1),
    }
}
