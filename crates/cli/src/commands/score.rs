use std::fmt;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use endlab_chess::parse_material;
use endlab_pipeline::{Audit, AuditRequest, AuditedRule, RuleResult, credited_to};
use endlab_table::{Error, Result, with_commas};
use serde_json::Value;

use super::{Session, score_output};
use crate::arguments::{TableArguments, rule_text, texts};
use crate::output::{merged, print, print_json};

const EXAMPLES: &str = "\
Examples:
  endlab score KPvK --rule \"dist(bk, square(file_of(wp), 8)) > 8 - rank_of(wp)\" --predicts white_wins
  endlab score KPvK --file pipelines/kpk.toml --by \"rank_of(wp)\"
  endlab score KRvKP --rule @draws.sql --predicts draw,black_wins --fail-on-error --errors wrong.epd";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Score {
    #[command(flatten)]
    table: TableArguments,
    /// A condition, or an expression that gives an outcome or NULL; @FILE reads it from a file. Repeat it to compare
    /// rules. Without it, the rules of --file are scored
    #[arg(
        long,
        value_name = "SQL",
        allow_hyphen_values = true,
        required_unless_present = "file"
    )]
    rule: Vec<String>,
    /// The outcomes that a condition predicts: once for all rules, or once for each
    #[arg(long, value_name = "OUTCOME,...")]
    predicts: Vec<String>,
    /// Break the score down by this expression; may be repeated. Commas cross several: "rank_of(wp), white_to_move"
    #[arg(long, value_name = "SQL", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Also score on the positions that these PGN files reach: plain or compressed; - reads standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
    /// How many counterexamples to show of each rule
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(0..=100))]
    examples: u16,
    /// Write every position where a rule is wrong to this new .epd or .parquet file
    #[arg(long, value_name = "FILE")]
    errors: Option<PathBuf>,
    /// Exit with status 1 if a rule is ever wrong. Positions that it merely misses are no error
    #[arg(long)]
    fail_on_error: bool,
}

impl Score {
    fn rules(&self, of_file: Vec<AuditedRule>) -> Result<Vec<AuditedRule>> {
        let predicts = texts("--predicts", &self.predicts);
        if self.rule.is_empty() {
            let rules = of_file.into_iter().map(|rule| {
                if rule.predicts.is_empty() {
                    AuditedRule {
                        predicts: predicts.clone(),
                        ..rule
                    }
                } else {
                    rule
                }
            });
            return Some(rules.collect::<Vec<_>>())
                .filter(|rules| !rules.is_empty())
                .ok_or_else(|| {
                    Error::bad_input("the file has no [[rule]] for this table")
                        .help("give one with --rule")
                });
        }
        if predicts.len() > 1 && self.rule.len() > 1 && predicts.len() != self.rule.len() {
            return Err(Error::bad_input(
                "give --predicts once for all rules, or once for each",
            ));
        }
        let rule = |(index, rule): (usize, &String)| {
            let sql = rule_text("--rule", rule)?;
            let named = of_file.iter().find(|named| named.name == *rule);
            let predicts = match (predicts.as_slice(), named) {
                ([], Some(named)) => named.predicts.clone(),
                (each, _) if each.len() == self.rule.len() => vec![each[index].clone()],
                (all, _) => all.to_vec(),
            };
            Ok(named.map_or(
                AuditedRule {
                    name: format!("rule {}", index + 1),
                    sql,
                    predicts: predicts.clone(),
                    own_filter: None,
                },
                |named| AuditedRule {
                    predicts,
                    ..named.clone()
                },
            ))
        };
        self.rule.iter().enumerate().map(rule).collect()
    }

