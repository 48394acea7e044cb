//! Finding what a person means by an id.

use crate::error::{Error, Result};
use crate::i18n::notice;

/// The item that an id, the start of one, or "last" names, among items that are oldest first.
/// `listing` is the subcommand that shows the ids.
pub fn pick<T>(mut items: Vec<T>, wanted: &str, id: fn(&T) -> &str, listing: &str) -> Result<T> {
    let command = format!("iris-setup {listing}");
    let mistake = |problem: &str| Error::usage(notice!(problem, id = wanted, command));
    if wanted != "last" {
        items.retain(|item| id(item).starts_with(wanted));
        if items.windows(2).any(|pair| id(&pair[0]) != id(&pair[1])) {
            return Err(mistake("id-ambiguous"));
        }
    }
    items.pop().ok_or_else(|| mistake("id-unknown"))
}
