//! A policy that the person at the keyboard cannot change: whom they ask, and for what.

use super::allow::Subject;
use super::edit;
use super::gate::Gate;
use crate::i18n::{Notice, notice, t};
use crate::store::Store;
use crate::sys::fs;
use crate::text;

/// Whether an exception is somebody else's to grant.
pub fn decides(store: &Store) -> bool {
    store.is_for_all_users() && fs::require_writable(&store.installed).is_err()
}

pub fn name(gate: &Gate) -> String {
    match gate.contact.as_deref().map(text::one_line) {
        Some(contact) if !contact.trim().is_empty() => text::printable(&contact),
        _ => t!("administrator"),
    }
}

/// What to send them for a block. They read the entry that they grant, and never a user's log.
pub fn request(store: &Store, gate: &Gate, rule: &str, subject: Option<&Subject>) -> Notice {
    let contact = name(gate);
    let Some(subject) = subject else {
        return notice!("request-inexact", contact);
    };
    let policy = edit::allowing("", rule, subject);
    let entry = policy.trim().trim_start_matches("[gate]").trim_start();
    notice!("request-entry", contact, path = store.policy(), entry)
}
