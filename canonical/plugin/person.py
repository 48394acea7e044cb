"""The person: asking them about a call, and their `/iris` command."""

from __future__ import annotations

import asyncio
import contextvars
import hashlib
import os
import re
import sys
import threading
from typing import Any

from .binary import FIX, ask
from .conversations import Recent, platforms
from .internals import internal, wrap

# Hermes sets this for the shells of its agent, and for itself only after it has loaded its plugins.
STARTED_BY_AGENT = "HERMES_SESSION_ID" in os.environ
# These hand on what a program has sent them.
WITHOUT_A_PERSON = ("api_server", "webhook", "msgraph_webhook", "homeassistant")
NO_ONE_TO_ASK = "Iris security gate blocked — this call needs a person's approval, and nobody here can give it."
NO_ANSWER = f"iris-setup could not run. To mend it: {FIX}\niris-setup을 실행하지 못했습니다. 위 명령을 실행하세요."
CALLS_ID = re.compile(r"(?<=allow )[0-9a-f]{8}\b")

# The commands that the person has said yes to, with their chats, until they have run.
approved = Recent(100)
# The chat of each block that this process has made, by its id.
blocks = Recent(500)
# The messenger's message that is being handled, until our command takes it.
message: contextvars.ContextVar[list[tuple[Any, Any]]] = contextvars.ContextVar("iris_message")


class Gateway:
    is_running = False


def approval(name: str) -> Any:
    return getattr(sys.modules.get("tools.approval"), name, None)


def can_be_asked() -> bool:
    """Hermes answers yes by itself under yolo, and may do so for a scheduled job or a subagent."""
    is_yolo, in_chat = approval("is_current_session_yolo_enabled"), approval("_is_gateway_approval_context")
    if not (is_yolo and in_chat and approval("request_tool_approval")):
        return False
    if approval("_YOLO_MODE_FROZEN") is not False or is_yolo() or os.environ.get("HERMES_CRON_SESSION"):
        return False
    if threading.current_thread().name == "bg-review":
        return False
    if in_chat():
        return True
    callback = getattr(sys.modules.get("tools.terminal_tool"), "_get_approval_callback", lambda: None)()
    is_automatic = getattr(callback, "__name__", "").startswith("_subagent")
    return not is_automatic and "HERMES_INTERACTIVE" in os.environ and os.isatty(0)


def refusal(tool: str, question: str, command: Any = None) -> str | None:
    """Asks through Hermes's own prompt. An `approve` answer would do so too, but would outrank another hook's block."""
    is_bypassed = approval("is_approval_bypass_active")
    names_used = getattr(getattr(approval("_run_approval_gate"), "__code__", None), "co_names", None)
    may_ask_a_model = names_used is None or any("smart" in name for name in names_used)
    mode = (approval("_get_approval_mode") or str)()
    if not is_bypassed or is_bypassed() or (may_ask_a_model and mode != "manual"):
        return f"{NO_ONE_TO_ASK} {question}"
    # "Session" and "always" then hold for this question alone.
    key = f"iris:{hashlib.sha256(CALLS_ID.sub('', question).encode()).hexdigest()[:16]}"
    # The one question carries Hermes's own warning too, so that a yes answers both.
    is_flagged, _, warning = approval("detect_dangerous_command")(command) if command else (False, None, None)
    answer = approval("request_tool_approval")(
        tool, f"{question} ({warning})" if is_flagged else question, rule_key=key
    )
    if answer.get("approved") is not True:
        return str(answer.get("message") or question)
    if is_flagged:
        approved[session_key(), command] = True
    return None


def ask_only_once() -> None:
    """Hermes does not ask again about a command whose warning the person has just accepted."""

    def unless_approved(detect: Any) -> Any:
        return lambda command: (False, None, None) if (session_key(), command) in approved else detect(command)

    wrap("tools.approval", "detect_dangerous_command", unless_approved)


def forget_approval(command: Any) -> None:
    if isinstance(command, str):
        approved.pop((session_key(), command), None)


def session_key() -> str:
    return (internal("tools.approval", "get_current_session_key") or str)()


def note_block(notice: str) -> None:
    if block := re.match(r"[0-9a-f]{8}\b", notice):
        blocks[block[0]] = session_key()


def on_message(event: Any = None, gateway: Any = None, **_: Any) -> None:
    """The gateway calls this for what a messenger delivers, and not for its own events."""
    Gateway.is_running = True
    message.set([(event, gateway)])


def sender_of(words: str) -> dict[str, Any]:
    """Who typed the command and where, whether they may approve, and the blocks of their chat."""
    if not Gateway.is_running:
        platform = next(reversed(platforms.values()), "cli")
        return {"platform": platform, "may_decide": not STARTED_BY_AGENT, "blocks": list(blocks)}
    delivered = message.get([])
    if not delivered:
        return {}
    event, gateway = delivered.pop()
    source = event.source
    denial = getattr(gateway, "_check_slash_access", lambda *_: None)(source, "approve")
    is_person = source.platform.value not in WITHOUT_A_PERSON and not getattr(source, "is_bot", False)
    chat = gateway._session_key_for_source(source)
    return {
        "platform": source.platform.value,
        "chat": chat,
        "sender_id": str(source.user_id or ""),
        "may_decide": is_person and denial is None and event.get_command_args().strip() == words,
        "blocks": [block for block, where in blocks.items() if where == chat],
    }


def on_command(words: str) -> Any:
    fields = {"words": words, "has_command": True, **sender_of(words)}

    def answer() -> str:
        return str((ask("command", fields) or {}).get("notice") or NO_ANSWER)

    # The gateway's other chats must not wait for the doctor.
    return asyncio.to_thread(answer) if Gateway.is_running else answer()
