//! Searching for rules.

use endlab_discover::{Discovery, RuleOfList, Search, zone_pictures};
use endlab_query::{Query, Selection};
use endlab_report::{Document, Language, position_picture, zone_picture};
use endlab_table::{Result, unsettled_in_words, with_commas};

use crate::answer::Answer;
use crate::lab::Lab;
use crate::score_document::score_sheet;

impl Lab {
    /// Searches for a short list of rules, and scores it on all the rows.
    ///
    /// ```
    /// use endlab::{Lab, Search};
    ///
    /// let lab = Lab::default();
    /// let search = Search { budget: Some(1), ..Search::default() };
    ///
    /// let found = lab.discover(&lab.select("king-race:4x4")?, &search)?;
    /// assert_eq!(found.score.wrong, 0);
    /// # Ok::<(), endlab::Error>(())
    /// ```
    pub fn discover(&self, selection: &Selection, search: &Search) -> Result<Discovery> {
        let query = Query::new(selection)?;
        let found = endlab_discover::discover(query, &selection.features, search, self.monitor())?;

        if found.falls_short {
            let [budget, filter, max_rules] =
                ["budget", "where", "max-rules"].map(|name| self.wording.option(name));
            self.monitor().warn(&format!(
                "no exact list was found, and this one is wrong in {} rows; \
                 try a larger {budget}, a narrower {filter}, or {max_rules}",
                with_commas(found.score.wrong)
            ));
        }
        Ok(found)
    }
}

/// The list in words and in SQL, with its score.
impl Answer for Discovery {
    fn document(&self) -> Result<Document> {
        let mut page = Document::default();
        add_in_words(&mut page, self);
        page.code(Language::Sql, &self.sql);
        page.paragraph(format!("{}\n{}", self.domain, self.headline));

        let before = self.before.map(|score| ("before", score));
        let scores = before.into_iter().chain([("found", self.score)]);
        page.sheet(score_sheet("", scores));
        if let Some(sentence) = self.unsettled.and_then(unsettled_in_words) {
            page.paragraph(sentence);
        }
        Ok(page)
    }
}

/// Adds each rule with its share and a board, and then the terms.
fn add_in_words(page: &mut Document, found: &Discovery) {
    let Some((otherwise, rules)) = found.each_rule.split_last() else {
        return page.paragraph(&found.english);
    };

    page.paragraph(found.domain.heading(found.mirrored));
    for (number, rule) in (1..).zip(rules) {
        add_rule(page, &format!("{number}. "), rule);
    }
    add_rule(page, "", otherwise);

    if !found.terms.is_empty() {
        page.paragraph(format!("Terms:\n- {}", found.terms.join("\n- ")));
    }
    for term in &found.terms {
        let zones = zone_pictures(term).into_iter();
        page.gallery(zones.map(|it| zone_picture(&it.title, &it.diagram, &it.squares)));
    }
}

fn add_rule(page: &mut Document, number: &str, rule: &RuleOfList) {
    page.paragraph(format!("{number}{}", rule.words));
    match &rule.diagram {
        Some(diagram) => page.gallery([position_picture(diagram, &rule.record(), &[])]),
        None => page.paragraph(rule.record() + "."),
    }
}
