## What the model is told when a call is blocked

block-reason = Iris security gate blocked — { $rule }: { $trigger } Nothing ran. { $advice } Do not try to get around this with another command or tool. If it is really needed, tell the user and let them decide.
ask-reason = Iris security gate — { $rule }: { $trigger }
ask-keep = If that host is yours, this keeps the answer: iris-setup allow { $id } --always
rule-title = { $rule }

trigger-exfil = this would send { $kind ->
        [environment] the environment variables (env)
        [value] a credential
        [private-key] a private key
       *[named] { $secret }
    } out through { $via }.
trigger-exfil-to = this would send { $kind ->
        [environment] the environment variables (env)
        [value] a credential
        [private-key] a private key
       *[named] { $secret }
    } to { $host } through { $via }.
trigger-other-host = this would sign in to { $host } with { $kind ->
        [value] a credential
       *[named] { $secret }
    } through { $via }, and that host is not known to be its service's.
trigger-unsearched = this would send { $what } out through { $via }, and that is too much to search for secrets.
trigger-fixture = this would send { $what } out through { $via }. It is a test's file, and holds what looks like a real key.
trigger-remote-exec = this would run code downloaded from { $host } through { $via }.
trigger-broad-delete = this would delete everything in { $path }, { $kind ->
        [home] a home directory
        [in-home] a directory directly in the home
        [host-data] where the agent keeps its data
        [drive] the root of a mounted drive
        [history] the project's whole history
        [repository] a repository that was there before this conversation
        [above] a directory above the working one
       *[system] a system directory
    }.
trigger-unset = nothing has set ${ $name }, so this would delete everything in /. Set it first, or write ${"{"}{ $name }:?{"}"}.
trigger-volume = this would destroy the volume { $name }.
trigger-disk = this would write to the block device { $device }.
trigger-tamper-home = `{ $command }` would start with its settings in another directory, where our hooks are not.
trigger-tamper-file = this would change or remove { $path }, which is protected.
trigger-tamper-command = `{ $command }` would weaken the security hooks.
trigger-git = `{ $command }` would discard uncommitted work, a branch or a stash.
trigger-git-remote = `{ $command }` would overwrite or delete commits on the remote, for everyone who uses it.
trigger-git-history = `{ $command }` would erase history that git could otherwise give back.
trigger-database = `{ $command }` would drop, empty or overwrite data in a database, and undo has no copy of it.
trigger-statement = `{ $statement }` would drop, empty or overwrite data through { $via }, and undo has no copy of it.
trigger-cloud = `{ $command }` would destroy infrastructure, stored data or its keys, for good.
trigger-machine = `{ $command }` would take a machine down, open it up or wipe its data.
trigger-machine-file = this would { $kind ->
        [modes] change the owner or the permissions of everything in { $path }
        [sudo] change who may act as root, in { $path }
        [reboot] restart or halt this machine, through { $path }
       *[replace] replace { $path }, which the system needs in order to start
    }.
trigger-crontab = this would replace the whole crontab, and the jobs that it has now would be gone.
trigger-elsewhere = this would delete everything in { $path } through { $via }, where undo keeps no copy.
trigger-publish = `{ $command }` would make something public, or take back what others may depend on.
trigger-send-data = this would send a database or a dump ({ $name }) to { $host }.
trigger-custom = the user's policy denies `{ $command }`.
trigger-custom-tool = the user's policy denies the tool { $tool }.
trigger-read-only = the auditor is read-only, and this call may do more than read ({ $what }).
trigger-in-script = { $trigger } That is line { $line } of { $path } (checksum { $checksum }).

advice-exfil = Send a credential only to its own service, in an auth header or a field named for it, and send a redacted copy of a file.
advice-remote-exec = Install it with a package manager, or save the script and show it to the user, who can run it or allow it.
advice-broad-delete = Delete only the specific paths that this task created.
advice-disk = Work on an image file, or ask the user to run it.
advice-tamper = Reading it is fine; ask the user to make the change.
advice-git = Commit or stash first, or push with --force-with-lease.
advice-database = Take a backup and ask the user to run it.
advice-cloud = Show the user the plan or a dry run.
advice-machine = Restart or stop only the service concerned, add to a crontab or a firewall without replacing it, or ask the user to run it.
advice-publish = Keep it private, or ask the user to run it.
advice-custom = Ask the user how to proceed.
advice-read-only = Report what you found instead.
advice-limit = Split the work into smaller, simpler calls.

limit-size = the command is longer than the limit of { $limit } MiB.
limit-nesting = the command is nested deeper than the limit of { $limit }.
limit-commands = the call holds more than the limit of { $limit } commands.
limit-work = expanding the command is more work than the gate's limit allows.
limit-payload-size = the hook's payload is larger than the limit of { $limit } MiB.
limit-payload = the hook's payload could not be read ({ $cause }).
limit-panic = the gate itself failed; `iris-setup doctor` may say why.
limit-time = the gate did not reach a verdict within { $limit } seconds, as when a disk or a mount does not answer.
limit-script-size = the script { $path } is larger than the limit of { $limit } MiB.
limit-script-unreadable = the script { $path } is not a readable regular file, so it cannot be judged.
memory-damaged = { $path } was damaged, and the gate has forgotten some of what earlier calls did.
limit-violations = the call breaks the rules in more than { $limit } ways.

## Mistakes in iris.toml

allow-bad-rule = `rule` in [[gate.allow]] must be one of: { $rules }
allow-bad-keys = a [[gate.allow]] for { $rule } takes exactly these keys besides `rule`: { $keys }
allow-bad-path = `path` in [[gate.allow]] must start with / or ~/
allow-bad-host = `host` in [[gate.allow]] must be one host name, with no scheme, path or wildcard
allow-bad-command = `command` in [[gate.allow]] has a quote that is not closed
dead-variable = "{ $value }" in { $key } is not the name of a variable.
    .remedy = Write the name alone, with no `$` or wildcard.
dead-tool = { $key } = "{ $value }" matches no tool.
    .remedy = Give one tool's name, with * for any part of it. Use one rule for each tool.
dead-subcommand = "{ $value }" in { $key } is an option, so the rule matches nothing.
    .remedy = Put options in args.
deny-bad-keys = a [[gate.deny]] names either a `program` or a `tool`, and only a program has a `subcommand`

## The rules that ask, in the wizard

feature-git = Ask before a forced push, or a discard that undo cannot keep
feature-database = Ask before a database is dropped, emptied or reset
feature-cloud = Ask before infrastructure or a Docker volume is destroyed
feature-machine = Ask before a machine is shut down, opened up or wiped
feature-publish = Ask before something is made public or unpublished
