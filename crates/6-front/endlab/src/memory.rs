//! How much memory the process may take, and how much it has taken.

use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use endlab_slice_store::SliceStore;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::LabError;

/// A budget of memory for the whole process.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Memory(u64);

impl Memory {
    /// Three quarters of what the machine, or the process's control group, allows.
    pub fn usual() -> Self {
        Self((Self::of_machine() / 4 * 3).max(SliceStore::LEAST_BUDGET))
    }

    /// The bytes that the machine, or the process's control group, allows.
    pub fn of_machine() -> u64 {
        // Finding that out takes longer than a small question does. Unlike a lock, this cannot leave a
        // forked child waiting.
        static KNOWN: AtomicU64 = AtomicU64::new(0);

        if KNOWN.load(Ordering::Relaxed) == 0 {
            KNOWN.store(Self::ask_the_system(), Ordering::Relaxed);
        }
        KNOWN.load(Ordering::Relaxed)
    }

    fn ask_the_system() -> u64 {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let installed = system.total_memory();

        // A container may have its group mounted at the root, and not at the group's own path.
        let root_group = system.cgroup_limits();
        let own_group = this_process(&mut system).and_then(Process::cgroup_limits);

        let groups = root_group.into_iter().chain(own_group);
        let limits = groups.map(|group| group.total_memory);
        limits.fold(installed, u64::min)
    }

    /// The budget in bytes.
    pub fn bytes(self) -> u64 {
        self.0
    }

    /// The budget, lowered to some bytes if it is larger, but not below the least that there is.
    pub fn at_most(self, bytes: u64) -> Self {
        Self(self.0.min(bytes).max(SliceStore::LEAST_BUDGET))
    }

    /// Whether the process now has more than this.
    pub fn is_exceeded(self) -> bool {
        this_process(&mut System::new()).is_some_and(|process| process.memory() > self.0)
    }
}

fn this_process(system: &mut System) -> Option<&Process> {
    let id = sysinfo::get_current_pid().ok()?;
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();

    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
    system.process(id)
}

/// From a size such as `8G`.
impl FromStr for Memory {
    type Err = LabError;

    fn from_str(text: &str) -> Result<Self, LabError> {
        let least = SliceStore::LEAST_BUDGET;
        match parse_size(text) {
            Some(bytes) if bytes >= least => Ok(Self(bytes)),
            _ => Err(LabError::UnfitMemory { least }),
        }
    }
}

/// The bytes of a size such as `500M` or `1.5 GiB`. Each unit is 1024 of the one before.
pub(crate) fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let unit_start = text.find(|letter: char| letter.is_ascii_alphabetic());
    let (number, unit) = text.split_at(unit_start.unwrap_or(text.len()));

    let prefix = unit.trim_end_matches('b').trim_end_matches('i');
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&known| known == prefix)?;
    let number: f64 = number.trim().parse().ok()?;

    (number >= 0.0).then(|| (number * 1024f64.powi(power as i32)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        assert_eq!(parse_size("500M"), Some(500 << 20));
        assert_eq!(parse_size(" 1.5 GiB "), Some(3 << 29));
        assert_eq!(parse_size("12"), Some(12));

        for unreadable in ["-1G", "G", "5 apples"] {
            assert_eq!(parse_size(unreadable), None);
        }
    }

    #[test]
    fn a_budget_with_no_unit_is_too_small_to_be_meant() {
        assert_eq!("8G".parse::<Memory>().unwrap().bytes(), 8 << 30);
        assert!("8".parse::<Memory>().is_err());
    }

    #[test]
    fn the_process_has_some_memory_and_less_than_the_machine() {
        assert!(Memory(1).is_exceeded());
        assert!(!Memory(Memory::of_machine()).is_exceeded());
    }
}
