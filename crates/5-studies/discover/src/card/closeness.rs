//! How much each position matters to a player.
//!
//! Most legal positions are decided by a capture or by a king that is far away, and no game stays in
//! one. So a calm position weighs more where a tempo or one square changes the result, and where the
//! kings are in contact. So does one in which a capture only draws, as when a piece is given for a pawn.

use endlab_table::arrays::ArrayView;
use endlab_table::{OUTCOME, Outcome, RecordBatch, TURN};
use rustc_hash::FxHashMap;

use super::kinds::Value;
use crate::rows::all_rows::AllRows;
use crate::vocabulary::men::{Man, Piece};

/// The most placements of the men other than the kings. Each takes 8 KiB.
const MOST_PLACEMENTS: usize = 1 << 15;

/// What such a position weighs besides its own 1: if a tempo would change the result, or one step of a
/// king; if that step would and a pawn has its king beside it; and if the kings are two moves apart.
const BY_A_TEMPO: Value = 1;
const BY_A_SQUARE: Value = 1;
const BY_A_SQUARE_WITH_AN_ESCORT: Value = 8;
const IN_CONTACT: Value = 10;
/// A won game is soon over, but a drawn one is played out.
const DRAWN_IN_CONTACT: Value = 30;

/// The columns that are true in a position that is not calm, the check first.
const TACTICS: [&str; 2] = ["in_check", "can_capture"];

/// A bit for each outcome, by the side to move and the squares of White's king and Black's. It is 0
/// where there is no row.
type Outcomes = [[[u8; 64]; 64]; 2];

/// The outcomes of all the rows of a search.
pub struct Closeness {
    kings: [String; 2],
    other_men: Vec<Man>,
    by_placement: FxHashMap<u32, Box<Outcomes>>,
}

/// What the weight of a row depends on.
#[derive(Clone, Copy)]
struct Setting {
    /// The squares of the men other than the kings.
    placement: u32,
    turn: usize,
    kings: [usize; 2],
    is_check: bool,
    can_capture: bool,
    has_escorted_pawn: bool,
}

impl Closeness {
    /// There is none unless the rows have the squares of all the men, and few enough placements.
    pub fn of(rows: &AllRows) -> Option<Self> {
        let inputs = rows.vocabulary.inputs();
        let men = Man::all(&rows.vocabulary.columns, None);
        let is_input = |name: &str| inputs.iter().any(|column| column.name == name);
        let squares = men.iter().map(|man| man.name.as_str());
        if !squares.chain(TACTICS).chain([TURN]).all(is_input) {
            return None;
        }

        let (kings, other_men): (Vec<_>, _) =
            men.into_iter().partition(|it| it.piece == Piece::King);
        let mut closeness = Self {
            kings: Vec::from_iter(kings.into_iter().map(|king| king.name))
                .try_into()
                .ok()?,
            other_men,
            by_placement: FxHashMap::default(),
        };
        for index in 0..rows.batches.count() {
            closeness.take_in(&rows.batches.batch(index));
            if closeness.by_placement.len() > MOST_PLACEMENTS {
                return None;
            }
        }
        Some(closeness)
    }

    fn take_in(&mut self, batch: &RecordBatch) {
        let outcomes = ArrayView::of(&batch[OUTCOME]);

        for (row, setting) in self.settings(batch).into_iter().enumerate() {
            let [white, black] = setting.kings;
            let all = self.by_placement.entry(setting.placement);
            let all = all.or_insert_with(|| Box::new([[[0; 64]; 64]; 2]));
            all[setting.turn][white][black] = 1 << outcomes.int(row);
        }
    }

    /// The weight of each row of a batch.
    pub fn weights(&self, batch: &RecordBatch) -> Vec<Value> {
        let weight = |setting| 1 + self.extra_weight(setting);
        self.settings(batch).into_iter().map(weight).collect()
    }

    fn extra_weight(&self, setting: Setting) -> Value {
        let Setting {
            turn,
            kings: [white, black],
            ..
        } = setting;
        let all = &self.by_placement[&setting.placement];
        let outcome = all[turn][white][black];
        let is_drawn = outcome == 1 << Outcome::Draw as u8;
        if setting.is_check || setting.can_capture && !is_drawn {
            return 0;
        }

        let by_white = neighbours(white).map(|square| all[turn][square][black]);
        let by_black = neighbours(black).map(|square| all[turn][white][square]);
        let by_a_square = by_white
            .into_iter()
            .chain(by_black)
            .fold(0, |all, it| all | it)
            & !outcome
            != 0;
        let by_a_tempo = all[1 - turn][white][black] & !outcome != 0;
        let is_in_contact = distance(white, black) == 2;

        let extras = [
            (by_a_tempo, BY_A_TEMPO),
            (by_a_square, BY_A_SQUARE),
            (
                by_a_square && setting.has_escorted_pawn,
                BY_A_SQUARE_WITH_AN_ESCORT,
            ),
            (is_in_contact, IN_CONTACT),
            (is_in_contact && is_drawn, DRAWN_IN_CONTACT),
        ];
        extras
            .into_iter()
            .map(|(applies, extra)| Value::from(applies) * extra)
            .sum()
    }

    fn settings(&self, batch: &RecordBatch) -> Vec<Setting> {
        let view = |name: &str| ArrayView::of(&batch[name]);
        let (turns, [checks, captures]) = (view(TURN), TACTICS.map(view));
        let kings = self.kings.each_ref().map(|king| view(king));

        let setting = |row| Setting {
            placement: 0,
            turn: turns.int(row) as usize,
            kings: kings.map(|king| king.int(row) as usize),
            is_check: checks.int(row) == 1,
            can_capture: captures.int(row) == 1,
            has_escorted_pawn: false,
        };
        let mut settings = Vec::from_iter((0..batch.num_rows()).map(setting));

        for man in &self.other_men {
            let squares = view(&man.name);
            for (row, setting) in settings.iter_mut().enumerate() {
                let square = squares.int(row) as usize;
                let own_king = setting.kings[usize::from(!man.side.is_white())];
                setting.placement = setting.placement << 6 | square as u32;
                setting.has_escorted_pawn |=
                    man.piece == Piece::Pawn && distance(own_king, square) == 1;
            }
        }
        settings
    }
}

fn distance(a: usize, b: usize) -> usize {
    (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8))
}

/// The squares next to one. At the board's edge, some come twice, or are the square itself.
fn neighbours(square: usize) -> [usize; 8] {
    let [left, low] = [square % 8, square / 8].map(|line| line.saturating_sub(1));
    let [right, high] = [square % 8, square / 8].map(|line| (line + 1).min(7));
    let (file, rank) = (square % 8, square / 8);

    let places = [
        (left, low),
        (file, low),
        (right, low),
        (left, rank),
        (right, rank),
        (left, high),
        (file, high),
        (right, high),
    ];
    places.map(|(file, rank)| 8 * rank + file)
}
