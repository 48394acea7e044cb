//! `uninstall`.

use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, prompt, targets};
use crate::host::Target;
use crate::i18n::t;
use crate::install;
use crate::masks::Vaults;

pub fn run(common: &Common, purge: bool, output: &mut Output) -> AllWell {
    prompt::require_mandate(common)?;
    let mut changed = false;
    for Target { host, sites } in targets::present(common)? {
        let store = host.store();
        // What an administrator has put in place goes only when it is named.
        if store.is_for_all_users() && common.of_hosts.given().is_empty() {
            continue;
        }
        let has_changes = change::make(common, output, &*host, &|| {
            install::remove(&*host, &sites, purge)
        })?;
        changed |= has_changes;
        if has_changes && !common.dry_run {
            change::say_when_it_takes_effect(output, &*host);
            if !store.receipt().exists() {
                Vaults::of(&common.env, store).remove_all()?;
            }
            if store.installed.exists() && !store.receipt().exists() {
                output.paragraph(
                    "",
                    &t!("kept-after-uninstall", path = store.installed.display()),
                );
            }
        }
    }
    if !changed {
        output.line(&t!("nothing-to-remove"));
    }
    Ok(true)
}
