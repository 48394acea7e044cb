//! Running text as a program.

use super::knowledge::Origin;
use super::recall::{address_checksum, download_key};
use super::shell_state::ARGUMENTS;
use super::state::Flow;
use crate::gate::effect::{Effect, Run};
use crate::gate::marks::{self, Marked};
use crate::gate::{code, live_code};
use crate::shell::{self, Limit};

impl Flow<'_> {
    /// Notes that `code` is run, if any of it was downloaded.
    pub fn run_if_downloaded(&mut self, via: &str, code: &str) {
        let mut downloads = Vec::new();
        for origin in self.known.origins.in_text(code) {
            if let Origin::Download { host, address } = origin {
                downloads.push((host.clone(), address_checksum(address)));
            }
            let held = match origin {
                Origin::File { place, .. } => {
                    self.note(&self.located(place).path).unwrap_or_default()
                }
                _ => self.note_of(origin),
            };
            // A file can be read and judged, unless running its download was refused before.
            let is_file = matches!(origin, Origin::File { .. });
            for download in held.downloads {
                if !is_file || self.note(&download_key(&download.address)).is_some() {
                    downloads.push((Marked::from_raw(&download.host), download.address));
                }
            }
        }
        for (host, checksum) in downloads {
            self.record(Effect::RunDownload {
                via: Marked::new(via),
                host,
                checksum,
            });
        }
    }

    /// Notes that a program's text is run. A download inside a line of it is data, unless parsing
    /// shows otherwise.
    pub(super) fn check_program_text(&mut self, via: &str, code: &str) {
        if code.contains(marks::DROPPED) {
            self.budget.exceed(Limit::Work);
        }
        for line in code.lines().map(str::trim_start) {
            let rest = line.trim_start_matches(marks::is_unknown);
            if rest.len() < line.len() {
                self.run_if_downloaded(via, &line[..line.len() - rest.len()]);
            }
        }
    }

    /// Runs shell text in the current shell.
    pub(super) fn run_text(&mut self, via: &str, text: &Marked, stdin: &Marked) -> Marked {
        self.check_program_text(via, text);
        self.run_source(text, |flow, text| flow.walk_text(text, stdin))
    }

    /// Walks a program that the call has built, or that starts with a file from before the call.
    pub(super) fn run_source(
        &mut self,
        source: &Marked,
        walk: impl Fn(&mut Self, &Marked) -> Marked,
    ) -> Marked {
        let (first, rest) = source.split_once('\n').unwrap_or((source, ""));
        let (output, source) = match self.file_in(first.trim()) {
            Some(file) => (self.run_file(&file, "", &walk), &Marked::new(rest)),
            None => (Marked::default(), source),
        };
        if source.is_empty() {
            return output;
        }
        let outer = std::mem::replace(&mut self.in_derived_text, true);
        let output = output + &self.deeper(|flow| walk(flow, source));
        self.in_derived_text = outer;
        output
    }

    /// Runs shell text in a new shell.
    pub fn run_shell(&mut self, via: &str, text: &Marked, stdin: &Marked) -> Marked {
        self.in_subshell(|flow| flow.run_text(via, text, stdin))
    }

    /// Runs a program in Python or a language like it.
    pub fn run_code(&mut self, via: &str, source: &Marked, stdin: &Marked) -> Marked {
        if source.len() > shell::MAX_BYTES {
            self.budget.exceed(Limit::Size);
        }
        self.check_program_text(via, source);
        self.record(Effect::Run(Run {
            program: Marked::new(via),
            ..Run::default()
        }));
        if !self.budget.spend(1, source.len()) {
            return Marked::default();
        }
        self.run_source(source, |flow, source| flow.follow_code(via, source, stdin))
    }

    pub(super) fn follow_code(&mut self, via: &str, source: &str, stdin: &Marked) -> Marked {
        let arguments = self
            .shell
            .variables
            .get(ARGUMENTS)
            .cloned()
            .unwrap_or_default();
        let live = (self.in_given_script && !self.in_derived_text)
            .then(|| live_code::of(source, &arguments));
        let source = live.as_deref().unwrap_or(source);
        self.in_subshell(|flow| code::follow(flow, via, source, stdin))
    }
}
