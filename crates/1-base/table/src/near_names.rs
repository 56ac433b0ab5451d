//! Advice for a name that is misspelt.

const NAMES_SHOWN: usize = 6;
/// Comparing takes time by the product of the lengths, and a wrong name may be a whole file.
const LETTERS_COMPARED: usize = 64;

/// Advice that lists the names closest to a wrong one.
pub fn near_names<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wrong: String = wrong.chars().take(LETTERS_COMPARED).collect();

    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|name| strsim::damerau_levenshtein(&wrong, name));
    names.truncate(NAMES_SHOWN);

    if names.is_empty() {
        return "there are none to choose from".to_owned();
    }
    format!("near names: {}", names.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_name_comes_first() {
        let advice = near_names("outcom", ["dtm", "outcome50", "outcome"]);
        assert_eq!(advice, "near names: outcome, outcome50, dtm");
    }
}
