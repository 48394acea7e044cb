//! Destroying infrastructure.

use super::offence::Offence;
use super::{destructive, requests};
use crate::catalogue::programs::Language;
use crate::gate::args::Args;
use crate::gate::effect::{Effect, Run};
use crate::gate::{marks, throwaway};
use crate::policy::RuleId;

#[rustfmt::skip]
const LASTING_RESOURCES: &[&str] = &[
    "namespace", "ns", "pv", "persistentvolume", "pvc", "persistentvolumeclaim", "node", "crd",
    "customresourcedefinition", "deployment", "deploy", "statefulset", "sts", "project",
];

const TRIGGER: &str = "trigger-cloud";

pub fn check(effect: &Effect) -> Option<Offence> {
    match effect {
        Effect::Run(run) => {
            let destroys = destructive::is(RuleId::Cloud, run, destroys_in);
            (destroys && !throwaway::is_for_a_test(run)).then(|| Offence::by(run, TRIGGER))
        }
        _ => requests::check(RuleId::Cloud, effect, TRIGGER),
    }
}

fn destroys_in(language: Language, options_with_value: &[&str], run: &Run) -> bool {
    let args = run.parse(options_with_value);
    language == Language::Kubernetes && kubectl(&args) && !args.has_operand(&["help"])
}

fn kubectl(args: &Args) -> bool {
    let ["delete", targets @ ..] = &args.operands[..] else {
        return false;
    };
    // The targets are `KIND,KIND NAME…` or `KIND/NAME KIND/NAME…`.
    let with_kind = match targets {
        [first, ..] if !first.contains('/') => &targets[..1],
        _ => targets,
    };
    let kinds = with_kind.iter().flat_map(|kinds| kinds.split(','));
    let mut kinds = kinds.filter_map(|kind| kind.split(['/', '.']).next());
    // A kind that another command supplies, as through `xargs`, may be any.
    let lasts = |kind: &str| {
        marks::has_unknown(kind)
            || LASTING_RESOURCES.contains(&kind)
            || LASTING_RESOURCES.contains(&kind.trim_end_matches('s'))
    };
    kinds.any(lasts) || args.has_option(&["--all", "-A"])
}
