use std::sync::Arc;

use endlab_chess::{Probe, Prober, Tablebase, parse_fen};
use endlab_table::Outcome::{self, BlackWins, Draw, WhiteWins};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, PositionError};

/// Checks a position as it is, and then with colours swapped. `check` gets the outcome that means a win for White.
fn both_ways(fen: &str, check: impl Fn(&Probe, Outcome)) {
    let prober = Prober::new(&Tablebase::new(None, Arc::new(())));
    let position = parse_fen(fen).unwrap();
    check(&prober.probe(&position), WhiteWins);
    let swapped = position
        .to_setup(EnPassantMode::Legal)
        .into_mirrored()
        .position::<Chess>(CastlingMode::Standard);
    check(
        &prober.probe(
            &swapped
                .or_else(PositionError::ignore_impossible_check)
                .unwrap(),
        ),
        BlackWins,
    );
}

fn winning_moves(probe: &Probe) -> Vec<&str> {
    probe
        .moves
        .iter()
        .filter(|step| step.after.outcome == probe.verdict.outcome)
        .map(|step| &*step.san)
        .collect()
}

#[test]
fn en_passant_is_honoured() {
    both_ways("K7/8/8/8/Pp6/8/8/7k b - a3 0 1", |probe, white| {
        assert!(![white, Draw].contains(&probe.verdict.outcome));
        assert_eq!((probe.verdict.dtm, probe.line.len()), (Some(23), 23));
        assert_eq!(
            winning_moves(probe),
            [if white == WhiteWins { "bxa3" } else { "bxa6" }]
        );
    });
    both_ways("K7/8/8/8/Pp6/8/8/7k b - - 0 1", |probe, _| {
        assert_eq!((probe.verdict.outcome, probe.line.len()), (Draw, 0))
    });
}

#[test]
fn only_a_rook_wins() {
    both_ways("8/1P6/k7/8/K7/8/8/8 w - - 0 1", |probe, white| {
        assert_eq!(
            (probe.verdict.outcome, winning_moves(probe)),
            (
                white,
                vec![if white == WhiteWins { "b8=R" } else { "b1=R" }]
            )
        );
    });
}

#[test]
fn the_clock_is_read_for_outcome50_alone() {
    for (clock, in_time) in [(87, true), (88, false), (95, false)] {
        both_ways(
            &format!("8/4Q3/8/8/8/8/8/k6K w - - {clock} 1"),
            |Probe { verdict, .. }, white| {
                assert_eq!(
                    (verdict.outcome, verdict.dtz, verdict.outcome50),
                    (white, Some(13), if in_time { white } else { Draw })
                );
            },
        );
    }
    both_ways("k7/1Q6/1K6/8/8/8/8/8 b - - 120 1", |probe, white| {
        assert_eq!(probe.verdict.outcome50, white)
    });
}

#[test]
fn unreachable_and_bare_positions_have_results() {
    both_ways("8/4K1k1/8/8/8/8/1P6/B7 w", |probe, white| {
        assert_eq!(probe.verdict.outcome, white)
    });
    both_ways("7k/8/8/8/8/8/8/K7 w - - 0 1", |probe, _| {
        assert_eq!(probe.verdict.outcome, Draw)
    });
}

#[test]
fn a_position_may_be_written_in_many_ways() {
    let board = "8/8/2k5/2p5/8/2K5/8/8";
    let forms = [
        format!("{board} b - - 0 0"),
        format!("{board}_b_-_-_0_1"),
        format!(" \"{board} b - -\"\r\n"),
        format!("[FEN \"{board} b - - 0 1\"]"),
        format!("https://lichess.org/analysis/standard/{board}_b_-_-_0_1?color=white"),
        format!("https://lichess.org/analysis/{board}%20b%20-%20-#3"),
        format!("{board} b - - bm Kd5; id \"fen=1 /analysis/\";"),
        format!("{board} b KQkq e3"),
        format!("{board} b"),
    ];
    let plain = parse_fen(&format!("{board} b - -")).unwrap();
    forms
        .iter()
        .for_each(|form| assert_eq!(parse_fen(form).unwrap(), plain, "{form}"));
    assert_eq!(
        parse_fen(&format!("{board} b - - hmvc 41;"))
            .unwrap()
            .halfmoves(),
        41
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let cases = [
        ("8/1k6/8/K7/4Q3/r7/8/8 w - - 0 1", "not to move is in check"),
        ("8/8/R7/4q3/k7/8/1K6/8 b - - 0 1", "not to move is in check"),
        ("P7/8/8/8/8/8/8/K6k w", "rank 1 or rank 8"),
        ("8/8/8/8/8/8/8/K1p4k w", "rank 1 or rank 8"),
        ("8/8/8/8/8/8/P7/K7 w", "no king"),
        ("8/8/8/8/8/8/8/K1K4k w", "more than one king"),
        ("8/8/8/8/8/8/8/Kk6 w", "kings touch"),
        ("8/8/8/8/8/8/8/K7k w", "rank 1 has 9 squares"),
        ("8/8/8/8/8/8/K6k w", "has 7"),
        ("8/8/8/8/8/8/8/K6k", "no side to move"),
        ("8/8/8/8/8/8/8/K6k w - z9", "`z9`"),
        ("8/8/8/8/8/8/8/K6k w - - -3 1", "clock"),
        ("8/8/8/8/8/8/PPPP4/K6k w", "limit is 5"),
        ("4k3/8/8/8/8/8/8/4K2R w K -", "castling"),
        ("r3k3/8/8/8/8/8/8/4K3 w q -", "castling"),
    ];
    for (fen, cause) in cases {
        let message =
            parse_fen(fen).map_or_else(|error| error.to_string(), |_| format!("{fen} is accepted"));
        assert!(message.contains(cause), "{fen}: {message}");
    }
}
