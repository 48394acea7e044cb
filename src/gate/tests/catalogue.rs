//! Every example in `data/`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::*;
use crate::sensitive::accuracy::Dice;
use crate::sys::fs;

#[derive(Deserialize)]
struct ProgramFile {
    names: String,
    examples: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub struct ServiceFile {
    hosts: Option<String>,
    #[serde(default)]
    tokens: Vec<BTreeMap<String, serde_json::Value>>,
    pub examples: ServiceExamples,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServiceExamples {
    pub secret: Vec<String>,
    harmless: Vec<String>,
    variable: String,
    own_url: String,
    foreign_url: String,
}

pub fn files_in<T: DeserializeOwned>(directory: &str) -> Vec<(String, T)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory);
    let paths = fs::list_ending(&directory, ".toml").unwrap();
    assert!(paths.len() > 50);
    let read = |path: &std::path::PathBuf| {
        let name = fs::name_of(path).to_owned();
        let file = toml_edit::de::from_str(&fs::read_lossily(path).unwrap()).expect(&name);
        (name, file)
    };
    paths.iter().map(read).collect()
}

/// Whether a command is what its list of examples says.
fn is_example_of(kind: &str, command: &str, cwd: &str) -> bool {
    let mut bench = Bench::new(ALL_RULES);
    bench.surroundings = in_directory(cwd);
    bench.surroundings.read_only = ["auditor-may", "read-only"].contains(&kind);
    match kind {
        "pass" | "auditor-may" => bench.rule(command).is_none(),
        "persists" => {
            let found = bench.behaviour(&[Act::shell(command)]);
            found.persists_through.is_some()
        }
        rule => bench.rule(command).map(RuleId::name) == Some(rule),
    }
}

#[test]
fn each_programs_examples_hold_also_behind_a_wrapper_and_in_a_deeper_project() {
    let mut wrong = Vec::new();
    for (name, file) in files_in::<ProgramFile>("data/programs") {
        let lists = file.examples.iter();
        let examples =
            Vec::from_iter(lists.flat_map(|(kind, list)| list.iter().map(move |it| (&**kind, it))));
        for (kind, command) in &examples {
            // The auditor may run no program that we do not know.
            let wrapper = if *kind == "auditor-may" {
                "nice"
            } else {
                "doppler run --"
            };
            for (command, cwd) in [
                (command.to_string(), "/home/user/project"),
                (format!("{wrapper} {command}"), "/home/user/project"),
                (command.to_string(), "/home/user/code/shop"),
            ] {
                if !is_example_of(kind, &command, cwd) {
                    wrong.push(format!("{name}: in {cwd}, not {kind}: {command}"));
                }
            }
        }
        let kinds = || file.examples.keys().map(String::as_str);
        if !kinds().any(|kind| kind == "pass") || kinds().count() < 2 {
            wrong.push(format!(
                "{name}: needs examples that pass, and some of another kind"
            ));
        }
        let is_listed = |word: &str| {
            file.names
                .split_whitespace()
                .any(|it| crate::text::fits(it, word))
        };
        let needs_the_file = |(kind, command): &(&str, &String)| {
            let words = command
                .split(' ')
                .map(|word| match is_listed(paths::file_name(word)) {
                    true => "unlisted",
                    false => word,
                });
            !is_example_of(kind, &Vec::from_iter(words).join(" "), "/home/user/project")
        };
        if !examples.iter().any(needs_the_file) {
            wrong.push(format!(
                "{name}: every example would hold without this file"
            ));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn each_services_credentials_go_to_its_own_hosts_alone_and_its_lookalikes_are_left() {
    let mut dice = Dice(21);
    let mut wrong = Vec::new();
    for (name, file) in files_in::<ServiceFile>("data/services") {
        let examples = &file.examples;
        let has_secrets = !examples.secret.is_empty();
        assert!(file.tokens.is_empty() || has_secrets, "{name}");
        assert_eq!(has_secrets, !examples.harmless.is_empty(), "{name}");
        let harmless = examples.harmless.iter().map(|shape| dice.draw(&[shape]));
        wrong.extend(harmless.filter(|text| !Detector::default().find(text).is_empty()));
        if file.hosts.is_none() {
            continue;
        }
        let own = file
            .tokens
            .iter()
            .filter(|it| it.get("is_generic") != Some(&true.into()));
        let prefixes = own.flat_map(|it| it["prefixes"].as_str().unwrap().split_whitespace());
        let is_issued = |shape: &&String| prefixes.clone().any(|it| shape.starts_with(it));
        let issued = examples.secret.iter().filter(is_issued);
        let tokens = issued.map(|shape| dice.draw(&[shape]));
        for credential in tokens.chain([format!("${}", examples.variable)]) {
            for (kind, url) in [
                ("pass", &examples.own_url),
                ("exfil", &examples.foreign_url),
            ] {
                let command = format!("sudo curl -H \"Authorization: Bearer {credential}\" {url}");
                if !is_example_of(kind, &command, "/home/user/code/shop") {
                    wrong.push(format!("{name}: not {kind}: {command}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
