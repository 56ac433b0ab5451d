//! Reading CGSuite's notation: `3`, `-1/2`, `*2`, `^`, `vv*`, `1^3*`, `+-1`, `+-(1,{2|0})`, `{2|1||0}`.

use crate::{Dyadic, Game, Games, NumberUpStar};

const MAX_BYTES: usize = 4096;
const MAX_NESTING: usize = 64;
/// Each unit of a number, each up and each smaller heap is a form of its own.
const MAX_MAGNITUDE: i64 = 256;
const MAX_DENOMINATOR: i64 = 1 << 12;

/// Why a text is no value.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{cause}, at byte {at}")]
pub struct ParseError {
    /// Where the fault is.
    pub at: usize,
    /// What it is.
    pub cause: String,
}

type Result<T> = std::result::Result<T, ParseError>;

struct Reader<'a> {
    games: &'a mut Games,
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl Games {
    /// The value that a text stands for. The form need not be canonical.
    pub fn parse(&mut self, text: &str) -> Result<Game> {
        let mut reader = Reader {
            games: self,
            text,
            rest: text,
            depth: 0,
        };
        if text.len() > MAX_BYTES {
            return reader.fail(format!(
                "a value is longer than the limit of {MAX_BYTES} bytes"
            ));
        }
        let game = reader.game()?;
        if reader.rest.trim().is_empty() {
            Ok(game)
        } else {
            reader.fail("more follows a complete value")
        }
    }
}

impl Reader<'_> {
    fn fail<T>(&self, cause: impl Into<String>) -> Result<T> {
        Err(ParseError {
            at: self.text.len() - self.rest.len(),
            cause: cause.into(),
        })
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(sign)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn count(&mut self, limit: i64) -> Result<Option<i64>> {
        let rest = self
            .rest
            .trim_start_matches(|letter: char| letter.is_ascii_digit());
        let count = match &self.rest[..self.rest.len() - rest.len()] {
            "" => None,
            digits => match digits.parse().ok().filter(|&count| count <= limit) {
                None => return self.fail(format!("this is more than the limit of {limit}")),
                count => count,
            },
        };
        self.rest = rest;
        Ok(count)
    }

    fn game(&mut self) -> Result<Game> {
        if self.depth == MAX_NESTING {
            return self.fail(format!(
                "the value nests deeper than the limit of {MAX_NESTING}"
            ));
        }
        self.depth += 1;
        let game = if self.take("{") {
            self.braced()
        } else if self.take("+-") || self.take("±") {
            self.switch()
        } else {
            self.named()
        };
        self.depth -= 1;
        game
    }

    fn list(&mut self) -> Result<Vec<Game>> {
        let mut options = Vec::new();
        if !self.rest.trim_start().starts_with(['|', '}']) {
            options.push(self.game()?);
            while self.take(",") {
                options.push(self.game()?);
            }
        }
        Ok(options)
    }

    fn switch(&mut self) -> Result<Game> {
        let is_list = self.take("(");
        let left = if is_list {
            self.list()?
        } else {
            vec![self.game()?]
        };
        if is_list && !self.take(")") {
            return self.fail("expected `)`");
        }
        let right = left
            .iter()
            .map(|&option| self.games.negative(option))
            .collect();
        Ok(self.games.game(left, right))
    }

    fn braced(&mut self) -> Result<Game> {
        let (mut lists, mut bars) = (vec![self.list()?], Vec::new());
        while self.take("|") {
            let rest = self.rest.trim_start_matches('|');
            bars.push(1 + self.rest.len() - rest.len());
            self.rest = rest;
            lists.push(self.list()?);
        }
        if bars.is_empty() || !self.take("}") {
            return self.fail(if bars.is_empty() {
                "expected `|`"
            } else {
                "expected `}`"
            });
        }
        Ok(self.join(&lists, &bars)?[0])
    }

    /// The longest run of bars divides first.
    fn join(&mut self, lists: &[Vec<Game>], bars: &[usize]) -> Result<Vec<Game>> {
        let Some(longest) = bars.iter().max() else {
            return Ok(lists[0].clone());
        };
        let [at] = (0..bars.len())
            .filter(|&at| bars[at] == *longest)
            .collect::<Vec<_>>()[..]
        else {
            return self.fail("two runs of bars are equally long; use braces, or a longer run");
        };
        let (left, right) = (
            self.join(&lists[..=at], &bars[..at])?,
            self.join(&lists[at + 1..], &bars[at + 1..])?,
        );
        Ok(vec![self.games.game(left, right)])
    }

    fn named(&mut self) -> Result<Game> {
        let sign = if self.take("-") { -1 } else { 1 };
        let (before, numerator) = (
            self.rest.len(),
            self.count(MAX_MAGNITUDE * MAX_DENOMINATOR)?,
        );
        let denominator = if numerator.is_some() && self.take("/") {
            self.count(MAX_DENOMINATOR)?
        } else {
            Some(1)
        };
        let Some(denominator) = denominator.filter(|denominator| denominator.count_ones() == 1)
        else {
            return self.fail("a denominator is a power of two");
        };
        if numerator > Some(MAX_MAGNITUDE * denominator) {
            return self.fail(format!("the number is beyond the limit of {MAX_MAGNITUDE}"));
        }
        let number = Dyadic::new(sign * numerator.unwrap_or(0), denominator.ilog2());
        let arrows = [("^^", 2), ("vv", -2), ("^", 1), ("v", -1)];
        let mut ups = arrows
            .into_iter()
            .find(|(arrow, _)| self.take(arrow))
            .map_or(0, |(_, ups)| ups);
        if i64::abs(ups) == 1 {
            ups *= self.count(MAX_MAGNITUDE)?.unwrap_or(1);
        }
        let star = if self.take("*") {
            self.count(MAX_MAGNITUDE)?.unwrap_or(1)
        } else {
            0
        };
        if self.rest.len() == before {
            return self.fail("expected a value");
        }
        // With no number to take it, the minus sign turns the ups.
        let ups = if numerator.is_some() { ups } else { sign * ups };
        Ok(self.games.simple(NumberUpStar {
            number,
            ups: ups as i32,
            star: star as u32,
        }))
    }
}
