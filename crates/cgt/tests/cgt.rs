use endlab_cgt::{Game, Games, Heat, OutcomeClass};
use proptest::prelude::*;

/// A game as it is played, with nothing simplified.
#[derive(Clone, Debug)]
struct Tree([Vec<Tree>; 2]);

fn trees() -> impl Strategy<Value = Tree> {
    Just(Tree([vec![], vec![]])).prop_recursive(4, 12, 3, |tree| {
        [
            prop::collection::vec(tree.clone(), 0..3),
            prop::collection::vec(tree, 0..3),
        ]
        .prop_map(Tree)
    })
}

fn value(games: &mut Games, tree: &Tree) -> Game {
    let [left, right] = tree
        .0
        .each_ref()
        .map(|options| options.iter().map(|tree| value(games, tree)).collect());
    games.game(left, right)
}

/// Plain search, on two trees side by side.
fn mover_wins(a: &Tree, b: &Tree, mover: usize) -> bool {
    a.0[mover].iter().any(|a| !mover_wins(a, b, 1 - mover))
        || b.0[mover].iter().any(|b| !mover_wins(a, b, 1 - mover))
}

fn canonical(text: &str) -> String {
    let mut games = Games::default();
    let game = games.parse(text).unwrap();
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
        assert_eq!(
            (canonical(form), canonical(expected)),
            (expected.to_owned(), expected.to_owned()),
            "{form}"
        );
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
        let [a, b] = [a, b].map(|text| games.parse(text).unwrap());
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
        let game = games.parse(text).unwrap();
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
        assert!(
            Games::default()
                .parse(text)
                .unwrap_err()
                .cause
                .contains(cause),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn games_are_an_ordered_group(a in trees(), b in trees(), c in trees()) {
        let games = &mut Games::default();
        let [a, b, c] = [a, b, c].map(|tree| value(games, &tree));
        let (ab, bc, minus_a) = (games.sum(a, b), games.sum(b, c), games.negative(a));
        prop_assert_eq!(games.sum(ab, c), games.sum(a, bc));
        prop_assert_eq!(games.sum(b, a), ab);
        prop_assert_eq!(games.sum(a, minus_a), Game::ZERO);
        prop_assert_eq!(games.sum(ab, minus_a), b);
        prop_assert_eq!(games.compare(ab, bc), games.compare(a, c));
        prop_assert_eq!(games.heat(ab).mean, games.heat(a).mean + games.heat(b).mean);
        prop_assert!(games.heat(ab).temperature <= games.heat(a).temperature.max(games.heat(b).temperature));
    }

    #[test]
    fn outcomes_agree_with_plain_search(a in trees(), b in trees()) {
        let games = &mut Games::default();
        let searched = match [0, 1].map(|mover| mover_wins(&a, &b, mover)) {
            [true, true] => OutcomeClass::First,
            [true, false] => OutcomeClass::Left,
            [false, true] => OutcomeClass::Right,
            [false, false] => OutcomeClass::Second,
        };
        let (a, b) = (value(games, &a), value(games, &b));
        let sum = games.sum(a, b);
        prop_assert_eq!(games.outcome(sum), searched);
    }

    #[test]
    fn a_value_reads_back_as_it_is_written(a in trees(), b in trees()) {
        let games = &mut Games::default();
        let (a, b) = (value(games, &a), value(games, &b));
        let sum = games.sum(a, b);
        let text = games.text(sum);
        prop_assert_eq!(games.parse(&text), Ok(sum));
        prop_assert_eq!(canonical(&text), text);
    }

    #[test]
    fn any_text_is_read_or_refused(text in "([{}|,()*^v/ ±]|\\+-|-|[0-9]{1,3}|\\|\\|){0,24}") {
        let games = &mut Games::default();
        match games.parse(&text) {
            Ok(game) => {
                let written = games.text(game);
                prop_assert!(games.parse(&written).map_or_else(|error| error.cause.contains("limit"), |read| read == game));
            }
            Err(error) => prop_assert!(text.is_char_boundary(error.at)),
        }
    }
}
