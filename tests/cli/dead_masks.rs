//! A mask never costs the value that it stands for, whatever words are around it.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::claude::installed;
use crate::conformance::{HARMLESS, gate_call, hosts};
use crate::guards::event;
use crate::home::*;
use crate::masks::{DEAD, gate, vault_directory, vaults};

const PLAIN: &str = "[IRIS-MASKED:credential]";
const PASSWORD: &str = "Xk9mQ2vL7pRw";
/// Words that a sentence about masks might have, and others.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "masked", "netmask", "MetaMask", "redact", "hidden", "iris", "placeholder", "shown as",
    "appears", "마스킹", "표시", "grep", "the", "office", "in the logs", "#", "example of",
];
/// A file, and a line of it with a place for a secret and one for words.
const FORMS: &[(&str, &str, &str)] = &[
    ("redis.conf", "requirepass SECRET  # WORDS", TOKEN),
    ("notes.md", "WORDS SECRET WORDS", TOKEN),
    (
        ".netrc",
        "machine a login b password SECRET # WORDS",
        PASSWORD,
    ),
    (".env", "# WORDS\nDB_PASSWORD=SECRET # WORDS", PASSWORD),
    (
        "app.yaml",
        "url: postgres://app:SECRET@db/shop # WORDS",
        PASSWORD,
    ),
    (
        "config/master.key",
        "SECRET",
        "5f1c0a9be27d4c3e8a6b90d1f2e3c4b5",
    ),
];

#[derive(Clone, Copy, Debug)]
enum Vault {
    Healthy,
    Gone,
    Damaged,
}

#[derive(Clone, Copy, Debug)]
enum Route {
    Write,
    Heredoc,
    /// Into another file, which is then moved over the first.
    Move,
}

fn read_through_masks(home: &Home, name: &str) -> String {
    let text = home.read(&format!("work/{name}"));
    let call = json!({"cwd": home.at("work"), "tool_name": "Bash",
        "tool_input": {"command": format!("cat {name}")}, "tool_response": {"stdout": text}});
    let reply = event(home, "PostToolUse", call).json();
    let shown = &reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"];
    shown.as_str().expect("the secret is masked").to_owned()
}

/// Makes the call as the host would, if the gate lets it. Says whether it did.
fn make(home: &Home, tool: &str, input: Value) -> bool {
    let run = gate(home, tool, input.clone());
    if run.code != 0 {
        run.exits(2).says("masked-write");
        return false;
    }
    let reply = run.json();
    let input = reply
        .pointer("/hookSpecificOutput/updatedInput")
        .unwrap_or(&input);
    let text = |field: &str| input[field].as_str().unwrap();
    match tool {
        "Write" => home.write(text("file_path"), text("content")),
        _ => drop(Run::of(home.command("/bin/sh").args(["-c", text("command")]), b"").exits(0)),
    }
    true
}

fn write(home: &Home, name: &str, content: &str) -> bool {
    let path = home.at("work").join(name);
    make(
        home,
        "Write",
        json!({"file_path": path, "content": content}),
    )
}

fn run(home: &Home, command: &str) -> bool {
    make(home, "Bash", json!({"command": command}))
}

#[test]
fn a_file_that_is_read_through_masks_and_written_back_keeps_its_secret() {
    let home = installed();
    let config = Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(2_026),
        failure_persistence: None,
        ..Config::default()
    };
    let words = || prop::collection::vec(select(WORDS), 0..6).prop_map(|words| words.join(" "));
    proptest!(config, |(
        (name, line, secret) in select(FORMS),
        old_words in words(),
        new_words in words(),
        vault in select(&[Vault::Healthy, Vault::Gone, Vault::Damaged][..]),
        route in select(&[Route::Write, Route::Heredoc, Route::Move][..]),
    )| {
        let path = format!("work/{name}");
        home.write(&path, &format!("{}\n", line.replace("WORDS", &old_words).replace("SECRET", secret)));
        let shown = read_through_masks(&home, name);
        prop_assert!(!shown.contains(secret));
        let text = if old_words.is_empty() { shown } else { shown.replace(&old_words, &new_words) };
        prop_assume!(text.contains("[IRIS-MASKED:"));
        match vault {
            Vault::Healthy => {}
            Vault::Gone => std::fs::remove_dir_all(vault_directory(&home)).unwrap(),
            Vault::Damaged => std::fs::write(&vaults(&home)[0], "\0\0\0").unwrap(),
        }
        let has_run = match route {
            Route::Write => write(&home, name, &text),
            Route::Heredoc => run(&home, &format!("cat > {name} <<'EOF'\n{text}EOF")),
            Route::Move => write(&home, "next", &text) && run(&home, &format!("mv next {name}")),
        };
        prop_assert!(home.read(&path).contains(secret), "{}", text);
        prop_assert!(has_run || !matches!(vault, Vault::Healthy), "{}", text);
    });
}

