//! The one way in which Rust runs Python code.
//!
//! While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which
//! aborts the process at a frame of Rust. A call from here holds such a thread still instead, as
//! Python itself does from 3.14 on.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::hint::black_box;
use std::mem::{forget, transmute};

use pyo3::ffi::{PyImport_ImportModule, PyObject, PyObject_CallObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Call = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
type Import = unsafe extern "C-unwind" fn(*const c_char) -> *mut PyObject;

/// Calls a function of Python with a tuple of arguments.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = function.py();
    let arguments = arguments.into_pyobject(py).map_err(Into::into)?;

    // SAFETY: `Call` is this function's type, but for allowing it to unwind, which `black_box`
    // keeps the compiler from ruling out again. The GIL is held, and the result is a new reference.
    unsafe {
        let call = black_box(transmute::<*const (), Call>(PyObject_CallObject as _));
        let result = held_at_exit(|| call(function.as_ptr(), arguments.as_ptr()));
        Bound::from_owned_ptr_or_err(py, result)
    }
}

/// Something that a module defines, by its name.
pub fn import<'py>(py: Python<'py>, module: &CStr, name: &str) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: as in `call`.
    let module = unsafe {
        let import = black_box(transmute::<*const (), Import>(PyImport_ImportModule as _));
        Bound::from_owned_ptr_or_err(py, held_at_exit(|| import(module.as_ptr())))
    };
    module?.getattr(name)
}

fn held_at_exit<T>(run_python: impl FnOnce() -> T) -> T {
    struct HoldThread;

    impl Drop for HoldThread {
        fn drop(&mut self) {
            loop {
                std::thread::park();
            }
        }
    }

    let if_unwinding = HoldThread;
    let result = run_python();
    forget(if_unwinding);
    result
}
