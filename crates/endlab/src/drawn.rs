//! Answers as a notebook shows them: boards, maps and matrices.

use endlab_discover::{Discovery, RuleOfList};
use endlab_frames::{MatrixCell, Score, pivot};
use endlab_query::{Breakdown, RuleScore};
use endlab_report::{
    Document, Element, HeadingLevel, Language, Picture, PictureKind, Sheet, Span, html_fragment,
    position_picture, titled_picture,
};
use endlab_table::{AssessedMove, Outcome, Result, Scalar, with_commas};

use crate::{Found, FoundPosition, Ink, Mapped, Probe, Proved, Scored};

/// A longer list would only slow the notebook down.
const MOST_BOARDS: usize = 24;

/// An answer that has a picture.
pub trait Drawn {
    /// What it shows.
    fn page(&self) -> Result<Document>;

    /// That as HTML, to go within a page.
    fn html(&self) -> Result<String> {
        Ok(html_fragment(&self.page()?))
    }
}

impl Drawn for Scored {
    fn page(&self) -> Result<Document> {
        let rows = self.rules.first().map_or(0, |rule| rule.rows);
        let mut page = Document::new(format!("{}: {} rows", self.table, with_commas(rows)));

        for rule in &self.rules {
            if self.rules.len() > 1 {
                page.heading(HeadingLevel::Subsection, &rule.name);
            }
            add_rule(&mut page, rule)?;
        }
        Ok(page)
    }
}

fn add_rule(page: &mut Document, rule: &RuleScore) -> Result<()> {
    let mut definition = vec![Span::Code(rule.sql.clone())];
    if !rule.predicts.is_empty() {
        let outcomes = Outcome::any_of(&rule.predicts);
        definition.push(Span::Text(format!(" predicts {outcomes}")));
    }
    page.push(Element::Paragraph(definition));

    page.sheet(matrix_sheet(&rule.matrix)?);
    if let Some(score) = rule.score {
        let in_games = rule.weighted.as_ref().map(|it| ("In games", it.score));
        page.sheet(score_sheet(
            "",
            [("All", score)].into_iter().chain(in_games),
        ));
    }
    for Breakdown { by, groups, .. } in &rule.breakdowns {
        let scored = groups.iter().filter_map(|it| Some((&*it.label, it.score?)));
        page.sheet(score_sheet(by, scored));
    }

    let examples = rule.counterexamples.iter();
    add_boards(
        page,
        examples.map(|it| position_picture(&it.diagram, &it.in_words(), &[])),
    );
    Ok(())
}

fn matrix_sheet(matrix: &[MatrixCell]) -> Result<Sheet> {
    let table = pivot(&[matrix])?;
    let outcomes = table.outcomes.iter().map(|outcome| outcome.in_words());

    let rows = table.lines.iter().map(|line| {
        let mut row = vec![Scalar::Text(line.verdict_in_words())];
        row.extend(line.rows.iter().map(|&rows| Scalar::Int(rows as i64)));
        row
    });
    Ok(Sheet::of_values(
        ["The rule"].into_iter().chain(outcomes),
        rows,
        None,
    ))
}

fn score_sheet<'a>(title: &str, lines: impl Iterator<Item = (&'a str, Score)>) -> Sheet {
    let header = [title, "Rows"].into_iter().chain(Score::HEADS);
    let row = |(label, score): (&str, Score)| {
        [vec![Scalar::Text(label.to_owned())], score.values()].concat()
    };
    Sheet::of_values(header, lines.map(row), None)
}

fn add_boards(page: &mut Document, boards: impl Iterator<Item = Picture>) {
    page.push(Element::Pictures(boards.take(MOST_BOARDS).collect()));
}

impl Drawn for Probe {
    fn page(&self) -> Result<Document> {
        let outcome = &self.analysis.assessment.verdict().in_words();
        let mut page = Document::new(outcome);

        let board = position_picture(&self.diagram, outcome, &self.analysis.line);
        page.push(Element::Pictures(vec![board]));

        let plies = |depth: Option<u32>| {
            depth.map_or(Span::Value(Scalar::Null), |it| Span::count(it.into()))
        };
        let row = |AssessedMove { san, after, .. }: &AssessedMove| {
            let outcome = Span::text(after.outcome.in_words());
            [Span::text(san), outcome, plies(after.dtm), plies(after.dtz)]
        };
        let header = ["Move", "Then", "dtm", "dtz"];
        page.sheet(Sheet::of_spans(header, self.analysis.moves.iter().map(row)));
        Ok(page)
    }
}

impl Drawn for Found {
    fn page(&self) -> Result<Document> {
        let drawn = self.listed.min(MOST_BOARDS as u64);
        let all = with_commas(self.rows.unwrap_or(self.listed));
        let mut page = Document::new(format!("{drawn} of {all} rows"));

        let board = |it: FoundPosition| position_picture(&it.diagram, &it.in_words(), &[]);
        add_boards(&mut page, self.positions().map(board));
        Ok(page)
    }
}

impl Drawn for Mapped {
    fn page(&self) -> Result<Document> {
        let mut page = Document::new(self.title());

        let svg = self.svg(Ink::Colour);
        let map = titled_picture(PictureKind::Diagram, svg, &self.0.position.text, "");
        page.push(Element::Pictures(vec![map]));
        Ok(page)
    }
}

impl Drawn for Proved {
    fn page(&self) -> Result<Document> {
        let mut page = Document::new(format!("{}, {}", self.table, self.finding));

        let steps = self.steps.iter().map(|step| {
            let sql = Span::Code(step.sql.clone());
            [Span::text(&step.name), sql, Span::count(step.positions)]
        });
        page.sheet(Sheet::of_spans(
            ["Step", "A move fits if", "Positions"],
            steps,
        ));

        let failures = self.counterexamples.iter().map(|failure| {
            let reason = format!("It fails: {}", failure.reason.in_words());
            position_picture(&failure.played.diagram, &reason, &failure.played.moves)
        });
        let game = self
            .game
            .iter()
            .map(|game| position_picture(&game.diagram, "A game under the strategy", &game.moves));
        add_boards(&mut page, failures.chain(game));
        Ok(page)
    }
}

impl Drawn for Discovery {
    fn page(&self) -> Result<Document> {
        let mut page = Document::new(format!("{}: {}", self.table, self.headline));

        page.code(Language::Text, &self.english);
        let board = |(number, rule): (usize, &RuleOfList)| {
            let remark = format!("Rule {number}. {}", rule.record());
            Some(position_picture(rule.diagram.as_ref()?, &remark, &[]))
        };
        add_boards(
            &mut page,
            (1..=self.rules).zip(&self.each_rule).filter_map(board),
        );
        page.sheet(matrix_sheet(&self.matrix)?);

        let before = self.before.map(|score| ("Before", score));
        page.sheet(score_sheet(
            "",
            before.into_iter().chain([("Found", self.score)]),
        ));
        page.push(Element::Queries(vec![self.sql.clone()]));
        Ok(page)
    }
}
