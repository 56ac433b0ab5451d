//! Fitting a zone of the board to a card: the squares of one king on which some rule pays.

use endlab_table::arrays::ArrayView;
use endlab_table::{RecordBatch, TURN};

use super::draft::Draft;
use super::kinds::{Kind, Value, WeighedRows};
use super::rule::{DraftRule, IDEAS_PER_RULE, Literal, Stakes};
use crate::error::SearchError;
use crate::list::class::Class;
use crate::vocabulary::men::{Man, Piece};
use crate::vocabulary::zone::{Rectangle, Zone, ZoneCase};

/// Nobody would learn a zone with more cases.
const MOST_RECTANGLES: usize = 4;

/// What a rule gains with a king on each square: by rank, and then by file.
type Board = [[Value; 8]; 8];

/// Where a row has the pawn and one king, with the pawn mirrored onto files a to d.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Whereabouts {
    pawn: u8,
    white_to_move: bool,
    king: u8,
}

/// A place in a card for a rule that names a zone.
#[derive(Clone, Copy)]
struct Opening {
    place: usize,
    /// Whether the rule at that place goes.
    replaces: bool,
    /// The rule, but for the zone.
    stem: DraftRule,
}

/// A zone, and the rule that it was fitted to.
pub struct Fitted {
    pub zone: Zone,
    /// The place among the men of the king that the zone is for.
    pub king: usize,
    opening: Opening,
    is_inside: bool,
    profit: Value,
}

impl Fitted {
    /// A card's rules with the new one, once the zone is the idea of this number.
    pub fn rules_with(&self, rules: &[DraftRule], idea: usize) -> Vec<DraftRule> {
        let Opening {
            place,
            replaces,
            stem,
        } = self.opening;
        let rule = stem.with(Literal {
            idea,
            holds: self.is_inside,
        });
        [
            &rules[..place],
            &[rule],
            &rules[place + usize::from(replaces)..],
        ]
        .concat()
    }
}

/// The zone that would help a card most, if any pays. `pawn` is the only one among the `men`.
pub fn fit_zone(
    rows: &WeighedRows,
    card: &Draft,
    men: &[Man],
    pawn: &Man,
) -> Result<Option<Fitted>, SearchError> {
    let literals = card.rules.iter().flat_map(|rule| rule.literals());
    let mut ideas = Vec::from_iter(literals.map(|literal| literal.idea));
    ideas.sort_unstable();
    ideas.dedup();

    let mut fitted = Vec::new();
    for (place, king) in men
        .iter()
        .enumerate()
        .filter(|(_, it)| it.piece == Piece::King)
    {
        let kinds = rows.sum_by(&ideas, |batch| whereabouts(batch, pawn, king))?;
        for opening in openings(card) {
            fitted.extend(fits_at(card, &kinds, opening, place));
        }
    }
    Ok(fitted
        .into_iter()
        .filter(|it| it.profit > 0)
        .max_by_key(|it| it.profit))
}

fn whereabouts(batch: &RecordBatch, pawn: &Man, king: &Man) -> Vec<Whereabouts> {
    let [pawns, kings, turns] = [&pawn.name, &king.name, TURN].map(|it| ArrayView::of(&batch[it]));

    let of_row = |row| {
        let mirror = if pawns.int(row) % 8 < 4 { 0 } else { 7 };
        Whereabouts {
            pawn: pawns.int(row) as u8 ^ mirror,
            white_to_move: turns.int(row) == 1,
            king: kings.int(row) as u8 ^ mirror,
        }
    };
    (0..batch.num_rows()).map(of_row).collect()
}

/// Any part of a rule of the card may be the stem: in that rule's place, or if there is room anywhere.
fn openings(card: &Draft) -> Vec<Opening> {
    let classes = Class::all()
        .into_iter()
        .filter(|&it| card.goal.allows_rule_for(it));
    let mut stems = Vec::from_iter(classes.map(DraftRule::giving));
    for &rule in &card.rules {
        let mut parts = vec![DraftRule::giving(rule.class)];
        for literal in rule.literals() {
            parts.extend(parts.clone().into_iter().map(|part| part.with(literal)));
        }
        parts.retain(|it| it.literals().count() < IDEAS_PER_RULE && !stems.contains(it));
        stems.extend(parts);
    }

    let has_room = card.rules.len() < card.goal.most_rules();
    let replaced = (0..card.rules.len()).map(|place| (place, true));
    let added = (0..=card.rules.len())
        .filter(|_| has_room)
        .map(|place| (place, false));
    let at = |(place, replaces)| {
        stems.iter().map(move |&stem| Opening {
            place,
            replaces,
            stem,
        })
    };
    replaced.chain(added).flat_map(at).collect()
}

