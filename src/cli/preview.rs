//! A plan for a person to read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use console::{Alignment, Style, measure_text_width, pad_str};

use super::output::Output;
use crate::host::Host;
use crate::i18n::t;
use crate::install::{Plan, Step, diff};
use crate::site::Site;

const VERBS: [&str; 4] = ["create", "update", "remove", "chmod"];
/// An unattended run lists no more files than this.
const FILES_LISTED: usize = 40;

fn translate(verb: &str) -> String {
    t!(&format!("verb-{verb}"))
}

fn show_line(output: &Output, verb: &str, what: &str) {
    let widths = VERBS.map(|verb| measure_text_width(&translate(verb)));
    let width = widths.into_iter().max().unwrap_or(0);
    let verb = pad_str(&translate(verb), width, Alignment::Left, None).into_owned();
    let verb = output.paint(Style::new().bold(), &verb);
    output.raw(&format!("  {verb} {}", output.safe(what)));
}

fn show_diff(output: &Output, changes: &[String]) {
    for change in changes {
        let style = if change.starts_with('-') {
            Style::new().red()
        } else {
            Style::new().green()
        };
        output.raw(&format!("      {}", output.paint(style, change)));
    }
}

/// A line for each file and, `in_full`, its changes.
pub fn by_file(output: &Output, plan: &Plan, in_full: bool) {
    let mut steps = plan.steps().filter(|step| step.is_shown());
    let most = if in_full { usize::MAX } else { FILES_LISTED };
    for step in steps.by_ref().take(most) {
        show_line(output, step.verb(), &step.path.to_string_lossy());
        if in_full {
            show_diff(output, &diff::of_step(step));
        }
    }
    let left_out = steps.count();
    if left_out > 0 {
        output.line(&format!("  {}", t!("more-files", count = left_out)));
    }
    show_rest(output, plan);
}

/// A line for each site, and one for what they share.
pub fn by_site(output: &Output, host: &dyn Host, plan: &Plan) {
    let mut sites: BTreeMap<&Option<Site>, Vec<&Step>> = BTreeMap::new();
    for step in plan.steps().filter(|step| step.is_shown()) {
        sites.entry(&step.site).or_default().push(step);
    }
    for (site, steps) in sites {
        let (label, config) = match site {
            Some(site) if host.spec().abilities.has_profiles => {
                (site.0.clone(), host.config_path(site))
            }
            Some(site) => {
                let config = host.config_path(site);
                (
                    config.parent().unwrap_or(&config).display().to_string(),
                    config,
                )
            }
            None => (
                host.root().display().to_string(),
                host.store().installed.clone(),
            ),
        };
        let directory = config.parent().unwrap_or(host.root());
        let mut parts = Vec::new();
        for verb in VERBS {
            let with_verb = steps.iter().filter(|step| step.verb() == verb);
            let paths = with_verb.map(|step| &step.path);
            let names = grouped(paths.map(|path| path.strip_prefix(directory).unwrap_or(path)));
            if !names.is_empty() {
                parts.push(format!("{} {}", translate(verb), names.join(", ")));
            }
        }
        let lead = format!("  {}: ", output.paint(Style::new().bold(), &label));
        output.paragraph(&lead, &parts.join("; "));
    }
    show_rest(output, plan);
}

/// The paths, with those below one directory given as the deepest that they share.
fn grouped<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let mut groups: BTreeMap<PathBuf, (&Path, bool)> = BTreeMap::new();
    for path in paths {
        let top = if path.is_absolute() {
            path.into()
        } else {
            path.iter().take(1).collect()
        };
        let (shared, is_directory) = groups.entry(top).or_insert((path, false));
        while !path.starts_with(&shared) {
            *shared = shared.parent().unwrap_or(Path::new(""));
            *is_directory = true;
        }
    }
    let name = |(path, is_directory): (&Path, bool)| {
        format!("{}{}", path.display(), if is_directory { "/" } else { "" })
    };
    groups.into_values().map(name).collect()
}

fn show_rest(output: &Output, plan: &Plan) {
    for tree in &plan.trees {
        show_line(output, "remove", &format!("{}/", tree.display()));
    }
    for command in plan.commands() {
        show_line(output, "run", &command.summary);
    }
    notes(output, plan);
}

pub fn notes(output: &Output, plan: &Plan) {
    for note in &plan.notes {
        output.paragraph("  ! ", note);
    }
}
