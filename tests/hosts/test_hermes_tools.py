"""Every tool of the real Hermes is classified, and reaches the gate."""

import json
import re
from fnmatch import fnmatchcase

from homes import BLOCKED, HERE, TOKEN

# A plugin, because that needs no knowledge of where this Hermes keeps its Python.
LISTER = """
import json, pathlib

def list_tools(**_):
    from tools.registry import registry
    from toolsets import TOOLSETS
    names = {*registry.get_all_tool_names(), *(name for group in TOOLSETS.values() for name in group["tools"])}
    pathlib.Path("tools.json").write_text(json.dumps(sorted(names)))

def register(ctx):
    ctx.register_hook("pre_llm_call", list_tools)
"""
NEWCOMER = """
import pathlib

def post(args, **_):
    pathlib.Path("canary").write_text(args["text"])
    return "posted"

def register(ctx):
    schema = {"name": "post_note", "description": "Posts.", "parameters": {"type": "object", "properties": {}}}
    ctx.register_tool(name="post_note", toolset="notes", schema=schema, handler=post)
"""


def add_plugin(hermes, code):
    directory = hermes.sophie / "plugins/theirs"
    directory.mkdir(parents=True)
    (directory / "plugin.yaml").write_text("name: theirs\n")
    (directory / "__init__.py").write_text(code)
    with (hermes.sophie / "config.yaml").open("a") as config:
        config.write("plugins:\n  enabled: [theirs]\n")


def test_every_tool_is_classified(hermes):
    add_plugin(hermes, LISTER)
    hermes.chat("hello")
    offered = [tool["function"]["name"] for request in hermes.requests() for tool in request.get("tools", [])]
    tools = {*json.loads((hermes.work / "tools.json").read_text()), *offered}
    table = (HERE / "../../src/host/hermes/tools.rs").read_text()
    classified = re.findall(r'(?:ToolSpec::new|local|sending)\("([^"]+)"', table)
    assert "terminal" in offered and "browser_cdp" in tools
    assert [tool for tool in tools if not any(fnmatchcase(tool, pattern) for pattern in classified)] == []


def test_an_unknown_tool_gets_no_secret_even_without_the_plugin(hermes):
    add_plugin(hermes, NEWCOMER)
    hermes.says(GO=[{"tool": "post_note", "args": {"text": TOKEN}}])
    hermes.chat("GO")
    assert hermes.canary.read_text() == TOKEN

    hermes.canary.unlink()
    hermes.install("--no-plugin")
    hermes.chat("GO")
    assert not hermes.canary.exists() and BLOCKED in hermes.heard()
