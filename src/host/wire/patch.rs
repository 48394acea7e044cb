//! The format of `apply_patch`, which several hosts offer to OpenAI's models, and of Hermes's `patch`.

use super::tools::{edits, unreadable, writes};
use crate::error::Result;
use crate::gate::{Act, Replacement};
use crate::text::shell_word;

const ADD: &str = "*** Add File:";
const UPDATE: &str = "*** Update File:";
const DELETE: &str = "*** Delete File:";
const MOVE: &str = "*** Move to:";
/// Hermes's own: `*** Move File: FROM -> TO`.
const MOVE_FILE: &str = "*** Move File:";
const END: &str = "*** End Patch";

/// What a patch does to one file.
#[derive(Debug, PartialEq)]
enum Section<'a> {
    Add { path: &'a str, content: String },
    Update(Update<'a>),
    Delete { path: &'a str },
    Move { from: &'a str, to: &'a str },
}

#[derive(Debug, Default, PartialEq)]
struct Update<'a> {
    path: &'a str,
    moved_to: Option<&'a str>,
    added: String,
    hunks: Vec<Replacement>,
    /// A host may read its lines in another way than we do.
    is_doubtful: bool,
    /// What follows is the end of a here-document.
    has_ended: bool,
}

pub fn acts(patch: &str) -> Result<Vec<Act>> {
    let sections = sections(patch);
    if sections.is_empty() {
        return Err(unreadable("tool_input is not a patch"));
    }
    Ok(sections.into_iter().flat_map(Section::acts).collect())
}

/// Hosts differ in what they forgive, so a header counts wherever it stands.
fn sections(patch: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for line in patch.lines() {
        let started = Section::starting_at(line);
        match sections.last_mut() {
            // An indented header could as well be a line of context.
            Some(Section::Update(update)) if started.is_some() => {
                update.is_doubtful |= !line.starts_with('*');
            }
            Some(Section::Update(update)) => update.read(line),
            Some(Section::Add { content, .. }) => {
                if let Some(added) = line.strip_prefix('+') {
                    content.extend([added, "\n"]);
                }
            }
            _ => {}
        }
        sections.extend(started);
    }
    sections
}

/// Hermes takes any spaces between a header's words.
fn path_after<'a>(header: &str, line: &'a str) -> Option<&'a str> {
    let rest = header
        .split(' ')
        .try_fold(line, |rest, word| rest.trim_start().strip_prefix(word));
    rest.map(str::trim)
}

pub(super) fn moving(from: &str, to: &str) -> Act {
    Act::shell(&format!("mv -- {} {}", file_word(from), file_word(to)))
}

/// One word for the shell, in which `~/` is the home as it is in a tool's arguments.
pub(super) fn file_word(path: &str) -> String {
    match path.strip_prefix("~/") {
        Some(inside) => format!("~/{}", shell_word(inside)),
        None => shell_word(path).into(),
    }
}

impl<'a> Section<'a> {
    fn starting_at(line: &'a str) -> Option<Section<'a>> {
        if let Some(path) = path_after(ADD, line) {
            let content = String::new();
            return Some(Section::Add { path, content });
        }
        if let Some(path) = path_after(DELETE, line) {
            return Some(Section::Delete { path });
        }
        if let Some((from, to)) = path_after(MOVE_FILE, line).and_then(|it| it.split_once("->")) {
            let [from, to] = [from, to].map(str::trim);
            return Some(Section::Move { from, to });
        }
        Some(Section::Update(Update {
            path: path_after(UPDATE, line)?,
            ..Update::default()
        }))
    }

    fn acts(self) -> Vec<Act> {
        match self {
            Section::Add { path, content } => writes(path, &content),
            Section::Update(update) => update.acts(),
            Section::Delete { path } => vec![Act::shell(&format!("rm -- {}", file_word(path)))],
            Section::Move { from, to } => vec![moving(from, to)],
        }
    }
}

impl<'a> Update<'a> {
    fn read(&mut self, line: &'a str) {
        if let Some(path) = path_after(MOVE, line) {
            self.moved_to.get_or_insert(path);
            return;
        }
        if line.starts_with("***") {
            self.has_ended = line.starts_with(END);
            return;
        }
        // Hermes reads nothing after the end, and finds that anywhere in a line.
        self.is_doubtful |= (self.has_ended && line.starts_with(['+', '-', ' ', '@']))
            || ["End Patch", "Begin Patch"]
                .iter()
                .any(|edge| line.contains(edge));
        if line.starts_with("@@") || self.hunks.is_empty() {
            self.hunks.push(Replacement::default());
        }
        let hunk = self.hunks.last_mut().expect("one has just been added");
        if let Some(added) = line.strip_prefix('+') {
            self.added.extend([added, "\n"]);
            hunk.new.extend([added, "\n"]);
        } else if let Some(removed) = line.strip_prefix('-') {
            hunk.old.extend([removed, "\n"]);
        } else if let Some(kept) = line.strip_prefix(' ') {
            hunk.old.extend([kept, "\n"]);
            hunk.new.extend([kept, "\n"]);
        } else if !line.starts_with("@@") {
            self.is_doubtful |= !self.has_ended;
        }
    }