    pub fn run(&self, session: &Session) -> Result<()> {
        let (narrowing, of_file) = self.table.read(&session.context)?;
        let mut request = AuditRequest {
            narrowing,
            rules: self.rules(of_file)?,
            by: texts("--by", &self.by),
            examples: self.examples.into(),
        };
        request
            .rules
            .iter()
            .for_each(|rule| rule.warn_of_filter(&*session.terminal));
        // Games may take hours to read, so everything is checked first, without them.
        request.narrowing.occurrences = (!self.games.is_empty()).then(Arc::default);
        let audit = Audit::new(&session.context, &request)?;
        if self.fail_on_error || self.errors.is_some() {
            audit.require_predictions()?;
        }
        let errors = self.errors.as_deref().map(ErrorFile::check).transpose()?;
        let mut games = Value::Null;
        if !self.games.is_empty() {
            let mut reading = super::games::read(
                session,
                &self.games,
                &[parse_material(&request.narrowing.table)?],
            )?;
            games = super::games::reading_json(&reading);
            request.narrowing.occurrences = reading.reached.pop().map(Arc::new);
        }
        let audit = Audit::new(&session.context, &request)?;
        let results = audit.run()?;
        errors.map(|errors| errors.write(&audit)).transpose()?;

        let crediting = Crediting::of(&request, &results)?;
        if let Some(crediting) = crediting
            .as_ref()
            .filter(|crediting| crediting.kept < crediting.total)
        {
            session.context.monitor.warn(&crediting.of_those_left_out());
        }
        let crediting = crediting.map(|crediting| crediting.to_string());
        match session.json {
            true => print_json(&merged(score_output::json(&request, &results), games))?,
            false => print(score_output::text(crediting.as_deref(), &request, &results))?,
        }
        let mut wrong = request
            .rules
            .iter()
            .zip(&results)
            .filter_map(|(rule, result)| Some((rule, result.score?.wrong)))
            .filter(|&(_, wrong)| wrong > 0);
        match wrong.next().filter(|_| self.fail_on_error) {
            Some((rule, wrong)) => Err(Error::failure(format!(
                "{} is wrong in {} of the positions",
                rule.name,
                with_commas(wrong)
            ))),
            None => Ok(()),
        }
    }
}

/// Where the positions of games went. A class of mirror images has one row that counts, and a filter may drop it.
struct Crediting {
    row: &'static str,
    /// The occurrences in all rows, and in those that were scored.
    total: u64,
    kept: u64,
}

impl Crediting {
    fn of(request: &AuditRequest, results: &[RuleResult]) -> Result<Option<Self>> {
        let Some((occurrences, result)) =
            request.narrowing.occurrences.as_ref().zip(results.first())
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            row: credited_to(parse_material(&request.narrowing.table)?.has_pawns()),
            total: occurrences.total(),
            kept: result
                .matrix
                .iter()
                .filter_map(|cell| cell.occurrences)
                .sum(),
        }))
    }

    fn of_those_left_out(&self) -> String {
        let left_out = with_commas(self.total - self.kept);
        let total = with_commas(self.total);
        format!(
            "--where leaves out {left_out} of the {total} occurrences; each is credited to {}",
            self.row
        )
    }
}

impl fmt::Display for Crediting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Each position of a game is credited to {}.", self.row)
    }
}

struct ErrorFile<'a> {
    path: &'a Path,
    is_parquet: bool,
}

impl<'a> ErrorFile<'a> {
    fn check(path: &'a Path) -> Result<Self> {
        let ends_in = |ending: &str| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
        };
        if !ends_in("epd") && !ends_in("parquet") {
            return Err(Error::bad_input(format!(
                "--errors needs a name that ends in .epd or .parquet, not {}",
                path.display()
            )));
        }
        crate::output::refuse_existing(path).map(|()| Self {
            path,
            is_parquet: ends_in("parquet"),
        })
    }

    fn write(&self, audit: &Audit) -> Result<()> {
        crate::output::write_new_file(self.path, |file| {
            let mut out = BufWriter::new(file);
            if self.is_parquet {
                out.write_all(&audit.errors_as_parquet()?)
                    .map_err(Error::io("write", self.path))?;
            } else {
                audit.each_error(|diagram, rule, verdict, outcome| {
                    let position = diagram
                        .text
                        .split(' ')
                        .take(4)
                        .collect::<Vec<_>>()
                        .join(" ");
                    let rule = rule.replace(
                        |letter: char| letter.is_control() || "\";".contains(letter),
                        " ",
                    );
                    writeln!(
                        out,
                        "{position} id \"{rule}\"; c0 \"{outcome}\"; c1 \"rule says {verdict}\";"
                    )
                    .map_err(Error::io("write", self.path))
                })?;
            }
            out.flush().map_err(Error::io("write", self.path))
        })
    }
}
