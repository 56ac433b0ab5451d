//! Labelling some files, from opening them to the last row written.

use arrow_schema::SchemaRef;
use endlab_chess::{AnyEnding, MAX_MEN};
use endlab_exchange::{ExchangeError, Form, RowReader, RowWriter, Source};
use endlab_games::{GameReader, PackedFile};
use endlab_table::{Kind, Monitor, RecordBatch, Result, Work, arrays, with_commas};

use crate::chunk::{CHUNK_ROWS, Chunk};
use crate::error::LabelError;
use crate::game_rows::{self, GameRows};
use crate::groups::Groups;
use crate::labeller::Labeller;
use crate::request::{Destination, Input, LabelRequest};
use crate::summary::Labelled;

/// The rows that decide the types of a CSV file's columns, for expressions.
const FIRST_ROWS: usize = 4096;

/// Writes some rows with their answers, as it reads them.
///
/// A bad row is no error here: it is written with its reason, and counted.
pub fn label(
    chess: &AnyEnding,
    input: Input,
    request: &LabelRequest,
    destination: Destination,
    monitor: &dyn Monitor,
) -> Result<Labelled> {
    if !(2..=MAX_MEN).contains(&request.max_men) {
        return Err(LabelError::UnfitMaxMen {
            men: request.max_men,
        }
        .into());
    }

    let mut first = match input {
        Input::Batches(reader) => Source::Rows(Box::new(reader)),
        Input::Files(paths) => Source::open_all(&paths, request.fen_column.as_deref())?,
    };
    let heading = match &first {
        Source::Games(_) => Heading {
            schema: game_rows::schema(),
            form: Form::default(),
            has_games: true,
        },
        Source::Rows(reader) => Heading {
            schema: reader.schema(),
            form: reader.form(),
            has_games: false,
        },
    };

    let first_chunk = match &mut first {
        Source::Rows(reader) => next_chunk(&mut **reader, FIRST_ROWS, request.max_men)?,
        Source::Games(_) => None,
    };
    let mut job = Job::new(
        chess,
        request,
        &heading,
        first_chunk.as_ref().map(|(chunk, ..)| chunk),
        destination,
        monitor,
    )?;

    let work = Work::begin(monitor, "labelling", 1);
    job.read(first, first_chunk)?;
    drop(work);
    job.finish()
}

/// The columns of the input, and how it was written.
struct Heading {
    schema: SchemaRef,
    form: Form,
    has_games: bool,
}

/// A chunk, with its file and the number of its first row there.
type Placed = (Chunk, String, u64);

fn next_chunk(reader: &mut dyn RowReader, most: usize, max_men: usize) -> Result<Option<Placed>> {
    let Some(rows) = reader.read(most)? else {
        return Ok(None);
    };
    let (file, first_row) = (rows.file.clone(), rows.first_row);

    let fen_column = reader
        .fen_column()
        .ok_or_else(|| ExchangeError::NoFenColumn {
            file: file.clone(),
            wanted: "fen".to_owned(),
            found: "it has squares".to_owned(),
        })?;
    Ok(Some((
        Chunk::of_rows(rows, fen_column, max_men),
        file,
        first_row,
    )))
}

/// Labelling that is under way.
struct Job<'a> {
    max_men: usize,
    monitor: &'a dyn Monitor,
    sink: Sink<'a>,
    /// They are there if the files hold games.
    games: Option<GameReader<'a>>,
    waiting: GameRows,
}

/// Takes chunks, and writes or counts their rows.
struct Sink<'a> {
    labeller: Labeller<'a>,
    writer: RowWriter<'a>,
    /// They are there if the rows are counted instead of written.
    groups: Option<Groups>,
    summary: Labelled,
    monitor: &'a dyn Monitor,
}

impl<'a> Job<'a> {
    fn new<'out: 'a>(
        chess: &'a AnyEnding,
        request: &LabelRequest,
        heading: &Heading,
        first: Option<&Chunk>,
        destination: Destination<'out>,
        monitor: &'a dyn Monitor,
    ) -> Result<Self> {
        let no_rows = RecordBatch::new_empty(heading.schema.clone());
        let first_rows = first.map_or(&no_rows, |chunk| &chunk.own);
        let labeller = Labeller::new(chess, request, first_rows, heading.has_games)?;

        let groups = request.by.as_ref().map(|_| Groups::new(heading.has_games));
        let schema = match &groups {
            Some(groups) => groups.schema(labeller.outputs()),
            None => labeller.schema_after(&heading.schema),
        };
        let writer = match destination {
            Destination::Written { out, name, format } => {
                let form = if groups.is_some() {
                    &Form::default()
                } else {
                    &heading.form
                };
                RowWriter::new(out, &name, format, schema, form)?
            }
            Destination::Held(rows) => RowWriter::holding(rows, schema),
        };

        Ok(Self {
            max_men: request.max_men,
            monitor,
            sink: Sink {
                writer,
                labeller,
                groups,
                summary: Labelled::default(),
                monitor,
            },
            games: heading
                .has_games
                .then(|| GameReader::of_positions(request.max_men, monitor)),
            waiting: GameRows::default(),
        })
    }

