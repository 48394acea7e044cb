//! What a hook, a plugin, an MCP server or a skill's script would run, and what the gate makes of it.

use std::cell::LazyCell;
use std::path::Path;

use super::auditing::Auditing;
use crate::gate::{self, Act};
use crate::host::{Caller, Inventory, registry};
use crate::i18n::t;
use crate::sensitive::Detector;
use crate::site::Workspace;
use crate::sys::fs;
use crate::text;

const COMMANDS_SHOWN: usize = 3;
const LONGEST_COMMAND: usize = 200;

impl Auditing<'_> {
    /// A hook is named by its command, which may hold a value from the workspace's env files.
    pub(super) fn inventory(&self, workspace: &Workspace) -> Inventory {
        let mut inventory = self.host.inventory(workspace);
        let detector = LazyCell::new(|| self.host.best_detector(workspace));
        for (name, commands) in inventory.commands.clone() {
            let Some((event, _)) = name.strip_prefix("hook ").and_then(|it| it.split_once(' '))
            else {
                continue;
            };
            let command = commands.join(" ");
            if detector.mask(&command) != Detector::default().mask(&command) {
                let masked = format!("hook {event} {}", detector.excerpt(&command, 80));
                let checksum = inventory.components.remove(&name).unwrap_or_default();
                inventory.components.insert(masked.clone(), checksum);
                inventory.commands.remove(&name);
                inventory.commands.insert(masked, commands);
            }
        }
        inventory
    }

    /// A line for each that runs code and that the host does not ship. Also says whether the gate
    /// would stop any.
    pub fn components(&self, workspace: &Workspace) -> (Vec<String>, bool) {
        let inventory = self.inventory(workspace);
        let names = inventory.components.keys();
        let others =
            names.filter(|it| inventory.runs_code(it) && !inventory.bundled.contains_key(*it));
        let (mut lines, mut is_any_stopped) = (Vec::new(), false);
        for name in others {
            let (details, is_stopped) = self.what_it_runs(workspace, &inventory, name);
            lines.push(text::printable(&format!("{}. {details}", title(name))));
            is_any_stopped |= is_stopped;
        }
        (lines, is_any_stopped)
    }

    /// The sentences, and whether the gate would stop one of its commands as an agent's call.
    pub(super) fn what_it_runs(
        &self,
        workspace: &Workspace,
        inventory: &Inventory,
        name: &str,
    ) -> (String, bool) {
        let Some(commands) = inventory.commands.get(name) else {
            return match inventory.runs_code(name) {
                true => (t!("component-no-command"), false),
                false => (String::new(), false),
            };
        };
        let caller = Caller {
            workspace: workspace.clone(),
            cwd: Some(workspace.0.clone())
                .filter(|it| it.starts_with('/'))
                .unwrap_or_default(),
            ..Caller::default()
        };
        let detector = self.host.best_detector(workspace);
        let surroundings = registry::surroundings(self.host.installation(), &caller, detector);
        let judge = |command| gate::judge(&[Act::shell(command)], &surroundings, &self.policy.gate);
        let mut judged = Vec::from_iter(commands.iter().map(|command| (command, judge(command))));
        judged.sort_by_key(|(_, violation)| violation.is_none());
        let sentence = |(written, violation): &(&String, Option<gate::Violation>)| {
            let command = text::one_line(&surroundings.detector.excerpt(written, LONGEST_COMMAND));
            match violation {
                Some(it) => t!(
                    "component-stopped",
                    command,
                    rule = it.rule.title(),
                    trigger = it.account()
                ),
                None if lacks_its_program(written, &caller.cwd) => t!("component-missing", command),
                None => t!("component-passes", command),
            }
        };
        let sentences = Vec::from_iter(judged.iter().take(COMMANDS_SHOWN).map(sentence));
        (
            sentences.join(" "),
            judged.iter().any(|(_, it)| it.is_some()),
        )
    }
}

/// A component's name, whose first words are its kind, in the person's language.
pub(super) fn title(name: &str) -> String {
    let kinds = ["MCP server", "skill", "plugin", "hook"];
    let found = kinds
        .iter()
        .find_map(|kind| Some((kind, name.strip_prefix(kind)?.strip_prefix(' ')?)));
    match found {
        Some((kind, name)) => t!("component-title", kind = kind.replace(' ', "-"), name),
        None => name.to_owned(),
    }
}

/// Only a plain path is looked for. A bare name is on a `PATH` that may not be ours.
fn lacks_its_program(command: &str, directory: &str) -> bool {
    let words = shlex::split(command).unwrap_or_default();
    let is_path =
        |word: &&String| word.starts_with('/') || (word.starts_with("./") && !directory.is_empty());
    let mut paths = words.iter().take(2).filter(is_path);
    let program = paths.next().filter(|path| !path.contains(['$', '*', ';']));
    program.is_some_and(|path| fs::is_missing(&Path::new(directory).join(path)))
}
