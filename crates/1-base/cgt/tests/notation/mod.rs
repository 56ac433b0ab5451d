//! Reading CGSuite's notation: `3`, `-1/2`, `*2`, `^`, `vv*`, `1^3*`, `+-1`, `+-(1,{2|0})`,
//! `{2|1||0}`.
//!
//! ```text
//! game   = braced | switch | simple
//! braced = "{" list (bars list)+ "}"                  the longest run of bars divides first
//! switch = ("+-" | "±") (game | "(" list ")")
//! simple = "-"? (count ("/" count)?)? ups? ("*" count?)?        but not empty
//! ups    = "^^" | "vv" | ("^" | "v") count?
//! list   = (game ("," game)*)?
//! ```

use endlab_cgt::{Dyadic, Game, Games, NumberUpStar};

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
    /// What the fault is.
    pub cause: ParseCause,
}

/// What can be wrong with the text of a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum ParseCause {
    #[error("expected a value")]
    NoValue,

    #[error("expected `{sign}`")]
    MissingSign { sign: char },

    #[error("more follows a complete value")]
    TrailingText,

    #[error("two runs of bars are equally long; use braces, or a longer run")]
    AmbiguousBars,

    #[error("a denominator is a power of two")]
    BadDenominator,

    #[error("a value is longer than the limit of {MAX_BYTES} bytes")]
    TooLong,

    #[error("the value nests deeper than the limit of {MAX_NESTING}")]
    TooDeep,

    #[error("this is more than the limit of {limit}")]
    CountTooLarge { limit: i64 },

    #[error("the number is beyond the limit of {MAX_MAGNITUDE}")]
    NumberTooLarge,
}

type Result<T> = std::result::Result<T, ParseError>;

/// The value that a text stands for.
pub fn parse(games: &mut Games, text: &str) -> Result<Game> {
    let mut parser = Parser {
        games,
        text,
        rest: text,
        depth: 0,
    };
    if text.len() > MAX_BYTES {
        return Err(parser.error(ParseCause::TooLong));
    }

    let game = parser.game()?;
    if !parser.rest.trim().is_empty() {
        return Err(parser.error(ParseCause::TrailingText));
    }
    Ok(game)
}

