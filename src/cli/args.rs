//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use jiff::Timestamp;

use super::features::{FEATURES, Feature};
use crate::host::{Adapter, ExportOptions, HostOptions, SetupOptions, registry};
use crate::i18n::Lang;
use crate::journal::Topic;
use crate::policy::ALL_HOSTS;
use crate::site::Workspace;
use crate::sys::clock::{parse_duration, parse_end, parse_start};
use crate::sys::env::Environment;

const AFTER_HELP: &str = "\
Exit codes: 0 done or healthy, warnings allowed; 1 a check failed, a command would be stopped or a \
change was refused; 2 usage, as for a command that writes, run without a terminal and --yes.

Durations read 90s, 10m, 1h30m, 2d, or a number of seconds. NO_COLOR turns colour off.";

/// Installs security hooks into AI agents and proves that they work. With no command, on a
/// terminal: the wizard.
#[derive(Parser)]
#[command(name = "iris-setup", version, max_term_width = 100)]
#[command(after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    #[arg(skip)]
    pub env: Environment,
    /// An agent, or all that are present; repeatable [default: whatever is installed; all for a first install]
    #[arg(long = "host", id = "host", value_name = "HOST", value_delimiter = ',', value_parser = hosts())]
    pub hosts: Vec<Hosts>,
    #[command(flatten)]
    pub of_hosts: HostOptions,
    /// Never prompt
    #[arg(short, long)]
    pub yes: bool,
    /// Record consent for our hooks alone; --yes does not imply it
    #[arg(long)]
    pub accept_hooks: bool,
    /// Show what would change, without the lines that stay, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON document; all else goes to stderr
    #[arg(long)]
    pub json: bool,
    /// Use this iris.toml: install and export replay it, check judges by it, doctor fails on drift from it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The language; install stores it [default: from iris.toml, then the locale]
    #[arg(long)]
    pub lang: Option<Lang>,
}

#[derive(Clone, Copy)]
pub enum Hosts {
    /// Every one that is present.
    All,
    One(&'static Adapter),
    /// Those of [`Common::named_hosts`].
    Several,
}

impl Hosts {
    pub fn names() -> Vec<&'static str> {
        let ids = registry::HOSTS.iter().map(|host| host.spec.id);
        ids.chain([ALL_HOSTS]).collect()
    }

    pub fn called(name: &str) -> Option<Hosts> {
        match name {
            ALL_HOSTS => Some(Hosts::All),
            id => registry::find(id).map(Hosts::One),
        }
    }
}

fn hosts() -> impl TypedValueParser<Value = Hosts> {
    PossibleValuesParser::new(Hosts::names())
        .try_map(|name| Hosts::called(&name).ok_or("unknown value"))
}

impl Common {
    /// In the registry's order, each once.
    pub fn named_hosts(&self) -> Vec<&'static Adapter> {
        let is_named = |adapter: &&Adapter| {
            let is_it = |it: &Hosts| matches!(it, Hosts::One(it) if it.spec.id == adapter.spec.id);
            self.hosts.iter().any(is_it)
        };
        registry::HOSTS.into_iter().filter(is_named).collect()
    }

    /// What all the `--host` options come to.
    pub fn host(&self) -> Option<Hosts> {
        match self.named_hosts()[..] {
            _ if self.hosts.iter().any(|it| matches!(it, Hosts::All)) => Some(Hosts::All),
            [] => None,
            [only] => Some(Hosts::One(only)),
            _ => Some(Hosts::Several),
        }
    }

    pub fn is_for_several_hosts(&self) -> bool {
        matches!(self.host(), Some(Hosts::All | Hosts::Several))
    }

    /// Whether a workspace is among the profiles that are named, if any are.
    pub fn covers(&self, workspace: &Workspace) -> bool {
        self.of_hosts.profiles.is_empty() || self.of_hosts.profiles.contains(&workspace.0)
    }
}

