//! What the tests know of each host, all of it from `tests/fixtures/hosts/NAME/`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::home::*;

/// A `host.toml`. Paths are relative to the home.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    #[serde(skip)]
    pub name: String,
    /// The directory that holds `iris/`.
    pub root: String,
    /// What `install` needs besides `--host` and `--yes`.
    options: String,
    /// The file that gets our entries.
    pub config: String,
    /// Where the gate's entry is in that file, as a JSON pointer. A plugin has none.
    pub gate_entry: Option<String>,
    /// The gate's name in the recordings.
    pub gate_hook: String,
    /// What the host sets for its hooks.
    environment: BTreeMap<String, String>,
    /// Shell scripts that stand in for the host's programs.
    programs: BTreeMap<String, String>,
    /// What a person who uses the host has before the install.
    pub files: BTreeMap<String, String>,
}

/// One line of a recording made by `record_payloads.py`.
#[derive(Deserialize)]
pub struct Call {
    pub hook: String,
    pub payload: Value,
}

impl Host {
    pub fn named(name: &str) -> Host {
        let text = project_file(&format!("tests/fixtures/hosts/{name}/host.toml"));
        Host {
            name: name.to_owned(),
            ..toml_edit::de::from_str(&text).unwrap()
        }
    }

    pub fn set_up(&self, home: &Home) {
        for (name, body) in &self.programs {
            home.program(&format!("bin/{name}"), body);
        }
        for (path, text) in &self.files {
            home.write(path, text);
        }
    }

    /// The arguments that install on this host.
    pub fn install(&self) -> String {
        format!("install --host {} --yes {}", self.name, self.options)
            .trim_end()
            .to_owned()
    }

    pub fn binary(&self) -> String {
        format!("{}/iris/bin/iris-setup", self.root)
    }

    /// The versions of the host whose payloads are recorded.
    pub fn versions(&self) -> Vec<String> {
        let hosts = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/hosts");
        let mut versions = Vec::new();
        for entry in hosts.join(&self.name).read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            versions.extend(name.strip_suffix(".jsonl").map(str::to_owned));
        }
        assert!(
            !versions.is_empty(),
            "{} has no recorded payloads",
            self.name
        );
        versions.sort();
        versions
    }

    /// What that version sent in one conversation, as if it had been in this home.
    pub fn calls(&self, version: &str, home: &Home) -> Vec<Call> {
        let text = project_file(&format!(
            "tests/fixtures/hosts/{}/{version}.jsonl",
            self.name
        ));
        let quoted = Value::from(home.path.to_str().unwrap()).to_string();
        let text = text
            .replace(USUAL_HOME, &quoted[1..quoted.len() - 1])
            .replace("{TOKEN}", TOKEN);
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Hands a call to whatever the config registers as the gate.
    pub fn gate(&self, home: &Home, call: &Call) -> Run {
        let Some(pointer) = &self.gate_entry else {
            return self.replay(home, call);
        };
        let config = home.value(&self.config);
        let entry = config.pointer(pointer).expect("an entry for the gate");
        let words = match entry["args"].as_array() {
            Some(arguments) => [&[entry["exec"].clone()], &arguments[..]].concat(),
            None => vec!["/bin/sh".into(), "-c".into(), entry["command"].clone()],
        };
        let words: Vec<String> = serde_json::from_value(words.into()).unwrap();
        self.run(home, &words, call)
    }

    /// Runs a command line as the host runs a hook.
    pub fn run(&self, home: &Home, words: &[String], call: &Call) -> Run {
        let mut command = home.command(&words[0]);
        command.args(&words[1..]);
        for (name, value) in &self.environment {
            command.env(name, value.replace(USUAL_HOME, home.path.to_str().unwrap()));
        }
        Run::of(&mut command, call.payload.to_string().as_bytes())
    }

    /// Hands a call to the installed binary.
    pub fn replay(&self, home: &Home, call: &Call) -> Run {
        let binary = home.at(&self.binary());
        let words = [binary.to_str().unwrap(), "hook", &self.name, &call.hook];
        self.run(home, &words.map(str::to_owned), call)
    }
}
