//! From a `[[dataset]]` to its selection.

use std::collections::BTreeMap;
use std::sync::Arc;

use endlab_games::Occurrences;
use endlab_query::{Catalog, KeyOverride, Lookup, Selection};
use endlab_rules::{Spelling, check_name};
use endlab_table::{Ending, Result, Table};

use crate::error::StudyError;
use crate::pipeline::Pipeline;
use crate::pipeline::spec::{DatasetSpec, List, LookupSpec, Written};

/// How often some games reached the positions of each ending.
pub type Reached = BTreeMap<Ending, Arc<Occurrences>>;

/// The rows of a dataset. `games` take the place of any file of counts that it names.
pub fn select(
    catalog: &Catalog,
    pipeline: &Pipeline,
    spec: &DatasetSpec,
    games: Option<&Reached>,
) -> Result<Selection> {
    let tables = tables_in(catalog, pipeline, &spec.table)?;
    let mut selection = Selection::of_tables(tables).expect("a list of no table is refused");

    if let Some(name) = pipeline.optional_text(&spec.table_column) {
        check_name(&name)?;
        selection.table_column = Some(name.as_str().to_lowercase());
    }
    selection.filter = pipeline.optional_text(&spec.filter);
    selection.columns = pipeline.list(&spec.columns);
    selection.canonical = spec.canonical;
    selection.moves = spec.moves;
    // A stored pipeline must keep running, also if it has SQL that a flag would be refused for.
    selection.spelling = Spelling::Lenient;

    selection.features = pipeline.features_of(Some(spec));
    for rule in pipeline.rules_of(Some(spec)) {
        selection.reserved_names.push(pipeline.column_of(rule));
    }
    for (name, lookup) in &spec.lookups {
        selection
            .lookups
            .push(lookup_of(catalog, pipeline, name, lookup)?);
    }

    let ending = selection.ending().filter(|_| !spec.moves);
    selection.occurrences = occurrences_of(pipeline, spec, ending, games)?;
    Ok(selection)
}

fn tables_in(catalog: &Catalog, pipeline: &Pipeline, list: &List) -> Result<Vec<Arc<dyn Table>>> {
    let tables = catalog.tables(&pipeline.list(list))?;
    if tables.is_empty() {
        return Err(pipeline.blame(list, StudyError::NoTable));
    }
    Ok(tables)
}

fn lookup_of(
    catalog: &Catalog,
    pipeline: &Pipeline,
    name: &Written,
    spec: &LookupSpec,
) -> Result<Lookup> {
    let tables = match &spec.table {
        Some(list) => tables_in(catalog, pipeline, list)?,
        None => Vec::new(),
    };
    let at = spec.at.iter().map(|(column, sql)| KeyOverride {
        column: pipeline.text(column),
        sql: pipeline.text(sql),
    });

    Ok(Lookup {
        name: pipeline.text(name),
        tables,
        column: pipeline.text(&spec.column),
        at: at.collect(),
        meaning: spec.meaning.clone(),
    })
}

fn occurrences_of(
    pipeline: &Pipeline,
    spec: &DatasetSpec,
    ending: Option<Ending>,
    games: Option<&Reached>,
) -> Result<Option<Arc<Occurrences>>> {
    let file = pipeline.optional_text(&spec.occurrences);

    match (ending, games, file) {
        (Some(ending), Some(games), _) => Ok(Some(games.get(&ending).cloned().unwrap_or_default())),
        (Some(ending), None, Some(file)) => {
            let counts = (pipeline.beside)(file.as_str()).map_err(|error| file.blame(error))?;
            Ok(Some(Arc::new(Occurrences::from_csv(counts, &ending)?)))
        }
        (None, _, Some(file)) => Err(file.blame(StudyError::OccurrencesOfNoEnding)),
        (_, _, None) => Ok(None),
    }
}