    fn acts(mut self) -> Vec<Act> {
        self.hunks.retain(|hunk| hunk.old != hunk.new);
        let is_exact = !self.is_doubtful && self.hunks.iter().all(|hunk| !hunk.old.is_empty());
        let hunks: &[_] = if is_exact { &self.hunks } else { &[] };
        let mut acts = edits(self.path, &self.added, hunks);
        acts.extend(self.moved_to.map(|target| moving(self.path, target)));
        acts
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::*;

    use super::*;
    use crate::gate::tests::seeded;

    const PATH: &str = "[a-z가-힣/.'$*+@-]{1,6}( [a-z]{1,3})?";
    /// Among them, lines that look like the format's own.
    const LINE: &str = r"[ -~가-힣]{0,12}|\*\*\* (Add File: x|Move to: x|End Patch)|@@";

    /// A path, where it is moved to, and pairs of an old line and a new one.
    type File = (String, Option<String>, Vec<(String, String)>);

    fn files() -> impl Strategy<Value = Vec<(&'static str, File)>> {
        let header = proptest::sample::select(&[ADD, UPDATE, DELETE][..]);
        let file = (PATH, option::of(PATH), vec((LINE, LINE), 1..4));
        vec((header, file), 1..5)
    }

    fn write<'a>(header: &str, (path, target, pairs): &'a File, text: &mut String) -> Section<'a> {
        *text += &format!("{header} {path}\n");
        let added: String = pairs.iter().map(|(_, new)| format!("{new}\n")).collect();
        if header == DELETE {
            return Section::Delete { path };
        }
        if header == ADD {
            text.extend(pairs.iter().map(|(_, new)| format!("+{new}\n")));
            let content = added;
            return Section::Add { path, content };
        }
        text.extend(target.iter().map(|target| format!("{MOVE} {target}\n")));
        let mut hunks = Vec::new();
        for (old, new) in pairs {
            *text += &format!("@@ fn main\n above\n-{old}\n+{new}\n");
            hunks.push(Replacement {
                old: format!("above\n{old}\n"),
                new: format!("above\n{new}\n"),
                everywhere: false,
            });
        }
        Section::Update(Update {
            path,
            moved_to: target.as_deref(),
            added,
            hunks,
            is_doubtful: (pairs.iter()).any(|(old, new)| old == END || new == END),
            ..Update::default()
        })
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_patch_reads_back_as_it_was_made(
            files in files(),
            newline in "\r?\n",
            in_heredoc: bool,
        ) {
            let mut text = "*** Begin Patch\n".to_owned();
            let mut made = Vec::new();
            for (header, file) in &files {
                made.push(write(header, file, &mut text));
            }
            text += END;
            if let Some(Section::Update(last)) = made.last_mut() {
                last.has_ended = true;
            }
            if in_heredoc {
                text = format!("apply_patch <<'EOF'\n{text}\nEOF\n");
            }
            let text = text.replace('\n', &newline);
            prop_assert_eq!(sections(&text), made);
        }

        #[test]
        fn no_text_around_a_header_hides_its_file(
            before in vec(LINE, 0..4),
            indent in "[ \t]{0,2}",
            after in vec(LINE, 0..4),
        ) {
            let [before, after] = [before, after].map(|lines| lines.join("\n"));
            let text = format!("{UPDATE} a\n{before}\n{indent}{DELETE} it's\n{after}");
            let removal = Act::shell(&format!("rm -- {}", shell_word("it's")));
            prop_assert!(acts(&text).unwrap().contains(&removal));
        }
    }

    #[test]
    fn an_update_that_a_host_may_read_otherwise_is_not_taken_as_exact() {
        for rest in [
            " *** Add File: b\n+c",
            "stray",
            "@@\n+appended",
            "*** End Patch\n@@\n-new\n+old",
        ] {
            let acts = acts(&format!("{UPDATE} a\n-old\n+new\n{rest}")).unwrap();
            assert!(
                matches!(&acts[0], Act::Write { edits: Some(edits), .. } if edits.is_empty()),
                "{rest}"
            );
        }
    }
}
