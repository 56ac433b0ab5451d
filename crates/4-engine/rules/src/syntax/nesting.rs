//! Following brackets and CASEs through some tokens, so that the parser never goes too deep.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use crate::error::RuleError;
use crate::limits::MAX_NESTING;
use crate::syntax::words::{is_sign, keyword_of};

/// What is open after the tokens so far. `P` says where a token is.
pub struct Nesting<P> {
    open: Vec<Opener<P>>,
    /// Each sign or NOT in a row is a level too, as in `- - -x`.
    prefixes: usize,
}

/// A `(` or a CASE.
pub struct Opener<P> {
    pair: Pair,
    pub at: P,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pair {
    Brackets,
    CaseAndEnd,
}

impl<P> Nesting<P> {
    pub fn new() -> Self {
        Self {
            open: Vec::new(),
            prefixes: 0,
        }
    }

    /// Takes the next token.
    pub fn add(&mut self, token: &Token, at: P) -> Result<(), RuleError> {
        let keyword = keyword_of(token);
        match (token, keyword) {
            (Token::LParen, _) => self.open(Pair::Brackets, at),
            (Token::RParen, _) => self.close(Pair::Brackets, token)?,
            (_, Keyword::CASE) => self.open(Pair::CaseAndEnd, at),
            (_, Keyword::END) => self.close(Pair::CaseAndEnd, token)?,
            _ => {}
        }

        if is_sign(token) || keyword == Keyword::NOT {
            self.prefixes += 1;
        } else {
            self.prefixes = 0;
        }

        if self.open.len() + self.prefixes > MAX_NESTING {
            return Err(RuleError::TooDeep);
        }
        Ok(())
    }

    /// The innermost of what is still open.
    pub fn unclosed(&self) -> Option<&Opener<P>> {
        self.open.last()
    }

    fn open(&mut self, pair: Pair, at: P) {
        self.open.push(Opener { pair, at });
    }

    fn close(&mut self, pair: Pair, token: &Token) -> Result<(), RuleError> {
        match self.open.pop() {
            Some(opener) if opener.pair == pair => Ok(()),
            _ => Err(RuleError::WrongCloser {
                token: token.to_string(),
            }),
        }
    }
}

impl<P> Opener<P> {
    /// What is wrong if the text ends without closing this opener.
    pub fn error(&self) -> RuleError {
        match self.pair {
            Pair::Brackets => RuleError::UnclosedBracket,
            Pair::CaseAndEnd => RuleError::UnclosedCase,
        }
    }
}
