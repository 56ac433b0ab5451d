//! Listing some of a selection's rows: the first, the least by some expression, or a sample.
//!
//! Rows travel as [`held`] arrays, which are small, and get their texts only when they are handed
//! on. [`ranking`] keeps the least of many, and [`sampling`] draws rows at random.

mod before_engine;
mod held;
mod memory;
mod ranking;
mod sampling;

use std::ops::Range;
use std::sync::Arc;

use arrow_schema::SchemaRef;
use endlab_rules::{Expression, Scope};
use endlab_table::{Column, Kind, Monitor, Reading, Result, Text, Work};

pub use self::held::FoundRows;
use self::held::{Held, Layout};
pub use self::memory::Retention;
use self::ranking::{Keep, Least, Rank, Ranker};
use crate::budget::Budget;
use crate::pass::{Evaluated, Pass};
use crate::query::Query;
use crate::selection::Selection;

/// A list of the first rows solves for one batch, then for the batches up to this one, and only then
/// for the rest. More stages would be slow where nothing is in the cache, since each makes a plan.
const EARLY_BATCHES: usize = 256;

/// The most placements, or moves, that are counted in a moment: those of any ending of four men.
const MOST_QUICKLY_COUNTED: usize = 1 << 25;
const USUAL_MOVES: usize = 16;

/// Which rows to list, and in what order.
#[derive(Clone, Default)]
pub struct Finding {
    /// The order of the rows. Without one, they come table by table, in the table's order or that
    /// of the draw.
    pub order: Option<Order>,
    /// How many.
    pub amount: Amount,
}

/// What to sort by. NULL comes last either way.
#[derive(Clone)]
pub struct Order {
    /// An expression.
    pub sql: Text,
    /// Whether the greatest comes first.
    pub descending: bool,
}

/// How many rows to list.
#[derive(Clone, Copy, Default)]
pub enum Amount {
    /// Every one.
    #[default]
    All,
    /// The first so many.
    First(usize),
    /// So many of each table, each row as likely as any other and none twice.
    Sample {
        /// How many.
        size: usize,
        /// The seed of the draw. One seed always gives the same rows.
        seed: u64,
    },
}

/// What a listing came to.
#[derive(Clone, Copy, Default)]
pub struct Listed {
    /// The rows that were handed on.
    pub rows: u64,
    /// All that meet the filter, if the listing had to see every one.
    pub matching: Option<u64>,
}

/// A listing that has been checked. Nothing is solved yet.
pub struct Finder {
    query: Query,
    pass: Pass,
    layout: Arc<Layout>,
    amount: Amount,
    ranker: Option<Ranker>,
    budget: Budget,
    /// What chooses the rows before an engine is asked about them.
    chooser: Option<Box<Finder>>,
}

impl Order {
    /// The value to sort by. As text, an evaluation of 900 would come after one of 1000.
    fn key(&self, scope: &mut Scope) -> Result<Expression> {
        let key = scope.expression(&self.sql)?;
        let has_numbers = |column: &Column| column.reading == Reading::MostlyNumbers;
        if key.kind != Kind::Text || !scope.columns_of(&key).any(has_numbers) {
            return Ok(key);
        }

        let as_number = Text::written_at(self.sql.place(), &format!("({}) + 0", key.sql));
        Ok(scope.expression(&as_number).unwrap_or(key))
    }
}

impl Finder {
    /// Checks a selection's names, and the order.
    pub fn new(selection: &Selection, finding: &Finding) -> Result<Self> {
        let mut query = Query::new(selection)?;
        let order = finding.order.as_ref();
        let key = order.map(|it| it.key(&mut query.scope)).transpose()?;
        let layout = Layout::new(&mut query, selection, key.as_ref())?;

        let outputs = query.outputs_of_rows(None, &[], layout.expressions())?;
        let ranker = |(order, key): (&Order, Expression)| Ranker::new(&key.kind, order.descending);
        let mut finder = Self {
            pass: query.pass(outputs, &layout.names())?,
            ranker: order.zip(key.clone()).map(ranker),
            amount: finding.amount,
            budget: selection.budget,
            query,
            layout: Arc::new(layout),
            chooser: None,
        };
        finder.chooser = finder.chooser(key.as_ref())?;
        Ok(finder)
    }

    /// Whether the listed rows are positions of chess.
    pub fn has_fens(&self) -> bool {
        self.layout.has_fens()
    }

    /// The columns of the rows that are listed.
    pub fn schema(&self) -> SchemaRef {
        self.layout.schema()
    }

