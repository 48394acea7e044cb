//! A hook's use of its conversation's masks.

use std::cell::OnceCell;

use serde_json::Value;

use super::invocation::Invocation;
use crate::error;
use crate::gate::{self, Act, Surroundings, Violation};
use crate::host::{HostSpec, ToolCall};
use crate::i18n::t;
use crate::masks::{
    self, Concealer, GivenCall, Language, Restorer, Secret, Unquotable, Vault, Vaults,
};
use crate::policy::RuleId;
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

    fn keeps_values(&self) -> bool {
        !self.caller.conversation.is_empty() && !self.caller.synthetic
    }

    fn open_vault(&self) -> error::Result<Vault> {
        let variables = self.variables().to_vec();
        Vault::open(self.vaults(), &self.caller.conversation, variables)
    }

    fn vault(&self) -> Option<Vault> {
        self.keeps_values()
            .then(|| self.attempt(self.open_vault()))?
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

    /// `None` if the call runs as it is. A mask that has no value stays, for the gate to judge.
    pub fn restore(&self, call: &ToolCall) -> Result<Option<Restored>, Box<Violation>> {
        let spec = self.host.spec();
        if !masks::is_in(&call.input) || keeps_masks(spec, &call.tool) {
            return Ok(None);
        }
        let vault = self.vault();
        let mut restorer = Restorer::new(vault.as_ref());
        let input = restorer.json(&call.input, |text| language_of(text, &call.acts));
        let refusal = |trigger| Box::new(Violation::masked_write(trigger));
        let mut input =
            input.map_err(|Unquotable(mask)| refusal(t!("mask-unquotable", mask = mask)))?;
        for field in fields_keeping_masks(spec, &call.tool) {
            if let Some(kept) = input.get_mut(field) {
                *kept = call.input[field].clone();
            }
        }
        let secrets = restorer.secrets;
        if secrets.is_empty() {
            return Ok(None);
        }
        let has_credential = secrets.iter().any(|secret| secret.kind.is_credential());
        if !self.caller.can_rewrite || (spec.abilities.echoes_new_input && has_credential) {
            let id = match self.caller.can_rewrite {
                true => "mask-would-be-shown",
                false => "mask-cannot-rewrite",
            };
            return Err(refusal(t!(id, host = spec.title)));
        }
        Ok(Some(Restored {
            input,
            secrets,
            forms: Vec::from_iter(restorer.forms),
        }))
    }

    /// The same as `dead_mask`, where the conversation's masks have values.
    pub fn dead_mask(&self, call: &ToolCall, surroundings: &Surroundings) -> Option<Violation> {
        let vault = OnceCell::new();
        let has_value = |id: &str| {
            let vault = vault.get_or_init(|| self.vault()).as_ref();
            vault.is_some_and(|vault| vault.get(id).is_some())
        };
        dead_mask(
            self.host.spec(),
            &call.input,
            &call.acts,
            surroundings,
            has_value,
        )
    }

    /// Tells the model how to get a mask that works, or why there is none to be had.
    pub fn add_way_to_a_fresh_mask(&self, violation: &mut Violation) {
        if violation.rule != RuleId::MaskedWrite || !self.keeps_values() {
            return;
        }
        let way = self
            .open_vault()
            .and_then(|mut vault| vault.way_to_a_fresh_mask());
        let way = way.unwrap_or_else(|cause| t!("mask-no-vault", cause = cause));
        violation.trigger += &format!(" {}", text::one_line(&way));
    }
}

/// A dead mask in the arguments of a tool of which the gate does not know what it does with them.
/// The gate itself judges commands and files, for the tool that `surroundings` names.
pub fn dead_mask(
    spec: &HostSpec,
    input: &Value,
    acts: &[Act],
    surroundings: &Surroundings,
    has_value: impl Fn(&str) -> bool,
) -> Option<Violation> {
    let is_unclear = |act: &Act| match act {
        Act::Write { edits, .. } => edits.as_ref().is_some_and(Vec::is_empty),
        other => matches!(other, Act::Outbound { .. }),
    };
    if !acts.is_empty() && !acts.iter().any(is_unclear) {
        return None;
    }
    let tool = &surroundings.tool;
    let keeps_all = keeps_masks(spec, tool);
    let kept = if keeps_all {
        masks::strings_in(input)
    } else {
        let fields = fields_keeping_masks(spec, tool);
        fields
            .flat_map(|field| masks::strings_in(&input[field]))
            .collect()
    };
    let mut arguments = masks::strings_in(input);
    arguments.retain(|text| !keeps_all && !kept.contains(text));
    // Only a model reads these, so nothing is lost. But its task would fail later.
    let in_kept = kept.iter().find_map(|text| {
        let dead = masks::find(text).find(|mask| !mask.id.is_empty() && !has_value(mask.id))?;
        Some(Violation::dead_mask(&text[dead.span]))
    });
    in_kept.or_else(|| gate::dead_mask_in(&arguments, surroundings))
}

fn keeps_masks(spec: &HostSpec, tool: &str) -> bool {
    let mut names = spec.abilities.tools_keeping_masks.iter();
    names.any(|name| text::fits(name, tool))
}

fn fields_keeping_masks<'a>(spec: &HostSpec, tool: &'a str) -> impl Iterator<Item = &'a str> {
    let names = spec.abilities.tools_keeping_masks.iter();
    names.filter_map(move |name| name.strip_prefix(tool)?.strip_prefix('.'))
}

fn language_of(text: &str, acts: &[Act]) -> Language {
    let language = acts.iter().find_map(|act| match act {
        Act::Shell { command, .. } if command == text => Some(Language::Shell),
        Act::Python { source } if source == text => Some(Language::Python),
        _ => None,
    });
    language.unwrap_or(Language::Plain)
}
