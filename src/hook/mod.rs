//! What hosts call: a payload in, a reply out. A gate that cannot do its work blocks, and a guard
//! withholds what it could not scan. Every hook that fails logs a fault.

mod answers;
mod as_written;
mod attached_files;
mod changed_files;
mod chat;
mod destination;
mod duplicates;
mod exceptions_in_chat;
mod filter;
mod filtered_calls;
mod gate;
mod held_back;
mod invocation;
mod judging;
mod leaks;
mod lifecycle;
mod masking;
mod objection;
mod output;
mod payload;
mod projects;
mod prompts;
mod telling;
mod undo;
mod undo_in_chat;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crate::audit::queue::Work;
use crate::audit::{Auditing, BACKGROUND};
use crate::error::{Error, Result};
use crate::host::{
    FILTER, HookEvent, HookKind, HookSpec, Host, Reply, Response, SHARED_FLAG, registry,
};
use crate::i18n::{self, notice, t};
use crate::journal::{self, LogEntry, Outcome, heartbeat};
use crate::policy::in_force::InForce;
use crate::store::{Shared, Store};
use crate::sys::env::Environment;
use crate::sys::{clock, process};
use crate::text;
use invocation::Invocation;

/// In the place of a hook's name, for the worker that a person starts.
const WORKER: &str = "worker";
/// Less than the timeout that the gate is registered with: hosts run the tool when that passes.
const GATE_SECONDS: u32 = 10;
static ANSWERING: Mutex<()> = Mutex::new(());

/// Runs `PROGRAM hook HOST NAME [ARGUMENTS]`, given the words after `hook`. Returns the exit code.
pub fn run(env: &Environment, program: &Path, words: &[String]) -> u8 {
    i18n::select(env.language());
    let adapter = words.first().and_then(|id| registry::find(id));
    let (Some(adapter), [_, name, arguments @ ..], Some(root)) =
        (adapter, words, own_root(program))
    else {
        eprintln!("{}", t!("hook-usage"));
        return 2;
    };
    let is_shared = arguments.iter().any(|argument| argument == SHARED_FLAG);
    let host = &*(adapter.for_hook)(env, root.clone(), is_shared);
    // A panic's message could quote the payload.
    panic::set_hook(Box::new(|_| {}));
    if name == FILTER.name {
        return filter::run(
            host,
            &policy_of(host).policy,
            &arguments[usize::from(is_shared)..],
        );
    }
    process::survive_file_size_limit();
    let Some(hook) = adapter.spec.hook(name) else {
        let outcome = guarded(host, name, || work(host, name, arguments));
        // A person has started the worker. A hook that this release lacks must not stop the host.
        if let (WORKER, Err(error)) = (name.as_str(), outcome) {
            eprintln!(
                "{}",
                host.installation().detector().mask(&error.to_string())
            );
            return 1;
        }
        let _ = std::io::stdout().write_all(b"{}\n");
        return 0;
    };
    if hook.is_gate() {
        let env = env.clone();
        refuse_when_late(hook, move || (adapter.for_hook)(&env, root, is_shared));
    }
    let mut is_typed = false;
    let reply = match guarded(host, name, || respond(host, hook, &mut is_typed)) {
        Ok(reply) => reply,
        Err(error) if hook.is_gate() => gate::refuse(host, &error),
        Err(error) => unscanned(host, hook, &error),
    };
    // Held to the end, so that the call gets one answer.
    std::mem::forget(ANSWERING.lock());
    let mut response = host.encode(hook, &reply);
    if is_typed && let Ok(answer) = serde_json::from_str(&response.stdout) {
        let is_readable = |it: char| it.is_alphabetic() || "—…→".contains(it);
        response.stdout = text::escaped_json(&answer, is_readable) + "\n";
    }
    send(&response)
}

/// The reply of a hook that has failed, and that may have had a secret to mask.
fn unscanned(host: &dyn Host, hook: &HookSpec, error: &Error) -> Reply {
    let guards = InForce::of(host.store()).policy.guards;
    let cause = host
        .installation()
        .detector()
        .excerpt(&error.to_string(), 300);
    // Where there is a hook on each request, that masks the prompt.
    let masks_requests = host.spec().has_hook(HookKind::ModelRequest);
    match hook.kind {
        HookKind::ToolDone | HookKind::ToolOutput if guards.tool_output => {
            Reply::Withhold(t!("output-withheld", cause))
        }
        HookKind::ModelRequest if guards.tool_output || guards.prompts => {
            Reply::Withhold(t!("output-withheld", cause))
        }
        HookKind::BatchDone if guards.tool_output => Reply::Block(t!("request-unscanned", cause)),
        HookKind::Turn if guards.prompts && !masks_requests => {
            Reply::Block(t!("request-unscanned", cause))
        }
        _ => Reply::Nothing,
    }
}

/// Blocks the call, with a reason and a line in the log, if the gate has not answered in time.
fn refuse_when_late(
    hook: &'static HookSpec,
    host: impl FnOnce() -> Box<dyn Host> + Send + 'static,
) {
    // The refusal may hang on whatever the gate hangs on.
    process::die_after(GATE_SECONDS + 2);
    let refuse = move || {
        thread::sleep(Duration::from_secs(GATE_SECONDS.into()));
        let _answering = ANSWERING.lock();
        let host = host();
        let error = notice!("limit-time", limit = GATE_SECONDS).into();
        host.installation()
            .record_fault(hook.name, LogEntry::default(), &error);
        std::process::exit(send(&host.encode(hook, &gate::refuse(&*host, &error))).into());
    };
    // With no thread to be had, the signal still blocks the call.
    let _ = thread::Builder::new().spawn(refuse);
}

