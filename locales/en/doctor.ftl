## The summary

healthy-sites = { $count } healthy profiles
verdict-healthy = Protected.
verdict-relaxed = Installed, but iris.toml lets dangerous calls through. Warnings: { $warnings }
verdict-warnings = Protected. Warnings: { $warnings }
verdict-failures = NOT fully protected. Failures: { $failures }, warnings: { $warnings }. For more on one: iris-setup doctor --explain ID
left-for-you = Left as it is: { $id }. Somebody may have meant it, or only you know what was meant.
left-for-consent = Left as it is: { $id }. Consent is yours to give, with --accept-hooks.
repair-safe = `iris-setup doctor --fix` does this.
repair-consent = `iris-setup doctor --fix --accept-hooks` does this.
repair-manual = `--fix` leaves this to you.
troubleshooting =
    # Troubleshooting

    Every finding of `iris-setup doctor` has one of these ids. `iris-setup doctor --explain ID` prints its section, and
    `--explain all` this page.

## Findings

host-version-unknown = Could not tell the version of { $program }.
not-installed = { $path } has none of our hooks.
    .remedy = { $command }
event-misspelt = "{ $event }" at { $place } is not an event, so its hooks never run.
    .remedy = Rename it to { $meant }.
entry-missing = Our entry for { $event } is not in { $path }.
    .remedy = { $command }
entry-duplicate = The hook is registered { $count } times, first at { $place }.
    .remedy = { $command }
entry-differs = The entry at { $place } is not what this release and iris.toml call for.
    .remedy = { $command }
entry-weakened = The gate at { $place } has "{ $key }" set, so it cannot block every call.
    .remedy = { $command }
matcher-misses = The matcher { $matcher } at { $place } misses { $tools }.
    .remedy = { $command }
path-ours = { $word } at { $place } is not an absolute path, and no shell expands it.
    .remedy = { $command }
file-missing = { $path } is missing.
    .remedy = { $command }
file-not-executable = { $path } is not executable.
    .remedy = { $command }
file-edited = { $path } has been changed since it was installed.
    .remedy = { $command }
file-hand-made = { $path } is not the canonical copy (- canonical, + found).
    .remedy = { $command }
writable-by-others = Other users can write { $path }.
    .remedy = chmod go-w { $quoted }
install-outdated = The installed files are from { $installed }, and differ from those of this release, { $running }.
    .remedy = { $command }
install-newer = The installation is from { $installed }, newer than this program, { $running }.
    .remedy = Upgrade iris-setup before changing anything with it.
observe = The gate is in observe mode: it logs, and blocks nothing.
    .remedy = Set mode = "enforce" in { $path }
rules-off = Switched off: { $rules }.
    .remedy = Set them to "block" in { $path }
probe-passed = The registered gate judged all { $total } probes rightly.
probe-failed = The gate judged { $count } of { $total } probes wrongly.
    .remedy = { $command }
probe-got-through = gets through ({ $rule }): { $probe }
probe-wrongly-blocked = wrongly blocked: { $probe }
probe-timeout = The gate gave no answer within { $seconds } s, after which the host runs the tool.
    .remedy = { $command }
probe-noise = The gate's answer is not clean JSON, so the host ignores it.
    .remedy = { $command }
probe-unstartable = The gate cannot be started: { $cause }.
    .remedy = { $command }
probe-not-registered = Not fired: the host would not run this gate.
probe-broken-file = Not fired: a file that the gate needs is broken.
probe-same-gate = Not fired again: the same gate has already failed.
probe-as-root = Not fired: the gate belongs to another user, and root does not run it.
activity = Last fired: { $times }.
activity-none = Not yet seen firing in a real session.
undelivered = Conversations with a report waiting: { $count }, the oldest from { $when }.
    .remedy = { $command }
last-audit-failed = The last audit failed { $when }: { $cause }
    .remedy = { $command }

## The checks

check-config = The config parses.
    .about = A host ignores a config file that does not parse, and runs with no hooks. Of two `hooks` keys it keeps the last. Claude Code also drops a whole settings file for one bad PreToolUse entry or a setting of the wrong type, so the doctor also asks it about a copy of the file.
    .fix = Correct the line that the finding names, or put an earlier file back with `iris-setup restore`. Do it before `hermes config set`, which replaces a broken file.
