//! The ideas that players have names for. Each is true or false, and none tells left from right.
//!
//! Their order is that in which a rule names them.

use endlab_table::{Column, Role, Side, TURN};

use crate::list::term::{Definition, FAMILIAR, PLAIN};
use crate::vocabulary::men::Piece::{King, Pawn, Queen, Rook};
use crate::vocabulary::men::{Gaps, Man};
use crate::vocabulary::pawn_ideas::PawnRace;
use crate::vocabulary::phrases::{idea, is_turn_of, state};

const OPPOSITION: &str = "A side has the opposition if the kings stand on one file or rank with one \
    square between them, and the other side is to move.";
const HANGING: &str =
    "A man hangs if it is attacked and not defended, and the other side is to move.";
const CUT_OFF: &str = "A piece cuts a king off from a man if the piece's file lies strictly between \
    theirs, or its rank does.";

/// The topic of the ideas that say or imply who is to move.
const THE_TURN: &str = "the turn";

/// The ideas of a table with these columns. The first is zero, as in any vocabulary.
pub fn definitions(columns: &[Column]) -> Vec<Definition> {
    let mut ideas = vec![Definition::number("0", "0", PLAIN)];
    let men = Man::all(columns, None).into_iter();
    let men: Vec<_> = men.map(|man| man.briefly_named(columns)).collect();

    let king_of = |side| men.iter().find(|it| it.piece == King && it.side == side);
    let has_turn = columns.iter().any(|column| column.role == Role::Turn);
    let ([Some(white), Some(black)], true) = (Side::ALL.map(king_of), has_turn) else {
        return ideas;
    };
    let king_of = |side: Side| if side.is_white() { white } else { black };

    let to_move = |side: &str| format!("{side} is to move");
    ideas.push(idea(TURN, to_move("White"), to_move("Black"), PLAIN).about(THE_TURN));

    let pawns = || men.iter().filter(|man| man.piece == Pawn);
    for pawn in pawns() {
        let race = PawnRace {
            pawn,
            escort: king_of(pawn.side),
            chaser: king_of(pawn.side.other()),
        };
        let is_known = has_safety(pawn, columns);
        let is_usable = |idea: &Definition| is_known || !idea.sql.contains("_attacked");
        ideas.extend(race.ideas(&men).into_iter().filter(is_usable));
    }

    ideas.extend(between_kings(white, black));
    for man in men.iter().filter(|man| man.piece != King) {
        ideas.extend(safety_of(man, columns));
    }
    ideas.extend(tactics(columns));
    for piece in men.iter().filter(|man| man.is_one_of(&[Rook, Queen])) {
        let goals = pawns().chain([king_of(piece.side)]);
        ideas.extend(goals.map(|goal| cut_off(piece, king_of(piece.side.other()), goal)));
    }
    if white.spot.square.is_some() {
        ideas.extend([white, black].into_iter().flat_map(place_of_king));
        let others = men.iter().filter(|man| !man.is_one_of(&[King, Pawn]));
        ideas.extend(others.flat_map(|piece| [white, black].map(|king| near(king, piece))));
    }
    ideas
}

fn between_kings(white: &Man, black: &Man) -> Vec<Definition> {
    let Gaps { files, ranks } = white.spot.gaps(&black.spot);
    let face_to_face = format!("{files} + {ranks} = 2 AND {files} <> 1");

    let opposition = |side: Side| {
        let sql = format!("{face_to_face} AND {}", is_turn_of(side.other()));
        let yes = format!("{} has the opposition", side.name());
        let no = format!("{} does not have the opposition", side.name());
        idea(&sql, yes, no, PLAIN)
            .defined_by(OPPOSITION)
            .about(THE_TURN)
    };
    let passed = format!("{} > {}", white.spot.rank, black.spot.rank);

    vec![
        opposition(Side::White),
        opposition(Side::Black),
        state(
            &passed,
            "White's king",
            "on a higher rank than Black's",
            FAMILIAR,
        ),
    ]
}

/// A pipeline may have given a column's name to a feature of its own.
fn has_column(columns: &[Column], name: &str) -> bool {
    columns.iter().any(|it| it.name == name && !it.nullable)
}

fn has_safety(man: &Man, columns: &[Column]) -> bool {
    let is_known = |aspect| has_column(columns, &format!("{}_{aspect}", man.name));
    ["attacked", "defended"].into_iter().all(is_known)
}

fn tactics(columns: &[Column]) -> Vec<Definition> {
    let states = [
        ("in_check", "in check"),
        ("can_capture", "able to make a legal capture"),
    ];
    let known = states
        .into_iter()
        .filter(|(name, _)| has_column(columns, name));
    known
        .map(|(name, words)| state(name, "the side to move", words, PLAIN))
        .collect()
}

fn safety_of(man: &Man, columns: &[Column]) -> Vec<Definition> {
    let name = &man.spot.words;
    let [attacked, defended] = ["attacked", "defended"].map(|it| format!("{}_{it}", man.name));

    if !has_safety(man, columns) {
        return Vec::new();
    }

    let hangs = format!(
        "{attacked} AND NOT {defended} AND {}",
        is_turn_of(man.side.other())
    );
    let [yes, no] = [format!("{name} hangs"), format!("{name} does not hang")];
    let ideas = [
        idea(&hangs, yes, no, PLAIN).defined_by(HANGING),
        state(&attacked, name, "attacked", PLAIN),
        state(&defended, name, "defended", PLAIN),
    ];
    Vec::from(ideas.map(|it| it.about(&format!("the safety of {name}"))))
}

fn cut_off(piece: &Man, king: &Man, goal: &Man) -> Definition {
    let [piece, king, goal] = [piece, king, goal].map(|man| &man.spot);
    let between = |line: &str, a: &str, b: &str| format!("({line} - {a}) * ({line} - {b}) < 0");

    let by_file = between(&piece.file, &king.file, &goal.file);
    let by_rank = between(&piece.rank, &king.rank, &goal.rank);
    let whom = format!("{} off from {}", king.words, goal.words);
    let yes = format!("{} cuts {whom}", piece.words);
    let no = format!("{} does not cut {whom}", piece.words);
    idea(&format!("{by_file} OR {by_rank}"), yes, no, PLAIN).defined_by(CUT_OFF)
}

fn place_of_king(king: &Man) -> [Definition; 2] {
    let spot = &king.spot;
    let on_edge = format!("{} IN (1, 8) OR {} IN (1, 8)", spot.file, spot.rank);
    let in_corner = format!(
        "{} NOT BETWEEN 3 AND 6 AND {} NOT BETWEEN 3 AND 6",
        spot.file, spot.rank
    );

    [
        state(&on_edge, &spot.words, "on the edge of the board", FAMILIAR),
        state(
            &in_corner,
            &spot.words,
            "on or next to a corner square",
            FAMILIAR,
        ),
    ]
    .map(|it| it.about(&format!("the place of {}", spot.words)))
}

fn near(king: &Man, piece: &Man) -> Definition {
    let distance = king.spot.distance(&piece.spot, PLAIN).sql;
    let place = format!("within two king moves of {}", piece.spot.words);
    state(
        &format!("{distance} <= 2"),
        &king.spot.words,
        &place,
        FAMILIAR,
    )
}
