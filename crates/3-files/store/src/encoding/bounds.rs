//! The least and the greatest value of a column chunk, by which readers skip row groups.
//!
//! A chunk that has only NULLs has no bounds, so they come as an `Option`.

use arrow_buffer::BooleanBuffer;
use endlab_simd::vectorise;
use parquet::data_type::ByteArray;
use parquet::file::statistics::{Statistics, ValueStatistics};

use crate::encoding::plain::texts_in;

/// The least and the greatest value of a column chunk. Both occur in the chunk, so readers are told
/// that they are exact.
#[derive(Clone, Copy)]
pub struct Bounds<T> {
    pub least: T,
    pub greatest: T,
}

impl<T: Copy> Bounds<T> {
    /// The bounds of one value.
    pub fn at(value: T) -> Self {
        Self {
            least: value,
            greatest: value,
        }
    }

    pub fn of(values: &[T]) -> Option<Self>
    where
        T: Ord,
    {
        Some(Self {
            least: values.iter().copied().min()?,
            greatest: values.iter().copied().max()?,
        })
    }

    pub fn map<U>(self, change: impl Fn(T) -> U) -> Bounds<U> {
        Bounds {
            least: change(self.least),
            greatest: change(self.greatest),
        }
    }
}

/// What the footer says of a chunk with these bounds and so many NULLs.
pub fn statistics<T>(bounds: Option<Bounds<T>>, nulls: u64) -> ValueStatistics<T> {
    let (least, greatest) = bounds.map(|bounds| (bounds.least, bounds.greatest)).unzip();
    let distinct_values = None;
    let is_deprecated_form = false;

    ValueStatistics::new(
        least,
        greatest,
        distinct_values,
        Some(nulls),
        is_deprecated_form,
    )
}

/// The statistics of a column chunk of texts.
pub fn text_statistics(bounds: Option<Bounds<&[u8]>>, nulls: u64) -> Statistics {
    let owned = bounds.map(|bounds| bounds.map(|text| ByteArray::from(text.to_vec())));
    statistics(owned, nulls).into()
}

/// The statistics of a column chunk of reals. Readers disagree on where NaN sorts, so it leaves no bounds.
pub fn real_statistics(reals: &[f64], nulls: u64) -> Statistics {
    let nans = reals.iter().filter(|real| real.is_nan()).count();
    let least = reals.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = reals.iter().copied().fold(f64::NEG_INFINITY, f64::max);

    // Parquet asks that a bound of zero take in both zeros.
    let bounds = Bounds {
        least: if least == 0.0 { -0.0 } else { least },
        greatest: if greatest == 0.0 { 0.0 } else { greatest },
    };
    let are_known = !reals.is_empty() && nans == 0;

    statistics(are_known.then_some(bounds), nulls)
        .with_nan_count(Some(nans as u64))
        .into()
}

/// False comes before true.
pub fn of_bits(bits: &BooleanBuffer) -> Option<Bounds<bool>> {
    if bits.is_empty() {
        return None;
    }

    let set = bits.count_set_bits();
    Some(Bounds {
        least: set == bits.len(),
        greatest: set > 0,
    })
}

/// As [`Bounds::of`], in one vectorised pass, since most columns are indices.
pub fn of_indices(indices: &[u8]) -> Option<Bounds<u8>> {
    if indices.is_empty() {
        return None;
    }

    Some(vectorise(
        #[inline(always)]
        || {
            let mut least = u8::MAX;
            let mut greatest = 0;
            for &index in indices {
                least = least.min(index);
                greatest = greatest.max(index);
            }
            Bounds { least, greatest }
        },
    ))
}

/// The bounds of the labels that `indices` stand for, given the bounds of the indices.
pub fn of_labels<'a>(
    labels: &'a [String],
    indices: &[u8],
    used: Bounds<u8>,
) -> Option<Bounds<&'a [u8]>> {
    let text = |index: u8| labels[usize::from(index)].as_bytes();
    let occurs =
        |index: &u8| *index == used.least || *index == used.greatest || indices.contains(index);

    // Labels are not numbered in the order of their texts.
    let mut by_text: Vec<_> = (used.least..=used.greatest).collect();
    by_text.sort_by_key(|&index| text(index));

    let least = by_text.iter().copied().find(occurs)?;
    let greatest = by_text.iter().copied().rfind(occurs)?;
    Some(Bounds { least, greatest }.map(text))
}

/// The bounds of texts in the plain encoding.
pub fn of_texts(plain: &[u8]) -> Option<Bounds<&[u8]>> {
    let mut texts = texts_in(plain);
    let mut bounds = Bounds::at(texts.next()?);

    for text in texts {
        if is_before(text, bounds.least) {
            bounds.least = text;
        } else if is_before(bounds.greatest, text) {
            bounds.greatest = text;
        }
    }

    Some(bounds)
}

/// `first < second`. Eight bytes nearly always decide, in one comparison of numbers.
#[inline]
fn is_before(first: &[u8], second: &[u8]) -> bool {
    match (first.first_chunk(), second.first_chunk()) {
        (Some(&a), Some(&b)) if a != b => u64::from_be_bytes(a) < u64::from_be_bytes(b),
        _ => first < second,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_bounded_by_the_texts_that_occur() {
        let labels = ["loss", "draw", "win", "stalemate"].map(str::to_owned);
        let indices = [0, 2, 3];

        let bounds = of_labels(&labels, &indices, of_indices(&indices).unwrap()).unwrap();

        assert_eq!(bounds.least, b"loss");
        assert_eq!(bounds.greatest, b"win");
    }

    #[test]
    fn the_quick_comparison_is_the_order_of_bytes() {
        let texts = [
            "",
            "8/8",
            "8/8/8/8/",
            "8/8/8/8/K",
            "8/8/8/k/",
            "K7/8/8/8",
            "é7/8/8/8",
        ];

        for first in texts.map(str::as_bytes) {
            for second in texts.map(str::as_bytes) {
                assert_eq!(is_before(first, second), first < second);
            }
        }
    }

    #[test]
    fn a_bound_of_zero_takes_in_both_zeros_and_nan_leaves_none() {
        let zero = real_statistics(&[0.0], 0);
        assert_eq!(zero.min_bytes_opt().unwrap(), (-0.0_f64).to_le_bytes());
        assert_eq!(zero.max_bytes_opt().unwrap(), 0.0_f64.to_le_bytes());

        assert_eq!(real_statistics(&[1.0, f64::NAN], 0).min_bytes_opt(), None);
    }
}
