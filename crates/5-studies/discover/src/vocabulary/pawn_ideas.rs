//! The ideas about one pawn: its square, its key squares, and the kings' races around it.

use crate::list::term::{Definition, FAMILIAR, Obscurity, PLAIN, UNUSUAL};
use crate::vocabulary::men::{Ahead, Aside, Gaps, Man, Piece, Spot};
use crate::vocabulary::phrases::{idea, is_turn_of, state};
use crate::vocabulary::race::Lead;

const SQUARE: &str = "The square of a pawn: a king is inside it if it needs no more moves to reach \
    the promotion square than the pawn does, or just one more and it is the king's turn. A pawn \
    on its starting square needs five.";
pub const KEY_SQUARES: &str = "The key squares of a pawn are the three squares two ranks ahead of it, on \
    its own file and the two next to it. From its fifth rank on, the three squares one rank \
    ahead are key squares too; on its seventh rank, those three and the two beside the pawn. A rook \
    pawn has only two: on the next file, on the last two ranks.";
const OUTRUNS: &str = "A pawn outruns a king if the king needs more moves to reach the promotion square than the \
    pawn does. A pawn on its starting square needs five. If it is the king's turn, count one \
    move fewer for it; and if it can then take the pawn, it is not outrun.";
const FUNNEL: &str = "A king is in the funnel of a pawn if it is at least as many ranks ahead of \
    the pawn as it is files away from it.";
const SHOULDERS: &str = "A king shoulders the other off from a pawn if it is strictly nearer to the \
    pawn's file, is on that file or on the other king's side of it, and is at least as far up the \
    board as the other king, in the pawn's direction.";
pub const PAST_THE_END: &str = "A square or a rank ahead of a pawn that would be off the board is taken \
    to be on the last rank.";
const UNOPPOSED: &str = "A king gets ahead of its pawn unopposed if it needs fewer moves to one of the three nearest \
    squares on the rank ahead of the pawn than the other king needs to the square two ranks \
    beyond that one (but no farther than the last rank). If it is the other king's turn, count \
    one move fewer for it. With a pawn on file a or h, it never does.";
const TO_A_LINE: &str = "In a race to a file or a rank, count each king's moves to the nearest \
    square of it, also if that is backwards.";
const WRONG_BISHOP: &str = "The wrong bishop cannot reach the colour of the promotion square.";

const LEAD: &str = "The lead of a king over the other side's pawn: add the pawn's moves to promote and its \
    own king's moves to the promotion square, and take away this king's moves to that square. Add 1 if it \
    is this king's turn. A pawn on its starting square needs five moves.";

const STOPS: &str = "A piece stops a pawn if any man attacks the pawn and none defends it; if the piece is on the \
    promotion square; or if it could move there from another file, as on an empty board, and the \
    pawn's king is not on or next to that square.";

/// The files of a pawn, as the books name them.
const FILES: [(&str, &str); 5] = [
    ("1, 8", "a rook pawn (file a or h)"),
    ("2, 7", "a knight pawn (file b or g)"),
    ("3, 6", "a bishop pawn (file c or f)"),
    ("4, 5", "a centre pawn (file d or e)"),
    ("1, 3, 6, 8", "a rook or bishop pawn (file a, c, f or h)"),
];

/// The moves to spare with which a king may win a race, and how obscure each is.
const SPARE_MOVES: [(i16, Obscurity); 5] = [
    (0, PLAIN),
    (1, FAMILIAR),
    (-1, FAMILIAR),
    (2, UNUSUAL),
    (-2, UNUSUAL),
];

/// A pawn, with the king that helps it and the king that would stop it.
pub struct PawnRace<'a> {
    pub pawn: &'a Man,
    pub escort: &'a Man,
    pub chaser: &'a Man,
}

/// The goal of a race, and the SQL of each king's moves to it.
struct Course {
    goal: String,
    escort: String,
    chaser: String,
    /// What the goal's words leave to be said.
    note: Option<&'static str>,
}

