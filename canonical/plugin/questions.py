"""Asking the person about a call, through Hermes's own prompt."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from .conversations import conversation_of, is_in_review, is_in_subagent, platforms
from .internals import APPROVAL, internal, lost, session_variable, wrap

# These hand on what a program has sent them.
WITHOUT_A_PERSON = ("api_server", "webhook", "msgraph_webhook", "homeassistant")
CALLS_ID = re.compile(r"(?<=allow )[0-9a-f]{8}\b")

# The command that is running after a yes.
accepted: ContextVar[Any] = ContextVar("iris_accepted", default=None)


def is_in_chat() -> bool:
    return bool(session_variable("SESSION_PLATFORM") or os.environ.get("HERMES_GATEWAY_SESSION"))


def can_be_asked(call: dict[str, Any]) -> bool:
    """Hermes answers yes by itself under yolo, and may do so for a scheduled job or a subagent."""
    platform = platforms.get(conversation_of(call.get("session_id"), call.get("task_id")))
    if "questions" in lost or platform in (None, "cron", *WITHOUT_A_PERSON) or is_in_subagent(call) or is_in_review():
        return False
    has_terminal = "HERMES_INTERACTIVE" in os.environ and os.isatty(0) and not session_variable("SINGLE_QUERY_SESSION")
    return is_in_chat() or has_terminal


def may_ask_a_model() -> bool:
    names_used = getattr(getattr(internal(APPROVAL, "_run_approval_gate"), "__code__", None), "co_names", ["smart"])
    mode = (internal("hermes_cli.config", "load_config")().get("approvals") or {}).get("mode")
    return mode != "manual" and any("smart" in name for name in names_used)


@contextlib.contextmanager
def with_a_person() -> Iterator[None]:
    """Once a scheduled job has run, Hermes 0.19 takes every chat of the gateway for one."""
    enter, leave = (internal(APPROVAL, f"{verb}_hermes_interactive_context") for verb in ["set", "reset"])
    token = enter(True)
    try:
        yield
    finally:
        leave(token)


def answer(tool: str, question: str, command: Any) -> dict[str, Any] | None:
    """None if nobody could be asked. A hook's own `approve` would outrank another hook's block."""
    if internal(APPROVAL, "is_approval_bypass_active")() or may_ask_a_model():
        return None
    # "Session" and "always" then hold for this question alone.
    key = f"iris:{hashlib.sha256(CALLS_ID.sub('', question).encode()).hexdigest()[:16]}"
    # The one question carries Hermes's own warning too, so that a yes answers both.
    detect = internal(APPROVAL, "detect_dangerous_command")
    if command and detect and (warning := detect(command)[2]):
        question = f"{question} ({warning})"
    with with_a_person():
        given = internal(APPROVAL, "request_tool_approval")(tool, question, rule_key=key)
    return None if given.get("status") == "approval_required" else dict(given)


def ask_only_once() -> None:
    """Hermes does not ask again about a command whose warning the person has just accepted."""

    def unless_accepted(detect: Any) -> Any:
        return lambda command, *more, **named: (
            (False, None, None) if command == accepted.get() else detect(command, *more, **named)
        )

    wrap("tools.approval", "detect_dangerous_command", unless_accepted)
