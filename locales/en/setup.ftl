note-commit-settings = Commit { $path }. A colleague who has not set up iris-setup is told the command to run, and has no tools until then.
hooks-elsewhere = { $path }, line { $line }, sets { $key }, so the hooks are looked for in another directory.
    .remedy = Remove that line. To move Claude Code, set CLAUDE_CONFIG_DIR in your shell and install again.
runs-twice = { $path } runs a second copy of our hooks, so everything is judged, logged and audited twice.
    .remedy = { $command }
