//! Writing a mask into a file, where it would replace the value that it stands for.

use super::context::RuleContext;
use crate::gate::effect::{Effect, Run};
use crate::gate::marks::Marked;
use crate::gate::programs::{Args, Opt};
use crate::i18n::t;
use crate::sensitive::MASK_PREFIX;

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Marked> {
    let path = match effect {
        Effect::Change { place, change } if change.content()?.contains(MASK_PREFIX) => &place.path,
        // An in-place edit carries its new text in its script.
        Effect::Run(run)
            if run.words().any(|word| word.contains(MASK_PREFIX)) && edits_in_place(run) =>
        {
            run.args.last()?
        }
        Effect::Outbound { tool, text } if text.contains(MASK_PREFIX) && writes_files(tool) => tool,
        _ => return None,
    };
    Some(Marked::new(t!("trigger-masked-write", path = path)))
}

fn edits_in_place(run: &Run) -> bool {
    run.row
        .is_some_and(|row| Args::by_row(row, &run.args).has(Opt::InPlace))
}

fn writes_files(tool: &str) -> bool {
    tool.split(['_', '-'])
        .any(|word| matches!(word, "write" | "edit" | "patch"))
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn a_mask_goes_into_no_file() {
        let bench = Bench::new("");
        let blocked = r#"
            echo 'KEY=[IRIS-MASKED:api-token]' > app.conf
            sed -i 's/^KEY=.*/KEY=[IRIS-MASKED:api-token]/' app.conf
            sed -Ei 's/^KEY=.*/KEY=[IRIS-MASKED:api-token]/' app.conf
        "#;
        let passed = r#"
            grep -F '[IRIS-MASKED:' app.log
            grep -iF '[IRIS-MASKED:' app.log
        "#;
        bench.expect(RuleId::MaskedWrite, blocked, passed);
    }
}
