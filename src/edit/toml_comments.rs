//! The library stores the comments that end a table with the next header. Ours show the table's
//! defaults, so `#git = "ask"` must stay under `[gate.rules]` when other tables come and go.

use std::collections::BTreeMap;

use toml_edit::visit_mut::{VisitMut, visit_table_mut};
use toml_edit::{DocumentMut, RawString, Table};

struct Headers<F>(F);

impl<F: FnMut(&mut Table)> VisitMut for Headers<F> {
    fn visit_table_mut(&mut self, table: &mut Table) {
        if !(table.is_dotted() || (table.is_implicit() && table.get_values().is_empty())) {
            (self.0)(table);
        }
        visit_table_mut(self, table);
    }
}

fn for_each_header(document: &mut DocumentMut, action: impl FnMut(&mut Table)) {
    Headers(action).visit_table_like_mut(document.as_table_mut());
}

fn text_above(table: &Table) -> &str {
    let prefix = table.decor().prefix();
    prefix.and_then(RawString::as_str).unwrap_or_default()
}

/// The comments above a header that a blank line parts from it.
fn loose_comments(table: &Table) -> String {
    let above = text_above(table).replace('\r', "");
    let loose = above.rfind("\n\n").map_or("", |end| &above[..=end]);
    match loose.contains('#') {
        true => loose.to_owned(),
        false => String::new(),
    }
}

/// New tables go to the end, below the last comments. A table that goes leaves those above it.
pub(super) fn keeping_in_place(document: &mut DocumentMut, change: impl FnOnce(&mut DocumentMut)) {
    let mut orphans = BTreeMap::new();
    for_each_header(document, |table| {
        orphans.extend(table.position().map(|at| (at, loose_comments(table))));
    });
    let mut last = orphans.keys().last().copied().unwrap_or_default();
    change(document);

    let mut heirs = BTreeMap::new();
    for_each_header(document, |table| {
        if let Some(at) = table.position() {
            orphans.remove(&at);
            heirs.insert(at, String::new());
        }
    });
    let mut at_the_end = String::new();
    for (at, comments) in orphans {
        let heir = heirs.range_mut(at..).next();
        *heir.map_or(&mut at_the_end, |(_, inherited)| inherited) += &comments;
    }
    at_the_end += document.trailing().as_str().unwrap_or_default();
    for_each_header(document, |table| match table.position() {
        Some(at) => {
            let above = format!("{}{}", heirs[&at], text_above(table));
            table.decor_mut().set_prefix(above);
        }
        None => {
            last += 1;
            table.set_position(Some(last));
            if at_the_end.contains('#') {
                let end = if at_the_end.ends_with('\n') {
                    "\n"
                } else {
                    "\n\n"
                };
                table
                    .decor_mut()
                    .set_prefix(std::mem::take(&mut at_the_end) + end);
            }
        }
    });
    document.set_trailing(at_the_end);
}

#[cfg(test)]
mod tests {
    use crate::edit::toml::{edited, set};

    #[test]
    fn comments_stay_with_their_table_when_another_comes_and_goes() {
        let source = "[a.b]\n#x = 1\n\n[c]\n#y = 2\n";
        let with =
            |source: &str, table| edited(source, |it| set(it, &["a", table, "k"], Some(1.into())));
        let without = |source: &str, table| edited(source, |it| set(it, &["a", table], None));
        let both = with(&with(source, "d"), "e");
        assert_eq!(both, format!("{source}\n[a.d]\nk = 1\n\n[a.e]\nk = 1\n"));
        assert_eq!(without(&both, "d"), format!("{source}\n[a.e]\nk = 1\n"));
        assert_eq!(without(&without(&both, "d"), "e"), source);
    }
}
