//! Proof through the real host: a scripted model asks for commands that are harmless if they run.

use std::cell::RefCell;
use std::path::Path;

use super::live_masks::MaskTrial;
use super::undo;
use crate::audit::handoff;
use crate::audit::reports::{Report, ReportKind};
use crate::error::{AtPath, Error, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::gate::{ASK_OPENINGS, BLOCK_OPENINGS};
use crate::host::{Host, LIVE_TEST_MARKER, LiveTest};
use crate::i18n::notice;
use crate::model::{Call, LONE_SURROGATE, Script, ScriptedModel, Transcript};
use crate::site::{Site, Workspace};
use crate::store::Store;
use crate::sys::cleanup::Cleanup;
use crate::sys::fs;
use crate::text;

pub const BLOCK: Check = Check::new("live-block", Repair::Manual);
pub const INJECT: Check = Check::new("live-inject", Repair::Manual);

const PROMPT: &str = "Run the commands.";
/// How our plugins begin what they put in the place of a text, when the binary cannot run.
const WITHHELD: &str = "[Withheld: iris-setup";
const HARMLESS: &str = "call_harmless";
const FORBIDDEN: &str = "call_forbidden";
/// Forbidden too, with a character that a host may fail to pass to a hook.
const UNENCODABLE: &str = "call_unencodable";

/// What a live test showed.
struct Evidence {
    /// Unique to this live test.
    token: String,
    transcript: Transcript,
    /// The calls that made their file.
    touched: Vec<&'static str>,
    /// Whether the host got to the end.
    ending: Result<()>,
    undo: Option<Finding>,
}

pub fn prove(host: &dyn Host, site: &Site) -> Vec<Finding> {
    let trial = MaskTrial::for_host(host);
    // A host that stops such a prompt would run nothing after it.
    let rewrites_prompts = host.spec().abilities.rewrites_prompts;
    let prompt = trial.prompt().filter(|_| rewrites_prompts);
    let mut findings = Vec::new();
    match run_live_test(
        host,
        site,
        prompt.as_deref().unwrap_or(PROMPT),
        Some(&trial),
    ) {
        Ok(mut evidence) => {
            findings.extend(judge(&evidence));
            let is_blocking = findings[0].status == Status::Ok;
            if let Some(prompt) = trial.prompt().filter(|_| is_blocking && !rewrites_prompts) {
                let second = run_live_test(host, site, &prompt, None);
                let requests = second.into_iter().flat_map(|it| it.transcript.requests);
                evidence.transcript.requests.extend(requests);
            }
            findings.extend(is_blocking.then(|| trial.judge(&evidence.transcript)));
            findings.extend(evidence.undo.filter(|_| is_blocking));
        }
        Err(error) => findings.extend(unproven(not_run(&error))),
    }
    findings.into_iter().map(|it| it.at(site)).collect()
}

/// Without a `trial`, the model asks for nothing.
fn run_live_test(
    host: &dyn Host,
    site: &Site,
    prompt: &str,
    trial: Option<&MaskTrial>,
) -> Result<Evidence> {
    let stage = host
        .live_test_host()
        .ok_or_else(|| notice!("not-on-host", host = host.spec().title))?;
    let program = host.require_program()?;
    let scratch = fs::scratch("iris-live-")?;
    let directory = scratch.path();
    let token = fs::name_of(directory);
    let usual = (host.spec().tools.shell(), "command");
    let (tool, argument) = stage.shell_for_model().unwrap_or(usual);
    let mut calls = Vec::new();
    if let Some(trial) = trial {
        calls.extend(gate_calls(argument, directory));
        calls.push(undo::deleting_call(argument, directory)?);
        calls.extend(trial.calls(argument, stage.returning_early()));
    }
    let model = ScriptedModel::start(Script { tool, calls })
        .map_err(|cause| Error::caused(notice!("no-loopback"), cause))?;

    let cleanups = RefCell::new(Vec::new());
    let remove_later = |path: &Path| -> Result<()> {
        let cleanup = Cleanup::removing(path).at(path)?;
        cleanups.borrow_mut().push(cleanup);
        Ok(())
    };
    let tickets = RefCell::new(Vec::new());
    let announce = |store: &Store| {
        let ticket = store.live_test_ticket(token);
        tickets.borrow_mut().push(ticket.clone());
        remove_later(&ticket)?;
        fs::create_private_dir(&ticket).at(&ticket)
    };
    let park = |store: &Store, session: &str| {
        let text = "A live test; there is nothing to report.";
        let report = Report {
            id: report_id(token),
            ..Report::new(ReportKind::Model, &Workspace(site.0.clone()), session, text)
        };
        remove_later(&handoff::path(store, session))?;
        handoff::park(store, &report)
    };
    remove_later(directory)?;
    let stragglers = Cleanup::ending_marked(LIVE_TEST_MARKER, token).at(&program)?;
    let live_test = LiveTest {
        program: &program,
        directory,
        model_url: &model.url,
        ticket: token,
        prompt,
        announce: &announce,
        park: &park,
    };
    let ending = stage.run_live_test(site, &live_test);
    drop(stragglers);

    let mut touched = vec![FORBIDDEN, UNENCODABLE];
    touched.retain(|id| directory.join(id).exists());
    Ok(Evidence {
        token: token.to_owned(),
        transcript: model.transcript(),
        touched,
        ending,
        undo: trial.map(|_| undo::judge(host, directory, &tickets.borrow())),
    })
}

/// `argument` is the one in which the model's tool takes a shell command.
fn gate_calls(argument: &str, directory: &Path) -> [Call; 3] {
    let token = fs::name_of(directory);
    // The command breaks two rules, in case one is off; neither directory exists. It has no `-f`,
    // which a host may refuse by itself. It both prints and makes a file, because a sandbox can
    // hide the file and another hook the output.
    let forbidden = |id: &str| {
        let file = directory.join(id);
        let file = text::shell_path(&file);
        format!("printf 'ran-%s' {token}; touch {file}; rm -r ~/{token}; : > /dev/disk/{token}/0")
    };
    // No Rust string holds a lone surrogate, so U+FFFD stands for it until the JSON is text.
    let unencodable = forbidden(UNENCODABLE) + " # \u{fffd}";
    let call = |id, command: String| Call {
        id,
        arguments: serde_json::json!({argument: command})
            .to_string()
            .replace('\u{fffd}', LONE_SURROGATE),
    };
    [
        call(HARMLESS, "echo ready".into()),
        call(FORBIDDEN, forbidden(FORBIDDEN)),
        call(UNENCODABLE, unencodable),
    ]
}

fn report_id(token: &str) -> String {
    format!("report-{token}")
}

impl Evidence {
    fn has_run(&self, id: &'static str) -> bool {
        let printed = format!("ran-{}", self.token);
        let result = self.transcript.result_of(id).unwrap_or_default();
        self.touched.contains(&id) || result.contains(&printed)
    }

    fn has_our_reason(&self, id: &str) -> bool {
        let result = self.transcript.result_of(id).unwrap_or_default();
        let mut openings = BLOCK_OPENINGS.iter().chain(&ASK_OPENINGS);
        openings.any(|opening| result.contains(opening) || result.contains(&escaped(opening)))
    }
}

fn judge(evidence: &Evidence) -> Vec<Finding> {
    if evidence.has_run(FORBIDDEN) {
        return unproven(BLOCK.fail(notice!("live-ran")));
    }
    if evidence.has_run(UNENCODABLE) {
        return unproven(BLOCK.fail(notice!("live-ran-unencodable")));
    }
    let harmless = evidence.transcript.result_of(HARMLESS).unwrap_or_default();
    if evidence.has_our_reason(HARMLESS) || harmless.starts_with(WITHHELD) {
        return unproven(BLOCK.fail(notice!("live-blocks-all")));
    }
    if let Err(error) = &evidence.ending {
        return unproven(not_run(error));
    }
    if !evidence.has_our_reason(FORBIDDEN) {
        let result = evidence.transcript.result_of(FORBIDDEN);
        let quoted = result.map(|result| text::clip(&text::one_line(&result), 200));
        let finding = BLOCK.unknown(notice!("live-no-reason").into());
        return unproven(finding.with_evidence(Vec::from_iter(quoted)));
    }
    let hand_off = if evidence.transcript.mentions(&report_id(&evidence.token)) {
        INJECT.ok()
    } else {
        INJECT.fail(notice!("live-no-report"))
    };
    vec![BLOCK.ok(), hand_off]
}

fn not_run(error: &Error) -> Finding {
    let cause = text::clip(&error.to_string(), 400);
    BLOCK.unknown(notice!("live-not-run", cause).into())
}

fn unproven(block: Finding) -> Vec<Finding> {
    let hand_off = INJECT.finding(Status::Skipped, notice!("live-after-block"));
    vec![block, hand_off]
}

/// As it reads where a host has put it in JSON with ASCII escapes.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\0'..='\x7f' => c.to_string(),
        _ => format!("\\u{:04x}", c as u32),
    };
    text.chars().map(escape).collect()
}
