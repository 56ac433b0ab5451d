//! What a game's tags say: whether it is chess, and where it starts.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, PositionError};

use crate::pgn::tags::Tag;
use crate::pgn::written::WrittenGame;
use crate::skipped::Reason;

/// The names of chess and of Chess960 in a `Variant` tag, by their letters and digits.
const NAMES_OF_CHESS: [&str; 10] = [
    "standard",
    "chess",
    "normal",
    "classical",
    "fromposition",
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
];

/// The position before a game's first move.
pub fn start_of(game: &WrittenGame) -> Result<Chess, Reason> {
    for tag in &game.variants {
        check_variant(tag)?;
    }

    let Some(tag) = &game.fen else {
        return Ok(Chess::default());
    };
    let fen = tag.value();
    if fen.is_empty() && tag.is_closed() {
        return Ok(Chess::default());
    }
    position_of(&fen)
}

fn check_variant(tag: &Tag) -> Result<(), Reason> {
    let mut name = tag.value().to_lowercase();
    name.retain(char::is_alphanumeric);

    match name.as_str() {
        "" if tag.is_closed() => Ok(()),
        // The name may be in what the tag has lost.
        "" => Err(Reason::BrokenTag),
        name if NAMES_OF_CHESS.contains(&name) => Ok(()),
        _ => Err(Reason::Variant),
    }
}

fn position_of(fen: &str) -> Result<Chess, Reason> {
    let fen = Fen::from_ascii(fen.as_bytes()).map_err(|_| Reason::BadFen)?;
    let setup = fen.into_setup();

    // Crazyhouse and Three-check add these fields.
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(Reason::Variant);
    }

    // Chess960's castling includes the usual. A position that is set up by hand can be played from
    // though no game could lead to it.
    setup
        .position(CastlingMode::Chess960)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(|_| Reason::BadFen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::movetext::read_game;

    fn refusal(tags: &str) -> Option<Reason> {
        start_of(&read_game(tags.as_bytes())).err()
    }

    #[test]
    fn only_chess_and_chess960_are_played() {
        assert_eq!(refusal(r#"[Variant "From Position"]"#), None);
        assert_eq!(refusal(r#"[Variant ""] [FEN ""]"#), None);
        assert_eq!(refusal(r#"[Variant "Atomic"]"#), Some(Reason::Variant));
        assert_eq!(refusal(r#"[Variant ""#), Some(Reason::BrokenTag));
    }

    #[test]
    fn a_stale_right_is_forgiven_and_a_missing_king_is_not() {
        assert_eq!(refusal(r#"[FEN "k7/8/8/8/8/8/8/K7 w KQkq -"]"#), None);

        let no_king = refusal(r#"[FEN "8/8/8/8/8/8/8/K7 w - -"]"#);
        assert_eq!(no_king, Some(Reason::BadFen));
    }
}
