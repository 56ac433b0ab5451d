//! The search for a *card*: a few rules, each of at most three named ideas.
//!
//! An idea is true or false, so rows that agree in every idea are alike to every card. The search
//! works on those *kinds* of row, with their exact counts, and so needs no sample and no checks.
//!
//! It takes out a rule or two, grows new ones around rows that are wrong, and then improves one
//! idea at a time until nothing pays. A card that is a little worse is kept at first, and later not.

mod draft;
mod kinds;

use endlab_table::{Monitor, Result};
use fastrand::Rng;
use rayon::prelude::*;

use self::draft::{Draft, Stakes};
use self::kinds::{Kinds, Value};
use crate::error::SearchError;
use crate::goal::Goal;
use crate::list::rules::List;
use crate::random::{below, one_time_in};
use crate::rows::all_rows::AllRows;
use crate::work::{SECOND, Work};

/// Each starts from nothing. They are fixed, so that the result does not depend on the threads.
const ATTEMPTS: u64 = 8;
/// An attempt starts by accepting a loss of one row in so many.
const FIRST_TOLERANCE: Value = 300;
/// What a wrong firing may cost while a recogniser's new rule grows. If it cost everything at once,
/// only the narrowest ideas would ever be tried.
const LENIENT_PENALTIES: [Value; 4] = [1, 4, 16, 64];

pub fn search_card(
    rows: &AllRows,
    goal: &Goal,
    budget: u32,
    monitor: &dyn Monitor,
) -> Result<List> {
    let _progress = endlab_table::Work::begin(monitor, "searching", ATTEMPTS);
    let kinds = Kinds::count(rows, monitor)?;

    let attempt = |seed| {
        let mut attempt = Attempt {
            kinds: &kinds,
            goal,
            random: Rng::with_seed(seed),
        };
        let best = attempt.run(Work::from(budget) * SECOND / ATTEMPTS, monitor);
        monitor.advance(1);
        best
    };
    let drafts: Vec<_> = (0..ATTEMPTS).into_par_iter().map(attempt).collect();

    let best = drafts.into_iter().max_by_key(Draft::value);
    let best = best.expect("there are attempts");
    if !best.is_sound() {
        return Err(SearchError::NoSoundRepair.into());
    }
    Ok(best.into_list())
}

struct Attempt<'a> {
    kinds: &'a Kinds,
    goal: &'a Goal,
    random: Rng,
}

impl<'a> Attempt<'a> {
    fn run(&mut self, budget: Work, monitor: &dyn Monitor) -> Draft<'a> {
        let mut present = Draft::empty(self.kinds, self.goal);
        let mut best = present.clone();
        let mut spent = 0;

        while spent < budget {
            monitor.checkpoint();
            let mut changed = self.changed(present.clone());
            spent += changed.take_work();

            let share_left = budget.saturating_sub(spent) as f64 / budget as f64;
            let tolerance = (self.kinds.rows / FIRST_TOLERANCE) as f64 * share_left * share_left;
            if changed.value() > best.value() {
                best = changed.clone();
            }
            if changed.value() + (tolerance * self.random.f64()) as Value >= present.value() {
                present = changed;
            }
        }
        best
    }

    fn changed(&mut self, mut draft: Draft<'a>) -> Draft<'a> {
        let room = self.goal.most_rules();
        let wanted = room.min(1 + usize::from(one_time_in(&mut self.random, 3)));
        while draft.rule_count() + wanted > room {
            draft.remove(below(&mut self.random, draft.rule_count()));
        }

        let penalty = LENIENT_PENALTIES[below(&mut self.random, LENIENT_PENALTIES.len())];
        let lenient = Stakes::new(self.goal, penalty);
        for _ in 0..wanted {
            draft.grow_rule(lenient, &mut self.random);
        }

        if self.goal.is_recogniser() {
            draft.improve(lenient, &mut self.random);
        }
        draft.improve(Stakes::strict(self.goal, self.kinds), &mut self.random);
        draft
    }
}

#[cfg(test)]
mod tests {
    use endlab_rules::Scope;
    use endlab_table::{Column, Kind, Outcome, RecordBatch, Role, arrays};

    use crate::vocabulary::admission::TermStyle;
    use crate::{Batches, Goal, Vocabulary, search};
    use endlab_query::FeatureWords;

    const HEAP: Kind = Kind::Int(0, 29);
    const OUTCOME: Kind = Kind::Outcome(Outcome::WITH_TURN);

    /// White wins if the heap is even and not small, but for the heap of 28.
    struct Heaps;

    impl Batches for Heaps {
        fn count(&self) -> usize {
            1
        }

        fn batch(&self, _: usize) -> RecordBatch {
            let outcome = |heap| match heap % 2 == 0 && (10..28).contains(&heap) {
                true => Some(Outcome::WhiteWins as u8),
                false => Some(Outcome::Draw as u8),
            };
            let heaps = arrays::of_ints(&HEAP, (0..30).map(Some));
            let outcomes = arrays::of_ints(&OUTCOME, (0..30).map(outcome));
            arrays::batch(30, [("heap", heaps), ("outcome", outcomes)])
        }
    }

    fn card_for(goal: Goal) -> String {
        let columns = [
            Column::new("heap", HEAP, Role::Setting, ""),
            Column::new("outcome", OUTCOME, Role::Answer, ""),
        ];
        let ideas = [
            ("even", "heap % 2 = 0"),
            ("small", "heap < 10"),
            ("large", "heap >= 20"),
        ];

        let mut scope = Scope::new(&columns, &[]);
        for (name, sql) in ideas {
            scope.define(&name.into(), &sql.into()).unwrap();
        }
        let mut vocabulary = Vocabulary::in_style(&scope, &columns, TermStyle::Ideas).unwrap();
        for (name, _) in ideas {
            let words = FeatureWords {
                if_true: Some(format!("it is {name}")),
                if_false: Some(format!("it is not {name}")),
                meaning: String::new(),
            };
            vocabulary.add_feature(&name.into(), &words).unwrap();
        }

        let found = search(&Heaps, vocabulary, &goal, 1, &()).unwrap();
        found.unwrap().english()
    }

    #[test]
    fn a_card_may_err_where_its_ideas_cannot_tell() {
        let card = card_for(Goal {
            max_rules: Some(1),
            teaches: true,
            ..Goal::default()
        });
        let expected =
            "1. White wins if it is even, and it is not small.\nOtherwise, it is a draw.";
        assert_eq!(card, expected);
    }

    #[test]
    fn a_recogniser_gives_up_rows_so_as_never_to_err() {
        let card = card_for(Goal {
            predicts: vec![Outcome::WhiteWins],
            max_rules: Some(1),
            teaches: true,
            ..Goal::default()
        });
        assert!(card.contains("it is even, and it is not small, and it is not large."));
    }
}
