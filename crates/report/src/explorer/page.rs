//! The explorer's HTML, with its data written into it.

use std::collections::BTreeMap;

use endlab_table::Outcome;
use serde_json::{Value, json};

use crate::board::men::{DESIGN_SIZE, man_svg};
use crate::escape::xml;
use crate::explorer::data::Explorer;
use crate::page::html::{frame, link};
use crate::palette::Swatch;
use crate::svg::Pixel;

/// The page's program, which is to be in the site's top folder as `explorer.js`.
pub const EXPLORER_SCRIPT: &str = include_str!("../site/explorer.js");

/// The controls and the empty board, which the program fills.
const CONTROLS: &str = include_str!("../site/explorer.html");

/// The way from the page to the site's top folder.
const ROOT: &str = "../";

/// The report of the study that an explorer belongs to.
#[derive(Clone, Copy, Debug)]
pub struct ReportLink<'a> {
    /// Its title.
    pub title: &'a str,
    /// Its address, from the explorer's page.
    pub address: &'a str,
}

/// Writes the page, which is to be one folder below the site's top. `note` opens it.
pub fn explorer_html(title: &str, note: &str, report: ReportLink, explorer: &Explorer) -> String {
    let note = xml(note);
    let report = link(report.title, report.address);
    let data = script_data(explorer);

    let body = format!(
        "<p>{note} From the study {report}.</p>\n\
         {CONTROLS}\
         <script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script src=\"{ROOT}explorer.js\"></script>"
    );
    frame(title, ROOT, &body)
}

/// All that the program reads, as JSON that is safe within a script element.
fn script_data(explorer: &Explorer) -> String {
    let mut drawings = BTreeMap::new();
    for man in &explorer.men {
        drawings.insert(man.letter, man_svg(man.letter, Pixel::ORIGIN, DESIGN_SIZE));
    }

    let data = json!({
        "explorer": explorer,
        "drawings": drawings,
        "outcomes": Outcome::ALL.map(outcome_data),
    });

    // Within a script element, only `<` could start anything.
    data.to_string().replace('<', "\\u003c")
}

fn outcome_data(outcome: Outcome) -> Value {
    let Swatch { fill, sign } = Swatch::of_outcome(outcome);
    json!({ "name": outcome, "words": outcome.in_words(), "fill": fill, "sign": sign })
}

#[cfg(test)]
mod tests {
    use endlab_table::Notation;

    use super::*;
    use crate::explorer::data::ExplorerRule;

    #[test]
    fn a_title_reaches_the_program_whole_but_cannot_end_its_element() {
        let explorer = Explorer {
            men: Vec::new(),
            mapped_king: 0,
            rules: vec![ExplorerRule {
                name: "rule".to_owned(),
                title: "</script>".to_owned(),
            }],
            kinds: Vec::new(),
            boards: Vec::new(),
            notation: Notation::Fen,
        };

        let data = script_data(&explorer);

        assert!(!data.contains('<'));
        let read: Value = serde_json::from_str(&data).unwrap();
        assert_eq!(read["explorer"]["rules"][0][1], "</script>");
    }
}
