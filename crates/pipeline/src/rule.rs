//! Scoring one rule.

use std::collections::BTreeMap;

use endlab_report::{Judgement, Score, ScoredCell, scores};
use endlab_rules::{Cell, Expression, Tally};
use endlab_table::{Error, Kind, Outcome, Result, Scalar, Text};

use crate::breakdown::{Breakdown, Group, GroupKey};
use crate::examples::{Counterexample, simplest_and_most_varied};
use crate::occurrences::{OCCURRENCES, Weighted, shares_of};
use crate::selection::{Asked, Counted, Selection, sql};

/// The rows of a cell among which its counterexamples are chosen.
const CANDIDATES: usize = 400;
/// The same for each move of a cell.
const CANDIDATES_OF_A_MOVE: usize = 4;
/// The most groups of a breakdown.
const MAX_GROUPS: usize = 10_000;

/// Reads outcomes, each of which may be a list with commas.
pub fn parse_outcomes(texts: &[Text], possible: &[Outcome]) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for text in texts {
        for word in text.as_str().split(',') {
            let outcome = Outcome::from_name(&word.trim().to_lowercase().replace([' ', '-'], "_"))
                .filter(|outcome| possible.contains(outcome));
            let names = || {
                possible
                    .iter()
                    .map(|outcome| outcome.name())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            outcomes.push(outcome.ok_or_else(|| {
                text.error(format!("`{}` is not an outcome here", word.trim()))
                    .help(format!("the outcomes are {}", names()))
            })?);
        }
    }
    outcomes.sort_unstable();
    outcomes.dedup();
    Ok(outcomes)
}

/// A rule whose tallies have been asked for.
pub struct Rule {
    pub expression: Expression,
    /// Empty for a rule that names outcomes, and for a condition that is only tallied.
    pub predicts: Vec<Outcome>,
    /// The column that it is judged by: `move_outcome` for a rule about moves, and otherwise `outcome`.
    pub truth: Expression,
    matrix: Asked,
    /// Rows to show, by the keys of [`Rule::example_keys`].
    examples: Option<Asked>,
    /// The move, if that is what it is about.
    about_move: Option<Expression>,
    breakdowns: Vec<(Vec<GroupKey>, Asked)>,
    /// The rows that games reached: by verdict, outcome, each breakdown and the key.
    reached: Option<Asked>,
}

/// One cell of a confusion matrix.
#[derive(Clone, Debug)]
pub struct MatrixCell {
    /// What the rule says.
    pub verdict: Scalar,
    /// The truth.
    pub outcome: Outcome,
    /// How many rows.
    pub rows: u64,
    /// How often games reached them, if games were counted.
    pub occurrences: Option<u64>,
}

/// How a rule fares.
pub struct RuleResult {
    /// The rule on one line.
    pub sql: String,
    /// What it predicts, if it is a condition.
    pub predicts: Vec<Outcome>,
    /// The cells that have rows.
    pub matrix: Vec<MatrixCell>,
    /// Its score, unless it is a condition that predicts nothing.
    pub score: Option<Score>,
    /// Its score in games, if they were counted.
    pub weighted: Option<Weighted>,
    /// Its breakdowns.
    pub breakdowns: Vec<Breakdown>,
    /// Positions where it is wrong, then some that it misses.
    pub counterexamples: Vec<Counterexample>,
}

impl Rule {
    /// Checks a rule, and asks for its tallies among the rows `within`.
    pub fn ask(
        selection: &mut Selection,
        text: &Text,
        predicts: &[Text],
        within: Option<&Expression>,
        by: &[Vec<GroupKey>],
        with_examples: bool,
    ) -> Result<Self> {
        let possible = selection.source.outcomes();
        let (mut expression, predicts) = (
            selection.scope.rule(text, possible)?,
            parse_outcomes(predicts, possible)?,
        );
        if expression.kind != Kind::Bool && !predicts.is_empty() {
            expression = selection.names_one_of(&expression, &predicts)?;
        }

        let is_about_moves = selection
            .scope
            .columns_of(&expression)
            .any(|column| selection.source.is_of_move(column));
        let truth = selection.scope.expression(&sql(if is_about_moves {
            "move_outcome"
        } else {
            "outcome"
        }))?;
        let about_move = is_about_moves
            .then(|| selection.scope.expression(&sql("move")))
            .transpose()?;

        let candidates = if with_examples && !is_about_moves {
            CANDIDATES
        } else {
            0
        };
        let matrix = selection.ask(within, &[&expression, &truth], candidates);
        let examples = with_examples.then(|| match &about_move {
            Some(step) => selection.ask(within, &[&expression, &truth, step], CANDIDATES_OF_A_MOVE),
            None => matrix,
        });

        let mut breakdowns = Vec::new();
        for keys in by {
            let groups: Vec<_> = [&expression, &truth]
                .into_iter()
                .chain(keys.iter().map(|key| &key.expression))
                .collect();
            breakdowns.push((keys.clone(), selection.ask(within, &groups, 0)));
        }

        let mut reached = None;
        if selection.source.occurrences.is_some() {
            let occurs = selection
                .scope
                .condition(&sql(format!("{OCCURRENCES} > 0")))?;
            let occurs = selection.all_of(within.into_iter().chain([&occurs]));
            let key = selection
                .source
                .key_names()
                .into_iter()
                .map(|name| selection.scope.expression(&sql(name + "::INT")));
            let key = key.collect::<Result<Vec<_>>>()?;
            let by = by.iter().flatten().map(|key| &key.expression);
            let groups: Vec<_> = [&expression, &truth]
                .into_iter()
                .chain(by)
                .chain(&key)
                .collect();
            reached = Some(selection.ask(occurs.as_ref(), &groups, 0));
        }
        Ok(Self {
            expression,
            predicts,
            truth,
            matrix,
            examples,
            about_move,
            breakdowns,
            reached,
        })
    }