    /// Solves, and hands the rows on, some at a time.
    pub fn run(
        &mut self,
        monitor: &dyn Monitor,
        mut hand_on: impl FnMut(FoundRows) -> Result<()>,
    ) -> Result<Listed> {
        if !self.pass.final_columns.asks_engine() {
            self.query.relation().warn_of_unused_engine();
        }

        let layout = self.layout.clone();
        let mut rows = 0;
        let matching = self.list(monitor, &mut |held| {
            rows += held.num_rows() as u64;
            layout.publish(&held).try_for_each(&mut hand_on)
        });

        // The rows keep their relation, and with it the engine, for as long as the user keeps them.
        self.query.relation().rest_engine();

        let matching = matching?.or(self.is_thinned().then_some(rows));
        Ok(Listed { rows, matching })
    }

    /// Whether the rows are those of a sample that a filter on an engine's columns has left. To
    /// count all the rows that meet such a filter would take what the sample is there to spare.
    fn is_thinned(&self) -> bool {
        self.chooser.is_some() && self.query.filters_by_engine()
    }

    /// Hands on the rows as they are held. Gives the number of all that meet the filter, if it had
    /// to see every one.
    fn list(
        &mut self,
        monitor: &dyn Monitor,
        publish: &mut dyn FnMut(Held) -> Result<()>,
    ) -> Result<Option<u64>> {
        let layout = self.layout.clone();

        Ok(match (self.amount, self.ranker.clone()) {
            (Amount::Sample { size, seed }, None) => {
                self.sample_each_table(size, seed, monitor, publish)?;
                None
            }
            (Amount::Sample { size, seed }, Some(ranker)) => {
                let mut least = Least::new(usize::MAX, &layout);
                self.sample_each_table(size, seed, monitor, &mut |held| {
                    let key = held.columns().last().expect("the order's key is held");
                    let ranks = (0..held.num_rows()).map(ranker.ranking(key)).collect();
                    least.add(ranks, held);
                    Ok(())
                })?;
                publish(least.finish())?;
                None
            }
            _ if self.chooser.is_some() => {
                self.with_chooser(publish, |chooser, take| chooser.list(monitor, take))?
            }
            (_, Some(ranker)) => {
                let mut least = Least::new(self.limit(), &layout);
                let mut matching = 0;
                for table in 0..self.table_count() {
                    matching +=
                        self.scan_for_least(table, monitor, &mut least, |batch, keep| {
                            let key = batch.evaluation.columns.last();
                            let rank_of = ranker.ranking(key.expect("the order is an expression"));
                            keep.least_rows(batch.passing_rows(), rank_of)
                        })?;
                }
                publish(least.finish())?;
                Some(matching)
            }
            (_, None) => self.list_first(monitor, publish)?,
        })
    }

    /// Whether [`Finder::count`] takes a moment, or no longer than it took to read the user's rows.
    pub fn is_quickly_counted(&self) -> bool {
        let (relation, stream) = (self.query.relation(), &self.pass.stream);
        let rows_of_each = if relation.is_by_move() {
            USUAL_MOVES
        } else {
            1
        };
        let is_small = |placements| placements * rows_of_each <= MOST_QUICKLY_COUNTED;

        let has_summaries = self.query.is_of_whole_tables()
            && (0..self.table_count()).all(|table| is_small(stream.size_of(table)));
        relation.rows_taken().is_some() || has_summaries || is_small(stream.size())
    }

    /// Counts the rows that meet the filter.
    pub fn count(&self, monitor: &dyn Monitor) -> Result<u64> {
        if let Some(tables) = self.query.counts_of_tables(&[])? {
            return Ok(tables.iter().flatten().map(|count| count.rows).sum());
        }
        if self.pass.batch_count() == 0 {
            return Ok(0);
        }
        let mut query = self.query.clone();
        let all = query.ask(None, &[], 0);
        Ok(query.count(monitor)?[all].rows())
    }

    /// Counts the rows that the filter leaves out for want of a proof, if it can need one.
    pub fn count_undecided(&self, monitor: &dyn Monitor) -> Result<Option<u64>> {
        self.query.count_undecided(monitor)
    }

    fn limit(&self) -> usize {
        match self.amount {
            Amount::First(limit) => limit,
            _ => usize::MAX,
        }
    }

    fn table_count(&self) -> usize {
        self.query.relation().tables().len()
    }

