//! One rule, from its tallies to its score.
//!
//! The key of each of its tallies starts with the verdict and the truth:
//!
//! ```text
//! breakdown   verdict, truth, the breakdown's keys, and in games how often the row occurs
//! examples    verdict, truth, the move if the rule is about moves
//! by game     verdict, truth, the game
//! reached     verdict, truth, the position's key
//! ```

use endlab_frames::{Judgement, MatrixCell, scores};
use endlab_rules::{Expression, Scope};
use endlab_table::{Kind, MOVE, MOVE_OUTCOME, OUTCOME, Outcome, Result, Scalar};

use super::breakdown::{AskedBreakdown, GroupKey, REST};
use super::counterexample::{self, Counterexample};
use super::rule::{Rule, is_among};
use super::rule_score::RuleScore;
use super::weighted::Weighted;
use crate::query::{Query, Settled};
use crate::rows::{OCCURRENCES, RowKeys};
use crate::tallies::{Asked, Counted};

/// The rows of a cell among which its counterexamples are chosen.
const CANDIDATES: usize = 400;
/// The rows of each move of a cell among which its counterexamples are chosen.
const CANDIDATES_OF_A_MOVE: usize = 4;

/// A rule whose tallies have been asked for.
pub struct AskedRule {
    pub(super) name: String,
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
    whole: AskedBreakdown,
    examples: Asked,
    breakdowns: Vec<AskedBreakdown>,
    reached: Option<Asked>,
    by_game: Option<Asked>,
    /// The rows that the rule can be judged on.
    pub settled: Settled,
}

/// The expressions that tell of the rows which games reached.
struct InGames {
    is_reached: Option<Expression>,
    occurrences: Expression,
    position: Vec<Expression>,
}

impl InGames {
    /// The expressions for the rows `within`, if games were counted.
    fn of(query: &mut Query, within: Option<&Expression>) -> Result<Option<Self>> {
        if query.occurrences().is_none() {
            return Ok(None);
        }
        let occurrences = query.scope.named(OCCURRENCES)?;
        let zero = query.scope.constant(&Scalar::Int(0));
        let occurs = query.scope.differ(&occurrences, &zero);

        let names = RowKeys::of(query.relation()).names;
        let position = names.iter().map(|name| query.scope.named(name));
        Ok(Some(Self {
            position: position.collect::<Result<_>>()?,
            is_reached: query.all_of(within.into_iter().chain([&occurs])),
            occurrences,
        }))
    }
}

