//! A tool call, as the gate is handed it.

use serde_json::Value;

use super::act::Act;
use crate::{masks, text};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The tool's arguments, with the values of its live masks.
    pub input: &'a Value,
    pub acts: &'a [Act],
    pub masks_kept: MasksKept,
    /// Whether the conversation has the value of the mask with that id.
    pub has_value: &'a dyn Fn(&str) -> bool,
}

/// A host's tools whose arguments only a model reads, so that masks stay masks there. `TOOL.FIELD`
/// names one argument.
#[derive(Clone, Copy)]
pub struct MasksKept(pub &'static [&'static str]);

impl MasksKept {
    pub fn in_all_of(self, tool: &str) -> bool {
        self.0.iter().any(|name| text::fits(name, tool))
    }

    pub fn fields_of(self, tool: &str) -> impl Iterator<Item = &str> {
        let names = self.0.iter();
        names.filter_map(move |name| name.strip_prefix(tool)?.strip_prefix('.'))
    }

    pub(super) fn texts_in<'v>(self, tool: &str, input: &'v Value) -> Vec<&'v str> {
        if self.in_all_of(tool) {
            return masks::strings_in(input);
        }
        let fields = self.fields_of(tool);
        Vec::from_iter(fields.flat_map(|field| masks::strings_in(&input[field])))
    }
}

impl<'a> Call<'a> {
    /// One that is known by its acts alone, such as a probe's command.
    pub fn of(acts: &'a [Act]) -> Call<'a> {
        Call {
            input: &Value::Null,
            acts,
            masks_kept: MasksKept(&[]),
            has_value: &|_| false,
        }
    }
}
