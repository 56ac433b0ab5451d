//! Which rule of a list decides a row.

use endlab_table::Scalar;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use crate::syntax::sql::Sql;
use crate::syntax::words::keyword_of;

/// A `CASE` with the number of each arm in place of its value.
pub struct NumberedArms {
    /// SQL that gives 1 for the first arm, and one more than `count` where none fits.
    pub sql: String,
    /// How many arms there are.
    pub count: usize,
    /// Each arm as it was written, and then the `ELSE` if there is one.
    pub lines: Vec<String>,
}

/// There are none unless the whole expression is one `CASE`.
pub fn number_arms(sql: &Sql) -> Option<NumberedArms> {
    let tokens = sql.tokens();
    let mut numbered = Sql::default();
    let mut lines: Vec<Sql> = Vec::new();
    let mut count = 0;
    let mut depth = 0;
    let mut is_in_value = false;

    for (index, token) in tokens.iter().enumerate() {
        let keyword = keyword_of(token);
        depth += i32::from(keyword == Keyword::CASE) - i32::from(keyword == Keyword::END);
        if (depth == 0) != (index == tokens.len() - 1) || index == 0 && depth == 0 {
            return None;
        }

        if depth == 1 && matches!(keyword, Keyword::WHEN | Keyword::ELSE) {
            lines.push(Sql::default());
        }
        if let Some(line) = lines.last_mut().filter(|_| depth > 0) {
            copy(line, token, sql.has_space_before(index));
        }

        match (keyword, depth) {
            (Keyword::WHEN, 1) => is_in_value = false,
            (Keyword::THEN, 1) => {
                count += 1;
                numbered.word("THEN").literal(&Scalar::Int(count));
                is_in_value = true;
            }
            _ => {}
        }
        if !is_in_value {
            copy(&mut numbered, token, sql.has_space_before(index));
        }
    }

    numbered
        .word("ELSE")
        .literal(&Scalar::Int(count + 1))
        .word("END");
    Some(NumberedArms {
        sql: numbered.as_str().to_owned(),
        count: count as usize,
        lines: lines
            .iter()
            .map(|line| line.as_str().trim().to_owned())
            .collect(),
    })
}

fn copy(sql: &mut Sql, token: &Token, has_space_before: bool) {
    if has_space_before || keyword_of(token) == Keyword::WHEN {
        sql.space();
    }
    sql.attach(token.clone());
}

#[cfg(test)]
mod tests {
    use crate::Scope;

    fn numbered(sql: &str) -> Option<String> {
        let mut scope = Scope::new(&[], &[]);
        let expression = scope.expression(&sql.into()).unwrap();
        scope.numbered_arms(&expression).map(|arms| arms.sql)
    }

    #[test]
    fn only_the_arms_of_an_outermost_case_are_numbered() {
        let list =
            "CASE WHEN CASE WHEN true THEN 5 END = 5 THEN 'a' WHEN false THEN 'b' ELSE 'c' END";
        let expected =
            "CASE WHEN CASE WHEN true THEN 5 END = 5 THEN 1 WHEN false THEN 2 ELSE 3 END";

        assert_eq!(numbered(list).unwrap(), expected);
        assert_eq!(
            numbered("CASE WHEN true THEN 1 END + CASE WHEN true THEN 1 END"),
            None
        );
        assert_eq!(numbered("true"), None);
    }
}
