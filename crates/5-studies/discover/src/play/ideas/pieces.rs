//! The ideas about the pieces: where they stand to the kings, and the lines that they hold.

use super::{Army, CENTRE, Idea, STEPS, centre_walk};
use crate::list::term::{FAMILIAR, PLAIN};
use crate::vocabulary::men::{Gaps, Man, Piece, Spot};
use crate::vocabulary::phrases::{idea, state};

const CRITICAL: &str =
    "The critical square of a piece is one step from it towards the other side's king.";

const WALL_OF_ONE: &str = "A wall is a diagonal of the bishop that shuts the other side's king towards a corner of \
    its colour. The room behind it is the bishop's walk to that corner. Of two walls, the tighter counts. \
    With no wall, the room and every walk to it or its corner count as 15.";
const WALL_OF_TWO: &str = "A wall is two neighbouring diagonals, each with a bishop, that shut the other side's \
    king towards a corner. The room behind it is the nearer bishop's walk to that corner. Of two walls, the \
    tighter counts. With no wall, the room and every walk to it or its corner count as 15.";
const CORNER_SQUARES: [&str; 4] = ["a1", "h1", "a8", "h8"];

impl Army<'_> {
    pub(super) fn place_of_piece(&self, piece: &Man) -> Vec<Idea> {
        let (king, enemy, spot) = (&self.king.spot, &self.enemy.spot, &piece.spot);
        let named = |suffix: &str| format!("{}_{suffix}", piece.name);
        let keep_near = format!("keep {} near", spot.words);
        let [to_king, to_enemy] = [king, enemy].map(|it| spot.distance(it, PLAIN));
        let walk = |to: &Spot| spot.words_between(to, "walk");
        let Gaps { files, ranks } = spot.gaps(enemy);

        let mut ideas = vec![
            Idea::number(
                &named("king_distance"),
                to_king.sql.clone(),
                to_king.words,
                &[1, 2],
            )
            .lowered_to(&keep_near),
            Idea::number(
                &named("king_walk"),
                spot.manhattan(king).sql,
                walk(king),
                &[1],
            )
            .lowered_to(&keep_near)
            .defined_by(STEPS),
            Idea::number(
                &named("enemy_distance"),
                to_enemy.sql.clone(),
                to_enemy.words,
                &[1, 2, 3],
            )
            .raised_to("keep away"),
            Idea::number(
                &named("enemy_walk"),
                spot.manhattan(enemy).sql,
                walk(enemy),
                &[2, 3, 4],
            )
            .raised_to("keep away")
            .defined_by(STEPS),
            Idea::number(
                &named("centre_walk"),
                centre_walk(spot),
                format!("the walk of {} to the centre", spot.words),
                &[1, 3],
            )
            .lowered_to("centralise")
            .defined_by(CENTRE)
            .defined_by(STEPS),
            Idea::new(
                named("guarded"),
                state(
                    &format!("{} <= {}", to_king.sql, to_enemy.sql),
                    &spot.words,
                    &format!("at least as near to {} as to the other", king.words),
                    PLAIN,
                ),
            )
            .raised_to("keep the piece guarded"),
            Idea::new(
                named("leap"),
                state(
                    &format!("{files} * {ranks} = 2"),
                    &spot.words,
                    &format!("a knight's move from {}", enemy.words),
                    PLAIN,
                ),
            ),
        ];
        if piece.piece == Piece::Knight {
            let sql = format!("is_dark({}) = is_dark({})", piece.name, self.enemy.name);
            ideas.push(Idea::new(
                named("colour"),
                state(
                    &sql,
                    &spot.words,
                    &format!("on the colour of {}", enemy.words),
                    FAMILIAR,
                ),
            ));
        }
        if piece.is_one_of(&[Piece::Rook, Piece::Queen]) && piece.side == self.side {
            ideas.extend(self.lines_of(piece));
        }
        ideas
    }

    /// The ideas about the file and the rank of a rook or a queen.
    fn lines_of(&self, piece: &Man) -> Vec<Idea> {
        let (king, enemy, spot) = (&self.king.spot, &self.enemy.spot, &piece.spot);
        let named = |suffix: &str| format!("{}_{suffix}", piece.name);
        let lines = [
            (&spot.file, &king.file, &enemy.file),
            (&spot.rank, &king.rank, &enemy.rank),
        ];
        let Gaps { files, ranks } = spot.gaps(enemy);

        let [width, height] = lines.map(|(own, _, other)| {
            format!("CASE WHEN {own} > {other} THEN {own} - 1 ELSE 8 - {own} END")
        });
        let room = format!("CASE WHEN {files} * {ranks} = 0 THEN 15 ELSE {width} + {height} END");
        let [by_file, by_rank] =
            lines.map(|(own, king, other)| format!("({king} - {own}) * ({own} - {other}) > 0"));
        let [file, rank] =
            lines.map(|(own, _, other)| format!("({own} + sign({other} - {own})::INT)"));
        let critical = Spot::at(&file, &rank);
        let [yes, no] =
            ["divides", "does not divide"].map(|verb| format!("{} {verb} the kings", spot.words));

        vec![
            Idea::number(&named("room"), room, format!("the room that {} leaves", spot.words), &[3, 5]).lowered_to("shrink the box").defined_by("The room that a piece leaves is the width plus the height of the rectangle that its file and rank shut the other side's king into, or 15 if it shares a line with that king."),
            Idea::new(named("divides"), idea(&format!("{by_file} OR {by_rank}"), yes, no, PLAIN)).raised_to("divide the kings").defined_by("A piece divides the kings if its file or its rank lies strictly between theirs."),
            Idea::number(&named("critical_walk"), king.manhattan(&critical).sql, format!("the walk of {} to the critical square of {}", king.words, spot.words), &[2]).lowered_to("bring the king up").defined_by(STEPS).defined_by(CRITICAL).with_obscurity(FAMILIAR),
            Idea::number(&named("line_gap"), format!("least({files}, {ranks})"), format!("the distance of {} from the nearer line of {}", enemy.words, spot.words), &[1]).defined_by("A piece's lines are its file and its rank.").with_obscurity(FAMILIAR),
        ]
    }

    /// The ideas about the corner that the side's bishops shut the other king into.
    pub(super) fn diagonals(&self) -> Vec<Idea> {
        let is_bishop = |man: &&Man| man.piece == Piece::Bishop && man.side == self.side;
        let bishops = Vec::from_iter(self.men.iter().filter(is_bishop).map(|it| &it.name));
        let enemy = &self.enemy.name;

        let walk = |man: &str, corner: &str| format!("manhattan({man}, sq('{corner}'))");
        let term = match bishops.len() {
            1 => WALL_OF_ONE,
            2 => WALL_OF_TWO,
            _ => return Vec::new(),
        };

        // Whether a wall stands before a corner, and the room behind it.
        let wall = |corner: &str| match &Vec::from_iter(bishops.iter().map(|it| walk(it, corner)))[..]
        {
            [first, second] => [
                format!("abs({first} - {second}) = 1"),
                format!("least({first}, {second})"),
            ],
            only => [format!("{} % 2 = 0", only[0]), only[0].clone()],
        };

        // The tightest wall decides, and carries a second number along in its last four bits.
        let at_tightest = |second: &dyn Fn(&str) -> String| {
            let each = CORNER_SQUARES.map(|corner| {
                let [stands, level] = wall(corner);
                format!(
                    "CASE WHEN {stands} AND {} < {level} THEN 16 * {level} + {} ELSE 255 END",
                    walk(enemy, corner),
                    second(corner)
                )
            });
            format!("least({})", each.join(", "))
        };
        let to_corner = |man: &Man, name: &str| {
            let sql = format!("{} % 16", at_tightest(&|corner| walk(&man.name, corner)));
            let words = format!("the walk of {} to the wall's corner", man.spot.words);
            Idea::number(name, sql, words, &[3, 4, 6])
        };
        let gap =
            |corner: &str| format!("greatest({} - {}, 0)", wall(corner)[1], walk(enemy, corner));

        let mut ideas = vec![
            Idea::number(
                "wall",
                format!("{} // 16", at_tightest(&|_| "0".into())),
                "the room behind the wall".into(),
                &[2, 3, 4, 5, 7, 14],
            )
            .lowered_to("shrink the box"),
            Idea::number(
                "wall_gap",
                format!("{} % 16", at_tightest(&gap)),
                format!("the walk of {} to the wall", self.enemy.spot.words),
                &[1, 2],
            ),
            to_corner(self.king, "wall_corner_walk").lowered_to("bring the king up"),
        ];
        let knight = self
            .men
            .iter()
            .find(|it| it.piece == Piece::Knight && it.side == self.side);
        ideas.extend(knight.map(|it| to_corner(it, "knight_corner_walk")));
        ideas
            .into_iter()
            .map(|idea| idea.defined_by(STEPS).defined_by(term))
            .collect()
    }

    /// The ideas about two like pieces, which must not tell one from the other.
    pub(super) fn place_of_pair(&self, pair: &[Man]) -> Vec<Idea> {
        let (king, enemy) = (&self.king.spot, &self.enemy.spot);
        let kind = pair[0].piece_name;
        let named = |suffix: &str| format!("{kind}s_{suffix}");
        let of_both = |measure: &dyn Fn(&Spot) -> String| [0, 1].map(|it| measure(&pair[it].spot));

        let mut ideas = vec![
            Idea::number(
                &named("walk"),
                pair[0].spot.manhattan(&pair[1].spot).sql,
                format!("the walk between the {kind}s"),
                &[1, 3],
            )
            .lowered_to(&format!("join the {kind}s"))
            .defined_by(STEPS),
            Idea::number(
                &named("centre_walk"),
                of_both(&centre_walk).join(" + "),
                format!("the sum of the {kind}s' walks to the centre"),
                &[2, 4],
            )
            .lowered_to("centralise")
            .defined_by(CENTRE)
            .defined_by(STEPS),
        ];
        for (name, king) in [("king", king), ("enemy", enemy)] {
            let distances = of_both(&|spot| spot.distance(king, PLAIN).sql).join(", ");
            for (end, function) in [("nearer", "least"), ("farther", "greatest")] {
                let words = format!("the distance from {} to the {end} {kind}", king.words);
                ideas.push(Idea::number(
                    &named(&format!("{end}_to_{name}")),
                    format!("{function}({distances})"),
                    words,
                    &[1, 2, 3],
                ));
            }
        }
        ideas
    }
}
