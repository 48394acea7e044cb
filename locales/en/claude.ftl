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

note-project-scope = { $path } is usually committed, and will hold an absolute path on this machine. Where that path is missing, the gate blocks every call. For this machine alone, use --scope local.
restart-claude = Running Claude Code sessions pick up the change within seconds.
exported-plugin = Load it with: claude --plugin-dir { $path }
exported-settings = Pass this file as the SDK's settings option, or with: claude --settings { $path }
ask-scope = Claude Code: for whom?
scope-user = user: you, in every project
scope-project = project: everyone who uses this project (commits this machine's path)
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
    .remedy = Remove that line, or install where it cannot reach: iris-setup install --host claude --scope managed
managed-only = { $path }, line { $line }, sets allowManagedHooksOnly, so hooks in this scope do not run.
    .remedy = sudo iris-setup install --host claude --scope managed
installed-twice = { $path } runs a second copy of our hooks, so everything is judged, logged and audited twice.
    .remedy = Keep one: iris-setup uninstall --host claude
rewriter = The hook at { $place } rewrites tool output too. The one that ends last wins, so our masks may be lost.
    .remedy = Remove one of the two, or narrow its matcher.
host-too-old = Claude Code { $version } is too old { $feature ->
        [exec-form] for the form that the hooks are registered in
        [output] to let a hook mask tool output
       *[fail-closed] to block when the gate times out, or to gate a skill's inline shell
    }.
    .remedy = claude update && { $command }
check-hooks-disabled = No setting turns hooks off.
    .about = `disableAllHooks` in a project's settings turns off the user's hooks too. Only managed hooks survive it. `CLAUDE_CODE_SIMPLE` and `CLAUDE_CODE_SAFE_MODE` under `env` also turn hooks off.
    .fix = Remove the setting, or install with `--scope managed`.
check-managed-only = Hooks in this scope are allowed.
    .about = `allowManagedHooksOnly` turns off user, project and plugin hooks.
    .fix = Have the administrator install with `--scope managed`.
check-installed-twice = The hooks are installed once.
    .about = A plugin's hooks run as well as those in settings, and managed ones as well as a user's.
    .fix = Remove all but one.
check-rewriters = No other hook rewrites tool output.
    .about = When two hooks rewrite the same output, the one that ends last wins and the other's work is lost.
    .fix = Remove one, or give them different matchers.
check-host-too-old = Claude Code has every feature that we use.
    .about = Rewriting output needs 2.1.121, and blocking when a hook fails needs 2.1.295. For older versions we register a shell form that still blocks when the binary is missing.
    .fix = Update Claude Code, or register the form that this version understands.
