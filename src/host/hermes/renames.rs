//! `hermes profile rename` moves a directory with our files in it, and the receipt has to follow.

use std::path::PathBuf;

use super::consent;
use super::profile::{Hermes, Profile};
use super::roster;
use crate::error::Result;
use crate::policy::Policy;
use crate::receipt::{Receipt, Role};
use crate::site::Site;
use crate::sys::fs;
use crate::text;

/// The receipt, with each renamed profile under its new name.
pub fn followed(hermes: &Hermes, mut receipt: Receipt, policy: &Policy) -> Result<Receipt> {
    let mut gone = receipt.sites.clone();
    gone.retain(|site, _| fs::is_missing(&hermes.profile(&site.0).directory));
    if gone.is_empty() {
        return Ok(receipt);
    }
    for name in hermes.profile_names()? {
        let profile = hermes.profile(&name);
        let has_entries = hermes.has_our_entries(&profile);
        let role = profile.role(policy);
        // A clone has the entries too, but not the consent.
        let has_moved = role == Role::Auditor || roster::has_consent(hermes, &profile, policy);
        if receipt.sites.contains_key(&profile.site()) || !has_entries || !has_moved {
            continue;
        }
        let mut candidates: Vec<_> = gone.keys().cloned().collect();
        candidates.retain(|site| gone[site] == role);
        candidates.sort_by_key(|site| likeness(hermes, &receipt, site, &profile));
        if let Some(former) = candidates.pop() {
            gone.remove(&former);
            rename(hermes, &mut receipt, &former, &profile);
        }
    }
    Ok(receipt)
}

/// How many of the files that we wrote for `former` are in this profile, unchanged.
fn likeness(hermes: &Hermes, receipt: &Receipt, former: &Site, profile: &Profile) -> usize {
    let files = |profile: &Profile| [profile.config_path(), consent::shared_file(profile).path];
    let pairs = files(&hermes.profile(&former.0))
        .into_iter()
        .zip(files(profile));
    pairs
        .filter(|(then, now)| {
            let written = receipt.written(hermes.root(), then);
            let found = fs::read(now).ok().flatten();
            written
                .zip(found)
                .is_some_and(|(written, found)| written.sha256 == text::sha256(found))
        })
        .count()
}

fn rename(hermes: &Hermes, receipt: &mut Receipt, former: &Site, profile: &Profile) {
    let from = Receipt::key(hermes.root(), &hermes.profile(&former.0).directory);
    let to = Receipt::key(hermes.root(), &profile.directory);
    let moved = |key: &PathBuf| match key.strip_prefix(&from) {
        Ok(inside) => to.iter().chain(inside).collect(),
        Err(_) => key.clone(),
    };
    if let Some(role) = receipt.sites.remove(former) {
        receipt.sites.insert(profile.site(), role);
    }
    receipt.directories = receipt.directories.iter().map(moved).collect();
    for (key, mut written) in std::mem::take(&mut receipt.files) {
        if written.site.as_ref() == Some(former) {
            written.site = Some(profile.site());
        }
        receipt.files.insert(moved(&key), written);
    }
}
