//! The page on which a reader moves the men and sees the results.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use endlab_table::{Outcome, Scalar};
use serde::Serialize;
use serde_json::json;

use crate::escape::xml;
use crate::html::frame;
use crate::palette::style_of;
use crate::pieces::man_svg;

/// The page's program, which is to be in the site's top folder as `explorer.js`.
pub const EXPLORER_SCRIPT: &str = include_str!("site/explorer.js");

/// All that the page knows.
#[derive(Serialize)]
pub struct Explorer {
    /// Each man's name in the address, and its FEN letter.
    pub men: Vec<(String, char)>,
    /// The king by whose square the board is coloured at the start.
    pub mapped: usize,
    /// Each rule's name in the address, and its title.
    pub rules: Vec<(String, String)>,
    /// What a position can be: its outcome's code, and then for each rule 0 if it is rightly silent, 1 if it rightly
    /// fires, 2 if it is wrong and 3 if it misses.
    pub kinds: Vec<Vec<u8>>,
    /// The boards, of which the first is shown at the start.
    pub boards: Vec<ExplorerBoard>,
    /// Whether its positions are chess, and so can be analysed elsewhere.
    pub is_chess: bool,
}

/// The positions of one board.
#[derive(Serialize)]
pub struct ExplorerBoard {
    /// Its name in the address.
    pub name: String,
    /// Its width.
    pub files: i32,
    /// Its height.
    pub ranks: i32,
    /// For each man, the squares that it is ever on, counted along the ranks from 0.
    pub squares: Vec<Vec<i32>>,
    /// The squares of the men at the start, and then 1 if White is to move.
    pub start: Vec<i32>,
    /// See [`runs`].
    pub cells: String,
}

/// Packs a cell for each choice of turn and then of each man's square, the first man's changing fastest. A cell is 0
/// for no position, or else one more than its kind. Runs become pairs of LEB128 numbers, value and length, in Base64.
pub fn runs(cells: &[u32]) -> String {
    let mut bytes = Vec::new();
    for mut number in cells
        .chunk_by(|a, b| a == b)
        .flat_map(|run| [run[0], run.len() as u32])
    {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    BASE64_STANDARD.encode(bytes)
}

/// The page, which is to be one folder below the site's top. `report` is the title and the address of its report.
pub fn explorer_html(
    title: &str,
    note: &str,
    [report, address]: [&str; 2],
    explorer: &Explorer,
) -> String {
    let drawings: BTreeMap<_, _> = explorer
        .men
        .iter()
        .map(|&(_, letter)| (letter, man_svg(letter, 0, 0, 100)))
        .collect();
    let outcomes = Outcome::ALL.map(|outcome| {
        let (fill, sign) = style_of(&Scalar::from(outcome), 0);
        json!({ "name": outcome, "words": outcome.in_words(), "fill": fill, "sign": sign })
    });
    // Within a script element, only `<` could start anything.
    let data = json!({ "explorer": explorer, "drawings": drawings, "outcomes": outcomes })
        .to_string()
        .replace('<', "\\u003c");
    let opening = format!(
        "<p>{} From the study <a href=\"{}\">{}</a>.</p>",
        xml(note),
        xml(address),
        xml(report)
    );
    let scripts = format!(
        "<script type=\"application/json\" id=\"data\">{data}</script>\n<script src=\"../explorer.js\"></script>"
    );
    frame(
        title,
        "../",
        &format!("{opening}\n{}{scripts}", include_str!("site/explorer.html")),
    )
}
