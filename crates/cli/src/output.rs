//! Results, on standard output.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use endlab_report::board_text;
use endlab_table::{Diagram, Error, Result};
use serde_json::Value;

/// Prints a line. When the reader has gone, as `head` does, there is nothing left to do.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => written
            .map_err(|error| Error::failure(format!("cannot write to standard output: {error}"))),
    }
}

pub fn print_json(value: &Value) -> Result<()> {
    print(format_args!("{value:#}"))
}

/// Rows under a head, in columns. The first `labels` are set on the left, and the figures after them on the right.
pub fn grid(labels: usize, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
            if column < labels {
                format!("{text:<width$}")
            } else {
                format!("{text:>width$}")
            }
        };
        row.iter()
            .zip(&widths)
            .enumerate()
            .map(cell)
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn row(cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

pub fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog10() / 3).clamp(1, 4);
    format!(
        "{:.1} {}",
        bytes as f64 / 1000f64.powi(power as i32),
        ["kB", "MB", "GB", "TB"][power as usize - 1]
    )
}

/// An object with the fields of both.
pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

/// A board, and beside it a remark, the position in writing and its link.
pub fn board_beside(diagram: &Diagram, remark: &str) -> String {
    let turn = diagram.white_to_move.map_or("", |white| {
        if white {
            "White to move. "
        } else {
            "Black to move. "
        }
    });
    let caption = [
        format!("{turn}{remark}."),
        diagram.text.clone(),
        diagram.link.clone().unwrap_or_default(),
    ];
    let beside = |(index, line)| {
        format!(
            "{line}    {}",
            caption.get(index).map_or("", String::as_str)
        )
        .trim_end()
        .to_owned()
    };
    board_text(diagram)
        .into_iter()
        .enumerate()
        .map(beside)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Elsewhere `-` is standard output, so whoever writes it does not mean a file of that name.
pub fn refuse_dash(path: &Path) -> Result<()> {
    if path.as_os_str() == "-" {
        return Err(Error::bad_input(
            "`-` would be standard output, but a path on the disk is needed here",
        )
        .help("give a path; for one that is really named -, write ./-"));
    }
    Ok(())
}

pub fn refuse_existing(path: &Path) -> Result<()> {
    refuse_dash(path)?;
    match path.symlink_metadata() {
        Ok(_) => Err(
            Error::bad_input(format!("{} already exists", path.display()))
                .help("remove it, or choose another name"),
        ),
        Err(_) => Ok(()),
    }
}

/// Writes a file that is there whole or not at all, and that replaces none.
pub fn write_new_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    refuse_existing(path)?;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .make_in(folder, |path| File::create_new(path))
        .map_err(Error::io("write", path))?;
    write(file.as_file_mut())?;
    file.persist_noclobber(path)
        .map(drop)
        .map_err(Error::io("write", path))
}
