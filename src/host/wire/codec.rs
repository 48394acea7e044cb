//! What each host implements, to be understood by the hooks.

use serde_json::Value;

use super::event::{Caller, Denial, GateAnswer, HookEvent, Reply, Response};
use crate::error::Result;
use crate::host::spec::HookSpec;

/// A host's payloads, and the replies that it honours.
pub trait Wire {
    fn decode(&self, hook: &HookSpec, payload: &[u8]) -> Result<(Caller, HookEvent)>;
    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response;
    /// What the host would send the gate for this shell command.
    fn probe(&self, command: &str) -> Value;
    /// What the host would make of the gate's answer.
    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer;

    /// The host's latest refusals of calls, where no hook can mask them.
    fn denials(&self, _caller: &Caller) -> Result<Vec<Denial>> {
        Ok(Vec::new())
    }
}
