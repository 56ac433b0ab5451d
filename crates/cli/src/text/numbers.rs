//! Sizes and shares.

const SIZE_UNITS: [&str; 4] = ["kB", "MB", "GB", "TB"];

pub fn size(bytes: u64) -> String {
    let thousands = (bytes.max(1).ilog10() as usize / 3).clamp(1, SIZE_UNITS.len());
    let number = bytes as f64 / 1000f64.powi(thousands as i32);

    format!("{number:.1} {}", SIZE_UNITS[thousands - 1])
}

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

    #[test]
    fn sizes_start_at_kilobytes() {
        assert_eq!(
            [0, 999_000, 1_500_000].map(size),
            ["0.0 kB", "999.0 kB", "1.5 MB"]
        );
    }
}
