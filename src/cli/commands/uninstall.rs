//! `uninstall`.

use crate::cli::args::Common;
use crate::cli::output::Output;
use crate::cli::{AllWell, change, prompt, targets};
use crate::i18n::t;
use crate::install;

pub fn run(common: &Common, purge: bool, output: &mut Output) -> AllWell {
    prompt::require_mandate(common)?;
    let mut targets = targets::present(common)?;
    // What an administrator has put in place goes only when it is named.
    targets
        .retain(|target| !target.host.store().is_for_all_users() || common.scope.is_some() || common.destdir.is_some());
    let mut changed = false;
    for target in targets {
        let (host, store) = (&*target.host, target.host.store());
        if change::make(common, output, host, &|| install::remove(host, &target.sites, purge))? {
            changed = true;
            if !common.dry_run {
                output.paragraph("", &t!(&format!("restart-{}", host.kind().name())));
            }
            if !common.dry_run && store.installed.exists() && !store.receipt().exists() {
                output.paragraph("", &t!("kept-after-uninstall", path = store.installed.display()));
            }
        }
    }
    if !changed {
        output.line(&t!("nothing-to-remove"));
    }
    Ok(true)
}
