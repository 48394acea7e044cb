//! The doctor's checks that are particular to Claude Code.

mod loading;
mod neighbours;
mod session;
mod switches;
mod version;

use super::entries::Form;
use super::scope::Claude;
use super::spec::{CHILD_STOP, GATE, PROMPT, TOOL_DONE};
use crate::error::Result;
use crate::finding::{Check, Status};
use crate::host::registered::Registered;
use crate::host::survey::{CONFIG, SiteView, Survey};
use crate::host::wanted::Request;
use session::Session;

pub const CHECKS: &[&Check] = &[
    &switches::DISABLED,
    &switches::MANAGED_ONLY,
    &neighbours::TWICE,
    &neighbours::REWRITERS,
    &version::TOO_OLD,
];

pub fn examine(
    claude: &Claude,
    request: &Request,
    mut registered: Registered,
    survey: &mut Survey,
) {
    let site = &registered.site.clone();
    match loading::objection(claude, request.presence, &registered) {
        Ok(Some(dropped)) => return survey.add(site, [CONFIG.fail(dropped)]),
        Ok(None) => survey.add(site, [CONFIG.ok()]),
        Err(error) => survey.add(site, [CONFIG.unknown(error)]),
    }
    locate_programs(claude, &mut registered);

    // Entries in another form than the best are the version check's business.
    let best = claude.form_for(site, &request.presence.version);
    let form = registered
        .entry_of(&GATE)
        .map_or(best, |gate| Form::of(&gate.value));
    survey.add(
        site,
        registered.check(&claude.groups(request.policy, best, form)),
    );
    match Session::of(claude, site) {
        Ok(session) => {
            survey.add(site, switches::check(&session));
            survey.add(site, neighbours::check(&session, request.policy));
        }
        Err(error) => survey.add(site, [switches::DISABLED.unknown(error)]),
    }
    survey.add(
        site,
        version::check(&request.presence.version, form, &registered.fix),
    );
    let watched = vec![&GATE, &TOOL_DONE, &PROMPT, &CHILD_STOP];
    survey.sites.push(SiteView {
        watched,
        ..registered.view()
    });
}

/// For a staged image or a plugin, the binary is not where the settings say.
fn locate_programs(claude: &Claude, registered: &mut Registered) {
    let named = claude.registered_binary();
    let actual = claude.installation.store.binary();
    let locate = |text: &str| text.replace(&named, &actual.to_string_lossy());
    for entry in &mut registered.entries {
        entry.script = locate(&entry.script.to_string_lossy()).into();
        entry.argv = entry.argv.iter().map(|word| locate(word)).collect();
    }
}

/// Another file that is dropped does not stop our hooks; a managed one stops Claude Code itself.
pub fn examine_other_settings(claude: &Claude, survey: &mut Survey) -> Result<()> {
    let examined: Vec<_> = survey
        .findings
        .iter()
        .flat_map(|finding| &finding.site)
        .cloned()
        .collect();
    for layer in claude.layers(&claude.project)? {
        if examined
            .iter()
            .all(|site| claude.settings_path(site) != layer.path)
            && let Err(error) = claude.installation.spec.registrar.read(&layer.path)
        {
            survey
                .findings
                .push(CONFIG.finding(Status::fail_if(layer.is_managed), error.notice));
        }
    }
    Ok(())
}
