## The rule `unsaved`

trigger-unsaved = this would delete or overwrite { $path }, and undo cannot keep a copy: { $cause ->
        [size] there is no room for it within `undo.max_size`
        [disk] the disk is over nine tenths full
        [count] it holds too many files
        [time] copying it takes too long
        [home] undo never searches a whole home or system directory
        [remote] the agent's tools work in a container or on another machine
        [off] it is switched off
        [store] undo's own directory cannot be written
       *[unreadable] some of it cannot be read
    }.
advice-unsaved = Move it aside instead, or name only what this task created.
feature-undo = Keep a copy of what a call deletes or replaces, for `iris-setup undo`
bad-size = "{ $text }" is not a size; write one like "500 MB" or "2 GiB"

## After a call

undo-line = Iris: { $when ->
        [meanwhile] since `{ $what }` began, something has deleted or replaced
       *[now] `{ $what }` deleted or replaced
    } { $names }, which git cannot give back.
undo-line-command = To get it back: { $command } undo { $id }
undo-disk-full = Iris: undo is keeping no copies, because the disk that holds { $path } is over nine tenths full.
concern-loss = A call deleted or replaced { $files }, which git cannot give back: { $call }
    .remedy = Unless you wanted that, run: iris-setup undo { $id }

## The list

undo-heading = { $when } in { $directory }: { $what }
undo-account = { $fate ->
        [deleted] deleted
        [replaced] replaced
        [edited] edited
       *[moved] moved
    } { $names }
undo-names-more = { $names } and { $count } more
undo-not-in-git = Git could not give back: { $names }
undo-not-kept = Undo has NO copy of: { $names }
undo-left-out = { $count } older ones are left out. Git has their files, or they were edits. To list all: iris-setup undo --json
undo-how = To bring one back: { $command } undo ID
undo-none = No call has deleted or replaced anything that undo still keeps.
undo-none-here = No call of this conversation has deleted or replaced anything that undo still keeps.

## Bringing it back

undo-step = { $action ->
        [replace-newer] Replace { $path }, which has CHANGED since. The present one is saved.
        [move-aside] Bring back { $path }. What is in its place gets a name with ".before-undo".
        [replace] Replace { $path }
        [protected] Skip { $path }: the old one could weaken the hooks.
        [no-copy] Skip { $path }: there is no copy.
       *[create] Bring back { $path }
    }
undo-steps-more = … and { $count } more
undo-ask = Bring these back?
undo-confirm-in-chat = Nothing was changed yet. To go ahead: { $command } undo { $words } yes
undo-nothing = There is nothing to bring back.
undo-done = { $count ->
        [one] 1 file is back.
       *[other] { $count } files are back.
    }
undo-way-back = What that replaced is saved. To get it back: { $command } undo { $id }
undo-cannot-save = { $path } was left as it is, because undo could not save the present one.
    .remedy = Give it another name or free some disk space, and run the undo again.
undo-no-such-path = { $path } is not among what { $id } lost.
    .remedy = To see its files: iris-setup undo { $id } --dry-run
undo-expired = Undo no longer keeps { $id }.
undo-damaged = Undo cannot read its record { $path } ({ $cause }).
    .remedy = If a newer iris-setup wrote it, upgrade. The files beside it are plain copies.
undo-unknown-here = No loss here has that id. "{ $command } undo" lists them.
undo-not-a-person = Nothing was brought back. Only someone who may approve commands in this conversation can undo a call.
chat-answered = The user's message was a command to iris-setup, which has dealt with it. Do nothing else about it.

## The doctor

check-undo = Undo has room for its copies.
    .about = Undo keeps its copies in `~/.iris-undo`, within `undo.max_size`, and never uses the last tenth of the disk. With no room, a call that would destroy something is asked about, and a script runs with no copy behind it.
    .fix = Free some disk space, or raise `undo.max_size` in `iris.toml`.
undo-no-disk = Undo keeps no copies, because the disk that holds { $path } is over nine tenths full.
    .remedy = Free some disk space.
undo-unwritable = Undo keeps no copies. { $cause }
undo-store-full = Recent losses fill the { $size } that { $path } may take, so undo cannot keep large files today.
    .remedy = Raise undo.max_size in iris.toml.
check-live-undo = A file that the real host deleted was brought back.
    .about = `doctor --live` has the host delete a made-up file, and then brings that back from the copy that the gate made. Your own list of losses is not touched.
    .fix = Fix what `iris-setup doctor` finds, restart the host, and run it with `--live` again.
live-undo-off = Undo was not tried, because it is off.
live-undo-lost = The gate kept NO copy of a file that the real host was to delete.
    .remedy = Fix the other findings, and see: iris-setup log
