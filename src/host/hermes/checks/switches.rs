//! Settings that turn all hooks off, or all hooks on.

use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::subject::Subject;
use crate::host::registrar::is_on;
use crate::i18n::notice;
use crate::text;

pub const SAFE_MODE: Check = Check::new("safe-mode", Repair::Manual);
pub const AUTO_ACCEPT: Check = Check::new("auto-accept", Repair::Manual);

pub fn check(subject: &Subject) -> Vec<Finding> {
    let path = subject.profile.dotenv_path();
    let in_shell = is_on(
        &subject
            .hermes
            .installation
            .env
            .var("HERMES_SAFE_MODE")
            .into(),
    );
    let mut findings = vec![match subject.profile.safe_mode_line() {
        Ok(Some(line)) => {
            let quoted = text::shell_path(&path);
            SAFE_MODE.fail(notice!(
                "safe-mode-file",
                path = path.display(),
                line = line,
                quoted = quoted
            ))
        }
        _ if in_shell => SAFE_MODE.fail(notice!("safe-mode-shell")),
        Ok(None) => SAFE_MODE.ok(),
        Err(error) => SAFE_MODE.unknown(error),
    }];
    if subject.accepts_every_hook() {
        findings.push(AUTO_ACCEPT.warn(notice!("auto-accept", profile = subject.profile.name)));
    }
    findings
}
