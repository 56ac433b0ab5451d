//! Ordered lists of rules.

use bytemuck::cast;
use endlab_simd::{Isa, Simd, Vector, dispatch};

use crate::bits::Bits;
use crate::term::Checked;

/// The most conditions in one rule.
pub const MAX_CONDITIONS: usize = 6;
/// A rule adds to a list's size as much as this many conditions, besides its own.
pub const RULE_SIZE: usize = 2;

/// What a row is, or what a rule calls it: an outcome's code, or whether a recogniser should fire.
pub type Class = u8;

/// A term with a sign: twice its index, plus one if it is subtracted.
pub type Signed = u16;

/// A sum of three terms, of which some may be the zero term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub [Signed; 3]);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    AtMost,
    AtLeast,
    Equal,
    Differs,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Condition {
    pub form: Form,
    pub test: Test,
    pub bound: i16,
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub class: Class,
}

/// The first rule whose conditions all hold decides.
#[derive(Clone, PartialEq)]
pub struct List {
    pub rules: Vec<Rule>,
    pub otherwise: Class,
}

impl Form {
    /// Each place's term and sign.
    #[inline(always)]
    pub fn parts(self) -> [(usize, i16); 3] {
        self.0
            .map(|signed| (usize::from(signed / 2), 1 - 2 * (signed % 2) as i16))
    }

    /// The terms that are not zero, with their signs.
    pub fn terms(self) -> impl Iterator<Item = (usize, i16)> {
        self.parts().into_iter().filter(|&(term, _)| term != 0)
    }

    /// The least and the most that it can be.
    pub fn range(self, terms: &[Checked]) -> (i16, i16) {
        self.terms().fold((0, 0), |(least, most), (term, sign)| {
            let (a, b) = terms[term].range;
            (
                least + (sign * a).min(sign * b),
                most + (sign * a).max(sign * b),
            )
        })
    }

    /// How many conditions a comparison of it counts as.
    pub fn conditions(self, terms: &[Checked]) -> usize {
        let hidden: usize = self.terms().map(|(term, _)| terms[term].term.hidden).sum();
        let is_lone_truth =
            self.terms().count() == 1 && self.terms().all(|(term, _)| terms[term].term.is_truth());
        if is_lone_truth {
            hidden.max(1)
        } else {
            hidden + 1
        }
    }

    /// How hard it is to take in. One count against another is natural, with or without a tempo; a sum of counts is not.
    pub fn obscurity(self, terms: &[Checked]) -> i64 {
        let (mut own, mut added, mut subtracted) = (0, 0, 0);
        for (term, sign) in self.terms() {
            let term = &terms[term].term;
            own += 1 + term.obscurity;
            *(if sign > 0 {
                &mut added
            } else {
                &mut subtracted
            }) += i64::from(!term.is_truth());
        }
        own + 4 * (added.max(subtracted) - 1).max(0)
    }
}

impl Condition {
    /// The rows where it holds. Each column is padded to a multiple of 64, and so is the result.
    pub fn truths(self, columns: &[Vec<i8>]) -> Bits {
        dispatch!(Isa::current(), truths(self, columns))
    }
}

#[inline(always)]
fn truths<V: Vector>(
    _: Simd<V>,
    Condition { form, test, bound }: Condition,
    columns: &[Vec<i8>],
) -> Bits {
    let [(a, a_sign), (b, b_sign), (c, c_sign)] = form.parts();
    let [a, b, c] = [a, b, c].map(|term| columns[term].as_chunks::<64>().0);
    let (least, most) = match test {
        Test::AtMost => (i16::MIN, bound),
        Test::AtLeast => (bound, i16::MAX),
        Test::Equal | Test::Differs => (bound, bound),
    };
    let mut words = vec![0; a.len()];
    for (word, ((a, b), c)) in words.iter_mut().zip(a.iter().zip(b).zip(c)) {
        let mut within = [0i8; 64];
        for row in 0..64 {
            let sum = a_sign * i16::from(a[row])
                + b_sign * i16::from(b[row])
                + c_sign * i16::from(c[row]);
            within[row] = -i8::from((least <= sum) & (sum <= most));
        }
        *word = V::load(&cast(within)).negative_bytes()
            ^ if test == Test::Differs { u64::MAX } else { 0 };
    }
    Bits(words)
}

impl Rule {
    pub fn condition_count(&self, terms: &[Checked]) -> usize {
        self.conditions
            .iter()
            .map(|condition| condition.form.conditions(terms))
            .sum()
    }

    pub fn size(&self, terms: &[Checked]) -> usize {
        RULE_SIZE + self.condition_count(terms)
    }
}

impl List {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.rules.iter().flat_map(|rule| &rule.conditions)
    }

    /// The terms that it uses, in their order.
    pub fn terms(&self) -> Vec<usize> {
        let terms = self
            .conditions()
            .flat_map(|condition| condition.form.terms())
            .map(|(term, _)| term);
        terms
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn size(&self, terms: &[Checked]) -> usize {
        self.rules.iter().map(|rule| rule.size(terms)).sum()
    }

    pub fn obscurity(&self, terms: &[Checked]) -> i64 {
        self.conditions()
            .map(|condition| condition.form.obscurity(terms))
            .sum()
    }
}
