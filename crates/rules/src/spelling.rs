//! Spellings that endlab's parser reads and DuckDB's does not, or reads otherwise.
//!
//! The SQL that endlab prints is free of them. A text that has one is either taken and respelled, or refused with the
//! spelling to use: see [`Spelling`].

use endlab_table::{Error, Result, Text};
use sqlparser::ast::{BinaryOperator, CastKind, Expr};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan, Whitespace};

use crate::characters;
use crate::syntax::{Parsed, bytes, one_line, tokens_and_spaces, written};
use crate::tree::{WholeLiteral, descendants, operands, span_of, tested, with_stack};
use crate::typed::Width;

/// What becomes of a text that DuckDB would not run as it is written, such as `wk!=-1`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Spelling {
    /// It is taken, and its SQL is respelled. A stored pipeline must keep running.
    #[default]
    Lenient,
    /// It is refused if it stands alone, as a flag's value does. A piece of a pipeline file is still taken.
    Strict,
}

impl Spelling {
    pub(crate) fn refuses_in(self, text: &Text) -> bool {
        let place = text.place();
        self == Self::Strict && place.span.len() == place.source.text.len()
    }
}

/// Text to put around some tokens, so that DuckDB reads them as endlab does.
struct Respelling {
    first: usize,
    last: usize,
    before: &'static str,
    after: &'static str,
    /// What DuckDB does without it.
    reason: &'static str,
}

/// A text on one line and without comments, as DuckDB takes it.
pub fn duckdb_sql(parsed: &Parsed) -> String {
    respelled(parsed, respellings(parsed))
}

/// As [`duckdb_sql`], with a cast on each folded literal that DuckDB would narrow to the type that it meets:
/// `sign(wk) * -128` has 8 bits, and `sign(wk) * -128::INT` has 32. Gives nothing if there is no such literal.
pub fn with_wide_literals(parsed: &Parsed) -> Option<String> {
    let mut casts: Vec<_> = descendants(&parsed.tree)
        .filter_map(|expr| widening(parsed, expr))
        .collect();
    casts.dedup_by_key(|cast| cast.first);
    if casts.is_empty() {
        return None;
    }

    casts.extend(respellings(parsed));
    Some(respelled(parsed, casts))
}

fn widening(parsed: &Parsed, expr: &Expr) -> Option<Respelling> {
    if matches!(expr, Expr::Value(_) | Expr::Nested(_)) {
        return None;
    }
    let literal = WholeLiteral::of(expr)?;

    // `-100` plainly is a small literal. `-128` and `-(100)` do not look like one.
    let is_plain =
        matches!(expr, Expr::UnaryOp { expr: operand, .. } if matches!(**operand, Expr::Value(_)));
    let width_of_digits = Width::of_literal(literal.value.abs());
    if is_plain && Width::of_literal(literal.value) == width_of_digits {
        return None;
    }

    let digits = token_at(parsed, literal.digits);
    let after = if width_of_digits == Width::Big {
        "::BIGINT"
    } else {
        "::INT"
    };
    Some(Respelling {
        first: digits,
        last: digits,
        before: "",
        after,
        reason: "DuckDB narrows this literal",
    })
}

fn respelled(parsed: &Parsed, respellings: Vec<Respelling>) -> String {
    let mut tokens = parsed.tokens.clone();

    for Respelling {
        first,
        last,
        before,
        after,
        ..
    } in respellings
    {
        if !before.is_empty() {
            tokens[first].token =
                Token::make_word(&format!("{before}{}", written(&tokens[first].token)), None);
        }
        tokens[last].token =
            Token::make_word(&format!("{}{after}", written(&tokens[last].token)), None);
    }
    one_line(&tokens)
}

