//! The page on which a reader plays against a strategy. `site/sparring.js` describes its data.

use endlab_table::{Diagram, Notation, square_name};
use serde::Serialize;
use serde_json::{Map, json};

use crate::explorer::page::ReportLink;
use crate::page::document::Document;
use crate::page::html::{elements_html, frame, link};
use crate::site::scripts;

const CONTROLS: &str = include_str!("site/sparring.html");
/// The way from the page to the site's top folder.
const ROOT: &str = "../../";

/// All that the page knows.
pub struct SparringPage<'a, Turn> {
    /// The strategy's title.
    pub title: &'a str,
    /// The report that tells of it.
    pub report: ReportLink<'a>,
    /// The side that it plays.
    pub strategy_is_white: bool,
    /// Whether it is to win, and not only to hold.
    pub strategy_wins: bool,
    /// The name and the words of each step.
    pub steps: Vec<[String; 2]>,
    /// What a reader needs to understand the steps.
    pub about: Document,
    /// The position of the first turn.
    pub start: &'a Diagram,
    /// What can be played in each position.
    pub turns: &'a [Turn],
}

/// Writes the page, which is to be two folders below the site's top.
pub fn sparring_html(page: &SparringPage<impl Serialize>) -> String {
    let men = page.start.men.iter();
    let men: Map<_, _> = men
        .map(|it| (square_name(it.file, it.rank), json!(it.letter)))
        .collect();
    let sparring = json!({
        "files": page.start.files,
        "ranks": page.start.ranks,
        "men": men,
        "whiteStarts": page.start.white_to_move,
        "strategyIsWhite": page.strategy_is_white,
        "strategyWins": page.strategy_wins,
        "isChess": page.start.notation == Notation::Fen,
        "steps": page.steps,
        "turns": page.turns,
    });

    let side = if page.strategy_is_white {
        "Black"
    } else {
        "White"
    };
    let report = link(page.report.title, page.report.address);
    let scripts = scripts(
        &json!({ "sparring": sparring }),
        ROOT,
        &["board", "sparring"],
    );
    let controls = CONTROLS.replace("<!-- about -->", &elements_html(&page.about.elements));
    let body = format!(
        "<p>You play {side}, and the strategy answers by its steps alone. \
         From the study {report}.</p>\n{controls}{scripts}"
    );
    frame(&format!("{}: play against it", page.title), ROOT, &body)
}
