//! Two kings' race to a square, with the tempo counted.

pub const RACE: &str = "A race to a square, or to the man on it: count each king's moves to that square, as on an empty board. The \
    king with fewer wins, and if they are level, the side to move.";
pub const TO_SPARE: &str = "A king wins a race with a move to spare if it would still win with one more move to make, and likewise for more moves.";
pub const LATE: &str = "A king is at most a move late in a race if it would win with one move fewer to make, and likewise for more moves.";

/// A term that is one king's distance from a goal.
#[derive(Clone)]
pub struct Leg {
    pub is_white: bool,
    pub goal: String,
}

/// The idea that a king wins a race with so many moves to spare. Below zero, it may be so many
/// moves late.
pub struct Lead<'a> {
    pub is_white: bool,
    pub goal: &'a str,
    pub spare: i16,
}

impl Lead<'_> {
    /// What holds wherever this does not.
    pub fn opposite(&self) -> Self {
        Self {
            is_white: !self.is_white,
            goal: self.goal,
            spare: -self.spare,
        }
    }

    pub fn words(&self) -> String {
        let king = if self.is_white {
            "White's king"
        } else {
            "Black's king"
        };
        let moves = match self.spare.abs() {
            1 => "a move".to_owned(),
            count => format!("{count} moves"),
        };

        match self.spare {
            0 => format!("{king} wins the race to {}", self.goal),
            1.. => format!(
                "{king} wins the race to {} with {moves} to spare",
                self.goal
            ),
            _ => format!(
                "{king} is at most {moves} late in the race to {}",
                self.goal
            ),
        }
    }

    /// The definitions that the lead's words need.
    pub fn glossary(&self) -> Vec<String> {
        let margin = match self.spare {
            0 => None,
            1.. => Some(TO_SPARE),
            _ => Some(LATE),
        };
        [RACE]
            .into_iter()
            .chain(margin)
            .map(str::to_owned)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_king_without_a_move_to_spare_has_a_rival_that_is_at_most_a_move_late() {
        let lead = |spare| Lead {
            is_white: true,
            goal: "e4",
            spare,
        };

        assert_eq!(
            lead(0).opposite().words(),
            "Black's king wins the race to e4"
        );
        assert_eq!(
            lead(1).opposite().words(),
            "Black's king is at most a move late in the race to e4"
        );
    }
}
