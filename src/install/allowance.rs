//! The plan for `allow --always`.

use super::plan::Plan;
use crate::error::Result;
use crate::i18n::notice;
use crate::policy::files::PolicyFiles;
use crate::policy::{self, Policy, Subject};
use crate::store::Store;
use crate::sys::fs;

/// Adds a `[[gate.allow]]` entry for every host, unless it is there.
pub fn allowance(store: &Store, rule: &str, subject: &Subject) -> Result<Plan> {
    let files = PolicyFiles::of(store);
    files.require_no_conflict()?;
    let path = &files.source;
    let before = fs::read_text(path)?.ok_or_else(|| notice!("policy-missing", path))?;
    let mut plan = Plan::default();
    let mut listed = Policy::parse_for("", &before, path)?.gate.allow.into_iter();
    if !listed.any(|entry| entry.rule.name() == rule && entry.subject == *subject) {
        let after = policy::edit::allowing(&before, rule, subject);
        Policy::parse(&after, path)?;
        plan.write_policy(store, &files.all, &after)?;
    }
    Ok(plan)
}
