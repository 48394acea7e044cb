"""Telling the person, without the model, where the binary could not leave it in the outbox."""

from __future__ import annotations

import sys
from typing import Any

from . import outbox
from .attachments import without_secret_files
from .binary import ask
from .conversations import Recent, conversation_of, is_in_review, platforms
from .redaction import MASK

# An answer here reaches no messenger.
LOCAL_PLATFORMS = ("cli", "tui", "desktop", "acp", "subagent")

waiting = Recent()


def has_listener(platform: Any) -> bool:
    return platform not in ("subagent", "cron") and not is_in_review()


def tell(conversation: str, notice: str) -> None:
    if platforms.get(conversation) == "cli":
        # The terminal does not show a change to an answer that it has streamed, and `-z` silences sys.stderr.
        print(notice, file=sys.stderr if sys.stderr.isatty() else sys.__stderr__, flush=True)
    elif notice not in (earlier := waiting.get(conversation, [])):
        waiting[conversation] = [*earlier[-9:], notice]


def on_answer(response_text: str = "", session_id: Any = None, platform: Any = None, **_: Any) -> str | None:
    answer, notice = response_text, None
    if platform == "cron" and not outbox.is_gateway():
        outbox.deliver()
    if has_listener(platform) and MASK.search(answer):
        answer = (ask("answer", {"session_id": session_id, "words": answer}) or {}).get("replacement", answer)
    if platform not in LOCAL_PLATFORMS:
        answer, notice = without_secret_files(answer, session_id)
    notices = waiting.pop(conversation_of(session_id), []) if has_listener(platform) else []
    if notices := [*notices, *filter(None, [notice])]:
        answer = "\n".join([answer, "", *notices])
    return None if answer == response_text else answer
