//! The part of a report that puts strategies to the proof.

use endlab_publish::identifier;
use endlab_query::variant_of;
use endlab_report::{Document, Element, Picture, Sheet, Span, add_pictures, position_picture};
use endlab_strategy::{Failure, Figures, Goal, Played};
use endlab_table::{Result, Scalar};

use super::boards::{any_of, playable};
use super::links::Links;
use super::part::Part;
use super::scope;
use super::score_sql::union_of;
use crate::measures::strategy::{ProvedStrategy, longest_in};
use crate::pipeline::spec::one_line;

const FAILURES_SHOWN: usize = 3;
/// The most tables that are listed. With more, only their total is given.
const MOST_TABLES_LISTED: usize = 12;

pub fn part(links: Links, number: usize, proved: &ProvedStrategy) -> Result<Part> {
    let spec = proved.strategy.spec;
    let mut part = Part::new(spec.title(), format!("strategy-{number}"));
    write_story(&mut part.story, links, proved)?;

    part.proof.sheet(figures_sheet(proved));
    part.proof.sheet(steps_sheet(proved));
    write_without_each(&mut part.proof, proved);
    write_sql(&mut part.proof, proved);
    Ok(part)
}

/// The name that a strategy's pictures and page are given.
pub fn name_of(proved: &ProvedStrategy) -> String {
    proved.strategy.spec.name.get_ref().to_lowercase()
}

fn write_story(page: &mut Document, links: Links, proved: &ProvedStrategy) -> Result<()> {
    let name = name_of(proved);
    let task = proved.strategy.prover.strategy.task();
    let verdict = proved.proof.total().in_words();
    let scope = scope::sentence(&scope::of_starts(proved));
    page.prose(&format!("{task}: {verdict}. {scope}"));
    page.prose(&proved.strategy.spec.description);

    page.prose("Play the first step that some move fits. If several fit it, any of them will do.");
    page.sheet(Sheet {
        query: None,
        ..steps_sheet(proved)
    });
    // An author explains a strategy's terms in its description, but a search cannot.
    if proved.strategy.spec.search.is_some() {
        page.push(Element::List(proved.terms()));
    }
    add_pictures(page, &format!("{name}-step"), step_pictures(proved));

    let mut games = Vec::new();
    let tables = proved.strategy.prover.relation().tables();
    if let Some(game) = &proved.proof.game {
        let remark = match proved.strategy.prover.strategy.goal {
            Goal::Win => "The longest game that the strategy allows from here",
            Goal::Hold => "The strategy holds",
        };
        games.push(playable(tables, &game.diagram, remark, &game.moves)?);
    }
    for Failure { played, reason } in proved.proof.failures(FAILURES_SHOWN) {
        let when = match played.moves[..] {
            [] => "here",
            _ => "after these moves",
        };
        let remark = format!("The strategy fails: {when}, {}", reason.in_words());
        games.push(playable(tables, &played.diagram, &remark, &played.moves)?);
    }
    add_pictures(page, &format!("{name}-game"), games);

    if proved.proof.sparring.is_some() {
        let link = links.to_site("Play against it", &links.sparring_path(&name));
        page.push(Element::Links(vec![link]));
    }
    Ok(())
}

fn figures_sheet(proved: &ProvedStrategy) -> Sheet {
    let columns = &proved.strategy.columns;
    let (is_proved, plies) = (&columns.proved, &columns.plies);
    let relation = proved.strategy.prover.relation();
    let dataset = identifier(proved.dataset.name());

    let mut lines = Vec::new();
    let mut selects = Vec::new();
    let mut add = |label: &str, figures: &Figures, filter: &str| {
        let label = Scalar::Text(label.to_owned());
        selects.push(format!(
            "SELECT {}, count({is_proved}), count(*) FILTER ({is_proved}), \
             max({plies}) FILTER ({is_proved}) FROM {dataset}{filter}",
            label.to_sql()
        ));

        let [positions, proved] = [figures.positions, figures.proved].map(count);
        lines.push(vec![label, positions, proved, longest_in(figures)]);
    };

    let tables = relation.tables();
    match relation
        .table_column()
        .filter(|_| tables.len() <= MOST_TABLES_LISTED)
    {
        Some(column) => {
            for (table, figures) in tables.iter().zip(&proved.proof.tables) {
                let variant = variant_of(&**table);
                add(&variant, figures, &format!(" WHERE {column} = '{variant}'"));
            }
        }
        None if tables.len() == 1 => add(&tables[0].name(), &proved.proof.total(), ""),
        None => add(&format!("All {}", tables.len()), &proved.proof.total(), ""),
    }

    let header = ["Table", "Positions", "Proved", "Longest, in plies"];
    Sheet::of_values(header, lines, Some(union_of(&selects)))
}