impl PawnRace<'_> {
    pub fn ideas(&self, men: &[Man]) -> Vec<Definition> {
        let bishops = men.iter().filter(|man| man.piece == Piece::Bishop);
        let own_bishops = bishops.filter(|bishop| bishop.side == self.pawn.side);

        let mut ideas = self.place_of_pawn();
        ideas.extend(own_bishops.map(|bishop| self.wrong_bishop(bishop)));
        ideas.extend(self.square());
        ideas.push(self.on_key_square());
        ideas.push(self.unopposed());
        ideas.extend(self.races());
        for king in [self.escort, self.chaser] {
            ideas.extend(self.place_of_king(&king.spot));
        }
        ideas.extend(self.between_kings());
        ideas.extend(self.against_pieces(men));
        ideas
    }

    fn name(&self) -> &str {
        &self.pawn.spot.words
    }

    /// The SQL of a rank as the pawn's side counts it, from the board's; or the other way round.
    pub fn advance(&self, rank: &str) -> String {
        match self.pawn.side.is_white() {
            true => rank.to_owned(),
            false => format!("(9 - {rank})"),
        }
    }

    pub fn ahead(&self, ahead: Ahead) -> Spot {
        self.pawn.square_ahead(ahead, Aside::Straight)
    }

    fn place_of_pawn(&self) -> Vec<Definition> {
        let name = self.name();
        let advance = self.advance(&self.pawn.spot.rank);
        let is = |sql: String, words| state(&sql, name, words, PLAIN);

        let by_file =
            FILES.map(|(files, words)| is(format!("{} IN ({files})", self.pawn.spot.file), words));
        let by_rank = [
            is(format!("{advance} = 2"), "on its starting square"),
            is(format!("{advance} >= 5"), "past the middle of the board"),
            is(format!("{advance} >= 6"), "on its sixth or seventh rank"),
            is(format!("{advance} = 7"), "on its seventh rank"),
        ];

        let by_file = by_file.map(|it| it.about(&format!("which file {name} is on")));
        let by_rank = by_rank.map(|it| it.about(&format!("which rank {name} is on")));
        by_file.into_iter().chain(by_rank).collect()
    }

    /// The count that decides a piece's fight against the pawn and its king.
    fn against_pieces(&self, men: &[Man]) -> Vec<Definition> {
        let is_piece = |man: &&Man| !man.is_one_of(&[Piece::King, Piece::Pawn]);
        let pieces = Vec::from_iter(
            men.iter()
                .filter(is_piece)
                .filter(|man| man.side == self.chaser.side),
        );
        if pieces.is_empty() {
            return Vec::new();
        }

        let [pawn, escort, chaser] = [self.pawn, self.escort, self.chaser].map(|man| &man.spot);
        let promotion = self.ahead(Ahead::Promotion);
        let steps = format!("least(8 - {}, 5)", self.advance(&pawn.rank));
        let needed = format!("{steps} + {}", moves(escort, &promotion));
        let tempo = is_turn_of(self.chaser.side);

        let lead = |(lead, obscurity): (i16, Obscurity)| {
            let sql = format!(
                "{} + {lead} <= {needed} + {tempo}::INT",
                moves(chaser, &promotion)
            );
            let [yes, no] =
                [format!("at least {lead}"), format!("less than {lead}")].map(|amount| {
                    format!(
                        "the lead of {} over {} is {amount}",
                        chaser.words, pawn.words
                    )
                });
            idea(&sql, yes, no, obscurity)
                .defined_by(LEAD)
                .about("the lead")
        };
        let mut ideas = Vec::from([1, 2, 3, 4, 5].map(|it| (it, PLAIN)).map(lead));
        ideas.extend(
            pieces
                .into_iter()
                .flat_map(|piece| self.place_of_piece(piece)),
        );
        ideas
    }

    fn place_of_piece(&self, piece: &Man) -> [Definition; 4] {
        let (spot, pawn) = (&piece.spot, &self.pawn.spot);
        let promotion = self.ahead(Ahead::Promotion);
        let Gaps { files, ranks } = spot.gaps(&promotion);
        let [straight, diagonal] = [
            format!("{files} * {ranks} = 0"),
            format!("{files} = {ranks}"),
        ];

        let (sql, line) = match piece.piece {
            Piece::Queen => (
                format!("{straight} OR {diagonal}"),
                "on a file, rank or diagonal through",
            ),
            Piece::Rook => (straight, "on the file or the rank of"),
            Piece::Bishop => (diagonal, "on a diagonal through"),
            _ => (format!("{files} * {ranks} = 2"), "a knight's move from"),
        };
        let on_file = format!("{} = {}", spot.file, pawn.file);
        let is_ahead = format!(
            "{} > {}",
            self.advance(&spot.rank),
            self.advance(&pawn.rank)
        );
        let is = |sql: &str, place: String| state(sql, &spot.words, &place, PLAIN);

        let is_loose = format!("{0}_attacked AND NOT {0}_defended", self.pawn.name);
        let is_unguarded = format!("{} > 1", moves(&self.escort.spot, &promotion));
        let stops = format!(
            "{is_loose} OR {files} + {ranks} = 0 OR ({sql}) AND {files} > 0 AND {is_unguarded}"
        );
        let does = |verb| format!("{} {verb} {}", spot.words, pawn.words);
        [
            idea(&stops, does("stops"), does("does not stop"), PLAIN).defined_by(STOPS),
            is(&sql, format!("{line} {}", promotion.words)),
            is(&on_file, format!("on the file of {}", pawn.words)),
            is(&is_ahead, format!("on a rank ahead of {}", pawn.words)),
        ]
        .map(|it| it.about(&format!("{} and {}", spot.words, pawn.words)))
    }

    fn wrong_bishop(&self, bishop: &Man) -> Definition {
        let promotion = self.ahead(Ahead::Promotion).square.unwrap_or_default();
        let sql = format!("is_dark({}) <> is_dark({promotion})", bishop.name);
        let words = format!("the wrong bishop for {}", self.name());
        state(&sql, &bishop.spot.words, &words, PLAIN).defined_by(WRONG_BISHOP)
    }

    fn square(&self) -> [Definition; 2] {
        let [pawn, escort, chaser] = [self.pawn, self.escort, self.chaser].map(|man| &man.spot);
        let steps = format!("least(8 - {}, 5)", self.advance(&pawn.rank));
        let walk = moves(chaser, &self.ahead(Ahead::Promotion));
        let tempo = is_turn_of(self.chaser.side);

        let is_outside = format!("{walk} > {steps} + {tempo}::INT");
        let is = |place| format!("{} is {place} the square of {}", chaser.words, pawn.words);
        let square = idea(&is_outside, is("outside"), is("inside"), PLAIN);

        let is_taken = format!(
            "{tempo} AND {} = 1 AND {} > 1",
            moves(chaser, pawn),
            moves(escort, pawn)
        );
        let does = |verb| format!("{} {verb} {}", pawn.words, chaser.words);
        let sql = format!("{is_outside} AND NOT ({is_taken})");
        let outruns = idea(&sql, does("outruns"), does("does not outrun"), PLAIN);

        [square.defined_by(SQUARE), outruns.defined_by(OUTRUNS)]
            .map(|it| it.about(&format!("the square of {}", pawn.words)))
    }

    /// Six squares, of which some may be the same.
    pub fn key_squares(&self) -> Vec<Spot> {
        let Spot { file, rank, .. } = &self.pawn.spot;
        let advance = self.advance(rank);
        let for_rook_pawn = |own: &str, other: String| {
            format!("CASE WHEN {file} IN (1, 8) THEN {own} ELSE {other} END")
        };

        let mut squares = Vec::new();
        for (file, nearest_rank) in [
            (format!("CASE {file} WHEN 1 THEN 2 ELSE {file} - 1 END"), 7),
            (format!("least(greatest({file}, 2), 7)"), 8),
            (format!("CASE {file} WHEN 8 THEN 7 ELSE {file} + 1 END"), 7),
        ] {
            let near = format!("least({advance} + 1 + ({advance} <= 4)::INT, {nearest_rank})");
            let far = format!("least({advance} + 2, 8)");
            for rank in [for_rook_pawn("7", near), for_rook_pawn("8", far)] {
                squares.push(Spot::at(&file, &self.advance(&rank)));
            }
        }
        squares
    }

    /// The key squares, and those farther up their files. A rook pawn has no others.
    fn key_squares_and_beyond(&self) -> Vec<Spot> {
        let Spot { file, rank, .. } = &self.pawn.spot;
        let mut squares = self.key_squares();

        let files = Vec::from_iter(squares.iter().step_by(2).map(|key| key.file.clone()));
        for least_rank in 5..=8 {
            let rank = format!(
                "least(greatest({} + 2, {least_rank}), 8)",
                self.advance(rank)
            );
            let rank = self.advance(&format!(
                "CASE WHEN {file} IN (1, 8) THEN 8 ELSE {rank} END"
            ));
            squares.extend(files.iter().map(|file| Spot::at(file, &rank)));
        }
        squares
    }

    /// The race for the opposition.
    fn unopposed(&self) -> Definition {
        let (pawn, escort, chaser) = (&self.pawn.spot, &self.escort.spot, &self.chaser.spot);
        let [own_rank, other_rank] = [Ahead::One, Ahead::Three].map(|it| self.ahead(it).rank);

        let on_file = |file: String| {
            let course = Course {
                chaser: moves(chaser, &Spot::at(&file, &other_rank)),
                ..self.course_to(&Spot::at(&file, &own_rank))
            };
            self.wins_race(&course, 1)
        };
        let races = [" - 1", "", " + 1"].map(|aside| on_file(format!("{}{aside}", pawn.file)));
        let sql = format!(
            "{} BETWEEN 2 AND 7 AND coalesce({}, false)",
            pawn.file,
            races.join(" OR ")
        );

        let does = |verb| format!("{} {verb} ahead of {} unopposed", escort.words, pawn.words);
        idea(&sql, does("gets"), does("does not get"), PLAIN).defined_by(UNOPPOSED)
    }

    fn on_key_square(&self) -> Definition {
        let king = &self.escort.spot;
        let is_on = |key: &Spot| format!("{} = 0", moves(king, key));

        let sql = Vec::from_iter(self.key_squares().iter().map(is_on)).join(" OR ");
        let words = format!("on a key square of {}", self.name());
        state(&sql, &king.words, &words, PLAIN)
            .defined_by(KEY_SQUARES)
            .about(KEY_SQUARES)
    }

    fn course_to(&self, goal: &Spot) -> Course {
        Course {
            goal: goal.words.clone(),
            escort: moves(&self.escort.spot, goal),
            chaser: moves(&self.chaser.spot, goal),
            note: None,
        }
    }

    fn courses(&self) -> Vec<Course> {
        let [pawn, escort, chaser] = [self.pawn, self.escort, self.chaser].map(|man| &man.spot);
        let near = [
            pawn.clone(),
            self.ahead(Ahead::One),
            self.ahead(Ahead::Promotion),
        ];
        let mut courses = Vec::from(near.map(|goal| self.course_to(&goal)));

        let two_ahead = self.ahead(Ahead::Two);
        let towards_escort = format!("({0} + sign({1} - {0})::INT)", pawn.file, escort.file);
        let own_side = Spot {
            words: format!(
                "whichever of the three squares two ranks ahead of {} is nearest to the file of {}",
                pawn.words, escort.words
            ),
            ..Spot::at(&towards_escort, &two_ahead.rank)
        };
        for goal in [&two_ahead, &self.ahead(Ahead::Three), &own_side] {
            courses.push(Course {
                goal: format!("{} (but no farther than the last rank)", goal.words),
                ..self.course_to(goal)
            });
        }

        courses.push(Course {
            goal: format!("the file of {}", pawn.words),
            escort: escort.gaps(pawn).files,
            chaser: chaser.gaps(pawn).files,
            note: Some(TO_A_LINE),
        });
        courses.push(Course {
            goal: format!("the rank two ahead of {} (or the last rank)", pawn.words),
            escort: escort.gaps(&two_ahead).ranks,
            chaser: chaser.gaps(&two_ahead).ranks,
            note: Some(TO_A_LINE),
        });
        courses
    }

    /// The SQL that is true if the escort wins a race with some moves to spare.
    fn wins_race(&self, Course { escort, chaser, .. }: &Course, spare: i16) -> String {
        let tempo = is_turn_of(self.escort.side);

        match spare {
            0 => format!("{escort} < {chaser} + {tempo}::INT"),
            1.. => format!("{escort} + {spare} < {chaser} + {tempo}::INT"),
            _ => format!("{escort} - {} < {chaser} + {tempo}::INT", -spare),
        }
    }

    fn races(&self) -> Vec<Definition> {
        let mut races = Vec::new();

        for (spare, obscurity) in SPARE_MOVES {
            for (squares, aside) in [
                (self.key_squares(), ""),
                (
                    self.key_squares_and_beyond(),
                    " (counting the squares beyond the key squares too)",
                ),
            ] {
                let one = format!("at least one key square of {}{aside}", self.name());
                let every = format!("every key square of {}{aside}", self.name());
                let wins_race_to = |key: &Spot| self.wins_race(&self.course_to(key), spare);
                let sql = Vec::from_iter(squares.iter().map(wins_race_to)).join(" OR ");
                let [won, lost] = [self.lead(&one, spare), self.lead(&every, spare).opposite()];
                let race = race(&sql, &won, &lost, obscurity);
                races.push(race.defined_by(KEY_SQUARES).about(KEY_SQUARES));
            }

            for course in self.courses() {
                let won = self.lead(&course.goal, spare);
                let sql = self.wins_race(&course, spare);
                let race = race(&sql, &won, &won.opposite(), obscurity).about(&course.goal);
                races.push(course.note.into_iter().fold(race, Definition::defined_by));
            }
        }
        races
    }

    fn lead<'g>(&self, goal: &'g str, spare: i16) -> Lead<'g> {
        Lead {
            side: self.escort.side,
            goal,
            spare,
        }
    }

    fn place_of_king(&self, king: &Spot) -> Vec<Definition> {
        let pawn = &self.pawn.spot;
        let is = |sql: &str, place: &str, goal: &str, obscurity| {
            state(sql, &king.words, &format!("{place} {goal}"), obscurity)
        };
        let [own, pawns] = [&king.rank, &pawn.rank].map(|rank| self.advance(rank));
        let to_promotion = moves(king, &self.ahead(Ahead::Promotion));
        let promotion = self.ahead(Ahead::Promotion).words;
        let name = self.name();

        let in_front = format!("{} = {} AND {own} > {pawns}", king.file, pawn.file);
        let in_funnel = format!("{} <= {own} - {pawns}", king.gaps(pawn).files);
        let nearby = format!("abs({} - {}) <= 1", king.file, pawn.file);
        let ahead = format!("{own} > {pawns}");
        let behind = format!("{own} < {pawns}");
        let far_ahead = format!("{own} >= {pawns} + 2");
        let by_rank = [
            is(&ahead, "on a rank ahead of", name, PLAIN),
            is(&behind, "on a rank behind", name, PLAIN),
            is(&in_front, "ahead of", &format!("{name} on its file"), PLAIN),
            is(&in_funnel, "in the funnel of", name, FAMILIAR).defined_by(FUNNEL),
            is(&far_ahead, "two or more ranks ahead of", name, FAMILIAR),
        ];
        let mut ideas = Vec::from(
            by_rank.map(|it| it.about(&format!("{} and the ranks of {name}", king.words))),
        );
        ideas.push(is(&nearby, "within one file of", name, FAMILIAR));

        for (goal, distance, touching) in [
            (name, moves(king, pawn), "next to"),
            (&promotion, to_promotion, "on or next to"),
        ] {
            let topic = format!("{} and {goal}", king.words);
            ideas.push(is(&format!("{distance} <= 1"), touching, goal, PLAIN).about(&topic));
            for (most, words) in [(2, "two"), (3, "three"), (4, "four")] {
                let place = format!("within {words} moves of");
                ideas.push(
                    is(&format!("{distance} <= {most}"), &place, goal, FAMILIAR).about(&topic),
                );
            }
        }
        ideas
    }

    fn between_kings(&self) -> [Definition; 3] {
        let [pawn, escort, chaser] = [self.pawn, self.escort, self.chaser].map(|man| &man.spot);
        let name = self.name();
        let sides = format!(
            "({0} - {2}) * ({1} - {2})",
            escort.file, chaser.file, pawn.file
        );
        let kings_are = |sql: &str, place: &str| {
            let are = |not| format!("the kings are {not}strictly on {place} of the file of {name}");
            idea(&format!("{sides} {sql}"), are(""), are("not "), FAMILIAR)
        };

        let is_nearer = format!("{} < {}", escort.gaps(pawn).files, chaser.gaps(pawn).files);
        let is_as_far = format!(
            "{} >= {}",
            self.advance(&escort.rank),
            self.advance(&chaser.rank)
        );
        let sql = format!("{is_nearer} AND {sides} >= 0 AND {is_as_far}");
        let does = |verb| format!("{} {verb} {} off from {name}", escort.words, chaser.words);
        let shoulders = idea(&sql, does("shoulders"), does("does not shoulder"), FAMILIAR);

        [
            kings_are("< 0", "opposite sides"),
            kings_are("> 0", "the same side"),
            shoulders.defined_by(SHOULDERS),
        ]
        .map(|it| it.about(&format!("the sides of {name}")))
    }
}

/// The idea that a race is `won`, which is denied by saying that it is `lost`.
fn race(sql: &str, won: &Lead, lost: &Lead, obscurity: Obscurity) -> Definition {
    Definition {
        glossary_if_true: won.glossary(),
        glossary_if_false: lost.glossary(),
        ..idea(sql, won.words(), lost.words(), obscurity)
    }
}

/// The SQL of a king's moves from one spot to another.
pub fn moves(from: &Spot, to: &Spot) -> String {
    from.distance(to, PLAIN).sql
}
