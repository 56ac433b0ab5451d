//! The names that expressions may use: a table's columns and functions, and features that build on each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use endlab_table::{
    Column, Error, Function, FunctionBody, Kind, Outcome, Result, Text, near_names,
};
use rustc_hash::FxHashMap;
use sqlparser::ast::Expr;

use crate::graph::{Graph, TRUE};
use crate::lower::{COMPARE_IT, Lowering, quoted_text};
use crate::spelling::{Spelling, check_as_written, duckdb_sql, with_wide_literals};
use crate::syntax::{Parsed, parse};
use crate::typed::{Texts, Type, Typed, Width};
use crate::{characters, check_name};

/// How many features may stand on each other.
const MAX_FEATURE_DEPTH: usize = 500;

/// An expression that has been checked, within its [`Scope`].
#[derive(Clone, Debug)]
pub struct Expression {
    pub(crate) typed: Typed,
    /// Its text on one line, as DuckDB takes it.
    pub sql: String,
    /// What it gives.
    pub kind: Kind,
    /// Whether it can be NULL.
    pub nullable: bool,
    /// Whether it is a whole number that DuckDB may work on in 8 bits, unless it is read from a column.
    pub(crate) is_narrow: bool,
    /// The columns and features that it names, itself or through features.
    pub names: BTreeSet<String>,
}

/// A text's value, and the SQL that has this value in DuckDB.
struct Checked {
    typed: Typed,
    sql: String,
}

#[derive(Clone)]
enum Feature {
    Unread(Text),
    BeingRead,
    Read(Expression),
}

/// Checks expressions against a table's columns, and gathers them in one graph.
#[derive(Clone)]
pub struct Scope {
    pub(crate) columns: Vec<Column>,
    pub(crate) functions: &'static [Function],
    pub(crate) graph: Graph,
    pub(crate) texts: Texts,
    spelling: Spelling,
    features: FxHashMap<String, Feature>,
    definitions: FxHashMap<&'static str, Arc<Parsed>>,
    /// The features being read, outermost first, and the names that the innermost expression has named.
    reading: Vec<String>,
    pub(crate) named: BTreeSet<String>,
}

impl Scope {
    /// A scope with no features yet.
    pub fn new(columns: &[Column], functions: &'static [Function]) -> Self {
        let (features, definitions, reading, named) = Default::default();
        Self {
            columns: columns.to_vec(),
            functions,
            graph: Graph::new(),
            texts: Texts::new(),
            spelling: Spelling::default(),
            features,
            definitions,
            reading,
            named,
        }
    }

    /// The scope, with another answer to texts that DuckDB would not run as they are written.
    pub fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// Names an expression. It is checked when it is first used, so features may come in any order.
    pub fn define(&mut self, name: &Text, sql: &Text) -> Result<()> {
        check_name(name)?;
        let key = name.as_str().to_lowercase();
        if self.has(&key) {
            return Err(name.error(format!("there is already a column named `{key}`")));
        }
        self.features.insert(key, Feature::Unread(sql.clone()));
        Ok(())
    }

    /// Whether a column or a feature has this name, which is in lower case.
    pub fn has(&self, name: &str) -> bool {
        self.features.contains_key(name) || self.columns.iter().any(|column| column.name == name)
    }

    pub(crate) fn checked_feature(&self, name: &str) -> Option<&Expression> {
        if let Some(Feature::Read(feature)) = self.features.get(name) {
            Some(feature)
        } else {
            None
        }
    }

