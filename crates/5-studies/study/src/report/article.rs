//! The page that a player would read: the finding, one picture, and the chapters.

use endlab_report::HeadingLevel::Section;
use endlab_report::{
    Document, Element, Picture, PictureKind, Sheet, Span, add_pictures, position_picture,
};
use endlab_store::{DatasetEntry, ExplorerEntry, QuestionEntry};
use endlab_table::{Result, with_commas};

use super::boards::{Position, capitalised};
use super::findings::Findings;
use super::links::Links;
use super::parts::Parts;
use super::{origin, rule_story, scope};
use crate::datasets::StudyDataset;
use crate::measures::claim::ClaimVerdict;
use crate::measures::rule::StudyRule;
use crate::pipeline::spec::one_line;
use crate::pipeline::story::{Chapter, PartId};

/// What comes before the first chapter.
pub struct Opening {
    pub finding: String,
    /// What is left of the summary.
    summary: String,
    pub question: Option<Question>,
}

pub struct Question {
    pub entry: QuestionEntry,
    picture: Picture,
}

impl Opening {
    /// The opening of a study's article. If the pipeline states no finding, the summary's first
    /// sentence serves, and with no summary the figures make one.
    pub fn of(findings: &Findings) -> Result<Self> {
        let spec = &findings.results.pipeline.spec;
        let summary = spec.summary.trim();

        let (finding, summary) = match &spec.finding {
            Some(finding) => (one_line(finding), summary),
            None if summary.is_empty() => (finding_from_figures(findings), ""),
            None => {
                let (first, rest) = summary.split_at(end_of_first_sentence(summary));
                (one_line(first), rest)
            }
        };
        Ok(Self {
            finding,
            summary: summary.to_owned(),
            question: question_of(findings)?,
        })
    }
}

fn end_of_first_sentence(text: &str) -> usize {
    let starts_sentence = |rest: &str| {
        rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with(char::is_uppercase)
    };
    let mut stops = text
        .match_indices(['.', '?', '!'])
        .map(|(place, _)| place + 1);
    let end = stops.find(|&end| starts_sentence(&text[end..]));

    let paragraph_end = text.find("\n\n").unwrap_or(text.len());
    end.map_or(paragraph_end, |end| end.min(paragraph_end))
}

/// The index repeats a finding, so one that is made of figures says which rows they are of.
fn finding_from_figures(findings: &Findings) -> String {
    let results = findings.results;
    let scope = match (
        &findings.strategies[..],
        &findings.rules[..],
        &findings.claims[..],
    ) {
        ([proved, ..], _, _) => scope::of_starts(results, proved),
        (_, [scored, ..], _) => scope::of_rows(results, &scored.rule.rows),
        (_, _, [only]) => scope::of_rows(results, &only.claim.rows),
        _ => return first_figures(findings),
    };
    format!("{} {}", first_figures(findings), scope::sentence(&scope))
}

fn first_figures(findings: &Findings) -> String {
    if let Some(proved) = findings.strategies.first() {
        let title = proved.strategy.spec.title();
        return format!(
            "The strategy “{title}” is {}.",
            proved.proof.total().in_words()
        );
    }
    if let Some(scored) = findings.rules.first() {
        let record = rule_story::record(scored);
        let first = &record[..end_of_first_sentence(&record)];
        return first.replacen(
            "It",
            &format!("The rule “{}”", one_line(scored.rule.spec.title())),
            1,
        );
    }

    let count = |verdict| {
        findings
            .claims
            .iter()
            .filter(|it| it.verdict == verdict)
            .count()
    };
    match findings.claims.as_slice() {
        [] => "This study writes its datasets, and makes no claim about them.".to_owned(),
        [only] => format!(
            "The claim “{}” {}.",
            only.claim.spec.title(),
            only.verdict.in_words()
        ),
        all => format!(
            "The verdicts on {} claims: {} true, {} true with exceptions, and {} false.",
            all.len(),
            count(ClaimVerdict::Holds),
            count(ClaimVerdict::HoldsWithExceptions),
            count(ClaimVerdict::Fails)
        ),
    }
}

