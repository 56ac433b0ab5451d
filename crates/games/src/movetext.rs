//! Rewriting one game in the strict form that pgn-reader takes, which would pass over a word that it cannot read.

use memchr::memchr;
use shakmaty::san::San;

use crate::frames::{line_length, tag_at};
use crate::replay::Reason;

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "1/2", "½-½", "*"];

/// One game's tags that bear on its play, and its main line.
#[derive(Default)]
pub struct Tidied {
    pub pgn: Vec<u8>,
    pub fault: Option<Reason>,
    /// Whether there was a tag or a move: a title or a remark between games is no game.
    pub is_game: bool,
}

/// Tidies the first game of `text`, and leaves there what follows its result.
pub fn tidy(text: &mut &[u8]) -> Tidied {
    let (mut game, mut moves, mut depth, mut starts_line) = (Tidied::default(), Vec::new(), 0, true);
    while let Some(&byte) = text.first() {
        let mut is_over = false;
        let length = match byte {
            b'{' => memchr(b'}', text).map(|end| end + 1).unwrap_or_else(|| {
                game.fault.get_or_insert(Reason::Unclosed);
                text.len()
            }),
            b';' => line_length(text),
            b'%' if starts_line => line_length(text),
            b'(' | b')' => {
                depth += if byte == b'(' { 1 } else { -1 };
                game.fault = game.fault.or((depth < 0).then_some(Reason::Unclosed));
                1
            }
            b'[' if let Some((name, length)) = tag_at(text) => {
                game.is_game = true;
                if name.eq_ignore_ascii_case(b"FEN") || name.eq_ignore_ascii_case(b"Variant") {
                    game.pgn.extend([&text[..length], b"\n"].concat());
                }
                length
            }
            b'[' => text.iter().position(|byte| b"]\r\n".contains(byte)).map_or(text.len(), |end| end + 1),
            b'}' | b'.' | b'!' | b'?' | 0..=b' ' => 1,
            _ => {
                let length =
                    1 + text[1..].iter().take_while(|byte| **byte > b' ' && !b"{}()[;.!?$".contains(byte)).count();
                if depth == 0 {
                    is_over = RESULTS.iter().any(|result| result.as_bytes() == &text[..length]);
                    let read = if is_over { Ok(None) } else { read_move(&text[..length]) };
                    game.is_game |= read != Ok(None);
                    moves.extend(read.unwrap_or_default());
                    game.fault = game.fault.or(read.err().filter(|_| !moves.contains(&San::Null)));
                }
                length
            }
        };
        (starts_line, *text) = (b"\r\n".contains(&text[length - 1]), &text[length..]);
        if is_over {
            break;
        }
    }
    game.fault = game.fault.or((depth > 0).then_some(Reason::Unclosed));
    game.pgn.push(b'\n');
    for san in moves {
        san.append_ascii_to(&mut game.pgn);
        game.pgn.push(b' ');
    }
    game.pgn.push(b'*');
    game
}

/// `e8Q` as `e8=Q`.
fn with_promotion_sign(mut word: String) -> String {
    if let [.., b'1' | b'8', piece] = *word.as_bytes()
        && b"QRBN".contains(&piece.to_ascii_uppercase())
    {
        word.insert(word.len() - 1, '=');
    }
    word
}

/// The move that a word is. Numbers, glyphs and plain words are none; a word with a square in it must be one.
fn read_move(word: &[u8]) -> Result<Option<San>, Reason> {
    if word.iter().all(u8::is_ascii_digit) {
        return Ok(None);
    }
    if let Ok(san) = San::from_ascii(word) {
        return Ok(Some(san));
    }
    let word = String::from_utf8_lossy(word).replace(['–', '—'], "-").replace(':', "x");
    let word =
        word.trim_matches(['\u{feff}', '\u{a0}']).trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let word = word.rsplit(['…', '\u{a0}']).next().unwrap_or(word).trim_end_matches("ep");
    let spelling = match word.to_ascii_uppercase().replace('0', "O").as_str() {
        castling @ ("O-O" | "O-O-O") => castling.to_owned(),
        "ZO" => "--".to_owned(),
        _ => {
            with_promotion_sign(word.trim_start_matches(|letter: char| letter.is_ascii_digit()).replace(['-', '/'], ""))
        }
    };
    let has_square = word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    San::from_ascii(spelling.as_bytes()).map(Some).or(if has_square { Err(Reason::UnreadableMove) } else { Ok(None) })
}
