//! Failures as exceptions.

use std::any::Any;

use endlab::{Error, Excerpt, Fault, Wording, advice, message_of};
use pyo3::PyErr;

mod classes {
    pyo3::import_exception!(endlab._errors, Error);
    pyo3::import_exception!(endlab._errors, InputError);
}
pub use classes::{Error as Failure, InputError};

/// The exception for an error: its cause, its place, and what to do.
pub fn exception(error: Error) -> PyErr {
    let mut lines = vec![message_of(&error)];
    if let Some(place) = error.place() {
        lines.push(format!("in {}, line {}:", place.source.name, place.line()));
        lines.push(Excerpt::around(place).marked_line());
    }
    lines.extend(advice(&error, Wording::Keywords).map(|help| format!("help: {help}")));

    let message = lines.join("\n");
    match error.fault() {
        Fault::BadInput => InputError::new_err(message),
        Fault::Failure => Failure::new_err(message),
    }
}

/// The exception for a panic.
pub fn internal(panic: &(dyn Any + Send)) -> PyErr {
    let message = match panic.downcast_ref::<String>() {
        Some(message) => message,
        None => panic.downcast_ref::<&str>().copied().unwrap_or_default(),
    };
    Failure::new_err(format!(
        "internal error: {message}\nhelp: this is a fault in endlab; please report it"
    ))
}
