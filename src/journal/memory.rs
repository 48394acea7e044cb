//! The gate's notes on disk. They are spread over small files by their keys, so that a look-up is
//! one small read however many there are. A line is a time, an owner, a key and a note.
//!
//! A conversation sees its own notes. It sees another's on a file while that file is unchanged.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::fs::Metadata;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::error::{AtPath, Error, Result};
use crate::gate::{DIRECTORY_KEY, Memory, Note, checksum};
use crate::i18n::notice;
use crate::store::{Bucket, Store};
use crate::sys::{clock, fs};

const LIFETIME_SECONDS: i64 = Bucket::GateMemory.lifetime().unwrap().as_secs() as i64;
const SHELVES: u32 = 256;
/// A file that grows past this is cut to half of it.
const SHELF_BYTES: usize = 32 << 10;
/// The paths that have held a secret, for looking up a directory.
const INDEX: &str = "secrets";
const INDEX_BYTES: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_millis(500);
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

pub struct StoredMemory<'a> {
    store: &'a Store,
    directory: PathBuf,
    /// Where the host kept its notes before it shared them.
    earlier: OnceCell<Vec<PathBuf>>,
    /// Whether a file shows a secret. One that does is not cleared by a change.
    pub shows_secret: &'a dyn Fn(&str) -> bool,
    /// The workspace's checksum, followed by the conversation's if that can be told.
    owner: String,
    /// Tells apart the agents that have a shell each.
    agent: u32,
    now: i64,
    read: RefCell<BTreeMap<String, Rc<String>>>,
    fault: RefCell<Option<Error>>,
}

struct Line<'a> {
    time: i64,
    owner: &'a str,
    key: &'a str,
    note: &'a str,
}

impl Line<'_> {
    fn parse(line: &str) -> Option<Line<'_>> {
        let mut fields = line.splitn(4, '\t');
        Some(Line {
            time: fields.next()?.parse().ok()?,
            owner: fields.next()?,
            key: fields.next()?,
            note: fields.next()?,
        })
    }

    fn note(&self) -> Option<Note> {
        serde_json::from_str(self.note).ok()
    }
}

fn is_file(key: &str) -> bool {
    key.starts_with('/')
}

/// The key of the files that a call writes.
fn files_key(call: &str) -> String {
    format!("files:{call}")
}

fn addition(fill: impl FnOnce(&mut Note)) -> Note {
    let mut note = Note::default();
    note.adds = true;
    fill(&mut note);
    note
}

fn version(file: &Metadata) -> String {
    format!("{} {}.{}", file.len(), file.mtime(), file.mtime_nsec())
}

fn shelf_of(key: &str) -> String {
    format!("{:02x}", checksum(key.as_bytes()) % SHELVES)
}

/// One that is still being written is left out.
fn whole_lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
        .filter_map(|line| line.strip_suffix('\n'))
}

impl<'a> StoredMemory<'a> {
    /// A caller whose conversation cannot be told shares notes with all of its workspace.
    pub fn new(store: &'a Store, workspace: &str, conversation: Option<&str>, agent: &str) -> Self {
        let id = |text: &str| format!("{:08x}", checksum(text.as_bytes()));
        StoredMemory {
            store,
            directory: store.bucket(Bucket::GateMemory),
            earlier: OnceCell::new(),
            shows_secret: &|_| false,
            owner: id(workspace) + &conversation.map(id).unwrap_or_default(),
            agent: checksum(agent.as_bytes()),
            now: clock::now().as_second(),
            read: RefCell::default(),
            fault: RefCell::default(),
        }
    }

    /// Adds the notes of a call that is about to run, and lists the files that it will write.
    pub fn keep_before(self, call: &str, notes: &[(String, Note)]) -> Result<()> {
        let files = notes
            .iter()
            .filter(|(key, note)| is_file(key) && note.needs_version());
        let listed =
            files.map(|(path, _)| (files_key(call), addition(|it| it.path = path.clone())));
        self.keep(&Vec::from_iter(notes.iter().cloned().chain(listed)))
    }

