//! How much memory a task may take, and whether it has taken more.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use endlab::{Memory, budget_in_words, size_in_words};
use pyo3::prelude::*;

use crate::error::Failure;
use crate::heap;

/// What the command's main thread has.
pub const STACK_BYTES: usize = 8 << 20;
/// The addresses that one more of a task's threads takes: its stack, and that of one of the solver's.
const BYTES_PER_THREAD: u64 = STACK_BYTES as u64 + (3 << 20);
/// Polars starts two threads for each core, although they get no work.
const BYTES_PER_CORE: u64 = 5 << 20;
/// For the heap's reserve, and the threads that run Polars and wait for the solver.
const BYTES_PER_TASK: u64 = 20 << 20;
const LEAST_ROOM: u64 = 8 << 20;

static RUNNING_TASKS: AtomicI64 = AtomicI64::new(0);

pub fn running_tasks() -> i64 {
    RUNNING_TASKS.load(Relaxed)
}

/// For a forked child, in which none of them goes on.
pub fn forget_running_tasks() {
    RUNNING_TASKS.store(0, Relaxed);
}

/// Counts as a running task until it is dropped.
pub struct Running(());

impl Running {
    pub fn start() -> Self {
        RUNNING_TASKS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING_TASKS.fetch_sub(1, Relaxed);
    }
}

/// The memory of one task, on top of what the process already has.
#[derive(Clone, Copy)]
pub struct Budget {
    /// What the lab plans for.
    pub memory: Memory,
    /// 0 stands for one on each core.
    pub threads: usize,
    /// Whether the rows that the task has handed on are their reader's memory, and not its own.
    pub is_streaming: bool,
    /// The task's share of what a limit such as `ulimit -v` leaves, if there is one.
    room: Option<u64>,
    held_before: i64,
    refusals_before: u64,
}

impl Budget {
    /// What the user asked for, as far as the machine and the process's limits allow it.
    pub fn new(memory: Option<Memory>, threads: Option<usize>) -> PyResult<Self> {
        let possible = memory.filter(|memory| memory.bytes() <= Memory::of_machine());
        let mut budget = Self {
            memory: possible.unwrap_or_else(Memory::usual),
            threads: threads.unwrap_or(0),
            is_streaming: false,
            room: None,
            held_before: heap::held(),
            refusals_before: heap::refusals(),
        };

        let addresses = addresses_left();
        heap::choose(addresses.is_some());
        if let Some(addresses) = addresses {
            budget.fit_into(addresses)?;
        }
        heap::set_reserve_aside();
        Ok(budget)
    }

    /// Whether the process has a limit such as `ulimit -v`.
    pub fn is_limited(&self) -> bool {
        self.room.is_some()
    }

    fn fit_into(&mut self, addresses: u64) -> PyResult<()> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.threads == 0 {
            let affordable = addresses / 4 / BYTES_PER_THREAD;
            self.threads = (affordable as usize).clamp(1, cores);
        }
        let stacks = self.threads as u64 * BYTES_PER_THREAD + cores as u64 * BYTES_PER_CORE;

        // The other half is for Python, for the gaps in the heap, and for stopping in time.
        let room = addresses.saturating_sub(stacks + BYTES_PER_TASK) / 2;
        if room < LEAST_ROOM {
            return Err(Failure::new_err(format!(
                "out of memory: the process's limit leaves {}, too little for a question with \
                 threads={}\nhelp: raise the limit (see `ulimit -v`), or configure fewer threads",
                size_in_words(addresses),
                self.threads
            )));
        }

        // A small question needs less than the least budget, so it gets its chance.
        self.room = Some(room);
        self.memory = self.memory.at_most(room);
        Ok(())
    }

    /// Fails if the task has taken too much. The lab keeps to the budget where it can plan, but a
    /// stage such as a search for rules does not know beforehand what it will need.
    pub fn check(&self) -> Result<(), Overrun> {
        if heap::refusals() > self.refusals_before {
            return Err(Overrun::Refused);
        }
        let taken = u64::try_from(heap::held() - self.held_before).unwrap_or(0);
        if self.room.is_some_and(|room| taken > room) {
            return Err(Overrun::Refused);
        }

        // The heap cannot tell one task's memory from another's, so they pool their budgets.
        let allowed = self.memory.bytes();
        if !self.is_streaming && taken > allowed * running_tasks().max(1) as u64 {
            return Err(Overrun::OverBudget { allowed });
        }
        Ok(())
    }
}

/// Why a task must stop.
#[derive(Clone, Copy)]
pub enum Overrun {
    /// The system has no more memory for it.
    Refused,
    OverBudget {
        allowed: u64,
    },
}

impl From<Overrun> for PyErr {
    fn from(overrun: Overrun) -> Self {
        Failure::new_err(match overrun {
            Overrun::Refused => {
                "out of memory\nhelp: allow the process more (see `ulimit -v`), or ask for less"
                    .to_owned()
            }
            Overrun::OverBudget { allowed } => format!(
                "the question needs more than its {} of memory\n\
                 help: ask for less, or allow more with endlab.configure(memory=)",
                budget_in_words(allowed)
            ),
        })
    }
}

/// The bytes that `ulimit -v` and `ulimit -d` still allow the process, if either is set.
#[cfg(target_os = "linux")]
fn addresses_left() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    let left_of = |(resource, field): (Resource, &str)| {
        let limit = getrlimit(resource).current?;
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix(field))?;
        let kibibytes: u64 = line.trim_end_matches("kB").trim().parse().ok()?;
        Some(limit.saturating_sub(kibibytes << 10))
    };
    let limits = [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")];
    limits.into_iter().filter_map(left_of).min()
}

/// Only Linux enforces such limits.
#[cfg(not(target_os = "linux"))]
fn addresses_left() -> Option<u64> {
    None
}
