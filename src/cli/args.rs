//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::host::Export;
use crate::i18n::Lang;
use crate::policy::{HostKind, Scope};
use crate::sys::clock::parse_duration;

/// Installs security hooks into AI agents and proves that they work. With no command, on a terminal: the wizard.
#[derive(Parser)]
#[command(name = "iris-setup", version, max_term_width = 100)]
#[command(after_help = "Exit codes: 0 done or healthy, 1 a check failed or a change was refused, 2 usage.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The agent [default: hermes for install, otherwise whatever is present]
    #[arg(long, global = true, value_parser = one_of(&HostKind::ALL, HostKind::name))]
    pub host: Option<HostKind>,
    /// Hermes's directory [default: as Hermes resolves it]
    #[arg(long, global = true, value_name = "DIR")]
    pub hermes_home: Option<PathBuf>,
    /// A Hermes profile; repeatable [default: the active one for install, otherwise all]
    #[arg(short, long = "profile", global = true, value_name = "NAME")]
    pub profiles: Vec<String>,
    /// Every Hermes profile but the auditor
    #[arg(long, global = true, conflicts_with = "profiles")]
    pub all_profiles: bool,
    /// The Hermes profile that audits [default: iris]
    #[arg(long, global = true, value_name = "NAME")]
    pub auditor: Option<String>,
    /// The Claude Code settings scope [default: user]
    #[arg(long, global = true, value_parser = one_of(&Scope::ALL, Scope::name))]
    pub scope: Option<Scope>,
    /// Stage the managed scope under this directory, for an image
    #[arg(long, global = true, value_name = "DIR")]
    pub destdir: Option<PathBuf>,
    /// Never prompt
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// Record consent for our hooks alone; --yes does not imply it
    #[arg(long, global = true)]
    pub accept_hooks: bool,
    /// Show what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Print one JSON document; all else goes to stderr
    #[arg(long, global = true)]
    pub json: bool,
    /// Use this iris.toml: install replays it, check judges by it
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The language [default: from iris.toml, then the locale]
    #[arg(long, global = true, value_parser = one_of(&[Lang::En, Lang::Ko], Lang::code))]
    pub lang: Option<Lang>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Install or upgrade the hooks, then run the doctor
    Install(Install),
    /// Check that the hooks really protect, and say what to do if not
    Doctor(Doctor),
    /// Remove what is ours and nothing else
    Uninstall {
        /// With the last profile, also remove reports, the log and backups
        #[arg(long)]
        purge: bool,
    },
    /// Show the gate's verdict on a command, without running it
    Check(Check),
    /// Let a blocked call through once or for a time; with no id, list the exceptions
    Allow(Allow),
    /// Show the log of decisions, tool calls and audits
    Log(Log),
    /// Run the built-in audit now
    Audit(Audit),
    /// List the audit reports, or show one
    Reports {
        /// A report's id, the start of one, or "last"
        id: Option<String>,
        /// Stop these reports' conversations waiting for them; they stay listed
        #[arg(long)]
        dismiss: bool,
    },
    /// List the backups, or put one back
    Restore {
        /// A backup's id, the start of one, or "last"
        id: Option<String>,
    },
    /// Write the Claude Code hooks as a plugin, or as settings for an SDK program
    Export {
        #[arg(value_parser = one_of(&[Export::Plugin, Export::Settings], Export::name))]
        format: Export,
        /// The directory to write
        directory: PathBuf,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(hide = true)]
    Man,
}

#[derive(Args, Default)]
pub struct Install {
    /// Change nothing, and exit 1 if anything would change
    #[arg(long)]
    pub check: bool,
    /// Create the named profiles if they do not exist
    #[arg(long)]
    pub create_profile: bool,
    /// The least time between two model audits, such as 30m [default: 1h]
    #[arg(long, value_name = "DURATION", value_parser = |text: &str| parse_duration(text).map(|_| text.to_owned()))]
    pub cooldown: Option<String>,
    /// Move the auditor to the local terminal backend
    #[arg(long)]
    pub local_auditor: bool,
    /// Give an auditor that has no model the model settings and credentials of this profile
    #[arg(long, value_name = "PROFILE")]
    pub auditor_model_from: Option<String>,
    /// Audit every day through Hermes's cron; "off" stops it [default: "0 9 * * *"]
    #[arg(long, value_name = "CRON", num_args = 0..=1, default_missing_value = "0 9 * * *")]
    pub daily_audit: Option<String>,
    /// Leave out the Hermes plugin
    #[arg(long)]
    pub no_plugin: bool,
    /// Install the Hermes plugin again after --no-plugin
    #[arg(long, conflicts_with = "no_plugin")]
    pub plugin: bool,
    /// Keep the note on untrusted content in a memory file; "off" removes it [default: CLAUDE.md or ./AGENTS.md]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "auto")]
    pub instructions_file: Option<String>,
    /// Switch features on
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', value_parser = one_of(&FEATURES, |feature| feature.name))]
    pub enable: Vec<Feature>,
    /// Switch features off
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', value_parser = one_of(&FEATURES, |feature| feature.name))]
    pub disable: Vec<Feature>,
}