    /// `first` is the chunk that has been read from it already, if one has.
    fn read(&mut self, source: Source, first: Option<Placed>) -> Result<()> {
        match source {
            Source::Rows(mut reader) => self.read_rows(&mut *reader, first),
            Source::Games(files) => files.into_iter().try_for_each(|file| self.read_games(file)),
        }
    }

    fn read_rows(&mut self, reader: &mut dyn RowReader, first: Option<Placed>) -> Result<()> {
        let max_men = self.max_men;
        let mut next = match first {
            Some(chunk) => Some(chunk),
            None => next_chunk(reader, CHUNK_ROWS, max_men)?,
        };

        while let Some((chunk, file, first_row)) = next {
            let place = |row: usize| format!("{file}, row {}", first_row + row as u64);

            // One thread reads ahead while the others label.
            let (taken, read) = rayon::join(
                || self.sink.take(&chunk, place),
                || next_chunk(reader, CHUNK_ROWS, max_men),
            );
            taken?;
            next = read?;
        }

        reader.note_omissions(self.monitor);
        Ok(())
    }

    fn read_games(&mut self, file: PackedFile) -> Result<()> {
        let games = self.games.as_mut().expect("all the files are of one kind");

        games.read_positions(file, |game| {
            self.waiting.add(game);
            if self.waiting.len() >= CHUNK_ROWS {
                self.sink.take_games(&self.waiting.take())?;
            }
            Ok(())
        })
    }

    fn finish(mut self) -> Result<Labelled> {
        if self.waiting.len() > 0 {
            self.sink.take_games(&self.waiting.take())?;
        }

        let Sink {
            labeller,
            mut writer,
            groups,
            mut summary,
            ..
        } = self.sink;
        if let Some(groups) = groups {
            writer.write(&groups.columns(labeller.outputs()))?;
        }

        summary.written = writer.finish()?;
        summary.reading = self.games.map(|games| games.census);
        summary.tell(self.max_men, &labeller.misfits, self.monitor);
        Ok(summary)
    }
}

impl Sink<'_> {
    /// `place` words where a row of the chunk is.
    fn take(&mut self, chunk: &Chunk, place: impl Fn(usize) -> String) -> Result<()> {
        self.summary.add(&chunk.readings, place, self.monitor);
        let mut rows = self.labeller.passing(chunk)?;

        match &mut self.groups {
            None => self.writer.write(&self.labeller.labelled(chunk, &rows)?)?,
            Some(groups) => {
                rows.retain(|&row| chunk.readings[row].situation().is_some());
                let values = self.labeller.values(chunk, &rows)?;
                groups.add(chunk, &rows, self.labeller.outputs(), &values);
            }
        }

        self.monitor
            .detail(&format!("{} rows", with_commas(self.summary.rows)));
        Ok(())
    }

    fn take_games(&mut self, chunk: &Chunk) -> Result<()> {
        let cell = |name: &str, row| arrays::scalar(&chunk.own[name], &Kind::Text, row);
        self.take(chunk, |row| {
            format!(
                "{}, game {}, ply {}",
                cell("file", row),
                cell("game", row),
                cell("ply", row)
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use endlab_exchange::RowFormat;

    use super::*;

    const WON: &str = "k7/8/1K6/8/8/8/8/7R w - - 0 1";

    fn labelled(text: &str, request: &LabelRequest) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.replace('@', WON)).unwrap();

        let mut out = Vec::new();
        let destination = Destination::Written {
            out: &mut out,
            name: String::new(),
            format: RowFormat::Csv,
        };
        let chess = AnyEnding::new(Arc::default());
        let input = Input::Files(vec![file.path().to_owned()]);
        label(&chess, input, request, destination, &()).unwrap();
        String::from_utf8(out).unwrap().replace(WON, "@")
    }

    #[test]
    fn a_name_that_is_taken_gets_a_prefix_in_the_output_and_in_expressions() {
        let request = LabelRequest {
            filter: Some("outcome <> endlab_outcome AND rating > 9".into()),
            ..LabelRequest::default()
        };

        let csv = labelled(
            "Outcome,rating,FEN\ndraw,10,@\ndraw,9,@\nwhite_wins,10,@",
            &request,
        );

        let expected = "Outcome,rating,FEN,table,endlab_outcome,label_error\n\
                        draw,10,@,KRvK,white_wins,\n";
        assert_eq!(csv, expected);
    }

    #[test]
    fn games_count_once_in_each_ending_whichever_side_is_stronger() {
        let games = "[FEN \"@\"] 1. Rh7 Kb8 * [FEN \"K7/8/1k6/8/8/8/8/7r b\"] 1... Rb1 *";
        let request = LabelRequest {
            by: Some("table".into()),
            ..LabelRequest::default()
        };

        assert_eq!(labelled(games, &request), "table,rows,games\nKRvK,5,2\n");
    }
}