fn respellings(parsed: &Parsed) -> Vec<Respelling> {
    let long_decimals = parsed
        .tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| is_long_decimal(&token.token));
    let exponents = long_decimals.map(|(place, _)| Respelling {
        first: place,
        last: place,
        before: "",
        after: "e0",
        reason: "DuckDB rounds a decimal of so many digits in another way",
    });

    let brackets = descendants(&parsed.tree)
        .filter_map(operand_needing_brackets)
        .map(|operand| Respelling {
            first: first_token(parsed, operand),
            last: last_token(parsed, operand),
            before: "(",
            after: ")",
            reason: "DuckDB needs brackets around this condition",
        });
    exponents.chain(brackets).collect()
}

/// DuckDB reads a decimal exactly, and then divides by a power of ten. That gives the nearest fraction only while a
/// fraction holds all the digits.
fn is_long_decimal(token: &Token) -> bool {
    let Token::Number(digits, _) = token else {
        return false;
    };
    let count = digits
        .trim_start_matches('0')
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();

    digits.contains('.') && !digits.contains(['e', 'E']) && count > f64::DIGITS as usize
}

/// sqlparser lets any operator follow `x IS NULL` or `x IN (…)`. DuckDB takes no IN or BETWEEN after the first, and
/// no arithmetic after the second.
fn operand_needing_brackets(expr: &Expr) -> Option<&Expr> {
    use BinaryOperator::{DuckIntegerDivide, Minus, Modulo, Multiply, Plus};

    match expr {
        Expr::InList { expr: subject, .. } | Expr::Between { expr: subject, .. } => {
            let mut start = without_casts(subject);
            while let Expr::BinaryOp { left, .. } = start {
                start = without_casts(left);
            }
            tested(start).map(|_| start)
        }
        Expr::BinaryOp {
            left,
            op: Plus | Minus | Multiply | DuckIntegerDivide | Modulo,
            ..
        } => Some(without_casts(left)).filter(|start| matches!(start, Expr::InList { .. })),
        _ => None,
    }
}

fn without_casts(mut expr: &Expr) -> &Expr {
    while let Expr::Cast {
        kind: CastKind::DoubleColon,
        expr: operand,
        ..
    } = expr
    {
        expr = operand;
    }
    expr
}

fn token_at(parsed: &Parsed, span: Span) -> usize {
    parsed
        .tokens
        .partition_point(|token| token.span.start < span.start)
}

/// The tree has places only for names, literals and CASEs, so the other tokens are counted from those.
fn first_token(parsed: &Parsed, expr: &Expr) -> usize {
    let tokens_before_operand = match expr {
        Expr::Identifier(_) | Expr::Value(_) | Expr::Function(_) | Expr::Case { .. } => {
            return token_at(parsed, span_of(expr));
        }
        Expr::Cast {
            kind: CastKind::Cast,
            ..
        } => 2,
        Expr::Nested(_) | Expr::UnaryOp { .. } => 1,
        _ => 0,
    };

    with_stack(|| first_token(parsed, operands(expr)[0])) - tokens_before_operand
}

fn last_token(parsed: &Parsed, expr: &Expr) -> usize {
    let Some(&operand) = operands(expr).last() else {
        return token_at(parsed, span_of(expr));
    };
    let end = with_stack(|| last_token(parsed, operand));

    let is_at = |place: usize, keyword| matches!(&parsed.tokens[place].token, Token::Word(word) if word.keyword == keyword);
    let tokens_after_operand = match expr {
        Expr::UnaryOp { .. } | Expr::BinaryOp { .. } | Expr::Between { .. } => 0,
        Expr::Cast {
            kind: CastKind::Cast,
            ..
        } => 3,
        Expr::Cast { .. } => 2,
        _ if tested(expr).is_some() => 2 + usize::from(is_at(end + 2, Keyword::NOT)),
        _ => 1,
    };
    end + tokens_after_operand
}

