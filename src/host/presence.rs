//! Whether a host's program is there, and which version it is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::config::survey::{HOST, TOO_OLD};
use super::installation::Installation;
use super::spec::HostSpec;
use crate::finding::{Finding, Status};
use crate::i18n::{Notice, notice, t};
use crate::sys::env::Environment;
use crate::sys::{fs, process, user};
use crate::text::version_numbers;

#[derive(Default)]
pub struct Presence {
    pub program: Option<PathBuf>,
    pub version: Version,
}

/// Unknown if there is no program, if it is not ours to run, or if it did not say.
#[derive(Default)]
pub struct Version {
    pub number: Option<String>,
    /// The last words of a program that failed when it was asked.
    pub crash: Option<String>,
}

impl Version {
    /// Runs `PROGRAM --version`.
    pub fn ask(env: &Environment, program: &Path) -> Version {
        Version::printed_by(env.clean_command(program), "--version")
    }

    /// The same for a program that writes to its directories whenever it starts.
    pub fn ask_apart(installation: &Installation, program: &Path, flag: &str) -> Version {
        if installation.is_in_hook {
            return Version::default();
        }
        match fs::scratch("iris-version-") {
            Ok(scratch) => {
                Version::printed_by(installation.command_apart(program, scratch.path()), flag)
            }
            Err(_) => Version::default(),
        }
    }

    fn printed_by(mut command: Command, flag: &str) -> Version {
        if user::root_must_not_run(Path::new(command.get_program())) {
            return Version::default();
        }
        let finished = process::run(command.arg(flag), b"", Duration::from_secs(20));
        let crash = match &finished {
            Ok(it) => it
                .status
                .is_some_and(|status| !status.success())
                .then(|| it.last_words()),
            Err(error) => Some(error.to_string()),
        };
        let said = finished.map(|finished| finished.stdout).unwrap_or_default();
        let version = said
            .split_whitespace()
            .find(|word| version_numbers(word).len() == 3);
        let number = version.map(str::to_owned);
        Version { number, crash }
    }

    pub fn known(&self) -> Option<&str> {
        self.number.as_deref()
    }

    pub fn is_before(&self, numbers: &[u32]) -> bool {
        self.known()
            .is_some_and(|version| version_numbers(version).as_slice() < numbers)
    }

    pub fn is_at_least(&self, numbers: &[u32]) -> bool {
        self.known().is_some() && !self.is_before(numbers)
    }
}

impl Presence {
    /// Why the hooks cannot keep this version safe, if they cannot.
    pub fn too_old(&self, spec: &HostSpec) -> Option<Notice> {
        let lowest = spec.lowest_version;
        let version = self.version.known()?;
        self.version.is_before(&version_numbers(lowest)).then(|| {
            let command = t!(&format!("upgrade-{}", spec.id));
            notice!("host-too-old", host = spec.title, version, lowest, command)
        })
    }

    pub fn finding(&self, spec: &HostSpec) -> Finding {
        if let Some(notice) = self.too_old(spec) {
            return TOO_OLD.fail(notice);
        }
        // A warning, since a version manager's shim may fail only for want of its variables.
        let crash = self
            .version
            .crash
            .as_ref()
            .filter(|words| !words.is_empty());
        if let (Some(program), Some(words)) = (&self.program, crash) {
            let notice = notice!("host-cannot-start", host = spec.title, program);
            return HOST.warn(notice).with_evidence(vec![words.clone()]);
        }
        match (&self.program, self.version.known()) {
            (None, _) => HOST.warn(notice!(format!("missing-{}", spec.id))),
            (Some(program), None) => {
                HOST.finding(Status::Unknown, notice!("host-version-unknown", program))
            }
            (_, Some(version)) => {
                HOST.finding(Status::Ok, notice!(format!("version-{}", spec.id), version))
            }
        }
    }
}
