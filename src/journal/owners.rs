//! Whose each conversation is, where several people reach one agent through a messenger. A
//! conversation in a terminal, or a scheduled job's, has no owner.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::{Bucket, Store};
use crate::sys::fs;
use crate::text;

/// Both are checksums, because a messenger's ids can be phone numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub chat: String,
    pub sender: String,
}

/// Someone who is writing in a messenger.
#[derive(Clone, Debug)]
pub struct Sender {
    pub owner: Owner,
    /// Nobody else reads this chat.
    pub is_in_private: bool,
    /// The machine's user has let in this one person alone, who is therefore taken to be them.
    pub is_the_only_user: bool,
}

impl Owner {
    /// A sender with no id is known by their chat.
    pub fn new(platform: &str, chat: &str, sender: &str) -> Owner {
        let checksum = |id: &str| text::sha256(format!("{platform}\n{id}"))[..32].to_owned();
        Owner {
            chat: checksum(chat),
            sender: checksum(if sender.is_empty() { chat } else { sender }),
        }
    }
}

impl Sender {
    /// Whether they may be shown here what belongs to `owner`, or with none to the machine's user.
    /// What began in one chat is never shown to the other members of another.
    pub fn may_see(&self, owner: Option<&Owner>) -> bool {
        match owner {
            Some(owner) if owner.sender != self.owner.sender => false,
            Some(owner) => self.is_in_private || owner.chat == self.owner.chat,
            None => self.is_in_private && self.is_the_only_user,
        }
    }
}

fn path(store: &Store, session: &str) -> PathBuf {
    store.file_in(Bucket::Owners, session)
}

/// In a chat that people share, the owner is whoever wrote last.
pub fn note(store: &Store, session: &str, owner: &Owner) -> Result<()> {
    let path = path(store, session);
    if !path.exists() {
        store.make_room(Bucket::Owners)?;
    }
    fs::write_json(&path, owner)
}

pub fn of(store: &Store, session: &str) -> Result<Option<Owner>> {
    fs::read_json(&path(store, session))
}
