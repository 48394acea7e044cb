//! `check`: the gate's verdict on calls that are only ever text here.

use std::collections::HashSet;
use std::path::Path;

use console::{Style, measure_text_width};
use serde_json::json;

use crate::cli::args::{CheckOptions, Common};
use crate::cli::cases::{self, Call, Case, Verdict};
use crate::cli::output::{AllWell, Output};
use crate::cli::targets;
use crate::error::{AtPath, ErrorKind, Result};
use crate::finding::{Check, Repair};
use crate::gate::{self, AtRisk, Decision, Judge, Project, Terms, Violation};
use crate::host::{self, Caller, Host, Target, registry};
use crate::i18n::{Notice, notice, t};
use crate::policy::files::PolicyFiles;
use crate::policy::in_force::InForce;
use crate::policy::project::ProjectFile;
use crate::policy::{Gate, Mode, Policy};
use crate::sys::fs;
use crate::undo::CallInfo;

struct Ruling {
    verdict: Verdict,
    /// `None` unless the file is a test.
    expected: Option<Verdict>,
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
    let whole = policy(common, &**host, is_a_test, output)?;
    let (policy, guards) = (&whole.gate, &whole.guards);
    let cwd = options.cwd.as_deref().unwrap_or(Path::new("."));
    if !cwd.is_dir() {
        return Err(notice!("judge-no-directory", path = cwd).into());
    }
    let caller = Caller {
        cwd: std::path::absolute(cwd).at(cwd)?.display().to_string(),
        ..Caller::default()
    };
    let detector = host.detector_in(&host.workspaces(sites)?[0], &caller.cwd);
    output.detector = detector.unwrap_or_else(|_| host.installation().detector());
    let mut surroundings = registry::surroundings(
        host.installation(),
        &caller,
        output.detector.clone().ignoring(&guards.ignore),
    );
    let policy_path = common
        .config
        .clone()
        .unwrap_or_else(|| PolicyFiles::shown(host.store()));
    let load = |path: &Path| ProjectFile::load(host.store(), path);
    let undo = host::undo::of(host.installation(), &whole)?;
    let info = CallInfo {
        directory: fs::real_path(cwd),
        ..CallInfo::default()
    };
    let foresee = |at_risk: &AtRisk| undo.save(&info, at_risk, None).unsaved;
    output.extend("verdicts", []);
    let mut projects_met = HashSet::new();
    let mut rulings = Vec::new();
    for case in &cases {
        surroundings.tool = case.call.tool(&**host).to_owned();
        let mut judge = Judge::new(&surroundings, policy);
        judge.undo = Some(&foresee);
        judge.projects = Some(&load);
        let expected = is_a_test.then(|| case.expected.unwrap_or(Verdict::Pass));
        let ruling = rule_on(case, expected, &**host, &judge, &policy_path)?;
        for Project { file, .. } in &ruling.projects {
            if projects_met.insert(file.path.clone()) {
                vet(file, policy, is_a_test, output)?;
            }
        }
        record(output, spec.id, case, &ruling);
        if !output.json {
            show(output, case, &ruling);
        }
        rulings.push(ruling);
    }
    let all_well = conclude(output, &rulings, policy.mode, options.file.is_some());
    let mut projects = rulings.iter().flat_map(|ruling| &ruling.projects);
    if all_well && projects.any(|project| !project.file.mistakes.is_empty()) {
        return Err(notice!("judge-incomplete").into());
    }
    Ok(all_well)
}

fn rule_on(
    case: &Case,
    expected: Option<Verdict>,
    host: &dyn Host,
    judge: &Judge,
    policy_path: &Path,
) -> Result<Ruling> {
    let acts = case.call.acts(host, Path::new(&judge.surroundings.cwd));
    let acts = acts.map_err(|cause| notice!("bad-input", line = case.line, cause))?;
    let call = gate::Call {
        input: &case.call.input(),
        acts: &acts,
        masks_kept: host.spec().abilities.masks_kept,
        has_value: &|_| false,
    };
    let judgement = judge.evaluate(&call);
    // The verdict is what enforcing would give, and the mode is told beside it.
    let terms = Terms {
        mode: judgement.mode,
        can_ask: host.spec().abilities.asks,
        is_strict: true,
    };
    let violation = judgement.violations.into_iter().next();
    // A rule is the policy's own if the built-in policy would not object in the same way.
    let source_of = |violation: &Violation| {
        violation.project_file.clone().or_else(|| {
            let policy = &Gate::default();
            let built_in = Judge {
                policy,
                projects: None,
                ..*judge
            }
            .evaluate(&call);
            (!built_in.violations.contains(violation)).then(|| policy_path.display().to_string())
        })
    };
    let decision = violation
        .as_ref()
        .map(|it| gate::decide(it, terms, || false));
    Ok(Ruling {
        verdict: match decision {
            None => Verdict::Pass,
            Some(Decision::Ask) => Verdict::Ask,
            Some(_) => Verdict::Block,
        },
        expected,
        source: violation.as_ref().and_then(source_of),
        violation,
        mode: judgement.mode,
        projects: judgement.projects,
    })
}

