//! A tally, as `frames` takes it.

use endlab_frames::Observation;
use endlab_rules::Tally;

/// An observation for each cell. The last part of its key is the value, and the rest is the group.
pub fn by_last_key(tally: &Tally) -> Vec<Observation> {
    let mut observations = Vec::new();

    for (key, cell) in &tally.cells {
        if let [group @ .., value] = key.as_slice() {
            observations.push(Observation {
                key: group.to_vec(),
                value: value.clone(),
                rows: cell.rows,
                extra: (),
            });
        }
    }
    observations
}
