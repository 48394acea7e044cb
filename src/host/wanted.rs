//! The state that a host wants on disk, as data. The installer works out the way there, and back.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::edit::{Document, Format, Refusal};
use crate::error::Result;
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};

pub struct Request<'a> {
    pub sites: &'a [String],
    pub policy: &'a Policy,
    pub receipt: &'a Receipt,
    /// The person agrees to the hooks running.
    pub consent: bool,
    /// The modification time that rewritten files will get.
    pub now: SystemTime,
    /// Asked in order to take it all away again.
    pub removing: bool,
}

#[derive(Default)]
pub struct Wanted {
    pub sites: Vec<(String, Role)>,
    /// Sites in the receipt that are no longer wanted, each with the files that hold our entries.
    pub retired: BTreeMap<String, Vec<SharedFile>>,
    /// Created if missing, even with nothing to put in them.
    pub directories: Vec<PathBuf>,
    pub files: Vec<OwnFile>,
    /// In the order of installing.
    pub edits: Vec<SharedFile>,
    pub commands: Vec<HostCommand>,
    /// The commands that consent would be given for.
    pub needs_consent: Vec<String>,
    /// What the person should know before agreeing.
    pub notes: Vec<String>,
    pub host_program: Option<PathBuf>,
}

/// A file that is ours whole.
pub struct OwnFile {
    pub path: PathBuf,
    pub site: Option<String>,
    pub bytes: Cow<'static, [u8]>,
    pub executable: bool,
}

pub type Edit = Box<dyn Fn(&str) -> Result<String>>;

/// Somebody else's file, with entries of ours in it.
pub struct SharedFile {
    pub path: PathBuf,
    pub site: Option<String>,
    pub add: Edit,
    pub strip: Edit,
    /// The lock that the host takes to write it.
    pub lock: Option<PathBuf>,
    pub shown: Shown,
    /// What to paste by hand if the file cannot be edited.
    pub snippet: Option<String>,
}

/// How much of a file's changes a diff shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    All,
    /// Only the lines that hold this; the rest is bookkeeping.
    LinesWith(&'static str),
    /// The values of these settings alone; any other may be a credential.
    ValuesOf(&'static [&'static str]),
}

/// A change that only the host's own program can make.
pub struct HostCommand {
    pub summary: String,
    pub command: Command,
    /// Hosts exit 0 on failure, so the outcome is looked up.
    pub succeeded: Box<dyn Fn() -> Result<bool>>,
}

impl OwnFile {
    pub fn text(path: PathBuf, site: Option<&str>, text: &'static str) -> OwnFile {
        OwnFile {
            path,
            site: site.map(str::to_owned),
            bytes: text.as_bytes().into(),
            executable: text.starts_with("#!"),
        }
    }
}

impl SharedFile {
    /// A file that `add` changes for good.
    pub fn new(path: PathBuf, site: Option<&str>, add: Edit) -> SharedFile {
        SharedFile {
            path,
            site: site.map(str::to_owned),
            add,
            strip: Box::new(|text| Ok(text.to_owned())),
            lock: None,
            shown: Shown::All,
            snippet: None,
        }
    }
}

/// An edit of a file's text, from an edit of its document.
pub fn editing(
    path: &Path,
    format: Format,
    change: impl Fn(&mut Document) -> std::result::Result<(), Refusal> + 'static,
) -> Edit {
    let path = path.to_owned();
    Box::new(move |text| {
        let edited =
            Document::parse(format, text).and_then(|mut document| change(&mut document).map(|()| document.text()));
        edited.map_err(|refusal| refusal.about(&path))
    })
}
