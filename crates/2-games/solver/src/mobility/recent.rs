//! What was made lately, for all threads to share.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

/// Keeps at least the `capacity` values that were used last, and at most twice as many.
pub struct Recent<K, V> {
    capacity: usize,
    kept: Mutex<Generations<K, V>>,
}

struct Generations<K, V> {
    young: FxHashMap<K, Arc<V>>,
    old: FxHashMap<K, Arc<V>>,
}

impl<K: Copy + Eq + Hash, V> Recent<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            kept: Mutex::new(Generations {
                young: FxHashMap::default(),
                old: FxHashMap::default(),
            }),
        }
    }

    /// The value of a key, which is made if it is not kept. No lock is held while a value is made,
    /// so two threads may both make it.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        let kept = self.kept();
        if let Some(value) = kept.young.get(&key) {
            return Ok(value.clone());
        }
        let old = kept.old.get(&key).cloned();
        drop(kept);

        let value = match old {
            Some(value) => value,
            None => Arc::new(make()?),
        };

        let mut kept = self.kept();
        if kept.young.len() >= self.capacity {
            kept.old = std::mem::take(&mut kept.young);
        }
        kept.young.insert(key, value.clone());
        Ok(value)
    }

    fn kept(&self) -> MutexGuard<'_, Generations<K, V>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_in_use_stays_and_one_out_of_use_goes() {
        let recent = Recent::new(2);
        let mut made = String::new();

        for key in "abacadaeab".chars() {
            let make = || {
                made.push(key);
                Ok::<_, ()>(())
            };
            recent.get_or_make(key, make).unwrap();
        }

        assert_eq!(made, "abcdeb");
    }
}
