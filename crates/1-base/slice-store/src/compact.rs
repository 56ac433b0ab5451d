//! Opening a table's packs, and keeping them few.
//!
//! Each probe that solves a slice leaves a small pack, and each open pack takes one of the few
//! files that a process may have open. So whoever opens a table merges its small packs. A pack
//! whose records are all in larger ones is passed over, and removed once no question needs it.

use std::cmp::Reverse;
use std::io;

use crate::cache::{Cache, CacheEntry, evict};
use crate::pack::Pack;

/// A pack of this size is never merged.
const LARGE_PACK_BYTES: u64 = 32 << 20;
/// How many smaller packs a table keeps. With fewer, each record would be copied more often.
const MOST_SMALL_PACKS: usize = 4;
/// How many packs are opened between two merges.
const PACKS_AT_ONCE: usize = 64;

/// Opens some packs of the table `name`, and merges the small ones if `may_merge`. `unreadable`
/// hears of each pack that cannot be opened.
pub fn open_compacted(
    cache: &Cache,
    name: &str,
    mut entries: Vec<CacheEntry>,
    may_merge: bool,
    mut unreadable: impl FnMut(&CacheEntry, io::Error),
) -> Vec<Pack> {
    entries.sort_by_key(|entry| Reverse(entry.bytes));

    let mut packs = Vec::new();
    for some_entries in entries.chunks(PACKS_AT_ONCE) {
        for entry in some_entries {
            match cache.open(&entry.path, name) {
                Ok(pack) if adds_nothing(&pack, &packs) => discard(pack),
                Ok(pack) => packs.push(pack),
                Err(error) => unreadable(entry, error),
            }
        }
        if may_merge {
            merge_small_packs(cache, name, &mut packs);
        }
    }
    packs
}

fn adds_nothing(pack: &Pack, others: &[Pack]) -> bool {
    let is_in_others = |key| others.iter().any(|other| other.find(key).is_some());
    pack.keys().all(is_in_others)
}

fn discard(pack: Pack) {
    let path = pack.path().to_owned();

    // The pack's own lock would keep it from being evicted.
    drop(pack);
    evict(&path);
}

/// A merge that fails, as on a full disk, leaves the packs as they are.
fn merge_small_packs(cache: &Cache, name: &str, packs: &mut Vec<Pack>) {
    packs.sort_by_key(|pack| Reverse(pack.record_bytes()));
    let sizes: Vec<_> = packs.iter().map(Pack::record_bytes).collect();

    if let Some(first) = first_to_merge(&sizes)
        && let Ok(merged) = cache.merge(name, &packs[first..])
    {
        packs.drain(first..).for_each(discard);
        packs.push(merged);
    }
}

/// Where the packs to merge begin, among sizes that have the largest first.
///
/// The merge takes as few packs as will do, and then each that is no larger than those together. So
/// sizes stay far apart, and a large pack is seldom copied for the sake of a small one.
fn first_to_merge(sizes: &[u64]) -> Option<usize> {
    let large = sizes.partition_point(|&size| size >= LARGE_PACK_BYTES);
    if sizes.len() - large <= MOST_SMALL_PACKS {
        return None;
    }

    let mut first = large + MOST_SMALL_PACKS - 1;
    while first > large && sizes[first - 1] <= sizes[first..].iter().sum() {
        first -= 1;
    }
    Some(first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Records;

    const NAME: &str = "KPvK.dtm";

    /// Adds a pack of one record, whose bytes are those of its key.
    fn add(cache: &Cache, key: u64) -> Pack {
        let records = Records::from([(key, key.to_le_bytes().to_vec())]);
        cache.add(NAME, &records).unwrap()
    }

    fn open(cache: &Cache) -> Vec<Pack> {
        let unreadable = |_: &CacheEntry, error| panic!("{error}");
        open_compacted(cache, NAME, cache.entries(), true, unreadable)
    }

    #[test]
    fn a_merge_spares_packs_that_are_few_or_much_larger() {
        assert_eq!(first_to_merge(&[1, 1, 1, 1]), None);
        assert_eq!(first_to_merge(&[LARGE_PACK_BYTES; 9]), None);

        assert_eq!(first_to_merge(&[900, 90, 9, 1, 1]), Some(3));
        assert_eq!(first_to_merge(&[900, 9, 5, 4, 1]), Some(1));
    }

    #[test]
    fn many_packs_become_a_few_with_the_same_records() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        for key in 0..200 {
            add(&cache, key);
        }

        let packs = open(&cache);

        assert!(packs.len() <= MOST_SMALL_PACKS);
        assert_eq!(cache.entries().len(), packs.len());
        for key in 0..200 {
            let record = packs
                .iter()
                .find_map(|pack| pack.read(pack.find(key)?).ok());
            assert_eq!(*record.unwrap(), key.to_le_bytes());
        }
    }

    #[test]
    fn a_pack_in_use_outlives_its_merge_until_it_is_closed() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path(), None);
        let in_use: Vec<_> = (0..9).map(|key| add(&cache, key)).collect();

        for _ in 0..2 {
            assert_eq!(open(&cache).len(), 1);
            assert_eq!(cache.entries().len(), 10);
        }

        drop(in_use);
        open(&cache);
        assert_eq!(cache.entries().len(), 1);
    }
}
