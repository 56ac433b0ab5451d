//! The one place that knows which games there are: from a name, or a position, to its table.

mod error;
mod name_ranges;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use endlab_chess::{
    AnyEnding, ChessTable, Detail, Ignored, Judge, MAX_MEN, Material, NoTask, PAWN_ROWS, PAWNS,
    PLAIN_KPK, ParsedPosition, PawnRows, PawnTable, PlainKpk, SharedProver, Solution, Structure,
    StructureError, Tablebase, USUAL_MAX_MEN, diagram_of, material_of, parse_fen, parse_material,
    read_any_position, read_position_within,
};
use endlab_king_race::{KING_RACE, KingRace};
use endlab_shared_king::{SHARED_KING, SharedKing};
use endlab_table::{Analysis, Diagram, Function, Plan, Result, Table, Text, Verdict};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use shakmaty::Position;

pub use endlab_chess::ProofBudget;

use crate::error::CatalogError;
use crate::name_ranges::MAX_TABLES;

const MAX_NAME_BYTES: usize = 200;

/// Finds the table that a name stands for, and the game that a position is of.
pub struct Catalog {
    tablebase: Arc<Tablebase>,
    /// The judge of probes, which keeps its work, since positions tend to come in lists.
    judge: OnceLock<Judge>,
    /// What proves the tables of pawns, and the work that each may take.
    prover: Arc<SharedProver>,
    budget: ProofBudget,
}

/// One position of any game, and what is known of it.
#[derive(Debug, Serialize)]
pub struct Probed<T> {
    /// The position.
    #[serde(rename = "position", serialize_with = "as_text")]
    pub diagram: Diagram,
    /// What is known.
    #[serde(flatten)]
    pub truth: T,
    /// What the position's text held besides the position, and that does not count.
    #[serde(skip)]
    pub ignored: Vec<Ignored>,
    /// How to get further, if something is not settled.
    #[serde(skip)]
    pub advice: Option<String>,
}

fn as_text<S: Serializer>(diagram: &Diagram, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&diagram.text)
}

impl<T> Probed<T> {
    fn of_chess(parsed: ParsedPosition, truth: T) -> Self {
        Self {
            diagram: diagram_of(&parsed.position),
            truth,
            ignored: parsed.ignored,
            advice: None,
        }
    }
}

impl Catalog {
    /// The functions of all games, which DuckDB needs as macros.
    pub const FUNCTIONS: &[Function] = endlab_chess::FUNCTIONS;

