//! A user's rows as a [`Table`], so that every question that takes a table takes them too.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::cast::AsArray;
use endlab_chess::{AnyEnding, FUNCTIONS, Material, STARTER, diagram_of, man_named, opcodes};
use endlab_table::{
    AFTER, BLUNDER, Column, Diagram, Function, Key, Kind, MEANINGS_KEY, MOVE, MOVE_OUTCOME,
    Monitor, PREFIX, Play, RecordBatch, Request, Result, Role, RowsTaken, Scan, Starter, TABLE,
    TURN, Table, with_commas,
};
use shakmaty::Position;

use crate::chunk::{Chunk, Entry, SERIAL, Wanted};
use crate::columns::{Extras, Origin, RowColumns, Shape, TURNED, name_of_tag};
use crate::error::RowsError;
use crate::game_rows::tags_at;
use crate::kept::KeptChunks;
use crate::own_columns::{name_of, texts_at};
use crate::reader::{ChunkReader, Input, RowOptions};
use crate::survey::{OWN_MEANING, Survey};
use crate::tally::RowTally;

/// The rows that are read, kept and scanned together.
const CHUNK_ROWS: usize = 1 << 15;
/// More tables than this are counted, and not named.
const TABLES_NAMED: usize = 6;
/// A file may have a bad move in every row, so only this many warnings are given.
const MOST_WARNINGS: usize = 10;
const ROW_NUMBER: &str = "row_number";

/// The rows of an input that are positions of some tables, in order and with repeats.
pub struct OwnRows {
    /// The columns, and how to make them.
    pub columns: RowColumns,
    /// There are none for rows that are labelled as they are read.
    kept: Option<(KeptChunks, RowsTaken)>,
    monitor: Arc<dyn Monitor>,
    /// The warnings that have been given, since a question may scan the rows more than once.
    told: Mutex<BTreeSet<String>>,
}

/// An input while it is read.
struct Intake<'a> {
    wanted: &'a Wanted,
    /// The places of the user's columns that are kept.
    kept_columns: Vec<usize>,
    shape: Shape,
    survey: Survey,
    kept: KeptChunks,
    tally: RowTally,
    /// The rows that would be taken with their colours swapped.
    other_colour: u64,
    /// The tags and the opcodes that the kept rows have.
    names: BTreeSet<String>,
}

impl OwnRows {
    /// A table with no rows, for checking expressions on chunks that are made elsewhere.
    pub fn without_rows(columns: RowColumns, monitor: Arc<dyn Monitor>) -> Self {
        Self {
            columns,
            kept: None,
            monitor,
            told: Mutex::default(),
        }
    }

    /// Reads an input, and keeps the positions of some `tables`, which have these `chess_columns`.
    pub fn read(
        chess: AnyEnding,
        tables: &[Material],
        chess_columns: &[Column],
        (input, options): (&Input, &RowOptions),
        monitor: Arc<dyn Monitor>,
    ) -> Result<Self> {
        let wanted = Wanted::of_tables(tables, options.either_colour);
        let reader = ChunkReader::open(input, options)?;
        let mut intake = Intake::new(&wanted, Shape::from(&reader), chess_columns)?;

        let take = |chunk| intake.take(chunk, &*monitor);
        let read = reader.for_each(&wanted, CHUNK_ROWS, &*monitor, take)?;
        intake.tally.reading = read.census;
        let tables: Vec<_> = tables.iter().map(Material::to_string).collect();
        intake.tell(&name_of_all(&tables), &*monitor)?;

        let extras = Extras {
            chess_columns,
            move_column: options.move_column.as_deref(),
            names: &Vec::from_iter(intake.names),
        };
        let mut columns = RowColumns::new(chess, &intake.shape, &intake.survey, &extras)?;
        columns.make_table_of(&tables, intake.kept.row_count(), options.either_colour);

        let taken = RowsTaken {
            tables,
            files: read.files,
            digest: intake.kept.digest(),
            game_column: intake.shape.has_games.then_some(SERIAL),
        };
        Ok(Self {
            kept: Some((intake.kept, taken)),
            ..Self::without_rows(columns, monitor)
        })
    }

    fn warn_once(&self, warning: &str) {
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        if told.len() <= MOST_WARNINGS && told.insert(warning.to_owned()) {
            self.monitor.warn(match told.len() {
                ..=MOST_WARNINGS => warning,
                _ => "further such warnings are left out; `label --columns blunder` marks every bad move",
            });
        }
    }
}

