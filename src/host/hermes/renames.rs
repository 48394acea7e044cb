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
    gone.retain(|site, _| hermes.profile(&site.0).is_gone());
    if gone.is_empty() {
        return Ok(receipt);
    }
    for profile in hermes.profiles()? {
        let has_entries = hermes.has_our_entries(&profile);
        let role = profile.role(policy);
        // A clone has the entries too, but not the consent.
        let has_moved = role == Role::Auditor || roster::has_consent(hermes, &profile, policy);
        if receipt.sites.contains_key(&profile.site()) || !has_entries || !has_moved {
            continue;
        }
        let candidates = gone.keys().filter(|site| gone[site] == role).cloned();
        let closest = candidates.max_by_key(|site| likeness(hermes, &receipt, site, &profile));
        if let Some(former) = closest {
            gone.remove(&former);
            rename(hermes, &mut receipt, &former, &profile);
        }
    }
    Ok(receipt)
}

/// How many of the files that we wrote for `former` are in this profile, unchanged.
fn likeness(hermes: &Hermes, receipt: &Receipt, former: &Site, profile: &Profile) -> usize {
    let files = |profile: &Profile| [profile.config_path(), consent::path(profile)];
    let is_unchanged = |(then, now): &(PathBuf, PathBuf)| {
        let found = fs::read(now).ok().flatten().map(text::sha256);
        receipt
            .written(hermes.root(), then)
            .is_some_and(|it| Some(&it.sha256) == found.as_ref())
    };
    let earlier = files(&hermes.profile(&former.0)).into_iter();
    earlier.zip(files(profile)).filter(is_unchanged).count()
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
