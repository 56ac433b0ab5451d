//! What a program needs of `unsafe` to manage its heap, and to end well when memory runs out.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};

/// An allocator that calls a function when it has no memory to give. Rust itself would abort, or
/// panic in an `unwrap`.
pub struct Watched<A> {
    allocator: A,
    when_exhausted: extern "C" fn() -> !,
}

impl<A> Watched<A> {
    /// `when_exhausted` should allocate nothing. It is `extern "C"` because an allocator must not
    /// unwind.
    pub const fn new(allocator: A, when_exhausted: extern "C" fn() -> !) -> Self {
        Self {
            allocator,
            when_exhausted,
        }
    }

    #[inline(always)]
    fn checked(&self, memory: *mut u8) -> *mut u8 {
        if memory.is_null() {
            (self.when_exhausted)();
        }
        memory
    }
}

// SAFETY: each method hands its arguments to the same method of the inner allocator, and returns
// what that returns or not at all.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Watched<A> {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that the inner allocator asks for.
        let given = unsafe { self.allocator.alloc(layout) };
        self.checked(given)
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that the inner allocator asks for.
        let given = unsafe { self.allocator.alloc_zeroed(layout) };
        self.checked(given)
    }

    #[inline(always)]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that the inner allocator asks for.
        let given = unsafe { self.allocator.realloc(memory, layout, new_size) };
        self.checked(given)
    }

    #[inline(always)]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: all memory that this gave out came from the inner allocator, with this layout.
        unsafe { self.allocator.dealloc(memory, layout) }
    }
}

/// Ends the process at once. The system takes all its memory back, so the allocator is not left to
/// hand that back piece by piece. Nothing is flushed.
pub fn end_process(status: u8) -> ! {
    // SAFETY: this is the signature in `unistd.h`, and in Windows's `stdlib.h`.
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    _exit(status.into())
}

/// Makes all threads share one heap of the C library, which serves only zstd and the starting of
/// threads.
///
/// glibc would reserve 64 MiB of address space for each thread, and a limit such as `ulimit -v`
/// counts those.
pub fn share_c_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;

        const M_ARENA_MAX: c_int = -8;

        // SAFETY: this is the signature in glibc's `malloc.h`.
        unsafe extern "C" {
            fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }

        // SAFETY: this only sets a number, under the heap's own lock.
        unsafe { mallopt(M_ARENA_MAX, 1) };
    }
}
