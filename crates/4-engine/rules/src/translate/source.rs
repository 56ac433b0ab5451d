//! The whole source file of a list.

use endlab_table::{Column, Kind};

use super::decision_list::{Comparison, DecisionList, Fallback, Term, Verdicts};
use super::helpers::{formula_of, with_helpers};
use super::language::{Language, OPERATORS, Signature, Type, Visibility};
use super::nodes::Calculation;
use crate::checking::expression::Expression;
use crate::scope::Scope;

/// The name of the function for the rule that a list repairs.
const REPAIRED_FUNCTION: &str = "rule_to_repair";

impl Scope {
    /// A source file whose one public function, of this `name`, gives the verdict of a list on a
    /// row. The list's expressions must be of this scope.
    pub fn translate(&self, list: &DecisionList, name: &str, language: Language) -> String {
        let file = SourceFile {
            name,
            scope: self,
            list,
            language,
        };
        file.text()
    }
}

struct SourceFile<'a> {
    name: &'a str,
    scope: &'a Scope,
    list: &'a DecisionList<'a>,
    language: Language,
}

impl SourceFile<'_> {
    fn text(&self) -> String {
        let mut definitions = Vec::new();
        for term in &self.list.terms {
            if let Some(name) = term.function {
                definitions.push(self.function_of(name, term.expression));
            }
        }
        if let Fallback::RepairedRule(rule) = self.list.fallback {
            definitions.push(self.function_of(REPAIRED_FUNCTION, rule));
        }
        if let Verdicts::Outcomes(outcomes) = self.list.verdicts {
            definitions.push(self.language.outcome_type(outcomes));
        }
        definitions.push(self.comment() + &self.main_function());

        // A blank line parts the definitions from the helpers, if there are any.
        let code = with_helpers(format!("\n{}", definitions.join("\n\n")), self.language);
        code.trim_start().to_owned()
    }

    /// A private function of an expression's columns, which takes and gives truths as 1 or 0.
    fn function_of(&self, name: &str, expression: &Expression) -> String {
        let language = self.language;
        let declare = |column: &Column| {
            let width = if column.kind.is_wide() {
                Type::Int64
            } else {
                Type::Int32
            };
            language.declaration(&column.name, width)
        };
        let signature = Signature {
            visibility: Visibility::Private,
            name,
            parameters: self.scope.columns_of(expression).map(declare).collect(),
            returns: Type::Int32,
        };

        let Calculation { statements, result } = Calculation::of(self.scope, expression, language);
        language.function(&signature, &statements, &language.narrowed(&result))
    }

    /// A call of what [`Self::function_of`] defines.
    fn call(&self, name: &str, expression: &Expression) -> String {
        let columns = self.scope.columns_of(expression);
        let arguments: Vec<_> = columns.map(|column| column.name.as_str()).collect();
        format!("{name}({})", arguments.join(", "))
    }

    fn uses(&self, column: &Column) -> bool {
        let names_it = |expression: &Expression| expression.names.contains(&column.name);

        self.list.terms.iter().any(|term| names_it(term.expression))
            || matches!(self.list.fallback, Fallback::RepairedRule(rule) if names_it(rule))
    }

    /// The columns that the main function takes.
    fn inputs(&self) -> impl Iterator<Item = &Column> {
        let columns = self.list.columns.iter();
        columns.filter(|column| column.is_of_position() || self.uses(column))
    }

    fn comment(&self) -> String {
        // A user's filter is in the comment, and must neither end it nor carry it on to the next
        // line, as a backslash does in C, and the trigraph `??/` too.
        let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '\\' | '?');

        let mut comment = String::new();
        for line in self.list.about.lines() {
            comment += &format!("// {}\n", line.replace(is_unsafe, " "));
        }
        for column in self.inputs() {
            comment += &format!("//   {}: {}\n", column.name, column.meaning);
        }
        comment
    }

    fn main_function(&self) -> String {
        let language = self.language;
        let mut parameters = Vec::new();
        let mut body = Vec::new();

        for column in self.inputs() {
            let name = &column.name;
            let of = match column.kind {
                Kind::Bool => Type::Truth,
                _ => Type::Int32,
            };
            if self.uses(column) {
                parameters.push(language.declaration(name, of));
                if of == Type::Truth {
                    body.extend(language.truth_to_number(name));
                }
            } else {
                parameters.push(language.declaration(&language.unused_name(name), of));
                body.extend(language.ignore(name));
            }
        }

        for rule in &self.list.rules {
            let comparisons = rule.comparisons.iter();
            let conditions: Vec<_> = comparisons.map(|each| self.condition(each)).collect();
            body.push(language.return_if(&conditions, &language.verdict(rule.verdict)));
        }
        let result = match self.list.fallback {
            Fallback::Verdict(verdict) => language.verdict(verdict),
            Fallback::RepairedRule(rule) => format!("{} != 0", self.call(REPAIRED_FUNCTION, rule)),
        };

        let signature = Signature {
            visibility: Visibility::Public,
            name: self.name,
            parameters,
            returns: match self.list.verdicts {
                Verdicts::Outcomes(_) => Type::Outcome,
                Verdicts::FiresOrSilent => Type::Truth,
            },
        };
        language.function(&signature, &body, &result)
    }

    fn condition(&self, comparison: &Comparison<Term>) -> String {
        comparison.written(OPERATORS, |term| match term.function {
            Some(name) => self.call(name, term.expression),
            None => formula_of(term.sql),
        })
    }
}

