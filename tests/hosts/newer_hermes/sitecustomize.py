"""Makes the pinned Hermes call plugins as versions from 0.21 do, which cannot be installed from a registry.

A hook runs on a new thread with a copy of the context, for 30 seconds at most. `pre_tool_call` comes inside the
`tool_execution` middleware. `HERMES_TEST_WITHOUT` names functions to take away, as `module:name`.
"""

import contextvars
import importlib.machinery
import json
import os
import sys
import threading

LIMIT = 30
ON_A_THREAD = {"pre_tool_call", "post_tool_call", "transform_tool_result", "transform_llm_output", "pre_llm_call"}


def on_a_thread(callback, name, arguments):
    results = []
    run = contextvars.copy_context().run
    thread = threading.Thread(target=run, args=[lambda: results.append(callback(**arguments))], daemon=True)
    thread.start()
    thread.join(LIMIT)
    if not results and name == "pre_tool_call":
        return {"action": "block", "message": "the callback timed out"}
    return results[0] if results else None


def change_plugins(module):
    invoke = module.PluginManager.invoke_hook

    def invoke_hook(self, name, **arguments):
        if name not in ON_A_THREAD:
            return invoke(self, name, **arguments)
        results = [on_a_thread(callback, name, arguments) for callback in self._hooks.get(name, [])]
        return [result for result in results if result is not None]

    module.PluginManager.invoke_hook = invoke_hook
    module.block_inside = resolve = module.resolve_pre_tool_block
    # A call that `execute_code` makes has no id, and keeps the old order.
    module.resolve_pre_tool_block = lambda *call, **ids: None if ids.get("tool_call_id") else resolve(*call, **ids)


def change_middleware(module):
    run = module.run_tool_execution_middleware

    def run_middleware(tool, args, execute, **context):
        ids = {key: context.get(key) for key in ["task_id", "session_id", "tool_call_id"]}

        def authorised(final):
            block = ids["tool_call_id"] and sys.modules["hermes_cli.plugins"].block_inside(tool, final, **ids)
            return json.dumps({"error": block}, ensure_ascii=False) if block else execute(final)

        return run(tool, args, authorised, **context)

    module.run_tool_execution_middleware = run_middleware


CHANGES = {"hermes_cli.plugins": change_plugins, "hermes_cli.middleware": change_middleware}
WITHOUT = dict(item.split(":") for item in os.environ.get("HERMES_TEST_WITHOUT", "").split())


def rename(module, name):
    """Its own module goes on using it, as after a refactoring."""
    with open(module.__file__, encoding="utf-8") as file:
        exec(compile(file.read().replace(name, f"{name}_moved"), module.__file__, "exec"), vars(module))  # noqa: S102


class Finder:
    def find_spec(self, name, path, target=None):
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name in CHANGES or name in WITHOUT else None
        if spec:
            load = spec.loader.exec_module

            def load_and_change(module):
                if name in WITHOUT:
                    return rename(module, WITHOUT[name])
                load(module)
                return CHANGES[name](module)

            spec.loader.exec_module = load_and_change
        return spec


sys.meta_path.insert(0, Finder())
