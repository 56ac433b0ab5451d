//! Listing positions.

mod position_file;

use std::io::{BufWriter, Write};
use std::path::Path;

use endlab_exchange::{HeldRows, RowFormat, RowWriter, json_rows};
use endlab_query::{Finder, Finding, FoundRows, Listed, Selection};
use endlab_table::{Diagram, Error, Outcome, Result, Text};
use serde::Serialize;
use serde_json::{Map, Value};

use self::position_file::PositionFormat;
use crate::error::LabError;
use crate::files::write_new_file;
use crate::lab::Lab;

/// The column that says which table a row is from.
const TABLE: &str = "table";
/// The most positions of an answer that is held in memory.
const MAX_SHOWN: usize = 1_000_000;

/// Some positions, and how many there are.
#[derive(Serialize)]
pub struct Found {
    /// All the rows that meet the filter, if they were counted.
    pub rows: Option<u64>,
    /// Those that were asked for.
    pub positions: Vec<FoundPosition>,
    /// The same, with the columns that a file of them has.
    #[serde(skip)]
    pub held: HeldRows,
}

/// One row of a list.
#[derive(Serialize)]
pub struct FoundPosition {
    /// The position, in its usual spelling.
    pub position: String,
    /// Its columns, by name.
    #[serde(flatten)]
    pub columns: Map<String, Value>,
    /// The address of an analysis board, if its game has one.
    pub link: Option<String>,
    /// A picture of it.
    #[serde(skip)]
    pub diagram: Diagram,
}

/// A list that went to a file.
#[derive(Serialize)]
pub struct FoundInFile {
    /// All the rows that meet the filter, if they were counted.
    pub rows: Option<u64>,
    /// Those in the file.
    pub written: u64,
    /// The file.
    pub path: String,
}

/// Whether to count all the rows that meet the filter, if the list itself need not see them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// Even if that takes a pass of its own.
    Always,
    /// Only if that costs nothing.
    IfFree,
}

impl FoundPosition {
    /// The columns that its picture does not show, each as `dtm 17`. The outcome, the move and
    /// any NULL are not among them.
    pub fn remarks(&self) -> Vec<String> {
        let told_apart = [TABLE, "fen", "white_to_move", "outcome", "move"];

        let others = self
            .columns
            .iter()
            .filter(|(name, value)| !told_apart.contains(&name.as_str()) && !value.is_null());
        let remark = |(name, value): (_, &Value)| match value {
            Value::String(text) => format!("{name} {text}"),
            other => format!("{name} {other}"),
        };
        others.map(remark).collect()
    }

    /// Its outcome, its move and its remarks, on one line.
    pub fn in_words(&self) -> String {
        let outcome = self.text("outcome").and_then(Outcome::from_name);

        let mut remarks = Vec::from_iter(outcome.map(|it| it.in_words().to_owned()));
        remarks.extend(self.text("move").map(|step| format!("move {step}")));
        remarks.extend(self.remarks());
        remarks.join(", ")
    }

    /// A column of text, if it has one of this name.
    pub fn text(&self, column: &str) -> Option<&str> {
        self.columns.get(column)?.as_str()
    }
}

fn positions_in(rows: &FoundRows) -> Result<impl Iterator<Item = FoundPosition>> {
    let with_diagram = |(row, mut columns): (_, Map<_, _>)| {
        let diagram = rows.diagram(row);
        columns.shift_remove("position");
        FoundPosition {
            position: diagram.text.clone(),
            link: diagram.link.clone(),
            columns,
            diagram,
        }
    };
    Ok(json_rows(&rows.batch)?
        .into_iter()
        .enumerate()
        .map(with_diagram))
}

