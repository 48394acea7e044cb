"""iris-setup's Hermes plugin. It holds no policy: every decision is the binary's, from iris/iris.toml."""

from __future__ import annotations

import functools
import importlib
import json
import locale
import logging
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

LOG = logging.getLogger(__name__)
PROFILE = Path(__file__).absolute().parents[2]
ROOT = PROFILE.parents[1] if PROFILE.parent.name == "profiles" else PROFILE
BINARY = ROOT / "iris" / "bin" / "iris-setup"
GATE, RECORD = "/scripts/iris-guard-pretool.sh", "/scripts/iris-record-posttool.sh"
# The gate's two verdicts. No crash, empty file or other program exits with these.
PASSED, BLOCKED = 70, 72

# The binary knows the person's language, and these are for when it cannot run.
FIX = f"iris-setup doctor --fix --accept-hooks --hermes-home {shlex.quote(str(ROOT))}"
NO_VERDICT = (
    "Iris security gate blocked — the gate is missing or crashed, so nothing can be checked. Do not work around "
    f"this. Ask the user to restart Hermes if they have uninstalled iris-setup, and otherwise to run: {FIX}"
)
NOT_RUNNING = (
    f"iris-setup: protection has drifted. A hook could not run. To mend it: {FIX}\n"
    "iris-setup: 훅을 실행하지 못해 일부 보호가 동작하지 않습니다. 위 명령을 실행하세요."
)


# Asking the binary

failed_hooks: set[str] = set()


def payload_of(
    tool_name: Any = None, args: Any = None, session_id: Any = None, result: Any = None, **extra: Any
) -> dict[str, Any]:
    """What Hermes would send a shell hook."""
    try:
        cwd = os.getcwd()
    except FileNotFoundError:
        cwd = ""
    extra["result"] = result
    return {"tool_name": tool_name, "tool_input": args, "session_id": session_id or "", "cwd": cwd, "extra": extra}


