//! The search for a way of playing: a short list of steps that `prove` accepts.
//!
//! ```text
//! ideas ─► phrases ─► the arena, where each phrase is worked out for every move
//!
//!        ┌──────── counterexamples ────────┐
//!        ▼                                 │
//!      tutor ── a step that does better ─► judge ─► the best plan ─► words ─► the prover
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | `ideas`, `phrases` | Name what a player sees, and what a step can say of it |
//! | `plan` | Steps, and the moves that they leave |
//! | `game` | The arena, and the phrases that tell its moves apart |
//! | `policy` | What a plan plays in each position, and where a changed plan differs |
//! | `ladder` | Cuts a long win into short ones, which can be learnt one by one |
//! | `judge`, `exam` | Play a plan against every reply, and blame the positions where it goes wrong |
//! | `lessons`, `tutor`, `change` | Change one step so that it does better in such a position, and no worse in others |
//! | `attempt`, `standing`, `search` | Choose the changes to try, and the plans to keep |
//! | `words` | Writes the result as SQL and in English |

mod attempt;
mod change;
mod exam;
mod game;
mod ideas;
mod judge;
mod ladder;
mod lessons;
mod phrases;
mod plan;
mod policy;
mod search;
mod standing;
mod tutor;
mod words;

use std::sync::Arc;

use endlab_query::{Feature, Selection};
use endlab_strategy::{Arena, Goal, Prover, Step, Strategy, StrategyError, Survey};
use endlab_table::{Monitor, Result, Text};
use indexmap::IndexSet;

use self::game::{Game, HINTS};
use self::ideas::{Army, Idea, users_ideas};
use self::phrases::Phrase;
pub use self::words::FoundStep;
use crate::Search;
use crate::error::SearchError;
use crate::vocabulary::men::Man;

/// The most steps, unless the search says.
const DEFAULT_STEPS: usize = 40;
/// The units of work, unless the search says. It may end sooner.
pub const DEFAULT_STRATEGY_BUDGET: u32 = 200;

/// What strategy to search for.
#[derive(Clone, Default)]
pub struct StrategySearch {
    /// The side, the goal, the starts and the features. Its steps are not read.
    pub task: Strategy,
    /// The most steps.
    pub max_steps: Option<usize>,
    /// The features that steps may use, besides the usual ideas.
    pub features: Vec<Text>,
    /// The most units of work.
    pub budget: Option<u32>,
}

impl StrategySearch {
    /// The search for a task, within the limits of a search for rules and with its features.
    pub fn of(task: Strategy, limits: Search) -> Self {
        Self {
            task,
            max_steps: limits.max_rules,
            features: limits.features,
            budget: limits.budget,
        }
    }
}

/// A strategy that was found, ready to be proved.
pub struct FoundStrategy {
    /// The steps.
    pub steps: Vec<FoundStep>,
    /// The definitions of the steps' terms.
    pub terms: Vec<String>,
    /// The usual ideas that the steps name, as features.
    pub ideas: Vec<Feature>,
    /// The names of all the usual ideas.
    pub idea_names: Vec<String>,
    /// The prover of the printed steps.
    pub prover: Prover,
}

/// Searches for a strategy that starts from a selection's rows.
pub fn discover_strategy(
    rows: &Selection,
    search: &StrategySearch,
    monitor: Arc<dyn Monitor>,
) -> Result<FoundStrategy> {
    let columns = rows.table().columns();
    let men = Man::all(columns, None).into_iter();
    let men: Vec<_> = men.map(|man| man.briefly_named(columns)).collect();
    let army = Army::new(&men, search.task.side).ok_or(SearchError::NoKings)?;

    let mut task = search.task.clone();
    let usual_ideas = add_as_features(army.ideas(), &mut task, rows);
    let mut survey = Survey::new(rows, &task)?;
    let features = Vec::from_iter(task.features.iter().chain(&rows.features));
    let own_ideas = users_ideas(survey.moves(), &features, &search.features, &*monitor)?;
    let ideas = || usual_ideas.iter().chain(&own_ideas);

    let mut phrases = army.phrases_of_moves();
    phrases.extend(ideas().flat_map(Idea::phrases));
    // What a user wrote may tell left from right.
    let is_symmetric = army.is_symmetric() && own_ideas.is_empty();
    let steps = best_steps(survey, &phrases, is_symmetric, search, &*monitor)?;

    // What is proved is the printed SQL, read as a user's would be, and not the search's own plan.
    task.steps = steps.iter().map(as_step).collect();
    let prover = Prover::new(rows, task, monitor)?;
    let names = prover.names();
    let is_used = |idea: &&Idea| names.contains(&idea.name);
    let terms: IndexSet<_> = ideas().filter(is_used).flat_map(Idea::terms).collect();

    Ok(FoundStrategy {
        steps,
        terms: terms.into_iter().cloned().collect(),
        ideas: as_features(usual_ideas.iter().filter(is_used)),
        idea_names: usual_ideas.iter().map(|it| it.name.clone()).collect(),
        prover,
    })
}

fn best_steps(
    mut survey: Survey,
    phrases: &[Phrase],
    is_symmetric: bool,
    search: &StrategySearch,
    monitor: &dyn Monitor,
) -> Result<Vec<FoundStep>> {
    let goal = search.task.goal;
    let arena = arena_of(&mut survey, phrases, goal, is_symmetric, monitor)?;
    if arena.starts.is_empty() {
        let task = search.task.task();
        return Err(StrategyError::NoStart { task }.into());
    }

    let most_steps = search.max_steps.unwrap_or(DEFAULT_STEPS);
    let budget = search.budget.unwrap_or(DEFAULT_STRATEGY_BUDGET);
    let game = Game::new(&arena, goal, phrases, most_steps);
    Ok(game.spelt_out(&search::best_plan(&game, most_steps, budget, monitor)))
}

