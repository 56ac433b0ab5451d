//! What one word of a game's moves means.

use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, Move, Position, Rank, Role, Square};

use super::characters::{characters, is_dash};

const RESULTS: [&str; 10] = [
    "1-0", "0-1", "1/2-1/2", "1/2", "½-½", "½", "*", "1:0", "0:1", "½:½",
];
/// The signs with which annotators judge a move or a position.
const ANNOTATION_SIGNS: &str = "!?+-=/#~†‡‼⁇⁈⁉±∓⩲⩱∞□⊕⊙⨀○⟳→↑⇆⇄∆Δ⌓\u{86}\u{87}";
const EN_PASSANT: [&str; 4] = ["e. p", "e.p", "ep", "EP"];
/// No move is longer, however it is spelled and marked.
const MAX_MOVE_BYTES: usize = 64;

/// A move as it is written, before a position says which it is.
#[derive(Clone, Copy)]
pub enum Notation {
    San(San),
    /// Two squares, whichever man stands on the first.
    Coordinates {
        from: Square,
        to: Square,
        promotion: Option<Role>,
    },
}

/// What a word means.
pub enum Meaning {
    Move(Notation),
    /// A figurine or a piece's letter, apart from the rest of its move.
    Piece(Role),
    /// A judgement, or the mark of en passant.
    Annotation,
    Dash,
    Unknown,
}

impl Notation {
    /// The legal move that this is, if it is exactly one.
    #[inline]
    pub fn to_move(self, position: &Chess) -> Option<Move> {
        match self {
            Self::San(san) => san
                .to_move(position)
                .ok()
                .or_else(|| loosely(san, position)),
            Self::Coordinates {
                from,
                to,
                promotion,
            } => UciMove::Normal {
                from,
                to,
                promotion,
            }
            .to_move(position)
            .ok(),
        }
    }

    /// Whether it passes the turn.
    pub fn is_null(self) -> bool {
        matches!(self, Self::San(San::Null))
    }

    /// Whether it puts a man on the board, as only variants allow.
    pub fn is_drop(self) -> bool {
        matches!(self, Self::San(San::Put { .. }))
    }

    /// Makes a pawn's move to the last rank a promotion, and says whether it was such a move.
    pub fn promote(&mut self, role: Role) -> bool {
        match self {
            Self::San(San::Normal {
                role: Role::Pawn,
                to,
                promotion: promotion @ None,
                ..
            }) if matches!(to.rank(), Rank::First | Rank::Eighth) => {
                *promotion = Some(role);
                true
            }
            _ => false,
        }
    }

    /// Appends its usual spelling.
    pub fn append_to(self, text: &mut Vec<u8>) {
        match self {
            Self::San(san) => san.append_ascii_to(text),
            Self::Coordinates {
                from,
                to,
                promotion,
            } => UciMove::Normal {
                from,
                to,
                promotion,
            }
            .append_ascii_to(text),
        }
    }

    /// Reads strict algebraic notation, in which `e1d2` would be a pawn's move.
    #[inline]
    fn parse(word: &[u8]) -> Option<Self> {
        Some(match San::from_ascii(word).ok()? {
            San::Normal {
                role: Role::Pawn,
                file: Some(file),
                rank: Some(rank),
                to,
                promotion,
                ..
            } if word[0] != b'P' => Self::Coordinates {
                from: Square::from_coords(file, rank),
                to,
                promotion,
            },
            san => Self::San(san),
        })
    }
}

/// People leave the `x` out, put it in, and write castling as the king's move.
fn loosely(san: San, position: &Chess) -> Option<Move> {
    let San::Normal {
        role,
        file,
        rank,
        capture,
        to,
        promotion,
    } = san
    else {
        return None;
    };

    if let (Role::King, Some(file), Some(rank)) = (role, file, rank) {
        let from = Square::from_coords(file, rank);
        let is_king = position.board().role_at(from) == Some(Role::King);
        return Notation::Coordinates {
            from,
            to,
            promotion,
        }
        .to_move(position)
        .filter(|_| is_king);
    }

    // A bare square is a pawn's step, and never its capture.
    if role == Role::Pawn && file.is_none() {
        return None;
    }
    San::Normal {
        role,
        file,
        rank,
        capture: !capture,
        to,
        promotion,
    }
    .to_move(position)
    .ok()
}

