//! One rule, from its tallies to its score.
//!
//! The key of each of its tallies starts with the verdict and the truth:
//!
//! ```text
//! matrix      verdict, truth
//! examples    verdict, truth, the move if the rule is about moves
//! breakdown   verdict, truth, the breakdown's keys
//! by game     verdict, truth, the game
//! reached     verdict, truth, the keys of all breakdowns, the position's key
//! ```

use std::ops::Range;

use endlab_frames::{Judgement, Matrix, MatrixCell, matrices, scores};
use endlab_games::{Occurrences, PackedKey};
use endlab_rules::{Expression, Scope, Tally};
use endlab_table::{Kind, OUTCOME, Outcome, Result, Scalar};

use super::breakdown::{Breakdown, GroupKey, GroupScore, list_sql};
use super::counterexample::{self, Counterexample};
use super::rule::{Rule, as_condition, is_among, parse_outcomes};
use super::rule_score::RuleScore;
use super::weighted::{Fractions, Weighted};
use crate::error::QueryError;
use crate::query::Query;
use crate::rows::{OCCURRENCES, RowKeys};
use crate::tallies::{Asked, Counted, has_more_groups_than};
use endlab_table::{MOVE, MOVE_OUTCOME};

/// The rows of a cell among which its counterexamples are chosen.
const CANDIDATES: usize = 400;
/// The rows of each move of a cell among which its counterexamples are chosen.
const CANDIDATES_OF_A_MOVE: usize = 4;
/// The most groups of a breakdown.
const MAX_GROUPS: usize = 10_000;
/// Where a tally's key goes on, after the verdict and the truth.
const REST: usize = 2;

/// A rule whose tallies have been asked for.
pub struct AskedRule {
    name: String,
    /// What the rule says of a row.
    pub verdict: Expression,
    /// Empty for a rule that names outcomes, and for a condition that is only tallied.
    pub predicts: Vec<Outcome>,
    /// The column that the rule is judged by: `move_outcome` for a rule about moves, or else
    /// `outcome`.
    truth: Expression,
    /// The move, if that is what it is about.
    about_move: Option<Expression>,
    counterexamples: usize,
    matrix: Asked,
    examples: Asked,
    breakdowns: Vec<AskedBreakdown>,
    reached: Option<Asked>,
    by_game: Option<Asked>,
}

struct AskedBreakdown {
    keys: Vec<GroupKey>,
    asked: Asked,
}

/// A row that games reached.
struct Reached<'a> {
    cell: MatrixCell,
    /// The values of the keys of all breakdowns.
    groups: &'a [Scalar],
    key: PackedKey,
}

impl AskedRule {
    /// Checks a rule, and asks for its tallies among the rows `within`: its matrix, a breakdown by
    /// each list of keys, and what it takes to show so many `counterexamples`.
    pub fn ask(
        query: &mut Query,
        rule: &Rule,
        within: Option<&Expression>,
        by: &[Vec<GroupKey>],
        counterexamples: usize,
    ) -> Result<Self> {
        let possible = query.relation().outcomes();
        let mut verdict = query.scope.rule(&rule.sql, possible)?;
        let predicts = parse_outcomes(&rule.predicts, possible)?;
        if !predicts.is_empty() {
            verdict = as_condition(&mut query.scope, verdict, &predicts);
        }

        // A rule that speaks of a move predicts what that move leads to.
        let is_about_moves = query.scope.columns_of(&verdict).any(|it| it.is_of_move);
        let truth = query.scope.named(if is_about_moves {
            MOVE_OUTCOME
        } else {
            OUTCOME
        })?;
        let about_move = is_about_moves
            .then(|| query.scope.named(MOVE))
            .transpose()?;

        let wants_examples = counterexamples > 0;
        let candidates = if wants_examples && !is_about_moves {
            CANDIDATES
        } else {
            0
        };
        let matrix = query.ask(within, &[&verdict, &truth], candidates);
        let examples = match &about_move {
            Some(step) if wants_examples => {
                query.ask(within, &[&verdict, &truth, step], CANDIDATES_OF_A_MOVE)
            }
            _ => matrix,
        };

        let mut asked = Self {
            name: rule.name.clone(),
            verdict,
            predicts,
            truth,
            about_move,
            counterexamples,
            matrix,
            examples,
            breakdowns: Vec::new(),
            reached: None,
            by_game: None,
        };
        if let Some(column) = query.relation().rows_taken().and_then(|it| it.game_column) {
            let game = query.scope.named(column)?;
            asked.by_game = Some(query.ask(within, &[&asked.verdict, &asked.truth, &game], 0));
        }
        for keys in by {
            asked.ask_breakdown(query, within, keys);
        }
        if query.occurrences().is_some() {
            asked.ask_reached(query, within)?;
        }
        Ok(asked)
    }

