manual-description =
    iris-setup installs hooks that block dangerous tool calls, keep secrets from the model and audit finished work.
    Its doctor checks that they protect, and can prove it through the real host.
manual-options =
    These may stand before or after the command. Durations read 90s, 10m, 1h30m, 2d, or a number of seconds.
manual-common = Common options: { $options }.

manual-exit-done = Done or healthy. Warnings are allowed, unless --strict is given.
manual-exit-failed =
    A check failed, a command would be stopped, a change was refused, or install --check found something to change.
manual-exit-usage =
    Wrong usage, as for a command that writes, run without a terminal and --yes. Also when check cannot judge.

manual-variable-home = The directory of { $host }, in place of the one under FILES.
manual-variable-session = Set in the shells that { $host } starts. There, allow grants nothing.
manual-variable-off =
    Read by { $host }, where they can turn the hooks off or override them. Run the doctor with the same values.
manual-variable-path = Where the hosts' programs are looked for, and then in ~/.local/bin. Relative entries are skipped.
manual-variable-language = The first that is set chooses Korean or English, unless --lang or iris.toml does.
manual-variable-colour = Turns colour off.
manual-variable-columns = The width at which text is folded.
manual-variable-zone = The time zone of the times that are shown. Stored times and JSON are in UTC.
manual-variable-runtime =
    Where the values behind masks are kept for some hours. Without it, /dev/shm or the temporary directory.
manual-variable-temporary = The temporary directory. If it cannot be written, /tmp.

manual-files = DIR is a host's directory.
manual-file-host = The directory of { $host }. The hooks are registered in files named { $settings }.
manual-file-system = An administrator's settings for { $host }, which override the user's.
manual-file-policy = The policy. Every hook call reads it.
manual-file-binary = The copy of this program that the hooks run.
manual-file-receipt = What the installer wrote, with checksums.
manual-file-backups = What restore and uninstall bring back.
manual-file-exceptions = What allow has granted.
manual-file-log = The log, one JSON object a line.
manual-file-reports = The audit reports.
manual-file-state = What the hooks remember between calls, and the proofs.

manual-example-install = Install or upgrade the hooks of { $host }, without a question.
manual-example-prove = Prove through the real host that the hooks protect, at no token cost.
manual-example-check = Show the gate's verdict on a command, without running it.
manual-example-log = Show what was blocked in the last two hours.
manual-example-allow = Let the call that was blocked last through for half an hour.
manual-example-uninstall = Show what an uninstall would remove.
