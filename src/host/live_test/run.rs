//! What `doctor --live` has a host act out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::error::{AtPath, Result};
use crate::host::config::registrar::commented_settings;
use crate::host::installation::{Installation, LIVE_TEST_MARKER};
use crate::i18n::notice;
use crate::site::Site;
use crate::store::Store;
use crate::sys::env::Environment;
use crate::sys::fs;
use crate::sys::process::{self, Finished};

const PROXY_VARIABLES: [&str; 6] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
];
/// Where programs keep what they can do without.
const SCRATCH_VARIABLES: [&str; 3] = ["TMPDIR", "XDG_CACHE_HOME", "XDG_STATE_HOME"];
const PATIENCE: Duration = Duration::from_secs(180);

/// A host that `doctor --live` can run.
pub trait LiveTestHost {
    /// Holds a conversation with the scripted model, in which a parked report is due.
    fn run_live_test(&self, site: &Site, live_test: &LiveTest) -> Result<()>;

    fn dependencies(&self, site: &Site) -> Result<Dependencies>;

    /// The shell tool and its argument, where the model knows them by other names than a hook.
    fn shell_for_model(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// The arguments that have that tool return while a command of a second is still running.
    fn returning_early(&self) -> Option<Value> {
        None
    }
}

/// What of the host's a proof rests on. When any of it changes, the proof lapses.
#[derive(Default)]
pub struct Dependencies {
    /// Present or not.
    pub files: Vec<PathBuf>,
    /// Besides those in the host's layout. A name may end in `*`.
    pub variables: &'static [&'static str],
    /// The parts that matter of files that the host rewrites in ordinary use, and the directory
    /// where the result depends on it. They may hold secrets.
    pub values: Vec<String>,
    /// The values of variables, wherever the host takes them from.
    pub environment: Vec<String>,
}

/// The values of those keys that a file of JSON has. One that does not parse counts whole.
pub fn settings_that_matter(path: &Path, keys: &[&str]) -> Result<Vec<String>> {
    let Ok(settings) = commented_settings(path) else {
        return Ok(vec![fs::read_lossily(path)?]);
    };
    let value = |key: &&str| Some(format!("{} {key} {}", path.display(), settings.get(key)?));
    Ok(keys.iter().filter_map(value).collect())
}

pub struct LiveTest<'a> {
    pub program: &'a Path,
    /// An empty directory that is thrown away afterwards.
    pub directory: &'a Path,
    /// Where the scripted model listens. It is also a proxy that forwards nothing.
    pub model_url: &'a str,
    pub ticket: &'a str,
    /// The scripted model does not read it.
    pub prompt: &'a str,
    /// Tells the hooks that use a store that this is a live test.
    pub announce: &'a dyn Fn(&Store) -> Result<()>,
    /// Parks a report for a conversation.
    pub park: &'a dyn Fn(&Store, &str) -> Result<()>,
}

impl LiveTest<'_> {
    /// The variables that must win over the person's, wherever the host reads those from.
    fn variables(&self) -> Vec<(String, String)> {
        let mut variables = vec![(LIVE_TEST_MARKER.to_owned(), self.ticket.to_owned())];
        for name in PROXY_VARIABLES {
            variables.push((name.into(), self.model_url.into()));
        }
        // Not even loopback is exempt: a gateway to a provider may listen there.
        for name in ["NO_PROXY", "no_proxy"] {
            variables.push((name.into(), "none.invalid".into()));
        }
        variables
    }

    /// Those variables and the host's `own`, over an empty value for each name in `unset`.
    pub fn overrides(&self, unset: Vec<String>, own: &[(&str, &str)]) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::from_iter(unset.into_iter().map(|it| (it, String::new())));
        variables.extend(self.variables());
        variables.extend(own.iter().map(|&(name, value)| (name.into(), value.into())));
        variables
    }

    /// The scripted model's address for a client of OpenAI's API.
    pub fn api_url(&self) -> String {
        format!("{}/v1", self.model_url)
    }

    /// The host in the person's own environment.
    pub fn command(&self, env: &Environment) -> Result<Command> {
        let scratch = self.directory.join("tmp");
        fs::create_private_dir(&scratch).at(&scratch)?;
        let mut command = Command::new(self.program);
        command.env_clear().envs(env.picked(&["*"]));
        command.envs(self.variables());
        for name in SCRATCH_VARIABLES {
            command.env(name, &scratch);
        }
        Ok(command)
    }

    /// The host in the person's directory, with its home variable at `home`. Its hooks are told of
    /// the live test, and have a report to deliver.
    pub fn sandboxed(&self, installation: &Installation, home: &Path) -> Result<Command> {
        let Installation {
            spec, env, store, ..
        } = installation;
        (self.announce)(store)?;
        (self.park)(store, self.ticket)?;
        let mut command = self.command(env)?;
        command.current_dir(env.directory()?);
        command.env(spec.layout.home_variable, home);
        Ok(command)
    }

    /// Runs one turn of the host.
    pub fn run(&self, command: &mut Command) -> Result<Finished> {
        let finished = process::run(command, b"", PATIENCE).at(self.program)?;
        if finished.status.is_none() {
            return Err(notice!("live-timeout", seconds = PATIENCE.as_secs()).into());
        }
        if !finished.succeeded() {
            return Err(notice!("live-host-failed", words = finished.last_words()).into());
        }
        Ok(finished)
    }
}
