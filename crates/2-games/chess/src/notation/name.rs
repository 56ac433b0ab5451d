//! Names of endings, such as `KBPvK`: White's men, then Black's, each side led by its king.

use endlab_solver::Material;
use endlab_table::{Cause, Result};
use shakmaty::{Color, Role};

/// The most men in a table, kings included.
pub const MAX_MEN: usize = 6;

/// What may stand between the two sides.
const SEPARATORS: [&str; 3] = ["vs", "v", "-"];

/// Why a text is not the name of an ending.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum NameError {
    #[error("`{name}` needs a king for each side")]
    #[diagnostic(help("write White's men, v, Black's: KPvK"))]
    MissingKing { name: String },

    #[error("`{name}` has more than two kings")]
    TooManyKings { name: String },

    #[error("`{letter}` in `{name}` is not a chess man")]
    #[diagnostic(help("the men are K, Q, R, B, N and P"))]
    NotAMan { name: String, letter: char },

    #[error("too many men: `{name}` has {men}, and the limit is {MAX_MEN}, kings included")]
    TooManyMen { name: String, men: usize },
}

impl Cause for NameError {}

/// Reads `KBPvK`, in any letter case and order, with `v`, `vs`, `-` or nothing between the sides.
///
/// ```
/// let material = endlab_chess::parse_material("kpb-k")?;
///
/// assert_eq!(material.to_string(), "KBPvK");
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub fn parse_material(name: &str) -> Result<Material> {
    let letters = name.trim().to_ascii_lowercase();
    let name = name.to_owned();

    let after_white_king = letters.strip_prefix('k');
    let Some((white, black)) = after_white_king.and_then(|rest| rest.split_once('k')) else {
        return Err(NameError::MissingKing { name }.into());
    };
    if black.contains('k') {
        return Err(NameError::TooManyKings { name }.into());
    }

    let mut others = Vec::new();
    for (color, side) in [
        (Color::White, without_separator(white)),
        (Color::Black, black),
    ] {
        for letter in side.chars() {
            let Some(role) = Role::from_char(letter) else {
                return Err(NameError::NotAMan { name, letter }.into());
            };
            others.push(role.of(color));
        }
    }

    let men = others.len() + Color::ALL.len();
    if men > MAX_MEN {
        return Err(NameError::TooManyMen { name, men }.into());
    }
    Ok(Material::with_kings(others))
}

fn without_separator(white: &str) -> &str {
    SEPARATORS
        .iter()
        .find_map(|separator| white.strip_suffix(separator))
        .unwrap_or(white)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_has_many_spellings() {
        for name in ["KRPvKN", "kprvskn", " KRP-KN ", "KRPKN"] {
            assert_eq!(parse_material(name).unwrap().to_string(), "KRPvKN");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (name, cause) in [
            ("KP", "needs a king for each side"),
            ("KKvK", "more than two kings"),
            ("KXvK", "`x` in `KXvK` is not a chess man"),
            ("KPPPvKPP", "has 7, and the limit is 6"),
        ] {
            let message = parse_material(name).unwrap_err().to_string();
            assert!(message.contains(cause), "{name}: {message}");
        }
    }
}