/// Returns the exit code.
fn send(response: &Response) -> u8 {
    // With the pipes closed there is nobody left to tell, and the exit code still speaks.
    let _ = std::io::stdout().write_all(response.stdout.as_bytes());
    let _ = std::io::stderr().write_all(response.stderr.as_bytes());
    response.exit
}

/// The directory that holds our `iris/`. It comes from our own path, never from the environment,
/// which the agent controls. The path as the host wrote it comes first: `iris/` may be a link.
fn own_root(program: &Path) -> Option<PathBuf> {
    let is_plain = program.is_absolute()
        && program
            .components()
            .all(|part| part != Component::ParentDir);
    if is_plain && let Some(root) = Store::root_of(program) {
        return Some(root.to_owned());
    }
    Store::root_of(&std::env::current_exe().ok()?).map(Path::to_owned)
}

/// Records an error or a panic as a fault of the hook.
fn guarded<T>(host: &dyn Host, hook: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(notice!("limit-panic").into()));
    outcome.inspect_err(|error| {
        host.installation()
            .record_fault(hook, LogEntry::default(), error)
    })
}

fn policy_of(host: &dyn Host) -> InForce {
    let in_force = InForce::of(host.store());
    if in_force.files.stands_alone() {
        Shared::do_without_if_gone(host.store());
    }
    in_force.policy.lang.into_iter().for_each(i18n::select);
    in_force
}

fn work(host: &dyn Host, name: &str, arguments: &[String]) -> Result<()> {
    if name != BACKGROUND && name != WORKER {
        return Err(notice!("hook-unknown").into());
    }
    process::leave_session();
    let auditing = Auditing {
        host,
        policy: &policy_of(host).policy,
    };
    let operand = arguments
        .iter()
        .find(|argument| !argument.starts_with("--"));
    if name == BACKGROUND {
        return auditing.work(operand.map(Path::new));
    }
    let (session, start) = (operand.map_or("", String::as_str), clock::now());
    auditing.work_now(&Work::whole(&host.current_workspace()?, session))?;
    // The guide has people look for "pending written", and an audit that finds nothing writes none.
    let lines = journal::read_back(host.store()).since(start).flatten();
    let reports = lines.filter(|it| it.outcome == Outcome::Report && it.session == session);
    let said = Vec::from_iter(reports.map(|it| it.summary)).join("\n");
    eprintln!(
        "{}",
        if said.is_empty() {
            t!("audit-nothing-pending")
        } else {
            said
        }
    );
    Ok(())
}

fn respond(host: &dyn Host, hook: &'static HookSpec, is_typed: &mut bool) -> Result<Reply> {
    let in_force = policy_of(host);
    let (mut caller, event) = payload::receive(host, hook)?;
    *is_typed = caller.is_typed;
    if caller.synthetic && !hook.is_gate() {
        return Ok(Reply::Nothing);
    }
    if duplicates::is_repeat(host, &caller) {
        return Ok(Reply::Nothing);
    }
    let store = host.store();
    caller.synthetic |= host.installation().is_in_live_test();
    if !(caller.synthetic || caller.probe || caller.is_by_hand()) {
        heartbeat::beat(
            store,
            host.spec().heartbeat_name(&caller.workspace.0),
            hook.name,
        );
    }
    let invocation = Invocation::new(host, hook, &in_force.policy, caller);
    match &in_force.source {
        Err(error) => invocation.log_standing_fault(error),
        Ok(_) if invocation.caller.probe => {}
        Ok(_) => match in_force.remember(store) {
            Ok(changed_keys) => journal::note_policy_change(store, &changed_keys),
            Err(error) => invocation.log_standing_fault(&error),
        },
    }
    invocation.attempt(invocation.put_times_back());
    let mut reply = match event {
        HookEvent::BeforeTool(call) => invocation.before_tool(call)?,
        HookEvent::AfterTool {
            call,
            finish,
            output,
        } => invocation.after_tool(call, finish, output),
        HookEvent::BatchDone(results) => invocation.batch_done(&results),
        HookEvent::Turn(turn) => {
            invocation.settle_last_turn();
            invocation.log_unanswered();
            invocation.prompt(&turn)
        }
        HookEvent::ChildStarted { goal } => invocation.child_started(&goal),
        HookEvent::ChildStopped(stop) => invocation.child_stopped(&stop)?,
        HookEvent::Start {
            self_check,
            lost_jobs,
        } => {
            invocation.note_plugin(lost_jobs);
            invocation.attempt(invocation.vaults().sweep());
            invocation.attempt(invocation.attach_filter());
            invocation.start(self_check)
        }
        HookEvent::Command(words) => invocation.command(&words),
        HookEvent::Answer(text) => invocation.with_personal_data(&text),
        HookEvent::Attachments(paths) => invocation.secret_files(paths),
        HookEvent::Unimportant => Reply::Nothing,
        HookEvent::TurnEnded => {
            invocation.settle_turn();
            invocation.log_unanswered();
            invocation.with_leaks(invocation.turn_ended()?)
        }
        HookEvent::ModelRequest(messages) => {
            invocation.confirm_reports(&messages);
            invocation.model_request(messages)
        }
    };
    reply.rewrite_for_person(|text| invocation.as_plain_text(text));
    Ok(invocation.post(reply))
}
