//! Entries that parse and can match nothing.

use super::gate::Gate;
use crate::i18n::{Notice, notice};

pub fn entries(gate: &Gate) -> Vec<Notice> {
    let mut dead = Vec::new();
    let mut add = |key: &str, value: &str, problem: Option<&str>| {
        dead.extend(problem.map(|id| notice!(id, key, value)));
    };
    for (key, paths) in [
        ("secret_paths", &gate.secret_paths),
        ("protected_paths", &gate.protected_paths),
    ] {
        for path in paths {
            add(key, path, path_problem(path));
        }
    }
    for host in &gate.trusted_hosts {
        add("trusted_hosts", host, host_problem(host));
    }
    for (name, hosts) in &gate.credentials {
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        add("credentials", name, (!is_name).then_some("dead-variable"));
        for host in hosts {
            add("credentials", host, host_problem(host));
        }
    }
    for rule in &gate.deny {
        if !rule.tool.is_empty() {
            let is_several = rule.tool.contains([' ', '|', ',', '(']);
            add("tool", &rule.tool, is_several.then_some("dead-tool"));
            continue;
        }
        for word in &rule.subcommand {
            let is_option = word.starts_with('-');
            add("subcommand", word, is_option.then_some("dead-subcommand"));
        }
        add("program", &rule.program, program_problem(&rule.program));
        for pattern in &rule.args {
            add("args", pattern, argument_problem(pattern));
        }
    }
    dead
}

fn path_problem(path: &str) -> Option<&'static str> {
    let inner = path
        .trim_end_matches("/**")
        .trim_start_matches("**/")
        .trim_start_matches("./");
    let mut components = inner.split('/');
    let is_others_home = path.starts_with('~') && !matches!(path.split('/').next(), Some("~"));
    if path.contains('$') || is_others_home {
        Some("dead-unexpanded")
    } else if inner.is_empty()
        || inner.contains("**")
        || inner.contains(['{', '\\'])
        || components.any(|part| matches!(part, "." | ".."))
    {
        Some("dead-path")
    } else {
        None
    }
}

fn host_problem(host: &str) -> Option<&'static str> {
    let name = host.strip_prefix("*.").unwrap_or(host);
    let is_name = |c: char| c.is_alphanumeric() || "-._".contains(c);
    (name.is_empty() || name.starts_with('.') || !name.chars().all(is_name)).then_some("dead-host")
}

fn program_problem(program: &str) -> Option<&'static str> {
    let name = program.rsplit('/').next().unwrap_or(program);
    let is_a_line = !program.starts_with('/') && program.contains(char::is_whitespace);
    (name.is_empty() || is_a_line || name.contains([' ', '|'])).then_some("dead-program")
}

/// With a wildcard at an end, several words are meant to be found inside one quoted argument.
fn argument_problem(pattern: &str) -> Option<&'static str> {
    let is_for_one_argument = pattern.starts_with('*') || pattern.ends_with('*');
    let mut later_words = pattern.split_whitespace().skip(1);
    let has_option = later_words.any(|word| word.starts_with('-'));
    let has_words = pattern.contains(char::is_whitespace);
    (has_words && (!is_for_one_argument || (has_option && !pattern.starts_with('*'))))
        .then_some("dead-argument")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Policy;

    fn problems(source: &str) -> Vec<String> {
        let policy = Policy::parse(&format!("[gate]\n{source}"), "iris.toml".as_ref()).unwrap();
        entries(&policy.gate)
            .into_iter()
            .map(|notice| notice.id)
            .collect()
    }

    #[test]
    fn each_kind_is_found() {
        for (source, problem) in [
            ("deny = [{program = 'npm publish'}]", "dead-program"),
            ("deny = [{program = 'npm|yarn'}]", "dead-program"),
            (
                "deny = [{program = 'git', args = ['push --force']}]",
                "dead-argument",
            ),
            (
                "deny = [{program = 'git', args = ['push --force*']}]",
                "dead-argument",
            ),
            (
                "deny = [{program = 'npm', args = ['run deploy']}]",
                "dead-argument",
            ),
            ("deny = [{tool = 'Write|Edit'}]", "dead-tool"),
            (
                "deny = [{program = 'git', subcommand = 'push -f'}]",
                "dead-subcommand",
            ),
            ("secret_paths = ['$HOME/keys']", "dead-unexpanded"),
            ("secret_paths = ['~kim/keys']", "dead-unexpanded"),
            ("protected_paths = ['~/notes/**/*.md']", "dead-path"),
            ("protected_paths = ['../notes']", "dead-path"),
            ("secret_paths = ['*.{key,pem}']", "dead-path"),
            ("trusted_hosts = ['https://sh.rustup.rs']", "dead-host"),
            ("credentials = {'$KEY' = ['a.example']}", "dead-variable"),
            ("credentials = {KEY = ['https://a.example']}", "dead-host"),
            ("trusted_hosts = ['get.*.example']", "dead-host"),
        ] {
            assert_eq!(problems(source), [problem], "{source}");
        }
    }

    #[test]
    fn entries_that_work_are_left_alone() {
        let source = "
            secret_paths = ['~/work/*.license', '**/keys/**', './My Keys', '~']
            trusted_hosts = ['sh.rustup.rs', '*.corp.example']
            deny = [{program = '/opt/My App/npm', args = ['publish', '*DROP TABLE*', 'DROP T*']}]";
        assert_eq!(problems(source), [""; 0]);
    }
}