fn steps_sheet(proved: &ProvedStrategy) -> Sheet {
    let columns = &proved.strategy.columns;
    let (deciding, is_proved) = (&columns.step, &columns.proved);
    let steps = proved.strategy.spec.step.iter();

    let mut lines = Vec::new();
    let mut selects = Vec::new();
    for ((number, step), positions) in (1..).zip(steps).zip(proved.proof.total().steps) {
        let name = Scalar::Text(step.name.get_ref().clone());
        let words = Scalar::Text(one_line(&step.text));

        selects.push(format!(
            "SELECT {number}, {name}, {words}, count({is_proved}) FROM {} WHERE {deciding} = {name}",
            identifier(proved.dataset.name()),
            name = name.to_sql(),
            words = words.to_sql(),
        ));
        lines.push(vec![count(number), name, words, count(positions)]);
    }

    let header = ["No.", "Step", "The move", "Positions"];
    Sheet::of_values(header, lines, Some(union_of(&selects)))
}

fn step_pictures(proved: &ProvedStrategy) -> Vec<Picture> {
    let mut pictures = Vec::new();

    for (place, step) in proved.strategy.spec.step.iter().enumerate() {
        if let Some(Played { diagram, moves }) = proved.proof.example_of(place) {
            let name = step.name.get_ref();
            let remark = format!("Step {}, “{name}”: {}", place + 1, any_of(moves));
            pictures.push(position_picture(diagram, &remark, &[]));
        }
    }
    pictures
}

/// Writes how a strategy fares with each step left out. These proofs leave no columns, so no query
/// gives their figures.
fn write_without_each(page: &mut Document, proved: &ProvedStrategy) {
    if proved.without.is_empty() {
        return;
    }

    let mut lines = Vec::new();
    for (step, proof) in proved.strategy.spec.step.iter().zip(&proved.without) {
        let total = proof.total();
        let failure = proof.failures(1).pop();

        lines.push([
            Span::text(step.name.get_ref()),
            Span::count(total.proved),
            Span::Value(longest_in(&total)),
            failure.as_ref().map_or(Span::Value(Scalar::Null), |it| {
                Span::Code(it.played.diagram.text.clone())
            }),
            Span::Text(failure.map_or("Nothing".to_owned(), |it| it.in_words())),
        ]);
    }

    page.prose("With each step left out in turn:");
    let header = [
        "Left out",
        "Proved",
        "Longest, in plies",
        "From",
        "What goes wrong",
    ];
    page.sheet(Sheet::of_spans(header, lines));
}

fn write_sql(page: &mut Document, proved: &ProvedStrategy) {
    let strategy = &proved.strategy.prover.strategy;
    let code = |sql: &str| Span::Code(one_line(sql));

    if let Some(filter) = &strategy.filter {
        let spans = vec![
            Span::text("Play starts where "),
            code(filter.as_str()),
            Span::text("."),
        ];
        page.push(Element::Paragraph(spans));
    }

    let steps = strategy.steps.iter().map(|step| {
        let prefer = step.prefer.as_ref().map(|sql| code(sql.as_str()));
        let prefer = prefer.unwrap_or(Span::Value(Scalar::Null));
        let name = Span::text(step.name.as_str());
        [name, code(step.sql.as_str()), prefer]
    });
    let header = ["Step", "A move fits if", "Prefer the least"];
    page.sheet(Sheet::of_spans(header, steps));

    let features = strategy.features.iter().map(|it| {
        let meaning = Span::text(&it.meaning);
        [code(it.name.as_str()), meaning, code(it.sql.as_str())]
    });
    if !strategy.features.is_empty() {
        page.sheet(Sheet::of_spans(["Feature", "Meaning", "SQL"], features));
    }
}

fn count(count: u64) -> Scalar {
    Scalar::Int(count as i64)
}