    /// Whether it is judged by the outcome after the move.
    pub fn is_about_moves(&self) -> bool {
        self.about_move.is_some()
    }

    /// What to group rows by, so that [`Rule::examples_in`] can judge them.
    pub fn example_keys(&self) -> Vec<&Expression> {
        [&self.expression, &self.truth]
            .into_iter()
            .chain(&self.about_move)
            .collect()
    }

    /// How it fares in each of the sampled rows of a tally.
    pub fn examples_in(
        &self,
        selection: &Selection,
        counted: &Counted,
        asked: Asked,
    ) -> Vec<Counterexample> {
        let mut examples = Vec::new();
        for (key, cell) in &counted[asked].0 {
            let Some(outcome) = key[1].as_outcome() else {
                continue;
            };
            examples.extend(cell.examples.iter().map(|example| Counterexample {
                diagram: selection.diagram(counted, example),
                after: key.get(2).map(Scalar::to_string),
                verdict: key[0].clone(),
                outcome,
                judgement: Judgement::of(&key[0], outcome, &self.predicts),
            }));
        }
        examples
    }

    /// Whether its verdicts can be right or wrong.
    pub fn makes_predictions(&self) -> bool {
        self.expression.kind != Kind::Bool || !self.predicts.is_empty()
    }

    /// The condition that it fires, or names an outcome.
    pub fn fires_sql(&self, verdict: &str) -> String {
        if self.predicts.is_empty() {
            format!("{verdict} IS NOT NULL")
        } else {
            verdict.to_owned()
        }
    }

    /// The condition that the outcome is one that it predicts.
    pub fn wanted_sql(&self) -> String {
        let outcomes: Vec<_> = self
            .predicts
            .iter()
            .map(|outcome| format!("'{outcome}'"))
            .collect();
        format!("{} IN ({})", self.truth.sql, outcomes.join(", "))
    }

    /// The condition that it fires, or names an outcome, and is wrong.
    pub fn wrong_sql(&self, verdict: &str) -> String {
        if self.predicts.is_empty() {
            format!("{verdict} <> {}", self.truth.sql)
        } else {
            format!("{verdict} AND NOT {}", self.wanted_sql())
        }
    }

    /// The condition that its verdict is the truth.
    pub fn right_sql(&self, verdict: &str) -> String {
        if self.predicts.is_empty() {
            format!("{verdict} = {}", self.truth.sql)
        } else {
            format!("{verdict} = ({})", self.wanted_sql())
        }
    }

    pub fn score_groups(&self, groups: &[&[MatrixCell]]) -> Result<Vec<Score>> {
        let scored = |group, cell: &MatrixCell| ScoredCell {
            group,
            verdict: cell.verdict.clone(),
            outcome: cell.outcome,
            rows: cell.rows,
        };
        let cells = groups
            .iter()
            .enumerate()
            .flat_map(|(group, cells)| cells.iter().map(move |cell| scored(group, cell)));
        scores(&cells.collect::<Vec<_>>(), &self.predicts)
    }

    pub fn result(
        &self,
        selection: &Selection,
        counted: &Counted,
        examples: usize,
    ) -> Result<RuleResult> {
        let mut matrix = cells(&counted[self.matrix].0);
        if matrix.is_empty() {
            return Err(selection.no_rows());
        }
        let breakdowns = self
            .breakdowns
            .iter()
            .map(|(keys, asked)| break_down(keys, &counted[*asked]));
        let mut breakdowns = breakdowns.collect::<Result<Vec<_>>>()?;

        let groups = breakdowns.iter().flat_map(|breakdown| &breakdown.groups);
        let matrices: Vec<_> = [&matrix]
            .into_iter()
            .chain(groups.map(|group| &group.matrix))
            .map(Vec::as_slice)
            .collect();
        let mut scores = self.score_groups(&matrices)?.into_iter();
        let score = scores.next().filter(|_| self.makes_predictions());
        for (group, score) in breakdowns
            .iter_mut()
            .flat_map(|breakdown| &mut breakdown.groups)
            .zip(scores)
        {
            group.score = score;
        }

        let weighted = self
            .weigh(selection, counted, &mut matrix, &mut breakdowns)?
            .filter(|_| self.makes_predictions());
        let counterexamples = if self.makes_predictions() {
            self.counterexamples(selection, counted, examples)
        } else {
            Vec::new()
        };
        Ok(RuleResult {
            sql: self.expression.sql.clone(),
            predicts: self.predicts.clone(),
            matrix,
            score,
            weighted,
            breakdowns,
            counterexamples,
        })
    }

