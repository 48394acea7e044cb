//! The person's own `[[gate.deny]]` rules.

use super::context::RuleContext;
use super::offence::Offence;
use crate::gate::effect::Effect;
use crate::gate::marks;
use crate::gate::paths;
use crate::i18n::t;

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let matches = |pattern: &str, word: &str| marks::matches(&marks::with_wildcards(pattern), word);
    let rule = context.policy.deny.iter().find(|rule| {
        matches(paths::file_name(&rule.program), &run.program)
            && rule
                .args
                .iter()
                .all(|pattern| run.words().any(|arg| matches(pattern, arg)))
    })?;
    let message = rule.message.as_deref().unwrap_or_default();
    Some(Offence::by(run, |command| {
        format!("{} {message}", t!("trigger-custom", command = command))
    }))
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn every_pattern_must_match_an_argument() {
        let bench = Bench::new(
            "gate.deny = [{program = 'npm', args = ['publish', '--tag=l*'], message = 'Use CI.'}]",
        );
        let blocked = r#"
            sudo /usr/bin/npm --tag=latest publish
        "#;
        let passed = r#"
            npm publish --tag=next
            echo npm publish --tag=latest
        "#;
        assert!(
            bench
                .judge(crate::gate::Act::shell(blocked))
                .unwrap()
                .reason()
                .contains("Use CI.")
        );
        bench.expect(RuleId::Custom, blocked, passed);
    }
}
