//! The stages of solving slices, from what is known before the first ply to what is kept after the
//! last.

use std::cell::Cell;

use endlab_slice_store::StoreError;
use shakmaty::{ByColor, Color};

use crate::retrograde::attack::{Attack, Ending, Frontier};
use crate::retrograde::camp::Camp;
use crate::retrograde::dead_ends::find_dead_ends;
use crate::retrograde::finish::finish;
use crate::retrograde::in_step::{InStep, SliceRecord};
use crate::retrograde::pace::Pace;
use crate::retrograde::set_up::prepare;
use crate::retrograde::successors::Successors;

/// How often [`InStep::solve`] says that a stage is done.
pub const STAGES: u64 = 4;

impl<'a> InStep<'a> {
    /// Solves the slices, and hands each to `keep`.
    pub fn solve(
        self,
        successors: &Successors,
        stage_done: impl Fn(),
        keep: impl FnMut(SliceRecord) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let stages_done = Cell::new(0);
        let reach = |stage| {
            // A second try goes through the stages again.
            if stage > stages_done.get() {
                stages_done.set(stage);
                stage_done();
            }
        };

        let mut decided = self.decide(Pace::first_for(self.metric), successors, reach)?;
        if decided.is_none() {
            decided = self.decide(Pace::Single, successors, reach)?;
        }

        let camps = decided.expect("one ply at a time is exact at any depth");
        finish(self, camps.white, camps.black, keep)?;
        reach(STAGES);
        Ok(())
    }

    /// Finds every win and loss, unless some are too long for the pace.
    fn decide(
        self,
        pace: Pace,
        successors: &Successors,
        reach: impl Fn(u64),
    ) -> Result<Option<ByColor<Camp<'a>>>, StoreError> {
        let mut white = prepare(self, successors, Color::White)?;
        let mut black = prepare(self, successors, Color::Black)?;

        // Both come before either attack, which changes the sets that they read.
        find_dead_ends(self, Color::White, &mut white, &black)?;
        find_dead_ends(self, Color::Black, &mut black, &white)?;
        reach(1);

        let mut frontier = Frontier::empty(self.group);
        let attack = Attack::new(self, Color::White, &mut white, &mut black, &mut frontier);
        if attack.run(pace)? == Ending::TooLongForPace {
            return Ok(None);
        }
        reach(2);

        let attack = Attack::new(self, Color::Black, &mut black, &mut white, &mut frontier);
        if attack.run(pace)? == Ending::TooLongForPace {
            return Ok(None);
        }
        reach(3);

        Ok(Some(ByColor { white, black }))
    }
}
