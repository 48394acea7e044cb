## A block

block-line = Iris blocked { $rule }: { $trigger } Nothing ran.
block-line-allow = To allow it: { $command } allow { $id }
block-line-final = The agent has been told what to do instead.
block-line-allow-job = To allow its next run: { $command } allow { $id }. For every run of a month, add: for 30d
from-job = A scheduled job: { $text }
from-subagent = A subagent: { $text }
block-chat = They can allow it by sending "{ $command } allow { $id }" here.
block-terminal = In a terminal they can run: iris-setup allow { $id }

## `allow` in a terminal

ask-allow = Allow this ({ $terms })? The rest of a call is still judged.
allowed = Allowed ({ $terms }). Ask the agent to try again.
allowed-always = Allowed permanently by a [[gate.allow]] entry in { $path }. To end that: iris-setup allow --revoke { $id }
allow-inexact = What this call would do is not known exactly, so no permanent exception can be written for it.
    .remedy = Allow the exact call instead: iris-setup allow { $id } --for 1d
allow-elsewhere = That block was made by the installation in { $path }.
    .remedy = Name it with --host and --scope, or --export.

## In a conversation

chat-usage = Use: { $command } allow ID, { $command } allow ID for 30m, { $command } revoke ID, { $command } undo, { $command } status, { $command } reports, { $command } summary
chat-allowed = { $id } allowed ({ $terms }). { $rule }: { $trigger }
chat-retry = The user has allowed the call that the Iris security gate blocked. Make that call again.
chat-blocks = The latest blocks here. To allow one: { $command } allow ID
chat-no-blocks = Nothing has been blocked in this conversation in the last day.
chat-unknown-id = No block of this conversation has that id. "{ $command } allow" lists the latest.
chat-exceptions = Exceptions in force. To end one: { $command } revoke ID
chat-unknown-exception = No exception here has that id. "{ $command } allow" lists them.
chat-revoke-not-a-person = Nothing was revoked. Only someone who may approve commands in this conversation can do that.
chat-bad-period = Nothing was allowed: { $cause }
chat-not-a-person = Nothing was allowed. Only someone who may approve commands in this conversation can allow a call, in a message of their own.
chat-by-agent = this would answer for the user, as `iris-setup allow` would.
chat-unprotected = NOT protected.
chat-counts = Blocks here in the last day: { $blocks }. Exceptions in force: { $exceptions }.
