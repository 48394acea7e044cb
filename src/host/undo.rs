//! Undo, as an installation uses it.

use std::path::Path;

use super::installation::Installation;
use super::registry;
use super::wire::event::Caller;
use crate::error::Result;
use crate::gate::{self, Act};
use crate::policy::{Action, Gate, Policy, RuleId, project};
use crate::sys::fs;
use crate::undo::{Undo, UndoStore};

/// No settings file is larger, so a larger file is judged by its path alone.
const LARGEST_JUDGED: u64 = 256 << 10;

/// A live test keeps its copies with its ticket, and so leaves the person's store alone.
pub fn of<'a>(installation: &'a Installation, policy: &Policy) -> Result<Undo<'a>> {
    let Installation { env, store, .. } = installation;
    let home = env.home()?;
    let ticket = installation
        .live_test()
        .map(|it| store.live_test_ticket(it));
    let home = fs::real_path(home);
    Ok(Undo {
        store: UndoStore::below(ticket.as_deref().unwrap_or(&home), &policy.undo),
        env,
        home,
        installation: store,
    })
}

/// Tells whether putting back a file, with the bytes of another, would weaken the hooks. That is so
/// if `tamper` would stop an agent from writing it.
pub fn weakening(
    installation: &Installation,
    directory: &Path,
) -> impl Fn(&Path, Option<&Path>) -> bool {
    let caller = Caller {
        cwd: directory.to_string_lossy().into_owned(),
        ..Caller::default()
    };
    let surroundings = registry::surroundings(installation, &caller, Default::default());
    let only_tamper = Gate {
        rules: RuleId::switchable()
            .filter(|rule| *rule != RuleId::Tamper)
            .map(|rule| (rule, Action::Off))
            .collect(),
        ..Gate::default()
    };
    move |path, source| {
        let is_missing = path.symlink_metadata().is_err();
        // A project's file only adds rules.
        if is_missing && path.ends_with(project::FILE_NAME) {
            return false;
        }
        let source = source.filter(|it| it.metadata().is_ok_and(|it| it.len() <= LARGEST_JUDGED));
        let write = Act::Write {
            path: path.to_string_lossy().into_owned(),
            content: source
                .and_then(|it| fs::read_lossily(it).ok())
                .unwrap_or_default(),
            edits: None,
        };
        gate::judge(&[write], &surroundings, &only_tamper)
            .is_some_and(|it| it.rule == RuleId::Tamper)
    }
}
