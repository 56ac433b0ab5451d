//! Finding rules for some rows, and scoring what was found as any other rule.

mod domain;
mod each_rule;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use endlab_frames::{MatrixCell, Score};
use endlab_query::{
    AskedRule, Feature, FeatureWords, Pass, Query, Rule, as_condition, parse_outcomes,
};
use endlab_rules::{Expression, Language, check_name};
use endlab_table::{Monitor, OUTCOME, Outcome, RecordBatch, Result, Text, arrays, with_commas};
use serde::Serialize;

pub use self::domain::{Domain, HOW_TO_READ_A_LIST};
pub use self::each_rule::{AskedList, RuleOfList};
use crate::error::SearchError;
use crate::goal::Goal;
use crate::print::found::Found;
use crate::print::sql::SqlForm;
use crate::rows::all_rows::Batches;
use crate::vocabulary::admission::{TermStyle, Vocabulary, objection};
use crate::vocabulary::men::Mirror;
use crate::work::{DEFAULT_BUDGET, DEFAULT_CARD_BUDGET};

/// Rows beyond this many bytes are made again for each check, and not kept.
const KEPT_BYTES: usize = 1 << 30;

const USUAL_FUNCTION: &str = "endgame_rule";

/// What to search for. By default, an exact list.
#[derive(Clone, Default)]
pub struct Search {
    /// The outcomes of a recogniser.
    pub predicts: Vec<Text>,
    /// The most rules.
    pub max_rules: Option<usize>,
    /// A rule to find exceptions to.
    pub repair: Option<Text>,
    /// The features that conditions may use.
    pub features: Vec<Text>,
    /// The units of work, unless they are the usual ones.
    pub budget: Option<u32>,
    /// Whether to find a card: a few short rules in named ideas.
    pub teaches: bool,
    /// The name of the function in C and Rust, unless it is `endgame_rule`.
    pub function: Option<Text>,
}

impl Search {
    fn budget(&self) -> u32 {
        let usual = if self.teaches {
            DEFAULT_CARD_BUDGET
        } else {
            DEFAULT_BUDGET
        };
        self.budget.unwrap_or(usual)
    }

    /// Asks for the exceptions to a rule. What it predicts holds, unless the search says otherwise.
    pub fn repair_rule(&mut self, rule: Rule) {
        self.repair = Some(rule.sql);
        if self.predicts.is_empty() {
            self.predicts = rule.predicts;
        }
    }
}

/// A list of rules, and how its SQL fares on all the rows.
#[derive(Serialize)]
pub struct Discovery {
    /// The first table's name.
    pub table: String,
    /// The rows that the list speaks of.
    pub domain: Domain,
    /// The list, as one expression.
    pub sql: String,
    /// How many rules the list has.
    pub rules: usize,
    /// How many conditions the list's rules have.
    pub conditions: usize,
    /// The rows in which the list has no opinion.
    pub abstained: u64,
    /// In a table of proofs, the rows that are left out as not settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<u64>,
    /// The score of the list's SQL.
    #[serde(flatten)]
    pub score: Score,
    /// The outcomes that the list recognises; none if it names every row's outcome.
    pub predicts: Vec<Outcome>,
    /// The list's confusion matrix.
    pub matrix: Vec<MatrixCell>,
    /// The score of the rule that the list repairs.
    pub before: Option<Score>,
    /// The list in words.
    pub english: String,
    /// What each of the list's rules decides, and then its "otherwise".
    pub each_rule: Vec<RuleOfList>,
    /// The definitions of the terms in the list's words.
    pub terms: Vec<String>,
    /// Whether the list does just as well on the mirror images of its rows, which were not
    /// searched.
    pub mirrored: bool,
    /// The list as a function in C.
    pub c: String,
    /// The list as a function in Rust.
    pub rust: String,
    /// The list's size and errors, in a sentence.
    #[serde(skip)]
    pub headline: String,
    /// Whether the list was to be exact, and is not.
    #[serde(skip)]
    pub falls_short: bool,
    /// The list itself.
    #[serde(skip)]
    pub found: Found,
}

