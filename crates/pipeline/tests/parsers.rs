//! No text makes a parser panic or hang. Each is fed good texts with slips, since pure noise fails at its first byte.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run, or another.

use std::sync::Arc;

use endlab_chess::{Tablebase, diagram_of, parse_fen};
use endlab_pipeline::{Audit, AuditRequest, AuditedRule, Context, Narrowing, Pipeline, Study};
use endlab_table::{Error, Fault, Source, Text};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const RULES: &[&str] = &[
    "greatest(abs(wk_file - bk_file), 2) * -3 // (wk_rank - 2) % 4 <= dtm::BIGINT + (NOT white_to_move)::INT;",
    "CASE WHEN wk_file NOT BETWEEN 1 AND 3 OR dtm IS NULL THEN 'draw' WHEN sign(bk_rank) IN (1, NULL) THEN outcome END -- note",
    "CASE CAST(\"wk_file\" AS INT) WHEN 1 THEN true ELSE coalesce(outcome_after_pass <> 'draw', false) END IS NOT TRUE",
];
const TABLES: &[&str] = &[
    "KBPvKP",
    "kp-k",
    "king-race:9×10",
    "8X8",
    "plain-kpk:promote=queen,onto_king=true",
    "shared-king:files=3,gap=3,spare=2,walk=step",
    "shared-king:files=2,gap=2,counter=4",
];
const POSITIONS: &[&str] = &[
    "K7/8/8/8/Pp6/8/8/7k b - a3 0 1",
    "\"8/8/2k5/2p5/8/2K5/8/8 b - - bm Kd6; hmvc 7;\"",
    "https://lichess.org/analysis/standard/4k3/8/8/8/8/8/8/R3K3_w_Q_-_99_300?color=white#1",
    "king-race:5x6 a1 d5 w",
    "shared-king:files=2,gap=2,spare=1 gaps=1,2 wk=1 bk=2",
];
const VALUES: &[&str] = &[
    "{2|1}",
    "+-(1,{3||2|-1/4})",
    "-3/8^^*2",
    "{0,*|v3*,Tiny(2)}",
    "{{1|0}|||{|}}",
];
const PIPELINES: &[&str] = &[r#"format = 1
features.far = { sql = "abs(wk_file - bk_file) > 1", meaning = "Far" }
rule = [{ name = "r", sql = "far", predicts = ["draw"], wrong_at = "a1 c2 w", expect.matrix.true.draw = 0, search.max_rules = 2 }]
claim = [{ statement = "s", holds = "r", tolerance = 0.5, figure = [{ label = "l", max = "dtm", by = "far", expect = [1] }] }]
map = [{ title = "m", man = "wk", where = "board = '4x4'" }]
chart = [{ title = "c", percent = "far", x = "files", series = "ranks" }]
explorer = [{ title = "e", rules = "r", position = "4x4 a1 c2 w" }]
[[dataset]]
name = "rows"
table = "king-race:{4..5}x4"
table_column = "board"
partition_by = "board"
lookups.other = { column = "dtm", at.wk_file = "wk_file + 1" }
"#];
const ODD_WORDS: &[&str] = &[
    "0",
    "-1",
    "255",
    "2147483648",
    "9223372036854775807",
    "99999999999999999999",
    "1e9",
    "NULL",
    "é",
    "\u{feff}",
    "\0",
    "\r\n",
    "\\",
    "%",
    "'",
    "\"",
    "(((",
    "}",
];

/// One of some texts, with stretches replaced by odd words, by any letter, or by stretches of the texts.
fn with_slips(texts: &'static [&'static str]) -> impl Strategy<Value = String> {
    let stretch = (select(texts), any::<Index>(), 0..12usize).prop_map(|(text, start, length)| {
        text.chars()
            .skip(start.index(text.len()))
            .take(length)
            .collect()
    });
    let insert = prop_oneof![3 => stretch, 2 => select(ODD_WORDS).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    (
        select(texts),
        prop::collection::vec((any::<Index>(), 0..5usize, insert), 0..4),
    )
        .prop_map(|(text, slips)| {
            let mut letters: Vec<_> = text.chars().collect();
            for (place, length, insert) in slips {
                let start = place.index(letters.len() + 1);
                letters.splice(start..letters.len().min(start + length), insert.chars());
            }
            letters.into_iter().collect()
        })
}

fn context() -> Context {
    Context {
        tablebase: Arc::new(Tablebase::new(None, Arc::new(()))),
        monitor: Arc::new(()),
        build: "test",
    }
}

fn is_clear_refusal(error: &Error) -> bool {
    error.fault == Fault::BadInput
        && !error.message.is_empty()
        && error
            .place
            .as_ref()
            .is_none_or(|place| place.span.end <= place.source.text.len())
}

fn config() -> ProptestConfig {
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random {
        RngSeed::Fixed(1)
    } else {
        given.rng_seed
    };
    ProptestConfig {
        rng_seed,
        failure_persistence: None,
        cases: given.cases.max(2000),
        ..given
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_rule_is_refused_or_scored(text in with_slips(RULES)) {
        let narrowing = Narrowing { table: "4x4".to_owned(), filter: None, canonical: false, features: Vec::new(), occurrences: None };
        let rules = vec![AuditedRule { name: "r".to_owned(), sql: Text::new("rule", text), predicts: Vec::new(), own_filter: None }];
        let request = AuditRequest { narrowing, rules, by: Vec::new(), examples: 1 };
        match Audit::new(&context(), &request).and_then(|audit| audit.run()) {
            Ok(results) => prop_assert_eq!(results[0].matrix.iter().map(|cell| cell.rows).sum::<u64>(), 120),
            Err(error) => prop_assert!(is_clear_refusal(&error), "{error}"),
        }
    }

    #[test]
    fn a_tables_name_is_refused_or_has_a_usual_spelling(text in with_slips(TABLES)) {
        match context().table(&text) {
            Ok(table) => prop_assert_eq!(context().table(&table.name()).unwrap().name(), table.name()),
            Err(error) => prop_assert!(is_clear_refusal(&error), "{error}"),
        }
    }

    #[test]
    fn a_position_is_refused_or_reads_back(text in with_slips(POSITIONS)) {
        match parse_fen(&text).map(|position| diagram_of(&position)) {
            Ok(diagram) => prop_assert_eq!(diagram_of(&parse_fen(&diagram.text).unwrap()), diagram),
            Err(error) => prop_assert!(is_clear_refusal(&error), "{error}"),
        }
        for table in ["5x6", "shared-king:files=2,gap=2,spare=1", "KvKP"].map(|name| context().table(name).unwrap()) {
            match table.parse_position(&text) {
                Ok(key) => prop_assert_eq!(table.parse_position(&table.diagram(&key).text).unwrap(), key),
                Err(error) => prop_assert!(is_clear_refusal(&error), "{error}"),
            }
        }
    }

    #[test]
    fn a_value_is_refused_or_reads_back(text in with_slips(VALUES)) {
        let mut games = endlab_cgt::Games::default();
        if let Ok(game) = games.parse(&text) {
            let printed = games.text(game);
            prop_assert_eq!(games.parse(&printed).ok(), Some(game), "{}", printed);
        }
    }

    #[test]
    fn a_pipeline_is_refused_or_ready_to_run(text in with_slips(PIPELINES)) {
        let is_unchanged = text == PIPELINES[0];
        let pipeline = Pipeline::parse(Source { name: "study.toml".to_owned(), text }, "study", Box::new(|_| Err(Error::bad_input("no file"))));
        if let Err(error) = pipeline.and_then(|pipeline| Study::new(&context(), &pipeline, None).map(drop)) {
            prop_assert!(is_clear_refusal(&error) && !is_unchanged, "{error}");
        }
    }
}
