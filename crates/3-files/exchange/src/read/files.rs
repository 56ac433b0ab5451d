//! Several files as one input. Only one of them is open at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, Schema, SchemaRef};
use endlab_table::{Error, Monitor, RecordBatch, Result, with_commas};

use super::cells::CellReader;
use super::columnar::ArrowReader;
use super::fen_column::find_fen_column;
use super::json_lines::{JsonReader, infer_schema};
use super::rows::{Part, RowReader, Rows, Source};
use super::{folder, merge};
use crate::error::ExchangeError;
use crate::input::{PackedFile, Stream, Streams};
use crate::text::{Form, Shape};

const SPREADSHEET_ENDINGS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

/// What the files are read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    RowsOrGames,
    /// Lines such as `[FEN "…"]` are a list too, and a pipe is read as its lines come.
    Positions,
}

/// What one text holds.
struct Heading {
    name: String,
    kind: Kind,
}

enum Kind {
    Games,
    /// The columns are known only once all the files have been read through.
    JsonLines,
    Rows(SchemaRef, Form),
}

/// How the user asked for the files to be read.
#[derive(Clone)]
struct Request {
    fen_column: Option<String>,
    purpose: Purpose,
}

pub fn open(paths: &[PathBuf], fen_column: Option<&str>, purpose: Purpose) -> Result<Source> {
    let request = Request {
        fen_column: fen_column.map(str::to_owned),
        purpose,
    };
    let mut files = list_files(paths, purpose)?;
    let has_several = files.len() > 1;

    let mut headings = Vec::new();
    for file in &mut files {
        headings.extend(request.survey(file, has_several)?);
    }
    let first = headings.first().ok_or(ExchangeError::NoFile)?;
    let own = common_schema(first, &headings)?;

    let (own, mut form) = match &first.kind {
        Kind::Games => return Ok(Source::Games(files)),
        Kind::Rows(_, form) => (own, form.clone()),
        Kind::JsonLines => {
            let is_json = |stream: &Result<Stream>| {
                stream
                    .as_ref()
                    .map_or(true, |it| matches!(request.shape(it), Ok(Shape::JsonLines)))
            };
            (
                infer_schema(files.iter_mut().flat_map(streams_of).filter(is_json))?,
                Form::default(),
            )
        }
    };
    form.own_columns = own.fields().len();
    form.fen_column = find_fen_column(&first.name, own.fields(), fen_column)?;

    let names: Vec<_> = headings.into_iter().map(|heading| heading.name).collect();
    let mut fields = own.fields().to_vec();
    if names.len() > 1 || paths[0].is_dir() {
        fields.extend(
            folder::partition_fields(&names, own.fields())
                .into_iter()
                .map(Arc::new),
        );
    }

    Ok(Source::Rows(Box::new(FilesReader {
        streams: Box::new(files.into_iter().flat_map(|mut file| streams_of(&mut file))),
        request,
        names: names.into_iter().rev().collect(),
        schema: Arc::new(Schema::new_with_metadata(fields, own.metadata().clone())),
        own: Arc::new(own),
        form,
        current: None,
        notes: Vec::new(),
    })))
}

fn list_files(paths: &[PathBuf], purpose: Purpose) -> Result<Vec<PackedFile>> {
    let mut files = Vec::new();

    for path in paths {
        let inside = if path.is_dir() {
            folder::files_in(path)?
        } else {
            vec![path.clone()]
        };
        for path in inside {
            let mut file = PackedFile::open(&path)?;
            file.is_live = purpose == Purpose::Positions;

            let ending = path.extension().unwrap_or_default();
            if SPREADSHEET_ENDINGS
                .iter()
                .any(|it| ending.eq_ignore_ascii_case(it))
            {
                return Err(ExchangeError::Spreadsheet { file: file.name() }.into());
            }
            files.push(file);
        }
    }
    Ok(files)
}

/// A file's texts, or else the reason why it has none.
fn streams_of(file: &mut PackedFile) -> Streams {
    file.streams()
        .unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
}

impl Request {
    /// What a text holds. One with no position in sight is [`Shape::Unknown`].
    fn shape(&self, stream: &Stream) -> Result<Shape, ExchangeError> {
        let shape = Shape::of(&stream.name, &stream.head, self.fen_column.as_deref())?;
        Ok(self.fit_purpose(shape, stream))
    }

    /// What a text that must be read is taken for.
    fn settled_shape(&self, stream: &Stream) -> Result<Shape, ExchangeError> {
        match self.shape(stream)? {
            Shape::Unknown => {
                Ok(self.fit_purpose(Shape::of_unknown(&stream.name, &stream.head)?, stream))
            }
            shape => Ok(shape),
        }
    }

    fn fit_purpose(&self, shape: Shape, stream: &Stream) -> Shape {
        match (shape, self.purpose) {
            (Shape::Games, Purpose::Positions) => Shape::list(&stream.head),
            (shape, _) => shape,
        }
    }