#[derive(Subcommand)]
pub enum CliCommand {
    /// Install or upgrade the hooks, then run the doctor
    ///
    /// A first run with nothing named protects every agent and profile that is present. A second
    /// changes nothing. Options are stored in `iris.toml`, and a plain `install` is then for
    /// the hosts, profiles and scopes that were chosen before. To upgrade, run the new binary's
    /// `install`: the gate is in place throughout, and consent and your policy are kept.
    Install(InstallOptions),
    /// Check that the hooks really protect, and say what to do if not
    ///
    /// It reads the setup and fires probes through the registered gate, as the host would. Of a
    /// gate made by hand it shows which probes it judges wrongly. It runs no hook that lacks
    /// consent, and no audit or inject script that is not ours.
    Doctor(DoctorOptions),
    /// Remove what is ours and nothing else
    ///
    /// A config that nobody else has changed comes back byte for byte. Files that profiles share,
    /// `iris.toml` among them, go with the last profile and into a backup. Reports, the log,
    /// backups and undo's copies stay unless you add `--purge`. What hosts share goes with the last host.
    Uninstall {
        /// With the last profile, also remove reports, the log, backups and undo's copies
        #[arg(long)]
        purge: bool,
    },
    /// Show the gate's verdict on a command, without running it
    ///
    /// It exits 0 for a pass, 1 for a block or a question, and 2 if it cannot judge. Quote the
    /// command as one argument, so that your own shell leaves it alone. With several hosts
    /// installed it uses the default one's policy, unless `--host` says otherwise. If rows of
    /// `--file` have "expect", it exits 0 when every row is as expected.
    Check(CheckOptions),
    /// Let a blocked call through once or for a time; with no id, list the exceptions
    ///
    /// An exception covers the effect that was blocked, in any spelling, and the rest of the call
    /// is still judged. Where the effect is not fully known, it covers that exact call. The block's
    /// reason and `log --blocked` show its id. The gate blocks an agent that runs `allow`, and
    /// `allow` itself refuses to run inside one.
    Allow(AllowOptions),
    /// List what calls have deleted or replaced, or bring it back
    ///
    /// It shows what would change first. It deletes nothing and saves what it replaces, so an undo
    /// can be undone. It exits 1 if a file could not be brought back.
    Undo(UndoOptions),
    /// Show the log of decisions, tool calls and audits
    ///
    /// Secrets are masked. It fails if the log cannot be read, or hooks cannot write it.
    Log(LogOptions),
    /// Run the built-in audit now
    ///
    /// It covers every profile and project unless you name some, and lists all that it finds, worst
    /// first, reported before or not.
    Audit(AuditOptions),
    /// List the audit reports, or show one
    ///
    /// They are listed whether or not a conversation has had them, the daily audit's too.
    Reports {
        /// A report's id, the start of one, or "last"
        id: Option<String>,
        /// Do not hand these reports to any conversation; they stay listed
        #[arg(long)]
        dismiss: bool,
    },
    /// List the backups, or put one back
    ///
    /// The latest 20 are kept. The backups that one run made on several hosts have one id, and come
    /// back together. It shows what would change first. Files that an install created stay;
    /// to undo an install, use `uninstall`.
    Restore {
        /// A backup's id, the start of one, or "last"
        id: Option<String>,
    },
    Export(ExportOptions),
    /// Print a completion script
    Completions {
        /// The shell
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
    /// End with a proof through the real host, as doctor --live does
    #[arg(long)]
    pub live: bool,
    #[command(flatten)]
    pub of_hosts: SetupOptions,
    /// The wizard's `--live`, which leaves out a host whose program is not there.
    #[arg(skip)]
    pub proves_what_it_can: bool,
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
    /// Repair what is safe to repair; consent still needs --accept-hooks or a yes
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
    /// Judge a file: one command a line, or JSON Lines with "command", "write" or "tool"; - is stdin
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
    /// Allow it for good, with an entry in iris.toml
    #[arg(long, requires = "id", conflicts_with_all = ["once", "period"])]
    pub always: bool,
    /// List the exceptions and the latest blocks
    #[arg(long, conflicts_with = "id")]
    pub list: bool,
    /// Take an exception back; "all" takes back every one
    #[arg(long, value_name = "ID", conflicts_with_all = ["id", "list"])]
    pub revoke: Option<String>,
}

#[derive(Args)]
pub struct UndoOptions {
    /// An id from the list, the start of one, or "last"
    pub id: Option<String>,
    /// Only these files or directories
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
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
    /// Only this conversation or subagent
    #[arg(long)]
    pub session: Option<String>,
    /// Only what was done in this directory or below it
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Only from then on: a date, a weekday, "yesterday", or a duration such as 2h
    #[arg(long, value_name = "WHEN", value_parser = parse_start)]
    pub since: Option<Timestamp>,
    /// Only until then; a day counts whole
    #[arg(long, value_name = "WHEN", value_parser = parse_end, conflicts_with = "follow")]
    pub until: Option<Timestamp>,
    /// How many of the latest entries; 0 for all [default: 30, and all of a timeline]
    #[arg(short = 'n', long)]
    pub limit: Option<usize>,
    /// For each conversation, what was sent, deleted and installed, and what you decided
    #[arg(long, conflicts_with_all = ["follow", "summary"])]
    pub timeline: bool,
    /// Also the calls of doctor --live, which --json always has
    #[arg(long)]
    pub probes: bool,
    /// Keep printing new entries; with --json, as JSON Lines
    #[arg(short, long)]
    pub follow: bool,
    /// A digest for each profile or project: of the last week, or of --since
    #[arg(long, conflicts_with = "follow")]
    pub summary: bool,
}

#[derive(Args)]
pub struct AuditOptions {
    /// Ask the model auditor too, about the protected profiles or this project, whatever the cooldown
    #[arg(long)]
    pub model: bool,
    /// How far back to look in the log
    #[arg(long, value_name = "DURATION", value_parser = parse_duration, default_value = "24h")]
    pub since: Duration,
    /// Only this project, on a host that has projects
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Exit 1 if anything is found
    #[arg(long)]
    pub strict: bool,
}

fn duration_as_written(text: &str) -> Result<String, String> {
    parse_duration(text).map(|_| text.to_owned())
}

fn feature() -> impl TypedValueParser<Value = &'static Feature> {
    let called = |name: String| FEATURES.iter().find(|feature| feature.name == name);
    PossibleValuesParser::new(FEATURES.iter().map(|feature| feature.name))
        .try_map(move |name| called(name).ok_or("unknown value"))
}
