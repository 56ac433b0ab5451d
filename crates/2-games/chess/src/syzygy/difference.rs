//! Whether our value of one position is Syzygy's, allowing for how Syzygy rounds its depths.

use std::fmt;

use endlab_table::Outcome;
use shakmaty::{Chess, Color, Position};
use shakmaty_syzygy::{MaybeRounded, SyzygyError, Wdl};

use crate::probe::after;

/// Syzygy's files, open for probing.
pub type Files = shakmaty_syzygy::Tablebase<Chess>;

/// A position's outcome with no fifty-move rule, and under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outcomes {
    pub outcome: Outcome,
    pub outcome50: Outcome,
}

impl Outcomes {
    /// Syzygy calls a result that the fifty-move rule spoils a cursed win, or a blessed loss.
    fn of_syzygy(wdl: Wdl, turn: Color) -> Self {
        let outcome = match wdl {
            Wdl::Win | Wdl::CursedWin => Outcome::win_for(turn.is_white()),
            Wdl::Draw => Outcome::Draw,
            Wdl::Loss | Wdl::BlessedLoss => Outcome::win_for(turn.is_black()),
        };
        let outcome50 = match wdl {
            Wdl::Win | Wdl::Loss => outcome,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Outcome::Draw,
        };
        Self { outcome, outcome50 }
    }
}

/// What our table says of a position.
pub struct OurValue {
    pub outcomes: Outcomes,
    /// Our distance to zeroing, or `None` if it is not to be compared.
    pub dtz: Option<i32>,
}

/// How our value differs from Syzygy's.
pub enum Difference {
    Outcomes { ours: Outcomes, theirs: Outcomes },
    Dtz { ours: i32, theirs: i32 },
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcomes { ours, theirs } => write!(
                f,
                "outcome and outcome50 are {} and {}, but Syzygy has {} and {}",
                ours.outcome, ours.outcome50, theirs.outcome, theirs.outcome50
            ),
            Self::Dtz { ours, theirs } => write!(f, "dtz is {ours}, but Syzygy has {theirs}"),
        }
    }
}

/// The first way in which a position's values differ, if they do.
pub fn find(
    files: &Files,
    position: &Chess,
    ours: OurValue,
) -> Result<Option<Difference>, SyzygyError> {
    let wdl = files.probe_wdl_after_zeroing(position)?;
    let theirs = Outcomes::of_syzygy(wdl, position.turn());
    if ours.outcomes != theirs {
        let ours = ours.outcomes;
        return Ok(Some(Difference::Outcomes { ours, theirs }));
    }

    match ours.dtz {
        Some(dtz) => find_in_dtz(files, position, dtz),
        None => Ok(None),
    }
}

fn find_in_dtz(
    files: &Files,
    position: &Chess,
    ours: i32,
) -> Result<Option<Difference>, SyzygyError> {
    let theirs = files.probe_dtz(position)?.ignore_rounding().0.abs();

    let agrees = if ours == 0 {
        // Syzygy gives a mate as one ply, so its number says nothing here.
        position.is_checkmate()
    } else {
        ours == theirs || (ours == theirs + 1 && may_be_one_too_low(files, position))
    };

    Ok((!agrees).then_some(Difference::Dtz { ours, theirs }))
}

/// A file that stores whole moves may give one ply too few. Where the file holds only the other
/// side to move, such a depth can hide behind an equal one that is precise.
fn may_be_one_too_low(files: &Files, position: &Chess) -> bool {
    let is_rounded =
        |position: &Chess| matches!(files.probe_dtz(position), Ok(MaybeRounded::Rounded(_)));
    if is_rounded(position) {
        return true;
    }

    let moves = position.legal_moves();
    moves.iter().any(|&step| is_rounded(&after(position, step)))
}
