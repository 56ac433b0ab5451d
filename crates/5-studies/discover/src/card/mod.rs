//! The search for a *card*: a few rules, each of at most three named ideas.
//!
//! An idea is true or false, so rows that agree in every idea are alike to every card. The search
//! works on those *kinds* of row. A row weighs more the closer it is to another result, and each idea
//! and each definition has a price in weight.
//!
//! It takes out a rule or two, grows new ones around rows that are wrong, and then improves one
//! idea at a time until nothing pays. A card that is a little worse is kept at first, and later not.
//! The best card may then get a zone of the board as a new idea, and the search goes on from there.

mod closeness;
mod draft;
mod effort;
mod fit_zone;
mod kinds;
mod rule;

use endlab_table::{Monitor, Result};
use fastrand::Rng;
use rayon::prelude::*;

use self::closeness::Closeness;
use self::draft::Draft;
use self::effort::Effort;
use self::fit_zone::fit_zone;
use self::kinds::{Kinds, Value, WeighedRows};
use self::rule::DraftRule;
use crate::error::SearchError;
use crate::goal::Goal;
use crate::list::rules::List;
use crate::rows::all_rows::{AllRows, Batches};
use crate::vocabulary::admission::Vocabulary;
use crate::vocabulary::men::{Man, Piece};
use crate::work::{SECOND, Work};

/// The attempts are fixed, so that the result does not depend on the threads.
const ATTEMPTS: u64 = 8;
/// An attempt starts by accepting a loss of one row in so many.
const FIRST_TOLERANCE: Value = 300;
/// The kinds that a card is annealed on, unless it must never be wrong.
const FEW_KINDS: usize = 8192;
/// The rows that a card is searched on, unless it must never be wrong.
const FEW_ROWS: u64 = 1_200_000;
/// Each zone takes three passes over the rows, so fewer are fitted to many rows: this many, divided by
/// theirs.
const ROWS_FOR_ONE_ZONE: u64 = 20_000_000;
/// The most zones that are fitted. A later one may take the place of an earlier one.
pub const MOST_ZONES: usize = 8;
/// The search goes on with one part of the budget after each zone, and has the rest before the first.
const BUDGET_PARTS: Work = 16;

/// Searches for a card among so many rows. The zones that it fits join the vocabulary.
pub fn search_card(
    (batches, row_count): (&dyn Batches, u64),
    vocabulary: &mut Vocabulary,
    goal: &Goal,
    budget: u32,
    monitor: &dyn Monitor,
) -> Result<List> {
    let _progress = endlab_table::Work::begin(monitor, "searching", 1 + MOST_ZONES as u64);
    let closeness = goal
        .weighs_closeness
        .then(|| Closeness::of(&AllRows::new(batches, vocabulary, goal)))
        .flatten();
    let men = Man::all(&vocabulary.columns, None);
    let pawn = only_pawn(&men, vocabulary);

    let one_row_in = if goal.is_recogniser() {
        1
    } else {
        row_count.div_ceil(FEW_ROWS)
    };
    let affordable = (ROWS_FOR_ONE_ZONE * one_row_in / row_count) as usize;
    let most_zones = pawn.map_or(0, |_| affordable.min(MOST_ZONES));

    let part = Work::from(budget) * SECOND / BUDGET_PARTS;
    let mut parts = BUDGET_PARTS - most_zones as Work;
    let first_zone = vocabulary.terms.len();
    let mut zones = Vec::new();
    let mut rules = Vec::new();

    let list = loop {
        let rows = WeighedRows {
            rows: AllRows::new(batches, vocabulary, goal),
            closeness: closeness.as_ref(),
            one_row_in,
            monitor,
        };
        let kinds = rows.kinds()?;
        let effort = Effort::new(&vocabulary.terms, goal, kinds.rows);
        let card = best_card(
            &Draft::new(&kinds, &effort, goal, rules),
            parts * part,
            monitor,
        );
        monitor.advance(1);

        let Some(pawn) = pawn.filter(|_| zones.len() < most_zones) else {
            break finished(card)?;
        };
        let Some(fitted) = fit_zone(&rows, &card, &men, pawn)? else {
            break finished(card)?;
        };
        rules = fitted.rules_with(&card.rules, vocabulary.terms.len());
        parts = 1;

        let king = &men[fitted.king];
        vocabulary.admit(fitted.zone.as_idea(zones.len(), pawn, king))?;
        zones.push((fitted.zone, pawn, king));
    };

    // The zones that are left get the first letters.
    let used = list.terms();
    let zones = (first_zone..)
        .zip(zones)
        .filter(|(id, _)| used.contains(id));
    for (number, (id, (zone, pawn, king))) in zones.enumerate() {
        vocabulary.terms[id].definition = zone.as_idea(number, pawn, king);
    }
    Ok(list)
}

