//! The least and the greatest value of a column chunk, by which readers skip row groups.

use arrow_buffer::BooleanBuffer;
use endlab_simd::vectorise;
use parquet::data_type::ByteArray;
use parquet::file::statistics::{Statistics, ValueStatistics};

/// Both occur in the chunk, so readers are told that they are exact.
#[derive(Clone, Copy)]
pub struct Bounds<T> {
    pub least: T,
    pub greatest: T,
}

impl<T> Bounds<T> {
    pub fn of(values: &[T]) -> Option<Self>
    where
        T: Ord + Copy,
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

pub fn statistics<T>(bounds: Option<Bounds<T>>, nulls: u64) -> ValueStatistics<T> {
    let (least, greatest) = bounds.map(|bounds| (bounds.least, bounds.greatest)).unzip();
    ValueStatistics::new(least, greatest, None, Some(nulls), false)
}

pub fn text_statistics(bounds: Option<Bounds<&[u8]>>, nulls: u64) -> Statistics {
    statistics(
        bounds.map(|bounds| bounds.map(|text| ByteArray::from(text.to_vec()))),
        nulls,
    )
    .into()
}

pub fn real_statistics(reals: &[f64], nulls: u64) -> Statistics {
    let not_numbers = reals.iter().filter(|real| real.is_nan()).count();
    let least = reals.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = reals.iter().copied().fold(f64::NEG_INFINITY, f64::max);

    // Parquet asks that a bound of zero take in both zeros.
    let bounds = Bounds {
        least: if least == 0.0 { -0.0 } else { least },
        greatest: if greatest == 0.0 { 0.0 } else { greatest },
    };
    let are_known = !reals.is_empty() && not_numbers == 0;

    statistics(are_known.then_some(bounds), nulls)
        .with_nan_count(Some(not_numbers as u64))
        .into()
}

pub fn of_bits(bits: &BooleanBuffer) -> Option<Bounds<bool>> {
    let set = bits.count_set_bits();
    (!bits.is_empty()).then_some(Bounds {
        least: set == bits.len(),
        greatest: set > 0,
    })
}

pub fn of_indices(indices: &[u8]) -> Option<Bounds<u8>> {
    let (least, greatest) = vectorise(
        #[inline(always)]
        || {
            indices
                .iter()
                .fold((u8::MAX, 0), |(least, greatest), &index| {
                    (least.min(index), greatest.max(index))
                })
        },
    );
    (!indices.is_empty()).then_some(Bounds { least, greatest })
}

/// Labels are not numbered in the order of their texts, so each end is the first in that order that occurs.
pub fn of_labels<'a>(
    labels: &'a [String],
    indices: &[u8],
    used: Bounds<u8>,
) -> Option<Bounds<&'a [u8]>> {
    let text = |index: u8| labels[usize::from(index)].as_bytes();
    let occurs =
        |index: &u8| *index == used.least || *index == used.greatest || indices.contains(index);

    let mut candidates: Vec<_> = (used.least..=used.greatest).collect();
    candidates.sort_by_key(|&index| text(index));

    let least = candidates.iter().copied().find(occurs)?;
    let greatest = candidates.iter().copied().rfind(occurs)?;
    Some(Bounds { least, greatest }.map(text))
}

/// The texts in Parquet's plain encoding, where each follows its length.
pub fn plain_texts(mut plain: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = plain.split_first_chunk()?;
        let (text, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        plain = rest;
        Some(text)
    })
}

pub fn of_texts(plain: &[u8]) -> Option<Bounds<&[u8]>> {
    let mut texts = plain_texts(plain);
    let first = texts.next()?;
    let mut bounds = Bounds {
        least: first,
        greatest: first,
    };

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
