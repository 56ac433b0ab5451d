//! A selection that has been checked, and the tallies that are asked of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_games::Occurrences;
use endlab_rules::{ColumnValue, Expression, Outputs, Scope, WantedTally};
use endlab_table::{Count, Error, Kind, Monitor, OUTCOME, Place, Result, Scalar, Table, Text};

use crate::error::QueryError;
use crate::pass::Pass;
use crate::rows::{FinalColumns, Prefilter, Relation, Stream, assemble, scope_of, variant_of};
use crate::selection::Selection;
use crate::tallies::{Asked, Counted};
use crate::unsettled::settled_for;

/// Which rows some expressions can be judged on. Both parts are absent if every row is settled.
#[derive(Clone, Default)]
pub struct Settled {
    /// The condition that all which the expressions read is settled.
    pub condition: Option<Expression>,
    /// The rows that fail that, and those of which a filter cannot tell for want of a proof.
    pub left_out: Option<Asked>,
}

/// The rows of a selection, ready to be asked about. Nothing is solved until a pass is made.
#[derive(Clone)]
pub struct Query {
    /// Checks expressions on these rows.
    pub scope: Scope,
    pub(crate) relation: Arc<Relation>,
    filter: Option<Expression>,
    /// Where to point if no row passes.
    filter_place: Option<Place>,
    occurrences: Option<Arc<Occurrences>>,
    tallies: Vec<WantedTally>,
}

impl Query {
    /// Checks a selection's names and its filter.
    pub fn new(selection: &Selection) -> Result<Self> {
        let relation = assemble(selection)?;
        let mut scope = scope_of(selection, &relation)?;
        let filter = selection.filter.as_ref();

        Ok(Self {
            filter: filter.map(|text| scope.condition(text)).transpose()?,
            filter_place: filter.map(Text::place),
            scope,
            relation: Arc::new(relation),
            occurrences: selection.occurrences.clone(),
            tallies: Vec::new(),
        })
    }

    /// The query's tables and columns.
    pub fn relation(&self) -> &Relation {
        &self.relation
    }

    /// The query's first table.
    pub fn table(&self) -> &dyn Table {
        &*self.relation.tables()[0]
    }

    /// The condition that the query's rows meet.
    pub fn filter(&self) -> Option<&Expression> {
        self.filter.as_ref()
    }

    /// How often games reached the query's rows, if they were counted.
    pub fn occurrences(&self) -> Option<&Occurrences> {
        self.occurrences.as_deref()
    }

