//! What to do about an error. Advice that names an option is here, since no lower crate knows how
//! options are spelt.

use std::path::Path;

use endlab_chess::TablebaseError;
use endlab_discover::SearchError;
use endlab_exchange::ExchangeError;
use endlab_publish::{DatasetError, RemoveError};
use endlab_query::{ENGINE_COLUMNS, QueryError};
use endlab_rules::RuleError;
use endlab_slice_store::StoreError::{NoDisk, NoMemory};
use endlab_store::StoreError;
use endlab_study::StudyError;
use endlab_table::{Error, budget_in_words};
use endlab_uci::{EngineError, Trouble};

use crate::memory::Memory;
use crate::wording::Wording;

/// What to do about an error, in the words of one front end.
pub fn advice(error: &Error, wording: Wording) -> Option<String> {
    on_engine_column(error, wording)
        .or_else(|| error.advice())
        .or_else(|| on_engine(error.cause()?, wording))
        .or_else(|| on_exchange(error.cause()?, wording))
        .or_else(|| on_query(error.cause()?, wording))
        .or_else(|| on_dataset(error.cause()?))
        .or_else(|| on_search(error.cause()?, wording))
        .or_else(|| on_study(error.cause()?))
        .or_else(|| on_tablebase(error.cause()?, wording))
        .or_else(|| on_store(error.cause()?, wording))
        .or_else(|| on_remove(error.cause()?))
}

/// A name that would be a column, if the user had given an engine.
fn on_engine_column(error: &Error, wording: Wording) -> Option<String> {
    let name = match (error.cause(), error.cause(), error.cause()) {
        (Some(RuleError::NoSuchName { name, .. }), ..) => name,
        (_, Some(QueryError::NoSuchColumn { name, .. }), _) => name,
        (.., Some(StudyError::NoSuchEngine { name })) => {
            return Some(match wording {
                Wording::Flags => format!("a pipeline names no program: add --engine {name}=PATH"),
                Wording::Keywords => {
                    format!("a pipeline names no program: add engine={{{name:?}: path}}")
                }
            });
        }
        _ => return None,
    };

    let option = wording.option_such_as("engine", "stockfish");
    let advice = format!("that column comes from an engine: add {option}");
    ENGINE_COLUMNS
        .contains(&&*name.to_lowercase())
        .then_some(advice)
}

fn on_engine(cause: &EngineError, wording: Wording) -> Option<String> {
    let (EngineError::Failed { trouble, .. } | EngineError::NoEngine { trouble, .. }) = cause
    else {
        return None;
    };
    let [go, timeout] = ["go", "engine-timeout"].map(|name| wording.option(name));

    match trouble {
        Trouble::Late { .. } => Some(format!(
            "if it is only slow, allow more seconds with {timeout}"
        )),
        Trouble::IgnoresNodes { .. } => Some(format!("give {go} a limit such as \"depth 8\"")),
        _ => None,
    }
}

fn on_exchange(cause: &ExchangeError, wording: Wording) -> Option<String> {
    let cure = match cause {
        ExchangeError::NoFenColumn { .. } => "name the column of positions",
        ExchangeError::SeveralFenColumns { .. } => "rename one, or give its exact spelling",
        _ => return None,
    };
    Some(format!("{cure} with {}", wording.option("fen-column")))
}

fn on_query(cause: &QueryError, wording: Wording) -> Option<String> {
    Some(match *cause {
        QueryError::PredictsNothing => add_predicts(wording),
        QueryError::NoMemory { needed, .. } => {
            format!(
                "{}, or ask for fewer rows or a smaller table",
                more_memory(needed, wording)
            )
        }
        _ => return None,
    })
}

/// Python has no options for datasets, so this advice names flags.
fn on_dataset(cause: &DatasetError) -> Option<String> {
    let cure = match cause {
        DatasetError::PartsMissing { .. } => {
            "run each with --part, and with the same table, flags and version of endlab as here"
        }
        DatasetError::NoRoom { .. } => "free some space, or narrow it with --where or --canonical",
        _ => return None,
    };
    Some(cure.to_owned())
}

fn on_search(cause: &SearchError, wording: Wording) -> Option<String> {
    let [max_rules, budget] = ["max-rules", "budget"].map(|name| wording.option(name));
    match cause {
        SearchError::RepairPredictsNothing => Some(add_predicts(wording)),
        SearchError::NoSoundRepair => Some(format!("allow more with {max_rules} or {budget}")),
        _ => None,
    }
}

fn add_predicts(wording: Wording) -> String {
    format!("add {}", wording.option_such_as("predicts", "draw"))
}

fn on_study(cause: &StudyError) -> Option<String> {
    matches!(cause, StudyError::NoDataset { .. })
        .then(|| "`endlab init KPvK` writes a pipeline to start from".to_owned())
}

fn on_tablebase(cause: &TablebaseError, wording: Wording) -> Option<String> {
    let cure = match *cause {
        TablebaseError::Store(NoMemory { needed, .. }) => more_memory(needed, wording),
        TablebaseError::Store(NoDisk { .. }) => {
            "free some space, or point ENDLAB_CACHE at a larger disk (TMPDIR, with no cache)"
                .to_owned()
        }
        _ => return None,
    };
    let outcome_only = match wording {
        Wording::Flags => "--outcome",
        Wording::Keywords => "outcome_only=",
    };
    Some(format!(
        "{cure}, or ask for less: no depths (probe has {outcome_only}), or a {} that blocks the \
         pawns; `endlab solve --plan` tells what a question takes",
        wording.option("where")
    ))
}

fn more_memory(needed: u64, wording: Wording) -> String {
    let size = budget_in_words(needed);
    match wording {
        _ if needed > Memory::of_machine() => "use a machine with more memory".to_owned(),
        Wording::Flags => format!("give --memory {size}"),
        Wording::Keywords => {
            format!("call endlab.configure(memory=\"{size}\") if `ulimit -v` allows it")
        }
    }
}

fn on_store(cause: &StoreError, wording: Wording) -> Option<String> {
    let output = wording.option("output");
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
        StoreError::InTheWay { .. } => format!("move it, or choose another {output}"),
        StoreError::OnAnotherDisk { .. } => {
            format!("put the whole output folder on one disk; {output} may be a link to it")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_names_an_option_as_the_front_end_does() {
        let error = SearchError::NoSoundRepair.into();

        let [flags, keywords] = [Wording::Flags, Wording::Keywords].map(|it| advice(&error, it));

        assert_eq!(flags.unwrap(), "allow more with --max-rules or --budget");
        assert_eq!(keywords.unwrap(), "allow more with max_rules= or budget=");
    }
}
