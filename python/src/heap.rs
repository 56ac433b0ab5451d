//! The package's allocator. Unlike the command's, it lives in somebody else's process, which it
//! must neither end nor hang.
//!
//! | Danger | What is done about it |
//! |---|---|
//! | Rust aborts when the system refuses memory | The thread waits, and its question is given up |
//! | A fork copies mimalloc's locks while another thread holds them | The child uses the C library's allocator |
//! | mimalloc takes a gigabyte of addresses at a time, and keeps them | Under `ulimit -v`, so does the parent |

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicPtr, AtomicU64};
use std::thread;
use std::time::Duration;

use mimalloc::MiMalloc;

use crate::generation;

/// A thread reports what it has taken in steps of this size, so that threads seldom meet.
const COUNTING_STEP: i64 = 64 << 10;
/// Set aside so that Python can still raise an exception when a question has taken all the rest.
const RESERVE: Layout = Layout::new::<[u8; 8 << 20]>();
/// A thread that was refused memory tries again so often, while the others of its question stop.
const RETRIES: usize = 20;
const RETRY_AFTER: Duration = Duration::from_millis(10);

#[global_allocator]
static HEAP: Heap = Heap;

static PREFERS_MIMALLOC: AtomicBool = AtomicBool::new(false);
static SERVES_COMMAND: AtomicBool = AtomicBool::new(false);
static HELD: AtomicI64 = AtomicI64::new(0);
static REFUSALS: AtomicU64 = AtomicU64::new(0);
static RESERVED: AtomicPtr<u8> = AtomicPtr::new(null_mut());

thread_local! {
    static UNREPORTED: Cell<i64> = const { Cell::new(0) };
}

// SAFETY: this is the signature in `mimalloc.h`. The function takes any pointer, and no lock.
unsafe extern "C" {
    safe fn mi_is_in_heap_region(memory: *const c_void) -> bool;
}

/// The bytes that endlab holds now. Only the difference of two readings is exact enough to use.
pub fn held() -> i64 {
    HELD.load(Relaxed)
}

/// How often the system has refused a question memory.
pub fn refusals() -> u64 {
    REFUSALS.load(Relaxed)
}

/// Chooses the allocator, by whether the process now has a limit such as `ulimit -v`.
pub fn choose(is_limited: bool) {
    PREFERS_MIMALLOC.store(!is_limited, Relaxed);
    if is_limited {
        endlab_simd::share_c_heap();
    }
}

/// Sets the reserve aside, unless it still is.
pub fn set_reserve_aside() {
    if RESERVED.load(Relaxed).is_null() {
        // SAFETY: the layout's size is not zero.
        replace_reserve(unsafe { System.alloc(RESERVE) });
    }
}

/// Gives Python the memory that was set aside.
pub fn release_reserve() {
    replace_reserve(null_mut());
}

fn replace_reserve(new: *mut u8) {
    let old = RESERVED.swap(new, AcqRel);
    if !old.is_null() {
        // SAFETY: the reserve was allocated with this layout, and the swap made it ours alone.
        unsafe { System.dealloc(old, RESERVE) };
    }
}

/// From now on the process is the command's, and ends when its memory runs out.
pub fn serve_command() {
    PREFERS_MIMALLOC.store(true, Relaxed);
    SERVES_COMMAND.store(true, Relaxed);
}

struct Heap;

fn uses_mimalloc() -> bool {
    PREFERS_MIMALLOC.load(Relaxed) && !generation::is_child()
}

fn is_mimallocs(memory: *mut u8) -> bool {
    mi_is_in_heap_region(memory.cast())
}

fn count(bytes: i64) {
    let unreported = UNREPORTED.get() + bytes;
    if unreported.abs() < COUNTING_STEP {
        UNREPORTED.set(unreported);
    } else {
        UNREPORTED.set(0);
        HELD.fetch_add(unreported, Relaxed);
    }
}

/// The memory that `allocate` gives, which adds so many bytes to what is held. It is never null.
fn obtain(bytes: i64, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let mut memory = allocate();
    if memory.is_null() {
        memory = wait_for_memory(&allocate);
    }
    count(bytes);
    memory
}

#[cold]
fn wait_for_memory(allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    if SERVES_COMMAND.load(Relaxed) {
        endlab_cli::out_of_memory();
    }
    REFUSALS.fetch_add(1, Relaxed);

    // SAFETY: any thread may ask this, with or without the GIL.
    let is_pythons_thread = !unsafe { pyo3::ffi::PyGILState_GetThisThreadState() }.is_null();
    if is_pythons_thread {
        release_reserve();
    }

    // An allocator must not unwind. So a question's thread that gets nothing stays here for good,
    // and leaves the reserve to the thread that raises the exception.
    for attempt in 0.. {
        thread::sleep(RETRY_AFTER);
        if !is_pythons_thread && attempt >= RETRIES {
            break;
        }
        let memory = allocate();
        if !memory.is_null() {
            return memory;
        }
    }
    loop {
        thread::sleep(Duration::MAX);
    }
}

// SAFETY: each method hands its arguments to the same method of mimalloc or of the C library's
// allocator, and memory only ever goes back to the one that gave it.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that both allocators ask for.
        obtain(layout.size() as i64, || unsafe {
            match uses_mimalloc() {
                true => MiMalloc.alloc(layout),
                false => System.alloc(layout),
            }
        })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that both allocators ask for.
        obtain(layout.size() as i64, || unsafe {
            match uses_mimalloc() {
                true => MiMalloc.alloc_zeroed(layout),
                false => System.alloc_zeroed(layout),
            }
        })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let growth = new_size as i64 - layout.size() as i64;

        // SAFETY: the caller's promises are the ones that both allocators ask for, and make the
        // new layout valid. A `realloc` that fails leaves the memory as it was.
        unsafe {
            if !is_mimallocs(memory) {
                return obtain(growth, || System.realloc(memory, layout, new_size));
            }
            if uses_mimalloc() {
                return obtain(growth, || MiMalloc.realloc(memory, layout, new_size));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            ptr::copy_nonoverlapping(memory, moved, layout.size().min(new_size));
            self.dealloc(memory, layout);
            moved
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        count(-(layout.size() as i64));

        // SAFETY: the memory goes back to the allocator that gave it, with its layout. A child
        // leaves alone what its parent had from mimalloc: the two share those pages anyway.
        unsafe {
            if !is_mimallocs(memory) {
                System.dealloc(memory, layout);
            } else if !generation::is_child() {
                MiMalloc.dealloc(memory, layout);
            }
        }
    }
}
