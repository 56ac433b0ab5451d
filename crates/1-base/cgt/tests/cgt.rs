//! Values against the books, against plain search, and against the laws of an ordered group.

mod notation;

use endlab_cgt::{Game, Games, Heat, OutcomeClass};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::notation::parse;

/// A game as it is played, with nothing simplified.
#[derive(Clone, Default, Debug)]
struct Tree {
    left: Vec<Tree>,
    right: Vec<Tree>,
}

fn trees() -> impl Strategy<Value = Tree> {
    Just(Tree::default()).prop_recursive(4, 12, 3, |tree| {
        let options = prop::collection::vec(tree, 0..3);
        (options.clone(), options).prop_map(|(left, right)| Tree { left, right })
    })
}

fn value(games: &mut Games, tree: &Tree) -> Game {
    let left = tree.left.iter().map(|tree| value(games, tree)).collect();
    let right = tree.right.iter().map(|tree| value(games, tree)).collect();
    games.game(left, right)
}

fn value_of_sum(games: &mut Games, a: &Tree, b: &Tree) -> Game {
    let a = value(games, a);
    let b = value(games, b);
    games.sum(a, b)
}

/// Plain search, on two trees side by side.
fn left_wins_moving_first(a: &Tree, b: &Tree) -> bool {
    a.left.iter().any(|a| !right_wins_moving_first(a, b))
        || b.left.iter().any(|b| !right_wins_moving_first(a, b))
}

fn right_wins_moving_first(a: &Tree, b: &Tree) -> bool {
    a.right.iter().any(|a| !left_wins_moving_first(a, b))
        || b.right.iter().any(|b| !left_wins_moving_first(a, b))
}

fn canonical(text: &str) -> String {
    let mut games = Games::default();
    let game = parse(&mut games, text).unwrap();
    games.text(game)
}

#[test]
fn forms_are_written_as_cgsuite_writes_them() {
    let cases = [
        ("{|}", "0"),
        ("{-1|1}", "0"),
        ("{*|*}", "0"),
        ("{1, 0|}", "2"),
        ("{0|1}", "1/2"),
        ("{-1|-1/4}", "-1/2"),
        ("{0|0}", "*"),
        ("{0,*|0,*}", "*2"),
        ("{1|1}", "1*"),
        ("{0|*}", "^"),
        ("{^|v}", "*"),
        ("{0,*|0}", "^*"),
        ("{0|^}", "^^*"),
        ("{vv|0}", "v3*"),
        ("{0|*2}", "^*3"),
        ("-^", "v"),
        ("{1|-1}", "+-1"),
        ("{1*|-1*}", "+-(1*)"),
        ("{{2|1}|{-1|-2}}", "+-{2|1}"),
        ("{2,0|1}", "{2|1}"),
        ("{{3|2}|1}", "{3|2||1}"),
        ("{0|{0|-2}}", "{0||0|-2}"),
    ];
    for (form, expected) in cases {
        assert_eq!(canonical(form), expected, "{form}");
        assert_eq!(canonical(expected), expected);
    }
}

#[test]
fn sums_are_as_in_the_books() {
    let mut games = Games::default();
    for (a, b, expected) in [
        ("*", "*2", "*3"),
        ("^", "^*", "^^*"),
        ("1/2", "3/4", "5/4"),
        ("+-1", "2", "{3|1}"),
    ] {
        let [a, b] = [a, b].map(|text| parse(&mut games, text).unwrap());
        let sum = games.sum(a, b);
        assert_eq!(games.text(sum), expected);
    }
}

#[test]
fn temperatures_and_means_are_as_in_the_books() {
    let mut games = Games::default();
    let cases = [
        ("3", -1.0, 3.0),
        ("3/4", -0.25, 0.75),
        ("1^*", 0.0, 1.0),
        ("{2|1}", 0.5, 1.5),
        ("{3|2||1}", 0.75, 1.75),
        ("{9|1||0}", 1.0, 1.0),
    ];
    for (text, temperature, mean) in cases {
        let game = parse(&mut games, text).unwrap();
        assert_eq!(games.heat(game), Heat { temperature, mean }, "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let deep = "{".repeat(1000);
    for (text, cause) in [
        ("1/3", "power of two"),
        ("{1|2|3}", "bars"),
        ("{1}", "`|`"),
        ("*999", "limit"),
        (&deep, "limit"),
        ("", "value"),
    ] {
        let error = parse(&mut Games::default(), text).unwrap_err();
        assert!(error.cause.to_string().contains(cause), "{text}");
    }
}

/// Up to 24 signs and numbers of the notation, in any order.
const ANY_TEXT: &str = r"([{}|,()*^v/ ±]|\+-|-|[0-9]{1,3}|\|\|){0,24}";

fn repeatable() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    }
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn games_are_an_ordered_group(a in trees(), b in trees(), c in trees()) {
        let games = &mut Games::default();
        let [a, b, c] = [a, b, c].map(|tree| value(games, &tree));
        let ab = games.sum(a, b);
        let bc = games.sum(b, c);
        let minus_a = games.negative(a);

        prop_assert_eq!(games.sum(ab, c), games.sum(a, bc));
        prop_assert_eq!(games.sum(b, a), ab);
        prop_assert_eq!(games.sum(a, minus_a), Game::ZERO);
        prop_assert_eq!(games.sum(ab, minus_a), b);
        prop_assert_eq!(games.compare(ab, bc), games.compare(a, c));

        let hotter = games.heat(a).temperature.max(games.heat(b).temperature);
        prop_assert_eq!(games.heat(ab).mean, games.heat(a).mean + games.heat(b).mean);
        prop_assert!(games.heat(ab).temperature <= hotter);
    }

    #[test]
    fn outcomes_agree_with_plain_search(a in trees(), b in trees()) {
        let searched = match (left_wins_moving_first(&a, &b), right_wins_moving_first(&a, &b)) {
            (true, true) => OutcomeClass::First,
            (true, false) => OutcomeClass::Left,
            (false, true) => OutcomeClass::Right,
            (false, false) => OutcomeClass::Second,
        };

        let games = &mut Games::default();
        let sum = value_of_sum(games, &a, &b);
        prop_assert_eq!(games.outcome(sum), searched);
    }

    #[test]
    fn a_value_reads_back_as_it_is_written(a in trees(), b in trees()) {
        let games = &mut Games::default();
        let sum = value_of_sum(games, &a, &b);
        let text = games.text(sum);

        prop_assert_eq!(parse(games, &text), Ok(sum));
        prop_assert_eq!(canonical(&text), text);
    }

    #[test]
    fn any_text_is_read_or_refused(text in ANY_TEXT) {
        let games = &mut Games::default();
        match parse(games, &text) {
            Ok(game) => {
                // A canonical form may have larger numbers than the text had.
                let written = games.text(game);
                match parse(games, &written) {
                    Ok(read) => prop_assert_eq!(read, game),
                    Err(error) => prop_assert!(error.cause.to_string().contains("limit")),
                }
            }
            Err(error) => prop_assert!(text.is_char_boundary(error.at)),
        }
    }
}
