//! `docs/reference/hosts.md`, from the registry.

use crate::host::{Abilities, HookKind, Host, registry};
use crate::sys::env::Environment;

const NOTES: &str = "\
Where a rule cannot ask, it blocks, and [`iris allow`](../stopped.md) in the chat lifts the block. Below its lowest version a
host fails the doctor and `install` refuses it, but `uninstall` still works.
";

#[test]
fn the_table_of_what_works_where_is_what_the_registry_says() {
    fn yes_or(is_so: bool, otherwise: &'static str) -> &'static str {
        if is_so { "yes" } else { otherwise }
    }
    fn has(host: &dyn Host, kinds: &[HookKind]) -> bool {
        host.spec()
            .hooks
            .iter()
            .any(|hook| kinds.contains(&hook.kind))
    }
    type Cell = fn(&dyn Host, &Abilities) -> &'static str;
    let rows: [(&str, Cell); 16] = [
        ("`--host`", |host, _| host.spec().id),
        ("Gate, with its memory", |host, _| {
            yes_or(has(host, &[HookKind::Gate]), "no")
        }),
        ("Live proof", |host, _| {
            yes_or(host.live_test_host().is_some(), "no")
        }),
        ("Needs your consent", |host, _| {
            yes_or(host.spec().takes("--accept-hooks"), "no")
        }),
        ("Project and managed scopes", |host, _| {
            yes_or(host.spec().takes("--scope"), "no")
        }),
        ("A rule can ask", |_, can| yes_or(can.asks, "blocks")),
        ("Sees input to a running program", |_, can| {
            yes_or(!can.has_unseen_input, "it is locked")
        }),
        ("Masks a prompt", |_, can| {
            yes_or(can.rewrites_prompts, "stops it")
        }),
        ("Logs calls and masks output", |host, _| {
            yes_or(has(host, &[HookKind::ToolDone]), "no")
        }),
        ("Puts a masked secret back", |_, can| {
            yes_or(!can.echoes_new_input, "in a command")
        }),
        ("Masks secrets in arguments", |_, can| {
            yes_or(can.rewrites_input, "blocks")
        }),
        ("Built-in audit", |host, _| {
            yes_or(has(host, &[HookKind::ChildStop]), "no")
        }),
        ("Model audit", |host, can| {
            assert_eq!(host.auditor().is_some(), can.has_auditor);
            yes_or(can.has_auditor, "no")
        }),
        ("Sends a subagent back", |_, can| {
            yes_or(can.sends_back, "no")
        }),
        ("Hands a report's text to the model", |_, can| {
            yes_or(!can.context_has_system_authority, "its path")
        }),
        ("Shows you notices", |_, can| {
            yes_or(can.tells_person, "through the model")
        }),
    ];
    let env = Environment::in_home("/home/user".as_ref());
    let hosts = registry::HOSTS.map(|adapter| (adapter.for_hook)(&env, "/nowhere".into(), false));
    let line = |name: &str, cell: Cell| {
        let cells = hosts
            .iter()
            .map(|host| cell(&**host, &host.spec().abilities));
        format!("| {name} | {} |\n", Vec::from_iter(cells).join(" | "))
    };
    let mut table = line("What", |host, _| host.spec().title);
    table += &format!("{}|\n", "|---".repeat(hosts.len() + 1));
    table.extend(rows.map(|(name, cell)| line(name, cell)));
    table += &line("Lowest version", |host, _| host.spec().lowest_version);
    super::publish("hosts", "What works where", &format!("{table}\n{NOTES}"));
}
