//! What the reader of FENs accepts, and what it says of the rest.

use endlab_chess::parse_fen;
use shakmaty::Position;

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
    for form in forms {
        assert_eq!(parse_fen(&form).unwrap(), plain, "{form}");
    }

    let with_clock = parse_fen(&format!("{board} b - - hmvc 41;")).unwrap();
    assert_eq!(with_clock.halfmoves(), 41);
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
        ("8/8/8/8/8/8/PPPPP3/K6k w", "limit is 6"),
        ("4k3/8/8/8/8/8/8/4K2R w K -", "castling"),
        ("r3k3/8/8/8/8/8/8/4K3 w q -", "castling"),
    ];

    for (fen, cause) in cases {
        let message = parse_fen(fen).expect_err(fen).to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}