    /// The condition that all of these hold, unless there are none.
    pub fn all_of<'a>(
        &mut self,
        conditions: impl IntoIterator<Item = &'a Expression>,
    ) -> Option<Expression> {
        let conditions = conditions.into_iter().cloned();
        conditions.reduce(|all, next| self.scope.both(&all, &next))
    }

    fn filter_and(&mut self, condition: Option<&Expression>) -> Option<Expression> {
        let filter = self.filter.clone();
        self.all_of(filter.iter().chain(condition))
    }

    /// A query of the same rows, with nothing asked of them.
    pub fn afresh(&self) -> Self {
        Self {
            tallies: Vec::new(),
            ..self.clone()
        }
    }

    /// A query of the rows that also meet a condition, with nothing asked of them. If there turn
    /// out to be none, the error points at `blamed`.
    pub fn narrowed(&self, condition: Option<&Expression>, blamed: &Text) -> Self {
        let mut narrowed = self.afresh();
        narrowed.filter = narrowed.filter_and(condition);
        narrowed.filter_place = narrowed.filter.is_some().then(|| blamed.place());
        narrowed
    }

    /// The condition that picks one position, in the first table that can read it.
    pub fn at_position(&mut self, position: &Text) -> Result<Expression> {
        let relation = self.relation.clone();
        let parse = |table: &Arc<dyn Table>| table.parse_position(position.as_str());
        let tables = relation.tables();
        let table = tables.iter().find(|table| parse(table).is_ok());

        // If none can, the first says why.
        let table = table.unwrap_or(&tables[0]);
        let key = parse(table).map_err(|error| position.blame(error))?;

        let mut values = Vec::new();
        if let Some(column) = self.relation.table_column() {
            values.push(ColumnValue {
                column: column.to_owned(),
                value: Scalar::Text(variant_of(&**table)),
            });
        }

        let key_columns = table.key_columns().into_iter();
        for (column, &value) in key_columns.zip(&key) {
            values.push(ColumnValue {
                column: column.name.clone(),
                value: match column.kind {
                    Kind::Bool => Scalar::Bool(value != 0),
                    _ => Scalar::Int(value.into()),
                },
            });
        }
        self.scope.has_values(&values)
    }

    /// Asks for the rows that also meet `condition`, counted by `keys`, with so many examples of
    /// each group.
    pub fn ask(
        &mut self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        examples: usize,
    ) -> Asked {
        let condition = self.filter_and(condition);
        self.tally(condition.as_ref(), keys, examples)
    }

    /// Prepares to judge some expressions on the rows `within`, and asks how many rows that leaves
    /// out as not settled.
    pub fn ask_settled(
        &mut self,
        within: Option<&Expression>,
        judged: &[&Expression],
    ) -> Result<Settled> {
        let condition = settled_for(&mut self.scope, judged)?;
        let filter = self.filter_and(within);
        let of_filter = settled_for(&mut self.scope, &Vec::from_iter(&filter))?;

        // A row stays if the filter's want of a proof changes nothing, and it is judged or dropped.
        let mut stays = Vec::new();
        if let Some((filter, is_settled)) = filter.as_ref().zip(of_filter) {
            let is_open = self.scope.is_null(filter);
            let is_unsettled = self.scope.is_not_true(&is_settled);
            let is_undecided = self.scope.both(&is_open, &is_unsettled);
            stays.push(self.scope.is_not_true(&is_undecided));
        }
        if let Some(is_settled) = &condition {
            let is_unsettled = self.scope.is_not_true(is_settled);
            let is_unjudged = self.all_of(filter.iter().chain([&is_unsettled]));
            stays.extend(is_unjudged.map(|it| self.scope.is_not_true(&it)));
        }

        let is_left_out = self
            .all_of(&stays)
            .map(|stays| self.scope.is_not_true(&stays));
        let left_out = is_left_out.map(|it| self.tally(Some(&it), &[], 0));
        Ok(Settled {
            condition,
            left_out,
        })
    }

    /// Counts the rows that the filter leaves out for want of a proof, if it can need one.
    pub fn count_undecided(&self, monitor: &dyn Monitor) -> Result<Option<u64>> {
        let mut query = self.afresh();
        let Some(left_out) = query.ask_settled(None, &[])?.left_out else {
            return Ok(None);
        };
        let mut pass = query.pass(Outputs::default(), &[])?;
        pass.solve_all()?;
        Ok(Some(pass.count(monitor)?[left_out].rows()))
    }

    /// Keeps only the rows whose outcome is settled, and counts the others.
    pub fn leave_out_unsettled(&mut self, monitor: &dyn Monitor) -> Result<Option<u64>> {
        let outcome = self.scope.named(OUTCOME)?;
        let mut counting = self.afresh();
        let Some(left_out) = counting.ask_settled(None, &[&outcome])?.left_out else {
            return Ok(None);
        };
        let kept = counting.ask(None, &[&outcome], 0);
        let counted = counting.count(monitor)?;

        let unsettled = counted[left_out].rows();
        if unsettled > 0 && counted[kept].cells.keys().all(|key| key[0] == Scalar::Null) {
            return Err(self.no_settled_rows(Some(unsettled)));
        }
        if unsettled > 0 {
            let is_settled = settled_for(&mut self.scope, &[&outcome])?;
            self.filter = self.filter_and(is_settled.as_ref());
        }
        Ok(Some(unsettled))
    }

    fn tally(
        &mut self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        examples: usize,
    ) -> Asked {
        let grouping = self.scope.grouping(condition, keys);
        self.tallies.push(WantedTally { grouping, examples });
        Asked(self.tallies.len() - 1)
    }

    /// Whether the query's rows are all the positions of its tables.
    pub(crate) fn is_of_whole_tables(&self) -> bool {
        self.filter.is_none() && !self.relation.is_canonical() && !self.relation.is_by_move()
    }

    /// The counts that each table has without a pass, if the query's rows are whole tables.
    pub(crate) fn counts_of_tables(&self, depths: &[String]) -> Result<Option<Vec<Vec<Count>>>> {
        if !self.is_of_whole_tables() {
            return Ok(None);
        }
        let tables = self.relation.tables().iter();
        tables.map(|table| table.counts(depths)).collect()
    }

    /// Solves, and counts all that was asked.
    pub fn count(&self, monitor: &dyn Monitor) -> Result<Counted> {
        let mut pass = self.counting_pass()?;
        pass.solve_all()?;
        pass.count(monitor)
    }

    /// The pass that would count all that was asked. Nothing is solved yet.
    pub fn counting_pass(&self) -> Result<Pass> {
        let pass = self.pass(Outputs::default(), &[])?;
        self.require_batches(&pass)?;
        Ok(pass)
    }

    /// Solves for a pass that finds the rows which also meet `condition`, and groups them by
    /// `keys`. It works out `expressions`, and its batches have the columns of these `names`.
    pub fn find_rows(
        &self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        expressions: Vec<Expression>,
        names: &[String],
    ) -> Result<Pass> {
        let mut query = self.afresh();
        let outputs = query.outputs_of_rows(condition, keys, expressions)?;

        let mut pass = query.pass(outputs, names)?;
        pass.solve_all()?;
        Ok(pass)
    }

    /// The outputs that find the rows which also meet `condition`, grouped by `keys`, and work out
    /// `columns`.
    pub fn outputs_of_rows(
        &mut self,
        condition: Option<&Expression>,
        keys: &[&Expression],
        columns: Vec<Expression>,
    ) -> Result<Outputs> {
        let condition = self.filter_and(condition);
        Ok(Outputs {
            columns,
            partition: Some(self.scope.partition(condition.as_ref(), keys)?),
            ..Outputs::default()
        })
    }

    /// Readies a pass that counts all that was asked and works out `outputs`. Its batches have the
    /// columns of these `names`, besides those that it needs itself.
    pub fn pass(&self, outputs: Outputs, names: &[String]) -> Result<Pass> {
        let program = self.scope.program(Outputs {
            tallies: self.tallies.clone(),
            ..outputs
        });

        let mut names: BTreeSet<_> = names.iter().cloned().collect();
        names.extend(program.inputs().map(str::to_owned));

        let prefilter = || self.filter.as_ref().map(|filter| self.prefilter(filter));
        let final_columns = FinalColumns::new(self.relation.clone(), names, prefilter());
        let inputs = final_columns.inputs.clone();
        let stream = Stream::new(self.relation.clone(), inputs, prefilter())?;
        Ok(Pass::new(stream, final_columns, program))
    }

    /// Whether an expression reads one of an engine's columns.
    pub(crate) fn needs_engine(&self, expression: &Expression) -> bool {
        self.relation.engine_for(&expression.names).is_some()
    }

    pub(crate) fn filters_by_engine(&self) -> bool {
        self.filter().is_some_and(|it| self.needs_engine(it))
    }

    /// Readies a pass in which a row passes if it may meet the filter, whatever the engine says.
    pub(crate) fn pass_before_engine(&self, names: &[String]) -> Result<Pass> {
        Ok(self
            .afresh()
            .pass(Outputs::default(), names)?
            .by_prefilter())
    }

    /// A row of which the filter cannot tell, for want of a proof, must reach the pass to be counted.
    fn prefilter(&self, filter: &Expression) -> Prefilter {
        let mut scope = self.scope.clone();
        let mut filter = filter.clone();

        if scope
            .columns_of(&filter)
            .any(|column| column.may_be_unsettled)
        {
            let truth = scope.constant(&Scalar::Bool(true));
            let is_false = scope.differ(&filter, &truth);
            filter = scope.is_not_true(&is_false);
        }
        Prefilter { scope, filter }
    }

    /// Refuses a pass whose filter has ruled out every batch unseen.
    pub fn require_batches(&self, pass: &Pass) -> Result<()> {
        if pass.batch_count() == 0 {
            return Err(self.no_rows());
        }
        Ok(())
    }

    /// The error for a question that has no rows, once so many were left out as not settled.
    pub fn no_settled_rows(&self, unsettled: Option<u64>) -> Error {
        match unsettled {
            Some(rows @ 1..) => QueryError::NoneSettled { rows }.into(),
            _ => self.no_rows(),
        }
    }

    /// The error for a question that needs rows, and has none.
    pub fn no_rows(&self) -> Error {
        let cause = QueryError::NoRows {
            table: self.table().name(),
        };
        match &self.filter_place {
            Some(place) => place.blame(cause),
            None => cause.into(),
        }
    }
}
