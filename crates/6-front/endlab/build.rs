//! Puts the bundled pipelines and a digest of the source into the library.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../..");

    let digest = source_digest(&root)?;
    println!("cargo::rustc-env=ENDLAB_BUILD={digest:016x}");

    let mut entries = String::new();
    for path in bundled_files(&root.join("pipelines"))? {
        let name = path.file_name().unwrap_or_default();
        entries += &format!("BundledFile {{ name: {name:?}, text: include_str!({path:?}) }},");
    }
    let generated = Path::new(&env::var("OUT_DIR")?).join("bundled.rs");
    fs::write(generated, format!("&[{entries}]"))?;
    Ok(())
}

fn source_digest(root: &Path) -> io::Result<u64> {
    let lock_file = root.join("Cargo.lock");
    watch(&lock_file);

    let mut sources = vec![lock_file];
    let mut layers = visible_entries(&root.join("crates"))?;
    layers.retain(|layer| layer.is_dir());
    for layer in layers {
        for member in visible_entries(&layer)? {
            let folder = member.join("src");
            if folder.is_dir() {
                watch(&folder);
                sources.extend(files_below(&folder)?);
            }
        }
    }

    let mut digest = DefaultHasher::new();
    for source in sources {
        fs::read(source)?.hash(&mut digest);
    }
    Ok(digest.finish())
}

/// The pipelines and their counts. Whatever else lies in the folder, such as a backup or a picture,
/// is left out.
fn bundled_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    watch(folder);

    let mut paths = visible_entries(folder)?;
    paths.retain(|path| {
        let ending = path.extension().unwrap_or_default();
        let is_text = || fs::read_to_string(path).is_ok_and(|text| !text.contains('\0'));
        (ending == "toml" || ending == "csv") && path.is_file() && is_text()
    });
    Ok(paths)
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
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| !name.starts_with('.')) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
