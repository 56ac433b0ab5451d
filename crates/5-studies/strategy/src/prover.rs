//! Checking a strategy, and putting it to the proof.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use endlab_query::{Query, Relation, Selection};
use endlab_rules::Expression;
use endlab_table::{AFTER, Key, Kind, Monitor, OUTCOME50, Result, Side, TURN, Text};

use crate::error::StrategyError;
use crate::explore::{Checked, Passes};
use crate::graph::{Graph, MAX_STEPS, Mark};
use crate::listing::CheckedStep;
use crate::memory::{outgrown, require_room_for_starts};
use crate::numbering::Numbering;
use crate::proof::{Proof, game_from};
use crate::settle::settle;
use crate::sparring::Sparring;
use crate::spelling::Spelling;
use crate::strategy::{Goal, Step, Strategy};

/// A strategy that has been checked. Nothing is solved until its proof is asked for.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_query::{Context, Selection};
/// use endlab_strategy::{Prover, Step, Strategy};
///
/// let rows = Selection::of(Context::default().catalog.table("KQvK")?);
/// let sql = "move_outcome = outcome AND after_dtm < dtm".into();
/// let best_play = Step { name: "nearer".into(), sql, prefer: None };
/// let strategy = Strategy { steps: vec![best_play], ..Strategy::default() };
///
/// let figures = Prover::new(&rows, strategy, Arc::new(()))?.proof()?.total();
/// assert_eq!((figures.proved, figures.longest), (figures.positions, Some(19)));
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct Prover {
    /// The strategy.
    pub strategy: Strategy,
    /// Whether the proof is to have [`Proof::sparring`].
    pub spars: bool,
    /// Whether play is followed from every position in which the goal is within reach, as a dataset's
    /// columns need, and not only from the starts.
    pub plays_everywhere: bool,
    rows: Selection,
    checked: Checked,
    pub(crate) numberings: Vec<Numbering>,
    game_start: Option<GameStart>,
    monitor: Arc<dyn Monitor>,
    proved: OnceLock<Result<Proved>>,
}

/// The position that a game is to be shown from.
struct GameStart {
    text: Text,
    table: usize,
    key: Key,
}

pub(crate) struct Proved {
    proof: Proof,
    /// Each table's settled nodes, if play was followed everywhere.
    pub graphs: Vec<Graph>,
}

impl Prover {
    /// Play starts from the selection's rows, and may go anywhere in their tables.
    pub fn new(rows: &Selection, strategy: Strategy, monitor: Arc<dyn Monitor>) -> Result<Self> {
        check_steps(&strategy.steps)?;

        Ok(Self {
            numberings: number_tables(rows)?,
            checked: check(rows, &strategy)?,
            strategy,
            rows: rows.clone(),
            spars: false,
            plays_everywhere: false,
            game_start: None,
            monitor,
            proved: OnceLock::new(),
        })
    }

    /// Makes the proof's game start from a position, in the first table that can read it. That need
    /// be no start, so play is then followed everywhere.
    pub fn show_game_from(&mut self, position: &Text) -> Result<()> {
        self.plays_everywhere = true;
        let tables = self.relation().tables();
        let read = |table: usize| tables[table].parse_position(position.as_str());

        let table = (0..tables.len()).find(|&it| read(it).is_ok()).unwrap_or(0);
        self.game_start = Some(GameStart {
            key: read(table).map_err(|error| position.blame(error))?,
            text: position.clone(),
            table,
        });
        Ok(())
    }

    /// The prover's tables, and the columns of their positions.
    pub fn relation(&self) -> &Relation {
        self.checked.in_reach.relation()
    }

    /// The columns and features that its filters and its steps name.
    pub fn names(&self) -> BTreeSet<String> {
        let steps = self.checked.steps.iter();
        let of_steps = steps.flat_map(|step| step.prefer.iter().chain([&step.fits]));
        let expressions = of_steps.chain([&self.checked.is_start]);

        let names = expressions.flat_map(|expression| &expression.names);
        let with_feature_before = names.flat_map(|name| [name, name.trim_start_matches(AFTER)]);
        with_feature_before.map(str::to_owned).collect()
    }

