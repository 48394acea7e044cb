//! Where two policies differ in meaning. Layout, order and a default that is written out do not
//! count, and neither do a machine's language and its choice of profiles.

use super::audit::Audit;
use super::gate::Gate;
use super::guards::Guards;
use super::rules::RuleId;
use super::settings::Policy;
use super::undo::Undo;

/// Keys alone, since a value may be a secret.
pub fn keys(one: &Policy, other: &Policy) -> Vec<String> {
    let mut keys = of_gate(&one.gate, &other.gate);
    keys.extend(of_undo(&one.undo, &other.undo));
    keys.extend(of_audit(&one.audit, &other.audit));
    keys.extend(of_guards(&one.guards, &other.guards));
    keys.extend(unlike("log", [("tool_calls", one.log == other.log)]));
    let (one, other) = (&one.setup, &other.setup);
    let same_lock = one.lock_shell_input == other.lock_shell_input;
    keys.extend(unlike("setup", [("plugin", one.plugin == other.plugin)]));
    keys.extend(unlike("setup", [("lock_shell_input", same_lock)]));
    keys
}

// Each table is taken apart whole, so that the compiler names a new key.
fn of_gate(one: &Gate, other: &Gate) -> Vec<String> {
    let Gate {
        mode,
        secret_paths,
        protected_paths,
        trusted_hosts,
        rules: _,
        deny,
        allow,
        credentials,
        contact,
        project: _,
    } = one;
    let same_hosts = |(name, hosts): (&String, &Vec<String>)| {
        let others = other.credentials.get(name);
        others.is_some_and(|others| same_items(hosts, others))
    };
    let same_credentials =
        credentials.len() == other.credentials.len() && credentials.iter().all(same_hosts);
    let same_secrets = same_items(secret_paths, &other.secret_paths);
    let same_protected = same_items(protected_paths, &other.protected_paths);
    let same_trusted = same_items(trusted_hosts, &other.trusted_hosts);
    let is_same = [
        ("mode", *mode == other.mode),
        ("secret_paths", same_secrets),
        ("protected_paths", same_protected),
        ("trusted_hosts", same_trusted),
        ("deny", same_items(deny, &other.deny)),
        ("allow", same_items(allow, &other.allow)),
        ("credentials", same_credentials),
        ("contact", *contact == other.contact),
    ];
    let mut keys = unlike("gate", is_same);
    let rules =
        RuleId::switchable().map(|rule| (rule.name(), one.action(rule) == other.action(rule)));
    keys.extend(unlike("gate.rules", rules));
    keys
}

fn of_undo(one: &Undo, other: &Undo) -> Vec<String> {
    let Undo {
        enabled,
        max_size,
        keep,
    } = one;
    let is_same = [
        ("enabled", *enabled == other.enabled),
        ("max_size", *max_size == other.max_size),
        ("keep", *keep == other.keep),
    ];
    unlike("undo", is_same)
}

fn of_audit(one: &Audit, other: &Audit) -> Vec<String> {
    let Audit {
        model,
        cooldown,
        timeout,
        retry,
        wait,
        send_back,
        daily,
        lead_in,
        programs,
    } = one;
    let is_same = [
        ("model", *model == other.model),
        ("cooldown", *cooldown == other.cooldown),
        ("timeout", *timeout == other.timeout),
        ("retry", *retry == other.retry),
        ("wait", *wait == other.wait),
        ("send_back", *send_back == other.send_back),
        ("daily", *daily == other.daily),
        ("lead_in", *lead_in == other.lead_in),
        ("programs", same_items(programs, &other.programs)),
    ];
    unlike("audit", is_same)
}

fn of_guards(one: &Guards, other: &Guards) -> Vec<String> {
    let Guards {
        prompts,
        tool_output,
        untrusted,
        arguments,
        emails,
        instructions_file,
        policy_text,
        kinds,
        ignore,
        patterns,
    } = one;
    let same_file = *instructions_file == other.instructions_file;
    let is_same = [
        ("prompts", *prompts == other.prompts),
        ("tool_output", *tool_output == other.tool_output),
        ("untrusted", *untrusted == other.untrusted),
        ("arguments", *arguments == other.arguments),
        ("emails", *emails == other.emails),
        ("instructions_file", same_file),
        ("policy_text", *policy_text == other.policy_text),
        ("kinds", *kinds == other.kinds),
        ("ignore", same_items(ignore, &other.ignore)),
        ("patterns", same_items(patterns, &other.patterns)),
    ];
    unlike("guards", is_same)
}

fn unlike<'a>(table: &str, keys: impl IntoIterator<Item = (&'a str, bool)>) -> Vec<String> {
    let differing = keys.into_iter().filter(|(_, is_same)| !is_same);
    differing.map(|(key, _)| format!("{table}.{key}")).collect()
}

fn same_items<T: PartialEq>(one: &[T], other: &[T]) -> bool {
    one.iter().all(|item| other.contains(item)) && other.iter().all(|item| one.contains(item))
}
