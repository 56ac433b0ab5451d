//! What a step can say of a move itself: the man, the direction, a capture, check and mate.

use super::Army;
use crate::play::phrases::{Part, Phrase, Use};
use crate::vocabulary::men::Piece;

impl Army<'_> {
    pub fn phrases_of_moves(&self) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        if self.is_chess() {
            phrases.extend(self.effects());
            phrases.extend(self.actions());
            phrases.extend(
                self.finish()
                    .map(|it| it.used_as(&[Use::Finish, Use::Preference])),
            );
        }

        phrases.push(action(
            "move_files * move_files = move_ranks * move_ranks",
            "is diagonal",
            "is not diagonal",
        ));
        if !self.is_chess() || self.pawns().next().is_some() {
            let [forward, back] = if self.side.is_white() {
                ['>', '<']
            } else {
                ['<', '>']
            };
            phrases.extend([
                action(
                    &format!("move_ranks {forward} 0"),
                    "goes forward",
                    "does not go forward",
                ),
                action(
                    &format!("move_ranks {back} 0"),
                    "goes back",
                    "does not go back",
                ),
                action("move_files = 0", "stays on its file", "leaves its file"),
            ]);
        }
        phrases
    }

    /// A test of what the other side is left with.
    fn effect(&self, sql: &str, yes: &str, no: &str) -> Phrase {
        let words = [yes, no].map(|words| format!("{} {words}", self.side.other().name()));
        Phrase::test(sql, Part::Effect, words)
    }

    fn effects(&self) -> [Phrase; 3] {
        let stalemates = "after_legal_moves = 0 AND NOT after_in_check";
        [
            self.effect(stalemates, "is stalemated", "is not stalemated")
                .used_as(&[Use::Danger]),
            self.effect("after_can_capture", "can capture", "can capture nothing")
                .used_as(&[Use::Danger]),
            self.effect("after_in_check", "is in check", "is not in check")
                .named("check"),
        ]
    }

    fn actions(&self) -> Vec<Phrase> {
        let mut actions = Vec::new();

        for man in self.men {
            if man.side == self.side {
                let [yes, no] =
                    ["", "not "].map(|not| format!("is {not}made by {}", man.kind_in_words()));
                actions.push(action(&format!("move_man = '{}'", man.letter), &yes, &no));
            } else if man.piece != Piece::King {
                let sql = format!(
                    "after_{0}_points < {0}_points",
                    man.side.name().to_lowercase()
                );
                actions.push(action(&sql, "captures", "does not capture").named("capture"));
            }
        }
        actions
    }

    /// The test and the preference of a step that ends play: promotion, or else mate.
    fn finish(&self) -> [Phrase; 2] {
        if self.pawns().any(|pawn| pawn.side == self.side) {
            let gain = format!(
                "after_{0}_points - {0}_points",
                self.side.name().to_lowercase()
            );
            let promotion = |(test, piece): (&str, &str)| {
                let [yes, no] =
                    ["promotes", "does not promote"].map(|verb| format!("{verb} to {piece}"));
                action(&format!("{gain} {test}"), &yes, &no).named("promote")
            };
            return [(">= 4", "a queen or a rook"), ("= 8", "a queen")].map(promotion);
        }

        let mate = |(sql, when): (&str, &str)| {
            let [yes, no] = ["is", "is not"].map(|verb| format!("{verb} mated {when}"));
            self.effect(sql, &yes, &no).named("mate")
        };
        [
            ("after_dtm IN (0, 2)", "now or next move"),
            ("after_dtm = 0", "now"),
        ]
        .map(mate)
    }
}

fn action(sql: &str, yes: &str, no: &str) -> Phrase {
    Phrase::test(sql, Part::Action, [yes, no].map(str::to_owned))
}
