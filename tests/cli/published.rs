//! What the project publishes about itself is true of the program.

use crate::home::*;

#[test]
fn the_checksums_are_those_of_the_canonical_files() {
    let sums = project_file("canonical/SHA256SUMS");
    for (sum, name) in sums.lines().map(|line| line.split_once("  ").unwrap()) {
        let text = project_file(&format!("canonical/{name}"));
        assert_eq!(sha256(text.as_bytes()), sum, "{name}");
    }
    let assets = project_file("src/assets.rs");
    let mut embedded = assets
        .split("\"../canonical/")
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    assert_eq!(embedded.find(|name| !sums.contains(name)), None);
}

#[test]
fn the_troubleshooting_page_is_what_the_doctor_explains() {
    let page = Home::empty().iris("doctor --explain all").exits(0).stdout;
    assert!(
        page == project_file("docs/troubleshooting.md"),
        "run: iris-setup doctor --explain all > docs/troubleshooting.md"
    );
}

#[test]
fn the_reference_and_the_manual_page_have_every_command_and_option() {
    let home = Home::empty();
    let (reference, manual) = (
        project_file("docs/commands.md"),
        home.iris("man").exits(0).stdout.replace("\\-", "-"),
    );
    let help = home.iris("--help").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(
            reference.contains(&format!("## {command}"))
                && manual.contains(&format!("iris-setup {command}")),
            "{command}"
        );
        let help = home.iris(&format!("{command} --help")).stdout;
        let options = help
            .split([' ', ',', ';', '\n', '`'])
            .filter(|word| word.starts_with("--") && *word != "--help");
        for option in options {
            assert!(
                reference.contains(option) && manual.contains(option),
                "{command} {option}"
            );
        }
    }
    home.iris("completions zsh").exits(0).says("--accept-hooks");
}

#[test]
fn every_policy_in_the_docs_is_valid() {
    let (home, docs) = (
        Home::empty(),
        ["README.md", "README.ko.md", "docs/iris-toml.md"]
            .map(project_file)
            .concat(),
    );
    let examples: Vec<_> = docs
        .split("```toml\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        home.write("work/example.toml", example);
        home.iris("check --config example.toml -- ls").exits(0);
    }
}
