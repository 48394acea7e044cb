"""Finding Hermes's functions, which move between versions, and knowing which of ours cannot work without them."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

# Newer versions have split `tools.approval`.
APPROVAL = "tools.approval tools.approval_context tools.approval_detection"

# What each job needs that is no plugin interface. The binary has the words for a job that is lost.
NEEDS = {
    "shell-hooks": [("agent.shell_hooks", "register_from_config"), ("agent.shell_hooks", "allowlist_entry_for")],
    "questions": [
        (APPROVAL, "request_tool_approval"),
        (APPROVAL, "is_approval_bypass_active"),
        (APPROVAL, "set_hermes_interactive_context"),
    ],
    "side-calls": [("agent.auxiliary_client", "_build_call_kwargs")],
    "last-request": [("agent.chat_completion_helpers", "handle_max_iterations")],
    "redaction": [("tools.file_tools", "redact_sensitive_text"), ("agent.redact", "redact_terminal_output")],
    "directory": [
        ("tools.file_tools", "_authoritative_workspace_root"),
        ("tools.terminal_tool", "get_session_cwd"),
        ("hermes_constants", "get_subprocess_home"),
    ],
    "busy-chat": [("hermes_cli.commands", "should_bypass_active_session")],
    "delivery": [("tools.send_message_tool", "_send_to_platform")],
}

# The jobs that have not taken hold in this process.
lost: set[str] = set()


def internal(modules: str, name: str) -> Any:
    """From the first of the modules that has it. None on a version without it."""
    for module in modules.split():
        try:
            return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError):
            continue
    return None


def look_for_needs() -> None:
    lost.update(job for job, names in NEEDS.items() if not all(internal(*name) for name in names))


def wrap(module: str, name: str, wrapper: Callable[[Any], Any]) -> None:
    """Puts what `wrapper` makes of a function in its place, once."""
    original = internal(module, name)
    if original is not None and not hasattr(original, "iris_wrapped"):
        wrapped = wrapper(original)
        wrapped.iris_wrapped = True
        vars(importlib.import_module(module))[name] = wrapped


def session_variable(name: str) -> str:
    """One of the `HERMES_` values that the gateway keeps for each turn."""
    read = internal("gateway.session_context", "get_session_env")
    return str(read(f"HERMES_{name}") or "") if read else ""


def chat_key() -> str:
    """The gateway's name for the chat whose turn this is. Empty in a terminal."""
    read = internal(APPROVAL, "get_current_session_key")
    return str(read(default="")) if read else ""