    fn ask_breakdown(&mut self, query: &mut Query, within: Option<&Expression>, keys: &[GroupKey]) {
        let mut all_keys = vec![&self.verdict, &self.truth];
        all_keys.extend(keys.iter().map(|key| &key.expression));

        let asked = query.ask(within, &all_keys, 0);
        self.breakdowns.push(AskedBreakdown {
            keys: keys.to_vec(),
            asked,
        });
    }

    /// Asks for each row that games reached, one by one, since intervals need to know their games.
    fn ask_reached(&mut self, query: &mut Query, within: Option<&Expression>) -> Result<()> {
        let occurrences = query.scope.named(OCCURRENCES)?;
        let zero = query.scope.constant(&Scalar::Int(0));
        let occurs = query.scope.differ(&occurrences, &zero);
        let condition = query.all_of(within.into_iter().chain([&occurs]));

        let mut position = Vec::new();
        for name in RowKeys::of(query.relation()).names {
            position.push(query.scope.named(&name)?);
        }

        let mut keys = vec![&self.verdict, &self.truth];
        keys.extend(self.group_keys().map(|key| &key.expression));
        keys.extend(&position);
        self.reached = Some(query.ask(condition.as_ref(), &keys, 0));
        Ok(())
    }

    fn group_keys(&self) -> impl Iterator<Item = &GroupKey> {
        self.breakdowns.iter().flat_map(|breakdown| &breakdown.keys)
    }

    /// Whether the rule is judged by the outcome after the move.
    pub fn is_about_moves(&self) -> bool {
        self.about_move.is_some()
    }