impl<'a> Intake<'a> {
    fn new(wanted: &'a Wanted, mut shape: Shape, chess_columns: &[Column]) -> Result<Self> {
        let kept_columns = users_columns(&shape, chess_columns);
        shape.fen_column = kept_columns
            .iter()
            .position(|&it| Some(it) == shape.fen_column);
        shape.schema = Arc::new(
            shape
                .schema
                .project(&kept_columns)
                .expect("it has the columns"),
        );
        Ok(Self {
            survey: Survey::new(&shape.schema, |_| true),
            kept: KeptChunks::new(shape.has_games)?,
            tally: RowTally::default(),
            other_colour: 0,
            names: BTreeSet::new(),
            wanted,
            kept_columns,
            shape,
        })
    }

    fn take(&mut self, mut chunk: Chunk, monitor: &dyn Monitor) -> Result<()> {
        self.tally.add(&chunk, monitor);
        chunk.own = chunk
            .own
            .project(&self.kept_columns)
            .expect("it has the columns");
        self.survey.add(&chunk.own, |row| chunk.place_of(row));

        let mut rows = Vec::new();
        for (row, entry) in chunk.entries.iter().enumerate() {
            match entry.situation().map(|it| it.position.board()) {
                Some(board) if self.wanted.has(board) => rows.push(row),
                Some(board) => self.other_colour += u64::from(self.wanted.has_only_turned(board)),
                None => {}
            }
        }
        if rows.is_empty() {
            return Ok(());
        }

        let chunk = chunk.only(&rows);
        self.note_names(&chunk);
        self.kept.add(&chunk)?;
        match i32::try_from(self.kept.row_count()) {
            Ok(_) => Ok(()),
            Err(_) => Err(RowsError::TooManyRows.into()),
        }
    }

    fn note_names(&mut self, chunk: &Chunk) {
        if let Some(games) = &chunk.games {
            let tags = (0..chunk.row_count()).flat_map(|row| tags_at(games, row));
            let tags: BTreeSet<_> = tags.map(|(name, _)| name).collect();
            self.names.extend(tags.into_iter().map(name_of_tag));
        } else if let Some(place) = self.shape.fen_column {
            let lines = texts_at(&chunk.own, place);
            let lines = lines.as_string::<i32>().iter().flatten();
            let operations = lines.filter(|line| line.contains(';')).flat_map(opcodes);
            self.names.extend(operations.map(|(name, _)| name));
        }
    }

    fn tell(&self, tables: &str, monitor: &dyn Monitor) -> Result<()> {
        let tally = &self.tally;
        tally.tell(monitor);
        let remark = "have the colours swapped, and are left out unless either colour is taken";
        tally.note(self.other_colour, remark, monitor);
        if tally.refused > 0 {
            let refused = with_commas(tally.refused);
            monitor.warn(&format!(
                "rows left out as unreadable or illegal: {refused}"
            ));
        }

        if self.kept.row_count() == 0 {
            let tables = tables.to_owned();
            return Err(RowsError::NoneOfTheTables {
                rows: tally.rows,
                tables,
            }
            .into());
        }
        tally.note(
            self.kept.row_count(),
            &format!("are positions of {tables}"),
            monitor,
        );
        Ok(())
    }
}

/// The places of the columns that are the user's own. What endlab itself exported is worked out
/// again, so that it is turned with its position, and so are squares that stand in for a FEN.
fn users_columns(shape: &Shape, chess_columns: &[Column]) -> Vec<usize> {
    let meanings = shape.schema.metadata().get(MEANINGS_KEY);
    let meanings = meanings.and_then(|json| serde_json::from_str::<serde_json::Value>(json).ok());

    // In an export of a table's moves, `move` is all that says which move a row has.
    let was_own_rows = shape.schema.column_with_name(ROW_NUMBER).is_some();

    let is_exported = |name: &str| {
        let usual = name.trim_start_matches(PREFIX).trim_start_matches(AFTER);
        let is_endlabs = [TABLE, MOVE_OUTCOME, BLUNDER, TURNED, ROW_NUMBER].contains(&usual)
            || (usual == MOVE && was_own_rows)
            || chess_columns.iter().any(|column| column.name == usual)
            || man_named(usual).is_some();
        is_endlabs && meanings.as_ref().is_some_and(|it| it[name] != OWN_MEANING)
    };
    let is_position =
        |name: &str| shape.fen_column.is_none() && (name == TURN || man_named(name).is_some());

    let is_users = |&place: &usize| {
        let name = name_of(shape.schema.field(place));
        Some(place) == shape.fen_column || !(is_exported(&name) || is_position(&name))
    };
    (0..shape.schema.fields().len()).filter(is_users).collect()
}