impl Lab {
    /// Every row of some tables, with the column `table`. A name may stand for several, as `4-men`
    /// and `king-race:{4..8}x8` do. Nothing is solved yet.
    pub fn select_all(&self, names: &[Text]) -> Result<Selection> {
        let tables = self.context.catalog.tables(names)?;

        let mut selection = Selection::of_tables(tables).ok_or(LabError::NoTable)?;
        selection.table_column = Some(TABLE.to_owned());
        Ok(selection)
    }

    /// Lists some of a selection's rows.
    ///
    /// ```
    /// use endlab::{Amount, Counting, Finding, Lab};
    ///
    /// let lab = Lab::default();
    /// let only_moves = lab.select("KPvK")?.with_filter("good_moves = 1 AND white_to_move");
    /// let three = Finding { amount: Amount::First(3), ..Finding::default() };
    ///
    /// let found = lab.find(&only_moves, &three, Counting::Always)?;
    /// assert_eq!(found.positions.len(), 3);
    /// assert!(found.rows > Some(3));
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn find(
        &self,
        selection: &Selection,
        finding: &Finding,
        counting: Counting,
    ) -> Result<Found> {
        let mut finder = Finder::new(selection, finding)?;

        let mut positions = Vec::new();
        let mut batches = Vec::new();
        let listed = finder.run(self.monitor(), |rows| {
            positions.extend(positions_in(&rows)?);
            batches.push(rows.batch);
            if positions.len() > MAX_SHOWN {
                return Err(LabError::TooManyToShow { limit: MAX_SHOWN }.into());
            }
            Ok(())
        })?;

        Ok(Found {
            rows: self.matching(&finder, listed, counting)?,
            positions,
            held: HeldRows {
                schema: finder.schema(),
                batches,
            },
        })
    }

    /// The same, into a new `.epd`, `.pgn`, `.csv` or `.parquet` file, which is there whole or not
    /// at all.
    pub fn find_to_file(
        &self,
        selection: &Selection,
        finding: &Finding,
        counting: Counting,
        path: &Path,
    ) -> Result<FoundInFile> {
        let mut finder = Finder::new(selection, finding)?;

        let listed = match (RowFormat::of_path(path), PositionFormat::of_path(path)) {
            (Some(format), _) => self.write_rows(&mut finder, format, path)?,
            (_, Some(format)) => self.write_positions(&mut finder, format, path)?,
            _ => {
                return Err(Error::from(LabError::UnknownFormat {
                    path: path.to_owned(),
                    endings: ".epd, .pgn, .csv or .parquet",
                }));
            }
        };
        Ok(FoundInFile {
            rows: self.matching(&finder, listed, counting)?,
            written: listed.rows,
            path: path.display().to_string(),
        })
    }

    fn matching(&self, finder: &Finder, listed: Listed, counting: Counting) -> Result<Option<u64>> {
        match (listed.matching, counting) {
            (None, Counting::Always) => finder.count(self.monitor()).map(Some),
            (known, _) => Ok(known),
        }
    }

    fn write_rows(&self, finder: &mut Finder, format: RowFormat, path: &Path) -> Result<Listed> {
        write_new_file(path, |file| {
            let name = path.display().to_string();
            let mut writer = RowWriter::new(file, &name, format, finder.schema())?;

            let listed = finder.run(self.monitor(), |rows| writer.write(rows.batch.columns()))?;
            writer.finish()?;
            Ok(listed)
        })
    }

    fn write_positions(
        &self,
        finder: &mut Finder,
        format: PositionFormat,
        path: &Path,
    ) -> Result<Listed> {
        if finder.schema().column_with_name("fen").is_none() {
            return Err(LabError::NoFens.into());
        }

        write_new_file(path, |file| {
            let refused = || Error::io("write", path);
            let mut out = BufWriter::new(file);

            let listed = finder.run(self.monitor(), |rows| {
                let mut texts = positions_in(&rows)?.map(|position| format.text_of(&position));
                texts.try_for_each(|text| writeln!(out, "{text}").map_err(refused()))
            })?;
            out.flush().map_err(refused())?;
            Ok(listed)
        })
    }
}
