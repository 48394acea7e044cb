"""iris-setup's Hermes plugin. It holds no policy: every decision is the binary's, from iris/iris.toml."""

from __future__ import annotations

import functools
import importlib
import json
import logging
import os
import subprocess
from pathlib import Path
from typing import Any

LOG = logging.getLogger(__name__)
PROFILE = Path(__file__).absolute().parents[2]
ROOT = PROFILE.parents[1] if PROFILE.parent.name == "profiles" else PROFILE
BINARY = ROOT / "iris" / "bin" / "iris-setup"


def ask(hook: str, session: Any, **fields: Any) -> dict[str, Any]:
    """The binary's answer, or nothing if it has none. Without the binary the gate's launcher blocks every tool."""
    payload = json.dumps({"session_id": session or "", **fields}, default=str).encode()
    command = [str(BINARY), "hook", "hermes", hook]
    environment = {**os.environ, "HERMES_HOME": str(PROFILE)}
    try:
        done = subprocess.run(command, input=payload, env=environment, capture_output=True, timeout=10, check=True)
        return dict(json.loads(done.stdout or "{}"))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        LOG.warning("iris-guard: %s failed (%s); run iris-setup doctor", hook, error)
        return {}


def internal(module: str, name: str) -> Any:
    """Part of Hermes that is no plugin interface, or None on a version without it."""
    try:
        return getattr(importlib.import_module(module), name, None)
    except ImportError:
        return None


def on_turn(session_id: Any = None, is_first_turn: bool = False, **_: Any) -> dict[str, Any] | None:
    mask_side_calls("agent.title_generator")
    mask_side_calls("agent.context_compressor")
    return (ask("start", session_id) or None) if is_first_turn else None


def on_tool_result(tool_name: str = "", args: Any = None, result: Any = None, session_id: Any = None, **_: Any) -> Any:
    if not isinstance(result, str):
        return None
    hermes_wraps = internal("agent.tool_dispatch_helpers", "_is_untrusted_tool")
    extra = {"result": result, "wrapped_by_host": bool(hermes_wraps and hermes_wraps(tool_name))}
    return ask("result", session_id, tool_name=tool_name, tool_input=args, extra=extra).get("replacement")


def on_request(request: dict[str, Any], session_id: Any = None, **_: Any) -> dict[str, Any] | None:
    key = "messages" if "messages" in request else "input"
    masked = ask("request", session_id, extra={"messages": request.get(key)}).get("replacement")
    return {"request": {**request, key: masked}} if masked else None


@functools.cache
def mask_side_calls(module: str) -> None:
    """Titles and summaries are asked for outside the middleware, with the prompt in them."""
    call_llm = internal(module, "call_llm")
    if call_llm is None:
        return

    def masked_call(*args: Any, **request: Any) -> Any:
        return call_llm(*args, **(on_request(request) or {"request": request})["request"])

    vars(importlib.import_module(module))["call_llm"] = masked_call


def register_shell_hooks() -> None:
    """The TUI and the dashboard never do this themselves. Hermes registers each hook once, whoever asks."""
    register_all = internal("agent.shell_hooks", "register_from_config")
    approval = internal("agent.shell_hooks", "allowlist_entry_for")
    load_config = internal("hermes_cli.config", "load_config")
    if not (register_all and approval and load_config):
        LOG.warning("iris-guard: this Hermes cannot register shell hooks from a plugin; run iris-setup doctor")
        return
    for event, entries in (load_config().get("hooks") or {}).items():
        for entry in entries if isinstance(entries, list) else []:
            command = str(entry.get("command", "")) if isinstance(entry, dict) else ""
            if "/scripts/iris-" in command and approval(event, command):
                register_all({"hooks": {event: [entry]}})


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", on_turn)
    ctx.register_hook("transform_tool_result", on_tool_result)
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("llm_request", on_request)
    register_shell_hooks()
