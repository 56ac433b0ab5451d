//! The ideas about the two kings, and about how tightly the other side's is shut in.

use endlab_table::Side;

use super::{Army, CENTRE, Idea, STEPS, Time, centre_walk, off_centre};
use crate::list::term::{FAMILIAR, PLAIN, UNUSUAL};
use crate::vocabulary::men::{Gaps, Spot};
use crate::vocabulary::phrases::idea;

const BOX: &str = "A king's box is the squares that it could walk to if the other men stood still.";
const CORNERS: &str =
    "A mating corner is any corner; but against one bishop, only one of its colour.";

impl Army<'_> {
    pub(super) fn between_kings(&self) -> Vec<Idea> {
        let (king, enemy) = (&self.king.spot, &self.enemy.spot);
        let Gaps { files, ranks } = king.gaps(enemy);
        let kings_are = |name: &str, sql: String, place: &str| {
            let [yes, no] = ["", "not "].map(|not| format!("the kings are {not}{place}"));
            Idea::new(name, idea(&sql, yes, no, PLAIN))
        };

        let mut ideas = vec![
            Idea::number(
                "kings_distance",
                king.distance(enemy, PLAIN).sql,
                "the distance between the kings".into(),
                &[2, 3, 4],
            )
            .lowered_to("bring the king up"),
            Idea::number(
                "kings_walk",
                king.manhattan(enemy).sql,
                "the walk between the kings".into(),
                &[3, 4],
            )
            .lowered_to("bring the king up")
            .defined_by(STEPS),
            kings_are(
                "opposition",
                format!("{files} + {ranks} = 2 AND {files} <> 1"),
                "face to face",
            )
            .defined_by(
                "The kings are face to face on one file or rank with one square between them.",
            )
            .raised_to("take the opposition"),
            kings_are(
                "distant_opposition",
                format!("{files} % 2 = 0 AND {ranks} % 2 = 0"),
                "an even number of files and of ranks apart",
            )
            .raised_to("take the opposition"),
            kings_are(
                "knights_move",
                format!("{files} * {ranks} = 2"),
                "a knight's move apart",
            ),
            kings_are(
                "kings_in_line",
                format!("{files} * {ranks} = 0"),
                "on one file or rank",
            ),
        ];
        if !self.is_chess() || self.pawns().next().is_some() {
            let ahead = match self.side {
                Side::White => format!("{} - {}", king.rank, enemy.rank),
                Side::Black => format!("{} - {}", enemy.rank, king.rank),
            };
            ideas.extend([
                Idea::number(
                    "files_apart",
                    files,
                    "the distance of the kings in files".into(),
                    &[0, 1, 2, 3],
                ),
                Idea::number(
                    "ranks_apart",
                    ranks,
                    "the distance of the kings in ranks".into(),
                    &[0, 1, 2],
                ),
                Idea::number(
                    "ranks_past",
                    ahead,
                    format!(
                        "the number of ranks by which {} has passed the other",
                        king.words
                    ),
                    &[-2, -1, 0],
                ),
            ]);
        }
        ideas
    }

    pub(super) fn place_of_king(&self) -> Vec<Idea> {
        let (king, enemy) = (&self.king.spot, &self.enemy.spot);
        let from_centre = |spot: &Spot| format!("the distance of {} from the centre", spot.words);
        let to_centre = |spot: &Spot| format!("the walk of {} to the centre", spot.words);

        vec![
            Idea::number(
                "off_centre",
                off_centre(king),
                from_centre(king),
                &[0, 1, 2],
            )
            .lowered_to("centralise the king")
            .defined_by(CENTRE),
            Idea::number("centre_walk", centre_walk(king), to_centre(king), &[2, 3])
                .lowered_to("centralise the king")
                .defined_by(CENTRE)
                .defined_by(STEPS),
            Idea::number(
                "enemy_off_centre",
                off_centre(enemy),
                from_centre(enemy),
                &[1, 2],
            )
            .only(Time::Before)
            .defined_by(CENTRE),
            Idea::number(
                "enemy_centre_walk",
                centre_walk(enemy),
                to_centre(enemy),
                &[3, 4, 5],
            )
            .only(Time::Before)
            .defined_by(CENTRE)
            .defined_by(STEPS),
        ]
    }

    pub(super) fn confinement(&self) -> Vec<Idea> {
        let (king, enemy) = (&self.king.spot, &self.enemy.spot);
        let column = |suffix| format!("{}_{suffix}", self.enemy.name);
        let other = self.side.other().name();
        let farthest = |of: &str| format!("the longest walk to a mating corner from {of}");
        let near = |line: &str| format!("CASE WHEN {line} <= 4 THEN 1 ELSE 8 END");
        let inner = |line: &str| format!("CASE WHEN {line} <= 4 THEN 3 ELSE 6 END");
        let corner = Spot::at(&near(&enemy.file), &near(&enemy.rank));
        let post = Spot::at(&inner(&enemy.file), &inner(&enemy.rank));

        vec![
            Idea::number(
                "box",
                column("box"),
                format!("the size of {other}'s box"),
                &[2, 3, 6, 12],
            )
            .lowered_to("shrink the box")
            .defined_by(BOX),
            Idea::number(
                "reach",
                column("reach"),
                farthest(&format!("a square of {other}'s box")),
                &[2, 4, 6],
            )
            .measuring_progress()
            .lowered_to("drive to the corner")
            .defined_by(BOX)
            .defined_by(STEPS)
            .defined_by(CORNERS)
            .with_obscurity(FAMILIAR),
            Idea::number(
                "flight",
                column("flight"),
                farthest(&format!("a square that {} can step to", enemy.words)),
                &[1, 2, 3, 4, 5, 6],
            )
            .lowered_to("drive to the corner")
            .defined_by(STEPS)
            .defined_by(CORNERS)
            .with_obscurity(FAMILIAR),
            Idea::number(
                "replies",
                "legal_moves".into(),
                format!("the number of {other}'s moves"),
                &[1, 2, 3],
            )
            .only(Time::After)
            .lowered_to("crowd the king"),
            Idea::number(
                "corner_walk",
                king.manhattan(&corner).sql,
                format!(
                    "the walk of {} to the corner nearest the other king",
                    king.words
                ),
                &[3, 4],
            )
            .defined_by(STEPS)
            .with_obscurity(FAMILIAR),
            Idea::number(
                "post_walk",
                king.manhattan(&post).sql,
                format!("the walk of {} to its post", king.words),
                &[0, 1],
            )
            .defined_by(STEPS)
            .defined_by(
                "The post is the one of c3, c6, f3 and f6 that is nearest the other side's king.",
            )
            .with_obscurity(UNUSUAL),
        ]
    }
}
