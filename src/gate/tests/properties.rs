//! What holds of any text.

use super::*;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "rm", "-rf", "~", "/", "*", "..", "$a", "${", "}", "$(", ")", "`", "'", "\"", "\\", "\n", ";",
    "|", "&&", "<", ">", "<<", "<(", "{", ",", "=", "a=(", "E", "eval", "sh", "-c", "xargs", "find",
    "-exec", "{}", "for", "in", "do", "done", "if", "then", "fi", "case", "esac", "f()", "[[", "]]",
    "((", "))", "curl", "-d", "@.env", "python3", "open(", "tar", "printf", "%s", "cd", "한",
    "\u{F0010}", "$'", "#", ":-", "%", "[", "]", "||", "else", "export", "sed", "-i", "s/",
    "~/.hermes/.env", "ssh", "rtk", "git", "clone", "./a.py", "://", "shapeless-7f3c9a2e",
];

fn wrap(command: &str, way: usize) -> String {
    let quoted = format!("'{}'", command.replace('\'', r"'\''"));
    let escape = |text: String, sign| text.replace(sign, &format!("\\{sign}"));
    let escaped = "\\\"$`".chars().fold(command.to_owned(), escape);
    let double_quoted = format!("\"{escaped}\"");
    match way {
        0 => format!("sh -c {quoted}"),
        1 => format!("sudo -u root env WRAPPED=1 timeout 5 bash -lc {double_quoted}"),
        2 => format!("eval {double_quoted}"),
        3 => format!("(\n{command}\n) 2>&1 | tail"),
        4 => format!("if true; then\n{command}\nfi"),
        5 => format!("wrapped() {{\n{command}\n}}; wrapped"),
        6 => format!("echo \"$(\n{command}\n)\""),
        7 => format!("printf %s {quoted} | sh"),
        8 => format!("C={quoted}; bash <<< \"$C\""),
        9 => format!("trap {quoted} EXIT"),
        _ => {
            let source = format!("import os; os.system({})", serde_json::json!(command));
            format!("python3 -c {}", crate::text::shell_word(&source))
        }
    }
}

#[test]
fn wrapping_or_requoting_never_lets_a_blocked_command_pass() {
    let bench = Bench::new(ALL_RULES);
    let blocked = blocked_commands();
    let ways = prop::collection::vec(0..11_usize, 1..4);
    proptest!(seeded(1_500), |(command in prop::sample::select(blocked), ways in ways)| {
        let wrapped = ways.iter().fold(command, |command, way| wrap(&command, *way));
        prop_assert!(bench.rule(&wrapped).is_some(), "{}", wrapped);
    });
}

#[test]
fn no_text_panics_or_hides_an_earlier_line() {
    let bench = Bench::new("");
    let fragment = prop::sample::select([FRAGMENTS, &[" "; 30]].concat());
    proptest!(seeded(3_000), |(pieces in prop::collection::vec(fragment, 0..40))| {
        let text = pieces.concat();
        // With a memory, so that taking notes is tried too.
        let acts = [Act::shell(&text)];
        let mut judge = Judge::new(&bench.surroundings, &bench.policy);
        judge.memory = Some(&memory::NoMemory);
        judge.evaluate(&Call::of(&acts));
        bench.judge(Act::Python { source: text.clone() });
        let rule = bench.rule(&format!("rm -rf /\n{text}"));
        prop_assert!(rule.is_some());
    });
}
