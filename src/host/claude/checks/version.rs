//! Claude Code is new enough for what is registered.

use crate::finding::{Check, Finding, Repair};
use crate::host::claude::entries::Form;
use crate::host::presence::Version;
use crate::i18n::notice;

pub const TOO_OLD: Check = Check::new("host-too-old", Repair::Safe);
const OUTPUT_REWRITING_SINCE: &[u32] = &[2, 1, 121];

pub fn check(version: &Version, registered: Form, fix: &str) -> Option<Finding> {
    let name = version.known()?;
    let too_old_for = |feature: &str| {
        notice!(
            "host-too-old",
            version = name,
            feature = feature,
            command = fix
        )
    };
    Some(if version.is_at_least(Form::EXEC_SINCE) {
        TOO_OLD.ok()
    } else if registered == Form::Exec {
        TOO_OLD.fail(too_old_for("exec-form"))
    } else if version.is_before(OUTPUT_REWRITING_SINCE) {
        TOO_OLD.warn(too_old_for("output")).manual()
    } else {
        TOO_OLD.warn(too_old_for("fail-closed")).manual()
    })
}
