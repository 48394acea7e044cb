//! Running text as a program.

use super::knowledge::Origin;
use super::state::Flow;
use crate::gate::code;
use crate::gate::effect::{Effect, Run};
use crate::gate::marks::{self, Marked};
use crate::shell::{self, Limit};

impl Flow<'_> {
    /// Notes that `code` is run, if any of it was downloaded.
    pub fn run_if_downloaded(&mut self, via: &str, code: &str) {
        let hosts = self
            .known
            .origins
            .in_text(code)
            .filter_map(|origin| match origin {
                Origin::Download { host } => Some(host.clone()),
                _ => None,
            });
        for host in hosts.collect::<Vec<_>>() {
            self.record(Effect::RunDownload {
                via: Marked::new(via),
                host,
            });
        }
    }

    /// Notes that a program's text is run. A download inside a line of it is data, unless parsing
    /// shows otherwise.
    pub(super) fn check_program_text(&mut self, via: &str, code: &str) {
        if code.contains(marks::DROPPED) {
            self.budget.exceed(Limit::Work);
        }
        for line in code
            .lines()
            .map(str::trim_start)
            .filter(|line| line.starts_with(marks::is_unknown))
        {
            self.run_if_downloaded(
                via,
                line.split(|c| !marks::is_unknown(c))
                    .next()
                    .unwrap_or_default(),
            );
        }
    }

    /// Runs shell text in the current shell.
    pub(super) fn run_text(&mut self, via: &str, text: &Marked, stdin: &Marked) -> Marked {
        self.check_program_text(via, text);
        let outer = std::mem::replace(&mut self.in_derived_text, true);
        let output = self.deeper(|flow| flow.walk_text(text, stdin));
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
        self.deeper(|flow| flow.in_subshell(|flow| code::follow(flow, via, source, stdin)))
    }
}
