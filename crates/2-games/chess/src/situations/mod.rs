//! The columns of positions that come one by one, of any endings: a user's own, those after some
//! moves, or a sample.
//!
//! What a scan reads off bitmaps is here worked out on each board, by [`situation`]. [`arrays`] makes
//! the columns, and [`answers`] looks up those that the tables give for all the positions together. [`judged`] makes those of
//! the positions that the prover or Syzygy's files answer for.

mod answers;
mod arrays;
mod good_moves;
mod judged;
mod pawn_rows;
mod situation;

use std::sync::Arc;

use endlab_table::arrays::{joined, pick};
use endlab_table::{ArrayRef, Column, Result};
use shakmaty::{Chess, Position};

pub use self::answers::Answers;
pub use self::arrays::arrays_of;
use self::judged::{detail_of, judged_array};
pub use self::pawn_rows::{PAWN_ROWS, PawnRows};
pub use self::situation::{Situation, victim_square};
use crate::columns::{Columns, Field};
use crate::judge::{Detail, Judge, those_at};
use crate::notation::name::MAX_MEN;
use crate::tablebase::Tablebase;

/// The columns of all endings together, for positions that a user brings.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_chess::{AnyEnding, Situation, Tablebase, parse_fen};
///
/// let chess = AnyEnding::new(Arc::new(Tablebase::default()));
/// let position = Situation::from(parse_fen("k7/8/1K6/8/8/8/8/7R w")?);
///
/// let arrays = chess.arrays(&[&position], &["dtm", "wq"])?;
/// assert!(arrays[0].is_valid(0) && arrays[1].is_null(0));
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct AnyEnding {
    judge: Judge,
    /// No table of more men is solved. The prover does what it can for such a position.
    solved_men: usize,
    columns: Columns,
}

impl AnyEnding {
    /// Prepares to answer for positions of any ending. Nothing is solved until it is asked for.
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self::of(Judge::new(tablebase))
    }

    /// Prepares to give a judge's answers.
    pub fn of(judge: Judge) -> Self {
        Self {
            judge,
            solved_men: MAX_MEN,
            columns: Columns::of_any_ending(),
        }
    }

    /// Solves no table of more men. A larger position gets what the prover or the files can tell.
    pub fn solving_up_to(self, men: usize) -> Self {
        let solved_men = men.min(MAX_MEN);
        Self { solved_men, ..self }
    }

    /// The most men of the user's Syzygy files, if any are read.
    pub fn men_in_files(&self) -> Option<usize> {
        self.judge.men_in_files()
    }

    /// Whether a position is left to the prover, which may not settle it.
    pub fn is_proved(&self, position: &Chess) -> bool {
        self.judge.is_proved(position, self.solved_men)
    }

    /// How many of some positions the prover has tried, and not settled.
    pub fn count_unsettled(&self, positions: &[&Chess]) -> usize {
        self.judge.count_unsettled(positions)
    }

    /// Whether each move from one position to another is a blunder, if that is proved either way.
    pub fn blunders(&self, from: &[&Chess], to: &[&Chess]) -> Result<Vec<Option<bool>>> {
        let before = self.judge.verdicts(from, self.solved_men)?;
        let after = self.judge.verdicts(to, self.solved_men)?;

        let is_blunder = |place: usize| {
            let white_moves = from[place].turn().is_white();
            before[place]
                .bounds50
                .worsens_to(after[place].bounds50, white_moves)
        };
        Ok((0..from.len()).map(is_blunder).collect())
    }

    /// Every column that a lone position can have. A man that a position lacks is NULL.
    pub fn columns(&self) -> &[Column] {
        &self.columns.columns
    }

    /// Some columns of some positions, each under its own clock. It solves what they need.
    pub fn arrays(&self, situations: &[&Situation], names: &[&str]) -> Result<Vec<ArrayRef>> {
        let fields = self.columns.fields_called(names)?;
        let prober = &self.judge.prober;
        let Some(detail) = fields.iter().copied().filter_map(detail_of).max() else {
            return arrays_of(prober, situations, &fields);
        };

        // A promotion may lead from a pawn ending to one that the user need have no file of.
        for given in situations
            .iter()
            .filter(|it| detail < Detail::Depths && it.is_given())
        {
            self.judge.require_file(&given.position)?;
        }
        let positions = Vec::from_iter(situations.iter().map(|it| &it.position));
        let verdicts = self
            .judge
            .verdicts_without_tables(&positions, detail, self.solved_men)?;

        let (judged_places, judged) = those_at(situations, |place| verdicts[place].is_some());
        if judged.is_empty() {
            return arrays_of(prober, situations, &fields);
        }
        let (solved_places, solved) = those_at(situations, |place| verdicts[place].is_none());
        let verdicts = Vec::from_iter(verdicts.into_iter().flatten());

        let mut row_of_place = vec![0; situations.len()];
        for (row, &place) in (0..).zip(solved_places.iter().chain(&judged_places)) {
            row_of_place[place] = row;
        }
        let with_judged = |(&field, solved): (&Field, ArrayRef)| {
            let judged = judged_array(&self.judge, &judged, &verdicts, field)?;
            let both = joined(&field.column(MAX_MEN).kind, &[solved, judged]);
            Ok(pick(&both, row_of_place.iter().copied().map(Some)))
        };
        let solved = arrays_of(prober, &solved, &fields)?;
        fields.iter().zip(solved).map(with_judged).collect()
    }
}
