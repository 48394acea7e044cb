//! The state that a host wants on disk, as data. The installer works out the way there, and back.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde_json::Value;

use super::registrar::{Registrar, Registration};
use crate::edit::{Document, Format, Refusal};
use crate::error::Result;
use crate::host::presence::Presence;
use crate::host::spec::{HookKind, HookSpec};
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};
use crate::site::Site;
use crate::sys::env::Environment;

/// A hook of ours, and the item that registers it in the list of its event.
pub type WantedEntry = (&'static HookSpec, Value);

/// What a host is asked about.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub sites: &'a [Site],
    pub policy: &'a Policy,
    pub receipt: &'a Receipt,
    pub presence: &'a Presence,
}

/// What an install is allowed and when it happens.
#[derive(Clone, Copy)]
pub struct InstallRun {
    /// The person agrees to the hooks running.
    pub consent: bool,
    /// The modification time that rewritten files will get.
    pub now: SystemTime,
}

#[derive(Default)]
pub struct Wanted {
    pub sites: BTreeMap<Site, Role>,
    /// Sites in the receipt that are no longer wanted.
    pub retired: Vec<Site>,
    /// Created if missing, even with nothing to put in them.
    pub directories: Vec<PathBuf>,
    pub files: Vec<OwnFile>,
    /// In the order of installing.
    pub additions: Vec<Addition>,
    pub commands: Vec<HostCommand>,
    /// The commands that consent would be given for.
    pub needs_consent: Vec<Unapproved>,
    /// The sites whose working hooks would give way to some that lack it.
    pub endangered: Vec<Site>,
    /// What the person should know before agreeing.
    pub notes: Vec<String>,
}

/// All that an installation to some sites can have left, whatever was asked for.
#[derive(Default)]
pub struct Footprint {
    pub files: Vec<OwnFile>,
    /// In the order of installing.
    pub shared: Vec<SharedFile>,
    /// They take back what is in no file of ours.
    pub commands: Vec<HostCommand>,
}

/// A file that is ours whole.
pub struct OwnFile {
    pub path: PathBuf,
    pub site: Option<Site>,
    pub bytes: Cow<'static, [u8]>,
    pub executable: bool,
}

pub type Edit = Box<dyn Fn(&str) -> Result<String>>;
pub type Merge = Box<dyn Fn(&str, &str) -> Result<String>>;

/// Somebody else's file, with entries of ours in it.
pub struct SharedFile {
    pub path: PathBuf,
    pub site: Option<Site>,
    /// Takes our entries out.
    pub strip: Edit,
    /// Puts back the hand-made entries that ours replaced, given the file without ours and what it
    /// held before us.
    pub give_back: Option<Merge>,
    /// The lock that the host takes to write it.
    pub lock: Option<PathBuf>,
    pub shown: Shown,
    /// It is then made private, whatever its mode was.
    pub gets_credentials: bool,
}

/// What we put into a shared file.
pub struct Addition {
    pub file: SharedFile,
    pub add: Edit,
    /// What to paste by hand if the file cannot be edited.
    pub snippet: Option<String>,
}

/// How much of a file's changes a diff shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    All,
    /// Only the lines that hold this; the rest is bookkeeping.
    LinesWith(&'static str),
    /// Every line, but the value only in those that hold this.
    ValuesWith(&'static str),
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
    pub fn text(path: PathBuf, site: Option<Site>, text: &'static str) -> OwnFile {
        OwnFile {
            path,
            site,
            bytes: text.as_bytes().into(),
            executable: text.starts_with("#!"),
        }
    }

    /// One whose text is made at run time, and which is no program.
    pub fn of_site(path: PathBuf, site: &Site, text: String) -> OwnFile {
        OwnFile {
            bytes: text.into_bytes().into(),
            ..OwnFile::text(path, Some(site.clone()), "")
        }
    }
}

impl SharedFile {
    pub fn new(path: PathBuf, site: Option<Site>, strip: Edit) -> SharedFile {
        SharedFile {
            path,
            site,
            strip,
            give_back: None,
            lock: None,
            shown: Shown::All,
            gets_credentials: false,
        }
    }

    /// A file in which what we change stays changed.
    pub fn changed_for_good(path: PathBuf, site: Option<Site>) -> SharedFile {
        SharedFile::new(path, site, Box::new(|text| Ok(text.to_owned())))
    }

    /// The text without our entries, and with those that they replaced in `original`.
    pub fn as_found(&self, text: &str, original: Option<&str>) -> Result<String> {
        let stripped = (self.strip)(text)?;
        match (&self.give_back, original) {
            (Some(give_back), Some(original)) => give_back(&stripped, original),
            _ => Ok(stripped),
        }
    }

    pub fn adding(self, add: Edit) -> Addition {
        Addition {
            file: self,
            add,
            snippet: None,
        }
    }
}

impl dyn Registrar {
    /// Leaves exactly the `wanted` entries of ours.
    pub fn converge(
        &self,
        config: &mut Document,
        env: &Environment,
        wanted: &[WantedEntry],
    ) -> Result<(), Refusal> {
        config.require_unique("hooks")?;
        let mut surplus = self.entries(config, env);
        surplus.retain(Registration::is_ours);
        for (hook, item) in wanted {
            let is_wanted =
                |it: &Registration| it.event == hook.event && self.is_as_wanted(it, item);
            match surplus.iter().position(is_wanted) {
                Some(present) => drop(surplus.remove(present)),
                None => self.add(config, hook.event, item)?,
            }
        }
        for entry in surplus.iter().rev() {
            self.remove(config, entry)?;
        }
        if wanted.is_empty() {
            Ok(())
        } else {
            self.validate(config)
        }
    }
}

/// An edit of a file's text, from an edit of its document.
pub fn editing(
    path: &Path,
    format: Format,
    change: impl Fn(&mut Document) -> Result<(), Refusal> + 'static,
) -> Edit {
    let path = path.to_owned();
    Box::new(move |text| {
        let mut document = Document::parse(format, text).map_err(|refusal| refusal.about(&path))?;
        change(&mut document).map_err(|refusal| refusal.about(&path))?;
        Ok(document.text())
    })
}

/// A merge of a file's earlier text into its present one, from a merge of their documents.
pub fn merging(
    path: &Path,
    format: Format,
    merge: impl Fn(&mut Document, &Document) -> Result<(), Refusal> + 'static,
) -> Merge {
    let path = path.to_owned();
    Box::new(move |text, earlier| {
        let parse = |text| Document::parse(format, text).map_err(|refusal| refusal.about(&path));
        let mut document = parse(text)?;
        merge(&mut document, &parse(earlier)?).map_err(|refusal| refusal.about(&path))?;
        Ok(document.text())
    })
}

/// Code of ours that the host runs only if the person agrees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unapproved {
    pub command: String,
    /// Which variant of the message `hook-job` says what it does.
    pub job: &'static str,
}

impl Unapproved {
    pub fn to(hook: &HookSpec, command: &str) -> Unapproved {
        let job = match hook.kind {
            HookKind::Gate => "gate",
            HookKind::Turn => "turn",
            HookKind::ChildStop => "audit",
            HookKind::SessionStart => "start",
            HookKind::TurnEnd => "end",
            _ => "record",
        };
        let command = format!("{}: {command}", hook.event);
        Unapproved { command, job }
    }
}