impl Meaning {
    /// What a word of the main line means.
    #[inline]
    pub fn of(word: &[u8]) -> Self {
        Notation::parse(word).map_or_else(|| Self::of_unusual(word), Self::Move)
    }

    fn of_unusual(word: &[u8]) -> Self {
        if word.len() > MAX_MOVE_BYTES {
            return Self::Unknown;
        }

        let plain = plain(word);
        match plain.trim_end_matches(['!', '?']) {
            "-" => return Self::Dash,
            // Older books write this for a check.
            "ch" => return Self::Annotation,
            "--" | "0000" | "Z0" | "z0" => return Self::Move(Notation::San(San::Null)),
            _ => {}
        }

        let bare = without_marks(&plain);
        if bare.is_empty() {
            return Self::Annotation;
        }
        if let [letter @ b'A'..=b'Z'] | [b'=', letter @ b'A'..=b'Z'] = *bare.as_bytes() {
            return Role::from_char(letter.into()).map_or(Self::Unknown, Self::Piece);
        }
        let notation = castling(bare).or_else(|| Notation::parse(strict(bare).as_bytes()));
        notation.map_or(Self::Unknown, Self::Move)
    }
}

/// A word with letters for its figurines, and one sign for all dashes.
fn plain(word: &[u8]) -> String {
    let plain = |character| match character {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' => Some('P'),
        '×' => Some('x'),
        // A soft hyphen, and the selectors that draw a figurine as text or as an emoji.
        '\u{ad}' | '\u{fe0e}' | '\u{fe0f}' => None,
        _ if is_dash(character) => Some('-'),
        _ => Some(character),
    };
    characters(word).filter_map(plain).collect()
}

/// A word without the judgements and the mark of en passant at its end.
fn without_marks(word: &str) -> &str {
    let is_mark = |character| ANNOTATION_SIGNS.contains(character) || ":*".contains(character);
    let word = word.trim_end_matches(is_mark);
    let word = EN_PASSANT
        .iter()
        .find_map(|mark| word.strip_suffix(mark))
        .unwrap_or(word);
    word.trim_end_matches(is_mark)
}

fn castling(word: &str) -> Option<Notation> {
    let side = match word.replace(['0', 'o'], "O").as_str() {
        "O-O" | "OO" => CastlingSide::KingSide,
        "O-O-O" | "OOO" => CastlingSide::QueenSide,
        _ => return None,
    };
    Some(Notation::San(San::Castle(side)))
}

/// `e7-e8/Q` as `e7e8=Q`, and `G1:F3` as `g1xf3`.
fn strict(word: &str) -> String {
    let mut word = word.replace(':', "x").replace(['-', '/', '(', ')'], "");

    if let [b'A'..=b'H', b'1'..=b'8', b'A'..=b'H' | b'X' | b'x', ..] = word.as_bytes()
        && !word.contains(|letter| ('a'..='h').contains(&letter))
    {
        word.make_ascii_lowercase();
    }
    if let [.., b'1' | b'8', piece] = *word.as_bytes()
        && b"QRBN".contains(&piece.to_ascii_uppercase())
    {
        word.insert(word.len() - 1, '=');
    }
    word
}

/// Whether a word ends a game.
pub fn is_result(word: &[u8]) -> bool {
    let spelled =
        || characters(word).map(|character| if is_dash(character) { '-' } else { character });
    word.len() <= MAX_MOVE_BYTES && RESULTS.iter().any(|result| spelled().eq(result.chars()))
}

/// Whether a word has a letter and then a digit, as a move has in any language.
pub fn has_square(word: &[u8]) -> bool {
    let mut pairs = characters(word).zip(characters(word).skip(1));
    pairs.any(|(letter, digit)| letter.is_alphabetic() && digit.is_ascii_digit())
}

/// Whether a word is a move that lacks its square, such as `Kd`, `ed` or `PxP`.
pub fn is_part_of_move(word: &[u8]) -> bool {
    let plain = plain(word);
    let bare = without_marks(&plain);
    (2..=3).contains(&bare.len())
        && bare
            .chars()
            .all(|letter| "KQRBNPabcdefghx".contains(letter))
}
