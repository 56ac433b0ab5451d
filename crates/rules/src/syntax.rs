//! From a rule's text to sqlparser's tree. Only the language's own tokens reach the parser, which keeps the rest of
//! SQL out and gives each refusal a place.

use std::ops::Range;

use endlab_table::{Error, Result, Text};
use sqlparser::ast::{Expr, Value};
use sqlparser::dialect::DuckDbDialect;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan, Tokenizer};

use crate::characters;
use crate::dialect::RuleDialect;

/// The longest rule, in bytes.
pub const MAX_BYTES: usize = 1 << 20;
/// The most words, numbers and signs in a rule.
pub const MAX_TOKENS: usize = 100_000;
/// How deep brackets, calls and CASEs may nest.
pub const MAX_NESTING: usize = 200;

const KEYWORDS: [Keyword; 19] = {
    use Keyword::*;
    [
        AND, OR, NOT, IN, BETWEEN, IS, NULL, TRUE, FALSE, CASE, WHEN, THEN, ELSE, END, CAST, AS,
        INT, INTEGER, BIGINT,
    ]
};

/// A level of nesting costs the parser a level for the bracket and one for each operator that binds tighter.
const MAX_PARSER_LEVELS: usize = 4 * MAX_NESTING;

/// sqlparser recurses without looking at the stack. These bound what it takes, unoptimised, with room to spare: to
/// start, for a level of parsing, and to drop a level of a tree. Neither has more levels than the text has tokens.
const STACK_TO_START: usize = 256 << 10;
const STACK_TO_PARSE_LEVEL: usize = 128 << 10;
const STACK_TO_DROP_LEVEL: usize = 256;

/// A text's tree, and the tokens that it was made of.
pub struct Parsed {
    pub tree: Expr,
    pub tokens: Vec<TokenWithSpan>,
}

impl Drop for Parsed {
    fn drop(&mut self) {
        let tree = std::mem::replace(&mut self.tree, Expr::value(Value::Null));
        let stack = STACK_TO_START + self.tokens.len() * STACK_TO_DROP_LEVEL;

        stacker::maybe_grow(stack, stack, || drop(tree));
    }
}

pub fn parse(text: &Text) -> Result<Parsed> {
    let tokens = tokens(text)?;

    // The parser drops what it has built when it meets an error.
    let levels = tokens.len().min(MAX_PARSER_LEVELS);
    let stack = STACK_TO_START + levels * STACK_TO_PARSE_LEVEL + tokens.len() * STACK_TO_DROP_LEVEL;
    let tree = stacker::maybe_grow(stack, stack, || tree_of(text, tokens.clone()))?;

    Ok(Parsed { tree, tokens })
}

fn tree_of(text: &Text, tokens: Vec<TokenWithSpan>) -> Result<Expr> {
    let at = |span, error: Error| error.at(text.place_of(bytes(text, span)));
    let last = tokens
        .last()
        .map(|token| token.span)
        .ok_or_else(|| text.error("the expression is empty"))?;

    let mut parser = Parser::new(&RuleDialect)
        .with_recursion_limit(MAX_PARSER_LEVELS)
        .with_tokens_with_locations(tokens);
    let tree = parser.parse_expr().map_err(|error| match error {
        ParserError::RecursionLimitExceeded => at(last, too_deep()),
        ParserError::ParserError(message) | ParserError::TokenizerError(message) => {
            let (message, location) = split_location(&message);
            let span = location.map_or(last, |start| Span::new(start, start));
            at(
                span,
                Error::bad_input(
                    message
                        .replace("Expected:", "expected")
                        .replace("found: EOF", "but the text ends")
                        .replace("found:", "but found"),
                ),
            )
        }
    })?;
    match parser.peek_token() {
        TokenWithSpan {
            token: Token::EOF, ..
        } => Ok(tree),
        TokenWithSpan { token, span } => {
            let error = Error::bad_input(format!("`{token}` follows a complete expression"));
            Err(at(
                span,
                error.help("remove it, or join it on with an operator such as AND"),
            ))
        }
    }
}

fn too_deep() -> Error {
    Error::bad_input(format!(
        "the expression nests deeper than the limit of {MAX_NESTING} levels"
    ))
}

