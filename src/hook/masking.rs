//! A hook's use of its conversation's masks.

use std::cell::OnceCell;

use serde_json::Value;

use super::destination;
use super::invocation::Invocation;
use crate::error;
use crate::gate::{Act, Violation};
use crate::host::{Reply, ToolCall};
use crate::i18n::notice;
use crate::masks::{self, Concealer, GivenCall, Restorer, Secret, Unquotable, Vault, Vaults};
use crate::policy::RuleId;
use crate::text;

/// A call's arguments with the values of its masks.
pub struct Restored {
    pub input: Value,
    pub secrets: Vec<Secret>,
    pub forms: Vec<String>,
    /// The filter will put them back, and the host keeps the masks.
    pub is_for_filter: bool,
}

impl Invocation<'_> {
    pub fn vaults(&self) -> Vaults {
        Vaults::of(
            &self.host.installation().env,
            self.host.store(),
            self.host.sandbox_directory(),
        )
    }

    pub fn keeps_values(&self) -> bool {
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

    /// A filter in a sandbox may be unable to.
    pub fn create_vault(&self) {
        if let Some(mut vault) = self.vault() {
            self.attempt(vault.create());
        }
    }

    /// An answer with the person's own data in the place of its masks. A secret stays masked.
    pub fn with_personal_data(&self, answer: &str) -> Reply {
        let masks = Vec::from_iter(masks::find(answer));
        let vault = (!masks.is_empty()).then(|| self.vault()).flatten();
        let mut shown = answer.to_owned();
        for mask in masks.into_iter().rev() {
            let value = vault.as_ref().and_then(|vault| vault.get(mask.id));
            if let Some(own) = value.filter(|it| it.kind.is_personal()) {
                shown.replace_range(mask.span, &own.value);
            }
        }
        match shown == answer {
            true => Reply::Nothing,
            false => Reply::replace(shown.into()),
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
        let kept = spec.abilities.masks_kept;
        if !masks::is_in(&call.input) || kept.in_all_of(&call.tool) {
            return Ok(None);
        }
        let vault = self.vault();
        let mut restorer = Restorer::new(vault.as_ref());
        let input = restorer.json(&call.input, |text, place, value| {
            destination::locate(&call.acts, &self.caller.cwd, text, place, value)
        });
        let refusal = |trigger| Box::new(Violation::masked_write(trigger));
        let mut input =
            input.map_err(|Unquotable(mask)| refusal(notice!("mask-unquotable", mask)))?;
        for field in kept.fields_of(&call.tool) {
            if let Some(value) = input.get_mut(field) {
                *value = call.input[field].clone();
            }
        }
        let secrets = restorer.secrets;
        if secrets.is_empty() {
            return Ok(None);
        }
        let route = self.filtered_route(call);
        let is_for_filter = route.is_some_and(|route| !route.may_skip_startup);
        // A shell can write a file too. Nothing else can send an MCP server a phone number.
        let is_hidden = secrets.iter().any(|secret| secret.kind.is_credential())
            || (matches!(call.acts[..], [Act::Write { .. }, ..]) && self.has_filter());
        let would_show = spec.abilities.echoes_new_input && !is_for_filter && is_hidden;
        if !self.caller.can_rewrite || would_show {
            let id = match self.caller.can_rewrite {
                true => "mask-would-be-shown",
                false => "mask-cannot-rewrite",
            };
            return Err(refusal(notice!(id, host = spec.title)));
        }
        Ok(Some(Restored {
            input,
            secrets,
            forms: Vec::from_iter(restorer.forms),
            is_for_filter,
        }))
    }

    /// Whether the mask with an id is live. The vault is opened at the first question.
    pub fn has_value(&self) -> impl Fn(&str) -> bool {
        let vault = OnceCell::new();
        move |id| {
            let vault = vault.get_or_init(|| self.vault()).as_ref();
            vault.is_some_and(|vault| vault.get(id).is_some())
        }
    }

    /// Tells the model how to get a mask that works, or why there is none to be had.
    pub fn add_way_to_a_fresh_mask(&self, violation: &mut Violation) {
        if violation.rule != RuleId::MaskedWrite || !self.keeps_values() {
            return;
        }
        let way = self
            .open_vault()
            .and_then(|mut vault| vault.way_to_a_fresh_mask());
        let way = way.unwrap_or_else(|cause| {
            notice!("mask-no-vault", cause = text::one_line(&cause.to_string()))
        });
        violation.trigger.postscript = Some(way);
    }
}
