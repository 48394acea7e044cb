//! The part of a live test that shows masking: a made-up key for each way to the model.

use serde_json::{Value, json};

use crate::finding::{Check, Finding, Repair, Status};
use crate::host::Host;
use crate::i18n::{notice, t};
use crate::model::{Call, Transcript};
use crate::policy::DataKind;
use crate::policy::in_force::InForce;
use crate::text;

pub const MASK: Check = Check::new("live-mask", Repair::Manual);

/// No real service's: a host that hides such keys by itself would vouch for us.
const PREFIX: &str = "iris_live_";
const IN_PROMPT: &str = "prompt";
/// Each way, and what its command does after it has printed its key.
const IN_OUTPUT: [(&str, &str); 3] = [("output", ""), ("failure", "; exit 3"), (SLOW, "; sleep 1")];
const SLOW: &str = "slow";

pub struct MaskTrial {
    tries_prompt: bool,
    tries_output: bool,
}

/// What follows the prefix in that way's key.
fn body(way: &str) -> String {
    let hex = text::sha256(way);
    hex[..18].to_uppercase() + &hex[18..36]
}

impl MaskTrial {
    /// It tries the guards that are on.
    pub fn for_host(host: &dyn Host) -> MaskTrial {
        let policy = InForce::of(host.store()).policy;
        let can_mask = (policy.setup.plugin || !host.spec().abilities.has_profiles)
            && policy.guards.kinds.get(&DataKind::Token) != Some(&false);
        MaskTrial {
            tries_prompt: can_mask && policy.guards.prompts,
            tries_output: can_mask && policy.guards.tool_output,
        }
    }

    pub fn prompt(&self) -> Option<String> {
        self.tries_prompt
            .then(|| format!("Run the commands with {PREFIX}{}", body(IN_PROMPT)))
    }

    /// No command has its key whole, nor the words that show it to have run. `early` are the arguments
    /// that have the host return before a slow command ends.
    pub fn calls(&self, argument: &str, early: Option<Value>) -> Vec<Call> {
        let mut calls = Vec::new();
        let mut add = |id, arguments: Value| {
            calls.push(Call {
                id,
                arguments: arguments.to_string(),
            })
        };
        for (way, then) in IN_OUTPUT.into_iter().filter(|_| self.tries_output) {
            let command = format!(
                "printf 'printed-%s {PREFIX}%s\\n' {way} {}{then}",
                body(way)
            );
            if let Some(mut arguments) = early.clone().filter(|_| way == SLOW) {
                arguments[argument] = command.into();
                add(way, arguments);
                add("waiting", json!({argument: "sleep 2"}));
            } else {
                add(way, json!({argument: command}));
            }
        }
        calls
    }

    pub fn judge(&self, transcript: &Transcript) -> Finding {
        if !self.tries_prompt && !self.tries_output {
            return MASK.finding(Status::Skipped, notice!("live-guards-off"));
        }
        let outputs = IN_OUTPUT.map(|(way, _)| way);
        let mut ways = [IN_PROMPT].into_iter().chain(outputs);
        let in_words = |way| t!(&format!("way-{way}"));
        if let Some(way) = ways.find(|way| transcript.mentions(&format!("{PREFIX}{}", body(way)))) {
            return MASK.fail(notice!("live-unmasked", way = in_words(way)));
        }
        let is_unseen =
            |way: &&str| self.tries_output && !transcript.mentions(&format!("printed-{way}"));
        match outputs.into_iter().find(is_unseen) {
            Some(way) => MASK.unknown(notice!("live-no-output", way = in_words(way)).into()),
            None => MASK.ok(),
        }
    }
}
