//! What the hooks do for a call whose shell has our filter around it.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::invocation::Invocation;
use crate::error::Result;
use crate::gate::Act;
use crate::host::ToolCall;
use crate::host::shell_filter::{Reach, ShellRoute, WhichShell};
use crate::i18n::t;
use crate::journal::session_notes::{Note, SessionNotes};
use crate::masks::{self, Concealer};
use crate::sensitive::{DataKind, Detector};
use crate::sys::fs;

/// The files that are searched for values which the filter could not store.
const MOST_FILES: usize = 20;
const LARGEST_FILE: u64 = 1 << 20;

pub fn command_of(call: &ToolCall) -> Option<&str> {
    match call.acts.first()? {
        Act::Shell { command, .. } => Some(command),
        _ => None,
    }
}

/// Roughly, and so that a file's name is among them.
pub fn words_of(command: &str) -> impl Iterator<Item = &str> {
    command.split(|c: char| c.is_whitespace() || "'\"<>|;&()".contains(c))
}

impl Invocation<'_> {
    /// A subagent's shells start as its parent's do.
    fn filter_notes(&self) -> SessionNotes {
        self.notes_of(&self.caller.session)
    }

    pub fn attach_filter(&self) -> Result<()> {
        let reach = self.host.attach_filter(&self.caller)?;
        reach.map_or(Ok(()), |reach| self.note_filter(reach))
    }

    pub fn note_filter(&self, reach: Reach) -> Result<()> {
        match reach {
            Reach::Nowhere => self.filter_notes().take(Note::HasFilter).map(drop),
            _ => self.filter_notes().set(Note::HasFilter, reach.into()),
        }
    }

    fn filter_reach(&self) -> Reach {
        let note = self.filter_notes().get(Note::HasFilter).ok().flatten();
        note.and_then(|it| it.parse().ok())
            .unwrap_or(Reach::Nowhere)
    }

    /// Whether the call's session has the filter. That is cheaper to tell than `is_filtered`.
    pub fn has_filter(&self) -> bool {
        self.filter_reach() != Reach::Nowhere
    }

    /// What the model has to know from the start, or its first command would be refused.
    pub fn shell_instruction(&self) -> Option<String> {
        let is_needed = self.policy.guards.tool_output && self.filter_reach() == Reach::NamedShells;
        is_needed.then(|| t!("name-the-shell"))
    }

    /// `None` in a session without the filter. On Codex, asking for it reads the transcript.
    fn route_of(&self, call: &ToolCall) -> Option<ShellRoute> {
        command_of(call)?;
        let reach = Some(self.filter_reach()).filter(|reach| *reach != Reach::Nowhere)?;
        let mut route = self.host.shell_route(&self.caller, call);
        route.reads_startup &= reach == Reach::Everywhere || route.shell == WhichShell::Named;
        Some(route)
    }

    /// The route of a call that runs inside the filter.
    pub fn filtered_route(&self, call: &ToolCall) -> Option<ShellRoute> {
        self.route_of(call).filter(|route| route.reads_startup)
    }

    /// Whether the call would run without the filter, and with it if the model named another shell.
    pub fn needs_another_shell(&self, call: &ToolCall) -> bool {
        let is_avoidable = |it: ShellRoute| !it.reads_startup && it.shell != WhichShell::Unknown;
        self.policy.guards.tool_output
            && self.host.spec().abilities.filters_by_variable
            && self.route_of(call).is_some_and(is_avoidable)
    }

    pub fn is_filtered(&self, call: &ToolCall) -> bool {
        self.filtered_route(call).is_some()
    }

    /// The input of a call that leaves its masks to the filter, if that is another than it has.
    pub fn input_for_filter(&self, call: &ToolCall) -> Option<Value> {
        let command = command_of(call).filter(|_| !self.host.spec().abilities.echoes_new_input)?;
        let plain = masks::without_brackets(command, self.has_value());
        let mut input = call.input.clone();
        let mut fields = input.as_object_mut()?.values_mut();
        let field = fields.find(|field| field.as_str() == Some(command) && plain != command)?;
        *field = plain.into();
        Some(input)
    }

    /// The kinds that the filter has masked in an output. In a read-only sandbox it cannot store a
    /// value, so those are looked for where the output is likely to have come from.
    pub fn collect_from_filter(
        &self,
        call: &ToolCall,
        output: &Value,
        concealer: &mut Concealer,
    ) -> BTreeSet<DataKind> {
        let texts = masks::strings_in(output);
        let found = texts.iter().flat_map(|text| masks::find(text));
        let found = Vec::from_iter(found.filter(|mask| mask.has_id()));
        if found.is_empty() || !self.is_filtered(call) {
            return BTreeSet::new();
        }
        let has_value = self.has_value();
        let lost =
            BTreeSet::from_iter(found.iter().map(|mask| mask.id).filter(|id| !has_value(id)));
        if !lost.is_empty() {
            // As `grep -r` names them.
            let lines = texts.iter().flat_map(|text| text.lines());
            let lines = lines.filter(|line| masks::find(line).next().is_some());
            let named = lines.filter_map(|line| Some(line.split_once(':')?.0));
            let words = words_of(command_of(call).unwrap_or_default());
            let detector = self.guard_detector(concealer);
            let variables = detector.known_values().collect::<Vec<_>>().join("\n");
            for source in self
                .texts_of(words.chain(named))
                .into_iter()
                .chain([variables])
            {
                for find in [Detector::find, Detector::find_in_secret] {
                    concealer.keep_those(&lost, &detector, &source, &find(&detector, &source));
                }
            }
        }
        found
            .iter()
            .filter_map(|mask| DataKind::from_name(mask.kind))
            .collect()
    }

    /// The texts of those words that name a file.
    pub fn texts_of<'w>(&self, words: impl Iterator<Item = &'w str>) -> Vec<String> {
        let env = &self.host.installation().env;
        let paths = words.flat_map(|word| env.with_home(Path::new(word)));
        let paths = BTreeSet::from_iter(paths.map(|path| Path::new(&self.caller.cwd).join(path)));
        let is_small = |it: std::fs::Metadata| it.is_file() && it.len() <= LARGEST_FILE;
        let files = paths
            .iter()
            .filter(|path| path.metadata().is_ok_and(is_small));
        files
            .take(MOST_FILES)
            .flat_map(|path| fs::read_lossily(path))
            .collect()
    }
}
