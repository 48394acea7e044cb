//! One call of one hook.

use std::cell::OnceCell;

use crate::audit::Auditing;
use crate::error::{Error, Result};
use crate::host::{AUDITOR_MARKER, Caller, HookSpec, Host, env_files};
use crate::journal::owners::{self, Owner};
use crate::journal::session_notes::SessionNotes;
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::Policy;
use crate::sensitive::Detector;
use crate::{markup, text};

pub struct Invocation<'a> {
    pub host: &'a dyn Host,
    pub hook: &'static HookSpec,
    pub policy: &'a Policy,
    pub caller: Caller,
    variables: OnceCell<Vec<(String, String)>>,
    detector: OnceCell<Detector>,
    pub(super) pinned: OnceCell<Vec<(String, String)>>,
}

impl<'a> Invocation<'a> {
    pub fn new(
        host: &'a dyn Host,
        hook: &'static HookSpec,
        policy: &'a Policy,
        caller: Caller,
    ) -> Invocation<'a> {
        Invocation {
            host,
            hook,
            policy,
            caller,
            variables: OnceCell::new(),
            detector: OnceCell::new(),
            pinned: OnceCell::new(),
        }
    }

    /// Those of the session or, in a subagent, of that.
    pub fn session_notes(&self) -> SessionNotes {
        self.notes_of(&[&*self.caller.session, &self.caller.agent].concat())
    }

    pub fn notes_of(&self, session: &str) -> SessionNotes {
        SessionNotes::of(
            self.host.store(),
            self.host.installation().live_test(),
            session,
        )
    }

    pub fn entry(&self, topic: Topic, outcome: Outcome) -> LogEntry {
        let Caller {
            workspace,
            session,
            conversation,
            agent,
            cwd,
            synthetic,
            ..
        } = &self.caller;
        let unless = |text: &str, known: &str| match text == known {
            true => String::new(),
            false => text::clip(text, 200),
        };
        LogEntry {
            conversation: unless(conversation, session),
            directory: unless(cwd, &workspace.0),
            unattended: self.caller.is_unattended,
            agent: text::clip(agent, 200),
            probe: *synthetic,
            by_hand: self.caller.is_by_hand(),
            ..LogEntry::new(topic, outcome, workspace, session)
        }
    }

    pub fn log(&self, entry: &LogEntry) {
        if !self.caller.probe {
            journal::append(self.host.store(), entry);
        }
    }

    /// For a part that the rest of the hook's work can do without.
    pub fn attempt<T>(&self, result: Result<T>) -> Option<T> {
        let entry = || self.entry(Topic::Fault, Outcome::Failed);
        result
            .inspect_err(|error| {
                self.host
                    .installation()
                    .record_fault(self.hook.name, entry(), error)
            })
            .ok()
    }

    /// For a state of things that the doctor sees for itself, and stops reporting once it is
    /// mended.
    pub fn log_standing_fault(&self, error: &Error) {
        let entry = self.entry(Topic::Fault, Outcome::Failed);
        self.log(
            &self
                .host
                .installation()
                .fault_entry(self.hook.name, entry, error),
        );
    }

    /// Those of the workspace's `.env` and of the environment.
    pub fn variables(&self) -> &[(String, String)] {
        self.variables.get_or_init(|| {
            self.host
                .variables(&self.caller.workspace)
                .unwrap_or_else(|error| {
                    self.log_standing_fault(&error);
                    self.host.installation().env.variables().collect()
                })
        })
    }

    /// It knows those, and the values in all env files of the project.
    pub fn detector(&self) -> Detector {
        let knowing = || {
            let in_project = env_files::variables(self.host.installation(), &self.caller.cwd);
            Detector::knowing(self.variables().iter().cloned().chain(in_project))
        };
        self.detector.get_or_init(knowing).clone()
    }

    /// Whose conversation this is, if it is in a messenger.
    pub fn owner(&self) -> Option<Owner> {
        self.attempt(owners::of(self.host.store(), &self.caller.conversation))?
    }

    /// Text that no terminal and no chat acts on, whatever it quotes.
    pub fn as_plain_text(&self, text: &str) -> String {
        let printable = text::printable(text);
        if self.caller.renders_markup || self.owner().is_some() {
            markup::inert(&printable)
        } else {
            printable
        }
    }

    pub fn is_in_auditor(&self) -> bool {
        self.host.installation().env.var(AUDITOR_MARKER).is_some()
    }

    pub fn auditing(&self) -> Auditing<'_> {
        Auditing {
            host: self.host,
            policy: self.policy,
        }
    }
}