fn is_prediction(verdict: &Expression, predicts: &[Outcome]) -> bool {
    verdict.kind != Kind::Bool || !predicts.is_empty()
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
        let (verdict, predicts) = rule.check(query)?;
        // A condition that is only tallied is never wrong.
        let counterexamples = if is_prediction(&verdict, &predicts) {
            counterexamples
        } else {
            0
        };

        // A rule that speaks of a move predicts what that move leads to.
        let is_about_moves = query.scope.columns_of(&verdict).any(|it| it.is_of_move);
        let (truth, about_move) = match is_about_moves {
            true => (MOVE_OUTCOME, Some(query.scope.named(MOVE)?)),
            false => (OUTCOME, None),
        };
        let truth = query.scope.named(truth)?;

        let settled = query.ask_settled(within, &[&verdict, &truth])?;
        let within = query.all_of(within.into_iter().chain(&settled.condition));
        let within = within.as_ref();

        let ask = |query: &mut Query, condition: Option<&_>, rest: &[Expression], examples| {
            let keys: Vec<_> = [&verdict, &truth].into_iter().chain(rest).collect();
            query.ask(condition, &keys, examples)
        };
        let in_games = InGames::of(query, within)?;
        let ask_breakdown = |query: &mut Query, keys: &[GroupKey], examples| {
            let mut rest: Vec<_> = keys.iter().map(|key| key.expression.clone()).collect();
            let rows = ask(query, within, &rest, examples);
            let reached = in_games.as_ref().map(|games| {
                rest.push(games.occurrences.clone());
                ask(query, games.is_reached.as_ref(), &rest, 0)
            });
            AskedBreakdown {
                keys: keys.to_vec(),
                rows,
                reached,
            }
        };

        let whole = match counterexamples > 0 && !is_about_moves {
            true => ask_breakdown(query, &[], CANDIDATES),
            false => ask_breakdown(query, &[], 0),
        };
        let examples = match about_move.as_slice() {
            step @ [_] if counterexamples > 0 => {
                // Moves have many names, so only the rows that may be shown are grouped by them.
                let right_verdict = match predicts[..] {
                    [] => truth.clone(),
                    _ => is_among(&mut query.scope, &truth, &predicts),
                };
                let is_at_fault = query.scope.differ(&verdict, &right_verdict);
                let shown = query.all_of(within.into_iter().chain([&is_at_fault]));
                ask(query, shown.as_ref(), step, CANDIDATES_OF_A_MOVE)
            }
            _ => whole.rows,
        };
        let breakdowns = Vec::from_iter(by.iter().map(|keys| ask_breakdown(query, keys, 0)));

        // Intervals need to know which game each row is from.
        let game = query.relation().rows_taken().and_then(|it| it.game_column);
        let game = game.map(|column| query.scope.named(column)).transpose()?;
        let by_game = game.map(|game| ask(query, within, &[game], 0));
        let reached = in_games.map(|it| ask(query, it.is_reached.as_ref(), &it.position, 0));

        Ok(Self {
            name: rule.name.clone(),
            verdict,
            predicts,
            truth,
            about_move,
            counterexamples,
            whole,
            examples,
            breakdowns,
            reached,
            by_game,
            settled,
        })
    }

    /// Whether the rule is judged by the outcome after the move.
    pub fn is_about_moves(&self) -> bool {
        self.about_move.is_some()
    }

    /// The name of the column that the rule is judged by.
    pub fn truth_column(&self) -> &'static str {
        match self.about_move {
            Some(_) => MOVE_OUTCOME,
            None => OUTCOME,
        }
    }

    /// Whether the rule's verdicts can be right or wrong.
    pub fn makes_predictions(&self) -> bool {
        is_prediction(&self.verdict, &self.predicts)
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
        let is_wrong = if self.predicts.is_empty() {
            scope.differ(&self.verdict, &self.truth)
        } else {
            let should_fire = self.should_fire(scope);
            let should_not = scope.is_not_true(&should_fire);
            scope.both(&self.verdict, &should_not)
        };
        match &self.settled.condition {
            Some(is_settled) => scope.both(&is_wrong, is_settled),
            None => is_wrong,
        }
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
                opinion: None,
            }));
        }
        judged
    }

    /// The rule's score, once the tallies of its query are counted.
    pub fn score(&self, query: &Query, counted: &Counted) -> Result<RuleScore> {
        let whole = self.whole.matrices(counted)?.pop();
        let unsettled = counted.rows_of(self.settled.left_out);
        let matrix = whole.ok_or_else(|| query.no_settled_rows(unsettled))?.cells;
        let score = scores(&[&matrix], &self.predicts)?[0];

        let is_scored = self.makes_predictions();
        let breakdowns = self.breakdowns.iter();
        let breakdowns = breakdowns.map(|it| it.score(counted, &self.predicts, is_scored));

        let mut answer = RuleScore {
            name: self.name.clone(),
            sql: self.verdict.sql.clone(),
            predicts: self.predicts.clone(),
            is_about_moves: self.is_about_moves(),
            rows: score.rows,
            unsettled,
            matrix,
            score: is_scored.then_some(score),
            weighted: None,
            breakdowns: breakdowns.collect::<Result<_>>()?,
            counterexamples: Vec::new(),
        };
        if !is_scored {
            return Ok(answer);
        }

        if let Some(by_game) = self.by_game {
            answer.weighted = Some(Weighted::of_tally(score, &counted[by_game], &self.predicts));
        } else if let Some(reached) = self.reached {
            let in_games = Vec::from_iter(answer.matrix.iter().filter_map(MatrixCell::in_games));
            let score = scores(&[&in_games], &self.predicts)?[0];
            answer.weighted = Weighted::of_reached(score, &counted[reached], &self.predicts, query);
        }
        let candidates = self.judge_examples(counted, self.examples);
        answer.counterexamples = counterexample::choose(&candidates, self.counterexamples);

        let is_about_engine = query.needs_engine(&self.verdict) || query.filters_by_engine();
        if let Some(engine) = query.relation().engine.as_ref().filter(|_| is_about_engine) {
            for example in &mut answer.counterexamples {
                example.opinion = engine.opinion_on(&example.diagram.text)?;
            }
        }
        Ok(answer)
    }
}
