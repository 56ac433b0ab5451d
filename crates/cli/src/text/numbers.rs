//! Counts and shares.

/// The noun for so many files.
pub fn files(count: usize) -> &'static str {
    if count == 1 { "file" } else { "files" }
}

/// A percentage. It is never rounded up to 100, which would hide the errors.
pub fn share(share: Option<f64>) -> String {
    match share {
        Some(share @ ..100.0) => format!("{:.2}%", share.min(99.99)),
        Some(share) => format!("{share:.2}%"),
        None => "-".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_perfect_share_is_a_hundred() {
        assert_eq!(share(Some(99.999)), "99.99%");
        assert_eq!(share(Some(100.0)), "100.00%");
    }
}