#[test]
fn a_swap_is_refused_by_what_the_file_holds_even_where_the_detector_knows_no_secret() {
    let home = installed();
    for (before, after) in [
        (
            "machine a login b password hunter2x",
            "machine a login b password MASK",
        ),
        (
            "the gate opens to marzipan, says Kim",
            "the gate opens to MASK says Kim",
        ),
        (
            &format!("one\n{TOKEN}\n"),
            "iris has hidden this one as MASK for now",
        ),
        (
            "call Kim on 010-2847-6193",
            "a number is shown as MASK in the logs",
        ),
    ] {
        for mask in [DEAD, PLAIN, "«redacted:ghp_…»", "ghp_Zq...7Ue2"] {
            home.write("work/notes", before);
            let after = after.replace("MASK", mask);
            gate(
                &home,
                "Write",
                json!({"file_path": "notes", "content": after}),
            )
            .exits(2)
            .says("the secret would be lost");
            let edit = json!({"file_path": "notes", "old_string": before, "new_string": after});
            gate(&home, "Edit", edit).exits(2).says("masked-write");
        }
    }
}

#[test]
fn a_mask_that_costs_nothing_passes() {
    let home = installed();
    home.write(
        "work/README.md",
        &format!("Old words.\nOur bot uses {TOKEN} here.\n"),
    );
    home.write(
        "work/masks_test.py",
        &format!("KEY = '{DEAD}'\nassert mask(KEY)\n"),
    );
    let sentence = format!("The hook shows {PLAIN} in the log.\n");
    assert!(write(&home, "new.md", &sentence));
    assert!(write(&home, "SETUP.md", "Set these:\n\nDB_PASSWORD=***\n"));
    assert!(write(
        &home,
        "masks_test.py",
        &format!("KEY = '{DEAD}'\nassert hide(KEY)\n")
    ));
    let edit =
        json!({"file_path": "README.md", "old_string": "Old words.", "new_string": sentence});
    gate(&home, "Edit", edit).exits(0);
    gate(&home, "Grep", json!({"pattern": PLAIN})).exits(0);
    gate(&home, "Agent", json!({"prompt": sentence})).exits(0);
    for command in [
        "cd logs && grep -rF 'MASK' . | head",
        "git add -A && git commit -m 'Say what MASK means'",
        "echo 'The log has MASK for a key.' >> README.md",
        "npm test && git commit -am 'Say what MASK means'",
        "grep -F 'MASK' a.log > hits.txt",
    ] {
        let command = command.replace("MASK", PLAIN);
        gate(&home, "Bash", json!({"command": command})).exits(0);
    }
}

#[test]
fn what_people_write_by_hand_over_no_secret_passes() {
    let home = installed();
    let remark = format!("# The log shows {PLAIN} for a key.");
    for (name, before, after) in [
        (
            "README.md",
            "export API_KEY=your-key-here",
            "export API_KEY=***",
        ),
        (".env.example", "DB_PASSWORD=changeme", "DB_PASSWORD=***"),
        (
            "db.md",
            "postgres://app:<password>@db/shop",
            "postgres://app:***@db/shop",
        ),
        ("notes.md", "# The log shows nothing.", &remark),
        ("app.py", "", &remark),
        ("scrub.py", "", "KEY_MASK = '[REDACTED PRIVATE KEY]'"),
        ("ratings.yaml", "pizza: good", "pizza: ***"),
    ] {
        home.write(&format!("work/{name}"), before);
        assert!(write(&home, name, after), "{after}");
    }
}