/// Every token, spaces and comments too, unchecked.
pub fn tokens_and_spaces(text: &Text) -> Result<Vec<TokenWithSpan>> {
    if text.as_str().len() > MAX_BYTES {
        return Err(Error::bad_input(format!(
            "the expression is longer than the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }

    Tokenizer::new(&DuckDbDialect, text.as_str())
        .tokenize_with_location()
        .map_err(|error| {
            let place = bytes(text, Span::new(error.location, error.location));

            // A text that a straight quote opens and a curly one closes never ends.
            let curly_quote = text
                .as_str()
                .char_indices()
                .find(|(_, letter)| matches!(letter, '‘' | '’' | '“' | '”'));
            match curly_quote {
                Some((start, quote)) => {
                    characters::refusal(quote).at(text.place_of(start..start + quote.len_utf8()))
                }
                None => Error::bad_input(error.message.to_lowercase()).at(text.place_of(place)),
            }
        })
}

/// The words, numbers and signs of a text, which are all of the language and within its limits.
pub fn tokens(text: &Text) -> Result<Vec<TokenWithSpan>> {
    let at = |span, error: Error| error.at(text.place_of(bytes(text, span)));
    let mut tokens = tokens_and_spaces(text)?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    while tokens
        .last()
        .is_some_and(|token| token.token == Token::SemiColon)
    {
        tokens.pop();
    }
    let (mut open, mut signs) = (Vec::new(), 0);
    for TokenWithSpan { token, span } in &mut tokens {
        if matches!(token, Token::Word(word) if word.keyword == Keyword::DISTINCT) {
            let help = "write (a <> b OR (a IS NULL) <> (b IS NULL)) IS TRUE";
            return Err(at(
                *span,
                Error::bad_input("DISTINCT is not part of the rule language").help(help),
            ));
        }
        if let Token::Word(word) = token
            && !KEYWORDS.contains(&word.keyword)
        {
            word.keyword = Keyword::NoKeyword;
        }
        let keyword = if let Token::Word(word) = token {
            word.keyword
        } else {
            Keyword::NoKeyword
        };
        match (&*token, keyword) {
            (Token::LParen, _) | (_, Keyword::CASE) => open.push((*span, keyword == Keyword::CASE)),
            (Token::RParen, _) | (_, Keyword::END)
                if open.pop().map(|(_, is_case)| is_case) != Some(keyword == Keyword::END) =>
            {
                return Err(at(
                    *span,
                    Error::bad_input(format!("`{token}` does not close what was opened last")),
                ));
            }
            _ => check_token(token).map_err(|error| at(*span, error))?,
        }
        signs = if matches!(token, Token::Minus | Token::Plus) || keyword == Keyword::NOT {
            signs + 1
        } else {
            0
        };
        if open.len() + signs > MAX_NESTING {
            return Err(at(*span, too_deep()));
        }
    }
    if let Some((span, is_case)) = open.pop() {
        return Err(at(
            span,
            Error::bad_input(if is_case {
                "this CASE has no END"
            } else {
                "this bracket is never closed"
            }),
        ));
    }
    if tokens.len() > MAX_TOKENS {
        return Err(Error::bad_input(format!(
            "the expression has more than the limit of {MAX_TOKENS} words and signs"
        )));
    }
    Ok(tokens)
}

fn check_token(token: &Token) -> Result<()> {
    use Token::*;

    let stray = match token {
        Word(word) => characters::stray_in(&word.value),
        Char(character) if !character.is_ascii_graphic() => Some(*character),
        _ => None,
    };
    if let Some(stray) = stray {
        return Err(characters::refusal(stray));
    }

    let help = match token {
        Word(word) if word.quote_style.is_none_or(|quote| quote == '"') => return Ok(()),
        Number(_, false) | SingleQuotedString(_) | Comma | LParen | RParen | DoubleColon => {
            return Ok(());
        }
        Plus | Minus | Mul | DuckIntDiv | Mod | Eq | DoubleEq | Neq | Lt | Gt | LtEq | GtEq => {
            return Ok(());
        }
        Div => "write `//`, which divides whole numbers and rounds towards zero",
        Ampersand | Overlap => "write AND",
        Pipe | StringConcat => "write OR",
        ExclamationMark => "write NOT",
        SemiColon => "a rule is one expression",
        _ => {
            "rules have + - * // %, comparisons, AND, OR, NOT, IN, BETWEEN, IS NULL, CASE, ::INT and functions"
        }
    };
    Err(Error::bad_input(format!("`{token}` is not part of the rule language")).help(help))
}

/// Whether DuckDB may misread two tokens that touch. `%-` and `!=-` are one operator to it, and in DuckDB 1 the
/// division in `//-` binds more loosely than `+`.
pub fn would_fuse(left: &Token, right: &Token) -> bool {
    matches!(left, Token::Mod | Token::Neq | Token::DuckIntDiv)
        && matches!(right, Token::Minus | Token::Plus)
}

/// A token as SQL writes it.
pub fn written(token: &Token) -> String {
    match token {
        Token::SingleQuotedString(text) => format!("'{}'", text.replace('\'', "''")),
        other => other.to_string(),
    }
}

/// Tokens that touched still touch, unless they would fuse.
pub fn one_line(tokens: &[TokenWithSpan]) -> String {
    let mut sql = String::new();
    for (index, TokenWithSpan { token, span }) in tokens.iter().enumerate() {
        if let Some(before) = index.checked_sub(1).map(|before| &tokens[before]) {
            let bracketed = before.token == Token::LParen || *token == Token::RParen;
            if before.span.end != span.start && !bracketed || would_fuse(&before.token, token) {
                sql.push(' ');
            }
        }
        sql += &written(token);
    }
    sql
}

/// sqlparser gives a place only as the end of its message.
fn split_location(message: &str) -> (&str, Option<Location>) {
    let split = || {
        let (message, location) = message.rsplit_once(" at Line: ")?;
        let (line, column) = location.split_once(", Column: ")?;
        Some((
            message,
            Some(Location::new(line.parse().ok()?, column.parse().ok()?)),
        ))
    };
    split().unwrap_or((message, None))
}

/// The bytes of a span of lines and columns; at least one character.
pub fn bytes(text: &Text, span: Span) -> Range<usize> {
    let text = text.as_str();
    if span.start.line == 0 {
        return 0..text.len();
    }
    let offset = |location: Location| {
        let line: usize = text
            .split_inclusive('\n')
            .take(location.line as usize - 1)
            .map(str::len)
            .sum();
        text[line..]
            .char_indices()
            .nth(location.column as usize - 1)
            .map_or(text.len(), |(column, _)| line + column)
    };
    let start = offset(span.start);
    start..offset(span.end).max(start + text[start..].chars().next().map_or(0, char::len_utf8))
}