/// The arena whose facts are some phrases, and then the hints.
fn arena_of(
    survey: &mut Survey,
    phrases: &[Phrase],
    goal: Goal,
    is_symmetric: bool,
    monitor: &dyn Monitor,
) -> Result<Arena> {
    let hints = HINTS.into_iter().filter(|_| goal == Goal::Win);
    let facts = phrases.iter().map(|it| it.sql.as_str()).chain(hints);
    let expression = |sql: &str| survey.moves().scope.expression(&Text::new("idea", sql));
    let facts: Vec<_> = facts.map(expression).collect::<Result<_>>()?;
    survey.arena(&facts, is_symmetric, monitor)
}

/// Makes some ideas features of the task, which may have them from an earlier search. An idea yields
/// its name to any feature that says something else.
fn add_as_features(mut ideas: Vec<Idea>, task: &mut Strategy, rows: &Selection) -> Vec<Idea> {
    for idea in &mut ideas {
        let sql = idea.sql_and_words().0.to_owned();
        let others = task
            .features
            .iter()
            .filter(|it| it.sql.as_str().trim() != sql);
        let taken = Vec::from_iter(
            others
                .chain(&rows.features)
                .map(|it| it.name.as_str().to_lowercase()),
        );
        while taken.contains(&idea.name) {
            idea.name.push('_');
        }
        task.features
            .retain(|it| !it.name.as_str().eq_ignore_ascii_case(&idea.name));
    }

    task.features.extend(as_features(ideas.iter()));
    ideas
}

/// Each feature's meaning defines the terms that no earlier one has.
fn as_features<'a>(ideas: impl Iterator<Item = &'a Idea>) -> Vec<Feature> {
    let mut defined = IndexSet::new();

    let as_feature = |idea: &'a Idea| {
        let (sql, words) = idea.sql_and_words();
        let mut meaning = words.to_owned();
        meaning[..1].make_ascii_uppercase();
        for term in idea.terms().filter(|&it| defined.insert(it)) {
            meaning += &format!(". {}", term.trim_end_matches('.'));
        }

        Feature {
            meaning,
            ..Feature::new(Text::new("idea", &idea.name), Text::new("idea", sql))
        }
    };
    ideas.map(as_feature).collect()
}

fn as_step(step: &FoundStep) -> Step {
    let text = |sql: &String| Text::new("step", sql);
    Step {
        name: text(&step.name),
        sql: text(&step.sql),
        prefer: step.prefer.as_ref().map(text),
    }
}

#[cfg(test)]
mod tests {
    use endlab_query::Context;
    use endlab_table::Side;

    use super::*;

    /// Runs a test on the game in which White is to win a table.
    pub fn with_game(table: &str, test: impl FnOnce(&Game)) {
        let rows = Selection::of(Context::default().catalog.table(table).unwrap());
        let men = Man::all(rows.table().columns(), None);
        let army = Army::new(&men, Side::White).unwrap();
        let mut task = Strategy::default();
        let ideas = add_as_features(army.ideas(), &mut task, &rows);

        let mut phrases = army.phrases_of_moves();
        phrases.extend(ideas.iter().flat_map(Idea::phrases));
        let mut survey = Survey::new(&rows, &task).unwrap();
        let arena = arena_of(&mut survey, &phrases, Goal::Win, army.is_symmetric(), &()).unwrap();
        test(&Game::new(&arena, Goal::Win, &phrases, DEFAULT_STEPS));
    }

    fn found_for(table: &str, task: Strategy, max_steps: usize) -> FoundStrategy {
        let rows = Selection::of(Context::default().catalog.table(table).unwrap());
        let search = StrategySearch {
            task,
            max_steps: Some(max_steps),
            budget: Some(4),
            ..StrategySearch::default()
        };
        discover_strategy(&rows, &search, Arc::new(())).unwrap()
    }

    #[test]
    fn what_is_complete_among_mirror_images_is_proved_on_the_whole_board() {
        let found = found_for("KQvK", Strategy::default(), 4);
        let figures = found.prover.proof().unwrap().total();

        assert_eq!(figures.proved, figures.positions);
        assert_eq!(found.steps[0].name, "mate");
    }

    #[test]
    fn every_kind_of_man_has_ideas_with_names_that_features_may_have() {
        for table in [
            "KPvKP", "KPPvK", "KRvKP", "KBBvK", "KBNvK", "KQvKR", "KNvKP",
        ] {
            let rows = Selection::of(Context::default().catalog.table(table).unwrap());
            let men = Man::all(rows.table().columns(), None);

            for side in Side::ALL {
                let army = Army::new(&men, side).unwrap();
                let mut task = Strategy {
                    side,
                    ..Strategy::default()
                };
                let ideas = add_as_features(army.ideas(), &mut task, &rows);
                assert_eq!(task.features.len(), ideas.len(), "{table}");

                let mut survey = Survey::new(&rows, &task).unwrap();
                for phrase in ideas
                    .iter()
                    .flat_map(Idea::phrases)
                    .chain(army.phrases_of_moves())
                {
                    survey
                        .moves()
                        .scope
                        .expression(&phrase.sql.as_str().into())
                        .unwrap();
                }
            }
        }
    }
}
