//! Asking git about a repository.
//!
//! A repository's config can name programs that git then runs. So git is never given the repository,
//! but an empty one of ours with links to its objects, refs and index.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::env::Environment;
use super::fs::{self, path_as_bytes};
use super::process;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    #[serde(with = "path_as_bytes")]
    pub work_tree: PathBuf,
    /// Has the index and `HEAD`.
    #[serde(with = "path_as_bytes")]
    directory: PathBuf,
    /// Has the objects and the refs. It is another only for a linked work tree.
    #[serde(with = "path_as_bytes")]
    pub common: PathBuf,
}

impl Repository {
    pub fn at(work_tree: &Path) -> Option<Repository> {
        let named_in = |file: &Path, prefix: &str| {
            let line = fs::read_text(file).ok()??;
            let path = file.with_file_name(line.strip_prefix(prefix)?.trim());
            path.canonicalize().ok()
        };
        let dot_git = work_tree.join(".git");
        let directory = match dot_git.metadata().ok()?.is_dir() {
            true => dot_git,
            false => named_in(&dot_git, "gitdir:")?,
        };
        let common = named_in(&directory.join("commondir"), "");
        directory.join("HEAD").is_file().then(|| Repository {
            work_tree: work_tree.to_owned(),
            common: common.unwrap_or_else(|| directory.clone()),
            directory,
        })
    }

    /// That of a linked work tree or a submodule that is gone, given what its `.git` said.
    pub fn once_at(work_tree: &Path, link: &str) -> Option<Repository> {
        let mut common = work_tree.to_owned();
        for step in Path::new(link.strip_prefix("gitdir:")?.trim()) {
            match step == ".." {
                true => _ = common.pop(),
                false => common.push(step),
            }
        }
        if common.parent()?.ends_with("worktrees") {
            common = common.parent()?.parent()?.to_owned();
        }
        Some(Repository {
            work_tree: work_tree.to_owned(),
            directory: common.clone(),
            common,
        })
    }

    /// Whether the index may have a file in one of these directories. It starts no process.
    pub fn may_track(&self, directories: &[PathBuf]) -> bool {
        let index = std::fs::read(self.index()).unwrap_or_default();
        // Version 4 leaves out what a path shares with the one before it.
        let has_whole_paths = index.get(7) != Some(&4);
        let inside = directories
            .iter()
            .filter_map(|it| it.strip_prefix(&self.work_tree).ok());
        inside.map(|it| it.join("")).any(|path| {
            let mut found = memchr::memmem::find_iter(&index, path.as_os_str().as_bytes());
            !has_whole_paths || found.any(|at| at > 0 && index[at - 1] != b'/')
        })
    }

    /// The innermost that holds a path.
    pub fn around(path: &Path) -> Option<Repository> {
        path.ancestors().find_map(Repository::at)
    }

    pub fn innermost<'r>(among: &'r [Repository], path: &Path) -> Option<&'r Repository> {
        let around = among.iter().filter(|it| path.starts_with(&it.work_tree));
        around.max_by_key(|it| it.work_tree.as_os_str().len())
    }

    pub fn index(&self) -> PathBuf {
        self.directory.join("index")
    }

    pub fn open<'a>(&'a self, env: &'a Environment, deadline: Instant) -> io::Result<Git<'a>> {
        let program = env.which("git").ok_or(io::ErrorKind::NotFound)?;
        let stand_in = fs::scratch("iris-git-").map_err(io::Error::other)?;
        let inside = |name: &OsStr| stand_in.path().join(name);
        for name in [
            "objects",
            "refs",
            "packed-refs",
            "reftable",
            "shallow",
            "info",
        ] {
            symlink(self.common.join(name), inside(name.as_ref()))?;
        }
        for path in fs::list(&self.directory).map_err(io::Error::other)? {
            let name = fs::name_of(&path);
            if ["index", "logs"].contains(&name) || name.starts_with("sharedindex.") {
                symlink(&path, inside(name.as_ref()))?;
            }
        }
        let text_of = |path: PathBuf| fs::read_lossily(&path).map_err(io::Error::other);
        std::fs::write(
            inside("HEAD".as_ref()),
            text_of(self.directory.join("HEAD"))?,
        )?;
        let mut config = "[core]\nrepositoryformatversion = 1\n[extensions]\n".to_owned();
        let is_format = |line: &&str| {
            let line = line.replace([' ', '\t'], "").to_ascii_lowercase();
            ["objectformat=sha256", "refstorage=reftable"].contains(&&*line)
        };
        for line in text_of(self.common.join("config"))?
            .lines()
            .filter(is_format)
        {
            config.extend([line, "\n"]);
        }
        std::fs::write(inside("config".as_ref()), config)?;
        Ok(Git {
            repository: self,
            env,
            program,
            stand_in,
            deadline,
        })
    }
}

