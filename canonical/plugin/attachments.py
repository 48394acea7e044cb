"""The gateway attaches the files that an answer names, and a model names the file that it was refused."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

from .binary import ask
from .internals import internal, lost

BEFORE_MEDIA_TAG = re.compile(r"(?=MEDIA:)", re.IGNORECASE)
# Any tag, and the ending of any path.
ATTACHABLE = re.compile(r"(?i)A:(?<=MEDIA:)|(?<=/)[^\s/]+\.\w+\b")
WORD_JOINER = "\u2060"


def secret_among(paths: Iterable[str], session: Any) -> tuple[list[str], str | None]:
    """The files that hold secrets, and what to tell a person who waits for one. Without a verdict all do."""
    files = sorted(filter(os.path.isfile, set(paths)))
    verdict = ask("attachments", {"session_id": session, "paths": files}) if files else None
    return (files, None) if verdict is None else (verdict.get("replacement", []), verdict.get("notice"))


def without_secret_files(answer: str, session: Any) -> tuple[str, str | None]:
    """Puts an invisible character into each `MEDIA:` tag and bare path of such a file. Also gives the notice."""
    gateway = internal("gateway.platforms.base", "BasePlatformAdapter")
    if not (hasattr(gateway, "extract_media") and hasattr(gateway, "extract_local_files")):
        lost.add("attachments")
        return ATTACHABLE.sub(lambda found: WORD_JOINER.join(found[0]), answer), None
    start, *tags = BEFORE_MEDIA_TAG.split(answer)
    tagged = {tag: {path for path, _ in gateway.extract_media(tag)[0]} for tag in tags}
    secret, notice = secret_among(set().union(*tagged.values()), session)
    tags = [tag if tagged[tag].isdisjoint(secret) else tag.replace(":", f"{WORD_JOINER}:", 1) for tag in tags]
    answer = "".join([start, *tags])

    # Nobody waits for a file that is only mentioned. Backticks round it could pair with the model's own.
    secret, _ = secret_among(gateway.extract_local_files(gateway.extract_media(answer)[1])[0], session)
    for name in map(os.path.basename, secret):
        answer = answer.replace(f"/{name}", f"/{name}".replace(".", f"{WORD_JOINER}."))
    return answer, notice
