//! What `endlab label` is timed against: shakmaty-syzygy, reading the outcome of each FEN of a file.
//!
//! `read_syzygy TABLES FENS` prints each line with its outcome, as CSV.

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write, stdout};

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position, PositionError};
use shakmaty_syzygy::{Tablebase, Wdl};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, fens] = arguments.as_slice() else {
        return Err("usage: read_syzygy TABLES FENS".into());
    };

    let mut tables = Tablebase::new();
    tables.add_directory(folder)?;

    let mut out = BufWriter::new(stdout().lock());
    writeln!(out, "fen,outcome")?;
    for line in BufReader::new(File::open(fens)?).lines() {
        let line = line?;
        let position = line.parse::<Fen>()?.into_position(CastlingMode::Standard);
        let position: Chess = position.or_else(PositionError::ignore_impossible_check)?;

        let outcome = match tables.probe_wdl_after_zeroing(&position)? {
            Wdl::Draw => "draw",
            wdl if (wdl > Wdl::Draw) == position.turn().is_white() => "white_wins",
            _ => "black_wins",
        };
        writeln!(out, "{line},{outcome}")?;
    }
    Ok(out.flush()?)
}
