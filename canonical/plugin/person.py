"""The person's `/iris` command, and who has sent it."""

from __future__ import annotations

import asyncio
import contextvars
import os
import re
import threading
from typing import Any

from .binary import FIX, ask
from .conversations import current_conversation, platforms
from .internals import lost, wrap
from .outbox import address_of, send
from .questions import WITHOUT_A_PERSON

# Hermes sets this for the shells of its agent, and for itself only after it has loaded its plugins.
STARTED_BY_AGENT = "HERMES_SESSION_ID" in os.environ
NO_ANSWER = f"iris-setup could not run. To mend it: {FIX}\niris-setup을 실행하지 못했습니다. 위 명령을 실행하세요."
LACKS_SLASH = re.compile(
    r"iris (allow|revoke|undo|status|reports|summary|허용|철회|되돌리기|상태|보고서|요약)( \S+){0,3}", re.I
)
ADD_SLASH = (
    "iris-setup: in Hermes, a command starts with a slash: /iris …\nHermes에서는 앞에 슬래시를 붙이세요: /iris …"
)
GATEWAYS_PARTS = ("_check_slash_access", "_session_key_for_source", "_is_user_authorized", "_running_agents")

# The messenger's message that is being handled, until our command takes it.
message: contextvars.ContextVar[list[tuple[Any, Any]]] = contextvars.ContextVar("iris_message")


class Gateway:
    is_running = False


def on_message(event: Any = None, gateway: Any = None, **_: Any) -> Any:
    """The gateway calls this for what a messenger delivers, and not for its own events."""
    Gateway.is_running = True
    if not all(hasattr(gateway, name) for name in GATEWAYS_PARTS):
        lost.add("senders")
    message.set([(event, gateway)])
    is_ours = "senders" not in lost and event.get_command() == "iris"
    return answer_during_a_turn(event, gateway) if is_ours else None


def skip_the_queue() -> None:
    """A busy chat's messages wait for its turn to end, all but Hermes's own commands."""
    wrap("hermes_cli.commands", "should_bypass_active_session", lambda own: lambda name: name == "iris" or own(name))


def answer_during_a_turn(event: Any, gateway: Any) -> dict[str, str] | None:
    """Hermes would interrupt the turn, and give a plugin's command to the model as text."""
    source = event.source
    address = address_of(source.platform.value, source.chat_id, source.thread_id)
    is_busy = gateway._session_key_for_source(source) in gateway._running_agents
    if not (address and is_busy and gateway._is_user_authorized(source)):
        return None
    refusal = gateway._check_slash_access(source, "iris")
    fields = fields_of(event.get_command_args().strip())
    run = contextvars.copy_context().run
    threading.Thread(target=run, args=[lambda: send({**address, "text": refusal or answer(fields)})]).start()
    return {"action": "skip", "reason": "iris-guard answers it"}


def sender_of(words: str) -> dict[str, Any]:
    """Who typed the command and where, and whether they may approve. Somebody unknown may not."""
    if not Gateway.is_running:
        return {"platform": platforms.get(current_conversation(), "cli"), "may_decide": not STARTED_BY_AGENT}
    delivered = message.get([])
    if not delivered or "senders" in lost:
        return {}
    event, gateway = delivered.pop()
    source = event.source
    is_person = source.platform.value not in WITHOUT_A_PERSON and not getattr(source, "is_bot", False)
    may_approve = gateway._check_slash_access(source, "approve") is None
    return {
        "platform": source.platform.value,
        "chat": gateway._session_key_for_source(source),
        "address": address_of(source.platform.value, source.chat_id, source.thread_id),
        "sender_id": str(source.user_id or ""),
        "may_decide": is_person and may_approve and event.get_command_args().strip() == words,
    }


def fields_of(words: str) -> dict[str, Any]:
    return {"words": words, "has_command": True, **sender_of(words)}


def answer(fields: dict[str, Any]) -> str:
    return str((ask("command", fields) or {}).get("notice") or NO_ANSWER)


def on_command(words: str) -> Any:
    # The gateway's other chats must not wait for the doctor.
    return asyncio.to_thread(answer, fields_of(words)) if Gateway.is_running else answer(fields_of(words))