    /// Solves, and proves. That is done once.
    pub fn proof(&self) -> Result<&Proof> {
        Ok(&self.proved()?.proof)
    }

    /// The proof of the strategy with one step left out.
    pub fn proof_without(&self, step: usize) -> Result<Proof> {
        let mut steps = self.checked.steps.clone();
        steps.remove(step);
        Ok(self.prove(&steps, false)?.proof)
    }

    pub(crate) fn proved(&self) -> Result<&Proved> {
        let prove = || self.prove(&self.checked.steps, true);
        let proved = self.proved.get_or_init(prove);
        proved.as_ref().map_err(Clone::clone)
    }

    /// Only the proof that `is_shown` has the chosen game, and the sparring.
    fn prove(&self, steps: &[CheckedStep], is_shown: bool) -> Result<Proved> {
        let game_start = self.game_start.as_ref().filter(|_| is_shown);
        let goal = self.strategy.goal;
        let everywhere = self.plays_everywhere && is_shown;

        for (table, numbering) in self.relation().tables().iter().zip(&self.numberings) {
            require_room_for_starts(&self.rows, &self.strategy, (&**table, numbering))?;
        }
        let passes = Passes::new(&self.checked, steps, everywhere)?;

        let mut proof = Proof::new(steps.len());
        let mut graphs = Vec::new();
        let mut chosen_game = None;

        for (place, numbering) in self.numberings.iter().enumerate() {
            let table = &*self.relation().tables()[place];
            let graph = self.settled_graph(&passes, place)?;
            let spelling = Spelling {
                table,
                graph: &graph,
            };
            proof.add(spelling, goal)?;

            if let Some(start) = game_start.filter(|start| start.table == place) {
                let id = numbering.number(&start.key);
                if graph.get(id).is_none_or(|node| node.is(Mark::Fails)) {
                    return Err(start.text.blame(StrategyError::NoGame));
                }
                chosen_game = game_from(spelling, id, goal)?;
            }

            if is_shown
                && self.spars
                && let Some(game) = chosen_game.as_ref().or(proof.game.as_ref())
                && let Some(start) = table.key_of(&game.diagram)
            {
                proof.sparring = Sparring::from(spelling, numbering.number(&start))?;
            }
            graphs.extend(everywhere.then(|| graph.without_moves()));
        }

        if proof.total().positions == 0 {
            let task = self.strategy.task();
            return Err(StrategyError::NoStart { task }.into());
        }
        proof.game = chosen_game.or(proof.game);
        Ok(Proved { proof, graphs })
    }

    /// The graph of the table at a place.
    fn settled_graph(&self, passes: &Passes, place: usize) -> Result<Graph> {
        let (numbering, monitor) = (&self.numberings[place], &*self.monitor);
        let roots = passes.roots_in(place, numbering, monitor)?;

        let graph = passes.graph_from(&roots.all, (place, numbering), self.rows.budget, monitor)?;
        let mut graph =
            graph.ok_or_else(|| outgrown(&self.rows, &self.strategy, &self.numberings, monitor))?;

        let goal = self.strategy.goal;
        graph.has_clock =
            goal == Goal::Win && self.relation().tables()[place].column(OUTCOME50).is_some();
        settle(&mut graph, goal, &roots.all);

        roots
            .starts
            .iter()
            .for_each(|start| graph[start].mark(Mark::Start));
        Ok(graph)
    }
}

fn check_steps(steps: &[Step]) -> Result<()> {
    if !(1..=MAX_STEPS).contains(&steps.len()) {
        let steps = steps.len();
        return Err(StrategyError::UnfitStepCount { steps }.into());
    }

    let mut names = BTreeSet::new();
    for Step { name, .. } in steps {
        if !names.insert(name.as_str()) {
            return Err(name.blame(StrategyError::StepNamedTwice {
                name: name.as_str().to_owned(),
            }));
        }
    }
    Ok(())
}

