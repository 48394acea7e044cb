## The summary

healthy-sites = { $count } healthy profiles
checks-passed = { $count ->
        [one] 1 check passed
       *[other] { $count } checks passed
    }
verdict-proven = Protected, as the real host has proven.
verdict-configured = Configured, but not proven.
verdict-observing = NOT protected: the gate only observes.
verdict-failures = NOT protected. Failures: { $failures }, warnings: { $warnings }.
verdict-warnings = Warnings: { $warnings }.
verdict-explain = For details: iris-setup doctor --explain ID
verdict-prove = To prove it: { $command }
caveat-active-profile = The active profile has no hooks.
caveat-rules-off = Some default rules are off.
left-for-you = Left as it is: { $id }. It may be deliberate, or it needs your decision.
left-for-consent = Left as it is: { $id }. To give consent, add --accept-hooks.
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
writable-by-others = Other users can write { $path }.
    .remedy = chmod go-w { $quoted }
owned-by-another = { $path } belongs to another user, who can change it at will.
    .remedy = sudo chown { $user } { $quoted }
install-outdated = The installed files are from { $installed }, and differ from those of this release, { $running }.
    .remedy = { $command }
install-newer = The installation is from { $installed }, newer than this program, { $running }.
    .remedy = Upgrade iris-setup before changing anything with it.
observe = The gate is in observe mode: it logs, and blocks nothing.
    .remedy = Set mode = "enforce" in { $path }
rules-off = Switched off: { $rules }.
    .remedy = Set them to "block" in { $path }
guards-off = Off by your choice: { $keys }.
dead-program = { $key } = "{ $value }" matches no program.
    .remedy = Give one program's name, and put the other words in args. Use one rule for each program.
dead-argument = "{ $value }" in { $key } matches only if it is typed as one quoted argument.
    .remedy = Give each word as an item of its own. To look inside one argument, put * at both ends.
dead-unexpanded = "{ $value }" in { $key } is not expanded, so it matches no path.
    .remedy = Start with ~/ for your home, or write the whole path.
dead-path = "{ $value }" in { $key } does not match what it seems to.
    .remedy = Use only * and ? within a component, and no . or .. among them. A directory covers all that is in it.
dead-host = "{ $value }" in { $key } matches no host.
    .remedy = Give a bare name such as sh.rustup.rs, or *.corp.example for subdomains.
hook-failed = The hook could not do its job { $when }: { $cause }
    .remedy = { $command }
secrets-unread = { $cause } The values in it are neither masked nor kept out of calls.
    .remedy = Make it a regular file that you can read.
probe-passed = The registered gate judged all { $total } probes correctly.
probe-failed = The gate judged { $count } of { $total } probes incorrectly.
    .remedy = { $command }
probe-got-through = gets through ({ $rule }): { $probe }
probe-wrongly-blocked = wrongly blocked: { $probe }
probe-timeout = The gate gave no answer within { $seconds } s, after which the host runs the tool.
    .remedy = { $command }
probe-noise = The gate's answer is not clean JSON, so the host ignores it.
    .remedy = { $command }
probe-unstartable = The gate cannot be started: { $cause }.
    .remedy = { $command }
probe-not-registered = Not tested: the host would not run this gate.
probe-broken-file = Not tested: a file that the gate needs is broken.
probe-same-gate = Not tested again: the same gate has already failed.
probe-as-root = Not tested: the gate belongs to another user, and root does not run it.
activity = Last fired: { $times }.
activity-none = Not yet seen firing in a real session.
proof-none = Not proven through the real host.
proof-holds = Proven { $when }, and nothing that it depended on has changed.
proof-lapsed = The proof from { $when } has lapsed: { $what } has changed.
proof-of-version = the host's version
proof-of-settings = the directory or a setting of the host
undelivered = Conversations with a report waiting: { $count }, the oldest from { $when }.
    .remedy = { $command }
last-audit-failed = The last audit failed { $when }: { $cause }
    .remedy = { $command }

## The checks

check-config = The config is valid.
    .about = A host ignores a config file that does not parse, and runs with no hooks. Of two `hooks` keys it keeps the last. Claude Code also drops a whole settings file for one bad PreToolUse entry or a setting of the wrong type, so the doctor also asks it about a copy of the file.
    .fix = Correct the line that the finding names, or put an earlier file back with `iris-setup restore`. Do it before `hermes config set`, which replaces a broken file.
check-event = Every event is spelt as the host knows it.
    .about = A host skips hooks under an event that it does not know.
    .fix = Move the hooks to the right event. Move any hooks that are not from iris-setup yourself.
check-entries = Our entries are all there.
    .about = Another installer, a dotfile manager or a hand edit can drop or change one of our entries.
    .fix = Register the entry again.
check-duplicate = Each hook is registered once.
    .about = A hook registered twice may fire twice.
    .fix = Keep one entry.
check-matcher = The gate sees every tool.
    .about = A matcher that misses the shell tool leaves every command ungated. Any other tool that it misses, a new one too, is a way round the gate.
    .fix = Remove the matcher.
