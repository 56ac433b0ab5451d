//! Text in columns.

use std::fmt;

/// Lines under a head. The first columns are labels, which are set on the left, and the figures
/// after them are set on the right.
pub struct Grid {
    labels: usize,
    /// The head, and then the lines. All are of one length.
    lines: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(labels: usize, head: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut grid = Self {
            labels,
            lines: Vec::new(),
        };
        grid.push(head);
        grid
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.lines
            .push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.lines[0].len()];

        for line in &self.lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.chars().count().max(*width);
            }
        }
        widths
    }

    fn set(&self, line: &[String], widths: &[usize]) -> String {
        let mut text = String::new();

        for (column, (cell, &width)) in line.iter().zip(widths).enumerate() {
            if column < self.labels {
                text += &format!("{cell:<width$}  ");
            } else {
                text += &format!("{cell:>width$}  ");
            }
        }
        text.trim_end().to_owned()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.widths();
        let lines: Vec<_> = self
            .lines
            .iter()
            .map(|line| self.set(line, &widths))
            .collect();
        f.write_str(&lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_set_left_and_figures_right() {
        let mut grid = Grid::new(1, ["side", "rows"]);
        grid.push(["é", "12"]);

        assert_eq!(grid.to_string(), "side  rows\né       12");
    }
}