/// A test must not pass by an older copy of a file that is broken now.
fn policy(common: &Common, host: &dyn Host, is_a_test: bool, output: &Output) -> Result<Policy> {
    if let Some(path) = &common.config {
        let source = std::fs::read_to_string(path).at(path)?;
        return Policy::parse_for(host.spec().id, &source, path);
    }
    let InForce { policy, source, .. } = InForce::of(host.store());
    match source {
        Err(error) if is_a_test => return Err(error),
        Err(error) => output.aside(&format!("{error}\n{}", t!("verdict-fallback"))),
        Ok(_) => {}
    }
    Ok(policy)
}

/// Says what is wrong with a project's file. As with the policy, a mistake ends a test.
fn vet(file: &ProjectFile, policy: &Gate, is_a_test: bool, output: &Output) -> Result<()> {
    for mistake in &file.mistakes {
        if is_a_test {
            return Err(mistake.clone().into());
        }
        output.warn(mistake);
    }
    if let Some(keys) = file.ignored_keys(policy) {
        output.warn(&notice!("project-ignored", path = file.path, keys));
    }
    Ok(())
}

fn conclude(output: &mut Output, rulings: &[Ruling], own: Mode, is_a_file: bool) -> bool {
    let observed = Vec::from_iter(rulings.iter().filter(|it| it.mode == Mode::Observe));
    let is_enforced = observed.is_empty();
    output.field("mode", json!(if is_enforced { Mode::Enforce } else { own }));
    let is_unexpected = |it: &&Ruling| it.verdict != it.expected.unwrap_or(Verdict::Pass);
    let unexpected = rulings.iter().filter(is_unexpected).count();
    let total = rulings.len();
    if rulings.iter().any(|ruling| ruling.expected.is_some()) {
        output.line(&t!("expect-total", met = total - unexpected, total));
    } else if is_a_file {
        output.line(&t!("verdict-total", blocked = unexpected, total));
    }
    if observed.iter().any(|ruling| ruling.violation.is_some()) {
        output.line(&t!("verdict-observe"));
    }
    unexpected == 0
}

fn record(output: &mut Output, host: &str, case: &Case, ruling: &Ruling) {
    let shown = output.detector.excerpt(&case.call.summary(), 2_000);
    let mut fields = json!({"command": shown, "verdict": ruling.verdict});
    if let Some(violation) = &ruling.violation {
        fields["rule"] = json!(violation.rule.name());
        fields["reason"] = json!(violation.reason());
        fields["span"] = json!([violation.span.start, violation.span.end]);
        fields["source"] = json!(ruling.source.as_deref().unwrap_or("built-in"));
    }
    let finding = match (ruling.expected, &ruling.violation) {
        (Some(expected), _) => {
            fields["line"] = json!(case.line);
            fields["expect"] = json!(expected);
            unmet(case, ruling).map(|notice| Check::new("expect", Repair::Manual).fail(notice))
        }
        (None, Some(violation)) => {
            let (trigger, advice) = (violation.account(), violation.advice());
            let notice = notice!("violation", trigger, advice);
            Some(Check::new(violation.rule.name(), Repair::Manual).fail(notice))
        }
        (None, None) => None,
    };
    output.extend("verdicts", [fields]);
    if let Some(finding) = finding {
        output.record(host, &finding.about(&shown));
    }
}

/// What to say of a test's row that is not as expected.
fn unmet(case: &Case, ruling: &Ruling) -> Option<Notice> {
    let (expected, found) = (ruling.expected?, ruling.verdict);
    (expected != found).then(|| notice!("expect-unmet", line = case.line, expected, found))
}

/// A test shows only the rows that are not as expected.
fn show(output: &Output, case: &Case, ruling: &Ruling) {
    let summary = || output.detector.excerpt(&case.call.summary(), 300);
    if let Some(notice) = unmet(case, ruling) {
        output.heading(&format!("{} {}", notice.message(), summary()));
    } else if ruling.expected.is_some() {
        return;
    }
    let Some(violation) = &ruling.violation else {
        if case.line == 0 {
            output.raw(&output.paint(Style::new().green().bold(), &t!("verdict-pass")));
        }
        return;
    };
    let rule = violation.rule.name();
    let label = t!(&format!("verdict-{}", ruling.verdict), rule);
    let label = output.paint(Style::new().red().bold(), &label);
    let trigger = output.safe(&violation.trigger.to_string());
    output.raw(&format!("{label} {trigger}"));
    match &case.call {
        Call::Command(command) => underline(output, command, violation),
        _ if ruling.expected.is_none() => output.line(&format!("  {}", summary())),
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
