"""Around a tool call: the verdict, the values of its masks, its record and its output."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from . import person
from .binary import FIX, LOG, UNCHECKED, ask
from .conversations import Recent, conversation_of, is_by_code, running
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

# The arguments that hold a mask's value, from the verdict until the tool runs.
restored = Recent(100)
# Tools whose output Hermes has been seen to let us replace, and the answers that wait for that moment.
replaceable: set[str] = set()
answers = Recent(100)


def call_key(call: dict[str, Any]) -> tuple[Any, ...]:
    return call.get("session_id"), call.get("tool_name"), call.get("tool_call_id") or threading.get_ident()


def command_of(call: dict[str, Any]) -> Any:
    return (call.get("args") or {}).get("command") if call.get("tool_name") == "terminal" else None


def before_tool(**call: Any) -> dict[str, str] | None:
    try:
        return judge(call)
    except Exception:  # noqa: BLE001 - Hermes runs the tool if a hook raises
        LOG.exception("iris-guard: the gate's verdict could not be used; run iris-setup doctor")
        return {"action": "block", "message": NO_VERDICT}


def judge(call: dict[str, Any]) -> dict[str, str] | None:
    if shell_entries.will_judge(call):
        return None
    restored.pop(call_key(call), None)
    person.forget_approval(command_of(call))
    # Away from Hermes's own lists nothing is sure to reach the tool, and a mask is then refused.
    abilities = {"replaces_input": shell_entries.stands_in, "can_ask": person.can_be_asked(), "has_command": True}
    verdict = ask("gate", {**call, **abilities}, exits=(PASSED, BLOCKED))
    if verdict is None:
        verdict = {"reason": NO_VERDICT}
    if "notice" in verdict:
        person.note_block(verdict["notice"])
        tell(conversation_of(call.get("session_id"), call.get("task_id")), verdict["notice"])
    if verdict.get("ask"):
        if refusal := person.refusal(call.get("tool_name", ""), verdict["reason"], command_of(call)):
            return {"action": "block", "message": refusal}
    elif verdict.keys() - {"input"}:
        return {"action": "block", "message": verdict.get("reason") or NO_VERDICT}
    if verdict.get("input"):
        hand_over(call, verdict["input"])
    return None


def hand_over(call: dict[str, Any], arguments: dict[str, Any]) -> None:
    """Only arguments with a mask are taken from the binary, which would round a very long integer."""
    changes = {name: value for name, value in arguments.items() if MASK.search(repr(call["args"].get(name)))}
    restored[call_key(call)] = changes


def on_execution(next_call: Callable[[Any], Any], **call: Any) -> Any:
    """Only the tool gets the values. What Hermes shows of the call in a chat keeps the masks."""
    outer, running.call = running.call, call
    try:
        return next_call({**call["args"], **restored.pop(call_key(call), {})})
    finally:
        running.call = outer


def identity(call: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(call.get(key) for key in ["session_id", "tool_call_id", "tool_name", "result"])


def for_guarding(call: dict[str, Any]) -> dict[str, Any]:
    hermes_wraps = internal("agent.tool_dispatch_helpers", "_is_untrusted_tool")
    wrapped = bool(hermes_wraps and hermes_wraps(call.get("tool_name")))
    return {**call, "replaces_output": True, "wrapped_by_host": wrapped, "read_by_code": is_by_code(call)}


def ask_after(hook: str, call: dict[str, Any]) -> dict[str, Any] | None:
    """Asks about a call that has run, and tells the person of what it has destroyed."""
    answer = ask(hook, call)
    if answer and answer.get("notice"):
        tell(conversation_of(call.get("session_id"), call.get("task_id")), answer["notice"])
    return answer


def after_tool(**call: Any) -> None:
    """Logs the call. If `on_tool_result` is to follow, the same process answers for that too."""
    restored.pop(call_key(call), None)
    person.forget_approval(command_of(call))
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
