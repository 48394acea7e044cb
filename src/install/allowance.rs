//! The plan for `allow --always`.

use super::plan::{Phase, Plan, Step};
use crate::error::Result;
use crate::host::SharedFile;
use crate::i18n::notice;
use crate::policy::{self, Policy, Subject};
use crate::store::Store;
use crate::sys::fs;

/// Adds a `[[gate.allow]]` entry to the policy, unless it is there.
pub fn allowance(store: &Store, rule: &str, subject: &Subject) -> Result<Plan> {
    let path = store.policy();
    let before =
        fs::read_text(&path)?.ok_or_else(|| notice!("policy-missing", path = path.display()))?;
    let mut plan = Plan::default();
    let listed = Policy::parse_for("", &before, &path)?.gate.allow;
    if listed
        .iter()
        .any(|entry| entry.rule.name() == rule && entry.subject == *subject)
    {
        return Ok(plan);
    }
    let after = policy::edit::allowing(&before, rule, subject);
    Policy::parse(&after, &path)?;
    let file = SharedFile::changed_for_good(path, None);
    plan.add(
        Phase::Files,
        Step::for_config(store, &file, Some(before), Some(after))?,
    );
    Ok(plan)
}
