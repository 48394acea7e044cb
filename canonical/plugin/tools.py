"""Around a tool call: the verdict, the values of its masks, its record and its output.

Hermes 0.19 calls `pre_tool_call` and then the middleware. Newer versions call that hook inside the middleware, on a
thread of its own and for 30 seconds at most. So whichever comes first judges, and only the middleware waits for a person.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from . import questions
from .binary import FIX, LOG, UNCHECKED, ask
from .conversations import Recent, conversation_of, is_by_code, running_call
from .entries import shell_entries
from .internals import internal
from .notices import tell
from .redaction import MASK

# The gate's two verdicts. No crash, empty file or other program exits with these.
PASSED, BLOCKED = 70, 72
NO_VERDICT = (
    "Iris security gate blocked — the gate is missing or crashed, so nothing can be checked. Do not work around "
    f"this. Ask the user to restart Hermes if they have uninstalled iris-setup, and otherwise to run: {FIX}"
)

# The verdicts that `before_tool` has left for the middleware.
verdicts = Recent(100)
# The calls that the middleware has refused, which Hermes takes for failed ones.
refused = Recent(100)
# Tools whose output Hermes has been seen to let us replace, and the answers that wait for that moment.
replaceable: set[str] = set()
answers = Recent(100)


def call_key(call: dict[str, Any]) -> tuple[Any, ...]:
    """A call that `execute_code` makes has no id."""
    names = [call.get(key) or "" for key in ["session_id", "task_id", "tool_name", "tool_call_id"]]
    return *names, repr(call.get("args"))


def verdict_on(call: dict[str, Any], reaches_tool: bool, can_ask: bool) -> dict[str, Any]:
    """Where nothing `reaches_tool`, a mask is refused. A verdict with a `reason` stops the call, or asks."""
    try:
        if shell_entries.will_judge(call):
            return {}
        abilities = {"replaces_input": reaches_tool, "can_ask": can_ask and questions.can_be_asked(call)}
        verdict = ask("gate", {**call, **abilities, "has_command": True}, exits=(PASSED, BLOCKED))
        if verdict and "notice" in verdict:
            tell(conversation_of(call.get("session_id"), call.get("task_id")), verdict["notice"])
    except Exception:  # noqa: BLE001 - Hermes runs the tool if a hook raises
        LOG.exception("iris-guard: the gate's verdict could not be used; run iris-setup doctor")
        verdict = None
    if verdict is None or (verdict.keys() - {"input"} and not verdict.get("reason")):
        return {"reason": NO_VERDICT}
    return verdict


def before_tool(**call: Any) -> dict[str, str] | None:
    outer = running_call.get() or {}
    is_inside = bool(call.get("tool_call_id")) and outer.get("tool_call_id") == call.get("tool_call_id")
    if is_inside and outer["given"] == call.get("args"):
        return None
    # Away from Hermes's own lists, the middleware is not sure to follow.
    has_middleware = shell_entries.stands_in and not is_inside
    verdict = verdict_on(call, has_middleware, has_middleware)
    if "reason" in verdict and not verdict.get("ask"):
        return {"action": "block", "message": verdict["reason"]}
    verdicts[call_key(call)] = verdict
    return None


def command_in(call: dict[str, Any], arguments: dict[str, Any]) -> Any:
    return arguments.get("command") if call.get("tool_name") == "terminal" else None


def refusal_of(call: dict[str, Any], verdict: dict[str, Any]) -> str | None:
    if not verdict.get("ask"):
        return verdict.get("reason")
    try:
        answer = questions.answer(call.get("tool_name", ""), verdict["reason"], command_in(call, call["args"]))
    except Exception:  # noqa: BLE001 - Hermes runs the tool if middleware raises
        LOG.exception("iris-guard: the person could not be asked")
        answer = None
    if answer is None:
        # As a block it gets an id, and the person is told.
        return str(verdict_on(call, True, False).get("reason") or verdict["reason"])
    return None if answer.get("approved") is True else str(answer.get("message") or verdict["reason"])


def on_execution(next_call: Callable[[Any], Any], original_args: Any = None, **call: Any) -> Any:
    """Only the tool gets the values. What Hermes shows of the call in a chat keeps the masks."""
    verdict = verdicts.pop(call_key(call), None)
    if verdict is None:
        verdict = verdict_on(call, shell_entries.stands_in, True)
    if refusal := refusal_of(call, verdict):
        refused[call_key(call)] = True
        return json.dumps({"error": refusal}, ensure_ascii=False)
    # Only arguments with a mask are taken from the binary, which would round a very long integer.
    restored = (verdict.get("input") or {}).items()
    given = {**call["args"], **{name: value for name, value in restored if MASK.search(repr(call["args"].get(name)))}}
    running = running_call.set({**call, "given": given})
    accepted = questions.accepted.set(command_in(call, given) if verdict.get("ask") else None)
    try:
        return next_call(given)
    finally:
        questions.accepted.reset(accepted)
        running_call.reset(running)


def identity(call: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(call.get(key) for key in ["session_id", "tool_call_id", "tool_name", "result"])


def for_guarding(call: dict[str, Any]) -> dict[str, Any]:
    hermes_wraps = internal("agent.tool_dispatch_helpers", "_is_untrusted_tool")
    wrapped = bool(hermes_wraps and hermes_wraps(call.get("tool_name")))
    return {**call, "replaces_output": True, "wrapped_by_host": wrapped, "read_by_code": is_by_code(call)}


def ask_after(hook: str, call: dict[str, Any]) -> dict[str, Any] | None:
    """Asks about a call that has run, and tells the person of what it has destroyed."""
    answer = ask(hook, {**call, "has_command": True})
    if answer and answer.get("notice"):
        tell(conversation_of(call.get("session_id"), call.get("task_id")), answer["notice"])
    return answer


def after_tool(**call: Any) -> None:
    """Logs the call. If `on_tool_result` is to follow, the same process answers for that too."""
    verdicts.pop(call_key(call), None)
    if refused.pop(call_key(call), None):
        call["status"] = "blocked"
    if not (shell_entries.stands_in and shell_entries.logs_calls):
        return
    call["replaces_input"] = True
    has_output = call.get("status") in ("ok", "error") and isinstance(call.get("result"), str)
    if not has_output or call.get("tool_name") not in replaceable:
        ask_after("record", call)
    elif (answer := ask_after("record", for_guarding(call))) is not None:
        answers[identity(call)] = answer


def on_tool_result(**call: Any) -> Any:
    if not isinstance(call.get("result"), str):
        return None
    replaceable.add(call.get("tool_name", ""))
    answer = answers.pop(identity(call), None)
    if answer is None:
        answer = ask_after("result", for_guarding(call))
    return UNCHECKED if answer is None else answer.get("withheld") or answer.get("replacement")