/// Searches among the rows of a query, and scores the result on all of them.
/// `features` are those of its selection, which know their words.
pub fn discover(
    mut query: Query,
    features: &[Feature],
    search: &Search,
    monitor: &dyn Monitor,
) -> Result<Discovery> {
    if query.relation().is_by_move() {
        return Err(SearchError::SearchOnMoves.into());
    }
    search.function.iter().try_for_each(check_name)?;
    let function = search
        .function
        .as_ref()
        .map_or(USUAL_FUNCTION, Text::as_str);
    let goal = goal_of(&mut query, search)?;
    let unsettled = query.leave_out_unsettled(monitor)?;
    let is_half = query.relation().rows_taken().is_none() && is_half_of_board(&query, monitor)?;
    let style = match (search.teaches, is_half) {
        (true, _) => TermStyle::Ideas,
        (false, true) => TermStyle::MirroredCounts,
        (false, false) => TermStyle::Counts,
    };
    let vocabulary = vocabulary_of(&query, style, features, search, monitor)?;
    let rows = SearchedRows::new(&query, goal.repairs.as_ref(), &vocabulary)?;
    let found = crate::search::search(&rows, vocabulary, &goal, search.budget(), monitor)?;
    // The kept batches would take memory from the scoring.
    drop(rows);
    let found = found.ok_or_else(|| match &search.repair {
        Some(rule) => rule.blame(SearchError::RepairNeverFires),
        None => query.no_rows(),
    })?;

    // What is scored is the printed SQL, read as a user's would be, and not the search's own idea.
    let sql = found.sql(SqlForm::Outcome)?;
    let mut ask = |text: &Text| {
        let rule = Rule {
            predicts: search.predicts.clone(),
            ..Rule::new(text.clone())
        };
        AskedRule::ask(&mut query, &rule, None, &[], 0)
    };
    let text = Text::new("expression", &sql);
    let list = ask(&text)?;
    let repaired = search.repair.as_ref().map(ask).transpose()?;
    let words = found.english();
    let arms = query.scope.expression(&text)?;
    let asked_list = AskedList::ask(&mut query, &arms, &list, &words, None)?;

    let counted = query.count(monitor)?;
    let before = repaired
        .map(|rule| rule.score(&query, &counted))
        .transpose()?;
    let after = list.score(&query, &counted)?;
    let score = after.score.unwrap_or_default();
    let (each_rule, terms) = match asked_list {
        Some(asked) => (asked.rules(&counted), asked.words.terms),
        None => Default::default(),
    };

    // What a user wrote may tell left from right.
    let mirrored = is_half && !found.uses_features() && goal.repairs.is_none();
    let domain = Domain::of(&query, None);
    let headline = headline(&found, &goal, &score);
    let about = format!("{domain}\n{headline}");
    Ok(Discovery {
        table: query.table().name(),
        sql,
        rules: found.rules(),
        conditions: found.conditions(),
        abstained: score.rows - score.fires,
        unsettled,
        score,
        matrix: after.matrix,
        before: before.and_then(|before| before.score),
        english: domain.above_words(&words, mirrored),
        each_rule,
        terms,
        mirrored,
        c: found.code(Language::C, function, &about),
        rust: found.code(Language::Rust, function, &about),
        domain,
        headline,
        falls_short: goal.is_exact() && score.wrong > 0,
        predicts: goal.predicts,
        found,
    })
}

fn goal_of(query: &mut Query, search: &Search) -> Result<Goal> {
    let predicts = parse_outcomes(&search.predicts, query.relation().outcomes())?;
    let repairs = search
        .repair
        .as_ref()
        .map(|text| rule_to_repair(query, text, &predicts));

    Ok(Goal {
        repairs: repairs.transpose()?,
        max_rules: search.max_rules,
        teaches: search.teaches,
        weighs_closeness: query.relation().rows_taken().is_none(),
        predicts,
    })
}

fn rule_to_repair(query: &mut Query, text: &Text, predicts: &[Outcome]) -> Result<Expression> {
    let outcomes = query.relation().outcomes();
    let rule = query.scope.rule(text, outcomes)?;
    if predicts.is_empty() {
        return Err(text.blame(SearchError::RepairPredictsNothing));
    }

    let rule = as_condition(&mut query.scope, rule, predicts);
    if let Some(objection) = query.scope.columns_of(&rule).find_map(objection) {
        return Err(text.blame(SearchError::CannotRepair { objection }));
    }
    Ok(rule)
}

