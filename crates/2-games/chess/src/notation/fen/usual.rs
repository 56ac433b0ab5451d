//! A quick way through the FEN that programs write for an ending. Anything else takes the long one.

use std::num::NonZeroU32;

use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Setup};

/// The letters of the men: White's from the pawn up to the king, and then Black's.
const MEN: &[u8; 12] = b"PNBRQKpnbrqk";

/// The kinds of letter that are no man.
const DIGIT: u8 = 12;
const SLASH: u8 = 13;
const OTHER: u8 = 14;

/// For each byte, its kind, and the squares that it stands for.
static LETTERS: [(u8, u8); 256] = {
    let mut letters = [(OTHER, 0); 256];
    letters[b'/' as usize] = (SLASH, 0);

    let mut nth = 0;
    while nth < MEN.len() {
        letters[MEN[nth] as usize] = (nth as u8, 1);
        if nth < 8 {
            letters[b'1' as usize + nth] = (DIGIT, nth as u8 + 1);
        }
        nth += 1;
    }
    letters
};

/// Reads a board, `w` or `b`, `- -`, and the two counters. It may stop after the second field or
/// the fourth.
#[inline]
pub fn read(text: &str) -> Option<Setup> {
    let (board, rest) = read_board(text.as_bytes())?;
    let (turn, rest) = rest.strip_prefix(b" ")?.split_first()?;

    let mut setup = Setup {
        board,
        turn: Color::from_char(char::from(*turn))?,
        ..Setup::empty()
    };
    if rest.is_empty() || rest == b" - -" {
        return Some(setup);
    }

    let counters = rest.strip_prefix(b" - - ")?;
    let space = counters.iter().position(|&byte| byte == b' ')?;
    setup.halfmoves = read_counter(&counters[..space])?;
    setup.fullmoves = NonZeroU32::new(read_counter(&counters[space + 1..])?)?;
    Some(setup)
}

/// The board that a text starts with, and the rest of the text. The letters follow no pattern, so each
/// is handled alike, with no branch on its kind.
#[inline]
fn read_board(text: &[u8]) -> Option<(Board, &[u8])> {
    // The squares of each kind, counted from a8 as the text has them.
    let mut squares = [0_u64; 16];
    let (mut filled, mut slashes, mut length) = (0_u32, 0, 0);
    let mut is_sound = true;

    for &letter in text {
        let (kind, width) = LETTERS[usize::from(letter)];
        if kind == OTHER {
            break;
        }
        squares[usize::from(kind % 16)] |= 1 << (filled % 64);
        filled = filled.saturating_add(width.into());
        slashes += u32::from(kind == SLASH);
        is_sound &= (kind != SLASH) | (filled / 8 == slashes) & (filled % 8 == 0);
        length += 1;
    }
    if !is_sound || filled != 64 || slashes != 7 {
        return None;
    }

    let of = |kind: usize| Bitboard(squares[kind]).flip_vertical();
    let of_side = |first: usize| {
        (first..first + 6)
            .map(of)
            .fold(Bitboard::EMPTY, |all, men| all | men)
    };
    let by_role = ByRole::new_with(|role| of(role as usize - 1) | of(role as usize + 5));
    let by_color = ByColor {
        white: of_side(0),
        black: of_side(6),
    };
    Some((
        Board::try_from_bitboards(by_role, by_color).ok()?,
        &text[length..],
    ))
}

fn read_counter(digits: &[u8]) -> Option<u32> {
    let is_short_number = matches!(digits.len(), 1..=4) && digits.iter().all(u8::is_ascii_digit);
    let with_digit = |number, digit: &u8| 10 * number + u32::from(digit - b'0');
    is_short_number.then(|| digits.iter().fold(0, with_digit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::fen::read_in_full;

    #[test]
    fn whatever_it_reads_the_long_way_reads_alike() {
        let letters = b"12389/ -wbkKP0~\t";
        let mut random = fastrand::Rng::with_seed(1);
        let mut read_both_ways = 0;

        for _ in 0..50_000 {
            let mut text = b"4k3/8/8/8/8/8/4P3/4K3 w - - 12 30".to_vec();
            text.truncate(random.usize(20..45));
            let place = random.usize(..text.len());
            text[place] = letters[random.usize(..letters.len())];

            let text = String::from_utf8(text).unwrap();
            if let Some(setup) = read(&text) {
                assert_eq!(read_in_full(&text).unwrap().setup, setup, "{text}");
                read_both_ways += 1;
            }
        }
        assert!(read_both_ways > 1000);
    }
}
