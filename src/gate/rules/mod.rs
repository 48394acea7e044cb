//! The rules: each looks at one effect and says what about it offends.

mod broad_delete;
mod cloud;
mod context;
mod custom;
mod database;
mod disk;
mod exfil;
mod git;
mod masked_write;
mod own_command;
mod read_only;
mod remote_exec;
mod tamper;

use super::effect::{Effect, Located};
use super::marks::Marked;
use super::surroundings::Surroundings;
use super::violation::Violation;
use crate::policy::{self, Action, RuleId};
use crate::text;
use context::RuleContext;

type Rule = fn(&Effect, &RuleContext) -> Option<Marked>;

/// When a call breaks several, the first is named.
const RULES: [(RuleId, Rule); 11] = [
    (RuleId::Exfil, exfil::check),
    (RuleId::RemoteExec, remote_exec::check),
    (RuleId::BroadDelete, broad_delete::check),
    (RuleId::Disk, disk::check),
    (RuleId::Tamper, tamper::check),
    (RuleId::Git, git::check),
    (RuleId::Database, database::check),
    (RuleId::Cloud, cloud::check),
    (RuleId::Custom, custom::check),
    (RuleId::MaskedWrite, masked_write::check),
    (RuleId::ReadOnly, read_only::check),
];

pub fn apply(
    effects: &[Located],
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Option<Violation> {
    let context = RuleContext {
        surroundings,
        policy,
        cwd: Marked::from_raw(&surroundings.cwd),
        protected: surroundings.patterns_of(&policy.protected_paths),
    };
    for action in [Action::Block, Action::Ask] {
        for (rule, check) in RULES
            .into_iter()
            .filter(|(rule, _)| policy.action(*rule) == action)
        {
            for Located { effect, span } in effects {
                if let Some(trigger) = check(effect, &context) {
                    let trigger = safe_to_show(&trigger, surroundings);
                    return Some(Violation {
                        rule,
                        action,
                        trigger,
                        span: span.clone(),
                    });
                }
            }
        }
    }
    None
}

/// One line with no marks, no secrets and nothing that a terminal would obey.
fn safe_to_show(trigger: &Marked, surroundings: &Surroundings) -> String {
    let detector = surroundings.detector.clone().with_personal_data(false);
    text::printable(&text::one_line(&detector.excerpt(&trigger.shown(), 400)))
}