fn name_of_all(tables: &[String]) -> String {
    match tables.len() {
        ..=TABLES_NAMED => tables.join(", "),
        count => format!("{count} endings"),
    }
}

impl RowColumns {
    /// Gives the columns what a table needs: a key, and few values for `table`.
    fn make_table_of(&mut self, tables: &[String], rows: u64, either_colour: bool) {
        let has_games = self.origins.contains(&Origin::Game(SERIAL));
        for (column, origin) in self.columns.iter_mut().zip(&self.origins) {
            match origin {
                Origin::Table => {
                    let kind = Kind::Label(tables.into());
                    *column = Column::new(&column.name, kind, Role::Parameter, &column.meaning);
                }
                Origin::Position(name) if name == "fen" => {
                    column.by_default = self.fen_column.is_none()
                }
                // The user's own move may be in UCI, or not turned. A game's is neither.
                Origin::Move => column.by_default = !has_games,
                Origin::Turned => column.by_default = either_colour,
                _ => {}
            }
        }

        let meaning = "The row's place among those that were taken, from 1";
        let number = Column::new(
            ROW_NUMBER,
            Kind::Int(1, rows as i64),
            Role::RowNumber,
            meaning,
        );
        self.add(number, Origin::RowNumber);
    }
}

impl Table for OwnRows {
    fn name(&self) -> String {
        self.rows_taken()
            .map_or(String::new(), |taken| name_of_all(&taken.tables))
    }

    fn columns(&self) -> &[Column] {
        &self.columns.columns
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn rows_taken(&self) -> Option<&RowsTaken> {
        self.kept.as_ref().map(|(_, taken)| taken)
    }

    fn scan(self: Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        if request.canonical {
            return Err(RowsError::NotCanonical.into());
        }
        if request.after_moves.is_some() {
            return Err(RowsError::NoListOfMoves.into());
        }
        for (name, warning) in &self.columns.warnings {
            if request.columns.contains(name) {
                self.warn_once(warning);
            }
        }

        let names = request.columns.to_vec();
        Ok(Box::new(RowScan { rows: self, names }))
    }

    fn parse_position(&self, _text: &str) -> Result<Key> {
        Err(RowsError::NoRowByPosition.into())
    }

    /// A key ends in its row's number, and the row has its own clock and right to take en passant.
    fn diagram(&self, key: &Key) -> Diagram {
        let kept = self.kept.as_ref().zip(key.last());
        let situation = kept.and_then(|((kept, _), &number)| kept.situation(number as u64).ok());
        diagram_of(&situation.expect("a key is of a row that is kept").position)
    }

    fn play(&self) -> Result<&dyn Play> {
        Err(RowsError::NoListOfMoves.into())
    }

    fn starter(&self) -> Starter {
        STARTER
    }
}

/// A row that is kept has lost its place in the file, so the warning names its position.
fn warning_of_bad_move(entry: &Entry) -> Option<String> {
    let error = entry.error()?;
    let fen = diagram_of(&entry.situation()?.position).text;
    Some(format!("{fen}: {error}, so nothing is known after it"))
}

/// A batch for each chunk that is kept.
struct RowScan {
    rows: Arc<OwnRows>,
    names: Vec<String>,
}

impl Scan for RowScan {
    fn sizes(&self) -> Vec<usize> {
        self.rows
            .kept
            .as_ref()
            .map_or(Vec::new(), |(kept, _)| kept.sizes())
    }

    /// Each batch solves what its own positions need, as it is made.
    fn solve(&mut self, _batches: &[usize]) -> Result<()> {
        Ok(())
    }

    fn batch(&self, index: usize) -> Result<RecordBatch> {
        let OwnRows { columns, kept, .. } = &*self.rows;
        let (chunks, _) = kept.as_ref().expect("there is such a batch");
        let mut chunk = chunks.chunk(index)?;

        if columns.needs_moves(&self.names) {
            columns.read_moves(&mut chunk);
            for warning in chunk.entries.iter().filter_map(warning_of_bad_move) {
                self.rows.warn_once(&warning);
            }
        }
        columns.batch(&chunk, &self.names)
    }
}
