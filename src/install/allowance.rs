//! The plans for `allow --always`, and for revoking that.

use std::path::Path;

use super::plan::Plan;
use crate::error::Result;
use crate::i18n::notice;
use crate::policy::files::PolicyFiles;
use crate::policy::{self, AllowRule, Policy, Subject};
use crate::store::Store;
use crate::sys::fs;

/// Adds a `[[gate.allow]]` entry for every host, unless it is there.
pub fn allowance(store: &Store, rule: &str, subject: &Subject) -> Result<Plan> {
    changing(store, |before, path| {
        let mut listed = Policy::parse_for("", before, path)?.gate.allow.into_iter();
        let is_there = listed.any(|entry| entry.rule.name() == rule && entry.subject == *subject);
        Ok((!is_there).then(|| policy::edit::allowing(before, rule, subject)))
    })
}

pub fn revocation(store: &Store, entries: &[AllowRule]) -> Result<Plan> {
    changing(store, |before, _| {
        Ok(Some(policy::edit::revoking(before, entries)))
    })
}

fn changing(
    store: &Store,
    change: impl FnOnce(&str, &Path) -> Result<Option<String>>,
) -> Result<Plan> {
    let files = PolicyFiles::of(store);
    files.require_no_conflict()?;
    let path = &files.source;
    let before = fs::read_text(path)?.ok_or_else(|| notice!("policy-missing", path))?;
    let mut plan = Plan::default();
    if let Some(after) = change(&before, path)? {
        Policy::parse(&after, path)?;
        plan.write_policy(store, &files.all, &after)?;
    }
    Ok(plan)
}
