//! Counts by position as CSV, format 1: they can be published where the games cannot.
//!
//! ```text
//! # format: 1
//! # games: 165
//! # source: …
//! fen,occurrences
//! 8/8/8/8/8/2k5/1P6/K7 b - -,2
//! ```

use std::sync::Arc;

use endlab_chess::{Material, canonical_row, fen_of_row, parse_fen};
use endlab_table::{Error, Place, Result, Source};

use crate::{Occurrences, pack};

const FORMAT: &str = "1";

impl Occurrences {
    /// The text of a file of counts. `command` is recorded in it.
    pub fn to_csv(&self, material: &Material, command: &str) -> String {
        let mut rows: Vec<_> = self.counts.iter().collect();
        rows.sort_unstable();
        let line = |(&packed, count): (&u64, &u32)| {
            let key = (0..=material.men().len()).rev().map(|place| (packed >> (6 * place) & 63) as i32).collect();
            format!("{},{count}\n", fen_of_row(material, &key))
        };
        let notes = [
            ("format", Some(FORMAT)),
            ("games", Some(&*self.games.to_string())),
            ("source", self.source.as_deref()),
            ("command", Some(command)),
        ]
        .map(|(name, value)| {
            value.map_or(String::new(), |value| format!("# {name}: {}\n", value.replace(char::is_control, " ")))
        });
        notes.concat() + "fen,occurrences\n" + &rows.into_iter().map(line).collect::<String>()
    }

    /// Reads a file of counts. Its positions may be of either colour, and need not be canonical.
    pub fn from_csv(source: Source, material: &Material) -> Result<Self> {
        let (source, mut occurrences, mut start) = (Arc::new(source), Self::default(), 0);
        for line in source.text.split('\n') {
            let place = Place { source: source.clone(), span: start..start + line.len() };
            occurrences.read_line(line.trim().trim_matches('"'), material).map_err(|error| error.at(place))?;
            start += line.len() + 1;
        }
        Ok(occurrences)
    }

    fn read_line(&mut self, line: &str, material: &Material) -> Result<()> {
        if let Some(note) = line.strip_prefix('#') {
            match note.split_once(':').map(|(name, value)| (name.trim(), value.trim_matches([' ', ',', ';', '"']))) {
                Some(("format", format)) if format != FORMAT => {
                    return Err(Error::bad_input(format!(
                        "these counts have format {format}, and this endlab reads format {FORMAT}"
                    )));
                }
                Some(("games", games)) => {
                    self.games = games.parse().map_err(|_| Error::bad_input("this is not a number of games"))?
                }
                Some(("source", source)) => self.source = Some(source.to_owned()),
                _ => {}
            }
            return Ok(());
        }
        let (fen, count) = line.rsplit_once([',', ';', '\t']).unwrap_or((line, ""));
        let [fen, count] = [fen, count].map(|field| field.trim_matches([' ', '"']));
        if fen.is_empty() && count.is_empty() || fen.eq_ignore_ascii_case("fen") {
            return Ok(());
        }
        let key = canonical_row(&parse_fen(fen)?, material)
            .ok_or_else(|| Error::bad_input(format!("this is no position of {material}")))?;
        let total = self.counts.entry(pack(&key)).or_default();
        let sum =
            count.parse().ok().and_then(|count| total.checked_add(count)).filter(|&sum| i32::try_from(sum).is_ok());
        *total = sum.ok_or_else(|| Error::bad_input("a line is a FEN, a comma and a count of at most 31 bits"))?;
        Ok(())
    }
}
