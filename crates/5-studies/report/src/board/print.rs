//! A map for paper, and any picture as PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use crate::palette::GREYS;

/// Enough for a board that is 6 cm wide at 300 dots an inch.
const PNG_SCALE: u32 = 3;
const FONT: &str = "DejaVu Sans";

/// Gives a map a grey for each colour. The map's signs say what the colours did.
pub fn in_black_and_white(svg: &str) -> String {
    // In quotes, a colour can only be an attribute's value: a user's quotes are escaped.
    let repaint =
        |svg: String, (colour, grey)| svg.replace(&format!("\"{colour}\""), &format!("\"{grey}\""));
    GREYS.into_iter().fold(svg.to_owned(), repaint)
}

/// A picture that this crate has drawn. Its font is built in, so it looks the same anywhere.
pub fn png(svg: &str) -> Vec<u8> {
    let fonts = FontdbResolver::new(built_in_fonts);
    let resolvers = Resolvers {
        font: &fonts,
        ..Resolvers::default()
    };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers);
    let tree = tree.expect("our own drawings are well formed");

    let size = tree.size().to_int_size();
    let pixels = Pixmap::new(size.width() * PNG_SCALE, size.height() * PNG_SCALE);
    let mut pixels = pixels.expect("a drawing is not empty");

    let enlarge = Transform::from_scale(PNG_SCALE as f32, PNG_SCALE as f32);
    resvg::render(&tree, enlarge, &mut pixels.as_mut());
    pixels.encode_png().expect("writing to memory cannot fail")
}

fn built_in_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts.set_sans_serif_family(FONT);
    fonts
}

#[cfg(test)]
mod tests {
    use endlab_table::Outcome;

    use super::*;
    use crate::board::map::{MapSquare, map_svg};
    use crate::board::two_kings;

    #[test]
    fn a_map_for_paper_has_only_greys_and_its_png_has_the_signs() {
        let squares = [MapSquare::of_one_value(2, 1, Outcome::BlackWins.into())];
        let svg = in_black_and_white(&map_svg("A map", &two_kings(Some(true)), &squares));

        let picture = Pixmap::decode_png(&png(&svg)).unwrap();
        let mut pixels = picture.pixels().iter();
        assert!(pixels.all(|it| it.red() == it.green() && it.green() == it.blue()));
        assert_ne!(png(&svg), png(&svg.replace('−', " ")));
    }
}
