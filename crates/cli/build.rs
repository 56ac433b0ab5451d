//! Puts the bundled pipelines and a digest of the source into the binary.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!(
        "cargo::rustc-env=ENDLAB_BUILD={:016x}",
        source_digest(&root)?
    );

    let entries: String = bundled_files(&root.join("pipelines"))?
        .iter()
        .map(|path| {
            format!(
                "({:?}, include_str!({path:?})),",
                path.file_name().unwrap_or_default()
            )
        })
        .collect();
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("bundled.rs"),
        format!("&[{entries}]"),
    )?;
    Ok(())
}

fn source_digest(root: &Path) -> io::Result<u64> {
    let mut sources = vec![root.join("Cargo.lock")];
    watch(&sources[0]);

    for member in visible_entries(&root.join("crates"))? {
        let folder = member.join("src");
        if folder.is_dir() {
            watch(&folder);
            sources.extend(files_below(&folder)?);
        }
    }

    let mut digest = DefaultHasher::new();
    for source in sources {
        fs::read(source)?.hash(&mut digest);
    }
    Ok(digest.finish())
}

/// The pipelines and their counts. Whatever else lies in the folder, such as a backup or a picture, is left out.
fn bundled_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    watch(folder);

    let is_bundled = |path: &PathBuf| {
        let has_ending = path
            .extension()
            .is_some_and(|ending| ending == "toml" || ending == "csv");
        let is_text = || fs::read_to_string(path).is_ok_and(|text| !text.contains('\0'));
        has_ending && path.is_file() && is_text()
    };
    Ok(visible_entries(folder)?
        .into_iter()
        .filter(is_bundled)
        .collect())
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();

    for path in visible_entries(folder)? {
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// What a folder holds, in order, without the hidden files that editors and file managers leave.
fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();

    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| !name.starts_with('.'))
        {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
