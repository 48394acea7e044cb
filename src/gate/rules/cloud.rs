//! Destroying infrastructure.

use super::destructive;
use super::offence::Offence;
use crate::catalogue::programs::Language;
use crate::gate::args::Args;
use crate::gate::effect::{Effect, Run};
use crate::gate::paths;
use crate::policy::RuleId;

#[rustfmt::skip]
const LASTING_RESOURCES: &[&str] = &[
    "namespace", "ns", "pv", "persistentvolume", "pvc", "persistentvolumeclaim", "node", "crd",
    "customresourcedefinition", "deployment", "deploy", "statefulset", "sts", "project",
];

pub fn check(effect: &Effect) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    destructive::is(RuleId::Cloud, run, destroys_in).then(|| Offence::by(run, "trigger-cloud"))
}

fn destroys_in(language: Language, options_with_value: &[&str], run: &Run) -> bool {
    let args = run.parse(options_with_value);
    let destroys = match language {
        Language::Kubernetes => kubectl(&args),
        Language::GithubApi => deletes_repository(&args),
        _ => false,
    };
    destroys && !args.has_operand(&["help"])
}

fn deletes_repository(args: &Args) -> bool {
    let ["api", path] = args.operands[..] else {
        return false;
    };
    let mut values = args.options.iter().map(|(_, value)| value);
    matches!(paths::components(path)[..], ["repos", _, _])
        && values.any(|value| value.eq_ignore_ascii_case("delete"))
}

fn kubectl(args: &Args) -> bool {
    let ["delete", targets @ ..] = &args.operands[..] else {
        return false;
    };
    let kinds = targets.iter().take(1).flat_map(|kinds| kinds.split(','));
    let mut kinds = kinds.filter_map(|kind| kind.split(['/', '.']).next());
    let lasts = |kind: &str| {
        LASTING_RESOURCES.contains(&kind) || LASTING_RESOURCES.contains(&kind.trim_end_matches('s'))
    };
    kinds.any(lasts) || args.has_option(&["--all", "-A"])
}
