//! One column of a row group, gathered in the form in which its page holds it.
//!
//! The parquet crate's own encoders hash every value. Here a column's range is known beforehand, so a value less
//! the least is already its index in the dictionary.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::BooleanBufferBuilder;
use endlab_table::arrays::ArrayView;
use endlab_table::{Column, Kind};
use parquet::basic::Encoding;
use parquet::file::statistics::Statistics;

use crate::bounds::{self, Bounds};
use crate::run_length::{push_indices, push_levels};

/// The most entries that one byte can index.
const DICTIONARY_LIMIT: u64 = 256;

/// A column's values without its NULLs.
enum Gathered {
    /// Indices into the whole numbers from `least`, or into the labels.
    Indices {
        least: i64,
        indices: Vec<u8>,
    },
    Ints(Vec<i32>),
    WideInts(Vec<i64>),
    Bits(BooleanBufferBuilder),
    Reals(Vec<f64>),
    /// In Parquet's plain encoding: each after its length.
    Texts(Vec<u8>),
}

pub struct ColumnChunk<'a> {
    column: &'a Column,
    values: Gathered,
    valid: BooleanBufferBuilder,
}

/// A column chunk's pages, not yet compressed.
pub struct Pages {
    pub dictionary: Option<Dictionary>,
    pub data: Vec<u8>,
    pub encoding: Encoding,
    pub statistics: Statistics,
}

/// The values that a page's indices stand for, in Parquet's plain encoding.
pub struct Dictionary {
    pub entries: Vec<u8>,
    pub count: u32,
}

fn push_text(out: &mut Vec<u8>, text: &str) {
    // A page that is too long for this length is refused as a whole.
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.as_bytes());
}

impl<'a> ColumnChunk<'a> {
    pub fn new(column: &'a Column) -> Self {
        let values = match &column.kind {
            &Kind::Int(least, most) if most.abs_diff(least) < DICTIONARY_LIMIT => {
                Gathered::Indices {
                    least,
                    indices: Vec::new(),
                }
            }
            kind if kind.is_wide() => Gathered::WideInts(Vec::new()),
            Kind::Int(..) => Gathered::Ints(Vec::new()),
            Kind::Bool => Gathered::Bits(BooleanBufferBuilder::new(0)),
            kind if kind
                .labels()
                .is_some_and(|labels| labels.len() as u64 <= DICTIONARY_LIMIT) =>
            {
                Gathered::Indices {
                    least: 0,
                    indices: Vec::new(),
                }
            }
            Kind::Real => Gathered::Reals(Vec::new()),
            _ => Gathered::Texts(Vec::new()),
        };
        Self {
            column,
            values,
            valid: BooleanBufferBuilder::new(0),
        }
    }

    pub fn append(&mut self, array: &dyn Array, stretches: &[Range<usize>]) {
        let values = ArrayView::of(array);
        for rows in stretches {
            match array.nulls().filter(|nulls| nulls.null_count() > 0) {
                Some(nulls) => {
                    let valid = nulls.inner().slice(rows.start, rows.len());
                    self.valid.append_buffer(&valid);
                    valid.set_slices().for_each(|(start, end)| {
                        self.append_values(values, rows.start + start..rows.start + end)
                    });
                }
                None => {
                    self.valid
                        .append_n(if self.column.nullable { rows.len() } else { 0 }, true);
                    self.append_values(values, rows.clone());
                }
            }
        }
    }

    /// The casts lose nothing, since the form was chosen to hold the column's range.
    #[inline]
    fn append_values(&mut self, values: ArrayView, rows: Range<usize>) {
        match (&mut self.values, values) {
            (
                &mut Gathered::Indices {
                    least,
                    ref mut indices,
                },
                ArrayView::I8(values),
            ) => {
                indices.extend(
                    values[rows]
                        .iter()
                        .map(|value| value.wrapping_sub(least as i8) as u8),
                );
            }
            (
                &mut Gathered::Indices {
                    least,
                    ref mut indices,
                },
                ArrayView::I16(values),
            ) => {
                indices.extend(
                    values[rows]
                        .iter()
                        .map(|value| value.wrapping_sub(least as i16) as u8),
                );
            }
            (Gathered::Indices { least, indices }, _) => {
                indices.extend(rows.map(|row| (values.int(row) - *least) as u8))
            }
            (Gathered::Ints(ints), _) => ints.extend(rows.map(|row| values.int(row) as i32)),
            (Gathered::WideInts(ints), _) => ints.extend(rows.map(|row| values.int(row))),
            (Gathered::Bits(bits), ArrayView::Bool(values)) => bits.append_packed_range(
                values.offset() + rows.start..values.offset() + rows.end,
                values.values(),
            ),
            (Gathered::Bits(bits), _) => rows.for_each(|row| bits.append(values.int(row) != 0)),
            (Gathered::Reals(reals), ArrayView::Real(values)) => {
                reals.extend_from_slice(&values[rows])
            }
            (Gathered::Reals(reals), _) => reals.extend(rows.map(|row| values.int(row) as f64)),
            (Gathered::Texts(bytes), ArrayView::Text(texts)) => {
                rows.for_each(|row| push_text(bytes, texts.value(row)))
            }
            (Gathered::Texts(bytes), codes) => {
                let labels = self.column.kind.labels().unwrap_or_default();
                rows.for_each(|row| push_text(bytes, &labels[codes.int(row) as usize]));
            }
        }
    }

