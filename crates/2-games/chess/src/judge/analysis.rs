//! What `probe` asks of a judge.

use std::cmp::Reverse;

use endlab_table::{Analysis, AssessedMove, Assessment, Plan, Result, Verdict};
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, Move, Position};

use super::{Detail, Judge, Source, USUAL_MAX_MEN, those_at};
use crate::notation::extent::{Extent, MAX_PAWNS, is_pawn_ending};
use crate::notation::name::MAX_MEN;
use crate::probe::in_writing;
use crate::syzygy::MAX_SYZYGY_MEN;

impl Judge {
    /// The positions that can be probed.
    pub fn extent(&self) -> Extent {
        Extent {
            max_men: self.files.as_ref().map_or(MAX_MEN, |_| MAX_SYZYGY_MEN),
            max_pawns: MAX_PAWNS,
        }
    }

    /// A position's result, its moves and a line. If depths are solved for and will take long,
    /// `early` hears the outcome as soon as it is known.
    pub fn probe(
        &self,
        position: &Chess,
        detail: Detail,
        early: impl FnOnce(Verdict),
    ) -> Result<Analysis> {
        let source = self.source_of_probe(position, detail);
        if source == Source::Tables {
            if detail < Detail::Depths {
                self.require_file(position)?;
            }
            return self.prober.probe(position, early);
        }
        self.require_file(position)?;

        let mut verdict = self.verdicts(&[position], 0)?[0];
        let line = match &self.files {
            Some(files) if source == Source::Files => files.line(position),
            _ => self.proofs.line(self.tablebase(), position)?,
        };
        let afters = self.verdicts_after_moves(&[position], detail)?.remove(0);

        let is_white = position.turn().is_white();
        if verdict.outcome().is_none() {
            let bounds = afters.iter().map(|after| after.bounds);
            verdict.bounds = verdict.bounds.given_moves(bounds, is_white);
            verdict.bounds50 = verdict.bounds50.within(verdict.bounds.or_draw());
        }

        let mut moves = Vec::from_iter(position.legal_moves().into_iter().zip(afters));
        moves.sort_by_cached_key(|&(step, after)| {
            let worth = [after.bounds, after.bounds50].map(|bounds| bounds.worth(is_white));
            let is_in_line = line.first() == Some(&step);
            (Reverse((worth, is_in_line)), name_of(position, step))
        });
        let assessed = |(step, after): (Move, Verdict)| AssessedMove {
            san: name_of(position, step),
            uci: Some(step.to_uci(CastlingMode::Standard).to_string()),
            after: Assessment::from(after),
            trap: None,
        };

        Ok(Analysis {
            assessment: verdict.into(),
            moves: moves.into_iter().map(assessed).collect(),
            line: in_writing(position, &line),
            has_clock: true,
            has_depths: false,
        })
    }

    /// The verdicts of some positions, as [`Judge::probe`] would give them if asked for no more.
    pub fn outcomes(&self, positions: &[&Chess]) -> Result<Vec<Verdict>> {
        positions.iter().try_for_each(|it| self.require_file(it))?;

        let mut verdicts = vec![None; positions.len()];
        for men in [USUAL_MAX_MEN, MAX_MEN] {
            let is_chosen = |place: usize| solved_men(positions[place], Detail::Clock) == men;
            let (places, some) = those_at(positions, is_chosen);
            for (place, verdict) in places.into_iter().zip(self.verdicts(&some, men)?) {
                verdicts[place] = Some(verdict);
            }
        }
        Ok(verdicts.into_iter().flatten().collect())
    }

    /// What [`Judge::outcomes`] gives for one position, if that is read from a table that is solved.
    pub fn held_outcome(&self, position: &Chess) -> Option<Verdict> {
        let is_of_tables =
            self.files.is_none() && self.source_of_probe(position, Detail::Clock) == Source::Tables;
        is_of_tables.then(|| self.prober.held_verdict(position))?
    }

    /// What may have to be solved for a probe.
    pub fn plan(&self, position: &Chess, detail: Detail) -> Plan {
        match self.source_of_probe(position, detail) {
            Source::Tables => self.prober.plan(position, detail >= Detail::Moves),
            _ => Plan::default(),
        }
    }

    /// Whether a probe is likely to need nothing solved or proved.
    pub fn is_at_hand(&self, position: &Chess, detail: Detail) -> bool {
        match self.source_of_probe(position, detail) {
            Source::Tables => self.prober.is_at_hand(position, detail >= Detail::Moves),
            source => source == Source::Files,
        }
    }

    /// Whether a probe is left to the prover, so that its answer may depend on those before it.
    pub fn needs_proof(&self, position: &Chess, detail: Detail) -> bool {
        self.source_of_probe(position, detail) == Source::Prover
    }

    /// Solves in few plans what [`Judge::probe`] would solve for some positions one by one.
    pub fn prepare(&self, positions: &[&Chess], detail: Detail) -> Result<()> {
        let is_solved = |place: usize| {
            self.source_of_probe(positions[place], detail) == Source::Tables
                && (detail == Detail::Depths || self.require_file(positions[place]).is_ok())
        };
        self.prober.prepare(&those_at(positions, is_solved).1)
    }

    fn source_of_probe(&self, position: &Chess, detail: Detail) -> Source {
        self.source(position, detail, solved_men(position, detail))
    }
}

/// Nothing but a table can answer for six men with a piece. A pawn ending needs one only for depths.
fn solved_men(position: &Chess, detail: Detail) -> usize {
    match is_pawn_ending(position.board()) && detail < Detail::Depths {
        true => USUAL_MAX_MEN,
        false => MAX_MEN,
    }
}

fn name_of(position: &Chess, step: Move) -> String {
    SanPlus::from_move(position.clone(), step).to_string()
}
