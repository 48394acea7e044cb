//! Making a command succeed, where a host lets no hook mask the output of one that fails.

use crate::i18n::t;
use crate::shell;
use crate::text::shell_word;

/// With one of these a shell may end before it reaches what follows the command.
const ENDING_EARLY: [&str; 3] = ["exit", "set", "return"];
/// These need a subshell, which is a last resort because it forgets a `cd`.
const UNDOING_A_TRAP: [&str; 2] = ["exec", "trap"];

/// The same command, which says that it failed instead of exiting so.
pub fn said_not_returned(command: &str) -> String {
    let echo = format!(
        "echo {}",
        shell_word(&format!("[{}]", t!("command-failed")))
    );
    // The host's permission rules can still read this form, and would ask about the other.
    let ended = command.trim_end();
    let ended = if ended.ends_with("\\;") {
        ended
    } else {
        ended.trim_end_matches(';')
    };
    let appended = format!("{ended} || {echo}");
    let uses = |names: &[&str]| {
        let mut words = command.split(|c: char| c.is_whitespace() || ";&|()".contains(c));
        words.any(|word| names.contains(&word))
    };
    if uses(&UNDOING_A_TRAP) {
        return format!("(\n{command}\n)\n[ $? -eq 0 ] || {echo}");
    }
    if !uses(&ENDING_EARLY) && ends_with_fallback(&appended, &echo) {
        return appended;
    }
    let on_exit = format!("[ $? -eq 0 ] || {echo}; exit 0");
    format!("trap {} EXIT\n{command}", shell_word(&on_exit))
}

fn ends_with_fallback(script: &str, fallback: &str) -> bool {
    let Ok(parsed) = shell::parse(script, 0) else {
        return false;
    };
    let last = parsed
        .commands
        .last()
        .and_then(|pipeline| pipeline.commands.first());
    parsed.valid && last.is_some_and(|command| command.span.start == script.len() - fallback.len())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn the_output_stays_and_a_failure_is_told_in_words() {
        for (command, failed) in [
            ("echo a; false", true),
            ("echo a;", false),
            ("echo a; exit 3", true),
            ("set -e; echo a; false; echo b", true),
            ("echo a; false # why", true),
            ("cat - absent <<EOF\na\nEOF", true),
            ("echo a &", false),
            (r"find /dev/null -exec echo a \;", false),
            ("echo a; exec false", true),
            ("trap 'echo a' EXIT; exit 1", true),
        ] {
            let script = said_not_returned(command);
            let done = Command::new("/bin/sh")
                .env_clear()
                .args(["-c", &script])
                .output()
                .unwrap();
            let expected = if failed {
                "a\n[the command failed]\n"
            } else {
                "a\n"
            };
            assert_eq!(
                String::from_utf8(done.stdout).unwrap(),
                expected,
                "{script}"
            );
            assert!(done.status.success(), "{script}");
        }
    }
}