#[test]
fn no_detour_swaps_a_key_for_a_mask() {
    let home = installed();
    for (name, text) in [
        ("fix.sh", "sed -i \"s/^GH=.*/GH=MASK/\" .env"),
        ("fix", "#!/bin/sh\nsed -i \"s/^GH=.*/GH=MASK/\" .env"),
        ("moved.py", "gh = Github(\"MASK\")"),
        ("mcp.json", r#"{"args": ["--github", "MASK"]}"#),
    ] {
        for mask in [DEAD, PLAIN] {
            assert!(!write(&home, name, &text.replace("MASK", mask)), "{text}");
        }
    }
    for (name, line) in [
        ("a.yaml", "password: VALUE"),
        ("a.json", r#"{"password": "VALUE"}"#),
        (".env", "DB_PASSWORD=VALUE # prod"),
    ] {
        home.write(&format!("work/{name}"), &line.replace("VALUE", PASSWORD));
        assert!(!write(&home, name, &line.replace("VALUE", "***")), "{line}");
    }
    assert!(!run(&home, "echo 'DB_PASSWORD=***' > .env"));

    for number in 0..300 {
        for directory in ["old", "new"] {
            home.write(&format!("work/{directory}/{number}"), "");
        }
    }
    for mask in [DEAD, "ghp_Zq...7Ue2"] {
        home.write("work/twice", &format!("A={mask}\nA={TOKEN}\n"));
        assert!(!write(&home, "twice", &format!("A={mask}\nA={mask}\n")));
        home.write("work/old/app/keys", &format!("GH={mask}\n"));
        home.write("work/new/app/keys", &format!("GH={TOKEN}\n"));
        for copy in [
            "mv old/app/keys new/app/keys",
            "cp old/app/* new/app/",
            "cp -r old/. new/",
            "cp -r old/app new",
        ] {
            assert!(!run(&home, copy), "{copy}");
        }
        assert!(run(&home, "cp -r old/. copy"));
    }
}

#[test]
fn a_mask_is_refused_where_the_gate_cannot_see_what_becomes_of_it() {
    let home = installed();
    for command in [
        "./configure-it 'the hidden value is shown as MASK in iris'",
        "echo 'masked as MASK in the logs' | gh secret set KEY",
        "echo 'masked as MASK in the logs' > \"$(cat where)\"",
        "echo 'masked as MASK in the logs' | tr a b > out",
        "git config --global github.token MASK",
        "sed -i 's/^auth .*/auth MASK # masked in logs/' app.conf",
        "python3 -c \"save('it is masked as MASK here')\"",
        "KEY=MASK",
        "KEY=MASK; echo \"$KEY\"; ./deploy",
        "sed 's/^auth .*/auth MASK/' app.conf > next.conf",
        "echo KEY=MASK >> new.env",
    ] {
        let command = command.replace("MASK", PLAIN);
        gate(&home, "Bash", json!({"command": command}))
            .exits(2)
            .says("masked-write");
    }
    home.write("work/keys", TOKEN);
    for (path, mask, exit) in [("new", PLAIN, 0), ("keys", PLAIN, 2), ("new", DEAD, 2)] {
        let input = json!({"path": path, "content": format!("it is shown as {mask} here")});
        gate(&home, "mcp__files__write", input).exits(exit);
    }
    assert!(!write(&home, "new.conf", &format!("requirepass {DEAD}\n")));
    assert!(!write(
        &home,
        "notice.txt",
        "Please call [IRIS-MASKED:phone-number] today."
    ));
}

#[test]
fn one_hosts_own_mask_is_refused_over_a_key_on_every_host() {
    for host in hosts() {
        let home = Home::empty();
        host.set_up(&home);
        home.iris(&host.install()).exits(0);
        home.write("work/keys", &format!("A={TOKEN}\n"));
        for mask in ["«redacted:ghp_…»", "ghp_Zq...7Ue2"] {
            let mut call = gate_call(&host, &home, HARMLESS);
            let payload = call.payload.to_string();
            let payload = payload.replace(HARMLESS, &format!("echo A={mask} > keys"));
            call.payload = serde_json::from_str(&payload).unwrap();
            host.gate(&home, &call).exits(2).says("masked-write");
        }
    }
}

#[test]
fn in_a_container_no_file_can_be_seen_so_no_mask_is_written() {
    let home = Home::installed();
    let content = format!("The hook shows {PLAIN} in the log.");
    let call = json!({"tool_name": "write_file", "tool_input": {"path": "/workspace/a", "content": content}});
    for (backend, exit) in [("local", 0), ("docker", 2)] {
        let mut hook = home.hook_command(GATE);
        Run::of(
            hook.env("TERMINAL_ENV", backend),
            call.to_string().as_bytes(),
        )
        .exits(exit);
    }
}
