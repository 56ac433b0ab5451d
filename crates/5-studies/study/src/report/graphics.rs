//! Maps and charts as parts of a report.

use endlab_report::{Element, Picture, PictureKind, titled_picture};
use endlab_table::Result;

use super::part::Part;
use crate::datasets::Results;
use crate::measures::chart::Chart;
use crate::measures::map::Map;

pub fn map_part(results: &Results, number: usize, map: &Map) -> Result<Part> {
    let title = map.spec.title.get_ref();
    let picture = titled_picture(
        PictureKind::Diagram,
        map.svg(results)?,
        title,
        &map.spec.note,
    );
    Ok(part(format!("map-{number}"), picture, &map.sql))
}

pub fn chart_part(results: &Results, number: usize, chart: &Chart) -> Result<Part> {
    let title = chart.spec.title.get_ref();
    let picture = titled_picture(
        PictureKind::Chart,
        chart.svg(results)?,
        title,
        &chart.spec.note,
    );
    Ok(part(format!("chart-{number}"), picture, &chart.sql))
}

fn part(name: String, picture: Picture, query: &str) -> Part {
    let mut part = Part::new(&picture.description, name.clone());
    part.story
        .push(Element::Pictures(vec![Picture { name, ..picture }]));
    part.proof.push(Element::Queries(vec![query.to_owned()]));
    part
}
