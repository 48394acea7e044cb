//! Child processes that outstay neither their time nor us.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{OnceLock, mpsc};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use crate::error::{AtPath, Result};
use crate::sys::fs;

const OUTPUT_LIMIT: u64 = 1 << 20;

/// The bytes of the running program. Read once, and before root becomes a user who may not be able
/// to.
pub fn own_binary() -> Result<&'static [u8]> {
    static BYTES: OnceLock<Vec<u8>> = OnceLock::new();
    if let Some(bytes) = BYTES.get() {
        return Ok(bytes);
    }
    let bytes = std::env::current_exe()
        .and_then(std::fs::read)
        .at(Path::new("iris-setup"))?;
    Ok(BYTES.get_or_init(|| bytes))
}

pub struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The last lines of both streams, which is where programs explain a failure.
    pub fn last_words(&self) -> String {
        let lines = self
            .stderr
            .lines()
            .chain(self.stdout.lines())
            .filter(|line| !line.trim().is_empty());
        let lines: Vec<_> = lines.collect();
        let last = lines[lines.len().saturating_sub(6)..].join(" ");
        crate::text::one_line(&console::strip_ansi_codes(&last))
    }
}

/// Children that end when we do, even if we are killed.
///
/// The group's leader is a shell that waits for a pipe of ours to close, and then ends the group.
pub struct Group {
    leader: Child,
}

impl Group {
    pub fn new() -> io::Result<Group> {
        let leader = Command::new("/bin/sh")
            .args([
                "-c",
                "trap '' TERM; read _; kill -TERM 0; sleep 1; kill -KILL 0",
            ])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Group { leader })
    }

    /// Runs a command to its end or, after `limit`, kills the whole group.
    pub fn run(
        &self,
        command: &mut Command,
        input: &[u8],
        limit: Duration,
    ) -> io::Result<Finished> {
        // Files rather than pipes: a grandchild that keeps a stream open cannot make us wait.
        let scratch = fs::scratch_directory();
        let stdout = tempfile::tempfile_in(&scratch)?;
        let stderr = tempfile::tempfile_in(&scratch)?;
        let group = self.leader.id().cast_signed();
        command
            .stdin(file_holding(input)?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let mut child = command.process_group(group).spawn()?;
        let status = wait(&mut child, limit)?;
        if status.is_none() {
            // An error means that the group is already gone.
            let _ = killpg(Pid::from_raw(group), Signal::SIGKILL);
            child.wait()?;
        }
        Ok(Finished {
            status,
            stdout: text_of(stdout)?,
            stderr: text_of(stderr)?,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The leader alone: what a finished child left running, it meant to.
        let _ = self.leader.kill().and_then(|()| self.leader.wait());
    }
}

/// Runs one command in a group of its own.
pub fn run(command: &mut Command, input: &[u8], limit: Duration) -> io::Result<Finished> {
    Group::new()?.run(command, input, limit)
}

/// All that a command which starts no other prints, in a file that has no name. It fails unless the
/// command has succeeded by the `deadline`.
pub fn output_of(command: &mut Command, input: &[u8], deadline: Instant) -> io::Result<File> {
    let mut stdout = tempfile::tempfile_in(fs::scratch_directory())?;
    command.stdin(file_holding(input)?).stderr(Stdio::null());
    let mut child = command.stdout(stdout.try_clone()?).spawn()?;
    match wait(
        &mut child,
        deadline.saturating_duration_since(Instant::now()),
    )? {
        Some(status) if status.success() => stdout.rewind().map(|()| stdout),
        Some(status) => Err(io::Error::other(status.to_string())),
        None => child
            .kill()
            .and_then(|()| child.wait())
            .and(Err(io::ErrorKind::TimedOut.into())),
    }
}

fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(fs::scratch_directory())?;
    file.write_all(bytes)?;
    file.rewind().map(|()| file)
}

/// The first line that `is_answer`, from a server that would stop if its input ended. The `request`
/// must fit in a pipe.
pub fn ask_server(
    mut command: Command,
    request: &[u8],
    is_answer: fn(&str) -> bool,
    limit: Duration,
) -> io::Result<Option<String>> {
    let group = Group::new()?;
    let leader = group.leader.id().cast_signed();
    let (input, mut held_open) = io::pipe()?;
    let (output, written) = io::pipe()?;
    held_open.write_all(request)?;
    command.stdin(input).stdout(written).stderr(Stdio::null());
    let mut child = command.process_group(leader).spawn()?;
    // It holds the end that the server writes to, and would keep us from seeing that close.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = BufReader::new(output).lines().map_while(io::Result::ok);
        sender.send(lines.find(|line| is_answer(line)))
    });
    let answer = receiver.recv_timeout(limit).unwrap_or_default();
    // An error means that the group is already gone.
    let _ = killpg(Pid::from_raw(leader), Signal::SIGKILL);
    child.wait()?;
    Ok(answer)
}

fn text_of(mut stream: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.rewind()?;
    stream.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Starts a command that holds none of our streams, and does not wait for it.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .current_dir("/")
        .spawn()
}

/// Leaves the host's session, so that the host killing its hook's process tree does not reach us.
pub fn leave_session() {
    // Fails only for a group leader, as when a person runs the worker from a shell.
    let _ = nix::unistd::setsid();
}

/// Ends this process by signal after `seconds`, whatever it is then waiting for.
pub fn die_after(seconds: u32) {
    nix::unistd::alarm::set(seconds);
}

/// Makes a file size limit a write error like a full disk, not the end of the process.
pub fn survive_file_size_limit() {
    let _ = nix::sys::signal::SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Lets a host write a long conversation to us with fewer waits.
pub fn widen_input_pipe() {
    #[cfg(target_os = "linux")]
    let _ = nix::fcntl::fcntl(io::stdin(), nix::fcntl::FcntlArg::F_SETPIPE_SZ(256 << 10));
}

/// Holds Ctrl-C back until `work` is done.
pub fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    let interrupt = nix::sys::signal::SigSet::from(Signal::SIGINT);
    let _ = interrupt.thread_block();
    let result = work();
    let _ = interrupt.thread_unblock();
    result
}

/// Waits for a child to end, or for `limit`.
pub fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        match child.try_wait()? {
            None if started.elapsed() < limit => {
                std::thread::sleep(
                    (started.elapsed() / 10)
                        .clamp(Duration::from_micros(200), Duration::from_millis(50)),
                );
            }
            status => return Ok(status),
        }
    }
}

pub fn is_running(pid: i32) -> bool {
    pid > 0 && kill(Pid::from_raw(pid), None) != Err(nix::errno::Errno::ESRCH)
}

/// The process that started this one. For a hook, that is the host or a shell of the host's.
pub fn parent() -> Option<i32> {
    Some(nix::unistd::getppid().as_raw()).filter(|pid| *pid > 1)
}
