//! One file a command.

pub mod allow;
pub mod audit;
pub mod check;
pub mod doctor;
pub mod export;
pub mod install;
pub mod log;
pub mod manual;
pub mod reports;
pub mod restore;
pub mod uninstall;

use crate::error::{Error, Result};
use crate::i18n::notice;

/// The item that an id, the start of one, or "last" names, among items that are oldest first.
fn pick<T>(mut items: Vec<T>, wanted: &str, id: impl Fn(&T) -> &str, listing: &str) -> Result<T> {
    items.retain(|item| wanted == "last" || id(item).starts_with(wanted));
    let is_clear = wanted == "last" || items.windows(2).all(|pair| id(&pair[0]) == id(&pair[1]));
    let problem = if is_clear { "id-unknown" } else { "id-ambiguous" };
    items.pop().filter(|_| is_clear).ok_or_else(|| Error::usage(notice!(problem, id = wanted, command = listing)))
}

fn time(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M:%SZ").to_string()
}