    /// Once that call has run, notes the version of each of those files.
    pub fn keep_after(self, call: &str) -> Result<()> {
        let mut notes = Vec::new();
        for listed in self.notes(&files_key(call)) {
            if !listed.adds {
                notes.clear();
            } else if let Ok(file) = std::fs::metadata(&listed.path) {
                notes.push((listed.path, addition(|it| it.version = version(&file))));
            }
        }
        notes.extend((!notes.is_empty()).then(|| (files_key(call), Note::default())));
        self.keep(&notes)
    }

    /// Whether a file is still what a note, begun at `time`, says of it.
    fn is_unchanged(&self, path: &str, note: &Note, time: i64) -> bool {
        match std::fs::metadata(path) {
            Err(_) => note.version.is_empty(),
            // Its call has not been seen to end. One that was refused has written nothing.
            Ok(file) if note.version.is_empty() => file.ctime() + 1 >= time,
            Ok(file) => {
                note.version == version(&file) || (note.names_secret() && (self.shows_secret)(path))
            }
        }
    }

    /// The error may also be that of an earlier look-up, which found nothing.
    fn keep(self, notes: &[(String, Note)]) -> Result<()> {
        let mut additions: BTreeMap<String, String> = BTreeMap::new();
        for (key, note) in notes {
            let key = self.stored_key(key);
            let start = format!("{}\t{}\t{key}\t", self.now, self.owner);
            let json = serde_json::to_string(note).expect("a note is plain data");
            *additions.entry(shelf_of(&key)).or_default() += &format!("{start}{json}\n");
            if note.names_secret() && is_file(&key) {
                *additions.entry(INDEX.into()).or_default() += &format!("{start}{{}}\n");
            }
        }
        for (name, lines) in additions {
            self.append(&name, &lines, false)?;
        }
        self.fault.into_inner().map_or(Ok(()), Err)
    }

    fn stored_key(&self, key: &str) -> String {
        if key == DIRECTORY_KEY {
            return format!("{key}:{}:{:x}", self.owner, self.agent);
        }
        utf8_percent_encode(key, ESCAPED).to_string()
    }

    fn is_fresh(&self, line: &Line) -> bool {
        self.now - line.time < LIFETIME_SECONDS
    }

    fn is_own(&self, line: &Line) -> bool {
        line.owner.starts_with(&self.owner) || self.owner.starts_with(line.owner)
    }

    fn text_of(&self, name: &str) -> Rc<String> {
        let mut read = self.read.borrow_mut();
        let text = read.entry(name.to_owned()).or_insert_with(|| {
            let read = |directory: &PathBuf| {
                let text = fs::read_lossily(&directory.join(name));
                text.map_err(|error| self.fault.replace(Some(error)))
                    .unwrap_or_default()
            };
            let earlier = self
                .earlier
                .get_or_init(|| self.store.earlier(&self.directory));
            let earlier = String::from_iter(earlier.iter().map(read));
            // Nothing mends those files.
            let is_sound = |line: &&str| Line::parse(line).and_then(|it| it.note()).is_some();
            let lines = whole_lines(&earlier)
                .filter(is_sound)
                .flat_map(|line| [line, "\n"]);
            Rc::new(String::from_iter(lines) + &read(&self.directory))
        });
        text.clone()
    }

    /// Drops what cannot be read, so that it is a fault only once.
    fn mend(&self, name: &str) {
        if self.fault.borrow().is_none() {
            let damaged = notice!("memory-damaged", path = self.directory.join(name));
            let error = self.append(name, "", true).err();
            self.fault
                .replace(Some(error.unwrap_or_else(|| damaged.into())));
        }
    }

    fn append(&self, name: &str, lines: &str, must_tidy: bool) -> Result<()> {
        let path = self.directory.join(name);
        let limit = if name == INDEX {
            INDEX_BYTES
        } else {
            SHELF_BYTES
        };
        loop {
            let mut file = fs::lock_path(&path, PATIENCE).at(&path)?;
            let metadata = file.metadata().at(&path)?;
            // Whoever had the lock has put a tidied file in its place.
            if metadata.nlink() == 0 {
                continue;
            }
            file.write_all(lines.as_bytes()).at(&path)?;
            let is_stale = self.now - metadata.mtime() >= LIFETIME_SECONDS;
            if must_tidy || is_stale || metadata.len() as usize + lines.len() > limit {
                self.tidy(&path, limit / 2)?;
            }
            return Ok(());
        }
    }

