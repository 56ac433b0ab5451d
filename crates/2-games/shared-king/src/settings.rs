//! Reading a model from a table's name, within the limits of what can be solved.

use std::ops::RangeInclusive;

use crate::error::SharedKingError;
use crate::model::{MAX_FILES, Model, Spare, Walk};

const FILES: RangeInclusive<u8> = 2..=MAX_FILES as u8;
const GAPS: RangeInclusive<u8> = 1..=6;
const SPARE_MOVES: RangeInclusive<u8> = 0..=4;
const COUNTERS: RangeInclusive<u8> = 1..=16;

const MAX_ROWS: u64 = 2_000_000;
/// A stepping king tells the files apart, so the more of them it reaches, the fewer positions are
/// alike.
const MAX_STEPPING_ROWS: u64 = 30_000;
const MAX_LOOPY_FILES: usize = 4;
const MAX_LOOPY_GAP: u8 = 4;

/// Reads what follows the colon, in lower case. A later setting replaces an earlier one.
pub fn parse(text: &str) -> Result<Model, SharedKingError> {
    let mut settings = Settings::default();
    for setting in text.split(',').map(str::trim) {
        if !setting.is_empty() {
            settings.add(setting)?;
        }
    }

    let model = settings.into_model()?;
    check_spare(model)?;
    check_rows(model)?;
    Ok(model)
}

/// The settings that have been read so far.
#[derive(Default)]
struct Settings {
    files: Option<u8>,
    gap: Option<u8>,
    spare: Option<Spare>,
    walk: Walk,
    counter: Option<u8>,
}

impl Settings {
    fn add(&mut self, setting: &str) -> Result<(), SharedKingError> {
        let (key, value) = setting.split_once('=').unwrap_or_default();
        let key = key.trim();
        let value = value.trim();

        match (key, value) {
            ("files", _) => self.files = Some(number_within(FILES, key, value)?),
            ("gap", _) => self.gap = Some(number_within(GAPS, key, value)?),
            ("spare", "unlimited") => self.spare = Some(Spare::Unlimited),
            ("spare", _) => {
                let moves = number_within(SPARE_MOVES, key, value)?;
                self.spare = Some(Spare::Limited(moves));
            }
            ("walk", "step") => self.walk = Walk::Step,
            ("walk", "jump") => self.walk = Walk::Jump,
            ("counter", _) => self.counter = Some(number_within(COUNTERS, key, value)?),
            _ => {
                let setting = setting.to_owned();
                return Err(SharedKingError::NoSuchSetting { setting });
            }
        }
        Ok(())
    }

    fn into_model(self) -> Result<Model, SharedKingError> {
        let missing = |key| SharedKingError::MissingSetting { key };

        let files = self.files.ok_or_else(|| missing("files"))?;
        let widest_gap = self.gap.ok_or_else(|| missing("gap"))?;
        let spare = match self.spare {
            Some(spare) => spare,
            None if self.counter.is_some() => Spare::Unlimited,
            None => return Err(missing("spare")),
        };

        Ok(Model {
            files: files.into(),
            widest_gap,
            spare,
            walk: self.walk,
            counter: self.counter,
        })
    }
}

fn number_within(
    limits: RangeInclusive<u8>,
    key: &str,
    value: &str,
) -> Result<u8, SharedKingError> {
    match value.parse() {
        Ok(number) if limits.contains(&number) => Ok(number),
        _ => Err(SharedKingError::SettingPastLimit {
            key: key.to_owned(),
            value: value.to_owned(),
            limits,
        }),
    }
}

/// Refuses the settings that do not go with the model's spare moves.
fn check_spare(model: Model) -> Result<(), SharedKingError> {
    if !model.is_loopy() && model.counter.is_some() {
        return Err(SharedKingError::CounterWithLimitedSpare);
    }

    if model.is_loopy() && (model.files > MAX_LOOPY_FILES || model.widest_gap > MAX_LOOPY_GAP) {
        return Err(SharedKingError::LoopyPastLimit {
            files: MAX_LOOPY_FILES,
            gap: MAX_LOOPY_GAP,
        });
    }
    Ok(())
}

fn check_rows(model: Model) -> Result<(), SharedKingError> {
    let rows = model.rows() as u64;
    let steps_far = model.walk == Walk::Step && matches!(model.spare, Spare::Limited(2..));

    if steps_far && rows > MAX_STEPPING_ROWS {
        return Err(SharedKingError::TooManySteppingRows {
            table: model.to_string(),
            rows,
            limit: MAX_STEPPING_ROWS,
        });
    }
    if rows > MAX_ROWS {
        return Err(SharedKingError::TooManyRows {
            table: model.to_string(),
            rows,
            limit: MAX_ROWS,
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_its_settings_in_one_order() {
        let model = parse("counter=4, walk=step, gap = 2, files=4, files=3,").unwrap();

        assert_eq!(
            model.to_string(),
            "shared-king:files=3,gap=2,spare=unlimited,walk=step,counter=4"
        );
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("files", "no setting `files`"),
            ("files=3,gap=3", "needs `spare`"),
            ("files=9", "`files` is from 2 to 8"),
            (
                "files=3,gap=3,spare=1,counter=2",
                "goes with spare=unlimited",
            ),
            ("files=5,gap=3,spare=unlimited", "4 files and a gap of 4"),
            (
                "files=8,gap=4,spare=1",
                "4,194,304 rows, and the limit is 2,000,000",
            ),
            ("files=6,gap=4,spare=2,walk=step", "30,000 with walk=step"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
