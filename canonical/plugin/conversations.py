"""Which conversation a call belongs to. A subagent has a session of its own, and its parent's masks."""

from __future__ import annotations

import threading
from collections import OrderedDict
from typing import Any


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


class Running(threading.local):
    """What this thread is doing, for the functions of Hermes's that are not told."""

    conversation = ""
    call: dict[str, Any] | None = None


running = Running()
roots = Recent()
# The platform of each conversation that a person reads.
platforms = Recent()


def conversation_of(session: Any, task: Any = None) -> str:
    # A call that `execute_code` makes has only its task.
    return str(roots.get(session or task) or session or "")


def is_by_code(call: dict[str, Any]) -> bool:
    """Whether `execute_code` made the call. Its answer is for that code, whose own output is masked."""
    return not (call.get("session_id") or call.get("tool_call_id"))


def on_subagent(parent_session_id: Any = None, child_session_id: Any = None, **_: Any) -> None:
    if child_session_id:
        roots[child_session_id] = conversation_of(parent_session_id)


def note_turn(session: Any, task: Any) -> None:
    running.conversation = conversation_of(session)
    if task:
        roots[task] = running.conversation
