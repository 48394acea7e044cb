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
