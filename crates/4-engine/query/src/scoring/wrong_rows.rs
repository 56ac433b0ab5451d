//! Listing every row where a rule is wrong.

use std::iter::repeat_n;

use endlab_rules::Partition;
use endlab_store::ParquetFile;
use endlab_table::arrays::{self, ArrayView, Keys};
use endlab_table::{Column, Diagram, Kind, Outcome, Result, Role, Scalar};

use super::asked_rule::AskedRule;
use super::rule::Rule;
use crate::pass::Evaluated;
use crate::query::Query;

/// A position where a rule is wrong.
pub struct WrongPosition<'a> {
    /// The position.
    pub diagram: Diagram,
    /// The rule's name.
    pub rule: &'a str,
    /// What the rule says.
    pub verdict: &'a Scalar,
    /// The truth.
    pub outcome: Outcome,
}

/// Hands on, in order, each batch with the rows where a rule is wrong and gives one verdict. The
/// batches have the columns of these `names`.
fn each_partition(
    query: &Query,
    rule: &AskedRule,
    names: &[String],
    mut found: impl FnMut(&Evaluated, &Partition) -> Result<()>,
) -> Result<()> {
    let mut query = query.clone();
    let is_wrong = rule.is_wrong(&mut query.scope);
    let pass = query.find_rows(Some(&is_wrong), &[&rule.verdict], Vec::new(), names)?;

    for window in pass.windows() {
        for batch in pass.map(window, |batch| batch)? {
            for partition in &batch.evaluation.partitions {
                found(&batch, partition)?;
            }
        }
    }
    Ok(())
}

pub fn each_position(
    query: &Query,
    name: &str,
    rule: &AskedRule,
    mut found: impl FnMut(WrongPosition) -> Result<()>,
) -> Result<()> {
    let truth = &*query.scope.endlabs_name(rule.truth_column());
    let mut names = query.relation().key_names();
    names.push(truth.to_owned());

    each_partition(query, rule, &names, |batch, partition| {
        let table = &*query.relation().tables()[batch.table];
        let keys = Keys::of(table, &batch.rows);
        let outcomes = ArrayView::of(&batch.rows[truth]);

        for row in partition.ranges.iter().cloned().flatten() {
            found(WrongPosition {
                diagram: table.diagram(&keys.at(row)),
                rule: name,
                verdict: &partition.key[0],
                outcome: Outcome::ALL[outcomes.int(row) as usize],
            })?;
        }
        Ok(())
    })
}

/// The table's default columns and the position in writing, then the verdict and the rule's name.
pub fn as_parquet(query: &Query, rules: &[Rule], asked: &[AskedRule]) -> Result<Vec<u8>> {
    let mut columns = query.relation().columns().to_vec();
    columns.retain(|column| column.by_default || column.role == Role::Written);
    let names: Vec<_> = columns.iter().map(|column| column.name.clone()).collect();

    let [verdict_column, rule_column] =
        [verdict_column(), rule_column(rules)].map(|column| Column {
            name: query.scope.endlabs_name(&column.name),
            ..column
        });
    columns.extend([verdict_column.clone(), rule_column.clone()]);

    let mut file = ParquetFile::new(&columns)?;
    for (rule_code, rule) in asked.iter().enumerate() {
        each_partition(query, rule, &names, |batch, partition| {
            let constant = |column: &Column, code: usize| {
                arrays::of_ints(
                    &column.kind,
                    repeat_n(Some(code as i32), batch.rows.num_rows()),
                )
            };

            let mut arrays: Vec<_> = names.iter().map(|name| batch.array(name)).collect();
            arrays.push(constant(&verdict_column, verdict_code(&partition.key[0])));
            arrays.push(constant(&rule_column, rule_code));
            file.append(&arrays, &partition.ranges)
        })?;
    }
    Ok(file.finish()?.bytes)
}

fn verdict_column() -> Column {
    let outcomes = Outcome::ALL.iter().map(|outcome| outcome.name());
    let labels = outcomes.chain(["true"]).map(str::to_owned).collect();

    let meaning = "What the rule says: true, or an outcome";
    Column::new("verdict", Kind::Label(labels), Role::Detail, meaning)
}

/// A verdict's place among the labels of [`verdict_column`].
fn verdict_code(verdict: &Scalar) -> usize {
    verdict
        .as_outcome()
        .map_or(Outcome::ALL.len(), |outcome| outcome as usize)
}

fn rule_column(rules: &[Rule]) -> Column {
    let labels = rules.iter().map(|rule| rule.name.clone()).collect();
    Column::new(
        "rule",
        Kind::Label(labels),
        Role::Detail,
        "The rule that is wrong",
    )
}
