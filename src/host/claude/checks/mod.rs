//! The doctor's checks that are particular to Claude Code.

mod foreign;
mod loading;
mod neighbours;
mod reach;
mod session;
mod switches;

use std::path::Path;

use super::command::OWN_BINARY;
use super::scope::Claude;
use super::spec::{CHILD_STOP, GATE, PROMPT, TOOL_DONE};
use crate::error::Result;
use crate::finding::{Check, Status};
use crate::host::config::layers::Owner;
use crate::host::config::registered::Registered;
use crate::host::config::survey::{CONFIG, DISABLED, SiteView, Survey};
use crate::host::config::wanted::Request;
use crate::text;
pub use loading::Loader;
use loading::Loading;
use session::Session;

pub const CHECKS: &[&Check] = &[
    &switches::MANAGED_ONLY,
    &reach::REACH,
    &neighbours::TWICE,
    &neighbours::REWRITERS,
];

pub fn examine(
    claude: &Claude,
    loader: &Loader,
    request: &Request,
    mut registered: Registered,
    survey: &mut Survey,
) {
    let site = &registered.site.clone();
    let session = Session::of(claude, loader, site);
    match loader.loading(&registered.path) {
        Loading::Dropped(notice) => return survey.add(site, [CONFIG.fail(notice)]),
        Loading::Loaded => survey.add(site, [CONFIG.ok()]),
        Loading::Unknown(notice) => survey.add(site, [CONFIG.unknown(notice.into())]),
    }
    locate_programs(claude, &mut registered);

    let wanted = claude.groups(site, request.policy);
    survey.add(site, registered.check(&wanted));
    match session {
        Ok(session) => {
            survey.add(site, switches::check(&session));
            survey.add(site, reach::check(&session, loader));
            survey.add(site, neighbours::check(&session, request.policy));
            survey.add(site, foreign::check(&session));
        }
        Err(error) => survey.add(site, [DISABLED.unknown(error)]),
    }
    let watched = vec![&GATE, &TOOL_DONE, &PROMPT, &CHILD_STOP];
    survey.sites.push(SiteView {
        watched,
        ..registered.view()
    });
}

/// Points the entries at the real binary, for the probes. A staged image or a plugin names another
/// path, and a probe does not inherit `CLAUDE_CONFIG_DIR`.
fn locate_programs(claude: &Claude, registered: &mut Registered) {
    let named = claude.registered_binary();
    let actual = claude.installation.store.binary();
    let word = claude.registered_word();
    let actual_word = text::shell_path(&actual);
    for entry in &mut registered.entries {
        if entry.script != Path::new(&named) {
            continue;
        }
        entry.script = actual.clone();
        if let Some(line) = entry.argv.last_mut() {
            *line = line
                .replace(&word, &actual_word)
                .replace(&format!("\"{OWN_BINARY}\""), &actual_word);
        }
    }
}

/// Another file that is dropped does not stop our hooks; a managed one stops Claude Code itself.
pub fn examine_other_settings(claude: &Claude, loader: &Loader, survey: &mut Survey) -> Result<()> {
    let sites = survey.findings.iter().flat_map(|finding| &finding.site);
    let examined = Vec::from_iter(sites.map(|site| claude.settings_path(site)));
    loader.load(&claude.project)?;
    for path in claude.settings_files(&claude.project)? {
        if !examined.contains(&path)
            && let Loading::Dropped(notice) = loader.loading(&path)
        {
            let status = Status::fail_if(claude.owner_of(&path) == Owner::Administrator);
            survey.findings.push(CONFIG.finding(status, notice));
        }
    }
    Ok(())
}