/// A switch in `iris.toml`.
#[derive(Clone, Copy, PartialEq)]
pub struct Feature {
    pub name: &'static str,
    pub key: &'static str,
}

pub const FEATURES: [Feature; 9] = [
    Feature { name: "prompts", key: "guards.prompts" },
    Feature { name: "tool-output", key: "guards.tool_output" },
    Feature { name: "untrusted", key: "guards.untrusted" },
    Feature { name: "arguments", key: "guards.arguments" },
    Feature { name: "emails", key: "guards.emails" },
    Feature { name: "tool-log", key: "log.tool_calls" },
    Feature { name: "model-audit", key: "audit.model" },
    Feature { name: "hard-gate", key: "audit.wait" },
    Feature { name: "send-back", key: "audit.send_back" },
];

#[derive(Args, Default)]
pub struct Doctor {
    /// Repair what is safe to repair
    #[arg(long)]
    pub fix: bool,
    /// Also prove it through the real host, with a scripted model
    #[arg(long)]
    pub live: bool,
    /// Let warnings fail too
    #[arg(long)]
    pub strict: bool,
    /// Show the checks that pass, one a line
    #[arg(short, long)]
    pub verbose: bool,
    /// Explain a finding's id; "all" prints the troubleshooting page
    #[arg(long, value_name = "ID", conflicts_with_all = ["fix", "live"])]
    pub explain: Option<String>,
}

#[derive(Args)]
pub struct Check {
    /// The command, best given as one quoted argument after --
    #[arg(required_unless_present = "file", trailing_var_arg = true)]
    pub command: Vec<String>,
    /// Judge a file of commands: one a line, or JSON Lines with a "command" key; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    pub file: Option<PathBuf>,
    /// The directory that the command would run in [default: this one]
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
}

#[derive(Args)]
pub struct Allow {
    /// The id of a block in the log, or "last"
    pub id: Option<String>,
    /// Allow it once, within an hour (the default)
    #[arg(long, requires = "id")]
    pub once: bool,
    /// Allow it for this long, such as 30m
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration, requires = "id", conflicts_with = "once")]
    pub period: Option<Duration>,
    /// List the exceptions and the latest blocks
    #[arg(long, conflicts_with = "id")]
    pub list: bool,
    /// Take an exception back; "all" takes back every one
    #[arg(long, value_name = "ID", conflicts_with_all = ["id", "list"])]
    pub revoke: Option<String>,
}

#[derive(Args)]
pub struct Log {
    /// Only what the gate blocked, or in observe mode would have
    #[arg(long)]
    pub blocked: bool,
    /// Only this kind of entry
    #[arg(long, value_parser = ["gate", "tool", "goal", "audit", "guard"])]
    pub event: Option<String>,
    /// Only this rule
    #[arg(long)]
    pub rule: Option<String>,
    /// Only this tool
    #[arg(long)]
    pub tool: Option<String>,
    /// Only this session or subagent
    #[arg(long)]
    pub session: Option<String>,
    /// Only entries this recent, such as 2h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub since: Option<Duration>,
    /// How many of the latest entries; 0 for all
    #[arg(short = 'n', long, default_value_t = 30)]
    pub limit: usize,
    /// Keep printing new entries; with --json, as JSON Lines
    #[arg(short, long)]
    pub follow: bool,
    /// Count the entries instead of listing them
    #[arg(long, conflicts_with = "follow")]
    pub summary: bool,
}

#[derive(Args)]
pub struct Audit {
    /// Ask the model auditor too, whatever the cooldown
    #[arg(long)]
    pub model: bool,
    /// How far back to look in the log
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "24h")]
    pub since: Duration,
    /// Exit 1 if anything is found
    #[arg(long)]
    pub strict: bool,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(all.iter().map(|value| name(*value)));
    names.try_map(move |given| all.iter().copied().find(|value| name(*value) == given).ok_or("unknown value"))
}