/// The best zones for one opening: to be in or to be out of, and by the side to move or not.
fn fits_at(
    card: &Draft,
    kinds: &[(Kind, Whereabouts)],
    opening: Opening,
    king: usize,
) -> Vec<Fitted> {
    let Opening {
        place,
        replaces,
        stem,
    } = opening;
    let stakes = Stakes::strict(card.goal, card.kinds.rows);
    let replaced = replaces.then(|| card.rules[place]);

    let mut boards = vec![[Board::default(); 2]; 64];
    let mut forgone = 0;
    for (kind, at) in kinds {
        if card.rules[..place].iter().any(|rule| rule.matches(kind)) {
            continue;
        }
        let otherwise = stakes.value(kind, card.verdict(place + usize::from(replaces), kind));
        let gain_of = |rule: DraftRule| {
            Value::from(rule.matches(kind)) * (stakes.value(kind, rule.class) - otherwise)
        };

        let board = &mut boards[usize::from(at.pawn)][usize::from(at.white_to_move)];
        board[usize::from(at.king / 8)][usize::from(at.king % 8)] += gain_of(stem);
        forgone += replaced.map_or(0, gain_of);
    }

    let known = card.definitions_without(replaces.then_some(place));
    let price_of = |rule: DraftRule| rule.price(card.effort, known);
    let more_definitions = card
        .effort
        .of_one_more(known | stem.definitions(card.effort));
    let profit = replaced.map_or(0, price_of) - forgone - price_of(stem) - more_definitions;
    let everywhere: Value = boards
        .as_flattened()
        .as_flattened()
        .as_flattened()
        .iter()
        .sum();

    let fit = |is_inside: bool| {
        let (zone, gain) = best_zone(
            &boards,
            if is_inside { 1 } else { -1 },
            card.effort.of_rectangle(),
        );
        let profit = profit + gain + if is_inside { 0 } else { everywhere };
        (!zone.cases.is_empty()).then_some(Fitted {
            zone,
            king,
            opening,
            is_inside,
            profit,
        })
    };
    [true, false].into_iter().filter_map(fit).collect()
}

/// The rectangles that pay, and their profit, if each gain counts `sign` times.
fn best_zone(boards: &[[Board; 2]], sign: Value, price: Value) -> (Zone, Value) {
    let mut cases = Vec::new();

    for (pawn, [black, white]) in (0..).zip(boards) {
        let case = |white_to_move, gain_at: &dyn Fn(usize, usize) -> Value| {
            let (rectangle, gain) = best_rectangle(|rank, file| sign * gain_at(rank, file))?;
            let case = ZoneCase {
                pawn,
                white_to_move,
                rectangle,
            };
            (gain > price).then_some((case, gain - price))
        };
        let together = Vec::from_iter(case(None, &|rank, file| {
            white[rank][file] + black[rank][file]
        }));
        let of_white = case(Some(true), &|rank, file| white[rank][file]);
        let of_black = case(Some(false), &|rank, file| black[rank][file]);
        let apart = Vec::from_iter(of_white.into_iter().chain(of_black));

        // Of equals, the last wins.
        let profit_of = |cases: &Vec<(ZoneCase, Value)>| cases.iter().map(|it| it.1).sum::<Value>();
        let best = std::cmp::max_by_key(apart, together, profit_of);
        cases.extend(best);
    }

    while cases.len() > MOST_RECTANGLES {
        let least = (0..cases.len()).min_by_key(|&place| cases[place].1);
        cases.remove(least.expect("there are cases"));
    }
    let profit = cases.iter().map(|(_, profit)| profit).sum();
    let cases = cases.into_iter().map(|(case, _)| case).collect();
    (Zone { cases }, profit)
}

/// The rectangle with the greatest gain, if any gains. Of equals, it is the one with the most sides on
/// the board's edge, which is the easiest to learn.
fn best_rectangle(gain_at: impl Fn(usize, usize) -> Value) -> Option<(Rectangle, Value)> {
    // The gain of the squares below and left of each corner.
    let mut below = [[0; 9]; 9];
    let mut can_gain = false;
    for rank in 0..8 {
        for file in 0..8 {
            let gain = gain_at(rank, file);
            can_gain |= gain > 0;
            below[rank + 1][file + 1] =
                gain + below[rank][file + 1] + below[rank + 1][file] - below[rank][file];
        }
    }

    let spans = || (1..=8).flat_map(|first| (first..=8).map(move |last| [first, last]));
    let all = spans()
        .filter(|_| can_gain)
        .flat_map(|files| spans().map(move |ranks| Rectangle { files, ranks }));
    let gain_of = |Rectangle {
                       files: [left, right],
                       ranks: [low, high],
                   }| {
        let below = |rank: u8, file: u8| below[usize::from(rank)][usize::from(file)];
        below(high, right) - below(low - 1, right) - below(high, left - 1)
            + below(low - 1, left - 1)
    };
    let best = all.max_by_key(|&it| (gain_of(it), it.sides_on_the_edge()))?;
    Some((best, gain_of(best)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_takes_in_a_small_loss_to_join_two_gains() {
        let gain_at = |rank, file| match (rank, file) {
            (2, 1) | (3, 4) => 10,
            _ => -1,
        };

        let (rectangle, gain) = best_rectangle(gain_at).unwrap();

        assert_eq!(
            (rectangle.files, rectangle.ranks, gain),
            ([2, 5], [3, 4], 14)
        );
        assert!(best_rectangle(|_, _| -1).is_none());
    }
}
