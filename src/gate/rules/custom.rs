//! The `[[gate.deny]]` rules of the person and of a project.

use super::context::RuleContext;
use super::offence::Offence;
use crate::catalogue::CommandPattern;
use crate::gate::effect::Effect;
use crate::gate::marks::Marked;
use crate::gate::paths;
use crate::i18n::notice;
use crate::policy::{DenyRule, Subject};
use crate::text;

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    let mut rules = context.policy.deny.iter();
    let (rule, offence) = match effect {
        Effect::Run(run) => {
            let rule = rules.find(|rule| {
                rule.tool.is_empty()
                    && text::fits(paths::file_name(&rule.program), &run.program)
                    && has_arguments(rule, &run.args)
            })?;
            let id = if rule.is_from_project_file {
                "trigger-project"
            } else {
                "trigger-custom"
            };
            (rule, Offence::by(run, id))
        }
        Effect::Call { tool, arguments } => {
            let rule = rules.find(|rule| {
                !rule.tool.is_empty()
                    && text::fits(&rule.tool, tool)
                    && has_arguments(rule, arguments)
            })?;
            let id = if rule.is_from_project_file {
                "trigger-project-tool"
            } else {
                "trigger-custom-tool"
            };
            let subject = Subject {
                tool: tool.to_string(),
                ..Subject::default()
            };
            (rule, Offence::new(notice!(id, tool), subject))
        }
        _ => return None,
    };
    Some(Offence {
        message: rule.message.clone(),
        is_from_project_file: rule.is_from_project_file,
        ..offence
    })
}

fn has_arguments(rule: &DenyRule, arguments: &[Marked]) -> bool {
    CommandPattern::denying(&rule.subcommand, &rule.args).matches(arguments)
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn a_subcommand_is_pinned_to_its_place() {
        let bench = Bench::new("gate.deny = [{program = 'git', subcommand = 'stash pop'}]");
        let blocked = "git stash pop\ngit -C app --no-pager stash -q pop\nrtk git stash pop";
        let passed = "git stash\ngit log stash pop\ngit stash push -m pop";
        bench.expect(RuleId::Custom, blocked, passed);
    }

    #[test]
    fn a_tool_is_denied_by_its_name_and_arguments() {
        let mut bench = Bench::new(
            "gate.deny = [{tool = 'mcp__*__delete_*', args = ['prod*']}, {tool = 'Bash'}]",
        );
        for (tool, name, is_denied) in [
            ("mcp__db__delete_row", "production", true),
            ("mcp__db__delete_row", "staging", false),
            ("mcp__db__list_tables", "production", false),
        ] {
            let act = crate::host::outbound(tool, &serde_json::json!({"name": name}));
            assert_eq!(bench.judge(act).is_some(), is_denied, "{tool} {name}");
        }
        bench.surroundings.tool = "Bash".into();
        assert_eq!(bench.rule("ls"), Some(RuleId::Custom));
    }

    #[test]
    fn every_pattern_must_match_an_argument() {
        let bench = Bench::new(
            "gate.deny = [{program = 'npm', args = ['publish', '--tag=l*'], message = 'Use CI.'}]",
        );
        let blocked = "sudo /usr/bin/npm --tag=latest publish";
        let passed = "npm publish --tag=next\necho npm publish --tag=latest";
        let violation = bench.judge(crate::gate::Act::shell(blocked)).unwrap();
        assert!(violation.reason().contains("Use CI."));
        bench.expect(RuleId::Custom, blocked, passed);
    }
}
