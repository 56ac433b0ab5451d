//! A list as SQL, and in words.

use endlab_table::{Outcome, Result, square_name};

use crate::goal::{FIRES, SILENT};
use crate::list::{Class, Condition, Rule, Test};
use crate::search::Found;
use crate::term::{Checked, Nature, Term};

/// A condition as people write it: `left operator right + constant`, with no term subtracted.
pub struct Comparison<'a> {
    left: Vec<&'a Term>,
    operator: &'static str,
    right: Vec<&'a Term>,
    constant: i16,
}

impl<'a> Comparison<'a> {
    pub fn new(Condition { form, test, bound }: Condition, terms: &'a [Checked]) -> Self {
        let side = |wanted| {
            let mut side: Vec<_> = form
                .terms()
                .filter(|&(_, sign)| sign == wanted)
                .map(|(term, _)| &terms[term].term)
                .collect();
            side.sort_by_key(|term| term.is_truth());
            side
        };
        let (least, most) = form.range(terms);
        let is_end =
            (test, bound) == (Test::AtMost, least) || (test, bound) == (Test::AtLeast, most);
        let test = if is_end && form.terms().count() == 1 {
            Test::Equal
        } else {
            test
        };
        let counts = |side: &[&Term]| (side.iter().any(|term| !term.is_truth()), !side.is_empty());
        let (left, right, constant, test) = match (counts(&side(1)) < counts(&side(-1)), test) {
            (false, _) => (side(1), side(-1), bound, test),
            (true, Test::AtMost) => (side(-1), side(1), -bound, Test::AtLeast),
            (true, Test::AtLeast) => (side(-1), side(1), -bound, Test::AtMost),
            (true, _) => (side(-1), side(1), -bound, test),
        };
        let (operator, constant) = match (test, constant, right.is_empty()) {
            (Test::AtMost, -1, false) => ("<", 0),
            (Test::AtLeast, 1, false) => (">", 0),
            (Test::AtMost, ..) => ("<=", constant),
            (Test::AtLeast, ..) => (">=", constant),
            (Test::Equal, ..) => ("=", constant),
            (Test::Differs, ..) => ("<>", constant),
        };
        Self {
            left,
            operator,
            right,
            constant,
        }
    }

    /// With the given words for a term, the operator, plus and minus.
    pub fn written(
        &self,
        term: impl Fn(&Term) -> String,
        operator: &str,
        [plus, minus]: [&str; 2],
    ) -> String {
        let sum = |side: &[&Term]| {
            side.iter()
                .map(|own| term(own))
                .collect::<Vec<_>>()
                .join(&format!(" {plus} "))
        };
        let right = match self.constant {
            constant if self.right.is_empty() => constant.to_string(),
            0 => sum(&self.right),
            constant => format!(
                "{} {} {}",
                sum(&self.right),
                if constant > 0 { plus } else { minus },
                constant.abs()
            ),
        };
        format!("{} {operator} {right}", sum(&self.left))
    }

    pub fn operator(&self) -> &'static str {
        self.operator
    }

    fn lone_term(&self) -> Option<&Nature> {
        (self.left.len() == 1 && self.right.is_empty()).then(|| &self.left[0].nature)
    }

    fn sql(&self) -> String {
        match self.lone_term() {
            Some(Nature::Truth(sql, _)) if !sql.is_empty() => {
                format!("{}{sql}", if self.constant == 0 { "NOT " } else { "" })
            }
            _ => self.written(|term| term.sql.clone(), self.operator, ["+", "-"]),
        }
    }

    fn words(&self) -> String {
        let operator = match self.operator {
            "<" => "is less than",
            ">" => "is more than",
            "<=" => "is at most",
            ">=" => "is at least",
            "=" => "is",
            _ => "is not",
        };
        match self.lone_term() {
            Some(Nature::Truth(_, words)) => words[usize::from(self.constant != 0)].clone(),
            Some(Nature::File) if self.constant > 0 => {
                format!(
                    "{} {operator} {}",
                    self.left[0].words,
                    square_name(self.constant.into(), 1).trim_end_matches('1')
                )
            }
            _ => self.written(|term| term.words.clone(), operator, ["plus", "minus"]),
        }
    }
}

