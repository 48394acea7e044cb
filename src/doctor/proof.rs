//! A live proof, stored with what it depended on. It lapses when any of that changes.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::examination::Examination;
use super::files;
use crate::error::{AtPath, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::SiteView;
use crate::i18n::{notice, t};
use crate::store::Bucket;
use crate::sys::{clock, fs};
use crate::text;

pub const PROOF: Check = Check::new("proof", Repair::Manual);
/// A larger file goes by its size and time.
const LARGEST_READ: u64 = 1 << 20;
/// Keys that are no path or variable.
const VERSION: &str = "version";
const SETTINGS: &str = "settings";
const ENVIRONMENT: &str = "$";

#[derive(Serialize, Deserialize)]
struct Proof {
    time: Timestamp,
    /// A checksum for each file and variable.
    depends_on: BTreeMap<String, String>,
}

fn path(examination: &Examination, view: &SiteView) -> PathBuf {
    let name = format!("{}.json", text::file_name_for(&view.site.0));
    examination.host.store().bucket(Bucket::Proofs).join(name)
}

/// Removes the earlier proof, and stores a new one if the live run succeeded.
pub fn record(examination: &Examination, view: &SiteView, is_proven: bool) -> Result<()> {
    let path = path(examination, view);
    fs::remove(&path)?;
    if !is_proven {
        return Ok(());
    }
    let (time, depends_on) = (clock::now(), dependencies(examination, view)?);
    fs::write_json(&path, &Proof { time, depends_on })
}

pub fn check(examination: &Examination, view: &SiteView) -> Result<Finding> {
    let Some(proof) = fs::read_json::<Proof>(&path(examination, view))? else {
        return Ok(PROOF.finding(Status::Skipped, notice!("proof-none")));
    };
    let when = clock::ago(proof.time);
    let now = dependencies(examination, view)?;
    // A hook cannot ask the host's version, and has an environment that the host has added to.
    let is_in_hook = examination.host.installation().is_in_hook;
    let is_known = |name: &&String| !is_in_hook || !(*name == VERSION || name.starts_with('$'));
    let mut names = proof.depends_on.keys().chain(now.keys()).filter(is_known);
    let Some(changed) = names.find(|name| proof.depends_on.get(*name) != now.get(*name)) else {
        return Ok(PROOF.finding(Status::Ok, notice!("proof-holds", when)));
    };
    let what = match changed.as_str() {
        VERSION => t!("proof-of-version"),
        SETTINGS | ENVIRONMENT => t!("proof-of-settings"),
        name => name.to_owned(),
    };
    Ok(PROOF.finding(Status::Skipped, notice!("proof-lapsed", when, what)))
}

fn dependencies(examination: &Examination, view: &SiteView) -> Result<BTreeMap<String, String>> {
    let Examination { host, presence, .. } = examination;
    let version = presence.version.known().unwrap_or_default();
    let mut facts = BTreeMap::from([(VERSION.to_owned(), version.to_owned())]);
    let mut paths = Vec::from_iter(presence.program.clone());
    paths.extend(view.entries.iter().map(|entry| entry.script.clone()));
    let ours = files::own_files(examination, std::slice::from_ref(&view.site))?;
    paths.extend(ours.into_iter().map(|file| file.path));
    // The hooks read the policy at every call. What it has registered is among the host's settings.
    paths.retain(|path| *path != host.store().policy());
    if let Some(stage) = host.live_test_host() {
        let of_host = stage.dependencies(&view.site)?;
        paths.extend(of_host.files);
        facts.insert(SETTINGS.to_owned(), of_host.values.join("\0"));
        facts.insert(ENVIRONMENT.to_owned(), of_host.environment.join("\0"));
        let layout = host.spec().layout;
        // The directory that the home variable names is known by its files.
        let mut names = [layout.off_variables, layout.consent_variables].concat();
        names.extend(of_host.variables);
        for (name, value) in host.installation().env.picked(&names) {
            facts.insert(format!("${}", name.display()), value.display().to_string());
        }
    }
    for path in paths {
        facts.insert(path.display().to_string(), describe(&path)?);
    }
    // Only checksums are stored, since a value can be a secret.
    facts.values_mut().for_each(|it| *it = text::sha256(&it));
    Ok(facts)
}

/// All that decides what a host makes of a file.
fn describe(path: &Path) -> Result<String> {
    let Some(file) = fs::unless_missing(path.metadata()).at(path)? else {
        return Ok(String::new());
    };
    let contents = if file.is_file() && file.len() <= LARGEST_READ {
        text::sha256(fs::read(path)?.unwrap_or_default())
    } else {
        format!("{} {} {}", file.len(), file.mtime(), file.mtime_nsec())
    };
    let (mode, owner, real) = (file.mode(), file.uid(), fs::real_path(path));
    Ok(format!("{contents} {mode} {owner} {}", real.display()))
}
