//! Claude Code is there, and new enough for what is registered.

use super::Subject;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::claude::Claude;
use crate::host::claude::entries::{EXEC_FORM_SINCE, GATE, is_older};
use crate::host::survey::HOST;
use crate::i18n::notice;
use crate::receipt::Receipt;

pub const TOO_OLD: Check = Check::new("host-too-old", Repair::Safe);
const OUTPUT_REWRITING_SINCE: [u32; 3] = [2, 1, 121];

pub fn presence(claude: &Claude, receipt: &Receipt, version: Option<&str>) -> Finding {
    match (claude.program(receipt), version) {
        (_, Some(version)) => {
            HOST.finding(Status::Ok, "", notice!("host-version", host = "Claude Code", version = version))
        }
        (Some(program), None) => {
            HOST.finding(Status::Unknown, "", notice!("host-version-unknown", program = program.display()))
        }
        (None, None) => HOST.warn("", notice!("claude-missing")),
    }
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, Some(version)) = (subject.site, subject.version) else { return Vec::new() };
    let exec_form = subject.ours(GATE).iter().any(|gate| gate.value["args"].is_array());
    let too_old_for =
        |feature: &str| notice!("host-too-old", version = version, feature = feature, command = subject.fix_command());
    let problem = match is_older(Some(version), EXEC_FORM_SINCE) {
        true if exec_form => Some(TOO_OLD.fail(site, too_old_for("exec-form"))),
        true if is_older(Some(version), OUTPUT_REWRITING_SINCE) => {
            Some(TOO_OLD.warn(site, too_old_for("output")).manual())
        }
        true => Some(TOO_OLD.warn(site, too_old_for("fail-closed")).manual()),
        false => None,
    };
    TOO_OLD.ok_unless(site, problem)
}
