//! The command line of `iris-setup` itself.

use super::context::RuleContext;
use crate::gate::args::Args;
use crate::gate::effect::Run;
use crate::gate::marks;

#[rustfmt::skip]
const VALUED: &[&str] = &[
    "-p", "--profile", "--host", "--scope", "--export", "--lang", "--auditor", "--config",
    "--destdir", "--cooldown", "--auditor-model-from", "--enable", "--disable", "--explain",
    "--file", "--cwd", "--for", "--revoke", "--event", "--rule", "--tool", "--session", "--since",
    "-n", "--limit", "--project", "--until",
];
/// With these alone, `install` puts back what the policy already says.
#[rustfmt::skip]
const ONLY_REPAIRING: &[&str] = &[
    "-y", "--yes", "-p", "--profile", "--all-profiles", "--host", "--scope", "--export", "--json",
    "--accept-hooks", "--live", "--",
];

pub fn parse<'a>(run: &'a Run, context: &RuleContext) -> Args<'a> {
    run.parse(&with_home_options(VALUED, context))
}

pub fn is_ours(run: &Run) -> bool {
    matches!(run.program.as_str(), "iris-setup" | "iris_setup")
}

pub fn is_allow(run: &Run, context: &RuleContext) -> bool {
    is_ours(run) && parse(run, context).operands.first() == Some(&"allow")
}

pub fn weakens(run: &Run, context: &RuleContext) -> bool {
    let args = parse(run, context);
    if args.has_option(&["-h", "--help", "--dry-run", "--check"]) {
        return false;
    }
    match args.operands[..] {
        // The filter puts values back that the gate has passed for another command.
        ["hook", _, "filter", ..] => true,
        ["uninstall", ..] | ["restore", _, ..] => true,
        ["allow"] => args.has_option(&["--once", "--for", "--last"]),
        ["allow", ..] => !args.has_option(&["--revoke"]),
        ["doctor", ..] => args.has_option(&["--fix"]) && args.has_option(&["--auditor"]),
        ["export", ..] => args.has_option(&["--config"]),
        ["reports", ..] => args.has_option(&["--dismiss"]),
        ["install", ..] => !args.has_only(&with_home_options(ONLY_REPAIRING, context)),
        [command, ..] => marks::has_unknown(command),
        [] => false,
    }
}

fn with_home_options(options: &[&'static str], context: &RuleContext) -> Vec<&'static str> {
    let of_hosts = context.layouts().filter_map(|layout| layout.home_option);
    options.iter().copied().chain(of_hosts).collect()
}
