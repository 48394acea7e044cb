//! What the gate is asked about.

use std::ops::Range;

/// One thing that a tool call does, in terms that no host owns. Stored exceptions hold a hash of
/// its JSON, which must therefore stay as it is.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Act {
    Shell {
        command: String,
        workdir: Option<String>,
    },
    Python {
        source: String,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
        content: String,
        /// `None` if `content` is the whole file.
        #[serde(skip)]
        edits: Option<Vec<Replacement>>,
    },
    /// Statements that a tool runs in a database.
    Query {
        tool: String,
        text: String,
    },
    /// Text that a web, browser or MCP tool hands to someone else.
    Outbound {
        tool: String,
        text: String,
        #[serde(skip)]
        fields: Vec<Field>,
    },
}

/// One edit of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    /// Wherever `old` is found, and not only the first time.
    pub everywhere: bool,
}

/// Where an argument and its name are in the text of an [`Act::Outbound`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Range<usize>,
    pub value: Range<usize>,
}

impl Act {
    pub fn shell(command: &str) -> Act {
        Act::Shell {
            command: command.to_owned(),
            workdir: None,
        }
    }
}

/// A text after the edits, with Unix line endings. `None` unless each edit fits exactly one way.
pub fn edited(before: &str, edits: &[Replacement]) -> Option<String> {
    let mut text = before.replace("\r\n", "\n");
    for edit in edits {
        let [old, new] = [&edit.old, &edit.new].map(|text| text.replace("\r\n", "\n"));
        let count = text.matches(&old).count();
        let fits = text.len() + count.saturating_mul(new.len()) <= crate::shell::MAX_BYTES;
        if old.is_empty() || count == 0 || (count > 1 && !edit.everywhere) || !fits {
            return None;
        }
        text = text.replace(&old, &new);
    }
    (!edits.is_empty()).then_some(text)
}
