//! `shell-hooks-allowlist.json`: without a line in it, Hermes skips a hook and says nothing.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::entries::launcher_of;
use super::profile::Profile;
use crate::edit::{Document, Format, Refusal};
use crate::error::Result;
use crate::host::config::wanted::{Addition, SharedFile, Shown, editing, merging};
use crate::sys::fs;
use crate::text;

/// A hook, and the time that its script will have been modified at.
pub struct Approval {
    pub event: &'static str,
    pub command: String,
    pub modified: SystemTime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    /// The person agrees now.
    Grant,
    /// The person agreed before, so approvals that exist follow an upgraded script.
    Refresh,
    None,
}

pub fn path(profile: &Profile) -> PathBuf {
    profile.directory.join("shell-hooks-allowlist.json")
}

/// Python's `json` rejects a byte order mark, and Hermes then reads the file as empty.
fn parse(text: &str) -> Option<Document> {
    if text.starts_with(text::BOM) {
        return None;
    }
    let document = Document::parse(Format::Json, text).ok()?;
    (document.get(&["approvals"]).is_array() || document.get(&["approvals"]).is_null())
        .then_some(document)
}

pub enum Allowlist {
    Read(Document),
    Corrupt,
}

impl Allowlist {
    pub fn of(profile: &Profile) -> Result<Allowlist> {
        let text = String::from_utf8(fs::read(&path(profile))?.unwrap_or_default());
        let document = text.ok().and_then(|text| parse(&text));
        Ok(document.map_or(Allowlist::Corrupt, Allowlist::Read))
    }

    pub fn approves(&self, event: &str, command: &str) -> bool {
        matches!(self, Allowlist::Read(allowlist) if position(allowlist, event, command).is_some())
    }
}

fn position(allowlist: &Document, event: &str, command: &str) -> Option<usize> {
    allowlist
        .items(&["approvals"])
        .iter()
        .position(|approval| approval["event"] == event && approval["command"] == command)
}

/// As Python prints `datetime.fromtimestamp(st_mtime)`: through a float, rounding half to even.
fn python_time(time: SystemTime) -> String {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let float = since.as_secs() as f64 + f64::from(since.subsec_nanos()) * 1e-9;
    let micros = float.trunc() as i64 * 1_000_000 + (float.fract() * 1e6).round_ties_even() as i64;
    let format = if micros % 1_000_000 == 0 {
        "%Y-%m-%dT%H:%M:%SZ"
    } else {
        "%Y-%m-%dT%H:%M:%S.%6fZ"
    };
    let time = Timestamp::from_microsecond(micros).unwrap_or_default();
    time.strftime(format).to_string()
}

fn is_ours(approval: &Value) -> bool {
    approval["command"].as_str().and_then(launcher_of).is_some()
}

fn give_back(allowlist: &mut Document, original: &Document) -> Result<(), Refusal> {
    let approvals = original.items(&["approvals"]).iter();
    approvals
        .filter(|approval| is_ours(approval))
        .try_for_each(|approval| allowlist.append(&["approvals"], approval))
}

fn withdraw(allowlist: &mut Document) -> Result<(), Refusal> {
    for index in (0..allowlist.items(&["approvals"]).len()).rev() {
        if is_ours(allowlist.get(&["approvals", &index.to_string()])) {
            allowlist.remove(&["approvals", &index.to_string()])?;
        }
    }
    Ok(())
}

/// Earlier approvals stay until an uninstall: their entries are in force until the config is
/// written, which is later.
fn record(
    allowlist: &mut Document,
    approvals: &[Approval],
    consent: Consent,
    now: SystemTime,
) -> Result<(), Refusal> {
    for approval in approvals {
        let modified = Value::from(python_time(approval.modified));
        if let Some(index) = position(allowlist, approval.event, &approval.command) {
            let key = ["approvals", &index.to_string(), "script_mtime_at_approval"];
            allowlist.set(&key, &modified)?;
        } else if consent == Consent::Grant {
            let record = json!({
                "approved_at": python_time(now),
                "command": approval.command,
                "event": approval.event,
                "script_mtime_at_approval": modified,
            });
            allowlist.append(&["approvals"], &record)?;
        }
    }
    Ok(())
}

pub fn shared_file(profile: &Profile) -> SharedFile {
    let path = path(profile);
    let strip = editing(&path, Format::Json, withdraw);
    SharedFile {
        site: Some(profile.site()),
        strip: Box::new(move |text| match parse(text) {
            Some(_) => strip(text),
            None => Ok(text.to_owned()),
        }),
        give_back: Some(merging(&path, Format::Json, give_back)),
        lock: Some(path.with_extension("json.lock")),
        gets_credentials: false,
        shown: Shown::LinesWith("\"command\""),
        path,
    }
}

pub fn addition(
    profile: &Profile,
    approvals: Vec<Approval>,
    consent: Consent,
    now: SystemTime,
) -> Addition {
    let add = editing(&path(profile), Format::Json, move |allowlist| {
        record(allowlist, &approvals, consent, now)
    });
    shared_file(profile).adding(Box::new(move |text| match (consent, parse(text)) {
        (Consent::None, _) | (Consent::Refresh, None) => Ok(text.to_owned()),
        (_, Some(_)) => add(text),
        (Consent::Grant, None) if parse(text::without_bom(text)).is_some() => {
            add(text::without_bom(text))
        }
        // Nothing in a corrupt file counts, and the backup keeps it.
        (Consent::Grant, None) => add(""),
    }))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The expected strings are Python's.
    #[test]
    fn times_are_written_as_hermes_writes_them() {
        for (nanos, expected) in [
            (0, "05Z"),
            (123_456_789, "05.123457Z"),
            (999_999_800, "06Z"),
            (2_500, "05.000002Z"),
            (500_000_000, "05.500000Z"),
        ] {
            assert_eq!(
                python_time(UNIX_EPOCH + Duration::new(1_767_323_045, nanos)),
                format!("2026-01-02T03:04:{expected}")
            );
        }
    }
}