    /// The texts of a file that are to be read. An archive may hold notes and pictures beside them.
    fn survey(&self, file: &mut PackedFile, has_several: bool) -> Result<Vec<Heading>> {
        let mut headings = Vec::new();
        let mut first_other = None;
        let mut refusal = None;

        for stream in file.streams()? {
            let mut stream = stream?;
            let is_other = matches!(
                self.shape(&stream),
                Ok(Shape::Unknown) | Err(ExchangeError::OtherFormat { .. })
            );

            // One program may write several pipes, each to its end before the next.
            if has_several && file.is_pipe() {
                stream.seekable()?;
            }
            let heading = self.heading(&mut stream, file.is_pipe());
            file.put_back(stream);

            match heading {
                Ok(
                    games @ Heading {
                        kind: Kind::Games, ..
                    },
                ) if !is_other => return Ok(vec![games]),
                heading if is_other => _ = first_other.get_or_insert(heading),
                Ok(heading) => headings.push(heading),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }

        if let Some(error) = refusal {
            return Err(error);
        }
        if headings.is_empty() {
            headings.push(first_other.ok_or(ExchangeError::Empty { file: file.name() })??);
        }
        Ok(headings)
    }

    fn heading(&self, stream: &mut Stream, is_pipe: bool) -> Result<Heading> {
        let kind = match self.settled_shape(stream)? {
            Shape::Games | Shape::Unknown => Kind::Games,
            Shape::Table(table) => Kind::Rows(Arc::new(table.schema), table.form),
            Shape::Parquet => {
                let reader = ArrowReader::of_parquet(stream, self.fen_column.as_deref())?;
                Kind::Rows(reader.schema(), reader.form())
            }
            Shape::JsonLines if is_pipe => stream.seekable().map(|_| Kind::JsonLines)?,
            Shape::JsonLines => Kind::JsonLines,
        };
        Ok(Heading {
            name: stream.name.clone(),
            kind,
        })
    }
}

/// The columns that hold the rows of all the texts.
fn common_schema(first: &Heading, headings: &[Heading]) -> Result<Schema, ExchangeError> {
    let mut common = match &first.kind {
        Kind::Rows(schema, _) => Schema::clone(schema),
        _ => Schema::empty(),
    };
    let in_words = |kind: &Kind| match kind {
        Kind::Games => "games".to_owned(),
        Kind::JsonLines => "JSON Lines".to_owned(),
        Kind::Rows(..) => "columns of positions".to_owned(),
    };

    for other in &headings[1..] {
        let merged = match (&first.kind, &other.kind) {
            (Kind::Rows(..), Kind::Rows(schema, _)) => merge::merged(&common, schema),
            (Kind::Games, Kind::Games) | (Kind::JsonLines, Kind::JsonLines) => continue,
            (first, other) => Err([first, other].map(in_words)),
        };
        common = merged.map_err(|[expected, found]| ExchangeError::ColumnsDiffer {
            file: other.name.clone(),
            first: first.name.clone(),
            found,
            expected,
        })?;
    }
    Ok(common)
}

struct FilesReader {
    streams: Streams,
    request: Request,
    /// The texts that are still to be read, the next one last.
    names: Vec<String>,
    /// The columns within the files.
    own: SchemaRef,
    /// The files' columns, and then those from the names of folders.
    schema: SchemaRef,
    form: Form,
    current: Option<OpenPart>,
    notes: Vec<String>,
}

struct OpenPart {
    name: String,
    part: Box<dyn Part>,
    rows: u64,
}

impl FilesReader {
    fn open_next(&mut self) -> Result<Option<OpenPart>> {
        for stream in self.streams.by_ref() {
            let mut stream = stream?;
            let Some(name) = self.names.pop_if(|name| *name == stream.name) else {
                self.notes.push(format!(
                    "{} is left out, since it holds no position",
                    stream.name
                ));
                continue;
            };

            let part: Box<dyn Part> = match self.request.settled_shape(&stream)? {
                Shape::Table(table) => Box::new(CellReader::new(stream, table)),
                Shape::JsonLines => Box::new(JsonReader::new(stream, self.own.clone())?),
                _ => Box::new(ArrowReader::of_parquet(
                    &mut stream,
                    self.request.fen_column.as_deref(),
                )?),
            };
            return Ok(Some(OpenPart {
                name,
                part,
                rows: 0,
            }));
        }
        Ok(None)
    }

    /// A batch of one file, with the columns of all.
    fn conformed(&self, batch: &RecordBatch, file: &str) -> Result<RecordBatch, ArrowError> {
        let places = merge::places_in(batch.schema_ref().fields(), self.own.fields());
        let places = places.ok_or_else(|| ArrowError::SchemaError("it has changed".to_owned()))?;
        let exact = CastOptions {
            safe: false,
            ..CastOptions::default()
        };

        let mut columns = Vec::new();
        for (column, field) in self.schema.fields().iter().enumerate() {
            let values = match places.get(column) {
                Some(&place) => batch.column(place).clone(),
                None => folder::partition_column(file, field.name(), batch.num_rows()),
            };
            columns.push(cast_with_options(&values, field.data_type(), &exact)?);
        }
        RecordBatch::try_new(self.schema.clone(), columns)
    }
}

impl RowReader for FilesReader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn form(&self) -> Form {
        self.form.clone()
    }

    fn read(&mut self, most: usize) -> Result<Option<Rows>> {
        while let Some(mut open) = self
            .current
            .take()
            .map_or_else(|| self.open_next(), |open| Ok(Some(open)))?
        {
            let Some(rows) = open.part.next_rows(most)? else {
                if let lines @ 1.. = open.part.lines_left_out() {
                    let (name, lines) = (open.name, with_commas(lines));
                    self.notes.push(format!(
                        "{name}: lines left out as titles, comments or repeated headers: {lines}"
                    ));
                }
                continue;
            };

            let batch = self.conformed(&rows.batch, &open.name);
            let rows = Rows {
                batch: batch.map_err(Error::unreadable(Path::new(&open.name)))?,
                file: open.name.clone(),
                first_row: open.rows + 1,
                ..rows
            };
            open.rows += rows.batch.num_rows() as u64;
            self.current = Some(open);
            return Ok(Some(rows));
        }
        Ok(None)
    }

    fn note_omissions(&self, monitor: &dyn Monitor) {
        for note in &self.notes {
            monitor.note(note);
        }
    }
}
