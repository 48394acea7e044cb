//! `docs/reference/commands.md`, from the same declarations as `--help`.

use clap::{Arg, Command, CommandFactory};

use crate::cli::args::Cli;
use crate::cli::features::FEATURES;
use crate::cli::usage;

fn row(option: &Arg) -> String {
    let takes_value = option.get_action().takes_values();
    let value = if takes_value {
        option.get_value_names().and_then(<[_]>::first)
    } else {
        None
    };
    let mut names = Vec::from_iter(option.get_short().map(|short| format!("-{short}")));
    names.extend(option.get_long().map(|long| format!("--{long}")));
    let mut name = names.join(", ");
    if let Some(value) = value {
        let is_optional = option
            .get_num_args()
            .is_some_and(|range| range.min_values() == 0);
        name += &if is_optional {
            format!(" [{value}]")
        } else {
            format!(" {value}")
        };
    }
    let mut meaning = option
        .get_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    if value.is_some() {
        let choices: Vec<_> = option
            .get_possible_values()
            .iter()
            .map(|choice| format!("`{}`", choice.get_name()))
            .collect();
        if !choices.is_empty() {
            meaning += &format!(". One of {}", choices.join(", "));
        }
        for default in option.get_default_values() {
            meaning += &format!(" [default: {}]", default.display());
        }
    }
    format!("| `{}` | {} |\n", name.trim(), meaning.replace('*', "\\*"))
}

fn table<'a>(options: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = options.map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Option | Meaning |\n|---|---|\n{rows}")
    }
}

fn section(command: &Command) -> String {
    let (common, own): (Vec<_>, Vec<_>) = command
        .get_arguments()
        .partition(|option| option.get_help_heading().is_some());
    let about = command.get_long_about().or(command.get_about()).unwrap();
    let mut text = format!(
        "\n## {}\n\n{}.\n",
        command.get_name(),
        about.to_string().trim_end_matches('.')
    );
    text += &table(own.into_iter());
    let names: Vec<_> = common
        .iter()
        .filter_map(|option| Some(format!("`--{}`", option.get_long()?)))
        .collect();
    if !names.is_empty() {
        text += &format!("\nCommon options: {}.\n", names.join(", "));
    }
    text
}

#[test]
fn the_reference_is_what_the_declarations_say() {
    let root = Cli::command();
    let mut page = format!(
        "{}\n\n{}\n",
        root.get_about().unwrap(),
        root.get_after_help().unwrap()
    );
    page += &format!("\n## Common options\n{}", table(root.get_arguments()));
    page.extend(usage::offered().get_subcommands().map(section));

    page += "\n## Features\n\n";
    page += "What `--enable` and `--disable` set in [`iris.toml`](keys.md).\n\n";
    page += "| Feature | Key |\n|---|---|\n";
    page.extend(
        FEATURES
            .iter()
            .map(|feature| format!("| `{}` | `{}` |\n", feature.name, feature.key)),
    );

    super::publish("commands", "Commands", &page);
}

/// The gate has a list of its own, by which it tells an option's value from the command.
#[test]
fn the_gate_knows_every_option_that_takes_a_value() {
    let bench = crate::gate::tests::Bench::new("");
    let root = Cli::command();
    let valued: Vec<_> = root
        .get_arguments()
        .filter(|option| option.get_action().takes_values())
        .collect();
    assert!(!valued.is_empty());
    for option in valued {
        let command = format!(
            "iris-setup --{} value uninstall",
            option.get_long().unwrap()
        );
        assert_eq!(
            bench.rule(&command),
            Some(crate::policy::RuleId::Tamper),
            "{command}"
        );
    }
}
