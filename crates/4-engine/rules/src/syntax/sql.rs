//! SQL on one line, which knows its tokens.
//!
//! An expression keeps this from its one parse, so that it can be joined to others, written out
//! and measured without being read again.

use std::ops::Range;

use endlab_table::{Result, Scalar, Text};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use crate::error::RuleError;
use crate::limits::{MAX_BYTES, MAX_TOKENS};
use crate::syntax::nesting::Nesting;
use crate::syntax::words::{keyword_of, outside_brackets, written};

/// What errors call SQL that endlab has written.
pub const WRITTEN_BY_ENDLAB: &str = "expression";

/// A line of SQL without comments.
#[derive(Clone, Default, Debug)]
pub struct Sql {
    text: String,
    tokens: Vec<Token>,
    /// The bytes of each token within the text.
    spans: Vec<Range<usize>>,
}

/// What a whole expression is.
#[derive(PartialEq, Eq, Debug)]
pub enum Outermost {
    /// One word, in lower case.
    Name(String),
    /// A call of the function of this name, in lower case.
    Call(String),
    Other,
}

/// Reading.
impl Sql {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The keyword that the token at an index is. Past the end there is none.
    pub fn keyword_at(&self, index: usize) -> Keyword {
        self.tokens
            .get(index)
            .map_or(Keyword::NoKeyword, keyword_of)
    }

    /// The word at an index, in lower case, unless it names a function.
    pub fn name_at(&self, index: usize) -> Option<String> {
        let is_called = self.tokens.get(index + 1) == Some(&Token::LParen);

        match &self.tokens[index] {
            Token::Word(word) if !is_called => Some(word.value.to_lowercase()),
            _ => None,
        }
    }

    pub fn has_space_before(&self, index: usize) -> bool {
        index > 0 && self.spans[index - 1].end < self.spans[index].start
    }

    pub fn outermost(&self) -> Outermost {
        let mut is_outside = outside_brackets();
        let outside: Vec<_> = self
            .tokens
            .iter()
            .filter(|token| is_outside(token))
            .collect();

        match outside[..] {
            [Token::Word(word)] => Outermost::Name(word.value.to_lowercase()),
            [Token::Word(word), Token::LParen] => Outermost::Call(word.value.to_lowercase()),
            _ => Outermost::Other,
        }
    }

    /// Refuses SQL that has outgrown what a user may write.
    pub fn check_limits(&self) -> Result<()> {
        if self.text.len() > MAX_BYTES {
            return Err(RuleError::TooLong.into());
        }

        let mut nesting = Nesting::new();
        for (token, span) in self.tokens.iter().zip(&self.spans) {
            if let Err(cause) = nesting.add(token, span) {
                let text = Text::new(WRITTEN_BY_ENDLAB, self.as_str());
                return Err(text.place_of(span.clone()).blame(cause));
            }
        }

        if self.tokens.len() > MAX_TOKENS {
            return Err(RuleError::TooManyTokens.into());
        }
        Ok(())
    }
}

/// Writing. All but `attach` and `space` put a space first, where one belongs.
impl Sql {
    /// Adds a token that touches the one before.
    pub fn attach(&mut self, token: Token) -> &mut Self {
        let start = self.text.len();
        self.text += &written(&token);
        self.spans.push(start..self.text.len());
        self.tokens.push(token);
        self
    }

    pub fn space(&mut self) -> &mut Self {
        self.text.push(' ');
        self
    }

    /// Adds a token. Brackets touch what they enclose.
    pub fn token(&mut self, token: Token) -> &mut Self {
        let follows_opening = matches!(self.tokens.last(), None | Some(Token::LParen));
        if !follows_opening && token != Token::RParen {
            self.space();
        }
        self.attach(token)
    }

    /// Adds a keyword or a name.
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.token(Token::make_keyword(word))
    }

    pub fn literal(&mut self, value: &Scalar) -> &mut Self {
        match value {
            Scalar::Null | Scalar::Bool(_) => self.word(&value.to_sql()),
            Scalar::Int(_) | Scalar::Real(_) => self.token(Token::Number(value.to_sql(), false)),
            Scalar::Text(text) => self.token(Token::SingleQuotedString(text.clone())),
        }
    }

    pub fn append(&mut self, other: &Self) -> &mut Self {
        for (index, token) in other.tokens.iter().cloned().enumerate() {
            if index == 0 {
                self.token(token);
            } else if other.has_space_before(index) {
                self.space().attach(token);
            } else {
                self.attach(token);
            }
        }
        self
    }

    pub fn bracketed(&mut self, inner: &Self) -> &mut Self {
        self.token(Token::LParen)
            .append(inner)
            .attach(Token::RParen)
    }

    /// Adds `name(inner)`.
    pub fn call(&mut self, name: &str, inner: &Self) -> &mut Self {
        self.word(name).attach(Token::LParen);
        self.append(inner).attach(Token::RParen)
    }

    /// Adds a comma, unless this is the start of a list.
    pub fn next_item(&mut self) -> &mut Self {
        if !self.tokens.is_empty() {
            self.attach(Token::Comma);
        }
        self
    }
}
