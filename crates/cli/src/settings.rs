//! What the environment says.

use std::env;
use std::path::PathBuf;

use endlab_chess::Cache;
use endlab_table::{Error, Result};

const DEFAULT_LIMIT: u64 = 8 << 30;

/// The cache, unless there is no place for one.
pub fn cache() -> Result<Option<Cache>> {
    let chosen = env::var_os("ENDLAB_CACHE")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    let limit = match env::var("ENDLAB_CACHE_LIMIT")
        .ok()
        .filter(|limit| !limit.is_empty())
    {
        Some(limit) => parse_size(&limit).ok_or_else(|| {
            Error::bad_input(format!("ENDLAB_CACHE_LIMIT is `{limit}`"))
                .help("write a size such as 500M or 20G")
        })?,
        None => DEFAULT_LIMIT,
    };
    Ok(chosen
        .or_else(|| Some(dirs::cache_dir()?.join("endlab")))
        .map(|folder| Cache::new(&folder, limit)))
}

fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(
        text.find(|letter: char| letter.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&prefix| prefix == unit.trim_end_matches('b').trim_end_matches('i'))?;
    number
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| *number >= 0.0)
        .map(|number| (number * 1024f64.powi(power as i32)) as u64)
}
