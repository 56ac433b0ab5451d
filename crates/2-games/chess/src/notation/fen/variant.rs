//! Signs that a position is not one of ordinary chess, whose answer would mislead.

use super::error::FenError;

/// The variants whose endings are those of chess.
const AS_CHESS: [&str; 7] = [
    "",
    "standard",
    "chess",
    "normal",
    "fromposition",
    "chess960",
    "fischerandom",
];

/// The variants with other endings that sites name in their addresses.
const WELL_KNOWN: [&str; 11] = [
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

/// Refuses a variant's name, unless its endings are those of chess.
pub fn require_chess(name: &str) -> Result<(), FenError> {
    if AS_CHESS.contains(&letters_and_digits(name).as_str()) {
        return Ok(());
    }
    Err(FenError::OtherVariant {
        name: name.to_owned(),
    })
}

/// Refuses a word that may mean anything, if it is the name of a well-known variant.
pub fn refuse_well_known(word: &str) -> Result<(), FenError> {
    if WELL_KNOWN.contains(&letters_and_digits(word).as_str()) {
        return Err(FenError::OtherVariant {
            name: word.to_owned(),
        });
    }
    Ok(())
}

/// Refuses the field that three-check adds: `3+3` or `+0+0`.
pub fn refuse_check_counts(field: &str) -> Result<(), FenError> {
    let is_count = |text: &str| text.parse::<u8>().is_ok();

    if let Some((white, black)) = field.trim_start_matches('+').split_once('+')
        && is_count(white)
        && is_count(black)
    {
        return Err(FenError::CheckCounts {
            field: field.to_owned(),
        });
    }
    Ok(())
}

/// A name without its letter case and punctuation.
fn letters_and_digits(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_word_is_refused_only_where_it_must_be_a_variant() {
        assert!(require_chess("duck").is_err());
        assert!(refuse_well_known("duck").is_ok());
    }

    #[test]
    fn letter_case_and_punctuation_do_not_matter() {
        assert!(require_chess("From Position").is_ok());
        assert!(refuse_well_known("King-of-the-Hill").is_err());
    }
}
