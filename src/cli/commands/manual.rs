//! The manual page, made from the arguments' own declarations and the list of hosts.

use std::io::{self, Write};
use std::path::Path;

use clap::{Arg, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::usage;
use crate::host::registry;
use crate::i18n::t;
use crate::store::Store;

/// A term, and what the page says of it.
type Item = (String, String);

/// Terms, each with the id of its message.
type Table = &'static [(&'static str, &'static str)];

const EXIT_STATUSES: Table = &[
    ("0", "manual-exit-done"),
    ("1", "manual-exit-failed"),
    ("2", "manual-exit-usage"),
];
const VARIABLES: Table = &[
    ("PATH", "manual-variable-path"),
    ("LC_ALL, LC_MESSAGES, LANG", "manual-variable-language"),
    ("NO_COLOR", "manual-variable-colour"),
    ("COLUMNS", "manual-variable-columns"),
    ("TZ", "manual-variable-zone"),
    ("XDG_RUNTIME_DIR", "manual-variable-runtime"),
    ("TMPDIR", "manual-variable-temporary"),
];
const EXAMPLES: Table = &[
    ("doctor --live", "manual-example-prove"),
    (
        "check -- 'git push --force-with-lease'",
        "manual-example-check",
    ),
    ("log --blocked --since 2h", "manual-example-log"),
    ("allow last --for 30m", "manual-example-allow"),
    ("uninstall --dry-run", "manual-example-uninstall"),
];

/// One page, with a part for each command.
pub fn write_page(out: &mut impl Write) -> io::Result<()> {
    let cli = usage::offered();
    let page = Man::new(cli.clone());
    page.render_title(out)?;
    // A hyphen that the formatter adds would pass for part of an option or a path.
    Roff::new().control("nh", []).to_writer(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    write_section(out, "DESCRIPTION", &t!("manual-description"), &[])?;
    write_section(out, "OPTIONS", &t!("manual-options"), &[])?;
    write_options(out, cli.clone())?;
    write_section(out, "COMMANDS", "", &[])?;
    for command in cli.get_subcommands() {
        if !command.is_hide_set() {
            write_command(out, command)?;
        }
    }
    write_section(out, "EXIT STATUS", "", &translated(EXIT_STATUSES))?;
    write_section(out, "ENVIRONMENT", "", &variables())?;
    write_section(out, "FILES", &t!("manual-files"), &files())?;
    write_section(out, "EXAMPLES", "", &examples())
}

fn write_section(
    out: &mut impl Write,
    heading: &str,
    introduction: &str,
    items: &[Item],
) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", [heading]);
    if !introduction.is_empty() {
        roff.text([roman(introduction)]);
    }
    for (term, text) in items {
        roff.control("TP", []);
        roff.text([bold(term)]).text([roman(text)]);
    }
    roff.to_writer(out)
}

/// Its own options in full, and the common ones by name.
fn write_command(out: &mut impl Write, command: &Command) -> io::Result<()> {
    let is_common = |option: &Arg| option.get_help_heading().is_some();
    let about = command.get_long_about().or(command.get_about());
    let about = about.map(ToString::to_string).unwrap_or_default();
    let common: Vec<_> = command
        .get_arguments()
        .filter(|option| is_common(option))
        .filter_map(|option| Some(format!("--{}", option.get_long()?)))
        .collect();

    let mut roff = Roff::new();
    roff.control("SS", [&*format!("iris-setup {}", command.get_name())]);
    for paragraph in about.split("\n\n") {
        let sentences = format!("{}.", paragraph.trim_end_matches('.'));
        roff.text([roman(sentences)]).control("PP", []);
    }
    if !common.is_empty() {
        roff.text([roman(t!("manual-common", options = common.join(", ")))]);
    }
    roff.to_writer(out)?;
    let own = command.clone().mut_args(|option| {
        let is_hidden = option.is_hide_set() || is_common(&option);
        option.hide(is_hidden)
    });
    write_options(out, own)
}

/// Without the headings, which would each start a section of the page.
fn write_options(out: &mut impl Write, command: Command) -> io::Result<()> {
    let mut options = Vec::new();
    Man::new(command).render_options_section(&mut options)?;
    String::from_utf8_lossy(&options)
        .lines()
        .filter(|line| !line.starts_with(".SH "))
        .try_for_each(|line| writeln!(out, "{line}"))
}

fn item(term: impl Into<String>, text: String) -> Item {
    (term.into(), text)
}

fn translated(table: Table) -> Vec<Item> {
    table.iter().map(|(term, id)| item(*term, t!(id))).collect()
}

fn variables() -> Vec<Item> {
    let mut items = Vec::new();
    for spec in registry::HOSTS.map(|host| host.spec) {
        let layout = spec.layout;
        let home = t!("manual-variable-home", host = spec.title);
        items.push(item(layout.home_variable, home));
        let session = t!("manual-variable-session", host = spec.title);
        items.push(item(spec.session_variable, session));
        if !layout.off_variables.is_empty() {
            let off = t!("manual-variable-off", host = spec.title);
            items.push(item(layout.off_variables.join(", "), off));
        }
    }
    items.extend(translated(VARIABLES));
    items
}

fn files() -> Vec<Item> {
    let mut items = Vec::new();
    for spec in registry::HOSTS.map(|host| host.spec) {
        let layout = spec.layout;
        let settings = layout.settings_files.join(", ");
        let directory = t!("manual-file-host", host = spec.title, settings);
        items.push(item(format!("~/{}", layout.directory), directory));
        if !layout.system_directories.is_empty() {
            let system = t!("manual-file-system", host = spec.title);
            items.push(item(layout.system_directories.join(", "), system));
        }
    }
    let store = Store::new("", Path::new("DIR"));
    let ours = [
        (store.policy(), t!("manual-file-policy")),
        (store.binary(), t!("manual-file-binary")),
        (store.receipt(), t!("manual-file-receipt")),
        (store.backups(), t!("manual-file-backups")),
        (store.exceptions(), t!("manual-file-exceptions")),
        (store.log_file(0), t!("manual-file-log")),
        (store.reports(), t!("manual-file-reports")),
        (store.state(), t!("manual-file-state")),
    ];
    items.extend(ours.map(|(path, text)| item(path.to_string_lossy(), text)));
    items
}

fn examples() -> Vec<Item> {
    let mut items = Vec::new();
    for spec in registry::HOSTS.map(|host| host.spec) {
        let mut command = format!("iris-setup install --host {} --yes", spec.id);
        if spec.takes("--accept-hooks") {
            command += " --accept-hooks";
        }
        let text = t!("manual-example-install", host = spec.title);
        items.push(item(command, text));
    }
    for (arguments, id) in EXAMPLES {
        items.push(item(format!("iris-setup {arguments}"), t!(id)));
    }
    items
}
