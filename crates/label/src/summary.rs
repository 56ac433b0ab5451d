//! What became of the rows.

use std::collections::BTreeMap;

use endlab_chess::Ignored;
use endlab_games::Census;
use endlab_table::{Monitor, with_commas};
use serde::Serialize;

use crate::chunk::Reading;
use crate::values::Misfits;

/// So many refused rows are named in warnings. The rest are only counted.
const NAMED_REFUSALS: u64 = 5;

/// What became of the rows of some files.
#[derive(Default, Debug, Serialize)]
pub struct Labelled {
    /// All that were read.
    pub rows: u64,
    /// Those that got answers.
    pub labelled: u64,
    /// Those that got none because they have too many men.
    pub too_many_men: u64,
    /// Those that got none because they are unreadable or illegal.
    pub refused: u64,
    /// The rows or the groups that were written.
    pub written: u64,
    /// What became of the games, if the files held games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Census>,
    #[serde(skip)]
    ignored: BTreeMap<Ignored, u64>,
}

impl Labelled {
    /// Counts some rows. `place` words where one of them is.
    pub(crate) fn add(
        &mut self,
        readings: &[Reading],
        place: impl Fn(usize) -> String,
        monitor: &dyn Monitor,
    ) {
        self.rows += readings.len() as u64;

        for (row, reading) in readings.iter().enumerate() {
            match reading {
                Reading::Position { ignored, .. } => {
                    self.labelled += 1;
                    for &what in ignored {
                        *self.ignored.entry(what).or_default() += 1;
                    }
                }
                Reading::TooManyMen => self.too_many_men += 1,
                Reading::Refused(reason) => {
                    self.refused += 1;
                    if self.refused <= NAMED_REFUSALS {
                        let reason = reason.replace(char::is_control, " ");
                        monitor.warn(&format!("{}: {reason:.300}", place(row)));
                    }
                }
            }
        }
    }

    /// Says what was passed over.
    pub(crate) fn tell(&self, max_men: usize, misfits: &Misfits, monitor: &dyn Monitor) {
        if self.too_many_men > 0 {
            monitor.note(&format!(
                "{} of the {} rows have more than {max_men} men, and no answers",
                with_commas(self.too_many_men),
                with_commas(self.rows)
            ));
        }
        for (what, &rows) in &self.ignored {
            let rows = with_commas(rows);
            monitor.note(&format!(
                "ignored in {rows} of the rows: {}",
                what.in_words()
            ));
        }
        for column in misfits.keys() {
            monitor.warn(&format!(
                "some values of `{column}` are not of the type of its first rows, \
                 and count as NULL in expressions"
            ));
        }
    }
}
