"""Run by Hermes's own Python. Prints the median milliseconds of one tool call, and of an empty process."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from agent.shell_hooks import register_from_config
from hermes_cli.config import load_config
from model_tools import handle_function_call
from tools.registry import registry

COMMAND, ROUNDS = sys.argv[1], int(sys.argv[2])
OUTPUT = json.dumps({"output": "src/main.rs:1:fn main() {\n" * 20, "exit_code": 0, "error": None})


def tool_call() -> None:
    result = handle_function_call("terminal", {"command": COMMAND}, task_id="t1", session_id="s1", tool_call_id="c1")
    assert result == OUTPUT, result


def empty_process() -> None:
    subprocess.run(["/bin/true"], input=b"{}", capture_output=True, check=True)


def milliseconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1e3


# Importing the tools has loaded the plugins, and this is the rest of what Hermes does at its start.
register_from_config(load_config())
# The tool's own time would drown the hooks'.
registry.get_entry("terminal").handler = lambda *_, **__: OUTPUT
rounds = [(milliseconds(tool_call), milliseconds(empty_process)) for _ in range(ROUNDS)]
print(json.dumps([statistics.median(column) for column in zip(*rounds, strict=True)]))