check-path = Hook paths are absolute.
    .about = Hermes runs hooks without a shell, so `bash ~/x.sh` and `$HOME/x.sh` fail. A bare `~/x.sh` depends on `HOME`, and a relative path on where the host was started. Without our plugin, Hermes then runs the tool anyway.
    .fix = Write the absolute path. Correct any hooks that are not from iris-setup yourself.
check-managed = No managed config overrides ours.
    .about = A list for an event in `/etc/hermes/config.yaml` replaces the user's list for that event.
    .fix = Have the administrator add our entry; `iris-setup install --dry-run` prints it.
check-host = The host is installed.
    .about = Installing works before the host is there, as in an image build, but nothing can be proven until it is.
    .fix = Install the host and put it on PATH.
check-executable = The scripts and the binary are there and executable.
    .about = Without our plugin, Hermes 0.19 runs the tool when a hook's script is missing. If only the binary is, the gate's launcher blocks every call.
    .fix = Write the file again.
check-checksum = Every file is as it was installed.
    .about = Contents are compared, so a reset modification time hides nothing. This finds drift; it does not protect against someone who can also rewrite the receipt. A hand-made script is a warning.
    .fix = Write the canonical copy. What it replaces is backed up.
check-permissions = No other user can write our files.
    .about = Whoever can write a hook, its directory or the policy can turn the gate off, or run code as you.
    .fix = Take write permission away from group and others.
check-outdated = The installation is current.
    .about = Hooks run their own copy of the binary, so upgrading the package does not upgrade them.
    .fix = Install again; consent and `iris.toml` are kept.
check-receipt = The install receipt is readable.
    .about = `iris/receipt.json` says what was written. Without it, edited and outdated files cannot be told apart.
    .fix = Upgrade iris-setup if the receipt is from a newer one. If it is damaged, move it away and install again.
check-policy = iris.toml is valid.
    .about = After a mistake in `iris.toml`, or its loss, the hooks use the last policy that they or an install could read, or else to the built-in one. What you changed since is not in force.
    .fix = Correct the line that the finding names.
check-observe = The gate is in enforce mode.
    .about = In observe mode the gate logs what it would block, and lets it run.
    .fix = Read `iris-setup log --blocked`, then set `mode = "enforce"`.
check-rules-off = The default rules are on.
    .about = A rule that is off protects nothing, and is not probed.
    .fix = Prefer a narrow exception: `trusted_hosts`, or `iris-setup allow`.
check-dead-entry = Every entry in iris.toml can match something.
    .about = A path, host or deny rule can parse and still match nothing, so that what you meant to forbid passes.
    .fix = Correct the entry, and try it with `iris-setup check`.
check-guards = The default guards are on.
    .about = Guards that you have switched off are listed, and fail nothing, even under `--strict`.
    .fix = To switch one back on, use `iris-setup install --enable`.
check-log = The log can be read and written.
    .about = A log that cannot be written changes no verdict, but blocks cannot be allowed and audits have no evidence.
    .fix = Correct the log's owner, free some space, or move whatever is at its path.
check-fault = No hook has failed in the last day.
    .about = A gate that cannot do its job blocks the call. Any other hook lets the host go on without it, so output may have gone unmasked or work unaudited. The warning ends a day after the last fault.
    .fix = Read `iris-setup log --event fault` and fix the cause. Rotate any key that a failed hook may have let through.
check-secrets = The `.env` file can be read.
    .about = Hooks learn a profile's or project's secret values from its `.env`. Without it they find only those with a known shape or in the environment.
    .fix = Make it a regular file that you can read, or pass the values in the environment.
check-probe = The gate answers probes correctly.
    .about = Harmless and dangerous sample calls go to the registered command as JSON, as the host would send them. A wrong verdict, a timeout, or anything else on stdout is a failure. A hook without consent is never run.
    .fix = Replace the gate with the canonical one.
check-activity = The hooks have fired.
    .about = When each hook last ran in a real session. Probes and the hosts' own doctors do not count.
    .fix = If you have used the agent since installing and nothing has fired, restart it, then run `iris-setup doctor --live`.
check-proof = A live proof still holds.
    .about = A passed `doctor --live` is stored with checksums of what it depended on: the host's program and version, its config files and switches, our files and `iris.toml`. When one changes, the verdict falls back from `proven` to `configured`.
    .fix = Run `iris-setup doctor --live` again.

matcher-misses-unknown = The gate at { $place } has a matcher, so a tool that is new or renamed is not checked.
    .remedy = { $command }
event-other = Our hook for { $meant } is under "{ $event }" at { $place }, so it does not run when it should.
    .remedy = { $command }
hooks-switched-off = { $path }, line { $line }, sets { $key }, which turns our hooks off.
    .remedy = Remove that line.
hooks-off-once-trusted = { $path }, line { $line }, sets { $key }, which will turn our hooks off once this folder is trusted.
    .remedy = Remove that line.
own-file-missing = { $path } is missing, so { $host } runs without our hooks and does not say so.
    .remedy = { $command }
own-file-unknown = { $path } is not what this release writes, and there is no receipt for it. { $host } skips a file that it cannot load, and does not say so.
    .remedy = { $command }
own-file-elsewhere = { $path } starts the iris-setup of another directory, as after a home is moved or copied.
    .remedy = { $command }