/// Whether the pawn is on files a to d in every row.
fn is_half_of_board(query: &Query, monitor: &dyn Monitor) -> Result<bool> {
    let mirror = Mirror::of(query.relation().columns());
    let Some(mirror) = mirror.filter(|_| query.filter().is_some()) else {
        return Ok(false);
    };

    let sql = Text::new("expression", mirror.is_needed);
    let mut rows = query.afresh();
    let on_other_half = rows.scope.condition(&sql)?;
    let others = rows.ask(Some(&on_other_half), &[], 0);
    Ok(rows.count(monitor)?[others].rows() == 0)
}

fn vocabulary_of(
    query: &Query,
    style: TermStyle,
    features: &[Feature],
    search: &Search,
    monitor: &dyn Monitor,
) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::new(&query.scope, query.relation().columns(), style)?;

    for offered in &search.features {
        let name = offered.as_str();
        let feature = features
            .iter()
            .find(|it| it.name.as_str().eq_ignore_ascii_case(name));
        let words = feature.map_or_else(FeatureWords::default, |it| it.words.clone());

        if let Some(objection) = vocabulary.add_feature(offered, &words)? {
            monitor.note(&format!("the feature `{name}` is left out: {objection}"));
        }
    }
    Ok(vocabulary)
}

fn headline(found: &Found, goal: &Goal, score: &Score) -> String {
    let counted = |count: usize, noun: &str| match count {
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    };
    let noun = if goal.repairs.is_some() {
        "exception"
    } else {
        "rule"
    };

    let mut headline = format!(
        "{}, {}: wrong in {} of {} rows",
        counted(found.rules(), noun),
        counted(found.conditions(), "condition"),
        with_commas(score.wrong),
        with_commas(score.rows)
    );
    if goal.is_recogniser() {
        let predicts = Outcome::any_of(&goal.predicts);
        let fires = with_commas(score.fires);
        headline += &format!(", predicting {predicts} in {fires}");
    }
    headline + "."
}

/// The rows that a search is on, with only the columns that it needs.
struct SearchedRows {
    pass: Pass,
    /// The inputs of the terms, and the name that the query has for the truth.
    inputs: Vec<String>,
    truth: String,
    kept: Vec<OnceLock<RecordBatch>>,
    bytes_made: AtomicUsize,
}

impl SearchedRows {
    fn new(query: &Query, condition: Option<&Expression>, vocabulary: &Vocabulary) -> Result<Self> {
        let inputs = vocabulary.inputs().into_iter();
        let inputs: Vec<_> = inputs.map(|column| column.name.clone()).collect();
        let truth = query.scope.endlabs_name(OUTCOME);
        let names = [&inputs[..], std::slice::from_ref(&truth)].concat();

        let pass = query.find_rows(condition, &[], Vec::new(), &names)?;
        query.require_batches(&pass)?;

        Ok(Self {
            kept: vec![OnceLock::new(); pass.batch_count()],
            pass,
            inputs,
            truth,
            bytes_made: AtomicUsize::new(0),
        })
    }
}

impl Batches for SearchedRows {
    fn count(&self) -> usize {
        self.kept.len()
    }

    fn batch(&self, index: usize) -> RecordBatch {
        if let Some(batch) = self.kept[index].get() {
            return batch.clone();
        }

        let evaluated = self.pass.evaluate(index);
        let evaluated = evaluated.expect("only a listing of moves can fail");
        // The search knows the truth by its usual name.
        let mut columns = vec![(OUTCOME, evaluated.array(&self.truth))];
        for name in &self.inputs {
            columns.push((name, evaluated.array(name)));
        }
        let all_rows = arrays::batch(evaluated.rows.num_rows(), columns);
        let batch = arrays::filter(&all_rows, &evaluated.passing());

        let bytes = batch.get_array_memory_size();
        if self.bytes_made.fetch_add(bytes, Ordering::Relaxed) < KEPT_BYTES {
            // Another thread may have been first, with the same rows.
            _ = self.kept[index].set(batch.clone());
        }
        batch
    }
}
