//! Names of endings.

use endlab_solver::Material;
use endlab_table::{Error, Result};
use shakmaty::{Color, Role};

/// The most men in a table, kings included.
pub const MAX_MEN: usize = 5;

/// Reads `KBPvK`, in any letter case and order, with `v`, `-` or nothing between the sides.
pub fn parse_material(name: &str) -> Result<Material> {
    let letters = name.trim().to_ascii_lowercase();
    let sides = letters
        .strip_prefix('k')
        .and_then(|rest| rest.split_once('k'));
    let Some((white, black)) = sides else {
        return Err(
            Error::bad_input(format!("`{name}` needs a king for each side"))
                .help("write White's men, v, Black's: KPvK"),
        );
    };
    if black.contains('k') {
        return Err(Error::bad_input(format!(
            "`{name}` has more than two kings"
        )));
    }
    let white = ["vs", "v", "-"]
        .iter()
        .find_map(|separator| white.strip_suffix(separator))
        .unwrap_or(white);
    let piece = |color: Color| {
        move |letter: char| match Role::from_char(letter) {
            Some(role) => Ok(role.of(color)),
            None => Err(
                Error::bad_input(format!("`{letter}` in `{name}` is not a chess man"))
                    .help("the men are K, Q, R, B, N and P"),
            ),
        }
    };
    let men: Vec<_> = white
        .chars()
        .map(piece(Color::White))
        .chain(black.chars().map(piece(Color::Black)))
        .collect::<Result<_>>()?;
    check_men(men.len() + 2, &format!("`{name}`"))?;
    Ok(Material::with_kings(men))
}

pub(crate) fn check_men(men: usize, subject: &str) -> Result<()> {
    match men {
        ..=MAX_MEN => Ok(()),
        _ => Err(Error::bad_input(format!(
            "too many men: {subject} has {men}, and the limit is {MAX_MEN}, kings included"
        ))),
    }
}
