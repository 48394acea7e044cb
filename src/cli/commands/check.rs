//! `check`: the gate's verdict on commands that are only ever text here.

use std::path::Path;

use console::{Style, measure_text_width};
use serde_json::{Value, json};

use crate::cli::args::{CheckOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::targets;
use crate::error::{AtPath, ErrorKind, Result};
use crate::finding::{Check, Repair};
use crate::gate::{self, Act, Decision, Terms, Violation};
use crate::host::{Caller, Host, Target, registry};
use crate::i18n::{notice, t};
use crate::masks::{self, Language};
use crate::policy::in_force::InForce;
use crate::policy::{Mode, Policy};
use crate::text;

/// Exit 1 says that a command would be stopped, so a failure to judge must not end that way.
pub fn run(common: &Common, options: &CheckOptions, output: &mut Output) -> AllWell {
    judge_all(common, options, output).map_err(|error| error.of_kind(ErrorKind::Usage))
}

fn judge_all(common: &Common, options: &CheckOptions, output: &mut Output) -> AllWell {
    let commands = commands(options)?;
    let present = targets::present(common)?;
    let Target { host, sites } = &present[0];
    let spec = host.spec();
    if common.config.is_none() && present.iter().any(|other| other.host.spec().id != spec.id) {
        output.aside(&t!(
            "verdict-policy",
            path = host.store().policy().display()
        ));
    }
    let policy = policy(common, &**host, output)?.gate;
    let cwd = options.cwd.as_deref().unwrap_or(Path::new("."));
    let caller = Caller {
        cwd: std::path::absolute(cwd).at(cwd)?.display().to_string(),
        ..Caller::default()
    };
    output.detector = host.best_detector(&host.workspaces(sites)?[0]);
    let surroundings =
        registry::surroundings(host.installation(), &caller, output.detector.clone());
    // The verdict is what enforcing would give, and the mode is told beside it.
    let terms = Terms {
        mode: policy.mode,
        can_ask: spec.abilities.asks,
        is_strict: true,
    };
    output.extend("verdicts", []);
    output.field("mode", json!(policy.mode));
    let mut stopped = 0;
    for command in &commands {
        let shown = output.detector.excerpt(command, 2_000);
        // Outside a conversation no mask has a value.
        let violation = gate::judge(&[Act::shell(command)], &surroundings, &policy)
            .or_else(|| masks::first_value(command, Language::Shell).map(Violation::dead_mask));
        let Some(violation) = violation else {
            output.extend("verdicts", [json!({"command": shown, "verdict": "pass"})]);
            if !output.json && options.file.is_none() {
                output.raw(&output.paint(Style::new().green().bold(), &t!("verdict-pass")));
            }
            continue;
        };
        stopped += 1;
        let verdict = match gate::decide(&violation, terms, || false) {
            Decision::Ask => "ask",
            _ => "block",
        };
        record(output, spec.id, &shown, verdict, &violation);
        if !output.json {
            show(output, command, verdict, &violation);
        }
    }
    if options.file.is_some() {
        output.line(&t!(
            "verdict-total",
            blocked = stopped,
            total = commands.len()
        ));
    }
    if stopped > 0 && policy.mode == Mode::Observe {
        output.line(&t!("verdict-observe"));
    }
    Ok(stopped == 0)
}

fn policy(common: &Common, host: &dyn Host, output: &Output) -> Result<Policy> {
    if let Some(path) = &common.config {
        return Policy::parse(&std::fs::read_to_string(path).at(path)?, path);
    }
    let InForce { policy, source } = InForce::of(host.store());
    if let Err(error) = source {
        output.aside(&format!("{error}\n{}", t!("verdict-fallback")));
    }
    Ok(policy)
}

fn commands(options: &CheckOptions) -> Result<Vec<String>> {
    if let Some(path) = &options.file {
        return read_commands(path);
    }
    if options.command.len() == 1 {
        return Ok(options.command.clone());
    }
    let mut words = options.command.clone();
    for word in words
        .iter_mut()
        .filter(|word| word.contains(char::is_whitespace))
    {
        *word = text::shell_word(word).into_owned();
    }
    Ok(vec![words.join(" ")])
}

fn read_commands(path: &Path) -> Result<Vec<String>> {
    let source = if path == Path::new("-") {
        std::io::read_to_string(std::io::stdin()).at(path)?
    } else {
        std::fs::read_to_string(path).at(path)?
    };
    let source = text::without_bom(&source);
    let bad_case = |number: usize| notice!("bad-case", path = path.display(), line = number);
    // Read as shell, the lines of one JSON document would all pass.
    match serde_json::from_str(source) {
        Ok(Value::Array(_)) => return Err(bad_case(1).into()),
        Ok(Value::Object(_)) if source.trim().contains('\n') => return Err(bad_case(1).into()),
        _ => {}
    }
    let mut commands = Vec::new();
    for (line, number) in text::lines(source).zip(1..) {
        // `{ a; }` is shell; `{"` is not.
        let after_brace = line.trim_start().strip_prefix('{').unwrap_or_default();
        if after_brace.trim_start().starts_with('"') {
            let case: Value = serde_json::from_str(line).map_err(|_| bad_case(number))?;
            let command = case["command"].as_str().ok_or_else(|| bad_case(number))?;
            commands.push(command.to_owned());
        } else if !line.trim().is_empty() {
            commands.push(line.to_owned());
        }
    }
    Ok(commands)
}

fn record(output: &mut Output, host: &str, shown: &str, verdict: &str, violation: &Violation) {
    let Violation {
        rule,
        trigger,
        span,
        ..
    } = violation;
    let fields = json!({
        "command": shown,
        "verdict": verdict,
        "rule": rule.name(),
        "reason": violation.reason(),
        "span": [span.start, span.end],
    });
    output.extend("verdicts", [fields]);
    let notice = notice!("violation", trigger = trigger, advice = violation.advice());
    let finding = Check::new(rule.name(), Repair::Manual).fail(notice);
    output.record(host, &finding.about(shown));
}

/// The verdict, and the first line of the offending command with that part underlined.
fn show(output: &Output, command: &str, verdict: &str, violation: &Violation) {
    let Violation {
        rule,
        trigger,
        span,
        ..
    } = violation;
    let label = t!(&format!("verdict-{verdict}"), rule = rule.name());
    let label = output.paint(Style::new().red().bold(), &label);
    output.raw(&format!("{label} {}", output.safe(trigger)));
    if !span.is_empty()
        && let Some((before, rest)) = command.split_at_checked(span.start)
    {
        let before = before.rsplit('\n').next().unwrap_or_default();
        let line = rest.lines().next().unwrap_or_default();
        let (part, after) = line.split_at_checked(span.len()).unwrap_or((line, ""));
        let [before, part, after] = [before, part, after].map(|piece| {
            output
                .safe(&output.detector.excerpt(piece, 300))
                .replace('\t', " ")
        });
        let margin = " ".repeat(measure_text_width(&before));
        let underline = output.paint(Style::new().red(), &"^".repeat(measure_text_width(&part)));
        output.raw(&format!("  {before}{part}{after}\n  {margin}{underline}"));
    }
    output.paragraph("  ", &violation.advice());
}
