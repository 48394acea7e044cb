//! Arguments, the wizard, rendering and exit codes.

mod args;
mod change;
mod commands;
mod conclusion;
mod features;
mod findings;
mod output;
mod pick;
mod prompt;
#[cfg(test)]
mod reference;
mod summary;
mod targets;
mod usage;
mod wizard;

use std::ffi::OsString;

use clap::FromArgMatches;

use crate::error::{Error, ErrorKind};
use crate::i18n::{self, notice};
use crate::sys::env::Environment;
use args::{Cli, CliCommand};
use output::Output;

pub fn run(env: &Environment, arguments: Vec<OsString>) -> u8 {
    i18n::select(env.language());
    crate::sys::process::survive_file_size_limit();
    let matches = match usage::parser().try_get_matches_from(&arguments) {
        Ok(matches) => matches,
        Err(mistake) if mistake.use_stderr() && arguments.contains(&"--json".into()) => {
            return report_usage_as_json(env, &mistake);
        }
        Err(mistake) => mistake.exit(),
    };
    let Cli {
        command,
        mut common,
    } = Cli::from_arg_matches(&matches).unwrap_or_else(|mistake| mistake.exit());
    common.env = env.clone();
    if let Some(lang) = common
        .lang
        .or_else(|| targets::configured_language(&common))
    {
        i18n::select(lang);
    }
    let mut output = Output::new(env, common.json);
    usage::ignored(&matches)
        .iter()
        .for_each(|warning| output.warn(warning));
    let outcome = match &command {
        None if prompt::is_possible(&common) => wizard::run(&common, &mut output),
        None => {
            eprint!("{}", usage::parser().render_help());
            return 2;
        }
        Some(CliCommand::Install(options)) => commands::install::run(&common, options, &mut output),
        Some(CliCommand::Doctor(options)) => commands::doctor::run(&common, options, &mut output),
        Some(CliCommand::Uninstall { purge }) => {
            commands::uninstall::run(&common, *purge, &mut output)
        }
        Some(CliCommand::Check(options)) => commands::check::run(&common, options, &mut output),
        Some(CliCommand::Allow(options)) => commands::allow::run(&common, options, &mut output),
        Some(CliCommand::Log(options)) => commands::log::run(&common, options, &mut output),
        Some(CliCommand::Audit(options)) => commands::audit::run(&common, options, &mut output),
        Some(CliCommand::Reports { id, dismiss }) => {
            commands::reports::run(&common, id.as_deref(), *dismiss, &mut output)
        }
        Some(CliCommand::Restore { id }) => {
            commands::restore::run(&common, id.as_deref(), &mut output)
        }
        Some(CliCommand::Export(options)) => commands::export::run(&common, options, &mut output),
        Some(CliCommand::Completions { shell }) => return commands::completions::print(*shell),
        Some(CliCommand::Man) => return commands::manual::page(),
    };
    if let Err(error) = &outcome {
        output.error(error);
    }
    output.finish();
    match outcome {
        Ok(true) => 0,
        Err(error) if error.kind == ErrorKind::Usage => 2,
        _ => 1,
    }
}

fn report_usage_as_json(env: &Environment, mistake: &clap::Error) -> u8 {
    let mut output = Output::new(env, true);
    let text = mistake.to_string();
    output.error(&Error::usage(notice!(
        "verbatim",
        text = text.trim_start_matches("error: ").trim_end()
    )));
    output.finish();
    2
}
