"""Our shell entries, as this process has them."""

from __future__ import annotations

import json
import locale
import os
import shlex
from typing import Any

from .binary import payload_of
from .internals import internal, lost

GATE, RECORD = "/scripts/iris-guard-pretool.sh", "/scripts/iris-record-posttool.sh"


class ShellEntries:
    """Hermes takes a shell hook that fails for a pass, so the plugin stands in for those around a tool call."""

    def __init__(self) -> None:
        self.stands_in = False
        self.logs_calls = False
        self.approved_gate: str | None = None

    def register(self) -> None:
        """The TUI and the dashboard never do this themselves. Hermes registers each hook once, whoever asks."""
        register_all = internal("agent.shell_hooks", "register_from_config")
        approval = internal("agent.shell_hooks", "allowlist_entry_for")
        load_config = internal("hermes_cli.config", "load_config")
        if not (register_all and approval and load_config):
            return
        for event, entries in (load_config().get("hooks") or {}).items():
            for entry in entries if isinstance(entries, list) else []:
                command = str(entry.get("command", "")) if isinstance(entry, dict) else ""
                self.logs_calls |= RECORD in command
                if "/scripts/iris-" in command and approval(event, command):
                    register_all({"hooks": {event: [entry]}})
                    if event == "pre_tool_call" and GATE in command and not entry.get("matcher"):
                        self.approved_gate = shlex.split(command)[0]

    def stand_in(self, before_tool: Any) -> None:
        """Takes the entries off this process's lists, so that a call is judged and logged once."""
        manager = internal("hermes_cli.plugins", "get_plugin_manager")
        lists = getattr(manager and manager(), "_hooks", None)
        # Hermes may run plugins in a process of their own, away from the lists that count.
        if not isinstance(lists, dict) or not (self.stands_in or before_tool in lists.get("pre_tool_call", [])):
            lost.add("hook-lists")
            return
        lost.discard("hook-lists")
        self.stands_in = True
        for event, script in [("pre_tool_call", GATE), ("post_tool_call", RECORD)]:
            others = [callback for callback in lists[event] if script not in getattr(callback, "__name__", "")]
            self.logs_calls |= script == RECORD and others != lists[event]
            lists[event] = others

    def will_judge(self, call: dict[str, Any]) -> bool:
        """Whether the gate's entry is still on the list, and Hermes can get this call to it."""
        if self.stands_in or not self.approved_gate or not os.access(self.approved_gate, os.X_OK):
            return False
        try:
            json.dumps(payload_of(**call), ensure_ascii=False, default=str).encode(locale.getpreferredencoding(False))
        except (ValueError, TypeError, RecursionError):
            return False
        return True


shell_entries = ShellEntries()
