//! Hermes skips an event that it does not know.

use super::Subject;
use crate::finding::Finding;
use crate::host::survey::EVENT;
use crate::i18n::notice;
use crate::text;

const KNOWN: &str = "pre_tool_call post_tool_call transform_terminal_output transform_tool_result transform_llm_output \
    pre_llm_call post_llm_call pre_verify pre_api_request post_api_request api_request_error on_session_start on_session_end \
    on_session_finalize on_session_reset subagent_start subagent_stop pre_gateway_dispatch pre_approval_request \
    post_approval_response kanban_task_claimed kanban_task_completed kanban_task_blocked";
/// Settings that live among the events.
const SETTINGS: &str = "output_spill outbound";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let unknown = subject
        .config
        .keys(&["hooks"])
        .into_iter()
        .filter(|event| !text::listed(KNOWN, event) && !text::listed(SETTINGS, event));
    let problem = |event: String| {
        let place = format!("{}:{}", subject.profile.config_path().display(), subject.config.line(&["hooks", &event]));
        let under_it: Vec<_> = subject.entries.iter().filter(|entry| entry.event == event).collect();
        let ours = under_it.iter().find_map(|entry| entry.hook()).map(|hook| hook.event);
        let near = text::closest(&event, KNOWN.split(' '))
            .filter(|known| strsim::osa_distance(known, &event.to_lowercase()) <= 3);
        let finding = match ours.or(near) {
            Some(meant) => {
                EVENT.fail(subject.name(), notice!("event-misspelt", event = event, meant = meant, place = place))
            }
            // A newer Hermes may know it.
            None => EVENT.warn(subject.name(), notice!("event-unknown", event = event, place = place)),
        };
        if ours.is_some() && under_it.iter().all(|entry| entry.is_ours()) { finding } else { finding.manual() }
            .about(&event)
    };
    EVENT.ok_unless(subject.name(), unknown.map(problem))
}

pub fn is_known(event: &str) -> bool {
    text::listed(KNOWN, event)
}