pub struct Git<'a> {
    pub repository: &'a Repository,
    env: &'a Environment,
    program: PathBuf,
    stand_in: tempfile::TempDir,
    deadline: Instant,
}

impl Git<'_> {
    pub fn run(&self, arguments: &str, input: &[u8]) -> io::Result<File> {
        let work_tree = &self.repository.work_tree;
        let mut command = std::process::Command::new(&self.program);
        command.args(arguments.split(' ')).env_clear();
        command.env("GIT_DIR", self.stand_in.path());
        command.env("XDG_CONFIG_HOME", self.stand_in.path());
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_NO_REPLACE_OBJECTS", "1");
        if work_tree.is_dir() {
            command
                .env("GIT_WORK_TREE", work_tree)
                .current_dir(work_tree);
        }
        process::output_of(&mut command, input, self.deadline)
    }

    pub fn lines(&self, arguments: &str, input: &[u8]) -> io::Result<Vec<String>> {
        BufReader::new(self.run(arguments, input)?)
            .lines()
            .collect()
    }

    pub fn records(&self, arguments: &str) -> io::Result<Vec<Vec<u8>>> {
        BufReader::new(self.run(arguments, b"")?).split(0).collect()
    }

    /// With `Untracked::None` the changed files, and otherwise the untracked ones. A directory with no
    /// tracked file in it is listed as one.
    pub fn uncommitted(&self, untracked: Untracked) -> io::Result<Vec<PathBuf>> {
        if untracked == Untracked::NotIgnored {
            self.heed_own_ignore_file()?;
        }
        self.paths(match untracked {
            Untracked::None => "ls-files -z --modified",
            Untracked::NotIgnored => "ls-files -z --others --directory --exclude-standard",
            Untracked::All => "ls-files -z --others --directory",
        })
    }

    /// What a command lists, with a null byte after each name.
    pub fn paths(&self, arguments: &str) -> io::Result<Vec<PathBuf>> {
        let records = self.records(arguments)?;
        let whole = |name: &Vec<u8>| self.repository.work_tree.join(OsStr::from_bytes(name));
        Ok(records
            .iter()
            .map(|name| whole(name).components().collect())
            .collect())
    }

    /// Of the person's own config, only the name of that file is taken over.
    fn heed_own_ignore_file(&self) -> io::Result<()> {
        let mut command = self.env.clean_command(&self.program);
        command
            .envs(self.env.picked(&["XDG_CONFIG_HOME"]))
            .current_dir("/");
        command.args(["config", "--global", "--path", "core.excludesFile"]);
        let named =
            process::output_of(&mut command, b"", self.deadline).and_then(io::read_to_string);
        let usual = || {
            self.env
                .home()
                .unwrap_or(Path::new("/"))
                .join(".config/git/ignore")
        };
        let file = named.map_or_else(|_| usual(), |path| path.trim_end().into());
        let directory = self.stand_in.path().join("git");
        fs::create_private_dir(&directory)?;
        fs::Staged::symlink(&directory.join("ignore"), &file)?.publish()
    }
}

/// Which untracked files are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Untracked {
    None,
    NotIgnored,
    All,
}
