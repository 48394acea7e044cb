//! Uninstalling, and putting backups back.

use serde_json::json;

use crate::home::*;

#[test]
fn only_our_entries_go_from_a_file_that_hermes_has_rewritten() {
    let home = Home::installed();
    let theirs = json!({"command": "/theirs"});
    home.resave(CONFIG, |config| {
        config["hooks"]["pre_tool_call"]
            .as_array_mut()
            .unwrap()
            .push(theirs.clone())
    });
    home.iris("uninstall --yes").exits(0);
    assert_eq!(
        home.value(CONFIG),
        json!({"model": {"default": "some-model"}, "hooks": {"pre_tool_call": [theirs]}})
    );
}

#[test]
fn shared_files_go_with_the_last_profile_and_records_only_with_purge() {
    let home = Home::installed();
    home.iris("install -p default --yes --accept-hooks")
        .exits(0);
    home.gate("ls").exits(0);
    home.write(".hermes/iris/reports/kept.md", "");
    home.iris("uninstall --yes -p default").exits(0);
    assert!(!home.has(".hermes/config.yaml"));
    home.iris("doctor --strict").exits(0);

    home.iris("uninstall --yes -p sophie")
        .exits(0)
        .says("--purge");
    assert!(!home.has(GATE) && !home.has(BINARY) && home.read(CONFIG) == MINE);
    assert!(
        home.has(LOG)
            && home.has(".hermes/iris/reports/kept.md")
            && home.has(".hermes/iris/backups")
    );
    home.iris("uninstall --yes --purge").exits(0);
    assert!(!home.has(".hermes/iris"));
    assert_eq!(
        home.iris("uninstall --yes --json").exits(0).json()["changed"],
        false
    );
}

#[test]
fn a_clones_entries_are_not_left_pointing_at_nothing() {
    let home = Home::installed();
    home.write(".hermes/profiles/twin/config.yaml", &home.read(CONFIG));
    home.iris("uninstall --yes -p sophie").exits(0);
    assert!(home.has(GATE));
    home.iris("uninstall --yes").exits(0);
    assert_eq!(
        (
            home.has(GATE),
            home.read(".hermes/profiles/twin/config.yaml")
        ),
        (false, MINE.to_owned())
    );
}

#[test]
fn restore_undoes_an_install_and_an_uninstall() {
    let home = Home::installed();
    let installed = home.read(CONFIG);
    home.iris("restore")
        .exits(0)
        .says("profiles/sophie/config.yaml");
    home.iris("restore last --yes").exits(0);
    assert_eq!(home.read(CONFIG), MINE);
    home.iris("restore last --yes").exits(0);
    assert_eq!(home.read(CONFIG), installed);

    home.iris("uninstall --yes").exits(0);
    home.iris("restore last --yes").exits(0);
    home.iris("doctor --strict").exits(0);
    home.iris("restore 1999 --yes")
        .exits(2)
        .says("iris-setup restore");
}

#[test]
fn backups_are_bounded() {
    let home = Home::installed();
    for day in 1..=25 {
        home.write(
            &format!(".hermes/iris/backups/200001{day:02}/manifest.json"),
            r#"{"time": "2000-01-01T00:00:00Z", "files": []}"#,
        );
    }
    home.iris(&format!("{INSTALL} --cooldown 1m")).exits(0);
    let ids = home.iris("restore --json").column("backups", "id");
    assert_eq!((ids.len(), ids[0].as_str()), (20, "20000108"));
}

#[test]
fn a_config_that_two_profiles_link_to_stays_protected_for_the_one_that_stays() {
    let home = Home::with_hermes();
    std::fs::create_dir(home.at(".hermes/profiles/twin")).unwrap();
    std::os::unix::fs::symlink(
        home.at(CONFIG),
        home.at(".hermes/profiles/twin/config.yaml"),
    )
    .unwrap();
    home.iris(&format!("{INSTALL} -p twin")).exits(0);
    home.iris("uninstall -p sophie --yes").exits(0);
    home.iris("doctor -p twin").exits(0);
    home.iris("uninstall --yes").exits(0);
    assert_eq!(home.read(CONFIG), MINE);
}
