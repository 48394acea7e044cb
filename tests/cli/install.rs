//! Installing on Hermes.

use serde_json::json;

use crate::home::*;

#[test]
fn a_fresh_machine_gets_everything() {
    let home = Home::empty();
    let first = home
        .iris("install --yes --accept-hooks --json")
        .exits(0)
        .says("Nothing is protected yet")
        .never_says("Restart");
    assert_eq!(
        (first.json()["changed"].clone(), first.ids("warn")),
        (json!(true), vec!["host".into(), "auditor-model".into()])
    );
    for script in [
        "guard-pretool",
        "audit-on-subagent",
        "inject-pending",
        "audit-worker",
        "record-posttool",
    ] {
        let path = format!(".hermes/scripts/iris-{script}.sh");
        assert_eq!(
            (home.read(&path), home.mode(&path)),
            (project_file(&format!("canonical/iris-{script}.sh")), 0o755)
        );
    }
    let command = home.value(".hermes/config.yaml")["hooks"]["pre_tool_call"][0]["command"].clone();
    assert_eq!(
        shlex::split(command.as_str().unwrap()).unwrap(),
        [home.at(GATE).to_str().unwrap()]
    );
    assert_eq!(
        home.value(AUDITOR_CONFIG)["hooks"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["pre_tool_call"]
    );
}

#[test]
fn every_layout_gets_our_entries_and_comes_back_byte_for_byte() {
    for config in [
        "",
        "# only a comment",
        "hooks: {}\n",
        "hooks:\n",
        "hooks: null  # later\nmodel: x",
        "{model: x, hooks: {pre_tool_call: [{command: /theirs}]}}\n",
        "hooks:\n  pre_tool_call:\n  - command: /theirs # why\nplugins:\n  enabled: [other]\n",
        "\u{feff}hooks:\r\n    pre_tool_call:\r\n        -   command: /theirs\r\n# 끝",
    ] {
        let home = Home::with_hermes();
        home.write(CONFIG, config);
        home.chmod(CONFIG, 0o640);
        let before = home.snapshot();
        home.iris(INSTALL).exits(0);
        let gates = home.value(CONFIG)["hooks"]["pre_tool_call"]
            .as_array()
            .unwrap()
            .len();
        assert_eq!(
            (gates, home.mode(CONFIG)),
            (1 + config.matches("/theirs").count(), 0o640),
            "{config}"
        );
        home.iris("uninstall --yes --purge").exits(0);
        assert_eq!(home.snapshot(), before, "{config}");
    }
}

#[test]
fn a_linked_config_stays_a_link() {
    let home = Home::with_hermes();
    home.write("dotfiles/hermes.yaml", MINE);
    home.remove(CONFIG);
    std::os::unix::fs::symlink("../../../dotfiles/hermes.yaml", home.at(CONFIG)).unwrap();
    home.iris(INSTALL).exits(0);
    assert!(
        home.at(CONFIG).is_symlink() && home.read("dotfiles/hermes.yaml").contains("pre_tool_call")
    );
    home.iris("uninstall --yes").exits(0);
    assert!(home.at(CONFIG).is_symlink() && home.read(CONFIG) == MINE);
}

#[test]
fn what_cannot_be_edited_is_refused_and_nothing_is_written() {
    let cases: [(&str, &str, &[&str]); 6] = [
        (CONFIG, "a: 1\nb: c: d\n", &["line 2", "does not parse"]),
        (
            CONFIG,
            "hooks: {}\na: 1\nhooks:\n",
            &["line 3", "a second time"],
        ),
        (
            CONFIG,
            "hooks:\n  pre_tool_call: &all [{command: /x}]\n  post_llm_call: *all\n",
            &["anchor", "fail_closed: true"],
        ),
        (
            ".hermes/profiles/sophie/.managed",
            "",
            &["package manager", "iris-guard-pretool.sh"],
        ),
        (
            "etc/hermes/config.yaml",
            "hooks:\n  pre_tool_call: []\n",
            &["line 2", "administrator", "iris-guard-pretool.sh"],
        ),
        (POLICY, "[gate]\nmode = 'x'\n", &["iris.toml, line 2"]),
    ];
    for (path, text, words) in cases {
        let home = Home::with_hermes();
        home.write(path, text);
        let before = home.snapshot();
        words
            .iter()
            .fold(home.iris(INSTALL).exits(1), |run, words| run.says(words));
        assert_eq!(home.snapshot(), before, "{text}");
    }
}

#[test]
fn a_read_only_config_is_refused_with_the_snippet() {
    let home = Home::with_hermes();
    home.chmod(CONFIG, 0o444);
    home.iris(INSTALL)
        .exits(1)
        .says("read-only")
        .says("pre_tool_call:");
    assert!(!home.has(".hermes/iris"));
}

#[test]
fn consent_is_recorded_only_when_given_and_only_for_our_hooks() {
    let home = Home::with_hermes();
    home.append(CONFIG, "hooks:\n  post_llm_call:\n    - command: /theirs\n");
    let run = home
        .iris("install -p sophie --yes --json")
        .exits(1)
        .says("--accept-hooks");
    assert_eq!(run.ids("fail"), ["consent"]);
    assert!(!home.has(ALLOWLIST) && !home.has(".hermes/profiles/sophie/plugins"));

    home.iris(INSTALL).exits(0);
    assert_eq!(
        home.value(ALLOWLIST)["approvals"].as_array().unwrap().len(),
        4
    );
    assert!(!home.read(ALLOWLIST).contains("theirs") && !home.read(CONFIG).contains("auto_accept"));
}

#[test]
fn a_dry_run_shows_our_lines_and_no_others() {
    let home = Home::with_hermes();
    home.write(
        CONFIG,
        "model:\n  default: m\n  api_key: shapeless\nlast: neighbour",
    );
    let before = home.snapshot();
    home.iris("install -p sophie --dry-run --accept-hooks --auditor-model-from sophie")
        .exits(0)
        .says("+   pre_tool_call:")
        .says("Credentials copied: model.api_key")
        .never_says("shapeless")
        .never_says("neighbour");
    assert_eq!(
        home.iris("install -p sophie --check --json")
            .exits(1)
            .json()["changed"],
        true
    );
    assert_eq!(home.snapshot(), before);
}

#[test]
fn usage_errors_exit_2_and_say_what_to_do() {
    let home = Home::with_hermes();
    let before = home.snapshot();
    for (arguments, words) in [
        ("", "Usage:"),
        ("install -p sophie", "--yes"),
        ("uninstall", "--yes"),
        ("install -y -p sofie", "Did you mean \"sophie\""),
        ("install -y -p ../x --create-profile", "does not accept"),
        ("install -y -p sophie --auditor sophie", "audit itself"),
        ("install -y --cooldown soon", "not a duration"),
        ("install -y --host claude -p sophie", "does not apply"),
        ("doctor --explain consnet", "consent"),
    ] {
        home.iris(arguments).exits(2).says(words);
    }
    assert_eq!(home.snapshot(), before);
}

#[test]
fn profiles_are_chosen_as_hermes_chooses_them() {
    let home = Home::with_hermes();
    home.iris("install --yes --accept-hooks").exits(0);
    assert!(home.read(CONFIG).contains("hooks") && home.has(".hermes/config.yaml"));
    home.iris("install --yes --accept-hooks -p new --create-profile")
        .exits(0);
    home.iris("install --yes --accept-hooks --all-profiles")
        .exits(0);
    assert!(
        home.read(POLICY)
            .contains(r#"profiles = ["default", "new", "sophie"]"#)
    );

    home.write("srv/profiles/far/config.yaml", MINE);
    Run::of(
        home.iris_command("install -y --accept-hooks")
            .env("HERMES_HOME", home.at("srv/profiles/far")),
        b"",
    )
    .exits(0);
    assert!(
        home.read("srv/profiles/far/config.yaml")
            .contains("srv/scripts/iris-guard-pretool.sh")
    );
}

#[test]
fn the_auditor_must_be_local_and_a_delegating_profile_need_not() {
    let home = Home::with_hermes();
    home.append(CONFIG, "terminal:\n  backend: docker\n");
    home.write(AUDITOR_CONFIG, "terminal:\n  backend: local\n");
    home.write(
        ".hermes/profiles/iris/.env",
        "A=1\r\nTERMINAL_ENV=docker\r\n",
    );
    assert_eq!(
        home.iris(&format!("{INSTALL} --json"))
            .exits(1)
            .says(".env:2")
            .ids("fail"),
        ["auditor-backend"]
    );
    home.iris(&format!("{INSTALL} --local-auditor")).exits(0);
    assert_eq!(
        home.read(".hermes/profiles/iris/.env"),
        "A=1\r\nTERMINAL_ENV=local\r\n"
    );
    assert!(home.read(CONFIG).contains("docker"));
}

#[test]
fn an_auditor_is_given_only_the_credentials_of_the_model() {
    let home = Home::with_hermes();
    home.write(
        CONFIG,
        "model:\n  provider: openrouter\n  default: m\n  user: ${CORP}\n  \
        default_headers: {Cookie: for-the-proxy}\n",
    );
    let wanted = "OPENROUTER_API_KEY=for-the-model\nCORP=for-the-firm\n";
    home.write(
        ".hermes/profiles/sophie/.env",
        &format!("{wanted}TELEGRAM_BOT_TOKEN=other\n"),
    );
    home.iris(&format!("{INSTALL} --auditor-model-from sophie --json"))
        .exits(0)
        .says("OPENROUTER_API_KEY, CORP, model.default_headers.Cookie")
        .says("provider: openrouter")
        .never_says("for-the");
    let copy = ".hermes/profiles/iris/.env";
    assert_eq!((home.read(copy).as_str(), home.mode(copy)), (wanted, 0o600));
}

#[test]
fn a_setup_made_by_hand_is_adopted_and_given_back() {
    let home = Home::with_hermes();
    home.by_hand("echo '{}' # my gate");
    home.write(".hermes/run/iris-pending/s1.md", "undelivered");
    let before = home.snapshot();
    home.iris("uninstall --yes")
        .exits(0)
        .says("is not installed here");
    assert_eq!(home.snapshot(), before);
    home.remove(".hermes/run");
    let before = home.snapshot();
    home.iris(INSTALL).exits(0);
    assert_eq!(
        home.read(CONFIG).matches("iris-guard-pretool.sh").count(),
        1
    );
    assert!(!home.has(".hermes/profiles/iris/skills/iris-security-audit"));
    let mut backups = home
        .snapshot()
        .into_iter()
        .filter(|(path, _)| path.starts_with(".hermes/iris/backups"));
    assert!(backups.any(|(_, (mode, text))| mode == 0o600 && text.contains("# my gate")));
    home.iris("uninstall --yes --purge")
        .exits(0)
        .says("Your own scripts come back");
    assert_eq!(home.snapshot(), before);
}

#[test]
fn a_preview_names_what_it_leaves_out() {
    let home = Home::with_hermes();
    home.by_hand("echo '{}'");
    home.iris("install -p default --dry-run")
        .exits(0)
        .says("this install: sophie")
        .says("Add --accept-hooks");
    home.iris("install -p sophie --dry-run --accept-hooks")
        .exits(0)
        .never_says("this install")
        .never_says("Add --");
}

#[test]
fn a_former_auditor_and_a_deleted_profile_are_let_go() {
    let home = Home::installed();
    home.iris("install -p brief --create-profile --yes --accept-hooks")
        .exits(0);
    home.remove(".hermes/profiles/brief");
    home.iris(&format!("{INSTALL} --auditor argus")).exits(0);
    assert_eq!(
        home.value(RECEIPT)["sites"],
        serde_json::json!({"argus": "auditor", "sophie": "protected"})
    );
    assert!(!home.has(AUDITOR_CONFIG) && !home.read(POLICY).contains("brief"));
    home.iris("doctor").exits(0);
    home.iris(&format!("{INSTALL} --check")).exits(0);
}

#[test]
fn two_profiles_can_share_one_config() {
    let home = Home::with_hermes();
    std::os::unix::fs::symlink(home.at(CONFIG), home.at(".hermes/config.yaml")).unwrap();
    home.iris(&format!("{INSTALL} -p default")).exits(0);
    home.iris("uninstall --yes").exits(0);
    assert_eq!(home.read(CONFIG), MINE);
}

#[test]
fn a_mistyped_option_is_json_too() {
    assert_eq!(
        Home::empty()
            .iris("install --json --bogus")
            .exits(2)
            .ids("fail"),
        ["usage"]
    );
}

#[test]
fn the_policy_file_replays_on_another_machine() {
    let (first, second) = (Home::with_hermes(), Home::with_hermes());
    first
        .iris(&format!(
            "{INSTALL} --auditor eye --cooldown 5m --no-plugin --disable tool-log"
        ))
        .exits(0);
    second.write("work/iris.toml", &first.read(POLICY));
    second
        .iris("install --config iris.toml --yes --accept-hooks")
        .exits(0);
    assert_eq!(second.read(POLICY), first.read(POLICY));
    assert!(second.has(".hermes/profiles/eye") && !second.read(CONFIG).contains("post_tool_call"));
    second
        .iris("install --config iris.toml --accept-hooks --check")
        .exits(0);
}

#[test]
fn installers_at_the_same_time_all_get_their_way() {
    let home = Home::with_hermes();
    at_once(4, |index| {
        home.iris(&format!(
            "install -p p{index} --create-profile --yes --accept-hooks"
        ))
        .exits(0)
    });
    assert_eq!(home.value(RECEIPT)["sites"].as_object().unwrap().len(), 5);
    home.iris("doctor").exits(0);
}

#[test]
fn consent_waits_for_hermess_lock_and_keeps_what_hermes_saves_meanwhile() {
    let home = Home::with_hermes();
    let lock = std::fs::File::create(home.at(&format!("{ALLOWLIST}.lock"))).unwrap();
    lock.lock().unwrap();
    std::thread::scope(|scope| {
        let installer = scope.spawn(|| home.iris(INSTALL));
        wait_for(|| home.has(RECEIPT));
        assert!(!home.has(ALLOWLIST));
        home.write(
            ALLOWLIST,
            r#"{"approvals": [{"event": "post_llm_call", "command": "/theirs"}]}"#,
        );
        home.write(CONFIG, "saved: meanwhile\n");
        lock.unlock().unwrap();
        installer.join().unwrap().exits(0);
    });
    assert!(
        home.read(ALLOWLIST).contains("/theirs")
            && home.read(CONFIG).starts_with("saved: meanwhile\nhooks:")
    );
}

#[test]
fn the_last_line_names_the_default_profile_only_if_that_is_in_use() {
    let home = Home::with_hermes();
    home.write(".hermes/config.yaml", MINE);
    let last_line = |arguments| {
        home.iris(arguments)
            .exits(0)
            .stdout
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    assert!(last_line(INSTALL).contains("NOT protected: Hermes Agent (default)."));
    home.remove(".hermes/config.yaml");
    assert!(!last_line("doctor").contains("NOT"));
}

#[test]
fn the_auditor_gets_the_keys_of_the_provider_in_use_alone_and_in_private() {
    let providers = "providers:\n  Near: {api: 'https://near.example', key_env: NEAR_KEY}\n  \
        far: {api: 'https://far.example', key_env: FAR_KEY, api_key: far-inline}\n\
        custom_providers:\n- {name: My Box, base_url: 'https://box.example/v1/', key_env: BOX_KEY}\n";
    let names = [
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
        "NEAR_KEY",
        "FAR_KEY",
        "BOX_KEY",
    ];
    for (model, copied) in [
        ("{default: m}", "OPENAI_API_KEY"),
        ("{default: m, provider: anthropic}", "ANTHROPIC_API_KEY"),
        ("{default: m, provider: near}", "NEAR_KEY"),
        ("{default: m, provider: 'custom:my-box'}", "BOX_KEY"),
        (
            "{default: m, provider: custom, base_url: 'https://box.example/v1'}",
            "BOX_KEY",
        ),
    ] {
        let home = Home::with_hermes();
        home.write(CONFIG, &format!("model: {model}\n{providers}"));
        let keys: String = names.map(|name| format!("{name}=value\n")).concat();
        home.write(".hermes/profiles/sophie/.env", &keys);
        let dotenv = ".hermes/profiles/iris/.env";
        for (path, text) in [(dotenv, "A=1\n"), (AUDITOR_CONFIG, "# mine\n")] {
            home.write(path, text);
            home.chmod(path, 0o644);
        }
        home.iris(&format!("{INSTALL} --auditor-model-from sophie"))
            .exits(0);
        assert_eq!(
            home.read(dotenv),
            format!("A=1\n{copied}=value\n"),
            "{model}"
        );
        assert!(!home.read(AUDITOR_CONFIG).contains("far"), "{model}");
        assert_eq!([home.mode(dotenv), home.mode(AUDITOR_CONFIG)], [0o600; 2]);
    }
}
