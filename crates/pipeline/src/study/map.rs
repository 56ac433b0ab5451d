//! Maps: a value for each square of one man.

use std::collections::BTreeMap;

use endlab_report::{MapSquare, Picture, Span, map_svg};
use endlab_table::{Column, Man, Result, Scalar, near_names};

use super::datasets::{Datasets, Rows};
use super::page::Page;
use super::spec::MapSpec;
use crate::selection::{Asked, sql};

/// The most values that a legend can hold.
const MAX_VALUES: usize = 256;

pub struct Map<'a> {
    spec: &'a MapSpec,
    rows: Rows,
    query: String,
    squares: Asked,
    /// The squares that each other man is on, and the sides that are to move, which tell what to draw.
    others: Vec<(char, Asked)>,
    turns: Option<Asked>,
}

/// Each man's name and letter, and the SQL for its file and its rank.
pub fn men(columns: &[Column]) -> Vec<(String, char, [String; 2])> {
    let man = |column: &Column| {
        column.coordinates(columns).map(|(letter, sql)| {
            (
                column.name.trim_end_matches("_file").to_owned(),
                letter,
                sql,
            )
        })
    };
    columns.iter().filter_map(man).collect()
}

impl<'a> Map<'a> {
    pub fn ask(datasets: &mut Datasets, spec: &'a MapSpec) -> Result<Self> {
        let (pipeline, dataset) = (datasets.pipeline, datasets.find(spec.dataset.as_ref())?);
        let rows = datasets.rows(dataset, &[spec.filter.as_ref()], None)?;
        let value = datasets.expression(
            dataset,
            &spec
                .value
                .as_ref()
                .map_or(sql("outcome"), |value| pipeline.text(value)),
        )?;
        let men = men(&datasets.get(dataset).selection.source.columns);
        let (mut mapped, mut others) = (None, Vec::new());
        for (name, letter, [file, rank]) in &men {
            let (file, rank) = (
                datasets.expression(dataset, &sql(file))?,
                datasets.expression(dataset, &sql(rank))?,
            );
            if name.eq_ignore_ascii_case(spec.man.get_ref()) {
                let query = format!(
                    "SELECT {}, {}, {}, count(*)\n{}\nGROUP BY ALL ORDER BY ALL;",
                    file.sql,
                    rank.sql,
                    value.sql,
                    datasets.sql_from(&rows)
                );
                mapped = Some((datasets.ask(&rows, &[&file, &rank, &value], 1), query));
            } else {
                others.push((*letter, datasets.ask(&rows, &[&file, &rank], 0)));
            }
        }
        let unknown = || {
            pipeline
                .text(&spec.man)
                .error("there is no such man to map")
                .help(near_names(
                    spec.man.get_ref(),
                    men.iter().map(|man| &*man.0),
                ))
        };
        let (squares, query) = mapped.ok_or_else(unknown)?;
        let turns = datasets
            .expression(dataset, &sql("white_to_move"))
            .ok()
            .map(|turn| datasets.ask(&rows, &[&turn], 0));
        Ok(Self {
            spec,
            rows,
            query,
            squares,
            others,
            turns,
        })
    }

    fn picture(&self, page: &Page) -> Result<Picture> {
        let title = page.datasets.pipeline.text(&self.spec.title);
        let tally = page.tally(&self.rows, self.squares);
        let mut examples = tally
            .0
            .values()
            .flat_map(|cell| &cell.examples)
            .map(|example| page.diagram(self.rows.dataset, example));
        let mut diagram = examples.next().ok_or_else(|| {
            title
                .error("this map is of no row")
                .help("check its `where`")
        })?;
        if examples.any(|other| (other.files, other.ranks) != (diagram.files, diagram.ranks)) {
            return Err(title
                .error("this map spans boards of several sizes")
                .help("pick one with `where`"));
        }
        let only = |asked| {
            Some(&page.tally(&self.rows, asked).0)
                .filter(|cells| cells.len() == 1)
                .and_then(|cells| cells.keys().next())
        };
        let square =
            |key: &[Scalar]| Some((key[0].as_number()? as i32, key[1].as_number()? as i32));
        diagram.men = self
            .others
            .iter()
            .filter_map(|&(letter, asked)| {
                square(only(asked)?).map(|(file, rank)| Man { letter, file, rank })
            })
            .collect();
        diagram.white_to_move = self
            .turns
            .and_then(only)
            .map(|key| key[0] == Scalar::Bool(true));
        let mut squares: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, cell) in &tally.0 {
            square(key).into_iter().for_each(|square| {
                squares
                    .entry(square)
                    .or_default()
                    .push((key[2].clone(), cell.rows))
            });
        }
        if tally
            .0
            .keys()
            .map(|key| &key[2])
            .collect::<std::collections::BTreeSet<_>>()
            .len()
            > MAX_VALUES
        {
            return Err(title.error(format!(
                "this map has more than the limit of {MAX_VALUES} values"
            )));
        }
        let squares: Vec<_> = squares
            .into_iter()
            .map(|((file, rank), values)| MapSquare { file, rank, values })
            .collect();
        let caption = [
            vec![Span::Strong(title.as_str().to_owned())],
            Span::prose(&self.spec.note),
        ]
        .into_iter()
        .filter(|line| !line.is_empty());
        let (svg, description) = (
            map_svg(title.as_str(), &diagram, &squares),
            title.as_str().to_owned(),
        );
        Ok(Picture {
            name: String::new(),
            svg,
            description,
            caption: caption.collect(),
            per_row: 3,
        })
    }
}

pub fn write(page: &mut Page, maps: &[Map]) -> Result<()> {
    if !maps.is_empty() {
        page.document.heading(2, "Maps");
        let pictures = maps
            .iter()
            .map(|map| map.picture(page))
            .collect::<Result<_>>()?;
        page.add_pictures("map", pictures);
        page.document.elements.push(endlab_report::Element::Queries(
            maps.iter().map(|map| map.query.clone()).collect(),
        ));
    }
    Ok(())
}