    /// Gives each cell its occurrences, and scores by them.
    fn weigh(
        &self,
        selection: &Selection,
        counted: &Counted,
        matrix: &mut [MatrixCell],
        breakdowns: &mut [Breakdown],
    ) -> Result<Option<Weighted>> {
        let Some((asked, occurrences)) = self.reached.zip(selection.source.occurrences.as_ref())
        else {
            return Ok(None);
        };
        let groups = breakdowns
            .iter_mut()
            .flat_map(|breakdown| &mut breakdown.groups);
        groups
            .flat_map(|group| &mut group.matrix)
            .chain(&mut *matrix)
            .for_each(|cell| cell.occurrences = Some(0));
        let mut shares = rustc_hash::FxHashMap::default();
        for values in counted[asked].0.keys() {
            let (mut groups, key) = values[2..].split_at(
                breakdowns
                    .iter()
                    .map(|breakdown| breakdown.keys.len())
                    .sum(),
            );
            let row = endlab_games::pack(
                &key.iter()
                    .filter_map(|value| Some(value.as_number()? as i32))
                    .collect::<Vec<_>>(),
            );
            let Some(outcome) = values[1].as_outcome() else {
                continue;
            };
            let in_groups = breakdowns.iter_mut().filter_map(|breakdown| {
                let own = groups.split_off(..breakdown.keys.len())?;
                let group = breakdown
                    .groups
                    .binary_search_by(|group| group.values.as_slice().cmp(own))
                    .ok()?;
                Some(&mut breakdown.groups[group].matrix)
            });
            for cell in in_groups
                .flatten()
                .chain(&mut *matrix)
                .filter(|cell| (&cell.verdict, cell.outcome) == (&values[0], outcome))
            {
                cell.occurrences = cell
                    .occurrences
                    .map(|count| count + u64::from(occurrences.counts[&row]));
            }
            let judgement = Judgement::of(&values[0], outcome, &self.predicts);
            shares.insert(
                row,
                shares_of(
                    judgement,
                    self.predicts.contains(&outcome),
                    self.predicts.is_empty(),
                ),
            );
        }
        let by_occurrences: Vec<_> = matrix
            .iter()
            .map(|cell| MatrixCell {
                rows: cell.occurrences.unwrap_or(0),
                ..cell.clone()
            })
            .collect();
        Ok(self
            .score_groups(&[&by_occurrences])?
            .pop()
            .map(|score| Weighted::new(score, occurrences, &shares)))
    }

    /// Errors matter more than misses, so they get up to two thirds of the places.
    fn counterexamples(
        &self,
        selection: &Selection,
        counted: &Counted,
        wanted: usize,
    ) -> Vec<Counterexample> {
        let examples = self
            .examples
            .map(|asked| self.examples_in(selection, counted, asked))
            .unwrap_or_default();
        let [wrong, missed] = [Judgement::Wrong, Judgement::Missed].map(|judgement| {
            let candidates = examples
                .iter()
                .filter(|example| example.judgement == judgement)
                .cloned()
                .collect();
            simplest_and_most_varied(candidates, wanted, |candidate| &candidate.diagram)
        });
        let errors = wanted - missed.len().min(wanted / 3);
        wrong
            .into_iter()
            .take(errors)
            .chain(missed)
            .take(wanted)
            .collect()
    }
}

/// The groups of a tally by verdict, outcome and `keys`, not yet scored.
fn break_down(keys: &[GroupKey], tally: &Tally) -> Result<Breakdown> {
    let mut by_values: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, cell) in &tally.0 {
        by_values.entry(&key[2..]).or_default().push((key, cell));
    }

    let mut breakdown = Breakdown {
        keys: keys.to_vec(),
        groups: Vec::new(),
    };
    if by_values.len() > MAX_GROUPS {
        return Err(Error::bad_input(format!(
            "`{}` makes more than the limit of {MAX_GROUPS} groups",
            breakdown.by()
        )));
    }
    for (values, members) in by_values {
        breakdown.groups.push(Group {
            values: values.to_vec(),
            matrix: cells(members),
            score: Score::default(),
        });
    }
    Ok(breakdown)
}

/// The cells of a tally by verdict and outcome: first where the rule fires, last where it is NULL.
fn cells<'a>(tally: impl IntoIterator<Item = (&'a Vec<Scalar>, &'a Cell)>) -> Vec<MatrixCell> {
    let cell = |(key, cell): (&Vec<Scalar>, &Cell)| {
        Some(MatrixCell {
            verdict: key[0].clone(),
            outcome: key[1].as_outcome()?,
            rows: cell.rows,
            occurrences: None,
        })
    };
    let mut cells: Vec<_> = tally.into_iter().filter_map(cell).collect();
    cells.sort_by_key(|cell| {
        (
            cell.verdict == Scalar::Null,
            cell.verdict == Scalar::Bool(false),
            cell.verdict.clone(),
            cell.outcome,
        )
    });
    cells
}
