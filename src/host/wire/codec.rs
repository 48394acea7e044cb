//! What each host implements, to be understood by the hooks.

use serde_json::Value;

use super::event::{Caller, HookEvent, ToolCall};
use super::reply::{GateAnswer, Reply, Response};
use crate::error::Result;
use crate::host::shell_filter::ShellRoute;
use crate::host::spec::HookSpec;

/// A host's payloads, and the replies that it honours.
pub trait Wire {
    fn decode(&self, hook: &HookSpec, payload: &[u8]) -> Result<(Caller, HookEvent)>;
    fn encode(&self, hook: &HookSpec, reply: &Reply) -> Response;
    /// What the host would send the gate for this shell command.
    fn probe(&self, command: &str) -> Value;
    /// What the host would make of the gate's answer.
    fn verdict(&self, stdout: &str, exit: Option<i32>) -> GateAnswer;

    fn shell_route(&self, _caller: &Caller, _call: &ToolCall) -> ShellRoute {
        ShellRoute::default()
    }

    /// What a record of its transcript shows to have gone to the model from a tool or a file.
    fn sent_to_model<'a>(&self, _record: &'a Value) -> Option<&'a Value> {
        None
    }
}
