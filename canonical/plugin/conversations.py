"""Which conversation a call belongs to. A subagent has a session of its own, and its parent's masks."""

from __future__ import annotations

from collections import OrderedDict
from contextvars import ContextVar
from typing import Any

from .internals import chat_key, internal


class Recent(OrderedDict[Any, Any]):
    """Forgets what was set longest ago. A gateway runs for months."""

    def __init__(self, size: int = 2_000) -> None:
        super().__init__()
        self.size = size

    def __setitem__(self, key: Any, value: Any) -> None:
        self.pop(key, None)
        super().__setitem__(key, value)
        if len(self) > self.size:
            self.popitem(last=False)


# The call whose tool is running. Hermes copies it to the threads that it starts, those for hooks included.
running_call: ContextVar[dict[str, Any] | None] = ContextVar("iris_call", default=None)
roots = Recent()
platforms = Recent()
# The conversation of each chat's latest turn.
of_chats = Recent()


def conversation_of(session: Any, task: Any = None) -> str:
    # A call that `execute_code` makes has only its task.
    return str(roots.get(session or task) or session or "")


def is_by_code(call: dict[str, Any]) -> bool:
    """Whether `execute_code` made the call. Its answer is for that code, whose own output is masked."""
    return not (call.get("session_id") or call.get("tool_call_id"))


def on_subagent(parent_session_id: Any = None, child_session_id: Any = None, **_: Any) -> None:
    if child_session_id:
        roots[child_session_id] = conversation_of(parent_session_id)


def is_in_subagent(call: dict[str, Any]) -> bool:
    task = str(call.get("task_id") or "")
    return task.startswith(("sa-", "subagent-")) or call.get("platform") == "subagent"


def is_in_review() -> bool:
    """The hidden review of memory and skills runs under its conversation's id."""
    return bool((internal("tools.skill_provenance", "is_background_review") or bool)())


def note_turn(session: Any, turn: dict[str, Any]) -> None:
    conversation = conversation_of(session)
    if task := turn.get("task_id"):
        roots[task] = conversation
    if not is_in_subagent(turn):
        of_chats[chat_key()] = conversation
        platforms[conversation] = turn.get("platform")


def current_conversation() -> str:
    """For the functions of Hermes's that are not told."""
    call = running_call.get() or {}
    return conversation_of(call.get("session_id"), call.get("task_id")) or of_chats.get(chat_key(), "")
