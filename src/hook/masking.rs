//! A hook's use of its conversation's masks.

use serde_json::Value;

use super::invocation::Invocation;
use crate::gate::{Act, Violation};
use crate::host::{Host, ToolCall};
use crate::i18n::t;
use crate::masks::{
    self, Concealer, GivenCall, Language, Restorer, Secret, Unrestorable, Vault, Vaults,
};
use crate::text;

/// A call's arguments with the values of its masks.
pub struct Restored {
    pub input: Value,
    pub secrets: Vec<Secret>,
    pub forms: Vec<String>,
}

impl Invocation<'_> {
    pub fn vaults(&self) -> Vaults {
        Vaults::of(&self.host.installation().env, self.host.store())
    }

    fn vault(&self) -> Option<Vault> {
        if self.caller.conversation.is_empty() || self.caller.synthetic {
            return None;
        }
        let variables = self.variables().to_vec();
        self.attempt(Vault::open(
            self.vaults(),
            &self.caller.conversation,
            variables,
        ))
    }

    pub fn concealer(&self) -> Concealer {
        Concealer::new(self.vault())
    }

    pub fn note_given(&self, call: GivenCall) {
        if let Some(mut vault) = self.vault() {
            self.attempt(vault.note_call(call));
        }
    }

    /// A value that is not stored would go with the file that it is in.
    pub fn store_values_at_risk(&self, call: &ToolCall) {
        let mut texts = masks::strings_in(&call.input).into_iter();
        if !matches!(call.acts[..], [Act::Read { .. }])
            && texts.any(|text| text.contains(".env"))
            && let Some(mut vault) = self.vault()
        {
            self.attempt(vault.store_variables());
        }
    }

    /// `None` if the call runs as it is.
    pub fn restore(&self, call: &ToolCall) -> Result<Option<Restored>, Box<Violation>> {
        if let Some(violation) = hosts_own_mask(self.host, &call.input, &call.acts) {
            return Err(violation.into());
        }
        if !masks::is_in(&call.input) {
            return Ok(None);
        }
        let keeping = self.host.spec().abilities.tools_keeping_masks;
        let keeps_masks = keeping.iter().any(|tool| text::fits(tool, &call.tool));
        let vault = if self.caller.can_rewrite || keeps_masks {
            self.vault()
        } else {
            None
        };
        let mut restorer = Restorer::new(vault.as_ref());
        let language_of = |text: &str| language_of(text, &call.acts);
        let mut input = restorer.json(&call.input, language_of).map_err(refusal)?;
        for (tool, field) in keeping.iter().filter_map(|name| name.split_once('.')) {
            if tool == call.tool
                && let Some(kept) = input.get_mut(field)
            {
                *kept = call.input[field].clone();
            }
        }
        let secrets = restorer.secrets;
        let is_echoed = self.host.spec().abilities.echoes_new_input && !keeps_masks;
        if is_echoed && secrets.iter().any(|secret| secret.kind.is_credential()) {
            return Err(Box::new(Violation {
                trigger: t!("mask-would-be-shown", host = self.host.spec().title),
                ..Violation::dead_mask("")
            }));
        }
        let forms = Vec::from_iter(restorer.forms);
        Ok((!keeps_masks && !secrets.is_empty()).then_some(Restored {
            input,
            secrets,
            forms,
        }))
    }
}

/// What the gate says of a call's masks outside a conversation, where none has a value.
pub fn dead_mask(host: &dyn Host, input: &Value, acts: &[Act]) -> Option<Violation> {
    hosts_own_mask(host, input, acts).or_else(|| {
        let restored = Restorer::new(None).json(input, |text| language_of(text, acts));
        restored.err().map(refusal)
    })
}

fn hosts_own_mask(host: &dyn Host, input: &Value, acts: &[Act]) -> Option<Violation> {
    masks::strings_in(input)
        .into_iter()
        .find_map(|text| host.own_mask_in(text, language_of(text, acts)))
        .map(Violation::dead_mask)
}

fn refusal(cause: Unrestorable) -> Violation {
    match cause {
        Unrestorable::Unknown(mask) => Violation::dead_mask(&mask),
        Unrestorable::Unquotable(mask) => Violation {
            trigger: t!("mask-unquotable", mask = mask),
            ..Violation::dead_mask(&mask)
        },
    }
}

fn language_of(text: &str, acts: &[Act]) -> Language {
    let language = acts.iter().find_map(|act| match act {
        Act::Shell { command, .. } if command == text => Some(Language::Shell),
        Act::Python { source } if source == text => Some(Language::Python),
        _ => None,
    });
    language.unwrap_or(Language::Plain)
}