    /// Encodes what was gathered, and starts afresh.
    pub fn take_pages(&mut self) -> Pages {
        let kind = &self.column.kind;
        let valid = self.valid.finish();
        let nulls = (valid.len() - valid.count_set_bits()) as u64;

        let mut data = Vec::new();
        if self.column.nullable {
            push_levels(&mut data, &valid);
        }

        let mut dictionary = None;
        let statistics = match &mut self.values {
            Gathered::Indices { least, indices } => {
                let used = bounds::of_indices(indices);
                let statistics = match kind.labels() {
                    Some(labels) => bounds::text_statistics(
                        used.and_then(|used| bounds::of_labels(&labels, indices, used)),
                        nulls,
                    ),
                    None => int_statistics(
                        kind,
                        used.map(|used| used.map(|index| *least + i64::from(index))),
                        nulls,
                    ),
                };

                // DuckDB works out an expression on every entry, and trusts the statistics. An unused 0 below them
                // would make `9 // dtm` crash it.
                let used = used.unwrap_or(Bounds {
                    least: 0,
                    greatest: 0,
                });
                dictionary = Some(Dictionary::new(kind, *least, used));
                indices.iter_mut().for_each(|index| *index -= used.least);

                push_indices(&mut data, indices);
                indices.clear();
                statistics
            }
            Gathered::Ints(ints) => {
                let bounds = Bounds::of(ints);
                data.extend(ints.drain(..).flat_map(i32::to_le_bytes));
                bounds::statistics(bounds, nulls).into()
            }
            Gathered::WideInts(ints) => {
                let bounds = Bounds::of(ints);
                data.extend(ints.drain(..).flat_map(i64::to_le_bytes));
                bounds::statistics(bounds, nulls).into()
            }
            Gathered::Bits(bits) => {
                let bits = bits.finish();
                data.extend_from_slice(bits.values());
                bounds::statistics(bounds::of_bits(&bits), nulls).into()
            }
            Gathered::Reals(reals) => {
                let statistics = bounds::real_statistics(reals, nulls);
                data.extend(reals.drain(..).flat_map(f64::to_le_bytes));
                statistics
            }
            Gathered::Texts(bytes) => {
                let statistics = bounds::text_statistics(bounds::of_texts(bytes), nulls);
                data.append(bytes);
                statistics
            }
        };

        let encoding = if dictionary.is_some() {
            Encoding::RLE_DICTIONARY
        } else {
            Encoding::PLAIN
        };
        Pages {
            dictionary,
            data,
            encoding,
            statistics,
        }
    }
}

impl Dictionary {
    /// The labels, or the whole numbers from `least`, that have the indices `used`.
    fn new(kind: &Kind, least: i64, used: Bounds<u8>) -> Self {
        let mut entries = Vec::new();
        let indices = used.least..=used.greatest;
        let numbers = indices.clone().map(|index| least + i64::from(index));

        match kind.labels() {
            Some(labels) => {
                indices.for_each(|index| push_text(&mut entries, &labels[usize::from(index)]))
            }
            None if kind.is_wide() => entries.extend(numbers.flat_map(i64::to_le_bytes)),
            None => entries.extend(numbers.flat_map(|number| (number as i32).to_le_bytes())),
        }

        Self {
            entries,
            count: u32::from(used.greatest - used.least) + 1,
        }
    }
}

fn int_statistics(kind: &Kind, bounds: Option<Bounds<i64>>, nulls: u64) -> Statistics {
    if kind.is_wide() {
        bounds::statistics(bounds, nulls).into()
    } else {
        bounds::statistics(bounds.map(|bounds| bounds.map(|bound| bound as i32)), nulls).into()
    }
}
