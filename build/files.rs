//! Reading a directory of data files.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each file with this ending and its text, in the order of their names.
pub fn read_all(directory: &Path, ending: &str) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_some_and(|found| found == ending) {
            files.push((path.clone(), fs::read_to_string(path)?));
        }
    }
    files.sort();
    Ok(files)
}

/// Hands each TOML file to `compile`. A mistake is named with its file.
pub fn for_each<T: DeserializeOwned>(
    directory: &str,
    mut compile: impl FnMut(&Path, T) -> Result<()>,
) -> Result<()> {
    for (path, text) in read_all(Path::new(directory), "toml")? {
        let parsed = toml_edit::de::from_str(&text).map_err(Into::into);
        let compiled = parsed.and_then(|file| compile(&path, file));
        compiled.map_err(|error| format!("{}: {error}\nSee data/README.md.", path.display()))?;
    }
    Ok(())
}

/// A list of words as a Rust string, with one space between them.
pub fn words(list: &str) -> String {
    format!("{:?}", Vec::from_iter(list.split_whitespace()).join(" "))
}