    /// The columns that an expression names, itself or through features, in the table's order.
    pub fn columns_of<'a>(
        &'a self,
        expression: &'a Expression,
    ) -> impl Iterator<Item = &'a Column> {
        self.columns
            .iter()
            .filter(|column| expression.names.contains(&column.name))
    }

    /// A feature's own expression, which may not have been checked yet.
    pub fn feature(&mut self, name: &Text) -> Result<Expression> {
        let used = self.expression(name)?;
        match self.features.get(&name.as_str().to_lowercase()) {
            Some(Feature::Read(feature)) => Ok(feature.clone()),
            _ => Ok(used),
        }
    }

    /// Checks an expression of any type.
    pub fn expression(&mut self, text: &Text) -> Result<Expression> {
        let outer = std::mem::take(&mut self.named);
        let checked = self.check(text);
        let names = std::mem::replace(&mut self.named, outer);

        let Checked { typed, sql } = checked?;
        match typed.kind {
            Type::Decimal => Err(text.error("rules work in whole numbers")),
            _ => Ok(self.describe(typed, sql, names)),
        }
    }

    /// Checks an expression that must be true or false.
    pub fn condition(&mut self, text: &Text) -> Result<Expression> {
        let expression = self.expression(text)?;
        match &expression.typed.kind {
            Type::Bool | Type::Null => Ok(expression),
            other => Err(text
                .error(format!(
                    "a condition is needed, but this is {}",
                    other.in_words()
                ))
                .help(COMPARE_IT)),
        }
    }

    /// Checks a rule: a condition, or an expression that gives one of `outcomes` or NULL.
    pub fn rule(&mut self, text: &Text, outcomes: &[Outcome]) -> Result<Expression> {
        let mut rule = self.expression(text)?;
        match &rule.typed.kind {
            Type::Bool | Type::Null => Ok(rule),
            Type::Text {
                possible: Some(codes),
                ..
            } => {
                let is_outcome =
                    |code: &i64| outcomes.iter().any(|&outcome| outcome as i64 == *code);
                if let Some(&wrong) = codes.iter().find(|code| !is_outcome(code)) {
                    let names: Vec<_> = outcomes
                        .iter()
                        .map(|outcome| format!("'{outcome}'"))
                        .collect();
                    let quoted = format!("'{}'", self.texts.text(wrong));
                    let place = text
                        .as_str()
                        .find(&quoted)
                        .map_or(text.place(), |at| text.place_of(at..at + quoted.len()));
                    let help = format!("write one of {}, or NULL for no opinion", names.join(", "));
                    let note = characters::note_on(&quoted);
                    return Err(
                        Error::bad_input(format!("{quoted} is not an outcome{note}"))
                            .at(place)
                            .help(help),
                    );
                }
                rule.kind = Kind::Outcome(&Outcome::ALL);
                Ok(rule)
            }
            other => Err(text
                .error(format!(
                    "a rule is a condition or gives an outcome, but this is {}",
                    other.in_words()
                ))
                .help(COMPARE_IT)),
        }
    }

    fn check(&mut self, text: &Text) -> Result<Checked> {
        let parsed = parse(text)?;
        let is_strict = self.spelling.refuses_in(text);

        let mut lowering = Lowering::new(self, text);
        let typed = match lowering.lower(&parsed.tree) {
            Ok(typed) => typed,
            Err(error) if lowering.overflowed && !is_strict => {
                return self.check_widened(&parsed).ok_or(error);
            }
            Err(error) => return Err(error),
        };

        if is_strict {
            check_as_written(text, &parsed)?;
        }
        Ok(Checked {
            typed,
            sql: duckdb_sql(&parsed),
        })
    }

    /// Stored pipelines may count on a literal such as `-128` being as wide as its digits.
    fn check_widened(&mut self, parsed: &Parsed) -> Option<Checked> {
        let sql = with_wide_literals(parsed)?;
        let text = Text::new("expression", &sql);
        let typed = Lowering::new(self, &text)
            .lower(&parse(&text).ok()?.tree)
            .ok()?;

        Some(Checked { typed, sql })
    }

    /// The texts that an expression can give, if they are few.
    pub fn possible_texts(&self, expression: &Expression) -> Vec<String> {
        match &expression.typed.kind {
            Type::Text {
                possible: Some(codes),
                ..
            } => codes
                .iter()
                .map(|&code| self.texts.text(code).to_owned())
                .collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn describe(
        &self,
        typed: Typed,
        sql: String,
        names: BTreeSet<String>,
    ) -> Expression {
        let (min, max) = self.graph.range(typed.value);
        let kind = match &typed.kind {
            Type::Null | Type::Bool => Kind::Bool,
            Type::Int(_) => Kind::Int(min as i64, max as i64),
            Type::Real | Type::Decimal => Kind::Real,
            Type::Text {
                possible: Some(_), ..
            } => Kind::Label(self.texts.up_to(max as i64).into()),
            Type::Text { possible: None, .. } => Kind::Text,
        };
        let is_narrow =
            typed.kind == Type::Int(Width::Tiny) || typed.kind == Type::Int(Width::SmallLiteral);

        Expression {
            nullable: typed.valid != TRUE,
            is_narrow,
            typed,
            sql,
            kind,
            names,
        }
    }

    pub(crate) fn resolve(&mut self, name: &str) -> Result<Typed> {
        if let Some(index) = self.columns.iter().position(|column| column.name == name) {
            self.named.insert(name.to_owned());
            return Ok(self.column(index));
        }
        let feature = match self.features.get(name).cloned() {
            Some(Feature::Read(feature)) => feature,
            Some(Feature::Unread(text)) => self.read_feature(name, &text)?,
            Some(Feature::BeingRead) => {
                let circle = self
                    .reading
                    .iter()
                    .skip_while(|reading| *reading != name)
                    .map(String::as_str)
                    .chain([name]);
                return Err(Error::bad_input(format!(
                    "features refer to each other in a circle: {}",
                    circle.collect::<Vec<_>>().join(" → ")
                )));
            }
            None => return Err(self.unknown(name)),
        };
        self.named
            .extend(feature.names.into_iter().chain([name.to_owned()]));
        Ok(feature.typed)
    }

    fn unknown(&self, name: &str) -> Error {
        let mut features: Vec<_> = self.features.keys().map(String::as_str).collect();
        features.sort_unstable();
        let names = self
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .chain(features);
        let help = match self.constant_call(name) {
            _ if Outcome::from_name(name).is_some() => {
                format!("write it in single quotes: '{name}'")
            }
            Some(call) => format!("write {call}, or one of the {}", near_names(name, names)),
            None => near_names(name, names),
        };
        Error::bad_input(format!("there is no column or feature `{name}`")).help(help)
    }

    fn read_feature(&mut self, name: &str, text: &Text) -> Result<Expression> {
        if self.reading.len() == MAX_FEATURE_DEPTH {
            return Err(text.error(format!(
                "features build on each other deeper than the limit of {MAX_FEATURE_DEPTH}"
            )));
        }
        self.features.insert(name.to_owned(), Feature::BeingRead);
        self.reading.push(name.to_owned());
        let feature = self.expression(text);
        self.reading.pop();
        self.features
            .insert(name.to_owned(), Feature::Unread(text.clone()));
        let mut feature = feature?;
        // DuckDB meets a feature as a column of a file.
        if let Type::Int(width) = &mut feature.typed.kind {
            *width = Width::Int;
            let (min, max) = self.graph.range(feature.typed.value);
            if min.abs().max(max.abs()) > i32::MAX.into() {
                return Err(text.error(format!(
                    "`{name}` could overflow the limit of 32 bits for a feature"
                )));
            }
        }
        if feature.typed.kind == Type::Null && self.spelling.refuses_in(text) {
            feature.typed.kind = Type::Bool;
        }
        self.features
            .insert(name.to_owned(), Feature::Read(feature.clone()));
        Ok(feature)
    }

    fn column(&mut self, index: usize) -> Typed {
        let Column { kind, nullable, .. } = &self.columns[index];
        let fixed = |codes: BTreeSet<i64>| {
            let range = (
                codes.first().map_or(0, |&code| code.into()),
                codes.last().map_or(0, |&code| code.into()),
            );
            (
                Some(range),
                Type::Text {
                    possible: Some(codes),
                    fixed: true,
                },
            )
        };
        let (range, kind) = match kind {
            Kind::Int(min, max) => {
                let range = ((*min).into(), (*max).into());
                (Some(range), Type::Int(Width::of_column(range)))
            }
            Kind::Bool => (Some((0, 1)), Type::Bool),
            Kind::Real => (None, Type::Real),
            Kind::Text => (
                Some((0, i32::MAX.into())),
                Type::Text {
                    possible: None,
                    fixed: false,
                },
            ),
            Kind::Outcome(outcomes) => {
                fixed(outcomes.iter().map(|&outcome| outcome as i64).collect())
            }
            Kind::Label(labels) => {
                let codes = labels.iter().map(|label| self.texts.code(label)).collect();
                // The range of a column of one label reaches one code further.
                self.texts.code("");
                fixed(codes)
            }
        };
        Typed {
            value: self.graph.column(index, range),
            valid: if *nullable {
                self.graph.present(index)
            } else {
                TRUE
            },
            kind,
        }
    }

    pub(crate) fn definition(
        &mut self,
        function: &Function,
        parse: impl Fn(&str) -> Result<Parsed>,
    ) -> Result<Arc<Parsed>> {
        if !self.definitions.contains_key(function.name) {
            self.definitions
                .insert(function.name, Arc::new(parse(function.sql)?));
        }
        Ok(self.definitions[function.name].clone())
    }

    /// The call that turns a text into a number, such as `sq('a2')`.
    fn constant_call(&self, text: &str) -> Option<String> {
        let takes_it = |function: &&Function| matches!(function.body, FunctionBody::Constant(evaluate) if evaluate(text).is_ok());
        self.functions
            .iter()
            .find(takes_it)
            .map(|function| format!("{}('{text}')", function.name))
    }

    pub(crate) fn text_as_number_help(&self, expr: &Expr) -> String {
        let call = quoted_text(expr).and_then(|text| self.constant_call(text));
        call.map_or("write a number here".to_owned(), |call| {
            format!("write {call}")
        })
    }
}
