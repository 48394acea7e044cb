//! What hosts call: a payload in, a reply out. A gate that cannot do its work blocks; other hooks never do.

mod gate;
mod guards;
mod lifecycle;

use std::io::{Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use crate::audit::Auditing;
use crate::audit::queue::Work;
use crate::gate::Violation;
use crate::host::{self, Caller, HookEvent, Host, REHEARSAL_MARKER, Reply};
use crate::i18n::{self, t};
use crate::journal::{self, LogEntry, Outcome, Topic, heartbeat};
use crate::policy::Policy;
use crate::store::Store;
use crate::sys::{env, process};

const MAX_PAYLOAD: u64 = 64 << 20;
/// Less than the timeout that the gate is registered with: hosts run the tool when that passes.
const GATE_SECONDS: u32 = 10;

/// One call of one hook.
struct Invocation<'a> {
    host: &'a dyn Host,
    policy: &'a Policy,
    caller: Caller,
}

/// Runs `PROGRAM hook HOST NAME [ARGUMENTS]`, given the words after `hook`. Returns the exit code.
pub fn run(program: &Path, words: &[String]) -> u8 {
    let located = match words {
        [host, name, arguments @ ..] => {
            own_root(program).and_then(|root| host::for_hook(host, root, arguments)).map(|host| (host, name, arguments))
        }
        _ => None,
    };
    let Some((host, name, arguments)) = located else {
        i18n::select(None);
        eprintln!("{}", t!("hook-usage"));
        return 2;
    };
    let is_gate = host.is_gate(name);
    if is_gate {
        process::die_after(GATE_SECONDS);
    }
    process::survive_file_size_limit();
    // A panic's message could quote the payload.
    panic::set_hook(Box::new(|_| {}));
    let reply = panic::catch_unwind(AssertUnwindSafe(|| respond(&*host, name, arguments)))
        .unwrap_or_else(|_| Err(t!("limit-panic")));
    let reply =
        reply.unwrap_or_else(
            |cause| if is_gate { gate::refuse(&*host, Violation::unjudged(cause)) } else { Reply::Nothing },
        );
    let response = host.encode(name, &reply);
    // With the pipes closed there is nobody left to tell, and the exit code still speaks.
    let _ = std::io::stdout().write_all(response.stdout.as_bytes());
    let _ = std::io::stderr().write_all(response.stderr.as_bytes());
    response.exit
}

/// The directory that holds our `iris/`. It comes from our own path, never from the environment, which the agent
/// controls. The path as the host wrote it comes first, because `iris/` may be a link.
fn own_root(program: &Path) -> Option<PathBuf> {
    let as_written = program.is_absolute() && !program.components().any(|part| part == std::path::Component::ParentDir);
    let binary = if as_written && Store::root_of(program).is_some() {
        program.to_owned()
    } else {
        std::env::current_exe().ok()?
    };
    Store::root_of(&binary).map(Path::to_owned)
}

fn respond(host: &dyn Host, name: &str, arguments: &[String]) -> Result<Reply, String> {
    let policy = &Policy::load(&host.store().policy()).unwrap_or_default();
    i18n::select(policy.lang);
    let operand = arguments.iter().find(|argument| !argument.starts_with("--"));
    if matches!(name, "background" | "worker") {
        process::leave_session();
        let auditing = Auditing { host, policy };
        match name {
            "background" => auditing.work(operand.map(PathBuf::from).as_ref()),
            _ => auditing.work_now(&Work::whole(&host.current_site(), operand.map_or("", String::as_str))),
        }
        return Ok(Reply::Nothing);
    }
    process::widen_input_pipe();
    let mut payload = Vec::new();
    std::io::stdin()
        .lock()
        .take(MAX_PAYLOAD + 1)
        .read_to_end(&mut payload)
        .map_err(|cause| t!("limit-payload", cause = cause))?;
    if payload.len() as u64 > MAX_PAYLOAD {
        return Err(t!("limit-payload-size", limit = MAX_PAYLOAD >> 20));
    }
    let decoded = host.decode(name, &payload).or_else(|_| host.decode(name, without_lone_surrogates(&mut payload)));
    let (mut caller, event) = decoded.map_err(|error| error.to_string())?;
    drop(payload);
    if caller.synthetic && !matches!(event, HookEvent::BeforeTool(_)) {
        return Ok(Reply::Nothing);
    }
    caller.synthetic |=
        env::var(REHEARSAL_MARKER).is_some_and(|ticket| host.store().rehearsal_ticket(&ticket).exists());
    let typed_by_hand = caller.session.is_empty() && caller.cwd.is_empty();
    if !(caller.synthetic || caller.probe || typed_by_hand) {
        heartbeat::beat(host.store(), host.heartbeat_name(&caller.site), name);
    }
    let invocation = Invocation { host, policy, caller };
    Ok(match event {
        HookEvent::BeforeTool(call) => invocation.before_tool(call),
        HookEvent::AfterTool { call, finish, output, fence_at } => {
            invocation.after_tool(&call, finish, output, fence_at)
        }
        HookEvent::Turn { prompt, first, carries_context } => {
            invocation.turn(prompt.as_deref(), first, carries_context)
        }
        HookEvent::ChildStarted { goal } => invocation.child_started(&goal),
        HookEvent::ChildStopped(stop) => invocation.child_stopped(&stop),
        HookEvent::Start { self_check } => invocation.start(self_check),
        HookEvent::TurnEnded => invocation.turn_ended(),
        HookEvent::ModelRequest(messages) => invocation.model_request(messages),
    })
}

/// JavaScript and Python write half an emoji as an escape that no Rust string can hold. It becomes U+FFFD.
fn without_lone_surrogates(json: &mut [u8]) -> &[u8] {
    let unit = |json: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(json.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}

impl Invocation<'_> {
    fn entry(&self, topic: Topic, outcome: Outcome) -> LogEntry {
        let Caller { site, session, agent, synthetic, .. } = &self.caller;
        LogEntry {
            agent: crate::text::clip(agent, 200),
            probe: *synthetic,
            ..LogEntry::new(topic, outcome, site, session)
        }
    }

    fn log(&self, entry: &LogEntry) {
        if !self.caller.probe {
            journal::append(self.host.store(), entry);
        }
    }

    fn auditing(&self) -> Auditing<'_> {
        Auditing { host: self.host, policy: self.policy }
    }
}
