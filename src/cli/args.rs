//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::features::{FEATURES, Feature};
use crate::host::{Adapter, ExportOptions, HostOptions, SetupOptions, registry};
use crate::i18n::Lang;
use crate::journal::Topic;
use crate::site::Workspace;
use crate::sys::clock::parse_duration;
use crate::sys::env::Environment;

/// Installs security hooks into AI agents and proves that they work. With no command, on a
/// terminal: the wizard.
#[derive(Parser)]
#[command(name = "iris-setup", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 done or healthy, 1 a check failed or a change was refused, 2 usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    #[arg(skip)]
    pub env: Environment,
    #[arg(long, value_parser = one_of(registry::HOSTS.into(), |host| host.spec.id))]
    #[arg(help = format!(
        "The agent [default: {} for install, otherwise whatever is present]",
        registry::default().spec.id
    ))]
    pub host: Option<&'static Adapter>,
    #[command(flatten)]
    pub of_hosts: HostOptions,
    /// Never prompt
    #[arg(short, long)]
    pub yes: bool,
    /// Record consent for our hooks alone; --yes does not imply it
    #[arg(long)]
    pub accept_hooks: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON document; all else goes to stderr
    #[arg(long)]
    pub json: bool,
    /// Use this iris.toml: install replays it, check judges by it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The language [default: from iris.toml, then the locale]
    #[arg(long)]
    pub lang: Option<Lang>,
}

impl Common {
    /// Whether a workspace is among the profiles that are named, if any are.
    pub fn covers(&self, workspace: &Workspace) -> bool {
        self.of_hosts.profiles.is_empty() || self.of_hosts.profiles.contains(&workspace.0)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Install or upgrade the hooks, then run the doctor
    Install(InstallOptions),
    /// Check that the hooks really protect, and say what to do if not
    Doctor(DoctorOptions),
    /// Remove what is ours and nothing else
    Uninstall {
        /// With the last profile, also remove reports, the log and backups
        #[arg(long)]
        purge: bool,
    },
    /// Show the gate's verdict on a command, without running it
    Check(CheckOptions),
    /// Let a blocked call through once or for a time; with no id, list the exceptions
    Allow(AllowOptions),
    /// Show the log of decisions, tool calls and audits
    Log(LogOptions),
    /// Run the built-in audit now
    Audit(AuditOptions),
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
    Export(ExportOptions),
    /// Print a completion script
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(hide = true)]
    Man,
}

#[derive(Args, Default)]
pub struct InstallOptions {
    /// Change nothing, and exit 1 if anything would change
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub of_hosts: SetupOptions,
    /// The least time between two model audits, such as 30m [default: 1h]
    #[arg(long, value_name = "DURATION", value_parser = duration_as_written)]
    pub cooldown: Option<String>,
    /// Switch features on
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', value_parser = feature())]
    pub enable: Vec<&'static Feature>,
    /// Switch features off
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', value_parser = feature())]
    pub disable: Vec<&'static Feature>,
}

#[derive(Args, Default)]
pub struct DoctorOptions {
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
pub struct CheckOptions {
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
pub struct AllowOptions {
    /// The id of a block in the log, or "last"
    pub id: Option<String>,
    /// Allow it once, within an hour (the default)
    #[arg(long, requires = "id")]
    pub once: bool,
    /// Allow it for this long, such as 30m
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration)]
    #[arg(requires = "id", conflicts_with = "once")]
    pub period: Option<Duration>,
    /// List the exceptions and the latest blocks
    #[arg(long, conflicts_with = "id")]
    pub list: bool,
    /// Take an exception back; "all" takes back every one
    #[arg(long, value_name = "ID", conflicts_with_all = ["id", "list"])]
    pub revoke: Option<String>,
}

#[derive(Args)]
pub struct LogOptions {
    /// Only what the gate blocked, or in observe mode would have
    #[arg(long)]
    pub blocked: bool,
    /// Only this kind of entry
    #[arg(long)]
    pub event: Option<Topic>,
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
pub struct AuditOptions {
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

fn duration_as_written(text: &str) -> Result<String, String> {
    parse_duration(text).map(|_| text.to_owned())
}

fn feature() -> impl TypedValueParser<Value = &'static Feature> {
    one_of(FEATURES.iter().collect(), |feature| feature.name)
}

fn one_of<T: Sync>(
    all: Vec<&'static T>,
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = &'static T> {
    let names = PossibleValuesParser::new(all.iter().map(|value| name(value)));
    names.try_map(move |given| {
        all.iter()
            .copied()
            .find(|value| name(value) == given)
            .ok_or("unknown value")
    })
}
