//! Which chats are still going on, and what their history keeps.

use serde_json::Value;

use super::profile::Hermes;
use crate::host::capabilities::Conversations;
use crate::host::traits::Host;
use crate::receipt::Receipt;
use crate::site::Workspace;
use crate::sys::fs;

/// Before this, added context is sent once and leaves no trace.
const KEEPS_CONTEXT_SINCE: &[u32] = &[0, 19];

impl Conversations for Hermes {
    /// The gateway lists the current session of each of its chats.
    fn is_open(&self, workspace: &Workspace, session: &str) -> bool {
        let directory = self.profile(&workspace.0).directory;
        let index = fs::read_json::<Value>(&directory.join("sessions/sessions.json"));
        let Ok(Some(Value::Object(chats))) = index else {
            return false;
        };
        chats.values().any(|chat| chat["session_id"] == session)
    }

    fn keeps_context(&self) -> bool {
        let receipt = Receipt::load(&self.installation.store).unwrap_or_default();
        let version = (self as &dyn Host).presence(&receipt).version;
        !version.is_before(KEEPS_CONTEXT_SINCE)
    }
}
