//! Whole numbers as spreadsheets show them: `1234`, `1,234`, `1 234` or `1234.00`.

use super::error::CountsError;
use super::fields::COMMA;
use crate::occurrences::Occurrences;

/// What may part a number's thousands.
const SEPARATORS: [char; 9] = [
    ',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_',
];
const DIGITS_PER_GROUP: usize = 3;

/// Whether a field is meant as a number, though perhaps not as a whole one.
pub fn is_number(field: &str) -> bool {
    let unsigned = field.trim_start_matches(['+', '-']);
    let is_in_number = |sign: char| sign.is_ascii_digit() || SEPARATORS.contains(&sign);
    starts_with_digit(unsigned) && unsigned.chars().all(is_in_number)
}

/// The number in a field of a line that has this delimiter.
pub fn whole_number(field: &str, delimiter: u8) -> Result<u64, CountsError> {
    let number = without_zero_fraction(field.strip_prefix('+').unwrap_or(field));
    let mut separators = number.to_owned();
    separators.retain(|sign| !sign.is_ascii_digit());

    if !starts_with_digit(number) || !is_number(number) || !is_well_grouped(number, &separators) {
        let field = field.to_owned();
        return Err(CountsError::NotCount { field });
    }

    // `1.234` may be a fraction. So may `1,234`, except where commas part the fields.
    if separators == "." || (separators == "," && delimiter != COMMA) {
        let field = field.to_owned();
        return Err(CountsError::AmbiguousCount { field });
    }

    let digits = number.replace(SEPARATORS, "");
    digits.parse().map_err(|_| CountsError::TooLarge)
}

/// A sum of counts, within the limit.
pub fn checked_sum(sum: u64, more: u64) -> Result<u64, CountsError> {
    match sum.checked_add(more) {
        Some(sum) if sum <= Occurrences::MAX_TOTAL => Ok(sum),
        _ => Err(CountsError::TooLarge),
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

/// Drops `.0` and `.00`. Three zeros may be thousands, so they stay.
fn without_zero_fraction(number: &str) -> &str {
    match number.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => number,
    }
}

/// Whether a number's separators, if it has any, are all alike and part its thousands.
fn is_well_grouped(number: &str, separators: &str) -> bool {
    let Some(separator) = separators.chars().next() else {
        return true;
    };
    let are_alike = separators.chars().all(|other| other == separator);

    let mut groups = number.split(separator);
    let first = groups.next().unwrap_or_default();
    let starts_well = first.len() <= DIGITS_PER_GROUP && !first.starts_with('0');
    are_alike && starts_well && groups.all(|group| group.len() == DIGITS_PER_GROUP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_spellings_give_the_same_number() {
        for field in ["1234", "+1234", "1,234", "1 234", "1'234", "1234.00"] {
            assert_eq!(whole_number(field, COMMA).unwrap(), 1234, "{field}");
        }
    }

    #[test]
    fn fractions_signs_and_odd_groups_are_no_counts() {
        for field in ["1.5", "-3", "12,34", "0,123", "1,234 567", "many"] {
            let error = whole_number(field, COMMA).unwrap_err();
            assert!(matches!(error, CountsError::NotCount { .. }), "{field}");
        }
    }

    #[test]
    fn one_separator_that_may_be_a_decimal_sign_is_refused() {
        for field in ["1.234", "1,234"] {
            let error = whole_number(field, b';').unwrap_err();
            assert!(matches!(error, CountsError::AmbiguousCount { .. }));
        }
        assert_eq!(whole_number("1.234.567", b';').unwrap(), 1_234_567);
    }
}
