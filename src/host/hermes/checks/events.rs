//! Hermes skips an event that it does not know.

use crate::finding::Finding;
use crate::host::config::registered::Registered;
use crate::host::config::survey::EVENT;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::spec::SPEC;
use crate::i18n::notice;
use crate::text;

const KNOWN: &[&str] = &[
    "pre_tool_call",
    "post_tool_call",
    "transform_terminal_output",
    "transform_tool_result",
    "transform_llm_output",
    "pre_llm_call",
    "post_llm_call",
    "pre_verify",
    "pre_api_request",
    "post_api_request",
    "api_request_error",
    "on_session_start",
    "on_session_end",
    "on_session_finalize",
    "on_session_reset",
    "subagent_start",
    "subagent_stop",
    "pre_gateway_dispatch",
    "pre_approval_request",
    "post_approval_response",
    "kanban_task_claimed",
    "kanban_task_completed",
    "kanban_task_blocked",
];
/// Settings that live among the events.
const SETTINGS: [&str; 2] = ["output_spill", "outbound"];

pub fn is_known(event: &str) -> bool {
    KNOWN.contains(&event)
}

pub fn check(examined: &Examined) -> Vec<Finding> {
    let mut events = examined.registered.config.keys(&["hooks"]);
    events.retain(|event| !is_known(event) && !SETTINGS.contains(&event.as_str()));
    let finding = |event: &String| problem(&examined.registered, event).about(event);
    EVENT.ok_unless(events.iter().map(finding))
}

fn problem(registered: &Registered, event: &str) -> Finding {
    let place = registered.place_of_key(&["hooks", event]);
    let under_it = Vec::from_iter(registered.entries.iter().filter(|it| it.event == event));
    let ours = under_it
        .iter()
        .find_map(|entry| SPEC.hook(entry.hook.as_ref()?))
        .map(|hook| hook.event);
    let near = text::closest(event, KNOWN.iter().copied())
        .filter(|known| strsim::osa_distance(known, &event.to_lowercase()) <= 3);
    let finding = match ours.or(near) {
        Some(meant) => EVENT.fail(notice!("event-misspelt", event, meant, place)),
        // A newer Hermes may know it.
        None => EVENT.warn(notice!("event-unknown", event, place)),
    };
    let is_ours_alone = ours.is_some() && under_it.iter().all(|entry| entry.is_ours());
    if is_ours_alone {
        finding
    } else {
        finding.manual()
    }
}
