//! What to say of an error in the words of the command line. No other crate knows its flags.

use std::path::Path;

use endlab::{
    DatasetError, Error, ExchangeError, Memory, QueryError, RemoveError, SearchError, StoreError,
    StudyError, TablebaseError, budget_in_words,
};

const ADD_PREDICTS: &str = "add --predicts, such as --predicts draw";

/// What to do about it.
pub fn help(error: &Error) -> Option<String> {
    error
        .advice()
        .or_else(|| on_exchange(error.cause()?).map(str::to_owned))
        .or_else(|| on_query(error.cause()?).map(str::to_owned))
        .or_else(|| on_dataset(error.cause()?).map(str::to_owned))
        .or_else(|| on_search(error.cause()?).map(str::to_owned))
        .or_else(|| on_study(error.cause()?).map(str::to_owned))
        .or_else(|| on_tablebase(error.cause()?))
        .or_else(|| on_store(error.cause()?))
        .or_else(|| on_remove(error.cause()?))
}

fn on_exchange(cause: &ExchangeError) -> Option<&'static str> {
    match cause {
        ExchangeError::NoFenColumn { .. } => Some("name the column of positions with --fen-column"),
        ExchangeError::SeveralFenColumns { .. } => {
            Some("rename one, or give its exact spelling with --fen-column")
        }
        _ => None,
    }
}

fn on_query(cause: &QueryError) -> Option<&'static str> {
    match cause {
        QueryError::PredictsNothing => Some(ADD_PREDICTS),
        QueryError::NoMemory { .. } => Some("give --memory that size, or ask for fewer rows"),
        _ => None,
    }
}

fn on_dataset(cause: &DatasetError) -> Option<&'static str> {
    match cause {
        DatasetError::PartsMissing { .. } => Some(
            "run each with --part, and with the same table, flags and version of endlab as here",
        ),
        DatasetError::NoRoom { .. } => {
            Some("free some space, or narrow it with --where or --canonical")
        }
        _ => None,
    }
}

fn on_search(cause: &SearchError) -> Option<&'static str> {
    match cause {
        SearchError::RepairPredictsNothing => Some(ADD_PREDICTS),
        SearchError::NoSoundRepair => Some("allow more with --max-rules or --budget"),
        _ => None,
    }
}

fn on_study(cause: &StudyError) -> Option<&'static str> {
    matches!(cause, StudyError::NoDataset { .. })
        .then_some("`endlab init KPvK` writes a pipeline to start from")
}

fn on_tablebase(cause: &TablebaseError) -> Option<String> {
    const ASK_FOR_LESS: &str = "or ask for less: no depths (probe has --outcome), \
        or a --where that blocks the pawns; `endlab solve --plan` tells what a question takes";

    let cure = match *cause {
        TablebaseError::NoMemory { needed, .. } if needed <= Memory::of_machine() => {
            format!("give --memory {}", budget_in_words(needed))
        }
        TablebaseError::NoMemory { .. } => "use a machine with more memory".to_owned(),
        TablebaseError::NoDisk { .. } => {
            "free some space, or point ENDLAB_CACHE at a larger disk (TMPDIR, with --no-cache)"
                .to_owned()
        }
        _ => return None,
    };
    Some(format!("{cure}, {ASK_FOR_LESS}"))
}

fn on_store(cause: &StoreError) -> Option<String> {
    let rename_or_remove = |owner, root| {
        let remove = remove_command(owner, root);
        format!("give the new one another name, or take the old one out: {remove}")
    };

    Some(match cause {
        StoreError::StudyNameTaken { root, existing, .. } => rename_or_remove(existing, root),
        StoreError::DatasetNameTaken {
            root,
            existing,
            study,
        } => rename_or_remove(study.as_ref().unwrap_or(existing), root),
        StoreError::InTheWay { .. } => "move it, or choose another --output".to_owned(),
        StoreError::OnAnotherDisk { .. } => {
            "put the whole output folder on one disk; --output may be a link to it".to_owned()
        }
        StoreError::DamagedSteps { .. } => {
            "delete that file; `endlab verify` then names the files that differ".to_owned()
        }
        _ => return None,
    })
}

fn on_remove(cause: &RemoveError) -> Option<String> {
    Some(match cause {
        RemoveError::NoFolder { .. } => "name a folder that endlab wrote, with --output".to_owned(),
        RemoveError::PartOfStudy { root, study, .. } => {
            let remove = remove_command(study, root);
            format!("drop it from the pipeline and run that again, or take the study out: {remove}")
        }
        RemoveError::Ambiguous { .. } => "say which, with --study or --export".to_owned(),
        RemoveError::NotThere { .. } => return None,
    })
}

fn remove_command(name: &str, root: &Path) -> String {
    format!("endlab remove {name} --output {}", root.display())
}
