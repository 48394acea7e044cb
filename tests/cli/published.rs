//! What the project publishes about itself is true of the program.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::home::*;

/// Each page of the docs, with its text.
pub fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = WalkDir::new(root.join("docs"))
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let others = [
        "README.md",
        "README.ko.md",
        "CHANGELOG.md",
        "data/README.md",
    ]
    .map(|name| root.join(name));
    let paths = docs.filter(|path| path.is_file()).chain(others);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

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
fn the_page_of_checks_is_what_the_doctor_explains() {
    let page = Home::empty().iris("doctor --explain all").exits(0).stdout;
    assert!(
        page == project_file("docs/reference/checks.md"),
        "run: iris-setup doctor --explain all > docs/reference/checks.md"
    );
}

#[test]
fn the_reference_and_the_manual_page_have_every_command_and_option() {
    let home = Home::empty();
    let (reference, manual) = (
        project_file("docs/reference/commands.md"),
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
    let manual = pages().filter(|(path, _)| !path.ends_with("data/README.md"));
    let (home, docs) = (
        Home::empty(),
        String::from_iter(manual.map(|(_, text)| text)),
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

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let mut title = heading.trim_start_matches(['#', ' ']).to_lowercase();
        title.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        title.replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let link = regex_lite::Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let mut followed = 0;
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            let target = match &found[1] {
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let is_there = match found.get(2) {
                Some(anchor) => anchors(&read(&target)).contains(&anchor.as_str().to_owned()),
                None => target.exists(),
            };
            assert!(is_there, "{}: {}", page.display(), &found[0]);
            followed += 1;
        }
    }
    assert!(followed > 0);
}
