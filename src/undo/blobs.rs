//! The contents that git has, by their ids.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::entry::{Content, Entry};
use crate::sys::fs;
use crate::sys::git::Git;

impl Git<'_> {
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
            entry.is_converted = size.parse().is_ok_and(|it: u64| it != entry.version.size);
            if size.parse() == Ok(entry.version.size) {
                (entry.content, entry.is_fresh) = (Content::Git(id.to_string()), false);
            }
        }
        Ok(())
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
            // Where the branch was before a rebase, which moves `HEAD` once for each commit.
            revisions.extend(self.lines("rev-parse @{1}", b"").unwrap_or_default());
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

    /// For each id, whether git has such an object at all.
    pub fn has(&self, ids: &[String]) -> io::Result<Vec<bool>> {
        let input = String::from_iter(ids.iter().flat_map(|id| [id, "\n"]));
        let found = self.lines(
            "cat-file --buffer --batch-check=%(objectname)",
            input.as_bytes(),
        )?;
        Ok(ids.iter().zip(found).map(|(id, it)| *id == it).collect())
    }

    /// Whether some ref still leads to that commit.
    pub fn reaches(&self, commit: &str) -> bool {
        let unreached = || self.lines(&format!("rev-list -n 1 {commit} --not --all"), b"");
        commit.bytes().all(|it| it.is_ascii_hexdigit()) && unreached().is_ok_and(|it| it.is_empty())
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
