//! The doctor's notes on agents that have no gate. Work that is handed to one is not checked, but
//! the person may have chosen that, so they fail nothing.

use serde_json::json;

use super::output::Output;
use crate::host::{HostSpec, Target, registry};
use crate::i18n::t;
use crate::store::Store;
use crate::text;

pub fn name(output: &mut Output, left_out: &[Target]) {
    for spec in left_out.iter().map(|target| target.host.spec()) {
        let command = install_command(spec);
        let note = t!("note-unprotected-host", host = spec.title, command);
        output.note("  - ", note);
        output.extend("unprotected_hosts", [json!(spec.id)]);
    }
}

/// An agent that is started with another `HOME` has other settings.
pub fn name_in_other_homes(output: &mut Output, targets: &[Target]) {
    // Sites that cannot be listed are among the findings.
    let homes = targets
        .iter()
        .flat_map(|target| target.host.shell_homes().unwrap_or_default());
    for home in homes {
        for spec in registry::HOSTS.map(|host| host.spec) {
            let root = home.join(spec.layout.directory);
            if root.exists() && !Store::new(spec.id, &root).receipt().exists() {
                let command = format!("HOME={} {}", text::shell_path(&home), install_command(spec));
                let note = t!(
                    "note-unprotected-home",
                    host = spec.title,
                    path = root,
                    command
                );
                output.note("  - ", note);
            }
        }
    }
}

fn install_command(spec: &HostSpec) -> String {
    let mut command = format!("iris-setup install --host {}", spec.id);
    if spec.takes("--accept-hooks") {
        command += " --accept-hooks";
    }
    command
}