    /// A catalog whose chess endings come from this solver and its cache.
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            judge: OnceLock::new(),
            prover: Arc::new(SharedProver::new(tablebase.clone())),
            budget: tablebase.means().budget,
            tablebase,
        }
    }

    /// A catalog whose tables of pawns have another budget. It shares this one's work.
    pub fn with_budget(&self, budget: ProofBudget) -> Self {
        Self {
            prover: self.prover.clone(),
            budget,
            ..Self::new(self.tablebase.clone())
        }
    }

    /// Drops the work on earlier tables of pawns, so that no later answer depends on it.
    pub fn forget_proofs(&self) {
        self.prover.forget();
    }

    fn pawn_table(&self, structure: Structure) -> Arc<dyn Table> {
        Arc::new(PawnTable::new(structure, self.prover.clone(), self.budget))
    }

    /// The table with this name. Nothing is solved yet.
    pub fn table(&self, name: &str) -> Result<Arc<dyn Table>> {
        if name.len() > MAX_NAME_BYTES {
            let limit = MAX_NAME_BYTES;
            return Err(CatalogError::TableNameTooLong { limit }.into());
        }

        let lower = name.trim().to_lowercase();
        let (game, options) = lower.split_once(':').unwrap_or((&lower, ""));
        let is_board_size = lower.starts_with(|first: char| first.is_ascii_digit());
        let is_material = lower.starts_with('k') && !lower.contains(':');

        Ok(match game.replace('_', "-").as_str() {
            PLAIN_KPK => Arc::new(PlainKpk::new(options)?),
            _ if lower == PAWN_ROWS => Arc::new(PawnRows::new(self.budget)),
            PAWNS => self.pawn_table(Structure::parse(options)?),
            KING_RACE => Arc::new(KingRace::new(options)?),
            SHARED_KING => Arc::new(SharedKing::new(options)?),
            _ if is_board_size => Arc::new(KingRace::new(&lower)?),
            _ if is_material => {
                let material = parse_material(name)?;
                Arc::new(ChessTable::new(&material, self.tablebase.clone()))
            }
            _ => {
                let name = name.to_owned();
                return Err(CatalogError::NoSuchTable { name }.into());
            }
        })
    }

    /// What gives the columns of chess for positions of any ending.
    pub fn any_ending(&self) -> AnyEnding {
        AnyEnding::of(Judge::new(self.tablebase.clone()).within(self.budget))
    }

    /// A judge that reads the user's Syzygy files, if the settings name any.
    pub fn new_judge(&self) -> Result<Judge> {
        Judge::with_files(self.tablebase.clone())
    }

    /// The judge that all probes share.
    pub fn judge(&self) -> Result<&Judge> {
        if let Some(judge) = self.judge.get() {
            return Ok(judge);
        }
        let judge = self.new_judge()?;
        Ok(self.judge.get_or_init(|| judge))
    }

    /// Reads a position of chess that can be probed.
    fn read(&self, text: &str) -> Result<ParsedPosition> {
        Ok(read_position_within(text, self.judge()?.extent())?)
    }

    /// The table that a position is of. It is one of chess unless it names the king race.
    pub fn table_of(&self, position: &str) -> Result<Arc<dyn Table>> {
        if let Some(race) = KingRace::named_in(position) {
            return Ok(Arc::new(race?));
        }

        let pawns = PawnTable::structure_in(position);
        if let Some(pawns) = pawns.filter(|it| it.material().men().len() > MAX_MEN) {
            return Ok(self.pawn_table(pawns));
        }

        let material = material_of(parse_fen(position)?.board());
        Ok(Arc::new(ChessTable::new(&material, self.tablebase.clone())))
    }

    /// The tables that some names stand for, each once. `{4..16}` in a name stands for each of
    /// those numbers, `a2..a6` for each of those squares, and `4-men` for every ending of four men with White as the stronger side.
    pub fn tables(&self, patterns: &[Text]) -> Result<Vec<Arc<dyn Table>>> {
        let mut tables = Vec::new();
        let mut names = BTreeSet::new();
        for pattern in patterns {
            let family = self
                .family(pattern.as_str())
                .map_err(|error| pattern.blame(error))?;
            tables.extend(
                family
                    .into_iter()
                    .filter(|table| names.insert(table.name())),
            );

            if tables.len() > MAX_TABLES {
                return Err(pattern.blame(CatalogError::TooManyTables { limit: MAX_TABLES }));
            }
        }
        Ok(tables)
    }

    /// The tables of one pattern. Pawns that no board can have are left out, unless nothing else is
    /// named.
    fn family(&self, pattern: &str) -> Result<Vec<Arc<dyn Table>>> {
        let mut tables = Vec::new();
        let mut impossible = None;

        for name in names_in(pattern)? {
            match self.table(&name) {
                Err(error)
                    if error
                        .cause()
                        .is_some_and(StructureError::is_of_impossible_board) =>
                {
                    impossible.get_or_insert(error);
                }
                table => tables.push(table?),
            }
        }
        match impossible {
            Some(error) if tables.is_empty() => Err(error),
            _ => Ok(tables),
        }
    }

    /// The truth about a position. If that takes long, `early` hears the outcome as soon as it is
    /// known.
    pub fn probe(
        &self,
        text: &str,
        detail: Detail,
        early: impl FnOnce(Verdict),
    ) -> Result<Probed<Analysis>> {
        if let Some(race) = KingRace::named_in(text) {
            return probe_race(&race?, text, |analysis| analysis);
        }

        let parsed = self.read(text)?;
        let analysis = self.judge()?.probe(&parsed.position, detail, early)?;
        Ok(Probed::of_chess(parsed, analysis))
    }

    /// A position of chess as an exercise, or why it is none.
    pub fn solution(&self, text: &str) -> Result<Result<Solution, NoTask>> {
        self.judge()?.solution(&self.read(text)?.position)
    }

    /// A picture of any legal position. Nothing is solved.
    pub fn diagram(&self, text: &str) -> Result<Diagram> {
        if let Some(race) = KingRace::named_in(text).transpose()? {
            return Ok(race.diagram(&race.parse_position(text)?));
        }
        Ok(diagram_of(&read_any_position(text)?))
    }

    /// What must be solved for a position's answer.
    pub fn plan(&self, text: &str, detail: Detail) -> Result<Plan> {
        if KingRace::named_in(text).transpose()?.is_some() {
            return Ok(Plan::default());
        }
        Ok(self.judge()?.plan(&self.read(text)?.position, detail))
    }

    /// Who wins a position, without its moves and depths.
    pub fn outcome(&self, text: &str) -> Result<Probed<Verdict>> {
        if let Some(race) = KingRace::named_in(text) {
            return probe_race(&race?, text, |analysis| analysis.assessment.verdict);
        }

        let parsed = self.read(text)?;
        let verdict = self.judge()?.outcomes(&[&parsed.position])?[0];
        Ok(Probed::of_chess(parsed, verdict))
    }

    /// What [`Catalog::outcome`] gives for a position of chess, if that takes only a read or two.
    pub fn held_outcome(&self, text: &str) -> Option<Probed<Verdict>> {
        let parsed = self.read(text).ok()?;
        let verdict = self.judge().ok()?.held_outcome(&parsed.position)?;
        Some(Probed::of_chess(parsed, verdict))
    }

    /// Who wins each of many positions, which are solved and read together. Each has its own error,
    /// unless the solver has one.
    pub fn outcomes(&self, texts: &[&str]) -> Result<Vec<Result<Probed<Verdict>>>> {
        let read = |text: &&str| self.read(text).ok();
        let parsed: Vec<_> = texts.par_iter().map(read).collect();

        let positions: Vec<_> = parsed.iter().flatten().map(|it| &it.position).collect();
        let mut outcomes = self.judge()?.outcomes(&positions)?.into_iter();
        let with_outcome = |parsed: Option<_>| Some((parsed?, outcomes.next()?));
        let known: Vec<_> = parsed.into_iter().map(with_outcome).collect();

        let answer = |(known, text): (Option<(ParsedPosition, _)>, &&str)| match known {
            Some((parsed, verdict)) => Ok(Probed::of_chess(parsed, verdict)),
            None => self.outcome(text),
        };
        Ok(known.into_par_iter().zip(texts).map(answer).collect())
    }

    /// Whether a text's answer needs nothing solved or proved.
    pub fn is_at_hand(&self, text: &str, detail: Detail) -> bool {
        match (self.judge(), self.read(text)) {
            (Ok(judge), Ok(parsed)) => judge.is_at_hand(&parsed.position, detail),
            _ => true,
        }
    }

    /// Whether a text's answer is left to the prover, and so may depend on those before it.
    pub fn needs_proof(&self, text: &str, detail: Detail) -> bool {
        // Counting letters spares most lines of a long list from being read twice.
        let letters = text.bytes().filter(|byte| b"Pp%".contains(byte));
        if letters.count() + 2 <= USUAL_MAX_MEN {
            return false;
        }

        match (self.judge(), self.read(text)) {
            (Ok(judge), Ok(parsed)) => judge.needs_proof(&parsed.position, detail),
            _ => false,
        }
    }

    /// Solves in one plan what the full answers for some positions need.
    pub fn prepare_probes(&self, texts: &[&str], detail: Detail) -> Result<()> {
        let parsed = Vec::from_iter(texts.iter().filter_map(|text| self.read(text).ok()));
        let positions = Vec::from_iter(parsed.iter().map(|it| &it.position));
        self.judge()?.prepare(&positions, detail)
    }
}