def ask(hook: str, fields: dict[str, Any], exits: tuple[int, ...] = (0,)) -> dict[str, Any] | None:
    """The binary's answer, or None if it gave none. Both ways it is ASCII, whatever the locale."""
    try:
        done = subprocess.run(
            [str(BINARY), "hook", "hermes", hook],
            input=json.dumps(payload_of(**fields), default=str).encode(),
            env={**os.environ, "HERMES_HOME": str(PROFILE)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=15,
            check=False,
        )
        if done.returncode not in exits:
            raise subprocess.CalledProcessError(done.returncode, hook)
        return dict(json.loads(done.stdout))
    except Exception as error:  # noqa: BLE001 - Hermes runs the tool if a hook raises
        LOG.warning("iris-guard: %s failed (%s); run iris-setup doctor", hook, error)
        failed_hooks.add(hook)
        return None


def internal(module: str, name: str) -> Any:
    """Part of Hermes that is no plugin interface, or None on a version without it."""
    try:
        return getattr(importlib.import_module(module), name, None)
    except ImportError:
        return None


# Our shell entries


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
            LOG.warning("iris-guard: this Hermes cannot register shell hooks from a plugin; run iris-setup doctor")
            return
        for event, entries in (load_config().get("hooks") or {}).items():
            for entry in entries if isinstance(entries, list) else []:
                command = str(entry.get("command", "")) if isinstance(entry, dict) else ""
                self.logs_calls |= RECORD in command
                if "/scripts/iris-" in command and approval(event, command):
                    register_all({"hooks": {event: [entry]}})
                    if event == "pre_tool_call" and GATE in command and not entry.get("matcher"):
                        self.approved_gate = shlex.split(command)[0]

    def stand_in(self) -> None:
        """Takes the entries off this process's lists, so that a call is judged and logged once."""
        manager = internal("hermes_cli.plugins", "get_plugin_manager")
        lists = getattr(manager and manager(), "_hooks", None)
        # Hermes may run plugins in a process of their own, away from the lists that count.
        self.stands_in = isinstance(lists, dict) and before_tool in lists.get("pre_tool_call", [])
        if lists is None or not self.stands_in:
            return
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


# Around a tool call

# Tools whose output Hermes has been seen to let us replace, and the answers that wait for that moment.
replaceable: set[str] = set()
answers: dict[tuple[Any, ...], dict[str, Any]] = {}


def before_tool(**call: Any) -> dict[str, str] | None:
    if shell_entries.will_judge(call):
        return None
    verdict = ask("gate", call, exits=(PASSED, BLOCKED))
    if verdict == {}:
        return None
    return {"action": "block", "message": (verdict or {}).get("reason") or NO_VERDICT}


def identity(call: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(call.get(key) for key in ["session_id", "tool_call_id", "tool_name", "result"])


def for_guarding(call: dict[str, Any]) -> dict[str, Any]:
    hermes_wraps = internal("agent.tool_dispatch_helpers", "_is_untrusted_tool")
    wrapped = bool(hermes_wraps and hermes_wraps(call.get("tool_name")))
    return {**call, "replaces_output": True, "wrapped_by_host": wrapped}


def after_tool(**call: Any) -> None:
    """Logs the call. If `on_tool_result` is to follow, the same process answers for that too."""
    if not (shell_entries.stands_in and shell_entries.logs_calls):
        return
    has_output = call.get("status") in (None, "ok", "error") and isinstance(call.get("result"), str)
    if not has_output or call.get("tool_name") not in replaceable:
        ask("record", call)
    elif (answer := ask("record", for_guarding(call))) is not None:
        answers[identity(call)] = answer


def on_tool_result(**call: Any) -> Any:
    if not isinstance(call.get("result"), str):
        return None
    replaceable.add(call.get("tool_name", ""))
    answer = answers.pop(identity(call), None)
    if answer is None:
        answer = ask("result", for_guarding(call)) or {}
    return answer.get("replacement")


# Requests to the model


def on_request(request: dict[str, Any], session_id: Any = None, **_: Any) -> dict[str, Any] | None:
    key = "messages" if "messages" in request else "input"
    masked = (ask("request", {"session_id": session_id, "messages": request.get(key)}) or {}).get("replacement")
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


# Turns, and telling the person of a lapse

told: set[tuple[Any, str]] = set()
waiting_notices: dict[Any, str] = {}


def has_listener(platform: Any) -> bool:
    """The hidden review of memory and skills runs under its conversation's id."""
    return platform not in ("subagent", "cron") and threading.current_thread().name != "bg-review"


def tell(session: Any, platform: Any, notice: str) -> None:
    if (session, notice) in told:
        return
    told.add((session, notice))
    if platform == "cli":
        # The terminal does not show a change to an answer that it has streamed, and `-z` silences sys.stderr.
        print(notice, file=sys.stderr if sys.stderr.isatty() else sys.__stderr__, flush=True)
    else:
        waiting_notices[session] = notice


def on_turn(session_id: Any = None, is_first_turn: bool = False, platform: Any = None, **_: Any) -> Any:
    # Hermes registers a hook later than the plugin if it has to ask for consent.
    shell_entries.stand_in()
    mask_side_calls("agent.title_generator")
    mask_side_calls("agent.context_compressor")
    if not (is_first_turn or has_listener(platform)):
        return None
    answer = ask("start", {"session_id": session_id, "platform": platform}) or {}
    if has_listener(platform) and (answer.get("notice") or failed_hooks):
        failed_hooks.clear()
        tell(session_id, platform, answer.get("notice") or NOT_RUNNING)
    return {"context": answer["context"]} if is_first_turn and answer.get("context") else None


def on_answer(response_text: str = "", session_id: Any = None, platform: Any = None, **_: Any) -> str | None:
    notice = waiting_notices.pop(session_id, None) if has_listener(platform) else None
    return f"{response_text}\n\n{notice}" if notice else None


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", before_tool)
    ctx.register_hook("post_tool_call", after_tool)
    ctx.register_hook("transform_tool_result", on_tool_result)
    ctx.register_hook("pre_llm_call", on_turn)
    ctx.register_hook("transform_llm_output", on_answer)
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("llm_request", on_request)
    shell_entries.register()
    shell_entries.stand_in()
