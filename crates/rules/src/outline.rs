//! The outermost parts of a text: the items of a list, and the name or call that a whole expression is.

use endlab_table::{Result, Text};
use sqlparser::tokenizer::{Token, TokenWithSpan};

use crate::syntax::{bytes, tokens};
use crate::{Expression, Scope};

/// What a whole expression is, once features are looked through.
#[derive(PartialEq, Eq, Debug)]
pub enum Outline {
    /// The column of this name.
    Column(String),
    /// A call of the function of this name.
    Call(String),
    /// Anything else.
    Other,
}

/// The expressions of a list with commas. A comma within brackets or quotes divides nothing.
pub fn split_list(text: &Text) -> Result<Vec<Text>> {
    let tokens = tokens(text)?;
    let commas = outside_brackets(&tokens).filter(|token| token.token == Token::Comma);
    let mut ends: Vec<_> = commas.map(|comma| bytes(text, comma.span).start).collect();
    if ends.is_empty() {
        return Ok(vec![text.clone()]);
    }
    ends.push(text.as_str().len());

    let mut items = Vec::new();
    let mut start = 0;
    for end in ends {
        items.push(Text::written_at(
            text.place_of(start..end),
            &text.as_str()[start..end],
        ));
        start = end + 1;
    }
    Ok(items)
}

/// The tokens that no brackets enclose, with the opening bracket standing for each pair.
fn outside_brackets(tokens: &[TokenWithSpan]) -> impl Iterator<Item = &TokenWithSpan> {
    let mut depth = 0;
    tokens.iter().filter(move |token| {
        let is_outside = depth == 0;
        match token.token {
            Token::LParen => depth += 1,
            Token::RParen => depth -= 1,
            _ => {}
        }
        is_outside
    })
}

impl Scope {
    /// What an expression of this scope is at its outermost.
    pub fn outline(&self, expression: &Expression) -> Outline {
        let Ok(tokens) = tokens(&Text::new("", &expression.sql)) else {
            return Outline::Other;
        };
        let outermost: Vec<_> = outside_brackets(&tokens)
            .map(|token| &token.token)
            .collect();

        match outermost[..] {
            [Token::Word(name)] => {
                let name = name.value.to_lowercase();
                self.checked_feature(&name)
                    .map_or(Outline::Column(name), |feature| self.outline(feature))
            }
            [Token::Word(name), Token::LParen] => Outline::Call(name.value.to_lowercase()),
            _ => Outline::Other,
        }
    }
}
