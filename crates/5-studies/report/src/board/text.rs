//! A position in letters, for a terminal.

use endlab_table::Diagram;

use crate::board::layout::file_name;

/// Past so many files, their names take two letters.
const FILES_OF_ONE_LETTER: i32 = 26;

/// Writes a board, and beside it a remark, the position in writing and its link.
pub fn board_beside(diagram: &Diagram, remark: &str) -> String {
    let mut caption = vec![diagram.caption(remark), diagram.text.clone()];
    caption.extend(diagram.link.clone());

    let mut lines = board_text(diagram);
    for (line, words) in lines.iter_mut().zip(caption) {
        *line += &format!("    {words}");
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Writes a position as a line for each rank, and one for the files.
fn board_text(diagram: &Diagram) -> Vec<String> {
    let mut lines = Vec::new();

    for rank in (1..=diagram.ranks).rev() {
        let letter_of = |file| letter_on(diagram, file, rank).to_string();
        lines.push(line(diagram, &rank.to_string(), letter_of));
    }
    lines.push(line(diagram, "", file_name));
    lines
}

/// The letter of the man on a square, or else a dot.
pub fn letter_on(diagram: &Diagram, file: i32, rank: i32) -> char {
    let mut men = diagram.men.iter();
    let man = men.find(|man| man.file == file && man.rank == rank);
    man.map_or('.', |man| man.letter)
}

fn line(diagram: &Diagram, label: &str, text_of_file: impl Fn(i32) -> String) -> String {
    let width = if diagram.files > FILES_OF_ONE_LETTER {
        3
    } else {
        2
    };

    let mut line = format!("{label:>2} ");
    for file in 1..=diagram.files {
        line += &format!("{:>width$}", text_of_file(file));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::two_kings;

    #[test]
    fn the_caption_stands_beside_the_top_ranks() {
        let expected = " 2  . . k    White to move. Draw.\n 1  K . .    Ka1 & kc2\n    a b c";

        assert_eq!(board_beside(&two_kings(Some(true)), "Draw"), expected);
    }

    #[test]
    fn files_of_two_letters_stay_apart_and_in_line() {
        let mut diagram = two_kings(None);
        diagram.files = 28;

        let lines = board_text(&diagram);

        assert!(lines[2].ends_with("  y  z aa ab"));
        assert_eq!(lines[0].len(), lines[2].len());
    }
}
