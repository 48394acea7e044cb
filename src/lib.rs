//! Installs security hooks into AI agents and proves that they work.
//!
//! The stable interface is the `iris-setup` command. Modules are listed by floor, and imports run
//! downwards only.

#![forbid(unsafe_code)]

mod cli;

mod doctor;
mod hook;
mod install;

mod audit;
mod gate;
mod host;
mod journal;
mod markup;
mod masks;
mod undo;

mod assets;
mod catalogue;
mod chat_request;
mod edit;
mod error;
mod fence;
mod finding;
mod i18n;
mod model;
mod policy;
mod receipt;
mod sensitive;
mod severity;
mod shell;
mod site;
mod store;
mod sys;
mod text;

use std::path::Path;
use std::process::ExitCode;

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    let env = sys::env::Environment::of_process();
    ExitCode::from(match &arguments[..] {
        // A hook runs before every tool call, so it does not wait for the argument parser.
        [program, command, rest @ ..] if command == "hook" => hook::run(
            &env,
            Path::new(program),
            &rest
                .iter()
                .map(|word| word.to_string_lossy().into_owned())
                .collect::<Vec<_>>(),
        ),
        _ => cli::run(&env, arguments),
    })
}

/// Whether the built-in policy blocks a shell command.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn fuzz_gate(command: &str) -> bool {
    let mut surroundings = gate::Surroundings::new(
        "/home/user",
        host::registry::HOSTS.map(|host| (host.spec.layout, None)),
    );
    surroundings.cwd = "/home/user/project".to_owned();
    let _ = surroundings
        .detector
        .clone()
        .with_personal_data(true)
        .mask(command);
    gate::judge(
        &[gate::Act::shell(command)],
        &surroundings,
        &Default::default(),
    )
    .is_some()
}
