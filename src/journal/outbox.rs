//! Messages for a chat that need no turn. Each waits in a file until the host has sent it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::session_notes::{Note, SessionNotes};
use crate::error::Result;
use crate::site::Workspace;
use crate::store::{Bucket, Store};
use crate::sys::{clock, fs};
use crate::text;

/// A chat in a messenger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Address {
    platform: String,
    chat: String,
    thread: String,
}

impl Address {
    pub fn of(store: &Store, conversation: &str) -> Result<Option<Address>> {
        fs::read_json(&SessionNotes::of(store, None, conversation).path(Note::Address))
    }

    pub fn note(&self, store: &Store, conversation: &str) -> Result<()> {
        if Address::of(store, conversation).ok().flatten().as_ref() == Some(self) {
            return Ok(());
        }
        SessionNotes::of(store, None, conversation).set(Note::Address, &json!(self).to_string())
    }

    /// In any of its threads.
    pub fn is_same_chat(&self, other: &Address) -> bool {
        (&self.platform, &self.chat) == (&other.platform, &other.chat)
    }

    /// `text` must be inert in a chat.
    pub fn post(&self, store: &Store, profile: &Workspace, text: &str) -> Result<()> {
        let mut message = json!(self);
        message["text"] = text.into();
        let (time, sum) = (clock::stamp(clock::now()), text::json_checksum(&message));
        let name = format!(
            "{}.{time}-{}.json",
            text::file_name_for(&profile.0),
            &sum[..8]
        );
        store.make_room(Bucket::Outbox)?;
        fs::write_json(&store.bucket(Bucket::Outbox).join(name), &message)
    }
}
