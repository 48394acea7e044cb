//! What git has of a work tree.
//!
//! A repository's config can name programs that git then runs. So git is never given the repository,
//! but an empty one of ours with links to its objects, refs and index.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::entry::{Content, Entry, Version};
use super::record::path_as_bytes;
use crate::gate::Untracked;
use crate::sys::env::Environment;
use crate::sys::{fs, process};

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

    /// The innermost that holds a path.
    pub fn around(path: &Path) -> Option<Repository> {
        path.ancestors().find_map(Repository::at)
    }

    pub fn innermost<'r>(among: &'r [Repository], path: &Path) -> Option<&'r Repository> {
        let around = among.iter().filter(|it| path.starts_with(&it.work_tree));
        around.max_by_key(|it| it.work_tree.as_os_str().len())
    }

    pub fn index_version(&self) -> Option<Version> {
        Some(Version::of(&self.directory.join("index").metadata().ok()?))
    }

    pub fn open(&self, env: &Environment, deadline: Instant) -> io::Result<Git<'_>> {
        let program = env.which("git").ok_or(io::ErrorKind::NotFound)?;
        let stand_in = fs::scratch("iris-git-").map_err(io::Error::other)?;
        let inside = |name: &OsStr| stand_in.path().join(name);
        for name in ["objects", "refs", "packed-refs", "reftable", "shallow"] {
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
            program,
            stand_in,
            deadline,
        })
    }
}

pub struct Git<'a> {
    repository: &'a Repository,
    program: PathBuf,
    stand_in: tempfile::TempDir,
    deadline: Instant,
}

impl Git<'_> {
    fn run(&self, arguments: &str, input: &[u8]) -> io::Result<File> {
        let work_tree = &self.repository.work_tree;
        let mut command = std::process::Command::new(&self.program);
        command.args(arguments.split(' ')).env_clear();
        command.env("GIT_DIR", self.stand_in.path());
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_NO_REPLACE_OBJECTS", "1");
        if work_tree.is_dir() {
            command
                .env("GIT_WORK_TREE", work_tree)
                .current_dir(work_tree);
        }
        process::output_of(&mut command, input, self.deadline)
    }

    fn lines(&self, arguments: &str, input: &[u8]) -> io::Result<Vec<String>> {
        BufReader::new(self.run(arguments, input)?)
            .lines()
            .collect()
    }

    fn records(&self, arguments: &str) -> io::Result<Vec<Vec<u8>>> {
        BufReader::new(self.run(arguments, b"")?).split(0).collect()
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p [u8] {
        let inside = path.strip_prefix(&self.repository.work_tree);
        inside.unwrap_or(path).as_os_str().as_bytes()
    }

    /// Gives each file whose very bytes git has the id of that blob. A blob of another size than its
    /// file has been converted, as by CRLF or LFS, and does not count.
    pub fn identify(&self, entries: &mut [&mut Entry]) -> io::Result<()> {
        let records = self.records("ls-files -z --stage -v --cached --modified")?;
        let mut ids = HashMap::new();
        // `H 100644 ID 0<tab>PATH`. Any other tag is a change, or a file that git does not look at.
        for record in &records {
            let tab = memchr::memchr(b'\t', record).unwrap_or_default();
            let id = str::from_utf8(&record[..tab]).ok().and_then(|fields| {
                let (_mode, rest) = fields.strip_prefix("H 100")?.split_once(' ')?;
                rest.strip_suffix(" 0")
            });
            let known = ids.entry(&record[tab + 1..]).or_insert(id);
            *known = known.and(id);
        }
        let mut clean = Vec::from_iter(entries.iter_mut().filter_map(|entry| {
            let id = (*ids.get(self.relative(&entry.path))?)?;
            entry.version.journal.is_none().then_some((entry, id))
        }));
        let input = String::from_iter(clean.iter().flat_map(|(_, id)| [*id, "\n"]));
        let sizes = self.lines(
            "cat-file --buffer --batch-check=%(objectsize)",
            input.as_bytes(),
        )?;
        for ((entry, id), size) in clean.iter_mut().zip(sizes) {
            if size.parse() == Ok(entry.version.size) {
                (entry.content, entry.is_fresh) = (Content::Git(id.to_string()), false);
            }
        }
        Ok(())
    }

    /// The files that a discard would take.
    pub fn uncommitted(&self, untracked: Untracked) -> io::Result<Vec<PathBuf>> {
        let records = self.records(match untracked {
            Untracked::None => "ls-files -z --modified",
            Untracked::NotIgnored => "ls-files -z --others --directory --exclude-standard",
            Untracked::All => "ls-files -z --others --directory",
        })?;
        let whole = |name: &Vec<u8>| self.repository.work_tree.join(OsStr::from_bytes(name));
        Ok(records
            .iter()
            .map(|name| whole(name).components().collect())
            .collect())
    }

    /// The id that each file's bytes would have as a blob.
    pub fn ids_of(&self, files: &[PathBuf]) -> io::Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        // Git reads a quoted name with C's escapes, whatever bytes it has.
        let quoted = |path: &PathBuf| {
            let bytes = path.as_os_str().as_bytes().iter();
            format!(
                "\"{}\"\n",
                String::from_iter(bytes.map(|byte| format!("\\{byte:03o}")))
            )
        };
        let input = String::from_iter(files.iter().map(quoted));
        self.lines("hash-object --no-filters --stdin-paths", input.as_bytes())
    }

    /// For each path and blob, whether the index or `HEAD` has that blob there. With `looks_back`,
    /// the stash and the last commits that `HEAD` was at count too.
    pub fn has_at(&self, blobs: &[(&Path, &str)], looks_back: bool) -> io::Result<Vec<bool>> {
        let mut revisions = vec![":0".to_owned(), "HEAD".to_owned()];
        if looks_back {
            revisions.extend(["refs/stash", "refs/stash^3"].map(String::from));
            let earlier = self.lines("rev-list --walk-reflogs --skip=1 -n 3 HEAD", b"");
            revisions.extend(earlier.unwrap_or_default());
        }
        let mut input = Vec::new();
        for (path, _) in blobs {
            // One line is one question.
            let path = Some(self.relative(path)).filter(|path| !path.contains(&b'\n'));
            for revision in &revisions {
                input.extend([revision.as_bytes(), b":", path.unwrap_or(b"?"), b"\n"].concat());
            }
        }
        let output = self.run("cat-file --buffer --batch-check=%(objectname)", &input)?;
        let answers: Vec<_> = BufReader::new(output)
            .split(b'\n')
            .collect::<io::Result<_>>()?;
        let pairs = blobs.iter().zip(answers.chunks(revisions.len()));
        let is_among = |id: &str, found: &[Vec<u8>]| found.iter().any(|it| it == id.as_bytes());
        Ok(pairs.map(|((_, id), found)| is_among(id, found)).collect())
    }

    /// Writes each blob to its file. One that git no longer has gets none.
    pub fn extract(&self, blobs: &[(&str, PathBuf)]) -> io::Result<()> {
        let input = String::from_iter(blobs.iter().flat_map(|(id, _)| [*id, "\n"]));
        let output = self.run("cat-file --buffer --batch=%(objectsize)", input.as_bytes())?;
        let mut output = BufReader::new(output);
        for (_, path) in blobs {
            let mut header = String::new();
            output.read_line(&mut header)?;
            if let Ok(size) = header.trim().parse() {
                io::copy(&mut (&mut output).take(size), &mut fs::open_append(path)?)?;
                output.skip_until(b'\n')?;
            }
        }
        Ok(())
    }
}
