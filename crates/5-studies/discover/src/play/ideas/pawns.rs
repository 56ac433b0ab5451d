//! The ideas that steps can have about one pawn: a card's, and the distances that a king can shorten.

use super::Idea;
use crate::list::term::{Definition, FAMILIAR, Nature, PLAIN};
use crate::vocabulary::men::{Ahead, Gaps, Man, Spot};
use crate::vocabulary::pawn_ideas::{KEY_SQUARES, PAST_THE_END, PawnRace, moves};

/// What keeps the name of an idea within the limit of a feature's.
const SHORT_WORDS: [(&str, &str); 13] = [
    ("(but no farther than the last rank)", ""),
    (
        "(counting the squares beyond the key squares too)",
        "or beyond",
    ),
    (
        "whichever of the three squares two ranks ahead of",
        "two ahead",
    ),
    ("is nearest to the file of", "by"),
    ("white's king", "wk"),
    ("black's king", "bk"),
    ("white's pawn", "wp"),
    ("black's pawn", "bp"),
    ("at least one", ""),
    ("at most", ""),
    ("in the race", ""),
    ("the race", ""),
    ("(or the last rank)", ""),
];
const LITTLE_WORDS: [&str; 9] = ["", "the", "a", "is", "of", "its", "with", "to", "s"];

impl PawnRace<'_> {
    /// `king` is the escort or the chaser, whichever plays by the steps.
    pub fn ideas_for_moves(&self, men: &[Man], king: &Man) -> Vec<Idea> {
        let mut ideas = self.distances_of(&king.spot);
        ideas.extend(self.key_distances(&king.spot));
        ideas.extend(self.ideas(men).into_iter().map(named_by_its_words));
        ideas
    }

    fn number(&self, name: &str, sql: String, words: String, bounds: &[i64]) -> Idea {
        Idea::number(&format!("{}_{name}", self.pawn.name), sql, words, bounds)
    }

    fn distances_of(&self, king: &Spot) -> Vec<Idea> {
        let pawn = &self.pawn.spot;
        let to = |name, goal: &Spot| {
            let Definition { sql, words, .. } = king.distance(goal, PLAIN);
            self.number(name, sql, words, &[0, 1, 2])
                .lowered_to("bring the king up")
        };
        let [own_rank, pawns_rank] = [&king.rank, &pawn.rank].map(|rank| self.advance(rank));
        let Gaps { files, .. } = king.gaps(pawn);

        vec![
            to("distance", pawn),
            to("front_distance", &self.ahead(Ahead::One)),
            to("two_ahead_distance", &self.ahead(Ahead::Two)).defined_by(PAST_THE_END),
            to("three_ahead_distance", &self.ahead(Ahead::Three)).defined_by(PAST_THE_END),
            to("promotion_distance", &self.ahead(Ahead::Promotion)),
            self.number(
                "files_off",
                files,
                format!("the number of files from {} to {}", king.words, pawn.words),
                &[0, 1, 2],
            ),
            self.number(
                "ranks_ahead",
                format!("{own_rank} - {pawns_rank}"),
                format!(
                    "the number of ranks by which {} is ahead of {}",
                    king.words, pawn.words
                ),
                &[-2, 2],
            ),
            self.number(
                "rank",
                pawns_rank,
                format!("the rank of {} (as its side counts)", pawn.words),
                &[3],
            )
            .raised_to("push"),
            self.number(
                "king_rank",
                own_rank,
                format!("the rank of {} (as the pawn's side counts)", king.words),
                &[5, 6, 7],
            ),
            self.number(
                "king_off_centre",
                format!("abs(2 * {} - 9) // 2", king.file),
                format!("the number of files from {} to files d and e", king.words),
                &[2],
            ),
        ]
    }

    fn key_distances(&self, king: &Spot) -> Vec<Idea> {
        let (escort, chaser) = (&self.escort.spot, &self.chaser.spot);
        let keys = self.key_squares();
        let over_keys = |function: &str, sql: &dyn Fn(&Spot) -> String| {
            format!(
                "{function}({})",
                Vec::from_iter(keys.iter().map(sql)).join(", ")
            )
        };
        let lead = |key: &Spot| format!("{} - {}", moves(chaser, key), moves(escort, key));
        let pawn = &self.pawn.spot;

        let far_file = format!(
            "CASE WHEN {0} = 1 THEN 2 WHEN {0} = 8 THEN 7 WHEN {1} > {0} THEN {0} - 1 WHEN {1} < {0} THEN {0} + 1 ELSE {0} END",
            pawn.file, chaser.file
        );
        let far_key = Spot::at(&far_file, &self.ahead(Ahead::Two).rank);

        let ideas = [
            self.number("key_distance", over_keys("least", &|key| moves(king, key)), format!("the distance from {} to the nearest key square", king.words), &[1, 2]).lowered_to("go for a key square"),
            self.number("key_lead", over_keys("greatest", &lead), format!("the greatest lead of {} in moves to a key square", escort.words), &[]).raised_to("go for a key square").lowered_to("guard the key squares"),
            self.number("far_key_distance", moves(king, &far_key), format!("the distance from {} to the far square", king.words), &[0, 1]).lowered_to("go round the far side").defined_by("The far square is two ranks ahead of the pawn, and one file from it away from the defending king; on its file, if that king is; and for a rook pawn, on the next file.").with_obscurity(FAMILIAR),
        ];
        Vec::from(ideas.map(|idea| idea.defined_by(KEY_SQUARES)))
    }
}

/// A card's idea, under a name such as `pawn_outruns_bk`.
fn named_by_its_words(definition: Definition) -> Idea {
    let Nature::Truth { yes, .. } = &definition.nature else {
        unreachable!("a card's ideas are true or false");
    };
    let mut plain = yes.to_lowercase();
    for (long, short) in SHORT_WORDS {
        plain = plain.replace(long, short);
    }
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    let telling = words.filter(|word| !LITTLE_WORDS.contains(word));
    Idea::new(Vec::from_iter(telling).join("_"), definition)
}
