//! The parts of a report that hold its maps and its charts.

use endlab_report::HeadingLevel::Section;
use endlab_report::{Document, Element, Picture, PictureKind, add_pictures, titled_picture};
use endlab_table::Result;

use crate::datasets::Results;
use crate::measures::chart::Chart;
use crate::measures::map::Map;

/// Some pictures, each with the query that gives its numbers.
#[derive(Default)]
struct Gallery {
    pictures: Vec<Picture>,
    queries: Vec<String>,
}

impl Gallery {
    fn add(&mut self, picture: Picture, query: &str) {
        self.pictures.push(picture);
        self.queries.push(query.to_owned());
    }

    /// `name` starts the names of the pictures' files.
    fn write(self, page: &mut Document, heading: &str, name: &str) {
        if !self.pictures.is_empty() {
            page.heading(Section, heading);
            add_pictures(page, name, self.pictures);
            page.push(Element::Queries(self.queries));
        }
    }
}

pub fn write_maps(page: &mut Document, results: &Results, maps: &[Map]) -> Result<()> {
    let mut gallery = Gallery::default();
    for map in maps {
        let title = map.spec.title.get_ref();
        let svg = map.svg(results)?;
        gallery.add(
            titled_picture(PictureKind::Diagram, svg, title, &map.spec.note),
            &map.sql,
        );
    }

    gallery.write(page, "Maps", "map");
    Ok(())
}

pub fn write_charts(page: &mut Document, results: &Results, charts: &[Chart]) -> Result<()> {
    let mut gallery = Gallery::default();
    for chart in charts {
        let title = chart.spec.title.get_ref();
        let svg = chart.svg(results)?;
        gallery.add(
            titled_picture(PictureKind::Chart, svg, title, &chart.spec.note),
            &chart.sql,
        );
    }

    gallery.write(page, "Charts", "chart");
    Ok(())
}
