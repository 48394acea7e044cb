"""The gateway attaches any file whose bare path is in an answer, and a model names the file that it was refused."""

from __future__ import annotations

import os
import re
from typing import Any

from .binary import ask

# Code, which the gateway leaves alone, or a path. One after `MEDIA:` is attached on purpose.
CODE_OR_PATH = re.compile(r"```[^\n]*\n.*?```|`[^`\n]+`|(?<![/:\w.])(~?/(?:[\w.-]+/)*[\w.-]+\.\w+)", re.DOTALL)
WORD_JOINER = "\u2060"


def without_secret_files(answer: str, session: Any) -> str:
    """Puts an invisible character into the path of each secret file. Backticks could pair with the model's own."""
    named = {os.path.expanduser(path) for path in CODE_OR_PATH.findall(answer)}
    files = sorted(filter(os.path.isfile, named))
    if not files:
        return answer
    verdict = ask("attachments", {"session_id": session, "paths": files})
    secret = files if verdict is None else verdict.get("replacement", [])

    def inert(found: re.Match[str]) -> str:
        is_secret = found[1] and os.path.expanduser(found[1]) in secret
        return found[0].replace(".", f"{WORD_JOINER}.") if is_secret else found[0]

    return CODE_OR_PATH.sub(inert, answer)
