//! Dictionary encoding without a hash table.
//!
//! A column's range is known beforehand, so a value less the least is already an index. When the
//! row group ends, the dictionary is cut down to the span of indices that was used:
//!
//! ```text
//! the column's range   10..=99
//! its values           14  12  14  15
//! gathered indices      4   2   4   5
//! dictionary page      12  13  14  15
//! data page             2   0   2   3
//! ```

use std::ops::Range;

use endlab_table::Kind;
use endlab_table::arrays::ArrayView;
use parquet::file::statistics::Statistics;

use crate::encoding::bounds::{self, Bounds};
use crate::encoding::plain::push_text;
use crate::encoding::run_length::{MOST_ENTRIES, push_indices};

/// The values that a page's indices stand for.
pub struct Dictionary {
    /// The dictionary's values, in the plain encoding.
    pub entries: Vec<u8>,
    pub count: u32,
}

/// The values of a column that has few, a byte each.
pub struct Indices {
    /// The whole number that index 0 stands for. For labels it is 0: their codes are their indices.
    base: i64,
    indices: Vec<u8>,
}

impl Indices {
    /// `None` unless a byte can index all the values of this kind.
    pub fn new(kind: &Kind) -> Option<Self> {
        let base = match *kind {
            Kind::Int(least, most) if most.abs_diff(least) < MOST_ENTRIES as u64 => least,
            _ if kind.labels()?.len() <= MOST_ENTRIES => 0,
            _ => return None,
        };
        Some(Self {
            base,
            indices: Vec::new(),
        })
    }

    /// Adds rows of which none is NULL.
    #[inline]
    pub fn append(&mut self, values: ArrayView, rows: Range<usize>) {
        let base = self.base;

        // The usual widths get loops of their own, which vectorise. Only the low byte of the
        // difference is kept, so it does no harm if the base or the subtraction wraps.
        match values {
            ArrayView::I8(values) => {
                let index = |value: &i8| value.wrapping_sub(base as i8) as u8;
                self.indices.extend(values[rows].iter().map(index));
            }
            ArrayView::I16(values) => {
                let index = |value: &i16| value.wrapping_sub(base as i16) as u8;
                self.indices.extend(values[rows].iter().map(index));
            }
            _ => {
                let index = |row| (values.int(row) - base) as u8;
                self.indices.extend(rows.map(index));
            }
        }
    }

    /// Moves the indices to the end of a data page. Gives the dictionary that goes with them, and
    /// the statistics of their values.
    pub fn drain_into(
        &mut self,
        data: &mut Vec<u8>,
        kind: &Kind,
        nulls: u64,
    ) -> (Dictionary, Statistics) {
        let used = bounds::of_indices(&self.indices);
        let statistics = self.statistics(kind, used, nulls);

        // A chunk of nothing but NULLs still has a dictionary, of one entry.
        let [least, greatest] = used.unwrap_or_default();

        // No entry may lie outside the statistics. DuckDB trusts those, and works out an expression
        // on every entry, so that an unused 0 would make `9 // dtm` crash it.
        if least > 0 {
            self.indices.iter_mut().for_each(|index| *index -= least);
        }
        push_indices(data, &self.indices);
        self.indices.clear();

        (self.dictionary(kind, [least, greatest]), statistics)
    }

    fn statistics(&self, kind: &Kind, used: Option<Bounds<u8>>, nulls: u64) -> Statistics {
        if let Some(labels) = kind.labels() {
            let texts = used.and_then(|used| bounds::of_labels(&labels, &self.indices, used));
            return bounds::text_statistics(texts, nulls);
        }

        let numbers = used.map(|used| used.map(|index| self.number(index)));
        if kind.is_wide() {
            return bounds::statistics(numbers, nulls).into();
        }
        let narrow = numbers.map(|numbers| numbers.map(|number| number as i32));
        bounds::statistics(narrow, nulls).into()
    }

    fn dictionary(&self, kind: &Kind, [least, greatest]: Bounds<u8>) -> Dictionary {
        let labels = kind.labels();
        let mut entries = Vec::new();

        for index in least..=greatest {
            match &labels {
                Some(labels) => push_text(&mut entries, &labels[usize::from(index)]),
                None if kind.is_wide() => entries.extend(self.number(index).to_le_bytes()),
                None => entries.extend((self.number(index) as i32).to_le_bytes()),
            }
        }

        let count = u32::from(greatest - least) + 1;
        Dictionary { entries, count }
    }

    fn number(&self, index: u8) -> i64 {
        self.base + i64::from(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dictionary_spans_only_the_values_that_occur() {
        let kind = Kind::Int(10, 99);
        let mut indices = Indices::new(&kind).unwrap();
        indices.append(ArrayView::I8(&[14, 12, 14, 15]), 0..4);

        let (dictionary, _) = indices.drain_into(&mut Vec::new(), &kind, 0);

        let expected = [12, 13, 14, 15].map(i32::to_le_bytes);
        assert_eq!(dictionary.entries, expected.as_flattened());
        assert_eq!(dictionary.count, 4);
    }
}