    /// The name of the column that the rule is judged by.
    pub fn truth_column(&self) -> &'static str {
        if self.is_about_moves() {
            MOVE_OUTCOME
        } else {
            OUTCOME
        }
    }

    /// Whether the rule's verdicts can be right or wrong.
    pub fn makes_predictions(&self) -> bool {
        self.verdict.kind != Kind::Bool || !self.predicts.is_empty()
    }

    /// The condition that the rule fires, or names an outcome.
    pub fn fires(&self, scope: &mut Scope) -> Expression {
        if self.predicts.is_empty() {
            let abstains = scope.is_null(&self.verdict);
            return scope.is_not_true(&abstains);
        }
        self.verdict.clone()
    }

    /// The condition that the truth is one of the outcomes that it predicts.
    pub fn should_fire(&self, scope: &mut Scope) -> Expression {
        is_among(scope, &self.truth, &self.predicts)
    }

    /// The condition that the rule fires, or names an outcome, and is wrong.
    pub fn is_wrong(&self, scope: &mut Scope) -> Expression {
        if self.predicts.is_empty() {
            return scope.differ(&self.verdict, &self.truth);
        }

        let should_fire = self.should_fire(scope);
        let should_not = scope.is_not_true(&should_fire);
        scope.both(&self.verdict, &should_not)
    }

    /// What to tally rows by, so that [`AskedRule::judge_examples`] can judge them.
    pub fn example_keys(&self) -> Vec<&Expression> {
        let mut keys = vec![&self.verdict, &self.truth];
        keys.extend(&self.about_move);
        keys
    }

    /// How the rule fares in each of the sampled rows of a tally.
    pub fn judge_examples(&self, counted: &Counted, asked: Asked) -> Vec<Counterexample> {
        let mut judged = Vec::new();

        for (key, cell) in &counted[asked].cells {
            let verdict = &key[0];
            let Some(outcome) = key[1].as_outcome() else {
                continue;
            };

            judged.extend(cell.examples.iter().map(|example| Counterexample {
                diagram: counted.diagram(example),
                after: key.get(REST).map(Scalar::to_string),
                verdict: verdict.clone(),
                outcome,
                judgement: Judgement::of(verdict, outcome, &self.predicts),
            }));
        }
        judged
    }

    /// The rule's score, once the tallies of its query are counted.
    pub fn score(&self, query: &Query, counted: &Counted) -> Result<RuleScore> {
        let reached = query.occurrences().zip(self.reached);
        let reached =
            reached.map(|(games, asked)| self.reached_rows(query, &counted[asked], games));
        let reached = reached.as_deref();

        let whole = matrices_of(&counted[self.matrix], reached, 0..0)?.pop();
        let matrix = whole.ok_or_else(|| query.no_rows())?.cells;
        let score = scores(&[&matrix], &self.predicts)?[0];

        let mut answer = RuleScore {
            name: self.name.clone(),
            sql: self.verdict.sql.clone(),
            predicts: self.predicts.clone(),
            is_about_moves: self.is_about_moves(),
            rows: score.rows,
            matrix,
            score: None,
            weighted: None,
            breakdowns: self.break_down(counted, reached)?,
            counterexamples: Vec::new(),
        };
        if !self.makes_predictions() {
            return Ok(answer);
        }

        answer.score = Some(score);
        if let Some((occurrences, reached)) = query.occurrences().zip(reached) {
            answer.weighted = Some(self.weigh(&answer.matrix, occurrences, reached)?);
        }
        if let Some(by_game) = self.by_game {
            answer.weighted = Some(Weighted::of_tally(score, &counted[by_game], &self.predicts));
        }
        let candidates = self.judge_examples(counted, self.examples);
        answer.counterexamples = counterexample::choose(&candidates, self.counterexamples);
        Ok(answer)
    }

    fn break_down(&self, counted: &Counted, reached: Option<&[Reached]>) -> Result<Vec<Breakdown>> {
        let mut breakdowns = Vec::new();
        let mut first_key = 0;

        for AskedBreakdown { keys, asked } in &self.breakdowns {
            let by = list_sql(keys);
            if has_more_groups_than(MAX_GROUPS, &counted[*asked], REST..) {
                return Err(QueryError::TooManyGroups {
                    by,
                    limit: MAX_GROUPS,
                }
                .into());
            }

            let own_keys = first_key..first_key + keys.len();
            first_key = own_keys.end;
            let matrices = matrices_of(&counted[*asked], reached, own_keys)?;
            let cells: Vec<_> = matrices
                .iter()
                .map(|matrix| matrix.cells.as_slice())
                .collect();
            let scores = scores(&cells, &self.predicts)?;

            let is_scored = self.makes_predictions();
            let groups = std::iter::zip(matrices, scores)
                .map(|(matrix, score)| GroupScore::new(keys, matrix, score, is_scored));
            breakdowns.push(Breakdown {
                by,
                groups: groups.collect(),
                keys: keys.clone(),
            });
        }
        Ok(breakdowns)
    }

    fn reached_rows<'a>(
        &self,
        query: &Query,
        tally: &'a Tally,
        occurrences: &Occurrences,
    ) -> Vec<Reached<'a>> {
        let group_keys = self.group_keys().count();
        let row_keys = RowKeys::of(query.relation());
        let mut rows = Vec::new();

        for values in tally.cells.keys() {
            let (groups, position) = values[REST..].split_at(group_keys);
            let key = row_keys.of_values(position);

            // The row itself is counted in the other tallies.
            if let Some(cell) = cell_of(values, 0, Some(occurrences.counts[&key])) {
                rows.push(Reached { cell, groups, key });
            }
        }
        rows
    }

    fn weigh(
        &self,
        matrix: &[MatrixCell],
        occurrences: &Occurrences,
        reached: &[Reached],
    ) -> Result<Weighted> {
        let in_games: Vec<_> = matrix.iter().filter_map(MatrixCell::in_games).collect();
        let score = scores(&[&in_games], &self.predicts)?[0];

        let fractions = reached.iter().map(|Reached { cell, key, .. }| {
            (
                *key,
                Fractions::of_row(&cell.verdict, cell.outcome, &self.predicts),
            )
        });
        Ok(Weighted::new(score, occurrences, &fractions.collect()))
    }
}

/// A matrix for each group of a tally, with the occurrences of the rows that games reached.
/// `own_keys` says which of [`Reached::groups`] the tally is by.
fn matrices_of(
    tally: &Tally,
    reached: Option<&[Reached]>,
    own_keys: Range<usize>,
) -> Result<Vec<Matrix>> {
    let mut pieces = Vec::new();
    let no_occurrences = reached.map(|_| 0);

    for (key, cell) in &tally.cells {
        pieces.push(Matrix {
            key: key[REST..].to_vec(),
            cells: Vec::from_iter(cell_of(key, cell.rows, no_occurrences)),
        });
    }
    for row in reached.unwrap_or_default() {
        pieces.push(Matrix {
            key: row.groups[own_keys.clone()].to_vec(),
            cells: vec![row.cell.clone()],
        });
    }
    matrices(&pieces)
}

fn cell_of(key: &[Scalar], rows: u64, occurrences: Option<u64>) -> Option<MatrixCell> {
    Some(MatrixCell {
        verdict: key[0].clone(),
        outcome: key[1].as_outcome()?,
        rows,
        occurrences,
    })
}
