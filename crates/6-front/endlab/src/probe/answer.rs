//! One position's answer.

use endlab_catalog::Probed;
use endlab_chess::{Detail, Ignored};
use endlab_table::{Analysis, Diagram, Outcome, Plan, Result, Verdict, numbered_line};
use serde::Serialize;

use crate::chess_text::{PgnGame, PgnHeader, move_number_of};
use crate::lab::Lab;

const CLOCK_RAN_OUT: &str = "{Drawn by the fifty-move rule.}";

/// A position's result, its moves, and best play.
#[derive(Debug, Serialize)]
pub struct Probe {
    /// The position, and the truth about it.
    #[serde(flatten)]
    pub probed: Probed<Analysis>,
    /// Best play, as a game.
    pub pgn: String,
    /// The address of an analysis board, if its game has one.
    pub link: Option<String>,
}

/// A position's outcome alone.
pub type ProbedOutcome = Probed<Verdict>;

impl From<Probed<Analysis>> for Probe {
    fn from(probed: Probed<Analysis>) -> Self {
        let game = PgnGame {
            header: &PgnHeader::undated("Best play", "endlab"),
            more_tags: &[],
            result: match probed.truth.assessment.verdict.outcome50() {
                Some(Outcome::WhiteWins) => "1-0",
                Some(Outcome::BlackWins) => "0-1",
                Some(_) => "1/2-1/2",
                None => "*",
            },
            start: &probed.diagram,
            moves: &best_line(&probed.diagram, &probed.truth),
            comment: &closing_comment(&probed.truth),
        };

        Self {
            pgn: game.to_string(),
            link: probed.diagram.link.clone(),
            probed,
        }
    }
}

/// What a game says after a line that stops before the game's end.
fn closing_comment(analysis: &Analysis) -> String {
    let verdict = analysis.assessment.verdict.in_words();
    match analysis.moves.first().map(|best| (&best.san, best.trap)) {
        Some((san, Some(trap))) => format!("{verdict}. The trap of {san} is {trap:.3}."),
        _ if analysis.has_depths => String::new(),
        _ => verdict,
    }
}

/// Best play with its move numbers, and a comment if the clock is what ends it.
pub(super) fn best_line(diagram: &Diagram, analysis: &Analysis) -> String {
    let first_number = move_number_of(diagram);
    let moves = numbered_line(&analysis.line, diagram.white_to_move, first_number);

    if analysis.has_depths && analysis.assessment.verdict.is_drawn_by_clock() {
        return format!("{moves} {CLOCK_RAN_OUT}");
    }
    moves
}

/// What a probe with its moves asks for.
pub(super) fn detail_of(with_depths: bool) -> Detail {
    if with_depths {
        Detail::Depths
    } else {
        Detail::Moves
    }
}

impl Lab {
    /// Probes a FEN or an EPD line, perhaps with `moves` after it; the address of a Lichess board;
    /// or a position of the king race.
    ///
    /// ```
    /// let probe = endlab::Lab::default().probe("7k/8/6K1/8/8/8/8/R7 w")?;
    ///
    /// assert_eq!(probe.probed.truth.assessment.dtm, Some(1));
    /// assert!(probe.pgn.ends_with("\n1. Ra8# 1-0"));
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn probe(&self, position: &str) -> Result<Probe> {
        self.probe_telling(position, false, |_| {})
    }

    /// Probes a position, `with_depths` even where the prover or Syzygy's files could spare the
    /// tables. If the depths are still to be solved, and will take long, `early` hears
    /// the outcome as soon as it is known.
    pub fn probe_telling(
        &self,
        position: &str,
        with_depths: bool,
        early: impl FnOnce(Verdict),
    ) -> Result<Probe> {
        let mut probed = self
            .context
            .catalog
            .probe(position, detail_of(with_depths), early)?;
        let analysis = &probed.truth;
        let afters = analysis.moves.iter().map(|step| step.after);
        let mut all = afters.chain([analysis.assessment]);
        probed.advice = all
            .any(|it| it.verdict.outcome().is_none())
            .then(|| self.how_to_settle());

        self.note_ignored(&probed.ignored);
        Ok(probed.into())
    }

    /// What must be solved to probe a position, in full or for its outcome alone.
    pub fn plan_probe(&self, position: &str, in_full: bool, with_depths: bool) -> Result<Plan> {
        let detail = if in_full {
            detail_of(with_depths)
        } else {
            Detail::Clock
        };
        self.context.catalog.plan(position, detail)
    }

    /// A position's outcome alone, which is far quicker to solve for.
    pub fn probe_outcome(&self, position: &str) -> Result<ProbedOutcome> {
        let mut probed = self.context.catalog.outcome(position)?;
        probed.advice = probed
            .truth
            .outcome()
            .is_none()
            .then(|| self.how_to_settle());

        self.note_ignored(&probed.ignored);
        Ok(probed)
    }

    /// What [`Lab::probe_outcome`] gives, if that takes microseconds on the caller's own thread, and
    /// there is nothing to tell the user.
    pub fn held_outcome(&self, position: &str) -> Option<ProbedOutcome> {
        let probed = self.context.catalog.held_outcome(position)?;
        probed.ignored.is_empty().then_some(probed)
    }

    /// The sentence that says how to get further where the prover has left something open.
    pub fn how_to_settle(&self) -> String {
        let option = self.wording.option("budget");
        let budget = self.tablebase.means().budget;
        format!("A larger {option} than {budget} may settle more.")
    }

    fn note_ignored(&self, ignored: &[Ignored]) {
        for part in ignored {
            self.monitor()
                .note(&format!("ignored: {}", part.in_words()));
        }
    }
}
