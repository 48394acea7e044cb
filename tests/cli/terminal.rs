//! A person at a terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{Options, spawn_with_options};

use crate::home::Run;

/// More than any line needs, so that only the program folds text.
const SIZE: u16 = 1000;

/// Waits for each text, and then types its keys. `stdout` is the screen as it is left.
pub fn drive(command: Command, script: &[(&str, &str)]) -> Run {
    let mut sized = Command::new("/bin/sh");
    sized.args([
        "-c",
        &format!("stty rows {SIZE} cols {SIZE} && exec \"$@\""),
        "sh",
    ]);
    sized.arg(command.get_program()).args(command.get_args());
    sized.current_dir(command.get_current_dir().unwrap());
    sized.env_clear().env("TERM", "xterm").env("COLUMNS", "100");
    sized.envs(
        command
            .get_envs()
            .map(|(name, value)| (name, value.unwrap())),
    );

    let mut session = spawn_with_options(sized, Options::new().timeout_ms(Some(60_000))).unwrap();
    // rexpect makes one character of each byte.
    let mut received = String::new();
    for (text, keys) in script {
        let awaited: String = text.bytes().map(char::from).collect();
        received += &session.exp_string(&awaited).expect(text);
        received += &awaited;
        session.send(keys).unwrap();
        session.flush().unwrap();
    }
    received += &session.exp_eof().unwrap();

    let bytes: Vec<u8> = received.chars().map(|c| c.try_into().unwrap()).collect();
    let mut terminal = vt100::Parser::new(SIZE, SIZE, 0);
    terminal.process(&bytes);
    let lines = terminal.screen().contents();
    let stdout = lines
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect();
    let code = match session.process().wait().unwrap() {
        WaitStatus::Exited(_, code) => code,
        _ => -1,
    };
    Run {
        code,
        stdout,
        stderr: String::new(),
    }
}
