//! Queries of containers, services, schedules and the machine.

use super::options::{lacks, starts_with_any};
use crate::gate::args::Args;
use crate::gate::effect::Run;

const CONTAINER_QUERIES: &[&str] = &[
    "^ps|images|inspect|info|version|logs|port|top|stats|diff|history",
    "^container ls|list|ps|inspect|logs|port|top|diff",
    "^image ls|list|inspect|history",
    "^network|volume ls|list|inspect",
    "^context ls|show|inspect",
    "^plugin ls",
    "^system df|info",
];
const COMPOSE_QUERIES: &[&str] = &["^ps|ls|config|images|logs|top|version"];
const SERVICE_QUERIES: &[&str] = &[
    "^status|show|cat|is-active|is-enabled|is-failed|is-system-running|get-default",
    "^list-units|list-unit-files|list-timers|list-sockets|list-paths|list-jobs|list-dependencies",
    "^show-environment",
];

pub fn only_looks(run: &Run) -> bool {
    match run.program.as_str() {
        "docker" | "podman" => containers(run),
        "docker-compose" => compose(run, run.words()),
        "systemctl" => services(run),
        "loginctl" => {
            let args = run.parse(&["-p"]);
            starts_with_any(&args, &["^list-users|list-sessions|show-user|user-status"])
                && args.has_only(&["-p", "--property", "--no-pager"])
        }
        // With `-a`, every later assignment would reach the programs that are started.
        "set" => run
            .words()
            .all(|word| word == "pipefail" || word.chars().all(|letter| "-+euxo".contains(letter))),
        "crontab" => {
            let args = run.parse(&["-u"]);
            args.has_option(&["-l"]) && args.has_only(&["-l", "-u"]) && args.operands.is_empty()
        }
        "ip" => {
            let args = run.parse(&[]);
            let shows = matches!(
                args.operands[..],
                ["a" | "addr" | "address" | "r" | "route" | "link"] | [_, "show" | "list", ..]
            );
            shows && args.has_only(&["-4", "-6", "-br", "-brief", "-o", "-j"])
        }
        "date" => {
            let args = run.parse(&["-d", "--date", "-r", "-I"]);
            let only_formats = args.operands.iter().all(|word| word.starts_with('+'));
            only_formats && lacks(run, &args, &["-s", "--set"])
        }
        "hostname" => run.words().all(|word| matches!(word, "-s" | "-f" | "-I")),
        "mount" => run.args.is_empty(),
        _ => false,
    }
}

fn containers(run: &Run) -> bool {
    let args = Args::parse_leading(run.words(), &[]);
    // The options before a subcommand choose another daemon, which may be another machine.
    if !args.has_only(&["-v", "--version", "--help"]) {
        return false;
    }
    match &args.operands[..] {
        [] => true,
        ["compose", words @ ..] => compose(run, words.iter().copied()),
        _ => starts_with_any(&args, CONTAINER_QUERIES),
    }
}

fn compose<'a>(run: &Run, words: impl Iterator<Item = &'a str>) -> bool {
    const VALUED: &[&str] = &["-f", "--file", "-p", "--project-name"];
    let leading = Args::parse_leading(words, VALUED);
    let own = Args::parse(leading.operands.iter().copied(), &[]);
    leading.has_only(VALUED)
        && starts_with_any(&leading, COMPOSE_QUERIES)
        && lacks(run, &own, &["-o", "--output", "--lock-image-digests"])
}

fn services(run: &Run) -> bool {
    const VALUED: &[&str] = &["-t", "--type", "--state", "-p", "--property", "-n", "-o"];
    // Any other option before the verb might take what looks like the verb as its value.
    #[rustfmt::skip]
    const FLAGS: &[&str] = &[
        "--user", "--system", "-a", "--all", "--failed", "--no-pager", "--no-legend", "--plain",
        "-l", "--full", "-q", "--quiet", "--version",
    ];
    let leading = Args::parse_leading(run.words(), VALUED);
    leading.has_only(&[VALUED, FLAGS].concat())
        && (leading.operands.is_empty() || starts_with_any(&leading, SERVICE_QUERIES))
        && lacks(run, &run.parse(VALUED), &["-H", "--host"])
}
