"""Sending to a messenger what the binary has left for it: blocks, losses, leaks and grave findings."""

from __future__ import annotations

import asyncio
import contextvars
import fcntl
import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from .binary import LOG, PROFILE, ROOT
from .internals import internal, lost, session_variable

DIRECTORY = ROOT / "iris" / "state" / "outbox"
PREFIX = f"{'default' if PROFILE == ROOT else PROFILE.name}."
# Nothing can be sent to these between answers.
WITHOUT_A_CHAT = ("", "cli", "tui", "desktop", "acp", "api_server", "webhook", "msgraph_webhook")
PAUSE, RETRY, LONGEST_START = 1, 30, 120

failed_at: dict[Path, float] = {}


def gateway_config() -> Any:
    return internal("gateway.config", "load_gateway_config")()


def address_of(platform: str, chat: Any, thread: Any) -> dict[str, str] | None:
    is_reachable = platform not in WITHOUT_A_CHAT and chat and "delivery" not in lost
    return {"platform": platform, "chat": str(chat), "thread": str(thread or "")} if is_reachable else None


def address_of_turn(platform: Any) -> dict[str, str] | None:
    """The turn's chat. For a scheduled job that is where its result goes, or else a home channel."""
    prefix = "CRON_AUTO_DELIVER" if platform == "cron" else "SESSION"
    address = address_of(*(session_variable(f"{prefix}_{part}") for part in ["PLATFORM", "CHAT_ID", "THREAD_ID"]))
    return address if address or platform != "cron" else home_channel()


def home_channel() -> dict[str, str] | None:
    homes = [it.home_channel for it in gateway_config().platforms.values() if it.enabled and it.home_channel]
    return next((address_of(home.platform.value, home.chat_id, home.thread_id) for home in homes), None)


def send(message: dict[str, str]) -> None:
    """The public `send_message_tool` knows a new chat only minutes later, and would show the model the text."""
    platform = internal("gateway.config", "Platform")(message["platform"])
    sending = internal("tools.send_message_tool", "_send_to_platform")(
        platform, gateway_config().platforms[platform], message["chat"], message["text"], message["thread"] or None
    )
    if not (result := asyncio.run(sending)).get("success"):
        raise ConnectionError(result.get("error"))


def deliver() -> None:
    """A message is removed only once it is sent, so a restart loses none."""
    for path in sorted(DIRECTORY.glob(f"{PREFIX}*.json")):
        if time.monotonic() < failed_at.get(path, -RETRY) + RETRY:
            continue
        try:
            with path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if path.exists():
                    send(json.load(file))
                    path.unlink()
        except (FileNotFoundError, BlockingIOError):
            continue
        except Exception as error:  # noqa: BLE001 - each messenger has errors of its own
            LOG.warning("iris-guard: a notice could not be sent, and is kept (%s)", error)
            failed_at[path] = time.monotonic()


def is_connected() -> bool:
    status: dict[str, Any] = (internal("gateway.status", "read_runtime_status") or dict)() or {}
    return status.get("pid") == os.getpid() and status.get("gateway_state") == "running"


def keep_delivering() -> None:
    deadline = time.monotonic() + LONGEST_START
    while not is_connected() and time.monotonic() < deadline:
        time.sleep(PAUSE)
    while True:
        deliver()
        time.sleep(PAUSE)


def is_gateway() -> bool:
    return "gateway" in sys.argv[1:] and "chat" not in sys.argv


def watch() -> None:
    """An audit ends, and a subagent is blocked, when no turn is going on."""
    if is_gateway():
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=[keep_delivering], name="iris-outbox", daemon=True).start()
