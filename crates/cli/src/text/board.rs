//! A position.

use endlab::{Diagram, board_text};

/// A board, and beside it a remark, the position in writing and its link.
pub fn board_beside(diagram: &Diagram, remark: &str) -> String {
    let mut caption = vec![diagram.caption(remark), diagram.text.clone()];
    caption.extend(diagram.link.clone());

    let mut lines = board_text(diagram);
    for (line, words) in lines.iter_mut().zip(caption) {
        *line += &format!("    {words}");
    }

    let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n")
}
