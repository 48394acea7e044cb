managed-profile = { $path } belongs to a package manager, as { $marker } says.
    .remedy = Make the change in the package manager's own configuration.
managed-overlay = { $path }, line { $line }: the administrator's list for { $event } replaces the profile's, so our hook would not run.
    .remedy = Ask the administrator to add our entry to that list.
profile-misspelt = There is no profile "{ $name }". Did you mean "{ $suggestion }"?
    .remedy = To make a new one, add --create-profile.
profile-unknown = There is no profile "{ $name }". Choose from: { $known }.
    .remedy = To make a new one, add --create-profile.
profile-name = Hermes does not accept "{ $name }" as a profile's name.
    .remedy = Use lower-case letters, digits, - and _, and none of hermes, test, tmp, root and sudo.
auditor-is-chosen = "{ $name }" cannot both delegate and audit: it would audit itself.
    .remedy = Name the profile that you work with in --profile, and another in --auditor.
no-model-to-copy = The profile "{ $profile }" has no model to copy.
    .remedy = Choose one first: hermes -p { $profile } model

step-daily-create = schedule the daily audit for "{ $schedule }"
step-daily-remove = remove the daily audit job { $id }
note-model-copy = { $to } gets the model settings of { $from }. Credentials copied: { $credentials }.
no-credentials = none
note-left-out = These profiles use the same scripts but are not part of this install: { $profiles }. Name them with -p to complete their protection.
restart-hermes = Restart running Hermes processes (gateway, open chats): they read hooks only when they start.
wizard-delegating = Protect the profiles that you talk to. Each gets the gate, and its subagents' work is audited.
wizard-auditor = The auditor is a separate profile that reviews the work of subagents, at most once an hour, and reports into your chat. It spends your model's tokens.
ask-profiles = Profiles to protect (Space to select, Enter to continue)
ask-auditor = Auditor profile
ask-model = The auditor profile, { $to }, has no model. Copy the model settings and their credentials from { $from }?
ask-local-auditor = { $auditor } uses the { $backend } backend, where it cannot see this machine. Switch it to local?

relay = Begin your reply with this notice to the user, word for word. Do not run its command yourself. { $notice }

audit-ungated = the gate is not registered and approved on the auditor profile { $auditor }, so it was not started.
audit-not-local = the auditor profile { $auditor } uses the { $backend } backend, where it cannot see this machine.
audit-no-model = the auditor profile { $auditor } has no model configured.

missing-hermes = The hermes program was not found. The hooks take effect once it is installed.
    .remedy = pip install hermes-agent
version-hermes = Hermes { $version }
upgrade-hermes = hermes update
unprotected = No hooks on: { $profiles }.
    .remedy = { $command }
active-profile = The active profile, { $profile }, has no hooks, so a plain `hermes` is not protected.
    .remedy = { $command }
hooks-on-auditor = The hooks are only on { $auditor }, the auditor. They belong on the profiles that you talk to.
    .remedy = { $command }
config-voided = { $path }, line { $line }: "{ $key }" is written a second time. From 0.22 on, Hermes then ignores the whole file, hooks included.
    .remedy = Merge the two into one.
profile-deleted = The profile { $profile } was deleted, and Hermes does not treat a new directory of that name as a profile.
    .remedy = rm -r { $quoted }
event-unknown = "{ $event }" at { $place } is not a known event. Hermes skips events that it does not know.
    .remedy = Check it against: hermes hooks list
path-fragile = { $word } at { $place } works now, but stops silently where Hermes starts with another environment, as in a container or a service.
    .remedy = { $command }
path-foreign = { $word } at { $place } is not an absolute path, so the hook may not be found.
    .remedy = Write the whole path, starting with /.
foreign-needs-shell = The hook at { $place } needs a shell, and Hermes runs hooks without one.
    .remedy = Put the command in a script, or inside sh -c '…'.
