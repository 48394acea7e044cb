//! Which chats are still going on, and whose they are.

use std::collections::BTreeSet;

use serde_json::Value;

use super::profile::{Hermes, Profile};
use crate::host::auditing::auditor::Conversations;
use crate::journal::owners::{Owner, Sender};
use crate::site::Workspace;
use crate::sys::fs;

/// Whoever uses these has an account on this machine.
pub const LOCAL_PLATFORMS: [&str; 4] = ["cli", "tui", "desktop", "acp"];
/// No person begins their turns.
pub const UNATTENDED_PLATFORMS: [&str; 3] = ["cron", "webhook", "curator"];

/// The gateway's key for the chat that a session is the current one of.
pub fn chat_of(profile: &Profile, session: &str) -> Option<String> {
    let index = fs::read_json(&profile.directory.join("sessions/sessions.json"));
    let Ok(Some(Value::Object(chats))) = index else {
        return None;
    };
    let mut chats = chats.into_iter();
    Some(chats.find(|(_, chat)| chat["session_id"] == session)?.0)
}

impl Hermes {
    /// `None` where no messenger is in between. `chat` gives the gateway's key for the chat, such as
    /// `agent:main:telegram:dm:42`.
    pub(super) fn sender(
        &self,
        platform: &str,
        id: &str,
        chat: impl FnOnce() -> String,
    ) -> Option<Sender> {
        if LOCAL_PLATFORMS.contains(&platform) || UNATTENDED_PLATFORMS.contains(&platform) {
            return None;
        }
        let chat = chat();
        Some(Sender {
            owner: Owner::new(platform, &chat, id),
            is_in_private: chat.split(':').nth(3) == Some("dm"),
            is_the_only_user: self.only_user().is_some_and(|only| only == id),
        })
    }

    /// The one id in the lists of allowed users. Two ids on two platforms may be two people.
    fn only_user(&self) -> Option<String> {
        let mut ids = BTreeSet::new();
        for (name, value) in self.installation.env.variables() {
            if name.ends_with("_ALLOWED_USERS") {
                let listed = value.split(',').map(str::trim).filter(|id| !id.is_empty());
                ids.extend(listed.map(str::to_owned));
            }
        }
        ids.pop_first().filter(|_| ids.is_empty())
    }
}

impl Conversations for Hermes {
    fn is_open(&self, workspace: &Workspace, session: &str) -> bool {
        chat_of(&self.profile(&workspace.0), session).is_some()
    }
}
