//! An expression with its features written out, so that it stands by itself.

use endlab_table::Result;
use sqlparser::tokenizer::Token;

use crate::checking::expression::Expression;
use crate::checking::features::Features;
use crate::error::RuleError;
use crate::limits::MAX_BYTES;
use crate::syntax::sql::Sql;
use crate::syntax::tree::with_stack;

/// Replaces each feature in checked SQL by its own, in brackets.
pub fn inline(sql: &Sql, features: &Features) -> Result<Sql> {
    let mut inliner = Inliner {
        features,
        output: Sql::default(),
    };
    inliner.write(sql, MAX_BYTES)?;
    Ok(inliner.output)
}

struct Inliner<'a> {
    features: &'a Features,
    output: Sql,
}

impl Inliner<'_> {
    /// Writes SQL with its features written out, in at most `room` bytes for them. Without that
    /// limit, a chain of features that each name the next twice would fill the memory.
    fn write(&mut self, sql: &Sql, mut room: usize) -> Result<(), RuleError> {
        for (index, token) in sql.tokens().iter().enumerate() {
            let feature = sql
                .name_at(index)
                .and_then(|name| self.features.checked(&name));
            let first_token = match feature {
                Some(_) => Token::LParen,
                None => token.clone(),
            };

            if sql.has_space_before(index) {
                self.output.token(first_token);
            } else {
                self.output.attach(first_token);
            }

            if let Some(feature) = feature {
                room -= self.finish_feature(feature, room)?;
            }
        }
        Ok(())
    }

    /// Writes what follows a feature's opening bracket, and gives the bytes within the brackets.
    fn finish_feature(&mut self, feature: &Expression, room: usize) -> Result<usize, RuleError> {
        let start = self.output.as_str().len();
        with_stack(|| self.write(&feature.written, room))?;

        let length = self.output.as_str().len() - start;
        if length > room {
            return Err(RuleError::FeaturesTooLong);
        }
        self.output.attach(Token::RParen);

        // A feature has 32 bits, whatever it is made of.
        if feature.is_narrow {
            self.output.attach(Token::DoubleColon);
            self.output.attach(Token::make_keyword("INT"));
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{expression, scope, scope_with};

    #[test]
    fn a_feature_is_bracketed_and_a_function_of_its_name_is_left() {
        let mut scope = scope_with(&["abs = wk - bk", "side = sign(abs)"]);
        let checked = expression(&mut scope, "abs(abs)*side");

        let inlined = scope.inlined(&checked).unwrap();

        assert_eq!(inlined, "abs((wk - bk))*(sign((wk - bk)))::INT");
    }

    #[test]
    fn features_that_double_are_stopped_at_the_limit() {
        let mut scope = scope();
        scope.define(&"f0".into(), &"flag".into()).unwrap();
        for level in 0..40 {
            let name = format!("f{}", level + 1);
            let sql = format!("f{level} AND f{level}");
            scope
                .define(&name.as_str().into(), &sql.as_str().into())
                .unwrap();
        }
        let checked = expression(&mut scope, "f40");

        let error = scope.inlined(&checked).unwrap_err();

        assert!(matches!(error.cause(), Some(RuleError::FeaturesTooLong)));
    }
}
