//! A pack: the slices of one table that were solved together, in one file of the cache.
//!
//! ```text
//! pack   = slice…  entry…  footer
//! slice  = planes with White to move, planes with Black to move
//! planes = their count, then for each: a length, an LZ4 block      a length of 0 is unwritten
//! entry  = key  offset  length  checksum of the slice
//! footer = count of entries  checksum of the entries  MAGIC
//! ```
//!
//! Every number has 64 bits, little-endian. zstd would make packs smaller, but it takes longer than
//! the solver does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use endlab_solver::{Bitmap, Material, Metric, Planes, Slice, SliceKey, Solution};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: u64 = u64::from_le_bytes(*b"endlabPK");
const ENTRY_BYTES: u64 = 4 * 8;
const FOOTER_BYTES: u64 = 3 * 8;

/// Slices are compressed side by side, and then written, so many at a time that one plane of them
/// has this many blocks.
const BLOCKS_AT_ONCE: usize = 1 << 14;

/// What is wrong with a pack.
#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("it is cut short")]
    NoFooter,
    #[error("its end is wrong")]
    WrongFooter,
    #[error("its index fails its checksum")]
    IndexChecksum,
    #[error("a slice fails its checksum")]
    SliceChecksum,
    #[error("a plane is cut short")]
    ShortPlane,
}

impl From<Damage> for io::Error {
    fn from(damage: Damage) -> Self {
        Self::new(io::ErrorKind::InvalidData, damage)
    }
}

/// How the names of a table's packs start, such as `KRvK.dtm.`.
pub struct TableName(String);

impl TableName {
    pub fn new(material: &Material, metric: Metric) -> Self {
        Self(format!("{material}.{}.", metric.name()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name seeds each checksum, so a pack under another table's name counts as damaged.
    fn checksum(&self, bytes: &[u8]) -> u64 {
        xxh3_64_with_seed(bytes, xxh3_64(self.0.as_bytes()))
    }
}

/// Where one slice is in its pack.
struct Entry {
    key: SliceKey,
    offset: u64,
    length: u64,
    checksum: u64,
}

impl Entry {
    fn put(&self, bytes: &mut Vec<u8>) {
        for number in [self.key.0, self.offset, self.length, self.checksum] {
            put_number(bytes, number);
        }
    }

    fn take(bytes: &mut &[u8]) -> io::Result<Self> {
        Ok(Self {
            key: SliceKey(take_number(bytes)?),
            offset: take_number(bytes)?,
            length: take_number(bytes)?,
            checksum: take_number(bytes)?,
        })
    }
}

/// Writes a pack of some slices of a table.
pub fn write(
    out: &mut impl Write,
    name: &TableName,
    table: &Solution,
    keys: &[SliceKey],
) -> io::Result<()> {
    let slices_at_once = (BLOCKS_AT_ONCE / table.layout.block_count()).max(1);

    let mut index = Vec::new();
    let mut offset = 0;
    for keys in keys.chunks(slices_at_once) {
        let encoded: Vec<_> = keys
            .par_iter()
            .map(|key| encode(&table.slices[key]))
            .collect();

        for (&key, bytes) in keys.iter().zip(encoded) {
            let entry = Entry {
                key,
                offset,
                length: bytes.len() as u64,
                checksum: name.checksum(&bytes),
            };
            entry.put(&mut index);
            offset += entry.length;
            out.write_all(&bytes)?;
        }
    }

    for number in [keys.len() as u64, name.checksum(&index), MAGIC] {
        put_number(&mut index, number);
    }
    out.write_all(&index)
}

/// A pack whose index has been read.
pub struct Pack {
    path: PathBuf,
    entries: Vec<Entry>,
}

impl Pack {
    pub fn open(path: &Path, name: &TableName) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();

        let footer_start = size.checked_sub(FOOTER_BYTES).ok_or(Damage::NoFooter)?;
        let mut footer = &*read_at(&file, footer_start, FOOTER_BYTES)?;
        let count = take_number(&mut footer)?;
        let checksum = take_number(&mut footer)?;
        let magic = take_number(&mut footer)?;

        let index_bytes = count.saturating_mul(ENTRY_BYTES);
        if magic != MAGIC || index_bytes > footer_start {
            return Err(Damage::WrongFooter.into());
        }
        let mut index = &*read_at(&file, footer_start - index_bytes, index_bytes)?;
        if name.checksum(index) != checksum {
            return Err(Damage::IndexChecksum.into());
        }

        let entries = (0..count).map(|_| Entry::take(&mut index));
        Ok(Self {
            path: path.to_owned(),
            entries: entries.collect::<io::Result<_>>()?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keys(&self) -> impl Iterator<Item = SliceKey> + '_ {
        self.entries.iter().map(|entry| entry.key)
    }

    /// Forgets the slices that are not wanted.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(SliceKey) -> bool) {
        self.entries.retain(|entry| is_wanted(entry.key));
    }

    /// The slices, of `block_count` blocks each, in the order of [`Pack::keys`].
    pub fn read_slices(&self, name: &TableName, block_count: usize) -> io::Result<Vec<Slice>> {
        // Each thread opens the file for itself, since an open file has one position.
        let open = || File::open(&self.path);
        let read = |file: &mut io::Result<File>, entry: &Entry| {
            let file = file.as_ref().map_err(io::Error::kind)?;
            let bytes = read_at(file, entry.offset, entry.length)?;
            if name.checksum(&bytes) != entry.checksum {
                return Err(Damage::SliceChecksum.into());
            }
            decode(&bytes, block_count)
        };
        self.entries.par_iter().map_init(open, read).collect()
    }
}

fn encode(slice: &Slice) -> Vec<u8> {
    let mut bytes = Vec::new();
    for side in [&slice.white, &slice.black] {
        put_number(&mut bytes, side.planes().count() as u64);

        for plane in side.planes() {
            let compressed = if plane.is_written() {
                lz4_flex::block::compress(bytemuck::cast_slice(plane))
            } else {
                Vec::new()
            };
            put_number(&mut bytes, compressed.len() as u64);
            bytes.extend(compressed);
        }
    }
    bytes
}

fn decode(mut bytes: &[u8], block_count: usize) -> io::Result<Slice> {
    Ok(Slice {
        white: take_planes(&mut bytes, block_count)?,
        black: take_planes(&mut bytes, block_count)?,
    })
}

fn take_planes(bytes: &mut &[u8], block_count: usize) -> io::Result<Planes> {
    let mut planes = Vec::new();
    for _ in 0..take_number(bytes)? {
        planes.push(take_plane(bytes, block_count)?);
    }
    Ok(Planes::from_planes(planes))
}

fn take_plane(bytes: &mut &[u8], block_count: usize) -> io::Result<Bitmap> {
    let length = take_number(bytes)? as usize;
    let compressed = bytes.split_off(..length).ok_or(Damage::ShortPlane)?;
    if compressed.is_empty() {
        return Ok(Bitmap::UNWRITTEN);
    }

    let mut plane = Bitmap::zeroed(block_count);
    lz4_flex::block::decompress_into(compressed, bytemuck::cast_slice_mut(&mut plane))
        .map_err(io::Error::other)?;
    Ok(plane)
}

fn put_number(bytes: &mut Vec<u8>, number: u64) {
    bytes.extend(number.to_le_bytes());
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
