//! The words that begin an operation of EPD.

/// The opcodes of the EPD standard, with `moves` and `variant`.
pub const NAMES: [&str; 27] = [
    "acd",
    "acn",
    "acs",
    "am",
    "bm",
    "ce",
    "dm",
    "draw_accept",
    "draw_claim",
    "draw_offer",
    "draw_reject",
    "eco",
    "fmvn",
    "hmvc",
    "id",
    "moves",
    "nic",
    "noop",
    "pm",
    "pv",
    "rc",
    "resign",
    "sm",
    "tcgs",
    "tcri",
    "tcsi",
    "variant",
];

/// Up to this length an opcode is known only in lower case: `ACD` may be castling rights.
const LONGEST_SHORT_NAME: usize = 3;

/// Whether a word is surely an opcode. An unknown one needs a semicolon to show that it is.
pub fn is_known(word: &str) -> bool {
    // Comments are `c0` to `c9`, and variations `v0` to `v9`.
    let is_numbered = matches!(word.as_bytes(), [b'c' | b'v', b'0'..=b'9']);

    is_numbered || NAMES.iter().any(|name| is_spelling_of(name, word))
}

fn is_spelling_of(name: &str, word: &str) -> bool {
    if name.len() <= LONGEST_SHORT_NAME {
        name == word
    } else {
        name.eq_ignore_ascii_case(word)
    }
}
