"""Asking the binary."""

from __future__ import annotations

import json
import logging
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

from .conversations import conversation_of, platforms
from .internals import chat_key, internal

LOG = logging.getLogger(__name__)
PROFILE = Path(__file__).absolute().parents[2]
ROOT = PROFILE.parents[1] if PROFILE.parent.name == "profiles" else PROFILE
BINARY = ROOT / "iris" / "bin" / "iris-setup"
# For the messages of the plugin's own, which are for when the binary cannot run.
FIX = f"iris-setup doctor --fix --accept-hooks --hermes-home {shlex.quote(str(ROOT))}"
UNCHECKED = f"[Withheld: iris-setup could not check this for secrets. Ask the user to run: {FIX}]"

failed_hooks: set[str] = set()


def directory_of(task: Any, tool: Any) -> tuple[str, bool]:
    """Where a tool takes a relative path to start, and whether that is sure. A gateway's own directory is another."""
    of_task = internal("tools.file_tools", "_authoritative_workspace_root") if task else None
    of_shell = internal("tools.terminal_tool", "get_session_cwd") if tool == "terminal" else None
    of_agent = internal("agent.runtime_cwd", "resolve_agent_cwd") or os.getcwd
    # In a gateway, the terminal keeps its directory by the chat and not by the task.
    in_chat = of_shell(chat) if of_shell and (chat := chat_key()) else None
    try:
        directory = os.path.expanduser(in_chat or (of_task and of_task(task)) or of_agent())
    except FileNotFoundError:
        return "", False
    is_local = os.environ.get("TERMINAL_ENV", "local") == "local"
    return directory, bool(of_task and of_shell and is_local)


def payload_of(
    tool_name: Any = None, args: Any = None, session_id: Any = None, result: Any = None, **extra: Any
) -> dict[str, Any]:
    """What Hermes would send a shell hook."""
    cwd, extra["cwd_is_exact"] = directory_of(extra.get("task_id"), tool_name)
    extra["result"] = result
    if tool_name and (find_home := internal("hermes_constants", "get_subprocess_home")):
        # In a container, the shell has a home inside the profile.
        extra["shell_home"] = find_home()
    extra.setdefault("conversation", conversation_of(session_id, extra.get("task_id")))
    extra.setdefault("platform", platforms.get(extra["conversation"]))
    return {"tool_name": tool_name, "tool_input": args, "session_id": session_id or "", "cwd": cwd, "extra": extra}


class Child(subprocess.Popen[bytes]):
    def wait(self, timeout: float | None = None) -> int:
        """Its output has ended, so it is exiting. With a timeout, Python would sleep a millisecond between looks."""
        return super().wait()


def run(hook: str, payload: bytes) -> tuple[int, bytes]:
    is_our_profile = os.environ.get("HERMES_HOME", str(ROOT)) == str(PROFILE)
    environment = None if is_our_profile else {**os.environ, "HERMES_HOME": str(PROFILE)}
    command = [str(BINARY), "hook", "hermes", hook]
    pipe = subprocess.PIPE
    with Child(command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        try:
            output, _ = child.communicate(payload, timeout=15)
        finally:
            child.kill()
    return child.returncode, output


def ask(hook: str, fields: dict[str, Any], exits: tuple[int, ...] = (0,)) -> dict[str, Any] | None:
    """The binary's answer, or None if it gave none. It is ASCII or UTF-8, whatever the locale."""
    try:
        exit_code, output = run(hook, json.dumps(payload_of(**fields), default=str).encode())
        if exit_code not in exits:
            raise subprocess.CalledProcessError(exit_code, hook)
        return dict(json.loads(output))
    except Exception as error:  # noqa: BLE001 - Hermes runs the tool if a hook raises
        LOG.warning("iris-guard: %s failed (%s); run iris-setup doctor", hook, error)
        failed_hooks.add(hook)
        return None
