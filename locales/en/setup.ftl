note-commit-settings = Commit { $path }. A colleague who has not set up iris-setup is told the command to run, and has no tools until then.
hooks-elsewhere = { $path }, line { $line }, sets { $key }, so the hooks are looked for in another directory.
    .remedy = Remove that line. To move Claude Code, set CLAUDE_CONFIG_DIR in your shell and install again.
runs-twice = { $path } runs a second copy of our hooks, so everything is judged, logged and audited twice.
    .remedy = { $command }
read-only-mount = { $path } is on a read-only file system.
    .remedy = Make the change in the file that is mounted there, or mount it writable.
read-only-leaving =
    { $path } is read-only, and our entries in it would be left pointing at nothing. Nothing was removed.
    .remedy =
        Take these lines out where the file is made, or make it writable. Then run the command again.
        { $lines }
note-scripts-return = Your own scripts come back, and so do their entries and consent.
note-scripts-stay = Your hand-made entries do not come back here, because other profiles still use our scripts under those names. To get them back, uninstall from every profile at once.
file-by-hand = { $path } was made by hand. Moving over to ours first says what would be lost.
    .remedy = { $command }
ask-donor = { $to } has no model. Whose model settings and credentials should it get?
donor-none = Nobody's: I will set it up myself
auditor-renamed = The auditor { $auditor } has been renamed to { $now }, so no model audit can run.
    .remedy = { $command }
note-own-policy-kept = Your own { $own } stays as it is. Of the given policy, only what tightens the gate goes into { $path }: commit that file.
adopt-found = Found scripts made by hand: { $scripts }. Ours take their place, and `iris-setup uninstall` gives them back.
adopt-cooldown = Carried over: a cooldown of { $cooldown } between audits.
adopt-no-cooldown = No cooldown was found in them, so audits are at least 1h apart. To change that, add --cooldown.
adopt-rules = Your gate blocks what these optional rules are for, so they are switched on: { $items }.
adopt-denied = Carried over as deny rules: { $items }.
adopt-lost = Would be lost: your gate blocks commands with these words, and ours does not: { $items }.
adopt-rest = Any other rule or behaviour in them is lost. To keep a rule, add it under [[gate.deny]] in { $path }
would-unprotect = Hooks that work today on { $sites } would be replaced by ours, which lack your consent and would not run. Nothing was changed.
    .remedy = Run the command again with --accept-hooks.
keys-yes-no = (Y/n)
keys-no-default = (y/n)
keys-yes-no-diff = (Y/n, d for the diff)
keys-again = Press y or n.
answer-yes = yes
answer-no = no
