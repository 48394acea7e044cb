//! Ruling out the options that make a program do more than look.

use crate::gate::args::Args;
use crate::gate::effect::Run;
use crate::gate::layout::after_subcommand;
use crate::gate::marks;

/// A word whose start the gate cannot know may be any option, unless `--` has ended them.
pub fn are_all_known(run: &Run, args: &Args) -> bool {
    let names = || args.options.iter().map(|(written, _)| *written);
    let mut doubtful = args.operands.len();
    if names().any(|name| name == "--") {
        let after_end = run.args.iter().rev().take_while(|word| *word != "--");
        doubtful = doubtful.saturating_sub(after_end.count());
    }
    let may_be_option = |operand: &&str| operand.starts_with(marks::is_unknown);
    !names().any(marks::has_unknown) && !args.operands[..doubtful].iter().any(may_be_option)
}

/// Whether none of these options is given. Most programs take the start of a long one for it.
pub fn lacks(run: &Run, args: &Args, forbidden: &[&str]) -> bool {
    let abbreviates = |(written, _): &(&str, &str)| {
        written.len() > 2
            && written.starts_with("--")
            && forbidden.iter().any(|name| name.starts_with(written))
    };
    are_all_known(run, args) && !args.has_option(forbidden) && !args.options.iter().any(abbreviates)
}

/// Whether the operands start with one of the patterns. An option among them ends the subcommand.
pub fn starts_with_any(args: &Args, patterns: &[&str]) -> bool {
    let operands = args.operands.iter().copied();
    let leading = Vec::from_iter(operands.take_while(|word| !word.starts_with(['-', '+'])));
    after_subcommand(patterns, &leading).is_some()
}
