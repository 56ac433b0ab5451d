//! The rows that a search learns from: some drawn at random, then the counterexamples that it has met.

use crate::bits::Bits;
use crate::goal::CLASSES;
use crate::list::Class;
use crate::term::Checked;

/// A row's terms, and its class.
#[derive(Clone)]
pub struct Row {
    pub terms: Vec<i8>,
    pub class: Class,
}

#[derive(Clone)]
pub struct Sample {
    /// Each term's values, padded to a multiple of 64 rows.
    pub columns: Vec<Vec<i8>>,
    pub rows: Vec<Row>,
    pub all: Bits,
    pub of_class: [Bits; CLASSES],
    /// So many rows at the start were drawn at random, and so tell how good a list is.
    pub drawn: usize,
}

impl Sample {
    pub fn new(terms: usize, drawn: Vec<Row>) -> Self {
        let (rows, all, of_class) = Default::default();
        let mut sample = Self {
            columns: vec![Vec::new(); terms],
            rows,
            all,
            of_class,
            drawn: drawn.len(),
        };
        sample.add(drawn);
        sample
    }

    pub fn add(&mut self, rows: Vec<Row>) {
        let (before, after) = (self.rows.len(), self.rows.len() + rows.len());
        for (term, column) in self.columns.iter_mut().enumerate() {
            column.truncate(before);
            column.extend(rows.iter().map(|row| row.terms[term]));
            column.resize(after.next_multiple_of(64), 0);
        }
        self.rows.extend(rows);
        self.all = Bits::full(after);
        self.of_class = std::array::from_fn(|class| {
            Bits::of(self.rows.iter().map(|row| usize::from(row.class) == class))
        });
    }

    pub fn commonest_class(&self) -> Class {
        (0..CLASSES)
            .max_by_key(|&class| self.of_class[class].count())
            .unwrap_or(0) as Class
    }

    /// The terms that say something new here: those that are not, but for a constant and a sign, an earlier one.
    /// A user's feature stays even if it is constant here, since it may be meant for a rare case.
    pub fn telling_terms(&self, terms: &[Checked]) -> Vec<usize> {
        let mut shapes = rustc_hash::FxHashSet::default();
        let is_new = |&term: &usize| {
            let steps = || {
                self.rows
                    .iter()
                    .map(|row| i16::from(row.terms[term]) - i16::from(self.rows[0].terms[term]))
            };
            let sign = steps().find(|&step| step != 0).map_or(0, i16::signum);
            shapes.insert(steps().map(|step| step * sign).collect::<Vec<_>>())
                || sign == 0 && terms[term].term.feature.is_some()
        };
        (0..self.columns.len()).filter(is_new).collect()
    }
}