    /// Keeps the newest of what still counts, and secrets and downloads before the rest.
    fn tidy(&self, path: &Path, mut room: usize) -> Result<()> {
        let text = fs::read_lossily(path)?;
        let mut replaced = HashSet::new();
        let mut live = Vec::new();
        for (age, written) in whole_lines(&text).rev().enumerate() {
            if let Some(line) = Line::parse(written).filter(|line| self.is_fresh(line))
                && let Some(note) = line.note()
                && !replaced.contains(&(line.owner, line.key))
            {
                if !note.adds {
                    replaced.insert((line.owner, line.key));
                }
                live.push((!note.is_weighty(), age, written));
            }
        }
        live.sort_unstable();
        live.retain(|(_, _, written)| {
            room.checked_sub(written.len() + 1)
                .map(|left| room = left)
                .is_some()
        });
        live.sort_unstable_by_key(|(_, age, _)| std::cmp::Reverse(*age));
        let kept: String = live
            .iter()
            .flat_map(|(_, _, written)| [*written, "\n"])
            .collect();
        fs::write_private(path, kept)
    }
}

impl Memory for StoredMemory<'_> {
    fn notes(&self, key: &str) -> Vec<Note> {
        let stored = self.stored_key(key);
        let shelf = shelf_of(&stored);
        let text = self.text_of(&shelf);
        let (mut own, mut all) = (Vec::new(), Vec::new());
        // The time of the first note on the file that still counts and is another conversation's.
        let mut first_of_others = None;
        for written in whole_lines(&text) {
            let line = Line::parse(written);
            if line
                .as_ref()
                .is_some_and(|it| it.key != stored || !self.is_fresh(it))
            {
                continue;
            }
            let Some((note, line)) = line.and_then(|line| Some((line.note()?, line))) else {
                self.mend(&shelf);
                continue;
            };
            first_of_others = first_of_others.filter(|_| note.adds);
            if self.is_own(&line) {
                own.push(note.clone());
            } else if is_file(key) {
                first_of_others.get_or_insert(line.time);
            }
            all.push(note);
        }
        if let (Some(time), Some(mut sum)) = (first_of_others, Note::sum(all))
            && self.is_unchanged(key, &sum, time)
        {
            sum.adds = true;
            own.push(sum);
        }
        own
    }

    fn secrets_around(&self, path: &str) -> Vec<String> {
        let path = self.stored_key(path);
        let text = self.text_of(INDEX);
        // Searching the text is quicker than reading each of its lines.
        let above = path
            .match_indices('/')
            .map(|(at, _)| format!("\t{}\t", &path[..at]));
        let mut paths = Vec::new();
        for wanted in above.chain([format!("\t{path}/")]) {
            for at in memchr::memmem::find_iter(text.as_bytes(), &wanted) {
                let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
                let line = whole_lines(&text[start..]).next().and_then(Line::parse);
                if let Some(line) = line.filter(|line| self.is_fresh(line)) {
                    paths.push(
                        percent_decode_str(line.key)
                            .decode_utf8_lossy()
                            .into_owned(),
                    );
                }
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(json: &str) -> Note {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn notes_expire_and_a_full_shelf_keeps_its_secrets() {
        let root = tempfile::tempdir().unwrap();
        let store = Store::new("", root.path());
        let open = || StoredMemory::new(&store, "work", Some("s1"), "");
        let secret = note(r#"{"secrets": [{"name": ".env", "form": "store"}]}"#);
        let key = "/tmp/한\t글/a";
        open().keep(&[(key.into(), secret.clone())]).unwrap();
        let shelf = shelf_of(&open().stored_key(key));
        let neighbours = (0..)
            .map(|n| format!("/tmp/{n}"))
            .filter(|key| shelf_of(key) == shelf);
        for key in neighbours.take(1_000) {
            open().keep(&[(key, note(r#"{"whole": true}"#))]).unwrap();
        }
        assert!(open().text_of(&shelf).len() <= SHELF_BYTES);
        assert_eq!(open().notes(key), [secret]);
        assert_eq!(open().secrets_around("/tmp"), [key]);

        let later = StoredMemory {
            now: open().now + LIFETIME_SECONDS,
            ..open()
        };
        assert_eq!(later.notes(key), []);
    }
}
