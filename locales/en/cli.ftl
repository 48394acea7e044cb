## Times

ago-seconds = { $count } s ago
ago-minutes = { $count } min ago
ago-hours = { $count } h ago
ago-days = { $count } days ago
never = never

## Plans

plan = Changes:
plan-dry-run = Changes that would be made:
verb-create = create
verb-update = update
verb-remove = remove
verb-chmod = chmod
verb-run = run
more-files = { $count ->
        [one] … and 1 more file
       *[other] … and { $count } more files
    }
note-needs-consent = With consent, more is written: its record, and any plugin. Add --accept-hooks to see that.
note-now-asks = These rules were off and now ask first: { $rules }. To switch them off again: iris-setup install --disable { $rules }
consent-intro = { $host } runs a hook only with your consent. These would run as you, whenever their event fires:
hook-job = { $job ->
        [gate] Judges each tool call before it runs, and saves the files that it would destroy.
        [turn] Sees each message that you send, and hands over audit reports.
        [audit] Starts an audit when a subagent has finished.
        [start] Tells you at the start if protection has lapsed.
        [end] Tells you after a turn if a secret got out or work was lost.
        [plugin] Hides secrets from the model, asks you questions, and sends notices to your chat.
       *[record] Logs each finished call on this machine, with secrets masked.
    }
ask-consent = Allow these hooks to run?
ask-apply = Apply these changes?
ask-uninstall = Remove the hooks from { $hosts }?
ask-purge = Remove the hooks from { $hosts }, with the log, reports, backups and undo's copies?
applied = Done.
applied-with-backup = Done. The replaced files are backed up in { $path }
nothing-to-change = Nothing to change.
nothing-to-remove = iris-setup is not installed here.
no-records = iris-setup is not installed here, so nothing that an agent did has been recorded.
    .remedy = { $command }
managed-left = Nothing was removed. What is installed here is an administrator's, and goes only when it is named.
    .remedy = { $command }
kept-after-uninstall = Reports, the log and backups stay in { $path }. To remove them too, add --purge.
restored = To check the result, run: iris-setup doctor

## The wizard

wizard-title = iris-setup
wizard-intro = Keeps your AI agents from destroying work and leaking keys. You see every change before it is made. Ctrl-C cancels.
wizard-on = On by default:
wizard-on-gate = Blocks sending secrets out, running downloads, and deleting a home or a project.
wizard-on-ask = Asks before what cannot be undone, such as a forced push or dropping a database.
wizard-on-undo = Saves files before an agent deletes or overwrites them, so that you can get them back.
wizard-on-masks = Hides keys and personal data from the model.
wizard-on-audit = Logs each call on this machine, and audits the work of subagents.
wizard-ask = Protect { $names }?
wizard-defaults = Yes, with the defaults
wizard-keep = Yes, with my present settings
wizard-choose = Let me choose agents, profiles and switches
ask-hosts = Which agents? (Space to select, Enter to continue)
ask-features = Features (Space to select, Enter to continue)
feature-prompts = Hide secrets and personal data in prompts from the model
feature-tool-output = Mask secrets in tool output
feature-untrusted = Mark web and MCP content as untrusted
feature-arguments = Mask secrets in outbound tools' arguments instead of blocking
feature-emails = Count e-mail addresses as personal data
feature-tool-log = Log every tool call, as evidence for audits
feature-model-audit = Have a model audit delegated work (uses tokens)
feature-hard-gate = Wait for the audit before the next turn
feature-send-back = Send a subagent back once to fix what the audit finds
feature-lock-shell-input = Codex: no typing into a running shell, which the gate cannot see
feature-plugin = Hermes plugin: needed for the masks, the TUI and the dashboard
feature-daily = Audit every day at 09:00

## Other commands

verdict-pass = pass
verdict-block = block ({ $rule }):
verdict-ask = ask ({ $rule }):
verdict-total = { $blocked } of { $total } blocked.
verdict-observe = The gate is in observe mode, so it would only log this.
verdict-policy = Policy: { $path }. Choose another host with --host.
verdict-fallback = Using the last good policy, or else the built-in one, as the hooks do.
exceptions = Exceptions:
no-exceptions = No exceptions.
latest-blocks = Latest blocks; to allow one: iris-setup allow ID
terms-once = once, until { $time }
terms-always = always
terms-until = until { $time }
revoked = Exceptions revoked: { $count }
would-revoke = Exceptions that would be revoked: { $count }
no-entries = No entries.
log-cut = These are the latest { $limit } entries, and there are more. For all of them, add: -n 0
log-starts-later = The log goes back only to { $time }. Older entries have made room for newer ones.
bad-time = "{ $text }" is not a time; write one like 2026-12-29, "2026-12-29 14:00", tuesday, yesterday or 2h
timeline-conversation = { $place } ({ $host }), conversation { $id }
timeline-outside = Outside any conversation
timeline-deed = { $deed ->
        [sent] contacted
        [published] sent out
        [deleted] ran a delete on
        [installed] installed
        [scheduled] set to run again:
        [block] blocked:
        [observe] would have blocked:
        [approved] you approved:
        [refused] not approved:
        [granted] exception granted:
        [revoked] exception revoked:
        [leaked] LEAKED:
        [lost] lost
        [restored] brought back
       *[changed] policy changed
    } { $what }
no-reports = No reports.
no-backups = No backups.
audit-clean = Nothing found.
audit-nothing-pending = The audit ran and found nothing, so no report is pending.
audit-model-failed = The model audit failed: { $cause }
    .remedy = iris-setup doctor