impl Found {
    /// How many rules it has, the closing "otherwise" aside. For a repair, how many exceptions.
    pub fn rules(&self) -> usize {
        self.list.rules.len()
    }

    /// How many conditions those have, with all that their features hide.
    pub fn conditions(&self) -> usize {
        self.list
            .rules
            .iter()
            .map(|rule| rule.condition_count(&self.vocabulary.terms))
            .sum()
    }

    pub(crate) fn comparisons<'a>(
        &'a self,
        rule: &'a Rule,
    ) -> impl Iterator<Item = Comparison<'a>> {
        rule.conditions
            .iter()
            .map(|&condition| Comparison::new(condition, &self.vocabulary.terms))
    }

    /// The outcomes that a class stands for; none for silence.
    fn outcomes(&self, class: Class) -> &[Outcome] {
        match self.goal.is_recogniser() {
            true if class == FIRES => &self.goal.predicts,
            true => &[],
            false => std::slice::from_ref(&Outcome::ALL[usize::from(class)]),
        }
    }

    /// A CASE that gives an outcome, or NULL for no opinion. That of a recogniser is a condition instead if it
    /// predicts several outcomes, or if `as_condition`.
    pub fn sql(&self, as_condition: bool) -> Result<String> {
        let value = |class| match self.outcomes(class) {
            [] => if as_condition || self.goal.predicts.len() > 1 {
                "false"
            } else {
                "NULL"
            }
            .to_owned(),
            [outcome] if !(as_condition && self.goal.is_recogniser()) => format!("'{outcome}'"),
            _ => "true".to_owned(),
        };
        let arm = |rule: &Rule| {
            let conditions: Vec<_> = self
                .comparisons(rule)
                .map(|comparison| comparison.sql())
                .collect();
            format!(
                "WHEN {}\n    THEN {}",
                conditions.join("\n    AND "),
                value(rule.class)
            )
        };
        let mut arms: Vec<_> = self.list.rules.iter().map(arm).collect();
        let mut otherwise = self.list.otherwise;
        if let Some(rule) = &self.goal.repairs {
            arms.push(format!(
                "WHEN {}\n    THEN {}",
                self.vocabulary.scope.inlined(rule)?,
                value(FIRES)
            ));
            otherwise = SILENT;
        } else if arms.is_empty() {
            // A CASE needs an arm, and its type.
            arms.push(format!(
                "WHEN false THEN {}",
                value(if self.goal.is_recogniser() {
                    FIRES
                } else {
                    otherwise
                })
            ));
        }
        arms.extend(
            Some(value(otherwise))
                .filter(|value| value != "NULL")
                .map(|value| format!("ELSE {value}")),
        );
        Ok(format!("CASE\n  {}\nEND", arms.join("\n  ")))
    }

    /// Numbered rules, of which the first that fits decides.
    pub fn english(&self) -> String {
        let verdict = |class| match self.outcomes(class) {
            [] => "No opinion".to_owned(),
            outcomes => outcomes
                .iter()
                .map(|outcome| outcome.in_words())
                .collect::<Vec<_>>()
                .join(" or "),
        };
        let rule = |(number, rule): (usize, &Rule)| {
            let conditions: Vec<_> = self
                .comparisons(rule)
                .map(|comparison| comparison.words())
                .collect();
            format!(
                "{number}. {}, if\n   - {}.\n",
                verdict(rule.class),
                conditions.join(", and\n   - ")
            )
        };
        let rules: String = (1..).zip(&self.list.rules).map(rule).collect();
        let opening = if rules.is_empty() {
            "Always"
        } else {
            "Otherwise"
        };
        let repaired = if self.goal.repairs.is_some() {
            ", where the rule fires"
        } else {
            ""
        };
        format!(
            "{rules}{opening}{repaired}: {}.",
            verdict(self.list.otherwise)
        )
    }
}
