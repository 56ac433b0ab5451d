//! The data of an explorer: every position of a few men, with its outcome and how each rule fares there.

use std::collections::{BTreeMap, BTreeSet};

use endlab_report::{ExplorerBoard, explorer_html, runs};
use endlab_rules::Expression;
use endlab_table::arrays::ArrayView;
use endlab_table::{Diagram, Error, Key, Result, Text, near_names};
use rayon::prelude::*;

use super::datasets::{Datasets, Rows};
use super::explorer_size::surely_exceeds;
use super::map::men;
use super::page::{Page, Shown};
use super::scored_rule::ScoredRule;
use super::spec::{ExplorerSpec, Written};
use crate::selection::{Selection, sql};
use crate::source::variant_of;

/// A browser holds all the cells, illegal placements included.
const MAX_CELLS: usize = 1 << 22;
const MAX_RULES: usize = 64;

pub struct Explorer<'a> {
    spec: &'a ExplorerSpec,
    rows: Rows,
    /// Each rule's name and title.
    rules: Vec<(String, String)>,
    /// The turn, each man's file and rank, the outcome, and each rule's mark.
    columns: Vec<Expression>,
    count: crate::selection::Asked,
    start: Option<Shown>,
    mapped: usize,
}

/// A position: the turn and the men's squares, and then the outcome and the marks.
type Position = (Vec<i32>, Vec<u8>);

/// See [`endlab_report::Explorer::kinds`]. A rule that people wrote holds beyond the rows that a report is about; a
/// discovered one knows only those that it was made for.
fn mark_sql(scored: &ScoredRule) -> String {
    let (rule, verdict) = (&scored.rule, scored.column.as_str());
    let scope = match &scored.spec.search {
        Some(_) => scored.rows.condition.as_ref().map(|rows| rows.sql.clone()),
        None => scored.own_filter.clone(),
    };
    let missed = if rule.predicts.is_empty() {
        "false".to_owned()
    } else {
        rule.wanted_sql()
    };
    let (scope, wrong, fires) = (
        scope.unwrap_or("true".to_owned()),
        rule.wrong_sql(verdict),
        rule.fires_sql(verdict),
    );
    format!(
        "CASE WHEN ({scope}) IS NOT TRUE THEN 0 WHEN {wrong} THEN 2 WHEN {fires} THEN 1 WHEN {missed} THEN 3 ELSE 0 END"
    )
}