fn question_of(findings: &Findings) -> Result<Option<Question>> {
    let spec = findings.results.pipeline.spec.question.as_ref();
    let Some((spec, asked)) = spec.zip(findings.sections.question.as_ref()) else {
        return Ok(None);
    };

    let found = asked.find(findings.results)?;
    let counted = findings.results.counted(found.dataset);
    let diagram = counted.diagram(found.example);
    let position = Position::of(counted, found.example);

    let mut picture = position_picture(&diagram, "", &[]);
    picture
        .caption
        .insert(0, vec![Span::Strong(one_line(&spec.text))]);
    let entry = QuestionEntry {
        text: one_line(&spec.text),
        answer: capitalised(position.result(found.outcome)?),
        position: diagram.text,
    };
    Ok(Some(Question { entry, picture }))
}

pub struct Article<'a> {
    pub findings: &'a Findings<'a>,
    pub links: &'a Links<'a>,
    pub parts: &'a Parts,
}

impl Article<'_> {
    pub fn page(
        &self,
        opening: &Opening,
        explorers: &[ExplorerEntry],
        datasets: &[DatasetEntry],
    ) -> Document {
        let mut page = Document::new(self.findings.title());
        page.push(Element::Lead(Span::prose(&opening.finding)));
        self.write_first_picture(&mut page, opening);
        let authors = self.findings.results.pipeline.authors();
        if !authors.is_empty() {
            let byline = format!("By {}", authors.join("; "));
            page.push(Element::Paragraph(vec![Span::Text(byline)]));
        }
        page.prose(&opening.summary);

        let explorers = explorers
            .iter()
            .map(|it| self.links.to_site(&it.title, &it.path));
        let appendix = self.links.to_appendix("All figures and queries", "");
        page.push(Element::Links(explorers.chain([appendix]).collect()));

        for chapter in &self.findings.sections.story.chapters {
            self.write_chapter(&mut page, chapter);
        }
        self.write_other_verdicts(&mut page);
        self.write_data(&mut page, datasets);
        page
    }

    /// The picture that the pipeline chooses, or else its question.
    fn write_first_picture(&self, page: &mut Document, opening: &Opening) {
        if let Some(id) = self.findings.sections.story.picture {
            page.elements
                .extend(self.parts.0[&id].story.elements.clone());
        } else if let Some(Question { entry, picture }) = &opening.question {
            add_pictures(page, "question", vec![picture.clone()]);
            let spans = vec![Span::Text(format!("{}.", entry.answer))];
            page.push(Element::Folded {
                label: "The answer",
                spans,
            });
        }
    }

    fn write_chapter(&self, page: &mut Document, chapter: &Chapter) {
        page.heading(Section, &chapter.title);
        page.prose(&chapter.text);

        let compared = chapter.compared.iter().filter_map(|id| match id {
            PartId::Rule(place) => Some((self.link_to(*id), &self.findings.rules[*place])),
            _ => None,
        });
        if !chapter.compared.is_empty() {
            page.sheet(rule_story::comparison(compared.clone()));
            self.write_scopes(page, compared.map(|(_, scored)| scored.rule));
        }

        for id in &chapter.shown {
            let part = &self.parts.0[id];
            if id.is_picture() {
                part.story
                    .pictures()
                    .for_each(|picture| add_beside_last(page, picture));
                continue;
            }

            page.push(part.heading());
            page.elements.extend(part.story.elements.clone());
            page.push(Element::Paragraph(vec![
                self.links.to_appendix("Figures and queries", &part.anchor),
            ]));
        }
    }

    /// The rows of some rules that stand side by side.
    fn write_scopes<'r>(
        &self,
        page: &mut Document,
        rules: impl Iterator<Item = &'r StudyRule<'r>>,
    ) {
        let scope_of = |rule: &StudyRule| scope::of_rows(self.findings.results, &rule.rows);
        let scopes: Vec<_> = rules
            .map(|rule| (one_line(rule.spec.title()), scope_of(rule)))
            .collect();

        if scopes.iter().all(|(_, scope)| *scope == scopes[0].1) {
            return page.prose(&scope::sentence(&scopes[0].1));
        }
        for sentence in scope::sentences(scopes.into_iter()) {
            page.prose(&sentence);
        }
    }

    fn link_to(&self, id: PartId) -> Span {
        let part = &self.parts.0[&id];
        self.links.to_appendix(&part.title, &part.anchor)
    }

    fn write_other_verdicts(&self, page: &mut Document) {
        let story = &self.findings.sections.story;
        let results = self.findings.results;
        let plain = |scope: String| Span::Text(capitalised(scope).replace('`', ""));
        let mut lines = Vec::new();

        for (place, judged) in self.findings.claims.iter().enumerate() {
            if !story.shows(PartId::Claim(place)) {
                let verdict = Span::Verdict(judged.verdict.in_words().to_owned());
                let anchor = &self.parts.0[&PartId::Claim(place)].anchor;
                let statement = judged.claim.statement().replace('`', "");
                let scope = plain(scope::of_rows(results, &judged.claim.rows));
                lines.push([self.links.to_appendix(&statement, anchor), verdict, scope]);
            }
        }
        for (place, proved) in self.findings.strategies.iter().enumerate() {
            if !story.shows(PartId::Strategy(place)) {
                let verdict = Span::Text(proved.proof.total().in_words());
                let scope = plain(scope::of_starts(results, proved));
                lines.push([self.link_to(PartId::Strategy(place)), verdict, scope]);
            }
        }

        if !lines.is_empty() {
            page.heading(Section, "What else was tested");
            page.sheet(Sheet::of_spans(
                ["In the appendix", "Verdict", "Tested on"],
                lines,
            ));
        }
    }

    fn write_data(&self, page: &mut Document, entries: &[DatasetEntry]) {
        let datasets = self.findings.results.datasets.iter().zip(entries);
        let item = |(dataset, entry): (&StudyDataset, &DatasetEntry)| {
            let name = dataset.name();
            let rows = with_commas(entry.rows);
            if dataset.spec.count_only {
                return vec![Span::Text(format!(
                    "{name}: {rows} rows, counted and not written."
                ))];
            }
            let size = Span::Text(format!(": {rows} rows. "));
            vec![self.links.to_files(name), size, self.links.to_card(name)]
        };

        page.heading(Section, "Check it yourself");
        page.push(Element::Paragraph(vec![
            Span::text("The "),
            self.links.to_appendix("appendix", ""),
            Span::text(" has the figures, and the queries that give them from these datasets:"),
        ]));
        page.push(Element::List(datasets.map(item).collect()));

        if !self.findings.is_variant() {
            page.prose("A result is that of best play with no fifty-move rule, unless the text says otherwise.");
        }
        origin::write(page, self.findings.results.datasets);
    }
}

/// Maps that follow each other stand side by side.
fn add_beside_last(page: &mut Document, picture: &Picture) {
    let is_map = |picture: &Picture| picture.kind == PictureKind::Diagram;

    match page.elements.last_mut() {
        Some(Element::Pictures(row)) if is_map(picture) && row.iter().all(is_map) => {
            row.push(picture.clone())
        }
        _ => page.push(Element::Pictures(vec![picture.clone()])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_sentence(text: &str) -> &str {
        &text[..end_of_first_sentence(text)]
    }

    #[test]
    fn a_sentence_ends_before_a_capital_or_with_its_paragraph() {
        assert_eq!(
            first_sentence("It wins 99.5% of them.\nThe rest draw."),
            "It wins 99.5% of them."
        );
        assert_eq!(
            first_sentence("Files a to d, e.g. b\n\nNext. More"),
            "Files a to d, e.g. b"
        );
        assert_eq!(first_sentence("No stop"), "No stop");
    }
}