/// Analyses a position of a king race, and keeps the part of the analysis that is `wanted`.
fn probe_race<T>(race: &KingRace, text: &str, wanted: fn(Analysis) -> T) -> Result<Probed<T>> {
    let key = race.parse_position(text)?;
    Ok(Probed {
        diagram: race.diagram(&key),
        truth: wanted(race.analyse(&key)),
        ignored: Vec::new(),
        advice: None,
    })
}

/// The names that a pattern stands for, with all its ranges written out.
fn names_in(pattern: &str) -> Result<Vec<String>, CatalogError> {
    let mut names = Vec::new();
    for name in name_ranges::expand(pattern)? {
        match name.trim().to_lowercase().starts_with(PAWNS) {
            true => names.extend(name_ranges::expand_squares(&name)?),
            false => names.extend(endings_of(name)),
        }
        if names.len() > MAX_TABLES {
            return Err(CatalogError::TooManyTables { limit: MAX_TABLES });
        }
    }
    Ok(names)
}

/// The names that `4-men` stands for. Any other stands for itself.
fn endings_of(name: String) -> Vec<String> {
    let lower = name.trim().to_lowercase();
    match lower.strip_suffix("-men").and_then(|men| men.parse().ok()) {
        Some(men @ 2..=MAX_MEN) => Material::all_with(men)
            .iter()
            .map(Material::to_string)
            .collect(),
        _ => vec![name],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_is_named_twice_comes_once() {
        let patterns = ["King_Race:{4..5}x4", "4X4", "kp-k"].map(Text::from);
        let tables = Catalog::new(Arc::default()).tables(&patterns).unwrap();

        let names: Vec<_> = tables.iter().map(|table| table.name()).collect();
        assert_eq!(names, ["king-race:4x4", "king-race:5x4", "KPvK"]);
    }
}