foreign-missing = The hook at { $place } never runs: { $path } is missing.
    .remedy = Put the file back, or remove the entry.
foreign-not-executable = The hook at { $place } never runs: { $path } is not executable.
    .remedy = chmod +x { $quoted }
consent-missing = No consent in { $path }, so Hermes silently skips these hooks.
    .remedy = { $command }
consent-cloned = No consent: cloning a profile copies its hooks but not { $path }, so Hermes silently skips them.
    .remedy = { $command }
consent-corrupt = { $path } is corrupt, so Hermes treats it as empty and skips every hook.
    .remedy = { $command }
safe-mode-file = { $path }, line { $line }, sets HERMES_SAFE_MODE, which turns off every hook and plugin.
    .remedy = sed -i.bak '{ $line }d' { $quoted }
safe-mode-utf16 = { $path }, line { $line }, sets HERMES_SAFE_MODE, which turns off every hook and plugin.
    .remedy = Delete that line in an editor that reads UTF-16.
safe-mode-shell = HERMES_SAFE_MODE is set in this shell, which turns off every hook and plugin for a Hermes started from it.
    .remedy = unset HERMES_SAFE_MODE
auto-accept = hooks_auto_accept is on, so any hook that gets into the config runs without your consent.
    .remedy = hermes -p { $profile } config set hooks_auto_accept false
auditor-missing = The auditor profile { $auditor } does not exist.
    .remedy = { $command }
auditor-backend = The terminal backend is { $backend } ({ $place }), so the auditor cannot see this machine.
    .remedy = { $command }
auditor-skill = The skill iris-security-audit is missing, so every audit fails.
    .remedy = { $command }
auditor-recursion = The auditor has the audit hook itself ({ $place }), so its own work would start audits.
    .remedy = { $command }
auditor-model = The auditor has no model, so only the built-in audit works.
    .remedy = { $command }
daily-missing = The daily audit is not in the auditor's cron jobs.
    .remedy = { $command }
daily-overdue = The daily audit was due { $when }. Jobs run only while the auditor's gateway does.
    .remedy = hermes -p { $profile } gateway start
daily-failed = The last daily audit failed: { $cause }
    .remedy = hermes -p { $profile } cron list
gateway-stale = The gateway (pid { $pid }) started before the last change, and still has the old hooks.
    .remedy = hermes -p { $profile } gateway restart
multiplex = multiplex_profiles is on. Such a gateway runs only the hooks of the profile that starts it.
    .remedy = Start it from a protected profile, or run one gateway per profile.
plugin-inactive = The plugin in { $path } is missing or not enabled, so nothing is masked and the TUI has no gate.
    .remedy = { $command }
surfaces-no-plugin = Without our plugin, this Hermes runs no hook in the TUI or the dashboard, and nothing is masked.
    .remedy = { $command }
check-placement = The hooks are on a profile that you talk to.
    .about = `subagent_stop` fires in the profile that delegates. Hooks on the auditor alone protect nothing that you do.
    .fix = Run `iris-setup install -p NAME` for the profile that you talk to.
check-unprotected = Every profile has the hooks.
    .about = Hooks are per profile. This is a failure if no profile has them, or if you asked about one that does not.
    .fix = Run `iris-setup install --all-profiles`, or name the profiles with `-p`.
check-active-profile = The active profile has the hooks.
    .about = Without `-p`, Hermes opens the active profile. A `default` profile that was never set up does not count.
    .fix = Install to it too, or make a protected one active with `hermes profile use NAME`.
check-deleted-profile = Hermes knows the profile.
    .about = From 0.22 on, `hermes profile delete` leaves a marker in `profiles/.deleted`. A directory made under that name again is not a profile, so nothing runs in it.
    .fix = Remove the marker, or use another name.
check-settings-mode = No other user can write the profile's settings.
    .about = Whoever can write `config.yaml`, `.env`, the consent file or their directory can turn the hooks off, or run code as you.
    .fix = Take write permission away from others.