pub(crate) fn number_tables(rows: &Selection) -> Result<Vec<Numbering>> {
    if rows.canonical || rows.moves {
        return Err(StrategyError::NotAllPositions.into());
    }

    let mut numberings = Vec::new();
    for table in rows.tables() {
        table.play()?;
        if table.proof_budget().is_some() {
            let table = table.name();
            return Err(StrategyError::PawnsStandStill { table }.into());
        }
        if table.column(TURN).is_none() {
            let table = table.name();
            return Err(StrategyError::NoTurn { table }.into());
        }
        let too_large = || StrategyError::TooLarge {
            table: table.name(),
        };
        numberings.push(Numbering::of(&**table).ok_or_else(too_large)?);
    }
    Ok(numberings)
}

pub(crate) fn check(rows: &Selection, strategy: &Strategy) -> Result<Checked> {
    let mut whole = with_own_features(rows, strategy);
    let mut in_reach = Query::new(&whole.clone().with_filter(strategy.is_in_reach().as_str()))?;
    let (is_start, starts) = starts_among(&mut in_reach, rows, strategy)?;

    whole.moves = true;
    whole.filter = None;
    let mut moves = Query::new(&whole)?;
    require_keys_after_moves(moves.relation())?;

    let steps = strategy
        .steps
        .iter()
        .map(|step| check_step(&mut moves, step));
    let steps = steps.collect::<Result<_>>()?;
    let (_, first_moves) = starts_among(&mut moves, rows, strategy)?;

    Ok(Checked {
        side: strategy.side,
        in_reach,
        starts,
        is_start,
        moves,
        first_moves,
        steps,
        outcomes: strategy.outcomes(),
    })
}

/// The condition that play may start from a row of a query, and the query of such rows.
fn starts_among(
    query: &mut Query,
    rows: &Selection,
    strategy: &Strategy,
) -> Result<(Expression, Query)> {
    let is_own_turn = Text::from(format!("{TURN} = {}", strategy.side == Side::White).as_str());

    let mut is_start = query.scope.condition(&is_own_turn)?;
    for filter in rows.filter.iter().chain(&strategy.filter) {
        let condition = query.scope.condition(filter)?;
        is_start = query.scope.both(&is_start, &condition);
    }
    let starts = query.narrowed(Some(&is_start), &is_own_turn);
    Ok((is_start, starts))
}

fn with_own_features(rows: &Selection, strategy: &Strategy) -> Selection {
    let is_own = |name: &Text| {
        let mut own = strategy.features.iter();
        own.any(|own| own.name.as_str().eq_ignore_ascii_case(name.as_str()))
    };

    let mut whole = rows.clone();
    whole.occurrences = None;
    whole.features.retain(|feature| !is_own(&feature.name));
    whole.features.extend(strategy.features.iter().cloned());
    whole
}

fn require_keys_after_moves(moves: &Relation) -> Result<(), StrategyError> {
    let mut names = moves
        .key_names()
        .into_iter()
        .map(|key| format!("{AFTER}{key}"));
    match names.find(|name| moves.column(name).is_none()) {
        Some(name) => Err(StrategyError::ColumnHidden { name }),
        None => Ok(()),
    }
}

fn check_step(moves: &mut Query, step: &Step) -> Result<CheckedStep> {
    let fits = moves.scope.condition(&step.sql)?;
    let Some(sql) = &step.prefer else {
        return Ok(CheckedStep { fits, prefer: None });
    };

    let prefer = moves.scope.expression(sql)?;
    if !matches!(prefer.kind, Kind::Int(..) | Kind::Bool) {
        return Err(sql.blame(StrategyError::PrefersText));
    }
    Ok(CheckedStep {
        fits,
        prefer: Some(prefer),
    })
}
