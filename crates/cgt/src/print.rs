//! Writing values as CGSuite does.

use crate::{Game, Games};

impl Games {
    /// The value in writing. Equal games give the same text, whichever store they are in.
    pub fn text(&mut self, game: Game) -> String {
        match self.unbraced(game) {
            (text, 0) => text,
            (text, _) => format!("{{{text}}}"),
        }
    }

    /// The text without its outer braces, and its longest run of bars; none for a game with a name.
    fn unbraced(&mut self, game: Game) -> (String, usize) {
        if let Some(simple) = self.as_simple(game) {
            return (simple.to_string(), 0);
        }
        let (left, right) = (self.left(game).to_vec(), self.right(game).to_vec());
        if self.negative(game) == game {
            let options = self.list(&left);
            let is_bare = left.len() == 1
                && (options.starts_with('{') || !options.contains(['^', 'v', '*', '+']));
            return (
                if is_bare {
                    format!("+-{options}")
                } else {
                    format!("+-({options})")
                },
                0,
            );
        }
        let [(left, left_bars), (right, right_bars)] = [left, right].map(|options| {
            if let [only] = options[..] {
                self.unbraced(only)
            } else {
                (self.list(&options), 0)
            }
        });
        let bars = left_bars.max(right_bars) + 1;
        (format!("{left}{}{right}", "|".repeat(bars)), bars)
    }

    /// Named games come first, by their numbers.
    fn list(&mut self, options: &[Game]) -> String {
        let key = |&option: &Game| {
            (
                self.as_simple(option).is_none(),
                self.as_simple(option),
                self.text(option),
            )
        };
        let mut options: Vec<_> = options.iter().map(key).collect();
        options.sort_unstable();
        options
            .into_iter()
            .map(|(.., text)| text)
            .collect::<Vec<_>>()
            .join(",")
    }
}
