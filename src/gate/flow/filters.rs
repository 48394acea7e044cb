//! Filters such as `grep`, `sed` and `jq`: what they pick out of a file, and what they make of it.

use super::credentials::is_credential_name;
use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::Opt;
use crate::catalogue::services;
use crate::gate::effect::{FileChange, Form, Secret};
use crate::gate::marks::{self, Marked};
use crate::gate::paths::Place;

/// More names than these in one script pick no single credential.
const MOST_PICKED: usize = 4;

/// The words of a script that may be the names of keys.
fn keys_in(script: &str) -> Vec<&str> {
    let is_key = |word: &&str| {
        let is_variable = word.len() >= 3
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && !word.contains(char::is_lowercase)
            && !matches!(*word, "BEGIN" | "END" | "OFS");
        is_variable || is_credential_name(word)
    };
    let words = script.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(is_key).take(MOST_PICKED + 1).collect()
}

impl Flow<'_> {
    pub(super) fn selected(&mut self, call: &Launch, has_script: bool) -> Marked {
        let operands = &call.args.operands[..];
        // BSD's `sed -i ''` has the ending of a backup first.
        let operands = match operands {
            ["", rest @ ..] if call.args.has(Opt::InPlace) => rest,
            ["e" | "eval", rest @ ..] if call.name == "yq" => rest,
            _ => operands,
        };
        let skip =
            usize::from(has_script && !call.args.has(Opt::Code) && !call.args.has(Opt::ScriptFile));
        let (first, files) = operands.split_at(skip.min(operands.len()));
        let mut scripts = Vec::from_iter(call.args.values(Opt::Code));
        scripts.extend(first);
        let mut script = Marked::new(scripts.join("\n"));
        if call.args.has(Opt::ScriptFile) {
            script = Marked::unknown();
        }
        if call.args.has(Opt::InPlace) {
            for file in files {
                self.filter_in_place(file, call.name, &script);
            }
            return Marked::default();
        }
        let input = self.input_of(call, files);
        let has_value = |wanted: &str| call.args.values(Opt::Value).any(|value| value == wanted);
        let lists_names = call.name == "cut" && has_value("=") && has_value("1");
        if call.args.has(Opt::NoContent) || lists_names {
            return Marked::unknown();
        }
        let data: String = call.args.values(Opt::Data).collect();
        let mut output = self.derived(&(data + &script));
        // As in `jq -n --arg p "$PASSWORD" '{password: $p}'`.
        if call.name == "jq" && keys_in(&script).into_iter().any(is_credential_name) {
            output = self.presented(&output);
        }
        if call.name.ends_with("awk") && script.contains("system") {
            output += &self.run_code(call.name, &script, &input);
        }
        output += &self.text_from(match files {
            [file] => Origin::Filtered {
                path: self.place(file).path,
                program: Marked::new(call.name),
                script: script.clone(),
            },
            _ => Origin::Recoded,
        });
        let is_search = call.name.ends_with("grep") || matches!(call.name, "rg" | "ag");
        let picks = match call.name {
            "head" | "tail" => true,
            _ if is_search => {
                !call.args.has_option(&["-v"]) && script.contains(char::is_alphabetic)
            }
            "jq" | "yq" => script.contains(char::is_alphabetic),
            _ => !keys_in(&script).is_empty(),
        };
        match picks {
            true => output + &self.part_of(&input, &script),
            false => output + &self.derived(&input),
        }
    }

    /// What `selector` picks out of `whole`. One key out of a store is that one credential.
    pub fn part_of(&mut self, whole: &str, selector: &str) -> Marked {
        let keys = keys_in(selector);
        let is_variable = |key: &&str| key.contains('_') && !key.contains(char::is_lowercase);
        let variables = Vec::from_iter(keys.iter().copied().filter(is_variable));
        let picks_many = keys.len() > MOST_PICKED;
        let mut part = String::new();
        let mut whole = self.derived(whole);
        if !keys.is_empty() {
            whole = self.recalled(whole);
        }
        for mark in whole.chars() {
            let store = match self.known.origins.of(mark) {
                Some(Origin::Secret(store)) if store.form == Form::Store => store.clone(),
                _ => {
                    part.push(mark);
                    continue;
                }
            };
            if variables.is_empty() {
                let service = keys.iter().flat_map(|key| services::named_in(key)).next();
                part += &self.text_from(Origin::Secret(Secret {
                    form: if picks_many {
                        Form::Store
                    } else {
                        Form::Credential
                    },
                    issuer: service.map(|service| service.name()),
                    ..store
                }));
            } else if picks_many {
                part.push(mark);
            } else {
                for name in &variables {
                    part += &self.secret(&format!("${name}"), Form::Credential);
                }
            }
        }
        marks::derived_from(&part)
    }

    pub(super) fn filter_in_place(&mut self, name: &str, program: &str, script: &Marked) {
        let place = self.place(name);
        let before = self.read_place(&place, false);
        let after = self.derived(&(before + script));
        self.known.files.insert(place.path.clone(), after);
        let change = FileChange::Filter {
            program: Marked::new(program),
            script: script.clone(),
        };
        self.record_change(place, change);
    }

    /// The filter, if `content` is only what one made of this same file, as after
    /// `jq … file > new && mv new file`.
    pub(super) fn filter_that_made(&self, content: &str, place: &Place) -> Option<FileChange> {
        let mut filter = None;
        for c in content.chars().filter(|c| *c != '\n') {
            match self.known.origins.of(c) {
                Some(Origin::Filtered {
                    path,
                    program,
                    script,
                }) if *path == place.path && filter.is_none() => {
                    filter = Some(FileChange::Filter {
                        program: program.clone(),
                        script: script.clone(),
                    });
                }
                Some(Origin::Filtered { .. } | Origin::Download { .. } | Origin::Recoded) => {
                    return None;
                }
                _ if marks::is_unknown(c) => {}
                _ => return None,
            }
        }
        filter
    }
}
