//! `check`: the gate's verdict on calls that are only ever text here.

use std::path::{Path, PathBuf};

use console::{Style, measure_text_width};
use serde_json::json;

use crate::cli::args::{CheckOptions, Common};
use crate::cli::cases::{self, Call, Case, Verdict};
use crate::cli::output::{AllWell, Output};
use crate::cli::targets;
use crate::error::{AtPath, ErrorKind, Result};
use crate::finding::{Check, Repair};
use crate::gate::{self, Decision, Judge, Project, Terms, Violation};
use crate::host::{Caller, Host, Target, registry};
use crate::i18n::{notice, t};
use crate::policy::in_force::InForce;
use crate::policy::project::ProjectFile;
use crate::policy::{Gate, Mode, Policy};

/// The gate as a hook would set it up.
struct Bench<'a> {
    host: &'a dyn Host,
    judge: Judge<'a>,
    policy_path: &'a Path,
}

struct Ruling {
    verdict: Verdict,
    violation: Option<Violation>,
    /// The file that the rule is from. `None` for a built-in one.
    source: Option<String>,
    mode: Mode,
    projects: Vec<Project>,
}

/// Exit 1 says that a command would be stopped, so a failure to judge must not end that way.
pub fn run(common: &Common, options: &CheckOptions, output: &mut Output) -> AllWell {
    judge_all(common, options, output).map_err(|error| error.of_kind(ErrorKind::Usage))
}

fn judge_all(common: &Common, options: &CheckOptions, output: &mut Output) -> AllWell {
    let cases = cases::of(options)?;
    let is_a_test = cases::is_a_test(&cases);
    let present = targets::present(common)?;
    let Target { host, sites } = &present[0];
    let spec = host.spec();
    if common.config.is_none() && present.iter().any(|other| other.host.spec().id != spec.id) {
        output.aside(&t!("verdict-policy", path = host.store().policy()));
    }
    let policy = policy(common, &**host, is_a_test, output)?.gate;
    let cwd = options.cwd.as_deref().unwrap_or(Path::new("."));
    if !cwd.is_dir() {
        return Err(notice!("judge-no-directory", path = cwd).into());
    }
    let caller = Caller {
        cwd: std::path::absolute(cwd).at(cwd)?.display().to_string(),
        ..Caller::default()
    };
    output.detector = host.best_detector(&host.workspaces(sites)?[0]);
    let mut surroundings =
        registry::surroundings(host.installation(), &caller, output.detector.clone());
    let policy_path = common.config.clone().unwrap_or(host.store().policy());
    let load = |path: &Path| ProjectFile::load(host.store(), path);
    output.extend("verdicts", []);
    let mut projects_met = Vec::new();
    let mut rulings = Vec::new();
    for case in &cases {
        surroundings.tool = case.call.tool(&**host).to_owned();
        let mut judge = Judge::new(&surroundings, &policy);
        judge.projects = Some(&load);
        let bench = Bench {
            host: &**host,
            judge,
            policy_path: &policy_path,
        };
        let ruling = bench.rule_on(case)?;
        vet(
            &ruling.projects,
            &policy,
            is_a_test,
            &mut projects_met,
            output,
        )?;
        let expected = is_a_test.then(|| case.expected.unwrap_or(Verdict::Pass));
        record(output, spec.id, case, &ruling, expected);
        if !output.json {
            show(output, case, &ruling, expected);
        }
        rulings.push((ruling, expected));
    }
    let all_well = conclude(output, &rulings, policy.mode, options.file.is_some());
    let mut projects = rulings.iter().flat_map(|(ruling, _)| &ruling.projects);
    if all_well && projects.any(|project| !project.file.mistakes.is_empty()) {
        return Err(notice!("judge-incomplete").into());
    }
    Ok(all_well)
}

impl Bench<'_> {
    fn rule_on(&self, case: &Case) -> Result<Ruling> {
        let surroundings = self.judge.surroundings;
        let acts = case.call.acts(self.host, Path::new(&surroundings.cwd));
        let acts = acts.map_err(|cause| notice!("bad-input", line = case.line, cause))?;
        let call = gate::Call {
            input: &case.call.input(),
            acts: &acts,
            masks_kept: self.host.spec().abilities.masks_kept,
            has_value: &|_| false,
        };
        let judgement = self.judge.evaluate(&call);
        // The verdict is what enforcing would give, and the mode is told beside it.
        let terms = Terms {
            mode: judgement.mode,
            can_ask: self.host.spec().abilities.asks,
            is_strict: true,
        };
        let decide = |violation: &Violation| gate::decide(violation, terms, || false);
        let violation = judgement.violations.into_iter().next();
        let source = violation.as_ref().and_then(|it| self.source_of(it, &call));
        let decision = violation.as_ref().map(decide);
        Ok(Ruling {
            verdict: match decision {
                None => Verdict::Pass,
                Some(Decision::Ask) => Verdict::Ask,
                Some(_) => Verdict::Block,
            },
            violation,
            source,
            mode: judgement.mode,
            projects: judgement.projects,
        })
    }

    /// A rule is the policy's own if the built-in policy would not object in the same way.
    fn source_of(&self, violation: &Violation, call: &gate::Call) -> Option<String> {
        violation.project_file.clone().or_else(|| {
            let built_in = Gate::default();
            let found = Judge::new(self.judge.surroundings, &built_in).evaluate(call);
            let is_built_in = found.violations.contains(violation);
            (!is_built_in).then(|| self.policy_path.display().to_string())
        })
    }
}

