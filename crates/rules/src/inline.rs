//! An expression with its features written out, so that it stands by itself.

use endlab_table::{Error, Kind, Result, Text};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use crate::syntax::{MAX_BYTES, one_line, tokens};
use crate::{Expression, Scope};

/// The name at a place among tokens, unless it is a function's.
fn name_at(tokens: &[TokenWithSpan], place: usize) -> Option<String> {
    let is_called = tokens
        .get(place + 1)
        .is_some_and(|next| next.token == Token::LParen);
    match &tokens[place].token {
        Token::Word(word) if !is_called => Some(word.value.to_lowercase()),
        _ => None,
    }
}

impl Scope {
    /// The SQL of an expression, in the table's own columns.
    pub fn inlined(&self, expression: &Expression) -> Result<String> {
        let (mut tokens, mut length) = (tokens(&Text::new("expression", &expression.sql))?, 0);
        for place in 0..tokens.len() {
            if let Some(feature) =
                name_at(&tokens, place).and_then(|name| self.checked_feature(&name))
            {
                let inner = self.inlined(feature)?;
                length += inner.len();
                if length > MAX_BYTES {
                    let limit = MAX_BYTES >> 20;
                    return Err(Error::bad_input(format!(
                        "written out, the features pass the limit of {limit} MiB"
                    )));
                }

                // A feature has 32 bits, whatever it is made of.
                let cast = if feature.is_narrow { "::INT" } else { "" };
                tokens[place].token = Token::make_word(&format!("({inner}){cast}"), None);
            }
        }
        Ok(one_line(&tokens))
    }

    /// The conditions in SQL that has no features: its comparisons, and the truths that it tests and does not add up.
    pub fn conditions_in(&self, sql: &str) -> Result<usize> {
        let tokens = tokens(&Text::new("expression", sql))?;
        let is_truth = |name: String| {
            self.columns
                .iter()
                .any(|column| column.name == name && column.kind == Kind::Bool)
        };
        let is_cast = |place: usize| {
            tokens[place + 1..]
                .iter()
                .find(|next| next.token != Token::RParen)
                .is_some_and(|next| next.token == Token::DoubleColon)
        };
        let count = |(place, TokenWithSpan { token, .. }): (usize, &TokenWithSpan)| match token {
            Token::Eq
            | Token::DoubleEq
            | Token::Neq
            | Token::Lt
            | Token::Gt
            | Token::LtEq
            | Token::GtEq => 1,
            Token::Word(word) if word.keyword == Keyword::BETWEEN => 2,
            Token::Word(word) if word.keyword == Keyword::IS => 1,
            Token::Word(word) if word.keyword == Keyword::IN => {
                1 + commas_in_list(&tokens[place + 1..])
            }
            _ => usize::from(name_at(&tokens, place).is_some_and(is_truth) && !is_cast(place)),
        };
        Ok(tokens.iter().enumerate().map(count).sum::<usize>() + arms_that_compare(&tokens))
    }
}

fn keyword(token: Option<&TokenWithSpan>) -> Keyword {
    if let Some(Token::Word(word)) = token.map(|token| &token.token) {
        word.keyword
    } else {
        Keyword::NoKeyword
    }
}

/// The arms of each `CASE x WHEN …`, which compare without a sign.
fn arms_that_compare(tokens: &[TokenWithSpan]) -> usize {
    let (mut open, mut arms) = (Vec::new(), 0);
    for place in 0..tokens.len() {
        match keyword(tokens.get(place)) {
            Keyword::CASE => open.push(keyword(tokens.get(place + 1)) != Keyword::WHEN),
            Keyword::END => _ = open.pop(),
            Keyword::WHEN => arms += usize::from(open.last() == Some(&true)),
            _ => {}
        }
    }
    arms
}

/// The commas directly within the bracket that opens here.
fn commas_in_list(tokens: &[TokenWithSpan]) -> usize {
    let depths = tokens.iter().scan(0, |depth, TokenWithSpan { token, .. }| {
        *depth += i32::from(*token == Token::LParen) - i32::from(*token == Token::RParen);
        (*depth > 0).then_some((*depth, token))
    });
    depths
        .filter(|&(depth, token)| depth == 1 && *token == Token::Comma)
        .count()
}

/// The rules in a list: the WHENs of an outermost CASE, or else the sides of the outermost ORs.
pub fn rules_in(sql: &str) -> Result<usize> {
    let (tokens, mut depth, mut found) = (tokens(&Text::new("expression", sql))?, 0, Vec::new());
    for (place, token) in tokens.iter().enumerate() {
        match (&token.token, keyword(Some(token))) {
            (Token::LParen, _) | (_, Keyword::CASE) => depth += 1,
            (Token::RParen, _) | (_, Keyword::END) => depth -= 1,
            (_, Keyword::WHEN) => found.push((
                depth,
                false,
                keyword(tokens.get(place + 1)) != Keyword::FALSE,
            )),
            (_, Keyword::OR) => found.push((depth, true, true)),
            (_, Keyword::AND | Keyword::NOT) => found.push((depth, true, false)),
            _ => {}
        }
    }
    // A WHEN goes before the operators within its arms.
    let Some(outermost) = found
        .iter()
        .map(|&(depth, is_operator, _)| (depth, is_operator))
        .min()
    else {
        return Ok(1);
    };
    Ok(usize::from(outermost.1)
        + found
            .iter()
            .filter(|&&(depth, is_operator, counts)| (depth, is_operator) == outermost && counts)
            .count())
}
