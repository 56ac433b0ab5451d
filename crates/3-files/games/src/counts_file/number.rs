//! Whole numbers as spreadsheets show them: `1234`, `1,234`, `1 234` or `1234.00`.

use super::error::CountsError;

/// Whether a cell is meant as a number, though perhaps not as a whole one.
pub fn is_number(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['+', '-']);
    unsigned.starts_with(|first: char| first.is_ascii_digit())
        && unsigned
            .chars()
            .all(|sign| sign.is_ascii_digit() || parts_thousands(sign))
}

fn parts_thousands(sign: char) -> bool {
    sign.is_whitespace() || ",.'’_".contains(sign)
}

/// The number in a cell of a line that has this separator.
pub fn whole_number(cell: &str, separator: u8) -> Result<u64, CountsError> {
    let field = cell.to_owned();

    // Three zeros may be thousands, so they stay.
    let number = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    let number = number.trim_start_matches('+');
    let sign = number.chars().find(|&sign| parts_thousands(sign));
    let groups: Vec<_> = number.split(sign.unwrap_or(',')).collect();

    let is_digits =
        |group: &&str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let are_thousands = groups[0].len() <= 3
        && !number.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if !groups.iter().all(is_digits) || sign.is_some() && !are_thousands {
        return Err(CountsError::NotCount { field });
    }

    // `1.234` may be a fraction. So may `1,234`, except where commas part the cells.
    if groups.len() == 2 && (sign == Some('.') || sign == Some(',') && separator != b',') {
        return Err(CountsError::AmbiguousCount { field });
    }
    groups.concat().parse().map_err(|_| CountsError::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheets_spellings_give_the_same_number() {
        for cell in ["1234", "+1234", "1,234", "1 234", "1'234", "1234.00"] {
            assert_eq!(whole_number(cell, b',').unwrap(), 1234, "{cell}");
        }
    }

    #[test]
    fn fractions_signs_and_odd_groups_are_no_counts() {
        for cell in ["1.5", "-3", "12,34", "0,123", "1,234 567", "many"] {
            let error = whole_number(cell, b',').unwrap_err();
            assert!(matches!(error, CountsError::NotCount { .. }), "{cell}");
        }
    }

    #[test]
    fn one_separator_that_may_be_a_decimal_sign_is_refused() {
        for cell in ["1.234", "1,234"] {
            let error = whole_number(cell, b';').unwrap_err();
            assert!(matches!(error, CountsError::AmbiguousCount { .. }));
        }
        assert_eq!(whole_number("1.234.567", b';').unwrap(), 1_234_567);
    }
}
