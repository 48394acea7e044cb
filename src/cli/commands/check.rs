//! `check`: the gate's verdict on commands that are only ever text here.

use std::path::Path;

use console::{Style, measure_text_width};
use serde_json::{Value, json};

use crate::cli::args::{CheckOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::targets;
use crate::error::{AtPath, Error, Result};
use crate::finding::{self, Repair};
use crate::gate::{self, Act, Violation};
use crate::host::{Caller, registry};
use crate::i18n::{notice, t};
use crate::policy::{Mode, Policy};
use crate::text;

pub fn run(common: &Common, options: &CheckOptions, output: &mut Output) -> AllWell {
    let commands = match (&options.file, &options.command[..]) {
        (Some(path), _) => read_commands(path)?,
        (None, [command]) => vec![command.clone()],
        (None, words) => vec![
            words
                .iter()
                .map(|word| {
                    if word.contains(char::is_whitespace) {
                        text::shell_word(word)
                    } else {
                        word.into()
                    }
                })
                .collect::<Vec<_>>()
                .join(" "),
        ],
    };
    let present = targets::present(common)?;
    let host = &*present[0].host;
    if common.config.is_none()
        && present
            .iter()
            .any(|other| other.host.spec().id != host.spec().id)
    {
        eprintln!(
            "{}",
            output.safe(&t!(
                "verdict-policy",
                path = host.store().policy().display()
            ))
        );
    }
    let policy = match &common.config {
        Some(path) => Policy::parse(&std::fs::read_to_string(path).at(path)?, path)?,
        None => Policy::load(&host.store().policy()).unwrap_or_else(|error| {
            eprintln!(
                "{}\n{}",
                output.safe(&error.notice.message()),
                t!("verdict-fallback")
            );
            Policy::default()
        }),
    };
    let cwd =
        std::path::absolute(options.cwd.as_deref().unwrap_or(Path::new("."))).unwrap_or_default();
    let workspace = host.workspaces(&present[0].sites)?.remove(0);
    let caller = Caller {
        cwd: cwd.display().to_string(),
        ..Caller::default()
    };
    let surroundings =
        registry::surroundings(host.installation(), &caller, host.best_detector(&workspace));
    output.detector = surroundings.detector.clone();
    output.extend("verdicts", []);
    let mut blocked = 0;
    for command in &commands {
        let violation = gate::judge(&[Act::shell(command)], &surroundings, &policy.gate);
        record(output, host.spec().id, command, violation.as_ref());
        blocked += usize::from(violation.is_some());
        match violation {
            _ if output.json => {}
            Some(violation) => show(output, command, &violation),
            None if options.file.is_none() => {
                output.raw(&output.paint(Style::new().green().bold(), &t!("verdict-pass")))
            }
            None => {}
        }
    }
    if options.file.is_some() {
        output.line(&t!(
            "verdict-total",
            blocked = blocked,
            total = commands.len()
        ));
    }
    if blocked > 0 && policy.gate.mode == Mode::Observe {
        output.line(&t!("verdict-observe"));
    }
    Ok(blocked == 0)
}

fn read_commands(path: &Path) -> Result<Vec<String>> {
    let source = if path == Path::new("-") {
        std::io::read_to_string(std::io::stdin())
    } else {
        std::fs::read_to_string(path)
    }
    .at(path)?;
    let source = text::without_bom(&source);
    let bad_case =
        |number: usize| Error::usage(notice!("bad-case", path = path.display(), line = number));
    // Read as shell, the lines of one JSON document would all pass.
    match serde_json::from_str(source) {
        Ok(Value::Array(_)) => return Err(bad_case(1)),
        Ok(Value::Object(_)) if source.trim().contains('\n') => return Err(bad_case(1)),
        _ => {}
    }
    let lines = text::lines(source)
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    let command = |(line, number): (&str, usize)| {
        // `{ a; }` is shell; `{"` is not.
        if !line
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            return Ok(line.to_owned());
        }
        let case: Value = serde_json::from_str(line).unwrap_or_default();
        case["command"]
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| bad_case(number))
    };
    lines.map(command).collect()
}

fn record(output: &mut Output, host: &str, command: &str, violation: Option<&Violation>) {
    let shown = output.detector.excerpt(command, 2_000);
    let Some(violation) = violation else {
        return output.extend("verdicts", [json!({"command": shown, "verdict": "pass"})]);
    };
    let (rule, span) = (violation.rule.name(), &violation.span);
    output.extend("verdicts", [json!({"command": shown, "verdict": "block", "rule": rule, "reason": violation.reason(), "span": [span.start, span.end]})]);
    let notice = notice!(
        "violation",
        trigger = violation.trigger,
        advice = violation.advice()
    );
    output.record(
        host,
        &finding::Check::new(rule, Repair::Manual)
            .fail(notice)
            .about(&shown),
    );
}

/// The verdict, and the first line of the offending command with that part underlined.
fn show(output: &Output, command: &str, violation: &Violation) {
    output.raw(&format!(
        "{} {}",
        output.paint(
            Style::new().red().bold(),
            &t!("verdict-block", rule = violation.rule.name())
        ),
        output.safe(&violation.trigger)
    ));
    if let Some((before, rest)) = command
        .split_at_checked(violation.span.start)
        .filter(|_| !violation.span.is_empty())
    {
        let (before, line) = (
            before.rsplit('\n').next().unwrap_or_default(),
            rest.lines().next().unwrap_or_default(),
        );
        let (part, after) = line
            .split_at_checked(violation.span.len())
            .unwrap_or((line, ""));
        let [before, part, after] = [before, part, after].map(|piece| {
            output
                .safe(&output.detector.excerpt(piece, 300))
                .replace('\t', " ")
        });
        let underline = output.paint(Style::new().red(), &"^".repeat(measure_text_width(&part)));
        output.raw(&format!(
            "  {before}{part}{after}\n  {}{underline}",
            " ".repeat(measure_text_width(&before))
        ));
    }
    output.paragraph("  ", &violation.advice());
}