/// Refuses a checked text unless DuckDB runs it, just as it is written, with the same value.
pub fn check_as_written(text: &Text, parsed: &Parsed) -> Result<()> {
    let at = |span, error: Error| error.at(text.place_of(bytes(text, span)));

    if let Some(Respelling {
        first,
        last,
        before,
        after,
        reason,
    }) = respellings(parsed).into_iter().next()
    {
        let span = parsed.tokens[first].span.union(&parsed.tokens[last].span);
        return Err(at(
            span,
            Error::bad_input(reason).help(format!("write {before}…{after}")),
        ));
    }

    let tokens = tokens_and_spaces(text)?;
    for token in &tokens {
        check_comment(&token.token).map_err(|error| at(token.span, error))?;
    }

    let lines: Vec<Vec<char>> = text
        .as_str()
        .split_inclusive('\n')
        .map(|line| line.chars().collect())
        .collect();
    for [left, right] in tokens.array_windows() {
        let first_character =
            lines[left.span.start.line as usize - 1][left.span.start.column as usize - 1];
        check_touching(first_character, &left.token, &right.token)
            .map_err(|error| at(left.span, error))?;
    }

    check_spaces(text, &tokens)
}

/// `<>` and `!=` are the same token, so it takes the `first_character` to tell them apart.
fn check_touching(first_character: char, left: &Token, right: &Token) -> Result<()> {
    use Whitespace::{MultiLineComment, SingleLineComment};

    let operator = match (left, right) {
        (Token::Mod, Token::Minus | Token::Plus) => "%",
        (Token::Neq, Token::Minus | Token::Plus) if first_character == '!' => "!=",
        (Token::DoubleColon, Token::Whitespace(MultiLineComment(_) | SingleLineComment { .. })) => {
            return Err(
                Error::bad_input("DuckDB takes no comment straight after `::`")
                    .help("add a space before it"),
            );
        }
        _ => return Ok(()),
    };

    let error = Error::bad_input(format!("DuckDB reads `{operator}{right}` as one operator"));
    Err(error.help(format!("add a space: `{operator} {right}`")))
}

fn check_comment(token: &Token) -> Result<()> {
    match token {
        Token::Whitespace(Whitespace::MultiLineComment(comment))
            if comment.contains("/*") || comment.ends_with('/') =>
        {
            Err(
                Error::bad_input("DuckDB reads a `/*` within this comment as the start of another")
                    .help("write `/ *` within a comment"),
            )
        }
        Token::Whitespace(Whitespace::SingleLineComment { comment, .. })
            if comment.trim_end().contains('\r') =>
        {
            Err(
                Error::bad_input("DuckDB ends this comment at the carriage return within it")
                    .help("end the line with a line feed"),
            )
        }
        _ => Ok(()),
    }
}

/// DuckDB replaces most Unicode spaces before it parses. That step misses one at the very end, and knows nothing of
/// `/* */`, so a quote within such a comment stops it.
fn check_spaces(text: &Text, tokens: &[TokenWithSpan]) -> Result<()> {
    let is_block_comment = |token: &TokenWithSpan| {
        matches!(
            token.token,
            Token::Whitespace(Whitespace::MultiLineComment(_))
        )
    };
    let has_block_comment = tokens.iter().any(is_block_comment);
    let is_between_tokens = |location: Location| {
        let found = tokens.binary_search_by_key(&location, |token| token.span.start);
        found.is_ok_and(|place| tokens[place].token == Token::Whitespace(Whitespace::Space))
    };

    let mut location = Location::new(1, 1);
    for (start, character) in text.as_str().char_indices() {
        let end = start + character.len_utf8();
        let is_replaced = matches!(
            character,
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}'
        ) && !has_block_comment
            && end < text.as_str().len();

        if character.is_whitespace()
            && !character.is_ascii_whitespace()
            && !is_replaced
            && is_between_tokens(location)
        {
            return Err(characters::refusal(character).at(text.place_of(start..end)));
        }
        location = match character {
            '\n' => Location::new(location.line + 1, 1),
            _ => Location::new(location.line, location.column + 1),
        };
    }
    Ok(())
}
