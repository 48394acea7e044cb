//! The command-line options that speak of particular hosts. A host's spec lists those it takes.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::policy::{Scope, Setup};

pub const DAILY_SCHEDULE: &str = "0 9 * * *";

#[derive(Args, Clone, Default)]
pub struct HostOptions {
    /// Hermes's directory [default: as Hermes resolves it]
    #[arg(long, value_name = "DIR")]
    pub(in crate::host) hermes_home: Option<PathBuf>,
    /// A Hermes profile; repeatable [default: all; for install, those chosen before, or all]
    #[arg(short, long = "profile", value_name = "NAME")]
    pub profiles: Vec<String>,
    /// Every Hermes profile but the auditor, those made later too
    #[arg(long, conflicts_with = "profiles")]
    pub(in crate::host) all_profiles: bool,
    /// The Hermes profile that audits; a former one loses our hooks and skill [default: iris]
    #[arg(long, value_name = "NAME")]
    pub auditor: Option<String>,
    /// The Claude Code settings scope [default: those chosen before, or user]
    #[arg(long)]
    pub scope: Option<Scope>,
    /// Stage the managed scope under this directory, for an image
    #[arg(long, value_name = "DIR")]
    pub destdir: Option<PathBuf>,
    /// The Claude Code installation that `export` wrote into this directory
    #[arg(long, value_name = "DIR", conflicts_with_all = ["scope", "destdir"])]
    pub export: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
pub struct SetupOptions {
    /// Create the named profiles if they do not exist
    #[arg(long)]
    pub(in crate::host) create_profile: bool,
    /// Move the auditor to the local terminal backend, the only one that sees this machine
    #[arg(long)]
    pub(in crate::host) local_auditor: bool,
    /// Give an auditor that has no model the model settings and credentials of this profile
    #[arg(long, value_name = "PROFILE")]
    pub(in crate::host) auditor_model_from: Option<String>,
    /// Audit every day through Hermes's cron; "off" stops it [default: "0 9 * * *"]
    #[arg(long, value_name = "CRON", num_args = 0..=1, default_missing_value = DAILY_SCHEDULE)]
    pub daily_audit: Option<String>,
    /// Leave out the Hermes plugin
    #[arg(long)]
    pub no_plugin: bool,
    /// Install the Hermes plugin again after --no-plugin
    #[arg(long, conflicts_with = "no_plugin")]
    pub plugin: bool,
    /// Keep the note on untrusted content in a memory file; "off" removes it [default: the scope's
    /// CLAUDE.md, or ./AGENTS.md]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "auto")]
    pub instructions_file: Option<String>,
    /// The profiles that are not named lose their hooks, as when the wizard has listed them all.
    #[arg(skip)]
    pub(in crate::host) is_whole_choice: bool,
}

/// Write the Claude Code hooks as a plugin, or as settings for an SDK program
#[derive(Args)]
pub struct ExportOptions {
    /// The form to write
    pub(in crate::host) format: Export,
    /// The directory to write; it must hold no other installation or plugin
    pub(in crate::host) directory: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Export {
    Plugin,
    Settings,
}

fn names_of(options: &[(&'static str, bool)]) -> Vec<&'static str> {
    let given = options.iter().filter(|(_, is_given)| *is_given);
    given.map(|(name, _)| *name).collect()
}

impl HostOptions {
    pub fn given(&self) -> Vec<&'static str> {
        names_of(&[
            ("--hermes-home", self.hermes_home.is_some()),
            ("--profile", !self.profiles.is_empty()),
            ("--all-profiles", self.all_profiles),
            ("--auditor", self.auditor.is_some()),
            ("--scope", self.scope.is_some()),
            ("--destdir", self.destdir.is_some()),
            ("--export", self.export.is_some()),
        ])
    }

    /// With stored answers where the command line gives none.
    pub fn replaying(mut self, answers: &Setup) -> HostOptions {
        if self.profiles.is_empty() && !answers.all_profiles {
            self.profiles = answers.profiles.clone();
        }
        if self.destdir.is_none() && self.export.is_none() {
            self.scope = self.scope.or(answers.scope);
        }
        self
    }
}

impl SetupOptions {
    /// Those that not every host takes.
    pub fn given(&self) -> Vec<&'static str> {
        names_of(&[
            ("--create-profile", self.create_profile),
            ("--local-auditor", self.local_auditor),
            ("--auditor-model-from", self.auditor_model_from.is_some()),
            ("--daily-audit", self.daily_audit.is_some()),
            ("--no-plugin", self.no_plugin),
            ("--plugin", self.plugin),
        ])
    }
}
