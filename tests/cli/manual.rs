//! The manual page is true of the program.

use crate::home::*;

/// The terms that a section lists, as they read.
fn terms(section: &str) -> Vec<String> {
    let page = Home::empty().iris("man").exits(0).stdout;
    let page = page
        .replace("\\-", "-")
        .replace("\\*(Aq", "'")
        .replace("\\fB", "")
        .replace("\\fR", "");
    let mut sections = page.split("\n.SH ");
    let text = sections.find(|text| text.trim_start_matches('"').starts_with(section));
    let items = text.expect(section).split("\n.TP\n").skip(1);
    let terms: Vec<_> = items
        .map(|item| item.lines().next().unwrap().to_owned())
        .collect();
    assert!(!terms.is_empty(), "{section}");
    terms
}

#[test]
fn the_examples_run_and_leave_the_files_that_are_listed() {
    let home = Home::empty();
    for example in terms("EXAMPLES") {
        let arguments = example.strip_prefix("iris-setup ").unwrap();
        let run = if arguments.starts_with("allow") {
            home.gate("rm -rf ~/absent").exits(2);
            // There is no terminal to ask at.
            home.iris(&format!("{arguments} --yes"))
        } else {
            home.iris(arguments)
        };
        // There is no host here to prove anything through.
        run.exits(i32::from(arguments.contains("--live")));
    }
    // An auditor that finds something leaves a report.
    home.program("bin/hermes", "echo FINDING");
    home.write(AUDITOR_CONFIG, MINE);
    home.iris("install --yes").exits(0);
    home.iris("audit --host hermes --model").says("FINDING");

    for term in terms("FILES") {
        if !term.starts_with('/') {
            let path = term.replace("~/", "").replace("DIR/", ".hermes/");
            assert!(home.has(&path), "{term}");
        }
    }
}

#[test]
fn the_variables_that_move_a_hosts_directory_are_listed() {
    let listed = terms("ENVIRONMENT");
    for (host, directory) in [("hermes", "HERMES_HOME"), ("claude", "CLAUDE_CONFIG_DIR")] {
        assert!(listed.contains(&directory.into()));
        let home = Home::empty();
        let mut install = home.iris_command(&format!("install --host {host} --yes --accept-hooks"));
        Run::of(install.env(directory, home.at("moved")), b"").exits(0);
        assert!(home.has("moved/iris/iris.toml"));
    }
}

#[test]
fn the_exit_statuses_are_listed() {
    let home = Home::empty();
    let statuses = ["check -- ls", "check -- 'rm -rf ~'", "install"];
    let statuses = statuses.map(|arguments| home.iris(arguments).code.to_string());
    assert_eq!(terms("EXIT STATUS"), statuses);
}