    /// Lists the first rows that meet the filter. Gives the number of all such rows, unless it
    /// stops before the end.
    fn list_first(
        &mut self,
        monitor: &dyn Monitor,
        mut publish: impl FnMut(Held) -> Result<()>,
    ) -> Result<Option<u64>> {
        let limit = self.limit();
        let mut listed = 0;

        for table in 0..self.table_count() {
            let batches = self.pass.batches_of(table);
            let work = Work::begin(monitor, "listing", batches.len() as u64);

            for stage in self.stages_of(batches) {
                self.pass.solve(stage.clone())?;

                for window in Pass::windows_of(stage) {
                    let first_rows = |batch: Evaluated| {
                        let rows: Vec<_> = batch.passing_rows().take(limit).collect();
                        self.layout.hold(&batch, &rows)
                    };
                    for held in self.pass.map(window, first_rows)? {
                        let held = held.slice(0, held.num_rows().min(limit - listed));
                        listed += held.num_rows();
                        publish(held)?;
                        work.step();
                    }
                    if listed == limit {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(listed as u64))
    }

    /// The runs of a table's batches that are solved together.
    fn stages_of(&self, batches: Range<usize>) -> Vec<Range<usize>> {
        let early = match self.amount {
            Amount::First(_) => [1, EARLY_BATCHES],
            _ => [0, 0],
        };
        let [first, second] = early.map(|count| batches.end.min(batches.start + count));

        let mut stages = vec![batches.start..first, first..second, second..batches.end];
        stages.retain(|stage| !stage.is_empty());
        stages
    }

    /// Adds the rows that `choose` picks from each batch of a table, given which may be kept. Gives
    /// the number of the rows that meet the filter.
    fn scan_for_least(
        &mut self,
        table: usize,
        monitor: &dyn Monitor,
        least: &mut Least,
        choose: impl Fn(&Evaluated, Keep) -> (Vec<Rank>, Vec<usize>) + Sync,
    ) -> Result<u64> {
        self.pass.solve(self.pass.batches_of(table))?;
        let batches = self.pass.batches_of(table);
        let work = Work::begin(monitor, "ranking", batches.len() as u64);
        let mut matching = 0;

        for window in Pass::windows_of(batches) {
            let best_of = |batch: Evaluated| {
                let (ranks, rows) = choose(&batch, least.keep.clone());
                let held = self.layout.hold(&batch, &rows);
                (ranks, held, batch.passing_count())
            };

            for (ranks, held, passing) in self.pass.map(window, best_of)? {
                least.add(ranks, held);
                matching += passing as u64;
                work.step();
            }
        }
        Ok(matching)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use arrow_array::cast::AsArray;

    use super::*;
    use crate::context::Context;

    fn find(table: &str, filter: &str, finding: Finding) -> Vec<String> {
        let table = Context::default().catalog.table(table).unwrap();
        let selection = Selection::of(table).with_filter(filter);

        let mut positions = Vec::new();
        let keep = |found: FoundRows| {
            let texts = found.batch.column(1).as_string::<i32>().iter().flatten();
            positions.extend(texts.map(str::to_owned));
            Ok(())
        };
        Finder::new(&selection, &finding)
            .unwrap()
            .run(&(), keep)
            .unwrap();
        positions
    }

    fn sample(size: usize, seed: u64) -> Finding {
        Finding {
            order: None,
            amount: Amount::Sample { size, seed },
        }
    }

    #[test]
    fn the_first_rows_in_order_begin_the_whole_list_in_order() {
        let deepest = |amount| Finding {
            order: Some(Order {
                sql: "dtm".into(),
                descending: true,
            }),
            amount,
        };

        let all = find("KPvK", "true", deepest(Amount::All));
        let first = find("KPvK", "true", deepest(Amount::First(300)));

        assert_eq!(all.len(), 331_352);
        assert_eq!(first, all[..300]);
    }

    #[test]
    fn a_sample_has_no_repeat_and_follows_its_seed_whether_drawn_or_scanned() {
        for filter in ["white_to_move", "wk = 9 AND wp = 30"] {
            let rows = find("KPvK", filter, sample(50, 1));

            assert_eq!(BTreeSet::from_iter(&rows).len(), 50);
            assert_eq!(rows, find("KPvK", filter, sample(50, 1)));
            assert_ne!(rows, find("KPvK", filter, sample(50, 2)));
        }
    }

    #[test]
    fn a_sample_of_more_than_there_are_is_all_of_them() {
        let mut all = find("4x4", "true", Finding::default());
        let mut sampled = find("4x4", "true", sample(10_000, 1));

        all.sort_unstable();
        sampled.sort_unstable();
        assert_eq!(sampled, all);
    }
}
