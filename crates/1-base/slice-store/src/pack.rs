//! A pack: some records of one table that were finished together.
//!
//! ```text
//! pack   = record…  entry…  footer
//! entry  = key  offset  length            in the order of the keys
//! footer = count of entries  checksum of the entries  MAGIC
//! ```
//!
//! Every number has 64 bits, little-endian. A record has checksums of its own, so that a part of it
//! can be trusted without reading the rest.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use positioned_io::{Cursor, ReadAt};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: u64 = u64::from_le_bytes(*b"endlabP2");
const FOOTER_BYTES: u64 = 3 * 8;
const WRITE_BUFFER_BYTES: usize = 256 << 10;
/// Records of up to this size in all are read in one go, once small reads have cost a part of that.
const SMALL_PACK_BYTES: u64 = 512 << 10;
/// Small reads go on until there has been one for every so many bytes of the pack.
const BYTES_PER_SMALL_READ: u64 = 32 << 10;

/// Records in memory, by their keys.
pub type Records = BTreeMap<u64, Vec<u8>>;

/// A key, an offset and a length, as they are in the file.
type Entry = [[u8; 8]; 3];

fn damage(what_is_wrong: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what_is_wrong)
}

fn cut_short() -> io::Error {
    damage("it is cut short")
}

/// Writes a pack of records that come in the order of their keys, and gives a hash of those keys.
/// The table's `name` seeds the checksum, so a pack that is renamed counts as damaged.
pub fn write(
    file: &File,
    name: &str,
    records: impl Iterator<Item = (u64, impl Read)>,
) -> io::Result<u64> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);

    let mut keys = Vec::new();
    let mut index = Vec::new();
    let mut offset = 0;
    for (key, mut record) in records {
        let length = io::copy(&mut record, &mut out)?;
        keys.push(key.to_le_bytes());
        index.extend([key, offset, length].map(u64::to_le_bytes).as_flattened());
        offset += length;
    }

    let footer = [keys.len() as u64, checksum(name, &index), MAGIC];
    out.write_all(&index)?;
    out.write_all(footer.map(u64::to_le_bytes).as_flattened())?;
    out.flush()?;
    Ok(xxh3_64(keys.as_flattened()))
}

/// Records in memory, as [`write`] takes them.
pub fn readers(records: &Records) -> impl Iterator<Item = (u64, impl Read)> {
    records.iter().map(|(&key, record)| (key, &record[..]))
}

fn checksum(name: &str, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, xxh3_64(name.as_bytes()))
}

/// An open pack whose index has been read. It stays readable even if its file is removed.
pub struct Pack {
    file: File,
    path: PathBuf,
    index: Vec<u8>,
    record_bytes: u64,
    small_reads: AtomicU64,
    /// The records of a small pack that is read often.
    all_records: OnceLock<Vec<u8>>,
}

impl Pack {
    /// `path` is only for messages, and for removing the pack.
    pub fn open(file: File, path: &Path, name: &str) -> io::Result<Self> {
        let size = file.metadata()?.len();
        let footer_start = size.checked_sub(FOOTER_BYTES).ok_or_else(cut_short)?;
        let mut footer = [[0; 8]; 3];
        file.read_exact_at(footer_start, footer.as_flattened_mut())?;
        let [count, expected, magic] = footer.map(u64::from_le_bytes);

        let index_bytes = count.saturating_mul(size_of::<Entry>() as u64);
        if magic != MAGIC || index_bytes > footer_start {
            return Err(damage("its end is wrong"));
        }
        let record_bytes = footer_start - index_bytes;
        let index = read_range(&file, record_bytes..footer_start)?;
        if checksum(name, &index) != expected {
            return Err(damage("its index fails its checksum"));
        }

        Ok(Self {
            file,
            path: path.to_owned(),
            index,
            record_bytes,
            small_reads: AtomicU64::new(0),
            all_records: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the pack's path still leads to the file that is open, and not to a newer one or to
    /// none.
    pub fn is_at_its_path(&self) -> bool {
        let marks = |about: Metadata| (about.len(), about.modified().ok());
        match (self.file.metadata(), self.path.metadata()) {
            (Ok(open), Ok(named)) => marks(open) == marks(named),
            _ => false,
        }
    }

    /// The total size of the pack's records.
    pub fn record_bytes(&self) -> u64 {
        self.record_bytes
    }

    fn entries(&self) -> &[Entry] {
        let (numbers, _) = self.index.as_chunks::<8>();
        numbers.as_chunks().0
    }

    /// The keys of the pack's records, in order.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.entries().iter().map(key_of)
    }

    /// Where a record is, if it is in this pack.
    pub fn find(&self, key: u64) -> Option<Range<u64>> {
        let entries = self.entries();
        let found = entries.binary_search_by_key(&key, key_of).ok()?;

        let [_, offset, length] = entries[found].map(u64::from_le_bytes);
        Some(offset..offset + length)
    }

    /// The pack's records, as [`write`] takes them. None is held in memory.
    pub fn readers(&self) -> impl Iterator<Item = (u64, impl Read)> {
        self.entries().iter().map(|entry| {
            let [key, offset, length] = entry.map(u64::from_le_bytes);
            (key, Cursor::new_pos(&self.file, offset).take(length))
        })
    }

    pub fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let records = match self.all_records.get() {
            Some(records) => records,
            None if !self.is_worth_holding() => {
                return read_range(&self.file, range).map(Cow::Owned);
            }
            None => {
                let records = read_range(&self.file, 0..self.record_bytes)?;
                self.all_records.get_or_init(|| records)
            }
        };
        let bytes = records.get(range.start as usize..range.end as usize);
        Ok(Cow::Borrowed(bytes.ok_or_else(cut_short)?))
    }

    /// Counts a read, and tells whether it is time to read all the records.
    fn is_worth_holding(&self) -> bool {
        let earlier_reads = || self.small_reads.fetch_add(1, Ordering::Relaxed);
        self.record_bytes <= SMALL_PACK_BYTES
            && earlier_reads() >= self.record_bytes / BYTES_PER_SMALL_READ
    }
}

fn key_of([key, ..]: &Entry) -> u64 {
    u64::from_le_bytes(*key)
}

fn read_range(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact_at(range.start, &mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written() -> File {
        let file = tempfile::tempfile().unwrap();
        let records = Records::from([(9, b"nine".to_vec()), (2, b"two".to_vec())]);
        write(&file, "KPvK.dtm", readers(&records)).unwrap();
        file
    }

    #[test]
    fn a_record_is_found_by_its_key() {
        let pack = Pack::open(written(), Path::new(""), "KPvK.dtm").unwrap();

        assert_eq!(*pack.read(pack.find(9).unwrap()).unwrap(), *b"nine");
        assert_eq!(pack.find(3), None);
    }

    #[test]
    fn a_pack_under_another_name_is_damaged() {
        let error = Pack::open(written(), Path::new(""), "KPvK.dtz").err();

        assert_eq!(error.unwrap().to_string(), "its index fails its checksum");
    }
}
