//! What a player is told of a rule: its record in a sentence, its errors, and a list's own rules.

use endlab_discover::{AskedList, Domain, HOW_TO_READ_A_LIST, zone_pictures};
use endlab_frames::{Judgement, Score};
use endlab_query::Counterexample;
use endlab_report::{
    Document, Element, Picture, Sheet, Span, add_pictures, position_picture, zone_picture,
};
use endlab_table::{Outcome, Result, share_in_words, with_commas};

use super::boards::{any_as_clause, as_clause, capitalised, result_in};
use crate::datasets::Results;
use crate::measures::position::Position;
use crate::measures::rule::{ScoredRule, StudyRule};

/// A list of more words is told in the appendix.
const MOST_WORDS_OF_A_SHORT_LIST: usize = 400;

fn share(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), share_in_words)
}

/// How a rule fares, in all positions and in games.
pub fn record(scored: &ScoredRule) -> String {
    let score = scored.score();
    let noun = if scored.rule.asked.is_about_moves() {
        "moves"
    } else {
        "positions"
    };
    let [rows, fires, wrong] = [score.rows, score.fires, score.wrong].map(with_commas);
    let predicts = &scored.answer.predicts;
    let says = any_as_clause(predicts);

    let mut text = match (predicts.as_slice(), score.wrong) {
        ([], _) if score.accuracy == Some(100.0) => format!("It is right in all {rows} {noun}."),
        ([], _) => format!(
            "It is right in {} of the {rows} {noun}, and wrong in {wrong}.",
            share(score.accuracy)
        ),
        _ if score.fires == 0 => format!("It applies in none of the {rows} {noun}."),
        (_, 0) => {
            format!("It says that {says} in {fires} of the {rows} {noun}, and is never wrong.")
        }
        _ => {
            format!("It says that {says} in {fires} of the {rows} {noun}, and is wrong in {wrong}.")
        }
    };
    if !predicts.is_empty() && score.fires > 0 && score.coverage.is_some() {
        let found = share(score.coverage);
        text += &format!(" It finds {found} of those where it should say so.");
    }

    let weighted = scored.answer.weighted.as_ref();
    if let Some(in_games) = weighted.filter(|it| it.score.rows > 0) {
        text += &in_games_record(&in_games.score, predicts);
    }
    text
}

fn in_games_record(score: &Score, predicts: &[Outcome]) -> String {
    let [positions, fires, wrong] = [score.rows, score.fires, score.wrong].map(with_commas);
    let record = match predicts {
        [] => format!("is right in {}", share(score.accuracy)),
        _ => format!("applies in {fires} and is wrong in {wrong}"),
    };
    format!(" Of the {positions} times that games reached such a position, it {record}.")
}

/// Some rules side by side, each under the title that comes with it.
pub fn comparison(rules: Vec<(Span, &ScoredRule)>) -> Sheet {
    let line = |(title, scored): (Span, &ScoredRule)| {
        let score = scored.score();
        let (says, finds) = match scored.answer.predicts.as_slice() {
            [] => ("The result".to_owned(), score.accuracy),
            predicts => (
                Vec::from_iter(predicts.iter().map(|it| it.in_words())).join(" or "),
                score.coverage,
            ),
        };
        let [rows, fires, wrong] = [score.rows, score.fires, score.wrong].map(Span::count);
        let finds = Span::share(finds);
        [title, Span::Text(says), rows, fires, wrong, finds]
    };
    let header = [
        "Rule",
        "Predicts",
        "Positions",
        "Applies in",
        "Wrong in",
        "Finds",
    ];
    Sheet::of_spans(header, rules.into_iter().map(line))
}

pub fn counterexamples(results: &Results, scored: &ScoredRule) -> Result<Vec<Picture>> {
    let shown = match scored.pinned.is_empty() {
        true => &scored.answer.counterexamples,
        false => &scored.pinned,
    };
    let tables = results.datasets[scored.rule.rows.dataset].tables();

    let picture = |example: &Counterexample| {
        let truth = match &example.after {
            Some(name) => format!("{} after {name}", as_clause(example.outcome)),
            None => result_in(tables, &example.diagram, example.outcome)?,
        };
        let verdict = match (example.judgement, example.verdict.as_outcome()) {
            (Judgement::Missed, _) => "is silent".to_owned(),
            (_, Some(said)) => format!("says that {}", as_clause(said)),
            (_, None) => format!("says that {}", any_as_clause(&scored.answer.predicts)),
        };
        let remark = format!("The rule {verdict}, but {truth}");
        Ok(position_picture(&example.diagram, &remark, &[]))
    };
    shown.iter().map(picture).collect()
}

pub fn is_short(list: &AskedList) -> bool {
    let rules = list.words.rules.iter();
    let words = rules.flat_map(|rule| rule.split_whitespace());
    words.count() <= MOST_WORDS_OF_A_SHORT_LIST
}

/// A rule's description says which rows it is for. If it has none, its filter must.
fn heading_of_list(results: &Results, rule: &StudyRule) -> String {
    if !rule.spec.description.trim().is_empty() {
        return HOW_TO_READ_A_LIST.to_owned();
    }

    let query = results.datasets[rule.rows.dataset].query();
    let is_mirrored = rule.spec.search.as_ref().is_some_and(|it| it.whole_board);
    Domain::of(query, rule.rows.condition.as_ref()).heading(is_mirrored)
}

/// A list's rules with their shares, its terms, and a position for each rule.
pub fn write_list(
    page: &mut Document,
    results: &Results,
    rule: &StudyRule,
    list: &AskedList,
    anchor: &str,
) -> Result<()> {
    let each = list.rules(results.counted(rule.rows.dataset));
    let tables = results.datasets[rule.rows.dataset].tables();
    let number_of = |place: usize| (place + 1 < each.len()).then_some(place + 1);

    page.prose(&heading_of_list(results, rule));
    let lines = each.iter().enumerate().map(|(place, it)| {
        let number = number_of(place).map_or(String::new(), |number| number.to_string());
        [
            Span::Text(number),
            Span::Text(it.words.replace('`', "")),
            Span::share(Some(it.share)),
            Span::count(it.wrong),
        ]
    });
    let header = ["No.", "Rule", "Decides", "Wrong in"];
    page.sheet(Sheet::of_spans(header, lines));
    let terms = list.words.terms.iter().map(|term| Span::prose(term));
    page.push(Element::List(terms.collect()));

    let zones = list.words.terms.iter().flat_map(|term| zone_pictures(term));
    let zones = Vec::from_iter(zones.map(|it| zone_picture(&it.title, &it.diagram, &it.squares)));
    if !zones.is_empty() {
        add_pictures(page, &format!("{anchor}-zone"), zones);
    }

    let mut pictures = Vec::new();
    for (number, it) in (1..each.len()).zip(&each) {
        let Some(diagram) = &it.diagram else { continue };

        let mut remark = format!("Rule {number} decides");
        if let Some(position) = Position::among(tables, diagram)
            && let Some(outcome) = position.outcome()?
        {
            remark += &format!(". {}", capitalised(position.result(Some(outcome))?));
        }
        pictures.push(position_picture(diagram, &remark, &[]));
    }
    add_pictures(page, &format!("{anchor}-list"), pictures);
    Ok(())
}
