//! A pack: the slices of one table that were solved together, in one file of the cache.
//!
//! ```text
//! pack  = slice…  entry…  count  checksum of the entries  MAGIC       every number 64 bits, little-endian
//! entry = key  offset  length  checksum of the slice
//! slice = for White to move, then Black: planes (length  LZ4 block)…  a length of 0 is an unwritten plane
//! ```
//!
//! Checksums are seeded with the table's name, so a pack under another name counts as damaged. zstd would make packs
//! smaller, but it takes longer than the solver does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use endlab_solver::{Bitmap, Slice, SliceKey, Solution, Values};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: u64 = u64::from_le_bytes(*b"endlabPK");

/// The blocks of one plane that are compressed before any is written.
const WINDOW_BLOCKS: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: SliceKey,
    offset: u64,
    length: u64,
    checksum: u64,
}

fn checksum(bytes: &[u8], table_name: &str) -> u64 {
    xxh3_64_with_seed(bytes, xxh3_64(table_name.as_bytes()))
}

fn damaged(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}

fn take_number(bytes: &mut &[u8]) -> io::Result<u64> {
    let mut number = [0; 8];
    bytes.read_exact(&mut number)?;
    Ok(u64::from_le_bytes(number))
}

fn read_at(mut file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn write(
    out: &mut impl Write,
    table_name: &str,
    table: &Solution,
    keys: &[SliceKey],
) -> io::Result<()> {
    let (mut index, mut offset) = (Vec::new(), 0);
    for keys in keys.chunks((WINDOW_BLOCKS / table.layout.rows()).max(1)) {
        let slices: Vec<_> = keys
            .par_iter()
            .map(|key| encode(&table.slices[key]))
            .collect();
        for (key, slice) in keys.iter().zip(slices) {
            index.extend(
                [
                    key.0,
                    offset,
                    slice.len() as u64,
                    checksum(&slice, table_name),
                ]
                .into_iter()
                .flat_map(u64::to_le_bytes),
            );
            offset += slice.len() as u64;
            out.write_all(&slice)?;
        }
    }
    let footer = [keys.len() as u64, checksum(&index, table_name), MAGIC];
    index.extend(footer.into_iter().flat_map(u64::to_le_bytes));
    out.write_all(&index)
}

fn encode(slice: &Slice) -> Vec<u8> {
    let mut bytes = Vec::new();
    for values in [&slice.white, &slice.black] {
        bytes.extend((values.planes().count() as u64).to_le_bytes());
        for plane in values.planes() {
            let frame = if plane.is_empty() {
                Vec::new()
            } else {
                lz4_flex::block::compress(bytemuck::cast_slice(plane))
            };
            bytes.extend((frame.len() as u64).to_le_bytes());
            bytes.extend(frame);
        }
    }
    bytes
}

pub fn read_index(path: &Path, table_name: &str) -> io::Result<Vec<Entry>> {
    let file = File::open(path)?;
    let footer_start = file
        .metadata()?
        .len()
        .checked_sub(24)
        .ok_or_else(|| damaged("it is cut short"))?;
    let mut footer = &*read_at(&file, footer_start, 24)?;
    let (count, expected, magic) = (
        take_number(&mut footer)?,
        take_number(&mut footer)?,
        take_number(&mut footer)?,
    );
    let start = footer_start
        .checked_sub(count.saturating_mul(32))
        .filter(|_| magic == MAGIC)
        .ok_or_else(|| damaged("its end is wrong"))?;
    let mut index = &*read_at(&file, start, count * 32)?;
    if checksum(index, table_name) != expected {
        return Err(damaged("its index fails its checksum"));
    }
    let mut number = || take_number(&mut index);
    (0..count)
        .map(|_| {
            Ok(Entry {
                key: SliceKey(number()?),
                offset: number()?,
                length: number()?,
                checksum: number()?,
            })
        })
        .collect()
}

/// Reads slices of `rows` blocks each.
pub fn read_slices(
    path: &Path,
    table_name: &str,
    entries: &[Entry],
    rows: usize,
) -> io::Result<Vec<Slice>> {
    let open = || File::open(path).map_err(|error| error.kind());
    let read = |opened: &mut Result<File, io::ErrorKind>, entry: &Entry| {
        let file = opened.as_mut().map_err(|kind| io::Error::from(*kind))?;
        let mut bytes = &*read_at(file, entry.offset, entry.length)?;
        if checksum(bytes, table_name) != entry.checksum {
            return Err(damaged("a slice fails its checksum"));
        }
        Ok(Slice {
            white: decode(&mut bytes, rows)?,
            black: decode(&mut bytes, rows)?,
        })
    };
    entries.par_iter().map_init(open, read).collect()
}

fn decode(bytes: &mut &[u8], rows: usize) -> io::Result<Values> {
    let mut planes = Vec::new();
    for _ in 0..take_number(bytes)? {
        let length = take_number(bytes)? as usize;
        let frame = bytes
            .split_off(..length)
            .ok_or_else(|| damaged("a plane is cut short"))?;
        let mut plane = Bitmap::zeroed(if frame.is_empty() { 0 } else { rows });
        if !frame.is_empty() {
            lz4_flex::block::decompress_into(frame, bytemuck::cast_slice_mut(&mut plane))
                .map_err(io::Error::other)?;
        }
        planes.push(plane);
    }
    Ok(Values::from_planes(planes))
}
