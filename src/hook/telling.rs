//! Getting a hook's words to the person, also from a subagent or a scheduled job.

use super::invocation::Invocation;
use super::lifecycle::joined;
use crate::host::{HookKind, Reply};
use crate::i18n::t;
use crate::journal::outbox::Address;
use crate::journal::pending_notices;

impl Invocation<'_> {
    pub fn address(&self) -> Option<Address> {
        let (store, conversation) = (self.host.store(), &self.caller.conversation);
        self.attempt(Address::of(store, conversation))?
    }

    /// Takes out of a reply what is for the person, where that has a surer way to them.
    pub fn post(&self, reply: Reply) -> Reply {
        let is_an_answer = matches!(self.hook.kind, HookKind::Command | HookKind::Attachments);
        let Some(text) = reply
            .to_person()
            .filter(|_| !is_an_answer && !self.caller.synthetic)
        else {
            return reply;
        };
        let (store, caller) = (self.host.store(), &self.caller);
        let text = match () {
            () if caller.is_unattended => t!("from-job", text),
            () if !caller.agent.is_empty() => t!("from-subagent", text),
            () => text.to_owned(),
        };
        let posted = match self.address() {
            Some(address) => address.post(store, &caller.workspace, &text),
            None if caller.is_unattended => pending_notices::add(store, &self.of_jobs(), &text),
            None => return reply,
        };
        match self.attempt(posted) {
            Some(()) => reply.without_words_for_person(),
            None => reply,
        }
    }

    fn of_jobs(&self) -> String {
        pending_notices::of_jobs(&self.caller.workspace.0)
    }

    /// What waits to be said to the person. Not every hook of every host can speak to them.
    pub fn take_pending_notices(&self) -> Option<String> {
        self.attempt(pending_notices::take(
            self.host.store(),
            &self.caller.conversation,
        ))?
    }

    /// The same, and for the machine's user also what the jobs have left.
    pub fn take_all_notices(&self) -> Option<String> {
        let is_machines_user = match &self.caller.sender {
            Some(sender) => sender.may_see(None),
            None => self.host.spec().abilities.has_profiles && self.caller.is_local,
        };
        let take = || self.attempt(pending_notices::take(self.host.store(), &self.of_jobs()))?;
        joined(
            self.take_pending_notices(),
            is_machines_user.then(take).flatten(),
        )
    }
}
