"""Telling the person, without the model."""

from __future__ import annotations

import sys
import threading
from typing import Any

from .conversations import Recent, conversation_of

platforms = Recent()
waiting = Recent()


def has_listener(platform: Any) -> bool:
    """The hidden review of memory and skills runs under its conversation's id."""
    return platform not in ("subagent", "cron") and threading.current_thread().name != "bg-review"


def tell(conversation: str, notice: str) -> None:
    if platforms.get(conversation) == "cli":
        # The terminal does not show a change to an answer that it has streamed, and `-z` silences sys.stderr.
        print(notice, file=sys.stderr if sys.stderr.isatty() else sys.__stderr__, flush=True)
    elif notice not in (earlier := waiting.get(conversation, [])):
        waiting[conversation] = [*earlier[-9:], notice]


def on_answer(response_text: str = "", session_id: Any = None, platform: Any = None, **_: Any) -> str | None:
    notices = waiting.pop(conversation_of(session_id), None) if has_listener(platform) else None
    return "\n".join([response_text, "", *notices]) if notices else None
