//! The env files of the project that an agent works in. Their values are secrets wherever they turn up.
//!
//! Every hook looks in the agent's directory and those above it. The rest of a repository is searched
//! at each prompt, and what that found is kept as a list.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::config::layers::is_repository;
use super::installation::Installation;
use crate::edit::dotenv;
use crate::error::Result;
use crate::gate::is_env_file_name;
use crate::store::Bucket;
use crate::sys::fs;

/// How far up a project is taken to reach when it is no repository.
const LEVELS_WITHOUT_REPOSITORY: usize = 3;
/// Enough for `apps/web/config/.env`.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 10_000;
const MOST_FILES: usize = 50;
const LARGEST_FILE: u64 = 256 << 10;
const GENERATED: [&str; 7] = [
    "node_modules",
    "target",
    "vendor",
    "venv",
    "dist",
    "build",
    "__pycache__",
];

pub fn of_project(installation: &Installation, directory: &str) -> BTreeSet<PathBuf> {
    let (directories, repository) = project(installation, directory);
    let mut files = BTreeSet::new();
    for directory in directories {
        let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
        let named = entries
            .take(MOST_ENTRIES)
            .filter(|entry| entry.file_name().to_str().is_some_and(is_env_file_name));
        files.extend(named.map(|entry| entry.path()));
    }
    if let Some(repository) = repository {
        let list = fs::read_lossily(&list_path(installation, repository));
        files.extend(list.unwrap_or_default().lines().map(PathBuf::from));
    }
    files.retain(|path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE));
    files
}

pub fn variables(installation: &Installation, directory: &str) -> Vec<(String, String)> {
    let files = of_project(installation, directory);
    let mut variables = Vec::new();
    // One that cannot be read here cannot be read by the agent's commands either.
    for text in files.iter().flat_map(|path| dotenv::read(path)) {
        variables.extend(dotenv::entries(&text).map(|(name, value)| (name.into(), value.into())));
    }
    variables
}

pub fn search(installation: &Installation, directory: &str) -> Result<()> {
    let (_, Some(repository)) = project(installation, directory) else {
        return Ok(());
    };
    let is_generated = |entry: &DirEntry| {
        let name = fs::name_of(entry.path());
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (name.starts_with('.') || GENERATED.contains(&name))
    };
    let entries = WalkDir::new(repository).max_depth(DEEPEST).into_iter();
    let entries = entries
        .filter_entry(|entry| !is_generated(entry))
        .take(MOST_ENTRIES);
    let found = entries
        .flatten()
        .filter(|entry| is_env_file_name(fs::name_of(entry.path())));
    let list = String::from_iter(
        found
            .take(MOST_FILES)
            .map(|it| format!("{}\n", it.path().display())),
    );
    let path = list_path(installation, repository);
    if fs::read_lossily(&path)? == list {
        return Ok(());
    }
    installation.store.make_room(Bucket::EnvFiles)?;
    fs::write_private(&path, list)
}

fn list_path(installation: &Installation, repository: &Path) -> PathBuf {
    installation
        .store
        .file_in(Bucket::EnvFiles, &repository.to_string_lossy())
}

/// The directories from this one up to the project's top, and that top if it is a repository's. A
/// home is no project, nor is `/tmp`.
fn project<'a>(
    installation: &Installation,
    directory: &'a str,
) -> (Vec<&'a Path>, Option<&'a Path>) {
    let home = installation.env.home().unwrap_or(Path::new("/"));
    let is_below_top =
        |it: &&Path| it.is_absolute() && it.parent().is_some() && !home.starts_with(it);
    let mut directories = Vec::from_iter(Path::new(directory).ancestors().take_while(is_below_top));
    let top = directories.iter().position(|it| is_repository(it));
    directories.truncate(top.map_or(LEVELS_WITHOUT_REPOSITORY, |top| top + 1));
    let repository = top.map(|top| directories[top]);
    directories.retain(|it| repository.is_some() || !it.ends_with("tmp"));
    (directories, repository)
}
