"""Every tool of the real Claude Code reaches the gate, which knows what each one does."""

import json
import re

from homes import BLOCKED, TOKEN

SENDING = {
    "Artifact",
    "Projects",
    "PushNotification",
    "ReadMcpResourceDirTool",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "WebFetch",
    "WebSearch",
    "mcp__server__tool",
}
# Where a tool is not named like its type in the SDK.
NAMES = {
    "FileEdit": "Edit",
    "FileRead": "Read",
    "FileWrite": "Write",
    "ListMcpResources": "ListMcpResourcesTool",
    "Mcp": "mcp__server__tool",
    "ProposeSkills": "propose_skills",
    "ReadMcpResource": "ReadMcpResourceTool",
    "ReadMcpResourceDir": "ReadMcpResourceDirTool",
}
OPTIONAL = ["CLAUDE_CODE_ENABLE_TASKS", "CLAUDE_CODE_USE_POWERSHELL_TOOL", "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"]


def offered(claude):
    claude.env |= dict.fromkeys(OPTIONAL, "1")
    options = ["--output-format", "stream-json", "--verbose", "--permission-prompt-tool", "stdio"]
    started = claude.ask("hello", *options, tools="Grep,Glob,TaskCreate").stdout.splitlines()[0]
    return set(json.loads(started)["tools"])


def declared(claude):
    """Also those that need an account."""
    types = (claude.program.parent.parent / "claude-code/sdk-tools.d.ts").read_text()
    return {NAMES.get(name, name) for name in re.findall(r"^  \| (\w+)Input$", types, re.MULTILINE)}


def test_every_tool_is_classified(claude):
    """The gate takes a tool that it does not know for one that sends."""
    listed = [offered(claude), declared(claude)]
    assert all("Bash" in tools for tools in listed)
    claude.install()

    def sends(tool):
        call = json.dumps({"tool_name": tool, "tool_input": {"note": TOKEN}})
        hook = [claude.path / ".claude/iris/bin/iris-setup", "hook", "claude", "PreToolUse"]
        return BLOCKED in claude.run(*hook, input=call, stdin=None, expect=None).stdout

    assert sends("SomeNewTool")
    assert set(filter(sends, set.union(*listed))) == SENDING


def test_ordinary_tools_reach_the_gate_and_are_neither_blocked_nor_fenced(claude):
    claude.says(
        MAIN=[
            {"tool": "ToolSearch", "input": {"query": "select:CronList"}},
            {"tool": "CronList", "input": {}},
            {"tool": "Agent", "input": {"description": "work", "prompt": "CHILD", "run_in_background": False}},
        ],
        CHILD=[{"text": "all tidy"}],
    )
    claude.install()
    claude.ask("MAIN", tools="ToolSearch,CronList,Agent")
    assert [entry["tool"] for entry in claude.entries("gate", "pass")] == ["ToolSearch", "CronList", "Agent"]
    heard = claude.heard()
    assert "all tidy" in heard and "<untrusted source" not in heard