impl<'a> Explorer<'a> {
    pub fn ask(
        datasets: &mut Datasets,
        spec: &'a ExplorerSpec,
        rules: &[ScoredRule],
    ) -> Result<Self> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let (title, source) = (
            pipeline.text(&spec.title),
            &datasets.get(dataset).selection.source,
        );
        let men = men(&source.columns);
        if men.is_empty()
            || source.by_move
            || source
                .columns
                .iter()
                .any(|column| column.is_key() && column.nullable)
        {
            return Err(title
                .error("an explorer needs positions on a board, with the same men in every row"));
        }
        let king = |name: &Written| {
            let place = men
                .iter()
                .position(|man| man.0.eq_ignore_ascii_case(name.get_ref()) && "Kk".contains(man.1));
            place.ok_or_else(|| {
                pipeline
                    .text(name)
                    .error("an explorer colours by the square of a king")
                    .help("write wk or bk")
            })
        };
        let mapped = spec.man.as_ref().map_or(Ok(0), king)?;
        let own: Vec<_> = rules
            .iter()
            .filter(|rule| rule.rows.dataset == dataset)
            .collect();
        let named = |name: &Text| {
            let help = || {
                near_names(
                    name.as_str(),
                    own.iter().map(|rule| rule.spec.name.get_ref().as_str()),
                )
            };
            let rule = own
                .iter()
                .find(|rule| rule.spec.name.get_ref().eq_ignore_ascii_case(name.as_str()));
            rule.copied().ok_or_else(|| {
                name.error("the explorer's dataset has no such rule")
                    .help(help())
            })
        };
        let shown = match &spec.rules {
            Some(names) => pipeline
                .list(names)
                .iter()
                .map(named)
                .collect::<Result<_>>()?,
            None => own.clone(),
        };
        if shown.len() > MAX_RULES {
            return Err(title
                .error(format!("an explorer has at most {MAX_RULES} rules"))
                .help("pick some with `rules`"));
        }
        let place = ["white_to_move".to_owned()]
            .into_iter()
            .chain(men.into_iter().flat_map(|(.., coordinates)| coordinates));
        let texts = place
            .chain(["outcome".to_owned()])
            .chain(shown.iter().map(|rule| mark_sql(rule)));
        let columns = texts
            .map(|text| datasets.selection(dataset).scope.expression(&sql(text)))
            .collect::<Result<_>>()?;
        let condition = spec
            .filter
            .as_ref()
            .map(|filter| datasets.condition(dataset, &pipeline.text(filter)))
            .transpose()?;
        if surely_exceeds(
            &datasets
                .selection(dataset)
                .narrowed(condition.as_ref(), title.clone()),
            MAX_CELLS,
        ) {
            return Err(too_large(&title));
        }
        let rows = Rows { dataset, condition };
        let start = spec
            .position
            .as_ref()
            .map(|position| Shown::ask(datasets, dataset, &pipeline.text(position)))
            .transpose()?;
        let rules = shown
            .iter()
            .map(|rule| (rule.column.clone(), rule.title().to_owned()))
            .collect();
        Ok(Self {
            spec,
            count: datasets.ask(&rows, &[], 0),
            rows,
            rules,
            columns,
            start,
            mapped,
        })
    }

    pub fn title(&self) -> &str {
        self.spec.title.get_ref()
    }

    /// The positions of each table that has some, and a picture of one of them.
    fn positions(
        &self,
        mut selection: Selection,
    ) -> Result<BTreeMap<usize, (Diagram, Vec<Position>)>> {
        let (games, keys) = (
            selection.source.tables.clone(),
            selection.source.key_names(),
        );
        let pass = selection.find_rows(None, &[], self.columns.clone(), keys.clone())?;
        let read = |batch: usize| {
            let ((rows, evaluation), table) =
                (pass.evaluate(batch)?, pass.stream.batches[batch].table);
            let members: Vec<_> = evaluation
                .partitions
                .into_iter()
                .flat_map(|(_, stretches)| stretches)
                .flatten()
                .collect();
            let Some(&middle) = members.get(members.len() / 2) else {
                return Ok(None);
            };
            let key: Key = keys
                .iter()
                .map(|name| ArrayView::of(&rows[name.as_str()]).int(middle) as i32)
                .collect();
            let diagram = games[table].diagram(&key);
            let values: Vec<_> = evaluation
                .columns
                .iter()
                .map(|column| ArrayView::of(column))
                .collect();
            let (place, kind) = values.split_at(values.len() - 1 - self.rules.len());
            let position = |&row: &usize| {
                let squares = place[1..].chunks(2).map(|man| {
                    man[0].int(row) - 1 + (man[1].int(row) - 1) * i64::from(diagram.files)
                });
                (
                    squares
                        .chain([place[0].int(row)])
                        .map(|value| value as i32)
                        .collect(),
                    kind.iter().map(|value| value.int(row) as u8).collect(),
                )
            };
            let positions: Vec<Position> = members.iter().map(position).collect();
            Ok(Some((table, diagram, positions)))
        };
        let mut tables = BTreeMap::new();
        for (table, diagram, positions) in (0..pass.stream.batches.len())
            .into_par_iter()
            .map(read)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
        {
            tables
                .entry(table)
                .or_insert((diagram, Vec::new()))
                .1
                .extend(positions);
        }
        Ok(tables)
    }

    pub fn html(&self, page: &Page) -> Result<String> {
        let (pipeline, whole) = (
            page.datasets.pipeline,
            &page.datasets.get(self.rows.dataset).selection,
        );
        let title = pipeline.text(&self.spec.title);
        match page.tally(&self.rows, self.count).rows() as usize {
            0 => {
                return Err(title
                    .error("this explorer is of no row")
                    .help("check its `where`"));
            }
            1..=MAX_CELLS => {}
            _ => return Err(too_large(&title)),
        }
        let start = self
            .start
            .as_ref()
            .map(|start| start.example(page))
            .transpose()?;
        let start = start.map(|(example, _)| {
            (
                page.counted[self.rows.dataset].tables[example.batch],
                page.diagram(self.rows.dataset, example),
            )
        });
        let men: Vec<_> = men(&whole.source.columns)
            .into_iter()
            .map(|(name, letter, _)| (name, letter))
            .collect();
        let (mut boards, mut kinds, mut room, mut is_chess) =
            (Vec::new(), indexmap::IndexSet::new(), MAX_CELLS, false);
        for (table, (diagram, positions)) in
            self.positions(whole.narrowed(self.rows.condition.as_ref(), title.clone()))?
        {
            let squares_of = |man: usize| {
                positions
                    .iter()
                    .map(|(place, _)| place[man])
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect()
            };
            let squares: Vec<Vec<_>> = (0..men.len()).map(squares_of).collect();
            let count = squares.iter().fold(2, |count: usize, squares| {
                count.saturating_mul(squares.len())
            });
            room = room.checked_sub(count).ok_or_else(|| too_large(&title))?;
            let mut cells = vec![0; count];
            for (place, kind) in positions {
                let digits = squares.iter().zip(&place).rev().map(|(squares, square)| {
                    (
                        squares.len(),
                        squares.partition_point(|other| other < square),
                    )
                });
                cells[digits.fold(place[men.len()] as usize, |index, (base, digit)| {
                    index * base + digit
                })] = kinds.insert_full(kind).0 as u32 + 1;
            }
            let chosen = start
                .as_ref()
                .filter(|(own, _)| *own == table)
                .map(|(_, diagram)| diagram);
            let (name, files, ranks) = (
                variant_of(&*whole.source.tables[table]),
                diagram.files,
                diagram.ranks,
            );
            let board = ExplorerBoard {
                name,
                files,
                ranks,
                squares,
                start: place_of(chosen.unwrap_or(&diagram), &men),
                cells: runs(&cells),
            };
            boards.insert(if chosen.is_some() { 0 } else { boards.len() }, board);
            is_chess = diagram.link.is_some();
        }
        let explorer = endlab_report::Explorer {
            men,
            mapped: self.mapped,
            rules: self.rules.clone(),
            kinds: kinds.into_iter().collect(),
            boards,
            is_chess,
        };
        let address = format!("../reports/{}.html", pipeline.name.as_str());
        Ok(explorer_html(
            self.title(),
            &self.spec.note,
            [&page.document.title, &address],
            &explorer,
        ))
    }
}

fn too_large(title: &Text) -> Error {
    title
        .error(format!(
            "this explorer has more than the limit of {MAX_CELLS} placements"
        ))
        .help("narrow it with `where`")
}

/// The men's squares, twins in rising order, and then the turn.
fn place_of(diagram: &Diagram, men: &[(String, char)]) -> Vec<i32> {
    let mut unplaced: Vec<_> = diagram
        .men
        .iter()
        .map(|man| (man.file - 1 + (man.rank - 1) * diagram.files, man.letter))
        .collect();
    unplaced.sort_unstable();
    let square = |(_, letter): &(String, char)| {
        unplaced
            .iter()
            .position(|man| man.1 == *letter)
            .map_or(0, |found| unplaced.remove(found).0)
    };
    men.iter()
        .map(square)
        .chain([i32::from(diagram.white_to_move == Some(true))])
        .collect()
}
