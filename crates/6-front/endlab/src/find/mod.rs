//! Listing positions.

mod answer;
mod document;
mod exercise_file;
mod position_file;

use std::io::Write;
use std::path::Path;

use endlab_chess::{AnyEnding, USUAL_MAX_MEN};
use endlab_exchange::{Form, RowFormat, RowWriter};
use endlab_query::{Finder, Finding, Listed, Retention, Selection};
use endlab_table::{Error, Result, TABLE};

use self::answer::positions_in;
pub use self::answer::{Found, FoundInFile, FoundPosition};
use self::position_file::epd_lines;
use crate::error::LabError;
use crate::exercises::ExerciseFormat;
use crate::files::{ends_in, unknown_format, write_new_file};
use crate::lab::Lab;

const ENDINGS: &str = ".epd, .pgn, .html, .csv, .jsonl or .parquet";

/// Whether to count all the rows that meet the filter, if the list itself need not see them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// Count them, even if that takes a pass of its own.
    Always,
    /// Count them if that takes a moment.
    IfQuick,
    /// Count them only if that costs nothing.
    IfFree,
}

/// A list always says which table a row is from.
fn finder_of(selection: &Selection, finding: &Finding) -> Result<Finder> {
    let mut selection = selection.clone();
    if selection.table().rows_taken().is_none() {
        selection.table_column = Some(TABLE.to_owned());
    }
    Finder::new(&selection, finding)
}

impl Lab {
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
    /// assert_eq!(found.positions().count(), 3);
    /// assert!(found.rows > Some(3));
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn find(
        &self,
        selection: &Selection,
        finding: &Finding,
        counting: Counting,
    ) -> Result<Found> {
        let mut finder = finder_of(selection, finding)?;
        finder.require_memory(Retention::Kept, self.monitor())?;

        let mut pieces = Vec::new();
        let listed = finder.run(self.monitor(), |rows| {
            pieces.push(rows);
            Ok(())
        })?;

        Ok(Found {
            rows: self.matching(&finder, listed, counting)?,
            unsettled: finder.count_undecided(self.monitor())?,
            listed: listed.rows,
            schema: finder.schema(),
            pieces,
        })
    }

    /// Lists some of a selection's rows in a new `.epd`, `.pgn`, `.html`, `.csv` or `.parquet` file, which
    /// is there whole or not at all.
    pub fn find_to_file(
        &self,
        selection: &Selection,
        finding: &Finding,
        counting: Counting,
        path: &Path,
    ) -> Result<FoundInFile> {
        let mut finder = finder_of(selection, finding)?;

        let exercises = ExerciseFormat::of_path(path);
        if (exercises.is_some() || ends_in(path, "epd")) && !finder.has_fens() {
            return Err(LabError::NoFens.into());
        }

        let (listed, tasks) = match exercises {
            Some(format) => self.write_found_exercises(&mut finder, selection, format, path)?,
            None if ends_in(path, "epd") => (
                self.write_suite(&mut finder, &self.chess_of(selection), path)?,
                None,
            ),
            None => (self.write_rows(&mut finder, path)?, None),
        };
        Ok(FoundInFile {
            rows: self.matching(&finder, listed, counting)?,
            unsettled: finder.count_undecided(self.monitor())?,
            written: tasks.map_or(listed.rows, |it| it.rows),
            without_task: tasks.map(|it| it.without_task),
            path: path.display().to_string(),
        })
    }

    /// What knows the moves of a selection's rows. Rows that are proved get no hours of solving.
    fn chess_of(&self, selection: &Selection) -> AnyEnding {
        let chess = self.context.catalog.any_ending();
        let mut columns = selection.tables().iter().flat_map(|table| table.columns());
        match columns.any(|column| column.may_be_unsettled) {
            true => chess.solving_up_to(USUAL_MAX_MEN),
            false => chess,
        }
    }

    fn matching(&self, finder: &Finder, listed: Listed, counting: Counting) -> Result<Option<u64>> {
        let is_counted = match counting {
            Counting::Always => true,
            Counting::IfQuick => finder.is_quickly_counted(),
            Counting::IfFree => false,
        };
        match listed.matching {
            None if is_counted => finder.count(self.monitor()).map(Some),
            known => Ok(known),
        }
    }

    fn write_rows(&self, finder: &mut Finder, path: &Path) -> Result<Listed> {
        let format = RowFormat::of_path(path).filter(|&format| format != RowFormat::List);
        let format = format.ok_or_else(|| unknown_format(path, ENDINGS))?;

        write_new_file(path, |file| {
            finder.require_memory(Retention::Written, self.monitor())?;
            let name = path.display().to_string();
            let mut writer =
                RowWriter::new(file, &name, format, finder.schema(), &Form::default())?;

            let listed = finder.run(self.monitor(), |rows| writer.write(rows.batch.columns()))?;
            writer.finish()?;
            Ok(listed)
        })
    }

    fn write_suite(&self, finder: &mut Finder, chess: &AnyEnding, path: &Path) -> Result<Listed> {
        write_new_file(path, |file| {
            finder.require_memory(Retention::Written, self.monitor())?;
            let mut written = 0;

            finder.run(self.monitor(), |rows| {
                for positions in positions_in(&rows) {
                    let text = epd_lines(&positions, written, chess)?;
                    written += positions.len();
                    file.write_all(text.as_bytes())
                        .map_err(Error::io("write", path))?;
                }
                Ok(())
            })
        })
    }
}
