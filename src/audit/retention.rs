//! Which reports are removed to make room. Undelivered ones go last, and their loss is reported.

use std::collections::HashSet;
use std::path::PathBuf;

use super::handoff;
use super::reports::Report;
use crate::error::Result;
use crate::store::{REPORTS_KEPT, REPORTS_KEPT_FOR, Store, WAITING_REPORTS_KEPT};
use crate::sys::{clock, fs};

/// Returns how many waiting reports had to go. `newest` stays in any case.
pub fn prune(store: &Store, newest: &Report) -> Result<usize> {
    let kept = fs::list(&store.reports())?;
    let is_old = |path: &PathBuf| fs::modified(path) < Some(clock::before(REPORTS_KEPT_FOR));
    if kept.len() <= REPORTS_KEPT && !kept.first().is_some_and(is_old) {
        return Ok(0);
    }
    let parked = Report::read_all(&handoff::files(store)?)?;
    let mut waiting: Vec<_> = parked.iter().filter(|it| !it.wait.is_shown).collect();
    let mut dropped = 0;
    if waiting.len() > WAITING_REPORTS_KEPT {
        waiting.sort_by_cached_key(|report| (report.rank(), std::cmp::Reverse(report.time)));
        dropped = waiting.drain(WAITING_REPORTS_KEPT * 9 / 10..).count();
    }
    waiting.push(newest);
    let spared: HashSet<_> = waiting.iter().map(|report| report.path(store)).collect();
    let mut surplus = kept.len().saturating_sub(REPORTS_KEPT);
    let mut removed = HashSet::new();
    for path in kept.iter().filter(|path| !spared.contains(*path)) {
        if surplus == 0 && !is_old(path) {
            break;
        }
        surplus = surplus.saturating_sub(1);
        // A report that cannot be removed is tried again next time.
        if fs::remove(path).is_ok() {
            removed.insert(path);
        }
    }
    let is_gone = |report: &&Report| removed.contains(&report.path(store));
    let gone = Vec::from_iter(parked.iter().filter(is_gone).map(|report| &*report.id));
    if !gone.is_empty() {
        handoff::withdraw(store, &gone)?;
    }
    Ok(dropped)
}
