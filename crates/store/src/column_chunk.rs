//! One column of a row group, gathered in the form in which its page holds it.
//!
//! The parquet crate's own encoders hash every value. Here a column's range is known beforehand, so a value less
//! the least is already its index in the dictionary.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::BooleanBufferBuilder;
use endlab_simd::vectorise;
use endlab_table::arrays::Values;
use endlab_table::{Column, Kind};
use parquet::basic::Encoding;
use parquet::file::statistics::Statistics;

use crate::run_length::{push_indices, push_levels};

/// The most entries that one byte can index.
const DICTIONARY_LIMIT: i64 = 256;

/// A column's values without its NULLs.
enum Gathered {
    /// Indices into the whole numbers from `least`, or into the labels.
    Indices {
        least: i64,
        indices: Vec<u8>,
    },
    Ints(Vec<i32>),
    Bits(BooleanBufferBuilder),
    /// Floats or texts, in Parquet's plain encoding.
    Plain(Vec<u8>),
}

pub struct ColumnChunk<'a> {
    column: &'a Column,
    values: Gathered,
    valid: BooleanBufferBuilder,
}

/// A column chunk's pages, not yet compressed.
pub struct Pages {
    /// The entries, and how many there are.
    pub dictionary: Option<(Vec<u8>, usize)>,
    pub data: Vec<u8>,
    pub encoding: Encoding,
    pub statistics: Statistics,
}

fn push_text(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.as_bytes());
}

impl<'a> ColumnChunk<'a> {
    pub fn new(column: &'a Column) -> Self {
        let values = match &column.kind {
            &Kind::Int(least, most) if most - least < DICTIONARY_LIMIT => {
                Gathered::Indices { least, indices: Vec::new() }
            }
            Kind::Int(..) => Gathered::Ints(Vec::new()),
            Kind::Bool => Gathered::Bits(BooleanBufferBuilder::new(0)),
            kind if kind.labels().is_some_and(|labels| labels.len() as i64 <= DICTIONARY_LIMIT) => {
                Gathered::Indices { least: 0, indices: Vec::new() }
            }
            _ => Gathered::Plain(Vec::new()),
        };
        Self { column, values, valid: BooleanBufferBuilder::new(0) }
    }

    pub fn append(&mut self, array: &dyn Array, stretches: &[Range<usize>]) {
        let values = Values::of(array);
        for rows in stretches {
            match array.nulls().filter(|nulls| nulls.null_count() > 0) {
                Some(nulls) => {
                    let valid = nulls.inner().slice(rows.start, rows.len());
                    self.valid.append_buffer(&valid);
                    valid
                        .set_slices()
                        .for_each(|(start, end)| self.append_values(values, rows.start + start..rows.start + end));
                }
                None => {
                    self.valid.append_n(if self.column.nullable { rows.len() } else { 0 }, true);
                    self.append_values(values, rows.clone());
                }
            }
        }
    }

    #[inline]
    fn append_values(&mut self, values: Values, rows: Range<usize>) {
        match (&mut self.values, values) {
            (&mut Gathered::Indices { least, ref mut indices }, Values::I8(values)) => {
                indices.extend(values[rows].iter().map(|value| value.wrapping_sub(least as i8) as u8));
            }
            (&mut Gathered::Indices { least, ref mut indices }, Values::I16(values)) => {
                indices.extend(values[rows].iter().map(|value| value.wrapping_sub(least as i16) as u8));
            }
            (Gathered::Indices { least, indices }, _) => {
                indices.extend(rows.map(|row| (values.int(row) - *least) as u8))
            }
            (Gathered::Ints(ints), _) => ints.extend(rows.map(|row| values.int(row) as i32)),
            (Gathered::Bits(bits), Values::Bool(values)) => {
                bits.append_packed_range(values.offset() + rows.start..values.offset() + rows.end, values.values())
            }
            (Gathered::Bits(bits), _) => rows.for_each(|row| bits.append(values.int(row) != 0)),
            (Gathered::Plain(bytes), Values::Real(values)) => {
                bytes.extend(values[rows].iter().flat_map(|value| value.to_le_bytes()))
            }
            (Gathered::Plain(bytes), Values::Text(texts)) => rows.for_each(|row| push_text(bytes, texts.value(row))),
            (Gathered::Plain(bytes), codes) => {
                let labels = self.column.kind.labels().unwrap_or_default();
                rows.for_each(|row| push_text(bytes, &labels[codes.int(row) as usize]));
            }
        }
    }

    /// Encodes what was gathered, and starts afresh.
    pub fn take_pages(&mut self) -> Pages {
        let (valid, mut data) = (self.valid.finish(), Vec::new());
        if self.column.nullable {
            push_levels(&mut data, &valid);
        }
        let nulls = Some((valid.len() - valid.count_set_bits()) as u64);
        let (mut dictionary, mut bounds) = (None, None);
        match &mut self.values {
            Gathered::Indices { least, indices } => {
                let (low, high) = vectorise(
                    #[inline(always)]
                    || indices.iter().fold((u8::MAX, 0), |(low, high), &index| (low.min(index), high.max(index))),
                );
                let mut entries = Vec::new();
                match self.column.kind.labels() {
                    Some(labels) => {
                        labels[..=usize::from(high)].iter().for_each(|label| push_text(&mut entries, label))
                    }
                    None => {
                        entries.extend((0..=i64::from(high)).flat_map(|index| ((*least + index) as i32).to_le_bytes()))
                    }
                }
                dictionary = Some((entries, usize::from(high) + 1));
                bounds = (!indices.is_empty()).then(|| [low, high].map(|index| (*least + i64::from(index)) as i32));
                push_indices(&mut data, indices);
                indices.clear();
            }
            Gathered::Ints(ints) => {
                bounds = ints.iter().min().zip(ints.iter().max()).map(|(&low, &high)| [low, high]);
                data.extend(ints.drain(..).flat_map(i32::to_le_bytes));
            }
            Gathered::Bits(bits) => data.extend_from_slice(bits.finish().values()),
            Gathered::Plain(bytes) => data.append(bytes),
        }
        let statistics = match self.column.kind {
            Kind::Int(..) => {
                Statistics::int32(bounds.map(|[low, _]| low), bounds.map(|[_, high]| high), None, nulls, false)
            }
            Kind::Bool => Statistics::boolean(None, None, None, nulls, false),
            Kind::Real => Statistics::double(None, None, None, nulls, false),
            _ => Statistics::byte_array(None, None, None, nulls, false),
        };
        Pages {
            encoding: if dictionary.is_some() { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN },
            dictionary,
            data,
            statistics,
        }
    }
}
