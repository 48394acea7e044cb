//! A temporary home, and a record of what was done in it that reads the same on every machine.

use std::fmt;
use std::process::Command;

use regex_lite::Regex;

use crate::home::*;
use crate::hosts::Host;
use crate::terminal;

pub const ENGLISH: &str = "en_US.UTF-8";
pub const KOREAN: &str = "ko_KR.UTF-8";

/// What differs from run to run, and what stands for it.
const FILTERS: [(&str, &str); 9] = [
    (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?", "[TIME]"),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d\b", "[TIME]"),
    (r"\d{8}-\d{6}-\d{6}", "[STAMP]"),
    (r"\d+( s ago| min ago|초 전|분 전)", "[AGO]"),
    (r"\b[0-9a-f]{64}\b", "[SHA256]"),
    (r":[0-9a-f]{12}\]", ":ID]"),
    (r#""(user|machine)": ?"[^"]*""#, r#""$1":"[NAME]""#),
    (r#""pid": ?\d+"#, r#""pid":0"#),
    (r"\b[0-9a-f]{8}\b([^-]|$)", "[ID]$1"),
];

pub struct Transcript {
    pub home: Home,
    pub locale: &'static str,
    text: String,
}

impl Transcript {
    pub fn new() -> Transcript {
        Transcript {
            home: Home::named("user"),
            locale: ENGLISH,
            text: String::new(),
        }
    }

    /// On a machine that has the host.
    pub fn with(host: &str) -> Transcript {
        let transcript = Transcript::new();
        Host::named(host).set_up(&transcript.home);
        transcript
    }

    pub fn installed(host: &str) -> Transcript {
        let transcript = Transcript::with(host);
        transcript.home.iris(&Host::named(host).install()).exits(0);
        transcript
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.home.iris_command(arguments);
        command.env("LANG", self.locale);
        command
    }

    pub fn run(&mut self, arguments: &str) {
        let run = Run::of(&mut self.command(arguments), b"");
        self.record(&format!("$ iris-setup {arguments}"), &run);
    }

    pub fn run_in_both_languages(&mut self, arguments: &str) {
        for locale in [KOREAN, ENGLISH] {
            self.locale = locale;
            self.run(arguments);
        }
    }

    /// Waits for each text, and then types its keys. The stand-in hosts go first: the wizard would
    /// try a live proof through them.
    pub fn run_wizard(&mut self, script: &[(&str, &str)]) {
        self.home.remove("bin");
        let run = terminal::drive(self.command(""), script);
        self.record("$ iris-setup", &run);
    }

    pub fn record(&mut self, heading: &str, run: &Run) {
        self.text += &format!("{heading}\n{}", run.stdout);
        if !run.stderr.is_empty() {
            self.text += &format!("[stderr]\n{}", run.stderr);
        }
        self.text += &format!("[exit {}]\n\n", run.code);
    }

    /// What the person, or the model, is shown in a conversation.
    pub fn note(&mut self, heading: &str, text: &str) {
        self.text += &format!("{heading}\n{}\n[exit 0]\n\n", text.trim_end());
    }

    pub fn show(&mut self, path: &str) {
        self.text += &format!("$ cat ~/{path}\n{}[end]\n\n", self.home.read(path));
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self
            .text
            .replace(self.home.path.to_str().unwrap(), USUAL_HOME);
        text = text.replace(env!("CARGO_PKG_VERSION"), "[VERSION]");
        formatter.write_str(&filtered(text))
    }
}

/// `text` without what differs from run to run.
pub fn filtered(mut text: String) -> String {
    for (pattern, replacement) in FILTERS {
        text = Regex::new(pattern)
            .unwrap()
            .replace_all(&text, replacement)
            .into_owned();
    }
    text
}
