//! Sifting tens of thousands of forms, 64 rows to a vector.

use bytemuck::{cast, cast_slice_mut};
use endlab_simd::{Lanes, Simd, Vector};

use crate::list::{Form, Signed};

/// For each term and then its negative, a byte for each of some rows. Sums of them may wrap on a huge board, which
/// can only cost a candidate: every condition is weighed exactly before it is used.
pub struct Block {
    pub vectors: Vec<Lanes>,
}

impl Block {
    /// `value` gives a term of one of the 64 rows.
    #[inline(always)]
    pub fn new<R>(terms: usize, row: impl Fn(usize) -> R, value: impl Fn(&R, usize) -> i8) -> Self {
        let mut vectors = vec![Lanes::default(); 2 * terms];
        let bytes: &mut [[i8; 64]] = cast_slice_mut(&mut vectors);
        for place in 0..64 {
            let row = row(place);
            bytes
                .chunks_exact_mut(2)
                .enumerate()
                .for_each(|(term, both)| both[0][place] = value(&row, term));
        }
        bytes
            .chunks_exact_mut(2)
            .for_each(|both| both[1] = both[0].map(i8::wrapping_neg));
        Self { vectors }
    }

    #[inline(always)]
    fn sum<V: Vector>(&self, Form([a, b, c]): Form) -> V {
        let [a, b, c] = [
            &self.vectors[usize::from(a)],
            &self.vectors[usize::from(b)],
            &self.vectors[usize::from(c)],
        ];
        V::load(a).add_bytes(V::load(b)).add_bytes(V::load(c))
    }
}

/// The forms that tell apart the two rows of every pair. `differences` has the terms of one less those of the other.
/// Each form is two terms, taken in the order of `firsts`, and one of `thirds`; each third gives at most `limit`.
#[inline(always)]
pub fn telling_forms<V: Vector>(
    _: Simd<V>,
    differences: &[Block; 2],
    firsts: &[usize],
    thirds: &[Signed],
    limit: usize,
) -> Vec<Form> {
    let (mut forms, vectors) = (Vec::new(), &differences[0].vectors);
    for &third in thirds {
        let enough = forms.len() + limit;
        for &first in firsts
            .iter()
            .filter(|&&first| third == 0 || first != usize::from(third / 2))
        {
            let two = V::load(&vectors[2 * first]).add_bytes(V::load(&vectors[usize::from(third)]));
            for (second, vector) in vectors.iter().enumerate().skip(2 * first + 2) {
                let sum = two.add_bytes(V::load(vector));
                // Only short forms are tested for equality. The others must put all pairs in one order.
                if sum.zero_bytes() != 0 || third != 0 && sum.negative_bytes().wrapping_add(1) > 1 {
                    continue;
                }
                let form = Form([2 * first as Signed, second as Signed, third]);
                let more = differences[1].sum::<V>(form);
                let is_alike = third == 0 || more.negative_bytes() == sum.negative_bytes();
                if more.zero_bytes() == 0 && is_alike && second / 2 != usize::from(third / 2) {
                    forms.push(form);
                }
            }
            if forms.len() >= enough {
                break;
            }
        }
    }
    forms
}

/// Rows that a condition must not let down, and a sample of those that it should put right.
pub struct Trial {
    /// Of the rows that want it true, then of those that want it false.
    pub anchors: [Vec<Block>; 2],
    pub wrong: Block,
    /// Which of the wrong rows want it true.
    pub want_true: u64,
}

#[inline(always)]
fn span<V: Vector>(blocks: &[Block], form: Form) -> (i8, i8) {
    let (mut least, mut most) = ([i8::MAX; 64], [i8::MIN; 64]);
    for block in blocks {
        let sums: [i8; 64] = cast(block.sum::<V>(form).lanes());
        for row in 0..64 {
            (least[row], most[row]) = (least[row].min(sums[row]), most[row].max(sums[row]));
        }
    }
    (
        least.into_iter().fold(i8::MAX, i8::min),
        most.into_iter().fold(i8::MIN, i8::max),
    )
}

#[inline(always)]
fn less_by<V: Vector>(sums: V, bound: i8) -> V {
    sums.add_bytes(V::splat(u64::from_ne_bytes(
        [bound.wrapping_neg() as u8; 8],
    )))
}

#[inline(always)]
fn meets<V: Vector>(blocks: &[Block], form: Form, value: i8) -> bool {
    let mut equal = 0;
    for block in blocks {
        equal |= less_by(block.sum::<V>(form), value).zero_bytes();
    }
    equal != 0
}

/// For each form that can keep the anchors apart, how many of the 64 wrong rows it can put right meanwhile.
#[inline(always)]
pub fn promise<V: Vector>(_: Simd<V>, trial: &Trial, forms: &[Form]) -> Vec<(Form, u32)> {
    let mut promising = Vec::new();
    for &form in forms {
        let (of_true, of_false) = (
            span::<V>(&trial.anchors[0], form),
            span::<V>(&trial.anchors[1], form),
        );
        let (sums, mut best) = (trial.wrong.sum::<V>(form), None);
        // Each side is tried as the lower one, and as the one that has a single value.
        for (own, other, others, wants) in [
            (of_true, of_false, &trial.anchors[1], trial.want_true),
            (of_false, of_true, &trial.anchors[0], !trial.want_true),
        ] {
            if own.1 < other.0 {
                for bound in [own.1 + 1, other.0] {
                    best = best.max(Some(
                        (less_by(sums, bound).negative_bytes() ^ wants).count_zeros(),
                    ));
                }
            }
            if own.0 == own.1 && form.0[2] == 0 && !meets::<V>(others, form, own.0) {
                best = best.max(Some(
                    (less_by(sums, own.0).zero_bytes() ^ wants).count_zeros(),
                ));
            }
        }
        promising.extend(best.map(|mended| (form, mended)));
    }
    promising
}