/// A test must not pass by an older copy of a file that is broken now.
fn policy(common: &Common, host: &dyn Host, is_a_test: bool, output: &Output) -> Result<Policy> {
    if let Some(path) = &common.config {
        return Policy::parse_for(
            host.spec().id,
            &std::fs::read_to_string(path).at(path)?,
            path,
        );
    }
    let InForce { policy, source, .. } = InForce::of(host.store());
    match source {
        Err(error) if is_a_test => return Err(error),
        Err(error) => output.aside(&format!("{error}\n{}", t!("verdict-fallback"))),
        Ok(_) => {}
    }
    Ok(policy)
}

/// Says, once, what is wrong with each project's file. As with the policy, a mistake ends a test.
fn vet(
    projects: &[Project],
    policy: &Gate,
    is_a_test: bool,
    met: &mut Vec<PathBuf>,
    output: &Output,
) -> Result<()> {
    for Project { file, .. } in projects {
        if met.contains(&file.path) {
            continue;
        }
        met.push(file.path.clone());
        for mistake in &file.mistakes {
            if is_a_test {
                return Err(mistake.clone().into());
            }
            output.warn(mistake);
        }
        if let Some(keys) = file.ignored_keys(policy) {
            output.warn(&notice!("project-ignored", path = file.path, keys));
        }
    }
    Ok(())
}

fn conclude(
    output: &mut Output,
    rulings: &[(Ruling, Option<Verdict>)],
    own: Mode,
    is_a_file: bool,
) -> bool {
    let is_observed = |ruling: &Ruling| ruling.mode == Mode::Observe;
    let is_enforced = !rulings.is_empty() && !rulings.iter().any(|(ruling, _)| is_observed(ruling));
    output.field("mode", json!(if is_enforced { Mode::Enforce } else { own }));
    let is_unexpected = |(ruling, expected): &&(Ruling, Option<Verdict>)| {
        ruling.verdict != expected.unwrap_or(Verdict::Pass)
    };
    let unexpected = rulings.iter().filter(is_unexpected).count();
    let total = rulings.len();
    if rulings.iter().any(|(_, expected)| expected.is_some()) {
        output.line(&t!("expect-total", met = total - unexpected, total));
    } else if is_a_file {
        output.line(&t!("verdict-total", blocked = unexpected, total));
    }
    if rulings
        .iter()
        .any(|(ruling, _)| ruling.violation.is_some() && is_observed(ruling))
    {
        output.line(&t!("verdict-observe"));
    }
    unexpected == 0
}

fn record(
    output: &mut Output,
    host: &str,
    case: &Case,
    ruling: &Ruling,
    expected: Option<Verdict>,
) {
    let shown = output.detector.excerpt(&case.call.summary(), 2_000);
    let mut fields = json!({"command": shown, "verdict": ruling.verdict});
    if let Some(violation) = &ruling.violation {
        fields["rule"] = json!(violation.rule.name());
        fields["reason"] = json!(violation.reason());
        fields["span"] = json!([violation.span.start, violation.span.end]);
        fields["source"] = json!(ruling.source.as_deref().unwrap_or("built-in"));
    }
    let finding = match (expected, &ruling.violation) {
        (Some(expected), _) => {
            fields["line"] = json!(case.line);
            fields["expect"] = json!(expected);
            let notice = notice!(
                "expect-unmet",
                line = case.line,
                expected,
                found = ruling.verdict
            );
            (expected != ruling.verdict).then(|| Check::new("expect", Repair::Manual).fail(notice))
        }
        (None, Some(violation)) => {
            let notice = notice!(
                "violation",
                trigger = violation.account(),
                advice = violation.advice()
            );
            Some(Check::new(violation.rule.name(), Repair::Manual).fail(notice))
        }
        (None, None) => None,
    };
    output.extend("verdicts", [fields]);
    if let Some(finding) = finding {
        output.record(host, &finding.about(&shown));
    }
}

/// A test shows only the rows that are not as expected.
fn show(output: &Output, case: &Case, ruling: &Ruling, expected: Option<Verdict>) {
    let summary = || output.detector.excerpt(&case.call.summary(), 300);
    match expected {
        Some(expected) if expected == ruling.verdict => return,
        Some(expected) => {
            let unmet = t!(
                "expect-unmet",
                line = case.line,
                expected,
                found = ruling.verdict
            );
            output.heading(&format!("{unmet} {}", summary()));
        }
        None => {}
    }
    let Some(violation) = &ruling.violation else {
        if case.line == 0 {
            output.raw(&output.paint(Style::new().green().bold(), &t!("verdict-pass")));
        }
        return;
    };
    let label = t!(
        &format!("verdict-{}", ruling.verdict),
        rule = violation.rule.name()
    );
    let label = output.paint(Style::new().red().bold(), &label);
    output.raw(&format!(
        "{label} {}",
        output.safe(&violation.trigger.to_string())
    ));
    match &case.call {
        Call::Command(command) => underline(output, command, violation),
        _ if expected.is_none() => output.line(&format!("  {}", summary())),
        _ => {}
    }
    if let Some(path) = &ruling.source {
        output.paragraph("  ", &t!("rule-source", path));
    }
    if let Some(message) = &violation.project_message {
        output.paragraph("  ", &t!("project-message", message));
    }
    output.paragraph("  ", &violation.advice());
}

/// The first line of the offending command, with that part underlined.
fn underline(output: &Output, command: &str, Violation { span, .. }: &Violation) {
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
}
