//! `--help` in Korean: the declared commands, with the texts of `locales/ko/help.ftl`.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Command};

use super::output::Output;
use super::usage;
use crate::i18n;

/// The message whose attributes are the common options.
const ROOT: &str = "iris-setup";

/// The words that clap has no setting for, each with its attribute of `labels`.
const LABELS: [(&str, &str); 8] = [
    ("Usage:", "usage"),
    ("Commands:", "commands"),
    ("Arguments:", "arguments"),
    ("Options:", "options"),
    ("Common options:", "common-options"),
    ("default:", "default"),
    ("possible values:", "values"),
    ("Possible values:", "values"),
];

/// The help that the arguments ask for, or else the program's own.
pub fn page(arguments: &[OsString]) -> String {
    let mut root = translated(&|message, attribute| i18n::korean_help(message, attribute, &[]));
    let page = match root.try_get_matches_from_mut(arguments) {
        Err(request) => request.to_string(),
        Ok(_) => root.render_help().to_string(),
    };
    with_korean_labels(&page)
}

pub fn with_korean_labels(text: &str) -> String {
    let mut text = text.to_owned();
    for (english, attribute) in LABELS {
        if let Some(korean) = i18n::korean_help("labels", Some(attribute), &[]) {
            text = text.replace(english, &korean);
        }
    }
    text
}

/// Folds each description under itself. clap would take a Hangul syllable for one column, not two.
pub fn show(output: &Output, page: &str) {
    for line in page.lines() {
        if line.ends_with(':') && !line.starts_with(' ') {
            output.heading(line);
        } else {
            let description = line.rfind("  ").map_or(0, |gap| gap + 2);
            let (lead, description) = line.split_at(description);
            output.paragraph(lead, description);
        }
    }
}

/// Gives the text of a message, or of one of its attributes. Without one, the English stays.
type Texts<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<String>;

fn translated(texts: Texts) -> Command {
    let mut root = usage::parser().term_width(0);
    // This adds `help`, `--help` and `--version`.
    root.build();
    translate_command(root, texts)
}

fn translate_command(mut command: Command, texts: Texts) -> Command {
    let name = command.get_name().to_owned();
    if let Some(about) = texts(&name, None) {
        if command.get_long_about().is_some()
            && let Some(details) = texts(&name, Some("details"))
        {
            command = command.long_about(format!("{about}\n\n{details}"));
        }
        command = command.about(about);
    }
    if command.get_after_help().is_some()
        && let Some(ending) = texts(&name, Some("after-help"))
    {
        command = command.after_help(ending);
    }
    command = command.mut_subcommands(|inner| translate_command(inner, texts));
    command.mut_args(|argument| {
        let is_common = argument.is_global_set() || argument.get_id() == "help";
        translate_argument(argument, if is_common { ROOT } else { &name }, texts)
    })
}

fn translate_argument(mut argument: Arg, message: &str, texts: Texts) -> Arg {
    let name = argument
        .get_long()
        .unwrap_or(argument.get_id().as_str())
        .to_owned();
    let values = argument.get_possible_values();
    if values.iter().any(|value| value.get_help().is_some()) {
        let translate = |value: PossibleValue| {
            let attribute = format!("{name}-{}", value.get_name());
            let help = value.get_help();
            match help.and_then(|_| texts(message, Some(&attribute))) {
                Some(help) => value.help(help),
                None => value,
            }
        };
        let values = PossibleValuesParser::new(values.into_iter().map(translate));
        argument = argument.value_parser(values);
    }
    match texts(message, Some(&name)) {
        Some(help) => argument.help(help).long_help(None),
        None => argument,
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;

    use fluent_syntax::ast::Entry;

    use super::*;

    fn written_ids() -> BTreeSet<String> {
        let mut ids = BTreeSet::new();
        for entry in fluent_syntax::parser::parse(i18n::KOREAN_HELP)
            .unwrap()
            .body
        {
            if let Entry::Message(message) = entry {
                let id = message.id.name;
                ids.extend(message.value.map(|_| id.to_owned()));
                let attributes = message.attributes.iter();
                ids.extend(attributes.map(|attribute| format!("{id}.{}", attribute.id.name)));
            }
        }
        ids
    }

    #[test]
    fn every_command_and_option_has_a_text_and_every_text_has_one_of_them() {
        let wanted = RefCell::new(BTreeSet::new());
        translated(&|message, attribute| {
            let suffix = attribute.map_or(String::new(), |name| format!(".{name}"));
            wanted.borrow_mut().insert(format!("{message}{suffix}"));
            Some(String::new())
        });
        let mut wanted = wanted.into_inner();
        wanted.extend(LABELS.map(|(_, attribute)| format!("labels.{attribute}")));
        let mut written = written_ids();
        written.retain(|id| !id.starts_with("mistakes."));

        let missing: Vec<_> = wanted.difference(&written).collect();
        assert!(missing.is_empty(), "add to help.ftl: {missing:?}");
        let spare: Vec<_> = written.difference(&wanted).collect();
        assert!(spare.is_empty(), "remove from help.ftl: {spare:?}");
    }
}
