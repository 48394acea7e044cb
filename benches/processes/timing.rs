//! Timing whole processes, in turns, so that a busy moment falls on all of them alike.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Call {
    pub command: Command,
    pub input: String,
    /// What its output must hold. A program that fails quickly is not fast.
    pub expected: &'static str,
}

impl Call {
    /// Runs it as a host would, through pipes. Returns the milliseconds that it took, and its
    /// standard error.
    pub fn run(&mut self) -> (f64, String) {
        let started = Instant::now();
        let command = self
            .command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().expect("the program starts");
        // /bin/true does not read.
        let _ = child
            .stdin
            .take()
            .expect("stdin is piped")
            .write_all(self.input.as_bytes());
        let output = child.wait_with_output().expect("the program ends");
        let elapsed = started.elapsed().as_secs_f64() * 1e3;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(
            stdout.contains(self.expected),
            "{:?}: {stdout}{stderr}",
            self.command
        );
        (elapsed, stderr.into_owned())
    }

    /// The most megabytes that were resident in any one of its processes, from GNU time.
    pub fn peak_memory(&self) -> f64 {
        let mut command = Command::new("/usr/bin/time");
        command
            .args(["-f", "%M"])
            .arg(self.command.get_program())
            .args(self.command.get_args());
        command.env_clear().envs(
            self.command
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let (_, stderr) = Call {
            command,
            input: self.input.clone(),
            expected: self.expected,
        }
        .run();
        let kibibytes: f64 = stderr
            .lines()
            .last()
            .and_then(|line| line.parse().ok())
            .expect("GNU time's figure");
        kibibytes * 1024.0 / 1e6
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median milliseconds of each call, after a round to warm up. Each round begins with another,
/// as a fixed place in the order is worth up to a tenth.
pub fn in_turns<const N: usize>(rounds: usize, calls: [&mut Call; N]) -> [f64; N] {
    let mut rounds = vec![[0.0; N]; rounds + 1];
    for (number, round) in rounds.iter_mut().enumerate() {
        for index in (number..number + N).map(|index| index % N) {
            round[index] = calls[index].run().0;
        }
    }
    std::array::from_fn(|index| median(rounds[1..].iter().map(|round| round[index]).collect()))
}
