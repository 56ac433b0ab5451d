//! The position in the address of a board on the web.

use endlab_table::{Error, Result};
use percent_encoding::percent_decode_str;

use super::{check_variant, letters_and_digits};

/// In Lichess's addresses these come before the FEN, with perhaps a variant between.
const PAGES: [&str; 2] = ["/analysis/", "/editor/"];
/// Other sites name the variant anywhere in the path.
const VARIANTS: [&str; 11] = [
    "3check",
    "antichess",
    "atomic",
    "crazyhouse",
    "giveaway",
    "horde",
    "kingofthehill",
    "losers",
    "racingkings",
    "suicide",
    "threecheck",
];

pub fn is_address(text: &str) -> bool {
    let first_word = text
        .split_whitespace()
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let first_column = first_word.split([',', ';']).next().unwrap_or_default();

    ["://", "fen="]
        .iter()
        .chain(&PAGES)
        .any(|mark| first_column.contains(mark))
}

/// The FEN of an address, then its moves, then whatever follows the address.
pub fn position_in(text: &str) -> Result<String> {
    let (address, columns) = text.split_at(text.find('\t').unwrap_or(text.len()));
    let address = address.replace("&amp;", "&");

    let mut fens = Vec::new();
    let mut afterwards = String::new();
    for (index, part) in address.split(['?', '&', '#']).enumerate() {
        let (key, value) = part.split_once('=').unwrap_or(("", part));
        let key = key.to_ascii_lowercase();

        if key.ends_with("fen") {
            fens.push(decode(value));
            continue;
        }
        if index == 0 {
            fens.extend(fen_in_path(&decode(part))?);
            continue;
        }

        // Only a FEN has spaces in it, so elsewhere a space ends the address.
        let (value, rest) = value.split_at(value.find(char::is_whitespace).unwrap_or(value.len()));
        match key.as_str() {
            _ if value.is_empty() => {}
            "variant" | "rules" => check_variant(&decode(value))?,
            "moves" | "play" => {
                afterwards += &format!(" moves {};", decode(value).replace(',', " "))
            }
            "pgn" => return Err(holds_a_game()),
            _ => {}
        }
        afterwards += rest;
    }

    match &fens[..] {
        [fen] => Ok(format!("{fen}{afterwards}{columns}")),
        [] => Err(Error::bad_input("the address holds no FEN").help("copy the FEN from the page")),
        _ => Err(Error::bad_input("the address holds more than one FEN")),
    }
}

fn fen_in_path(path: &str) -> Result<Option<String>> {
    let is_variant = |segment: &&str| VARIANTS.contains(&letters_and_digits(segment).as_str());
    path.split('/')
        .filter(is_variant)
        .try_for_each(check_variant)?;

    let page = PAGES
        .iter()
        .chain(&["/variants/"])
        .find_map(|page| path.split_once(page));
    let Some((_, mut rest)) = page else {
        return Ok(None);
    };

    let (first, after_first) = rest.split_once('/').unwrap_or((rest, ""));
    if first == "pgn" {
        return Err(holds_a_game());
    }

    // A rank with a slip in it is still no name: it has a digit, or only the letters of men.
    let is_rank = first.contains(|letter: char| letter.is_ascii_digit())
        || first.chars().all(|letter| "KQRBNPkqrbnp".contains(letter));
    if !is_rank || first.eq_ignore_ascii_case("chess960") {
        check_variant(first)?;
        rest = after_first;
    }
    Ok(rest.contains('/').then(|| rest.to_owned()))
}

fn decode(text: &str) -> String {
    percent_decode_str(&text.replace('+', " "))
        .decode_utf8_lossy()
        .replace('_', " ")
}

fn holds_a_game() -> Error {
    Error::bad_input("the address holds a game in PGN")
        .help("copy the FEN of one position from the page")
}
