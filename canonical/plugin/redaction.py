"""Hermes's own marks cannot be put back, so ours take their place in what a tool reads."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import Any

from .binary import ask
from .conversations import is_by_code, running_call
from .internals import wrap

MASK = re.compile(r"(\[IRIS-MASKED:[a-z0-9:-]+\])")
SPACE = re.compile(r"(\s+)")
PUNCTUATION = "=:@\"',;"


def masked(call: dict[str, Any], record: dict[str, Any], **options: Any) -> Any:
    fields = {key: call.get(key) for key in ["tool_name", "args", "session_id", "task_id"]}
    answer = ask("result", {**fields, **options, "result": json.dumps(record), "wrapped_by_host": True}) or {}
    return json.loads(answer["replacement"]) if "replacement" in answer else None


def up_to_punctuation(text: str) -> str:
    return text[: max(map(text.rfind, PUNCTUATION)) + 1]


def round_the_value(word: str, redacted: str) -> tuple[str, str]:
    """What stands before and after the value in a word. Hermes may have left the value's two ends."""
    before = os.path.commonprefix([word, redacted])
    after = os.path.commonprefix([word[len(before) :][::-1], redacted[len(before) :][::-1]])
    return up_to_punctuation(before), up_to_punctuation(after)[::-1]


def with_our_masks(call: dict[str, Any], text: str, redact: Callable[[str], str]) -> str:
    first = masked(call, {"output": text})
    words: list[str] = []
    # What Hermes hides and our detector does not, by its place among the words.
    hidden: dict[int, tuple[str, str, str]] = {}
    for index, piece in enumerate(MASK.split(first["output"] if first else text)):
        plain, redacted = SPACE.split(piece), SPACE.split(piece if index % 2 else redact(piece))
        for offset, (word, mark) in enumerate(zip(plain, redacted, strict=False)):
            if word != mark and len(plain) == len(redacted):
                before, after = round_the_value(word, mark)
                hidden[len(words) + offset] = before, word[len(before) : len(word) - len(after)], after
        words += redacted
    secrets = [{"secret": value} for _, value, _ in hidden.values()]
    if secrets and (second := masked(call, {"secrets": secrets}, lists_secrets=True)):
        for (index, (before, _, after)), item in zip(hidden.items(), second["secrets"], strict=True):
            words[index] = before + item["secret"] + after
    return "".join(words)


def masking_first(redact: Callable[..., str]) -> Callable[..., str]:
    def redact_reversibly(text: str, *args: Any, **options: Any) -> str:
        redacted = redact(text, *args, **options)
        if redacted == text or (call := running_call.get()) is None:
            return redacted
        if is_by_code(call):
            return text
        return with_our_masks(call, text, lambda piece: redact(piece, *args, **options))

    return redact_reversibly


def mask_before_hermes() -> None:
    wrap("tools.file_tools", "redact_sensitive_text", masking_first)
    wrap("agent.redact", "redact_terminal_output", masking_first)
