//! Completion scripts, made from the arguments' own declarations.

use std::io::{self, Write};

use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use crate::cli::usage;

pub fn print(shell: Shell) -> io::Result<()> {
    let mut cli = usage::offered()
        .mut_args(with_path_hint)
        .mut_subcommands(|command| command.mut_args(with_path_hint));
    let mut generated = Vec::new();
    clap_complete::generate(shell, &mut cli, "iris-setup", &mut generated);
    let generated = String::from_utf8_lossy(&generated);
    let script = match shell {
        Shell::Bash => mended_for_bash(&generated),
        Shell::Fish => mended_for_fish(&generated, &cli),
        _ => generated.into_owned(),
    };
    io::stdout().write_all(script.as_bytes())
}

/// Without the hint, Bash offers each word of a name with spaces apart.
fn with_path_hint(option: Arg) -> Arg {
    let value = option.get_value_names().and_then(<[_]>::first);
    match value.map(|name| name.as_str()) {
        Some("FILE") => option.value_hint(ValueHint::FilePath),
        Some("DIR") => option.value_hint(ValueHint::DirPath),
        _ => option,
    }
}

/// clap_complete spells the hyphen in our name one way where it notes the subcommand, and another
/// where it looks that up.
fn mended_for_bash(script: &str) -> String {
    script.replace("iris__subcmd__setup", "iris__setup")
}

/// clap_complete gives up on an option before the subcommand that still lacks its value, and
/// leaves out the choices for an operand.
fn mended_for_fish(script: &str, cli: &Command) -> String {
    let parse = "argparse -s (__fish_iris_setup_global_optspecs) -- $cmd";
    let with_a_value = format!("{parse} 2>/dev/null\n    or {parse} value");
    let mut script = script.replace(parse, &with_a_value);
    for command in cli.get_subcommands() {
        for choice in command.get_positionals().flat_map(Arg::get_possible_values) {
            script += &format!(
                "complete -c iris-setup -n '__fish_iris_setup_using_subcommand {}' -a {}\n",
                command.get_name(),
                choice.get_name()
            );
        }
    }
    script
}