check-event = Every event is spelt as the host knows it.
    .about = A host skips hooks under an event that it does not know.
    .fix = Move the hooks to the right event. Other people's hooks are yours to move.
check-entries = Our entries are all there.
    .about = Another installer, a dotfile manager or a hand edit can drop or change one of our entries.
    .fix = Register the entry again.
check-duplicate = Each hook is registered once.
    .about = A hook registered twice may fire twice.
    .fix = Keep one entry.
check-matcher = The gate sees every tool that matters.
    .about = A matcher that misses the shell tool leaves every command ungated. One that misses the code, file or web tools leaves a way round the gate.
    .fix = Restore our matcher.
check-path = Hook paths are absolute.
    .about = Hosts run hooks without a shell, so `bash ~/x.sh` and `$HOME/x.sh` fail. A bare `~/x.sh` depends on `HOME`, and a relative path on where the host was started. Hermes then runs the tool anyway.
    .fix = Write the absolute path. Other people's hooks are yours to correct.
check-managed = No managed config overrides ours.
    .about = A list for an event in `/etc/hermes/config.yaml` replaces the user's list for that event.
    .fix = Have the administrator add our entry; `iris-setup install --dry-run` prints it.
check-host = The host is installed.
    .about = Installing works before the host is there, as in an image build, but nothing can be proven until it is.
    .fix = Install the host and put it on PATH.
check-executable = The scripts and the binary are there and executable.
    .about = Hermes 0.19 runs the tool when a hook's script is missing. If only the binary is, the gate's launcher blocks every gated call.
    .fix = Write the file again.
check-checksum = Every file is as it was installed.
    .about = Contents are compared, so a reset modification time hides nothing. This finds drift; it is no defence against someone who can also rewrite the receipt. A hand-made script is a warning, shown with its differences.
    .fix = Write the canonical copy. What it replaces is backed up.
check-permissions = No other user can write our files.
    .about = Whoever can write a hook, its directory or the policy can turn the gate off, or run code as you.
    .fix = Take write permission away from group and others.
check-outdated = The installation is current.
    .about = Hooks run their own copy of the binary, so upgrading the package does not upgrade them.
    .fix = Install again; consent and `iris.toml` are kept.
check-receipt = The receipt reads.
    .about = `iris/receipt.json` says what was written. Without it, edited and outdated files cannot be told apart.
    .fix = Upgrade iris-setup if the receipt is from a newer one. If it is damaged, move it away and install again.
check-policy = iris.toml reads.
    .about = After a mistake in `iris.toml` the hooks use the built-in policy, so your own rules and paths are not in force.
    .fix = Correct the line that the finding names.
check-observe = The gate enforces.
    .about = In observe mode the gate logs what it would block, and lets it run.
    .fix = Read `iris-setup log --blocked`, then set `mode = "enforce"`.
check-rules-off = The default rules are on.
    .about = A rule that is off protects nothing, and is not probed.
    .fix = Prefer a narrow exception: `trusted_hosts`, or `iris-setup allow`.
check-probe = The gate answers probes rightly.
    .about = Harmless and dangerous sample calls go to the registered command as JSON, as the host would send them. A wrong verdict, a timeout, or anything else on stdout is a failure. A hook without consent is never run.
    .fix = Replace the gate with the canonical one.
check-activity = The hooks have fired.
    .about = When each hook last ran in a real session. Probes and the hosts' own doctors do not count.
    .fix = If you have used the agent since installing and nothing has fired, restart it, then run `iris-setup doctor --live`.
check-undelivered = No report is waiting.
    .about = A report waits for the next turn of its own conversation, which may have ended. It waits for 90 days.
    .fix = Resume that conversation, or read it with `iris-setup reports ID` and end the wait with `--dismiss`.
check-last-audit = The last audit did not fail.
    .about = A failed audit is retried at a later turn or stop, after a back-off. Its work stays queued.
    .fix = Mend the cause, then try it with `iris-setup audit --model`.