/// The pawn that zones go by. The rows must have its square, the kings' and the turn, which they do if
/// the ideas name it.
fn only_pawn<'a>(men: &'a [Man], vocabulary: &Vocabulary) -> Option<&'a Man> {
    let [pawn] = Vec::from_iter(men.iter().filter(|man| man.piece == Piece::Pawn))[..] else {
        return None;
    };
    let mut usual = vocabulary.terms.iter().filter(|term| !term.is_feature());
    usual
        .any(|term| term.expression.names.contains(&pawn.name))
        .then_some(pawn)
}

fn finished(card: Draft) -> Result<List> {
    if !card.is_sound() {
        return Err(SearchError::NoSoundRepair.into());
    }
    Ok(List {
        rules: card.rules.into_iter().map(DraftRule::into_rule).collect(),
        otherwise: card.otherwise,
    })
}

/// The best of a first draft and of some attempts that start from it.
fn best_card<'a>(first: &Draft<'a>, budget: Work, monitor: &dyn Monitor) -> Draft<'a> {
    let Draft {
        kinds,
        effort,
        goal,
        ..
    } = *first;
    let thinned: Option<Kinds> = (!goal.is_recogniser()).then(|| kinds.thinned(FEW_KINDS));

    let attempt = |seed| {
        let start = Draft::new(
            thinned.as_ref().unwrap_or(kinds),
            effort,
            goal,
            first.rules.clone(),
        );
        let annealed = anneal(start, budget / ATTEMPTS, seed, monitor);

        let mut draft = Draft::new(kinds, effort, goal, annealed.rules);
        draft.polish(&mut Rng::with_seed(seed));
        draft
    };
    let drafts: Vec<_> = (0..ATTEMPTS).into_par_iter().map(attempt).collect();
    drafts.into_iter().fold(first.clone(), |best, draft| {
        std::cmp::max_by_key(draft, best, |it| it.value)
    })
}

/// One attempt, which gives the best draft that it meets.
fn anneal<'a>(mut present: Draft<'a>, budget: Work, seed: u64, monitor: &dyn Monitor) -> Draft<'a> {
    let mut random = Rng::with_seed(seed);
    let mut best = present.clone();
    let mut spent = 0;

    while spent < budget {
        monitor.checkpoint();
        let mut changed = present.clone();
        changed.shake(&mut random);
        spent += std::mem::take(&mut changed.work);

        let share_left = budget.saturating_sub(spent) as f64 / budget as f64;
        let tolerance = (present.kinds.rows / FIRST_TOLERANCE) as f64 * share_left * share_left;
        if changed.value > best.value {
            best = changed.clone();
        }
        if changed.value + (tolerance * random.f64()) as Value >= present.value {
            present = changed;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use endlab_query::FeatureWords;
    use endlab_table::Outcome;

    use crate::goal::Goal;
    use crate::search::search;
    use crate::toy::{self, Toy};
    use crate::vocabulary::admission::TermStyle;

    /// White wins if `x` is even and not small, but for an `x` of 8 with a `y` of 1 or 2.
    fn card_for(goal: Goal) -> String {
        let table = Toy::white_wins_if(|it| it.x % 2 == 0 && it.x > 3 && (it.x < 8 || it.y > 2));
        let ideas = [
            ("even", "x % 2 = 0"),
            ("small", "x <= 3"),
            ("large", "x >= 6"),
        ];

        let mut vocabulary = toy::vocabulary_in(TermStyle::Ideas);
        for (name, sql) in ideas {
            vocabulary.scope.define(&name.into(), &sql.into()).unwrap();
            let words = FeatureWords {
                if_true: Some(format!("it is {name}")),
                if_false: Some(format!("it is not {name}")),
                meaning: String::new(),
            };
            vocabulary.add_feature(&name.into(), &words).unwrap();
        }

        let found = search(&table, vocabulary, &goal, 1, &()).unwrap();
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
