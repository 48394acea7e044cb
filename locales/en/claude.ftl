config-dropped = { $path }, line { $line }: Claude Code ignores the whole file because of "{ $key }". { $cause }.
    .remedy = Correct that setting. Until then no hook in the file runs.
config-unasked = Could not ask Claude Code whether it loads this file: { $words }
    .remedy = Check that `claude doctor` runs.
export-occupied = { $path } already holds another installation or plugin.
    .remedy = Export into a directory of its own.
not-an-export = Nothing has been exported into { $path }.
    .remedy = Name the directory that was given to: iris-setup export
destdir-scope = --destdir stages only the managed scope.
    .remedy = Use --scope managed.

restart-claude = Running Claude Code sessions pick up the change within seconds.
exported-plugin = Load it with: claude --plugin-dir { $path }
exported-settings = Pass this file as the SDK's settings option, or with: claude --settings { $path }
ask-scope = Claude Code: which scope?
scope-user = user: you, in every project
scope-project = project: everyone who uses this project, once you commit it
scope-local = local: you, in this project
scope-managed = managed: every user of this machine, who cannot remove it (needs root)

missing-claude = The claude program was not found. The hooks take effect once it is installed.
    .remedy = npm install -g @anthropic-ai/claude-code
version-claude = Claude Code { $version }
entry-needs-args = Our entries, first at { $place }, keep their arguments in "args". Cursor, VS Code and Copilot CLI load these settings and ignore "args", so there they block harmless calls.
    .remedy = { $command }
entry-fails-open = The gate at { $place } lacks "onFailure": "block", so a call goes through when the gate fails.
    .remedy = { $command }
matcher-dead = The matcher { $matcher } at { $place } matches no tool, so that hook never runs.
    .remedy = Use a tool's exact name, or a pattern such as mcp__server__.*
hooks-disabled = { $path }, line { $line }, sets { $key }, which turns hooks off.
    .remedy = Remove that line, or install in a scope that it does not affect: iris-setup install --host claude --scope managed
shell-hooks-disabled = { $key } is set in this shell, so { $host } runs none of our hooks when it is started from here.
    .remedy = Remove it from your shell's start-up files, and run: unset { $key }
hooks-disabled-by-project = { $path }, line { $line }, sets { $key }. Claude Code 2.1.358 ignores it in a project's file, but other versions may turn hooks off.
    .remedy = Remove that line.
hooks-wrapped = { $path }, line { $line }, sets { $key }, so that program decides whether our hooks run.
    .remedy = Remove that line, or try it with: iris-setup doctor --host claude --live
shell-hooks-wrapped = { $key } is set in this shell, so that program decides whether our hooks run.
    .remedy = Unset it, or try it with: iris-setup doctor --host claude --live
gate-outranked = A copy of our gate at { $place } takes its place, and cannot block every call.
    .remedy = Remove that entry.
started-below = A session that is started in { $here } does not read { $path }, so it has no gate.
    .remedy = Start Claude Code in { $project }, or protect every directory: iris-setup install --host claude --scope user
matcher-broken = The matcher { $matcher } at { $place } is not a JavaScript regular expression, so that hook never runs.
    .remedy = Rewrite it in JavaScript's syntax, which has no (?i): Bash|bash
guard-missing = The hook at { $place } runs { $path }, which does not exist, so it guards nothing.
    .remedy = Put the script back, or remove that hook.
guard-not-executable = The hook at { $place } runs { $path }, which is not executable, so it guards nothing.
    .remedy = Make it executable with chmod +x.
managed-only = { $path }, line { $line }, sets allowManagedHooksOnly, so hooks in this scope do not run.
    .remedy = sudo iris-setup install --host claude --scope managed
rewriter = The hook at { $place } rewrites tool output too. The one that finishes last wins, so our masks may be lost.
    .remedy = Remove one of the two, or narrow its matcher.
host-too-old = Claude Code { $version } is too old { $feature ->
        [exec-form] for the form that the hooks are registered in
        [output] to let a hook mask tool output
       *[fail-closed] to block when the gate times out, or to gate a skill's inline shell
    }.
    .remedy = claude update && { $command }
check-hooks-disabled = No setting turns hooks off.
    .about = `disableAllHooks` in a project's settings turns off the user's hooks too. Only managed hooks survive it. `CLAUDE_CODE_SIMPLE` and `CLAUDE_CODE_SAFE_MODE` also turn hooks off, from the shell or from `env` in the user's settings or `~/.claude.json`. So does `CLAUDE_CODE_RESTRICTED` in the shell. On Codex it is `features.hooks = false`, on Copilot CLI `disableAllHooks` in a trusted project, and on OpenCode `OPENCODE_PURE`.
    .fix = Remove the setting or, on Claude Code, install with `--scope managed`.
check-managed-only = Hooks in this scope are allowed.
    .about = `allowManagedHooksOnly` turns off user, project and plugin hooks.
    .fix = Have the administrator install with `--scope managed`.
check-reach = A session that is started here gets the gate as it is registered.
    .about = A project's `settings.json` is not read from a subdirectory. Of two entries with the same command only the later one runs. Anyone who can write a settings file can turn the hooks off.
    .fix = Install with `--scope user`, remove the other entry, or run `chmod go-w` on the file.
check-installed-twice = The hooks are installed once.
    .about = A plugin's hooks run as well as those in settings, and managed ones as well as a user's.
    .fix = Remove all but one.
check-rewriters = No other hook rewrites tool output.
    .about = When two hooks rewrite the same output, the one that finishes last wins and the other's work is lost.
    .fix = Remove one, or give them different matchers.
check-host-too-old = Claude Code has every feature that iris-setup needs.
    .about = Rewriting output needs 2.1.121, and blocking when a hook fails needs 2.1.295. For older versions we register a shell form that still blocks when the binary is missing.
    .fix = Update Claude Code, or register the form that this version understands.