#[cfg(test)]
mod tests {
    use endlab_table::{Outcome, Role, Text};

    use super::super::decision_list::{Relation, Rule, Verdict};
    use super::*;

    /// The code of "White wins if White is to move, or else it is a draw".
    fn first_move_wins(about: &str, language: Language) -> String {
        let heap = Column::new("heap", Kind::Int(0, 9), Role::Setting, "Its size");
        let turn = Column::new("turn", Kind::Bool, Role::Turn, "White's");
        let columns = [heap, turn];
        let mut scope = Scope::new(&columns, &[]);

        let sql = "turn::INT";
        let term = Term {
            sql,
            expression: &scope.expression(&Text::new("term", sql)).unwrap(),
            function: None,
        };
        let rule = Rule {
            comparisons: vec![Comparison {
                left: vec![term],
                relation: Relation::Equal,
                right: Vec::new(),
                constant: 1,
            }],
            verdict: Verdict::Outcome(Outcome::WhiteWins),
        };
        let list = DecisionList {
            about,
            columns: &columns,
            terms: vec![term],
            rules: vec![rule],
            fallback: Fallback::Verdict(Verdict::Outcome(Outcome::Draw)),
            verdicts: Verdicts::Outcomes(&[Outcome::WhiteWins, Outcome::Draw]),
        };
        scope.translate(&list, "endgame_rule", language)
    }

    #[test]
    fn c_casts_an_unused_key_to_void() {
        let expected = "\
enum outcome { WHITE_WINS, DRAW };

// A race
//   heap: Its size
//   turn: White's
enum outcome endgame_rule(int heap, int turn) {
    (void)heap;
    if (turn == 1)
        return WHITE_WINS;
    return DRAW;
}";
        assert_eq!(first_move_wins("A race", Language::C), expected);
    }

    #[test]
    fn rust_takes_a_truth_as_a_bool_and_counts_with_it() {
        let expected = "\
pub fn endgame_rule(_heap: i32, turn: bool) -> Outcome {
    let turn = i32::from(turn);
    if turn == 1
    {
        return Outcome::WhiteWins;
    }
    Outcome::Draw
}";
        assert!(first_move_wins("A race", Language::Rust).ends_with(expected));
    }

    #[test]
    fn a_comment_cannot_swallow_the_next_line() {
        let code = first_move_wins("one\\\ntwo??/", Language::C);

        assert!(code.contains("// one \n// two  /\n"));
    }
}
