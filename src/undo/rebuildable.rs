//! Caches and build output, which undo leaves out.

use std::path::Path;

use crate::sys::fs;
use crate::text;

/// A directory that holds this file says of itself that it is a cache.
pub const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Directories that nobody keeps work in, wherever they are.
#[rustfmt::skip]
const CACHES: &[&str] = &[
    "node_modules", "bower_components", "__pycache__", "__pypackages__", ".venv", ".tox", ".nox",
    ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".eggs", ".cache", ".npm",
    ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".angular", ".turbo", ".parcel-cache", ".vite",
    ".docusaurus", ".astro", ".nyc_output", ".terraform", ".terragrunt-cache", ".dart_tool",
    ".zig-cache", "zig-cache", ".stack-work", "dist-newstyle", "elm-stuff", ".direnv", ".ccache",
    "DerivedData", "CMakeFiles", "htmlcov", "site-packages",
];
/// The same, known by the end of their paths.
#[rustfmt::skip]
const CACHE_PATHS: &[&str] = &[
    "/var/cache", "/var/lib/apt/lists", "Library/Caches", ".cargo/registry", ".cargo/git",
    ".rustup/toolchains", ".m2/repository", ".gradle/caches", "go/pkg", ".nuget/packages",
    ".yarn/cache", ".bun/install", ".local/share/Trash", ".Trash",
];
/// Names that sources have too. Each is build output if a `.gitignore` names it and, where files
/// are listed, one of those is beside it.
#[rustfmt::skip]
const OUTPUTS: &[(&str, &[&str])] = &[
    ("target", &["Cargo.toml", "pom.xml", "build.sbt", "project.clj", "dbt_project.yml"]),
    ("build", &[]), ("_build", &[]), (".build", &[]), ("cmake-build-*", &[]), ("dist", &[]),
    ("*.egg-info", &[]), (".gradle", &[]), ("coverage", &[]), ("zig-out", &[]), (".output", &[]),
    ("test-results", &["package.json"]), ("playwright-report", &[]), ("storybook-static", &[]),
    ("out", &["package.json", "foundry.toml"]), ("_site", &[]), ("site", &["mkdocs.yml"]),
    ("bin", &["*.csproj", "*.fsproj", "go.mod"]), ("obj", &["*.csproj", "*.fsproj"]),
    ("vendor", &["composer.json", "go.mod", "Gemfile"]), ("deps", &["mix.exs"]),
    ("Pods", &["Podfile"]),
];
/// What `python -m venv` makes beside its `pyvenv.cfg`, in a directory that may hold work too.
const IN_VIRTUAL_ENVIRONMENT: &[&str] = &["bin", "lib", "lib64", "include", "share"];
/// Files that are kept where that costs little, but whose loss is neither asked about nor announced.
#[rustfmt::skip]
const DISPOSABLE: &[&str] = &[
    "*.pyc", "*.pyo", "*.o", "*.class", "*.tsbuildinfo", "*.tmp", "*.swp", "*.orig",
    "*.rej", "*.pid", "*.lock", "*.log", ".DS_Store", "Thumbs.db", ".coverage*", ".eslintcache",
    "pyvenv.cfg", "nohup.out",
];
/// How far above a directory a `.gitignore` is looked for.
const IGNORE_FILES_READ: usize = 6;

pub fn is_cache_name(name: &str) -> bool {
    CACHES.contains(&name)
}

/// Where the disk cannot be asked.
pub fn is_output_name(name: &str) -> bool {
    let mut outputs = OUTPUTS.iter();
    outputs.any(|(pattern, beside)| {
        (beside.is_empty() || name == "target") && text::fits(pattern, name)
    })
}

pub fn is_disposable_name(name: &str) -> bool {
    DISPOSABLE.iter().any(|pattern| text::fits(pattern, name))
}

/// By the directory's name and what is beside it. Whoever lists it looks for [`CACHE_TAG`].
pub fn is_rebuildable(directory: &Path) -> bool {
    let name = fs::name_of(directory);
    let is_output = |(pattern, beside): &(&str, &[&str])| {
        text::fits(pattern, name)
            && (beside.is_empty() || has_beside(directory, beside))
            && is_ignored(directory)
    };
    let path = directory.as_os_str().as_encoded_bytes();
    let ends_so = |end: &&str| path.ends_with(end.as_bytes()) && directory.ends_with(end);
    is_cache_name(name)
        || CACHE_PATHS.iter().any(ends_so)
        || OUTPUTS.iter().any(is_output)
        || (IN_VIRTUAL_ENVIRONMENT.contains(&name)
            && directory.with_file_name("pyvenv.cfg").exists()
            && !directory.with_file_name(".git").exists())
}

/// Whether a directory is such a one or is in one. A project may lie in a cache, so nothing counts
/// that holds the directory in which the agent works.
pub fn is_in_rebuildable(directory: &Path, project: &Path) -> bool {
    let mut above = directory
        .ancestors()
        .take_while(|it| !project.starts_with(it));
    above.any(|it| is_rebuildable(it) || it.join(CACHE_TAG).exists())
}

fn has_beside(directory: &Path, patterns: &[&str]) -> bool {
    let beside = directory.parent().and_then(|parent| fs::list(parent).ok());
    let fits = |path: &Path| patterns.iter().any(|it| text::fits(it, fs::name_of(path)));
    beside.iter().flatten().any(|path| fits(path))
}

/// Only the plain ways to ignore a directory are read, and a `!` line about it undoes them: a miss
/// costs a copy, and a wrong match would cost the files.
fn is_ignored(directory: &Path) -> bool {
    let name = fs::name_of(directory);
    for above in directory.ancestors().skip(1).take(IGNORE_FILES_READ) {
        let lines = fs::read_lossily(&above.join(".gitignore")).unwrap_or_default();
        let way = directory.strip_prefix(above).unwrap_or(directory);
        let way = way.to_string_lossy();
        let mut lines = text::without_bom(&lines).lines().map(str::trim);
        if lines
            .clone()
            .any(|line| line.starts_with('!') && line.contains(name))
        {
            return false;
        }
        let names_it = |line: &str| {
            let line = line.trim_end_matches(['*', '/']);
            let anywhere = line.strip_prefix("**/").unwrap_or(line);
            !line.is_empty()
                && (line.trim_start_matches('/') == way
                    || (!anywhere.contains('/') && text::fits(anywhere, name))
                    || (anywhere.ends_with('-') && name.starts_with(anywhere)))
        };
        if lines.any(names_it) {
            return true;
        }
        if above.join(".git").exists() {
            break;
        }
    }
    false
}
