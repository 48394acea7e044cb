//! `uninstall`.

use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, chosen_hosts, prompt, targets};
use crate::error::Result;
use crate::host::Target;
use crate::i18n::{notice, t};
use crate::install;
use crate::masks::Vaults;

pub fn run(common: &Common, purge: bool, output: &mut Output) -> AllWell {
    prompt::require_yes(common)?;
    let named = Vec::from_iter(common.named_hosts().iter().map(|it| (it.spec.id, false)));
    chosen_hosts::note_waiting(common, &named)?;
    let mut outcomes = Vec::new();
    let mut left = None;
    let mut all = targets::present(common)?;
    if purge {
        all.extend(targets::remains(common, &all)?);
    }
    let is_several = all.len() > 1;
    let common = &Common {
        yes: common.yes || (is_several && confirm_all(common, &all, purge)?),
        ..common.clone()
    };
    for target in all {
        // What an administrator has put in place goes only when it is named.
        if target.host.store().is_for_all_users() && common.of_hosts.given().is_empty() {
            left = Some(target.host.installation().command_line("uninstall"));
            continue;
        }
        if is_several {
            output.heading(target.host.spec().title);
        }
        let outcome = remove(common, output, &target, purge);
        outcomes.push(change::unless_cancelled(outcome)?);
    }
    if !change::settle(output, outcomes)?.contains(&true) {
        if let Some(command) = left {
            return Err(notice!("managed-left", command).into());
        }
        output.line(&t!("nothing-to-remove"));
    }
    Ok(true)
}

/// One question for all, since what the last host takes with it is known only when the others have left.
fn confirm_all(common: &Common, all: &[Target], purge: bool) -> Result<bool> {
    if common.dry_run {
        return Ok(false);
    }
    let mut titles = Vec::from_iter(all.iter().map(|target| target.host.spec().title));
    titles.dedup();
    let question = t!(
        if purge { "ask-purge" } else { "ask-uninstall" },
        hosts = titles.join(", ")
    );
    match prompt::confirm(&question, None)? {
        true => Ok(true),
        false => Err(prompt::cancelled()),
    }
}

/// Says whether there was anything to remove.
fn remove(common: &Common, output: &mut Output, target: &Target, purge: bool) -> Result<bool> {
    let (host, store) = (&*target.host, target.host.store());
    let changed = change::make(common, output, host, &|| {
        install::remove(host, &target.sites, purge)
    })?;
    if !common.dry_run && !store.receipt().exists() {
        for sandbox in [None, host.sandbox_directory()] {
            Vaults::of(&common.env, store, sandbox).remove_all()?;
        }
    }
    if changed && !common.dry_run {
        change::say_when_it_takes_effect(output, host);
        if store.installed.exists() && !store.receipt().exists() {
            output.paragraph("", &t!("kept-after-uninstall", path = store.installed));
        }
    }
    Ok(changed)
}
