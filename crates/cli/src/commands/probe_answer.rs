//! What `probe` knows of a position of either game, and how it prints that.

use endlab_chess::{Ignored, Prober, Reading, diagram_of, read_position};
use endlab_king_race::{KingRace, split_position};
use endlab_table::{
    Analysis, AssessedMove, Assessment, Diagram, Outcome, Result, Table, numbered_line,
};
use serde_json::{Value, json};

use crate::output::{board_beside, grid, merged, row};

const PGN_WIDTH: usize = 79;
const CLOCK_RAN_OUT: &str = "{Drawn by the fifty-move rule.}";

pub struct Answer {
    diagram: Diagram,
    probe: Analysis,
    is_chess: bool,
    /// What the position's text held besides.
    pub ignored: Vec<Ignored>,
}

fn verdict_json(
    Assessment {
        outcome,
        outcome50,
        dtm,
        dtz,
    }: Assessment,
) -> Value {
    json!({ "outcome": outcome, "outcome50": outcome50, "dtm": dtm, "dtz": dtz })
}

fn plies(depth: Option<u32>) -> String {
    depth.map_or("-".to_owned(), |plies| plies.to_string())
}

impl Answer {
    pub fn of(prober: &Prober, text: &str) -> Result<Self> {
        match split_position(text).0 {
            Some(name) => Self::of_king_race(name, text),
            None => Self::of_chess(prober, text),
        }
    }

    fn of_chess(prober: &Prober, text: &str) -> Result<Self> {
        let Reading { position, ignored } = read_position(text)?;
        Ok(Self {
            diagram: diagram_of(&position),
            probe: prober.probe(&position),
            is_chess: true,
            ignored,
        })
    }

    fn of_king_race(name: &str, text: &str) -> Result<Self> {
        let race = KingRace::new(name.rsplit(':').next().unwrap_or(name))?;
        let key = race.parse_position(text)?;

        let probe = race.analyse(&key)?;
        Ok(Self {
            diagram: race.diagram(&key),
            probe,
            is_chess: false,
            ignored: Vec::new(),
        })
    }

    pub fn json(&self) -> Value {
        let step = |step: &AssessedMove| {
            merged(
                json!({ "san": step.san, "uci": step.uci }),
                verdict_json(step.after),
            )
        };
        let head = merged(
            json!({ "position": self.diagram.text }),
            verdict_json(self.probe.assessment),
        );
        let moves: Vec<_> = self.probe.moves.iter().map(step).collect();
        merged(
            head,
            json!({ "moves": moves, "line": self.probe.line, "pgn": self.pgn(), "link": self.diagram.link }),
        )
    }

    /// The best line with its move numbers, and a comment if the clock is what ends it.
    fn line(&self) -> String {
        let first = self
            .diagram
            .text
            .rsplit(' ')
            .next()
            .and_then(|number| number.parse().ok());
        let moves = numbered_line(
            &self.probe.line,
            self.diagram.white_to_move,
            first.unwrap_or(1),
        );

        let Assessment {
            outcome, outcome50, ..
        } = self.probe.assessment;
        if outcome50 == outcome {
            moves
        } else {
            format!("{moves} {CLOCK_RAN_OUT}")
        }
    }

    pub fn pgn(&self) -> String {
        let result = match self.probe.assessment.outcome50 {
            Outcome::WhiteWins => "1-0",
            Outcome::BlackWins => "0-1",
            _ => "1/2-1/2",
        };
        let roster = [
            ("Event", "Best play"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "-"),
            ("White", "endlab"),
            ("Black", "endlab"),
            ("Result", result),
        ];
        let start = [
            ("SetUp", "1"),
            (
                if self.is_chess { "FEN" } else { "Position" },
                &self.diagram.text,
            ),
        ];
        let tags: String = roster
            .iter()
            .chain(&start)
            .map(|(name, value)| format!("[{name} \"{value}\"]\n"))
            .collect();

        let mut lines = vec![String::new()];
        for word in self.line().split_whitespace().chain([result]) {
            match lines
                .last_mut()
                .filter(|line| line.len() + word.len() < PGN_WIDTH)
            {
                Some(line) => *line = format!("{line} {word}").trim_start().to_owned(),
                None => lines.push(word.to_owned()),
            }
        }
        format!("{tags}\n{}", lines.join("\n"))
    }

    fn result(&self) -> String {
        let Assessment {
            outcome,
            outcome50,
            dtm,
            dtz,
        } = self.probe.assessment;
        let depths: String = [("dtm", dtm), ("dtz", dtz)]
            .iter()
            .filter_map(|(name, depth)| Some(format!(", {name} {}", (*depth)?)))
            .collect();
        let fifty = if outcome50 == outcome {
            ""
        } else {
            ", but a draw under the fifty-move rule"
        };
        format!("{}{depths}{fifty}", outcome.in_words())
    }

    pub fn one_line(&self) -> String {
        let best = self
            .probe
            .line
            .first()
            .or(self.probe.moves.first().map(|step| &step.san));
        format!(
            "{}: {}{}",
            self.diagram.text,
            self.result(),
            best.map_or(String::new(), |best| format!("; best is {best}"))
        )
    }

    pub fn text(&self) -> String {
        let white_to_move = self.diagram.white_to_move == Some(true);
        let mut parts = vec![board_beside(&self.diagram, &self.result())];
        for moves in self
            .probe
            .moves
            .chunk_by(|a, b| a.after.outcome == b.after.outcome)
        {
            let head = match moves[0].after.outcome {
                Outcome::Draw => {
                    parts.push(format!(
                        "Drawing moves\n{}",
                        moves
                            .iter()
                            .map(|step| &*step.san)
                            .collect::<Vec<_>>()
                            .join(" ")
                    ));
                    continue;
                }
                outcome if outcome == Outcome::win_for(white_to_move) => "Winning moves",
                _ => "Losing moves",
            };
            let line = |AssessedMove { san, after, .. }: &AssessedMove| {
                row([
                    san.as_str(),
                    &plies(after.dtm),
                    &plies(after.dtz),
                    if after.outcome50 == after.outcome {
                        ""
                    } else {
                        "fifty-move draw"
                    },
                ])
            };
            let mut rows: Vec<_> = [row([head, "dtm after", "dtz after", ""])]
                .into_iter()
                .chain(moves.iter().map(line))
                .collect();
            rows.iter_mut()
                .for_each(|row| row.truncate(if self.is_chess { 4 } else { 2 }));
            parts.push(grid(1, &rows));
        }
        parts.extend(
            self.probe
                .moves
                .is_empty()
                .then(|| "There is no legal move.".to_owned()),
        );
        parts.extend((!self.probe.line.is_empty()).then(|| format!("Best line\n{}", self.line())));
        parts.join("\n\n")
    }
}
