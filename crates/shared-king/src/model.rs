//! The rules that a table's name picks, and their limits.

use std::ops::RangeInclusive;

use endlab_table::{Error, Result, with_commas};

use crate::SHARED_KING;

pub const MAX_FILES: usize = 8;
const MAX_ROWS: usize = 2_000_000;
/// A stepping king tells the files apart, so the more of them it reaches, the fewer positions are alike.
const MAX_STEPPING_ROWS: usize = 30_000;
const MAX_UNLIMITED: u8 = 4;
const EXAMPLE: &str =
    "write shared-king:files=3,gap=3,spare=2, and perhaps walk=step, spare=unlimited or counter=4";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Model {
    pub files: usize,
    /// The widest gap.
    pub gap: u8,
    /// Each side's king moves, unless they are unlimited.
    pub spare: Option<u8>,
    /// Whether a king goes only to a neighbouring file.
    pub steps: bool,
    /// The king moves in a row that draw.
    pub counter: Option<u8>,
}

fn within(key: &str, value: &str, limits: RangeInclusive<u8>) -> Result<u8> {
    value
        .parse()
        .ok()
        .filter(|number| limits.contains(number))
        .ok_or_else(|| {
            Error::bad_input(format!(
                "{key}={value} is past the limit: `{key}` is from {} to {}",
                limits.start(),
                limits.end()
            ))
        })
}

impl Model {
    /// Reads what follows the colon, in lower case. A later setting replaces an earlier one.
    pub fn parse(settings: &str) -> Result<Self> {
        let (mut files, mut gap, mut spare, mut steps, mut counter) =
            (None, None, None, false, None);
        for setting in settings
            .split(',')
            .map(str::trim)
            .filter(|setting| !setting.is_empty())
        {
            match setting
                .split_once('=')
                .map(|(key, value)| (key.trim(), value.trim()))
            {
                Some(("files", value)) => {
                    files = Some(within("files", value, 2..=MAX_FILES as u8)?)
                }
                Some(("gap", value)) => gap = Some(within("gap", value, 1..=6)?),
                Some(("spare", "unlimited")) => spare = Some(None),
                Some(("spare", value)) => spare = Some(Some(within("spare", value, 0..=4)?)),
                Some(("walk", walk @ ("step" | "jump"))) => steps = walk == "step",
                Some(("counter", value)) => counter = Some(within("counter", value, 1..=16)?),
                _ => {
                    return Err(Error::bad_input(format!(
                        "{SHARED_KING} has no setting `{setting}`"
                    ))
                    .help(EXAMPLE));
                }
            }
        }
        let missing = |key| Error::bad_input(format!("{SHARED_KING} needs `{key}`")).help(EXAMPLE);
        let (files, gap) = (
            files.ok_or_else(|| missing("files"))?.into(),
            gap.ok_or_else(|| missing("gap"))?,
        );
        let spare = spare
            .or(counter.map(|_| None))
            .ok_or_else(|| missing("spare"))?;
        let model = Self {
            files,
            gap,
            spare,
            steps,
            counter,
        };
        model.check_limits().map(|()| model)
    }

    fn check_limits(self) -> Result<()> {
        let (rows, stepping) = (self.rows(), self.steps && self.spare > Some(1));
        let limit = if stepping {
            MAX_STEPPING_ROWS
        } else {
            MAX_ROWS
        };
        let cause = match self.spare {
            Some(_) if self.counter.is_some() => "a counter goes with spare=unlimited".to_owned(),
            None if self.files > MAX_UNLIMITED.into() || self.gap > MAX_UNLIMITED => {
                format!(
                    "with spare=unlimited, the limit is {MAX_UNLIMITED} files and a gap of {MAX_UNLIMITED}"
                )
            }
            _ if rows > limit => format!(
                "{} has {} rows, and the limit is {}{}",
                self.name(),
                with_commas(rows as u64),
                with_commas(limit as u64),
                if stepping {
                    " with walk=step and more than one spare move"
                } else {
                    ""
                }
            ),
            _ => return Ok(()),
        };
        Err(Error::bad_input(cause))
    }

    pub fn rows(self) -> usize {
        usize::from(self.gap).pow(self.files as u32) * self.files * self.files
    }

    pub fn name(self) -> String {
        let spare = self
            .spare
            .map_or("unlimited".to_owned(), |spare| spare.to_string());
        let walk = if self.steps { ",walk=step" } else { "" };
        let counter = self
            .counter
            .map_or(String::new(), |counter| format!(",counter={counter}"));
        format!(
            "{SHARED_KING}:files={},gap={},spare={spare}{walk}{counter}",
            self.files, self.gap
        )
    }
}
