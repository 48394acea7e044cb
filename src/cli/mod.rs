//! Arguments, the wizard, rendering and exit codes.

mod args;
mod cases;
mod change;
mod chosen_hosts;
mod commands;
mod conclusion;
mod features;
mod findings;
mod help;
mod mistakes;
mod output;
mod pick;
mod preview;
mod prompt;
#[cfg(test)]
mod reference;
mod targets;
mod timeline;
mod unprotected;
mod usage;
mod wizard;

use std::ffi::OsString;
use std::io;

use clap::{FromArgMatches, Parser};

use crate::error::{Error, ErrorKind};
use crate::i18n::{self, Lang, notice};
use crate::sys::env::Environment;
use args::{Cli, CliCommand, Common};
use output::Output;

pub fn run(env: &Environment, arguments: Vec<OsString>) -> u8 {
    i18n::select(env.language());
    crate::sys::process::survive_file_size_limit();
    let matches = match usage::parser().try_get_matches_from(&arguments) {
        Ok(matches) => matches,
        Err(mistake) => {
            select_language(&common_options_among(env, &arguments));
            // Parsed again, since our value parsers word their errors in the selected language.
            let again = usage::parser().try_get_matches_from(&arguments).err();
            return explain(env, &arguments, &again.unwrap_or(mistake));
        }
    };
    let Cli {
        command,
        mut common,
    } = Cli::from_arg_matches(&matches).unwrap_or_else(|mistake| mistake.exit());
    common.env = env.clone();
    select_language(&common);
    let mut output = Output::new(env, common.json);
    for warning in usage::ignored(&matches) {
        output.warn(&warning);
    }
    let outcome = match &command {
        None if prompt::is_possible(&common) => wizard::run(&common, &mut output),
        None if i18n::current() == Lang::Ko => {
            output.aside(help::page(&arguments).trim_end());
            return 2;
        }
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
        Some(CliCommand::Undo(options)) => commands::undo::run(&common, options, &mut output),
        Some(CliCommand::Log(options)) => commands::log::run(&common, options, &mut output),
        Some(CliCommand::Audit(options)) => commands::audit::run(&common, options, &mut output),
        Some(CliCommand::Reports { id, dismiss }) => {
            commands::reports::run(&common, id.as_deref(), *dismiss, &mut output)
        }
        Some(CliCommand::Restore { id }) => {
            commands::restore::run(&common, id.as_deref(), &mut output)
        }
        Some(CliCommand::Export(options)) => commands::export::run(&common, options, &mut output),
        Some(CliCommand::Completions { shell }) => {
            return print_only(env, commands::completions::print(*shell));
        }
        Some(CliCommand::Man) => {
            return print_only(env, commands::manual::write_page(&mut io::stdout()));
        }
    };
    if let Err(error) = &outcome {
        output.error(error);
    }
    let is_written = output.finish();
    match outcome {
        // From `check`, 1 would say that the command is stopped.
        _ if !is_written && matches!(command, Some(CliCommand::Check(_))) => 2,
        Ok(true) if is_written => 0,
        Err(error) if error.kind == ErrorKind::Usage => 2,
        _ => 1,
    }
}

/// The exit code of a command whose whole work was this write to stdout.
fn print_only(env: &Environment, written: io::Result<()>) -> u8 {
    let output = Output::new(env, false);
    output.note_write(written);
    u8::from(!output.finish())
}

fn select_language(common: &Common) {
    if let Some(lang) = common.lang.or_else(|| targets::configured_language(common)) {
        i18n::select(lang);
    }
}

/// What can be read of a line that does not parse. clap stops at `--help` or at the first mistake,
/// and `--lang` may come after that.
fn common_options_among(env: &Environment, arguments: &[OsString]) -> Common {
    let mut common = Common::default();
    let mut readable = vec![OsString::from("iris-setup")];
    let words = arguments.iter().take_while(|word| *word != "--");
    for (index, word) in words.enumerate() {
        if !word.as_encoded_bytes().starts_with(b"--") {
            continue;
        }
        // The option alone, or else with the next word as its value.
        for option in [index..index + 1, index..index + 2] {
            let line = [&readable, arguments.get(option).unwrap_or_default()].concat();
            if let Ok(cli) = Cli::try_parse_from(&line) {
                common = cli.common;
                readable = line;
                break;
            }
        }
    }
    common.env = env.clone();
    common
}

/// Answers a line that runs no command: with help, the version or what is wrong with it.
fn explain(env: &Environment, arguments: &[OsString], mistake: &clap::Error) -> u8 {
    let is_korean = i18n::current() == Lang::Ko;
    if is_korean && mistake.kind() == clap::error::ErrorKind::DisplayHelp {
        let output = Output::new(env, false);
        help::show(&output, &help::page(arguments));
        return u8::from(!output.finish());
    }
    if !mistake.use_stderr() {
        return print_only(env, mistake.print());
    }
    let json = arguments.contains(&"--json".into());
    let text = match is_korean.then(|| mistakes::in_korean(mistake)).flatten() {
        Some(korean) => korean,
        None if json => mistake.to_string(),
        None => mistake.exit(),
    };
    let mut output = Output::new(env, json);
    let text = text.trim_start_matches("error: ").trim_end();
    output.error(&Error::usage(notice!("verbatim", text)));
    output.finish();
    2
}
