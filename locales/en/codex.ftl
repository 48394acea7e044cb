restart-codex = Restart running Codex sessions, so that they load the change.
missing-codex = The codex program was not found. The hooks take effect once it is installed.
    .remedy = npm install -g @openai/codex
version-codex = Codex { $version }
codex-not-loaded = Codex does not load our hooks from { $path }.
    .remedy = Correct what Codex reports. If it reports nothing, look for a setting that turns hooks off: codex features list
trust-missing = { $path } holds no trust in our hooks for { $events }, so Codex silently skips them.
    .remedy = { $command } --accept-hooks
trust-unasked = Codex did not say which hooks it trusts.
    .remedy = Check that `codex app-server` starts, or try the hooks with: iris-setup doctor --host codex --live
shell-input-open = Codex can start a shell and then type commands into it, which no hook sees.
    .remedy = To close that, at the cost of interactive programs: { $command }
check-hook-trust = Codex trusts our hooks.
    .about = Codex runs a hook only while `config.toml` holds its checksum under its position in `hooks.json`. Editing our entry, putting another above it or moving the directory ends that trust, and `codex exec` does not say so. The doctor asks Codex itself.
    .fix = Record trust in our hooks alone.
check-shell-input = Codex cannot type into a running shell.
    .about = Text that the model types into a running program fires no hook. `unified_exec_tty = false` under `[features]` prevents it, and with it the use of interactive programs.
    .fix = Choose it once with `iris-setup install --host codex --enable lock-shell-input`. If it is removed later, set it again.