check-consent = Hermes has consent for our hooks.
    .about = Without a line in the profile's `shell-hooks-allowlist.json`, Hermes skips a hook with only a log line. A cloned profile has the hooks and not the consent. A corrupt file counts as empty.
    .fix = Record consent for our hooks alone.
check-foreign-hook = Your other hooks can run.
    .about = Hermes splits a hook's command into words and starts it with no shell. If it needs one, or its script is missing, Hermes only logs that and runs the tool.
    .fix = Correct the entry or its script.
check-safe-mode = Safe mode is off.
    .about = `HERMES_SAFE_MODE` turns off hooks and plugins, while `hermes hooks doctor` still reports no problem.
    .fix = Remove the variable once whoever set it is done, and restart Hermes.
check-auto-accept = Hooks need consent.
    .about = With `hooks_auto_accept`, anything that can write the config can run code as you. We never set it.
    .fix = Turn it off, and give consent with `--accept-hooks` instead.
check-auditor-backend = The auditor's backend is local.
    .about = In a container the auditor cannot see what it audits, and reports nothing. `TERMINAL_ENV` in its `.env` beats `terminal.backend`. Docker on a protected profile is fine.
    .fix = Set both to `local`.
check-auditor-skill = The auditor has its skill.
    .about = The audit runs in the auditor profile with the skill `iris-security-audit`, and fails without either.
    .fix = Create the profile and write the skill. A skill of that name that is yours is left alone.
check-auditor-recursion = The auditor does not audit itself.
    .about = An auditor cloned from a protected profile has the audit hook too.
    .fix = Leave only the gate on the auditor.
check-auditor-model = The auditor has a model.
    .about = Without one the built-in audit still runs, and the conversation is told once that the model audit failed.
    .fix = Run `iris-setup install --auditor-model-from PROFILE`, or `--disable model-audit`.
check-gateway = No gateway is older than the config.
    .about = Hermes reads hooks when a process starts.
    .fix = Restart the gateway and any open chats.
check-multiplex = The gateway serves one profile.
    .about = With `multiplex_profiles`, Hermes 0.19 runs only the hooks of the profile that started the gateway.
    .fix = Start it from a protected profile, and watch the `activity` finding.
check-plugin = The plugin is installed and enabled.
    .about = Shell hooks cannot rewrite anything, so the masks and fences need the plugin `iris-guard`.
    .fix = Write its files and enable it. To do without, install with `--no-plugin`.
check-plugin-jobs = The plugin can do all of its jobs in this Hermes.
    .about = Some jobs need functions of Hermes's that are no plugin interface, and a new version may move them. The plugin says at each turn which are missing, and takes the safe way without them.
    .fix = Upgrade iris-setup, or go back to a version of Hermes that it knows. The finding goes with the next conversation.
plugin-job-lost = This Hermes lacks something that the plugin needs, so { $job ->
        [shell-hooks] the TUI and the dashboard get no audits. The gate still holds.
        [hook-lists] a call with a mask is refused, and a rule that asks blocks.
        [questions] a rule that asks blocks.
        [side-calls] titles, summaries and other side calls to a model are refused, and the history keeps only masks.
        [last-request] the history keeps only masks, which are void after 12 hours.
        [redaction] a key that Hermes hides by itself cannot be used through a mask.
        [directory] the gate has to guess the shell's directory, and undo may miss a relative path.
        [delivery] a notice waits for the next answer, and a scheduled job's for your next conversation.
        [attachments] no file is attached to an answer.
        [busy-chat] /iris works only between turns.
        [senders] /iris allows and undoes nothing from a messenger.
       *[other] one of its jobs is not done.
    }
    .remedy = Upgrade iris-setup, or go back to a version of Hermes that it knows.
check-surfaces = This Hermes runs our hooks everywhere.
    .about = Up to 0.20.5 the TUI and the dashboard do not register shell hooks; our plugin does it for them.
    .fix = Install the plugin.
