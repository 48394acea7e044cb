//! `iris undo`, typed in a conversation.

use std::path::Path;

use super::invocation::Invocation;
use crate::error::Result;
use crate::host;
use crate::i18n::{notice, t};
use crate::journal::{LogEntry, Outcome, Topic};
use crate::sys::clock;
use crate::text;
use crate::undo::{CallInfo, Loss, Undo};

const LOSSES_LISTED: usize = 8;
const FILES_LISTED: usize = 10;

impl Invocation<'_> {
    /// Those that this person may see, the oldest first. With `only_here`, this conversation's.
    fn losses(&self, undo: &Undo, only_here: bool) -> Result<Vec<Loss>> {
        let caller = &self.caller;
        let is_seen = |loss: &Loss| match &caller.sender {
            // A job has no owner, and its loss is for the chat that was told of it.
            Some(_)
                if loss.call.owner.is_none() && self.is_of_this_chat(&loss.call.conversation) =>
            {
                true
            }
            Some(sender) => sender.may_see(loss.call.owner.as_ref()),
            None if !only_here => true,
            None if caller.conversation.is_empty() => loss.call.workspace == caller.workspace.0,
            None => loss.call.conversation == caller.conversation,
        };
        Ok(undo
            .losses()?
            .into_iter()
            .flatten()
            .filter(is_seen)
            .collect())
    }

    pub fn list_losses(&self) -> Result<String> {
        let undo = host::undo::of(self.host.installation(), self.policy)?;
        let mut losses = self.losses(&undo, true)?;
        if losses.is_empty() {
            return Ok(t!("undo-none-here"));
        }
        losses.reverse();
        losses.sort_by_key(|loss| loss.real_losses().next().is_none());
        losses.truncate(LOSSES_LISTED);
        losses.sort_by_key(|loss| std::cmp::Reverse(loss.began));
        let mut lines = Vec::new();
        for loss in &losses {
            let (when, what) = (clock::ago(loss.time()), loss.account(&undo.home));
            lines.push(format!("{} {when}: {what}", loss.id));
            lines.extend(loss.warnings(&undo.home).iter().map(|it| format!("  {it}")));
        }
        lines.push(t!("undo-how", command = self.command_name()));
        Ok(self.detector().mask(&lines.join("\n")).into_owned())
    }

    /// It waits for a yes only if it would replace something that has changed since the call.
    pub fn bring_back(&self, id: &str, paths: &[&str], is_confirmed: bool) -> Result<String> {
        // In a terminal an agent could as well run the command. A messenger has other members.
        if self.caller.sender.is_some() && !self.caller.may_decide {
            return Err(notice!("undo-not-a-person").into());
        }
        let (installation, command) = (self.host.installation(), self.command_name());
        let undo = host::undo::of(installation, self.policy)?;
        let mut losses = self.losses(&undo, id == "last")?;
        losses.retain(|loss| id == "last" || loss.id.starts_with(id));
        let loss = losses.pop().filter(|_| id == "last" || losses.is_empty());
        let loss = loss.ok_or_else(|| notice!("undo-unknown-here", command))?;
        let (id, directory) = (loss.id.clone(), loss.call.directory.clone());
        let whole = |path: &&str| Ok(directory.join(undo.env.with_home(Path::new(path))?));
        let chosen = paths.iter().map(whole).collect::<Result<Vec<_>>>()?;
        let mut plan = undo.plan(
            loss,
            &chosen,
            &host::undo::weakening(installation, &directory),
        )?;
        let mut lines = plan.preview(&undo.home, FILES_LISTED);
        let needs_yes = plan.steps.iter().any(|step| step.action.needs_yes());
        if !plan.steps.iter().any(|step| step.action.writes()) {
            lines.push(t!("undo-nothing"));
        } else if needs_yes && !is_confirmed {
            let words = [&[&*id], paths].concat().join(" ");
            lines.push(t!("undo-confirm-in-chat", command, words));
        } else {
            let entry = LogEntry {
                summary: format!("{command} undo {id}"),
                id,
                ..self.entry(Topic::Undo, Outcome::Restored)
            };
            let by = CallInfo {
                directory,
                owner: plan.loss.call.owner.clone(),
                ..self.call_info(&entry)
            };
            let restored = undo.restore(&mut plan, by)?;
            self.log(&entry);
            lines.extend(
                restored
                    .failures
                    .iter()
                    .take(FILES_LISTED)
                    .map(ToString::to_string),
            );
            lines.extend(restored.lines(command));
        }
        Ok(text::printable(&self.detector().mask(&lines.join("\n"))))
    }
}