/// A parser with a method for each line of the grammar.
struct Parser<'a> {
    games: &'a mut Games,
    text: &'a str,
    /// What is still to be read.
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn game(&mut self) -> Result<Game> {
        if self.depth == MAX_NESTING {
            return Err(self.error(ParseCause::TooDeep));
        }

        self.depth += 1;
        let game = if self.take("{") {
            self.braced()
        } else if self.take("+-") || self.take("±") {
            self.switch()
        } else {
            self.simple()
        };
        self.depth -= 1;
        game
    }

    fn list(&mut self) -> Result<Vec<Game>> {
        if self.rest.trim_start().starts_with(['|', '}']) {
            return Ok(Vec::new());
        }

        let mut games = vec![self.game()?];
        while self.take(",") {
            games.push(self.game()?);
        }
        Ok(games)
    }

    fn braced(&mut self) -> Result<Game> {
        let mut lists = vec![self.list()?];
        // The length of the run of bars after each list but the last.
        let mut runs = Vec::new();
        while self.take("|") {
            let more_bars = self.take_while(|sign| sign == '|');
            runs.push(1 + more_bars);
            lists.push(self.list()?);
        }

        if runs.is_empty() {
            return Err(self.error(ParseCause::MissingSign { sign: '|' }));
        }
        if !self.take("}") {
            return Err(self.error(ParseCause::MissingSign { sign: '}' }));
        }
        Ok(self.join(&lists, &runs)?[0])
    }

    /// The options that some lists make, with runs of bars between them. With any run, that is one
    /// game.
    fn join(&mut self, lists: &[Vec<Game>], runs: &[usize]) -> Result<Vec<Game>> {
        let Some((middle, longest)) = runs.iter().enumerate().max_by_key(|&(_, run)| run) else {
            return Ok(lists[0].clone());
        };
        if runs.iter().filter(|&run| run == longest).count() > 1 {
            return Err(self.error(ParseCause::AmbiguousBars));
        }

        let left = self.join(&lists[..=middle], &runs[..middle])?;
        let right = self.join(&lists[middle + 1..], &runs[middle + 1..])?;
        let game = self.games.game(left, right);
        Ok(vec![game])
    }

    fn switch(&mut self) -> Result<Game> {
        let is_list = self.take("(");
        let left = if is_list {
            self.list()?
        } else {
            vec![self.game()?]
        };
        if is_list && !self.take(")") {
            return Err(self.error(ParseCause::MissingSign { sign: ')' }));
        }

        let right = left.iter().map(|&game| self.games.negative(game)).collect();
        Ok(self.games.game(left, right))
    }

    fn simple(&mut self) -> Result<Game> {
        let sign = if self.take("-") { -1 } else { 1 };
        let start = self.offset();

        let number = self.number(sign)?;
        let mut ups = self.ups()?;
        let star = if self.take("*") { self.size()? } else { 0 };
        if self.offset() == start {
            return Err(self.error(ParseCause::NoValue));
        }

        // With no number to take it, the minus sign turns the ups.
        if number.is_none() {
            ups *= sign;
        }

        Ok(self.games.simple(NumberUpStar {
            number: number.unwrap_or_default(),
            ups: ups as i32,
            star: star as u32,
        }))
    }

    fn number(&mut self, sign: i64) -> Result<Option<Dyadic>> {
        let Some(numerator) = self.count(MAX_MAGNITUDE * MAX_DENOMINATOR)? else {
            return Ok(None);
        };

        let mut denominator = 1;
        if self.take("/") {
            denominator = match self.count(MAX_DENOMINATOR)? {
                Some(count) if count.count_ones() == 1 => count,
                _ => return Err(self.error(ParseCause::BadDenominator)),
            };
        }

        if numerator > MAX_MAGNITUDE * denominator {
            return Err(self.error(ParseCause::NumberTooLarge));
        }
        Ok(Some(Dyadic::new(sign * numerator, denominator.ilog2())))
    }

    fn ups(&mut self) -> Result<i64> {
        Ok(if self.take("^^") {
            2
        } else if self.take("vv") {
            -2
        } else if self.take("^") {
            self.size()?
        } else if self.take("v") {
            -self.size()?
        } else {
            0
        })
    }

    /// The count after an arrow or a star, which is 1 if it is left out.
    fn size(&mut self) -> Result<i64> {
        Ok(self.count(MAX_MAGNITUDE)?.unwrap_or(1))
    }

    /// The digits that come next, with no space before them.
    fn count(&mut self, limit: i64) -> Result<Option<i64>> {
        let at = self.offset();
        let length = self.take_while(|sign| sign.is_ascii_digit());
        if length == 0 {
            return Ok(None);
        }

        match self.text[at..at + length].parse() {
            Ok(count) if count <= limit => Ok(Some(count)),
            _ => {
                let cause = ParseCause::CountTooLarge { limit };
                Err(ParseError { at, cause })
            }
        }
    }

    /// Passes any space, and then `sign` if it is next. Says whether it was.
    fn take(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();

        let Some(rest) = self.rest.strip_prefix(sign) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Passes the characters that fit, and says how many bytes they were.
    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> usize {
        let start = self.offset();
        self.rest = self.rest.trim_start_matches(fits);
        self.offset() - start
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn error(&self, cause: ParseCause) -> ParseError {
        ParseError {
            at: self.offset(),
            cause,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        let parsed = parse(&mut Games::default(), text);
        parsed.unwrap_err().to_string()
    }

    #[test]
    fn a_refusal_gives_the_byte_at_fault() {
        assert_eq!(refusal("{1|2"), "expected `}`, at byte 4");
        assert_eq!(refusal("{1,|}"), "expected a value, at byte 3");
        assert_eq!(refusal("1 2"), "more follows a complete value, at byte 2");
        assert_eq!(
            refusal("1^999"),
            "this is more than the limit of 256, at byte 2"
        );
    }
}
