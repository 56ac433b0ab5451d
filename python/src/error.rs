//! Failures as exceptions, in the words of Python. No other crate knows its keywords.

use std::any::Any;

use endlab::{
    Error, ExchangeError, Fault, QueryError, SearchError, StoreError, TablebaseError,
    budget_in_words,
};
use pyo3::PyErr;

mod classes {
    pyo3::import_exception!(endlab._errors, Error);
    pyo3::import_exception!(endlab._errors, InputError);
}
pub use classes::{Error as Failure, InputError};

/// The exception for an error: its cause, its place, and what to do.
pub fn exception(error: Error) -> PyErr {
    let mut lines = vec![format!("{:.1000}", error.to_string())];
    lines.extend(error.place().map(endlab_cli::excerpt));
    lines.extend(help(&error).map(|help| format!("help: {help}")));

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

fn help(error: &Error) -> Option<String> {
    let needed = match (error.cause(), error.cause()) {
        (Some(&TablebaseError::NoMemory { needed, .. }), _)
        | (_, Some(&QueryError::NoMemory { needed, .. })) => Some(needed),
        _ => None,
    };
    if let Some(size) = needed.map(budget_in_words) {
        return Some(format!(
            "ask for less, or call endlab.configure(memory=\"{size}\") if the machine and \
             `ulimit -v` allow it"
        ));
    }
    error
        .advice()
        .or_else(|| keywords(error).map(str::to_owned))
}

fn keywords(error: &Error) -> Option<&'static str> {
    let predicts_nothing = matches!(error.cause(), Some(QueryError::PredictsNothing))
        || matches!(error.cause(), Some(SearchError::RepairPredictsNothing));

    if predicts_nothing {
        Some("add predicts=, such as predicts=\"draw\"")
    } else if let Some(ExchangeError::NoFenColumn { .. }) = error.cause() {
        Some("name the column of positions with fen_column=")
    } else if let Some(SearchError::NoSoundRepair) = error.cause() {
        Some("allow more with max_rules= or budget=")
    } else if let Some(TablebaseError::NoDisk { .. }) = error.cause() {
        Some("free some space, or point ENDLAB_CACHE at a larger disk")
    } else if let Some(StoreError::InTheWay { .. }) = error.cause() {
        Some("move it, or choose another output=")
    } else {
        None
    }
}
