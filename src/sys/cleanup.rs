//! Tidying up that happens however we end, by Ctrl-C or `kill -9` too.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

const PREAMBLE: &str = "trap '' HUP INT TERM; PATH=/usr/bin:/bin:$PATH";
/// With no line to read we were killed, and a `process::Group` takes a second to end its children.
const REMOVE: &str = r#"read _ || sleep 2; rm -rf -- "$1""#;
/// Without `/proc` it finds nothing.
const END_MARKED: &str = r#"
read _
for file in $(grep -lsF -e "$1" /proc/[0-9]*/environ); do
    process=${file%/environ}
    kill -KILL "${process#/proc/}"
done"#;

/// A shell that waits on a pipe of ours, and does its work when this is dropped or we are gone.
pub struct Cleanup(Child);

impl Cleanup {
    /// Removes a file or a directory. It follows no link.
    pub fn removing(path: &Path) -> io::Result<Cleanup> {
        Cleanup::start(REMOVE, path.as_os_str())
    }

    /// Ends the processes that inherited a variable with this unique value, which finds the
    /// descendants that left their process group too.
    pub fn ending_marked(name: &str, value: &str) -> io::Result<Cleanup> {
        Cleanup::start(END_MARKED, format!("{name}={value}").as_ref())
    }

    fn start(script: &str, argument: &OsStr) -> io::Result<Cleanup> {
        Command::new("/bin/sh")
            .args(["-c", &format!("{PREAMBLE}; {script}"), "sh"])
            .arg(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map(Cleanup)
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // Either fails only if somebody has killed the shell.
        if let Some(pipe) = &mut self.0.stdin {
            let _ = pipe.write_all(b"\n");
        }
        let _ = self.0.wait();
    }
}
