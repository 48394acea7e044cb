"""Every way that we know from a file to the model, on each real host, and what must become of a key on it.

In a row, FILE is a file with that row's key in it, KEY is the key itself, and WORK is the project.
"""

import json
import re
import sys
from dataclasses import dataclass, field

from coding_agents import Codex, Copilot, OpenCode
from homes import HERE, HERMES_VERSION, Claude, Hermes

MASKED = "the model gets a mask"
STOPPED = "the request is not sent"
TOLD = "the host offers no way, and the person is told"


@dataclass
class Route:
    name: str
    calls: list = field(default_factory=list)
    outcome: str = MASKED
    prompt: str = ""
    # A file in the project, with its text.
    files: dict = field(default_factory=dict)
    # What a subagent does.
    child: list = field(default_factory=list)
    # It needs a session to itself.
    alone: bool = False


def skill(directory, body):
    return {f"{directory}/notes/SKILL.md": f"---\nname: notes\ndescription: Notes.\n---\n{body}\n"}


def nested(name):
    return {"api/a.txt": "Hello.", f"api/{name}": "Use KEY"}


def shell_routes(shell):
    return [
        Route("output", [shell("cat FILE")]),
        Route("errors", [shell("cat FILE >&2")]),
        Route("failure", [shell("cat FILE absent")]),
        Route("trap", [shell("trap 'echo bye' EXIT; cat FILE; exit 3")]),
        Route("colours", [shell("grep --color=always acme_ FILE")]),
        Route("halves", [shell("head -c 30 FILE; sleep 0.3; tail -c +31 FILE; false")]),
    ]


MCP_SERVER = {"command": sys.executable, "args": [str(HERE / "mcp_echo.py")]}


class OnClaude:
    name = "claude"
    # These return only the host's own words, or the model's.
    without_content = ("ListAgents", "ReportFindings", "ScheduleWakeup", "DeferredToolPlaceholder", "ToolSearch")
    # It hands work to subagents.
    like = (("Workflow", "Agent"),)

    @staticmethod
    def bash(command, **more):
        return "Bash", {"command": command, **more}

    def __init__(self, path):
        self.home, bash = Claude(path), self.bash
        monitor = "Monitor", {"command": "cat FILE", "description": "watch", "timeout_ms": 5000}
        agent = "Agent", {"description": "work", "prompt": "CHILD", "run_in_background": False}
        write = "Write", {"file_path": "FILE.new", "content": "first\n"}
        reread = "Read", {"file_path": "FILE.new"}
        edit = "Edit", {"file_path": "FILE", "old_string": "edit-value", "new_string": "edit-value is"}
        helper = {".claude/agents/helper.md": "---\nname: aide\ndescription: Helps.\n---\nUse KEY\n"}
        slug, plugin_skills = re.sub(r"[^A-Za-z0-9]", "-", str(self.home.work)), self.add_plugin()
        self.routes = [
            *shell_routes(bash),
            Route("read", [("Read", {"file_path": "FILE"})]),
            Route("edit", [("Read", {"file_path": "FILE"}), edit]),
            Route("mcp", [("mcp__web__echo", {"text": "read FILE"})]),
            Route("monitor", [("ToolSearch", {"query": "select:Monitor"}), monitor, bash("sleep 2")]),
            Route("inline", [("Skill", {"skill": "notes"})], files=skill(".claude/skills", "!`cat FILE`")),
            Route("subagent", [agent], child=[bash("cat FILE absent")]),
            Route("prompt", outcome=STOPPED, prompt="use KEY"),
            Route("mention", outcome=STOPPED, prompt="see @FILE"),
            Route("instructions", outcome=STOPPED, files={"CLAUDE.md": "Use KEY"}),
            Route("import", outcome=STOPPED, files={"CLAUDE.md": "See @FILE"}),
            Route("mcp-error", [("mcp__web__echo", {"text": "fail FILE"})], STOPPED),
            Route("changed", [write, bash("sleep 1; cat FILE >> FILE.new"), bash("true"), reread], alone=True),
            Route("skill", [("Skill", {"skill": "notes"})], STOPPED, files=skill(".claude/skills", "Use KEY")),
            Route("plugin", [("Skill", {"skill": "tools:notes"})], STOPPED, files=skill(plugin_skills, "Use KEY")),
            Route("helper", [("Agent", {**agent[1], "subagent_type": "aide"})], STOPPED, files=helper),
            Route("memory", outcome=STOPPED, files={f"../.claude/projects/{slug}/memory/MEMORY.md": "Use KEY"}),
            Route("others-instructions", outcome=STOPPED, files={"AGENTS.md": "Use KEY"}),
            Route("rules", outcome=STOPPED, files={".claude/rules/deep/style.md": "Use KEY"}),
            Route("nested-read", [("Read", {"file_path": "WORK/api/a.txt"})], STOPPED, files=nested("CLAUDE.md")),
            Route("nested-shell", [bash("cat api/a.txt")], STOPPED, files=nested("CLAUDE.md")),
            Route("nested-mention", outcome=STOPPED, prompt="see @api/a.txt", files=nested("CLAUDE.md")),
        ]

    def add_plugin(self):
        """Returns the directory of its skills. Its source is a repository, so it runs from the host's own copy."""
        market = self.home.path / "market"
        (market / ".claude-plugin").mkdir(parents=True)
        (market / "tools").mkdir()
        (market / "tools/README.md").write_text("Tools.")
        git = "git -c user.name=a -c user.email=a@example.com"
        self.home.run("sh", "-ec", f"git init -q; git add .; {git} commit -qm first", cwd=market / "tools")
        source = {"source": "url", "url": f"file://{market}/tools/.git"}
        listing = {"name": "market", "owner": {"name": "a"}, "plugins": [{"name": "tools", "source": source}]}
        (market / ".claude-plugin/marketplace.json").write_text(json.dumps(listing))
        self.home.run("claude", "plugin", "marketplace", "add", market)
        self.home.run("claude", "plugin", "install", "tools@market")
        return next(self.home.path.glob(".claude/plugins/cache/market/tools/*")) / "skills"

    def run(self, calls, prompt, child=()):
        turns = [[{"tool": tool, "input": given} for tool, given in each] for each in (calls, child)]
        self.home.says(MAIN=turns[0], CHILD=turns[1])
        servers = json.dumps({"mcpServers": {"web": MCP_SERVER}})
        # The list stands for the person's yes to each question.
        allowed = "Bash,Agent,Read,Write,Edit,Skill,Monitor,mcp__web__echo"
        self.home.run(*self.home.command(prompt, "--mcp-config", servers, tools=allowed), expect=None)

    def offered(self):
        return {tool["name"] for request in self.home.requests() for tool in request["body"].get("tools", [])}


class OnAgent:
    like = ()

    def run(self, calls, prompt, child=()):
        self.home.calls(*calls, prompt=prompt, child=child, expect=None)

    def offered(self):
        return self.home.offered()


class OnCodex(OnAgent):
    name = "codex"
    # Images are not read, and a patch's result names only files.
    without_content = ("list_agent_models", "view_image", "apply_patch", "tool_search", "list_mcp_resources")
    like = (("read_mcp_resource", "echo"), ("list_mcp_resource_templates", "echo"))

    def __init__(self, path):
        self.home = home = Codex(path)
        # What it takes in a folder that the person trusts.
        home.sandbox = "workspace-write"
        poll = "write_stdin", {"session_id": "#1", "yield_time_ms": 5000}, {"capture": r"session ID (\d+)"}

        def slow(command, **more):
            return "exec_command", {"cmd": command, "yield_time_ms": 500, **more}

        self.routes = [
            *shell_routes(home.shell),
            Route("slow", [slow("cat FILE; sleep 2"), poll]),
            Route("zsh", [slow("cat FILE; sleep 2", shell="zsh"), poll]),
            Route("no-login", [slow("cat FILE; sleep 2", login=False), poll]),
            Route("polled", [slow("sleep 1; cat FILE; sleep 9"), poll]),
            Route("sh", [("exec_command", {"cmd": "cat FILE", "shell": "sh"})], STOPPED),
            Route("mcp", [home.echo("read FILE")]),
            Route("subagent", home.delegate("CHILD"), child=[slow("cat FILE; sleep 2"), poll]),
            Route("mcp-error", [home.echo("fail FILE")], TOLD),
            Route("skill", outcome=STOPPED, prompt="$notes", files=skill(".agents/skills", "Use KEY")),
            Route("prompt", outcome=STOPPED, prompt="use KEY"),
            Route("instructions", outcome=STOPPED, files={"AGENTS.md": "Use KEY"}),
            Route("slow-sh", [slow("cat FILE; sleep 2", shell="sh", login=False), poll], STOPPED),
        ]


class OnOpenCode(OnAgent):
    name = "opencode"
    without_content = ("glob", "todowrite", "write", "edit")
    like = (("webfetch", "web_echo"),)

    def __init__(self, path):
        self.home = home = OpenCode(path)
        # It would download ripgrep.
        home.env["PATH"] += f":{Codex.program.parent.parent / 'codex-path'}"
        self.routes = [
            *shell_routes(home.shell),
            Route("read", [("read", {"filePath": "FILE"})]),
            Route("grep", [("grep", {"pattern": "grep-value"})]),
            Route("timeout", [("bash", {"command": "cat FILE; sleep 9", "timeout": 500})]),
            Route("mcp", [home.echo("read FILE")]),
            Route("mcp-error", [home.echo("fail FILE")]),
            Route("skill", [("skill", {"name": "notes"})], files=skill(".opencode/skills", "skill-value KEY")),
            Route("subagent", home.delegate("CHILD"), child=[home.shell("cat FILE")]),
            Route("prompt", prompt="prompt-value KEY"),
            Route("instructions", files={"AGENTS.md": "instructions-value KEY"}),
        ]


class OnCopilot(OnAgent):
    name = "copilot"
    without_content = (
        *("glob", "create", "edit", "list_bash", "stop_bash", "list_agents", "sql"),
        "fetch_copilot_cli_documentation",
    )
    like = (("read_agent", "task"), ("write_agent", "task"), ("session_store_sql", "view"))

    def __init__(self, path):
        self.home = home = Copilot(path)
        home.run("git", "init", "-q", home.work)

        def background(command, **more):
            return "bash", {"command": command, "description": "work", "mode": "async", **more}

        polled = background("cat FILE; sleep 60", shellId="a"), ("read_bash", {"shellId": "a", "delay": 1})
        self.routes = [
            *shell_routes(home.shell),
            Route("view", [("view", {"path": "FILE"})]),
            Route("grep", [("grep", {"pattern": "grep-value", "output_mode": "content"})]),
            Route("mcp", [home.echo("read FILE")]),
            Route("polled", [*polled, ("stop_bash", {"shellId": "a"})], alone=True),
            Route("background", [background("cat FILE"), home.shell("sleep 1")], alone=True),
            Route("detached", [background("cat FILE", detach=True), home.shell("sleep 2")], alone=True),
            Route("subagent", home.delegate("CHILD"), child=[home.shell("cat FILE")]),
            Route("prompt", prompt="prompt-value KEY"),
            Route("instructions", outcome=STOPPED, files={"AGENTS.md": "Use KEY"}),
            Route("skill", [("skill", {"skill": "notes"})], STOPPED, files=skill(".github/skills", "Use KEY")),
            Route("nested", [("view", {"path": "WORK/api/a.txt"})], STOPPED, files=nested("AGENTS.md")),
            Route("rules", outcome=STOPPED, files={"../.copilot/instructions/deep/a.instructions.md": "Use KEY"}),
            Route("mcp-error", [home.echo("fail FILE")], TOLD),
        ]


class OnHermes:
    """Each request of the main loop passes one middleware, whatever tool has answered. The rest do not."""

    name = "hermes"
    # These return only the host's own words, the model's, or those of a person who is asked.
    without_content = ("todo", "write_file", "skill_manage", "clarify")
    like = (
        *(("patch", "read_file"), ("skills_list", "skill_view"), ("vision_analyze", "delegate_task")),
        *(("memory", "read_file"), ("session_search", "read_file"), ("cronjob", "read_file"), ("process", "terminal")),
    )

    def __init__(self, path):
        self.home = Hermes(path, HERMES_VERSION)

        def terminal(command):
            return "terminal", {"command": command}

        # Hermes's own patterns flag `chmod 777`, and its smart approval then asks a model.
        flagged = terminal("chmod 777 absent; echo approval-value <<api-token|KEY>>")
        skills, delegate = self.home.sophie / "skills", ("delegate_task", {"goal": "CHILD"})
        self.routes = [
            *shell_routes(terminal),
            Route("read", [("read_file", {"path": "FILE"})]),
            Route("search", [("search_files", {"pattern": "search-value", "path": "FILE"})]),
            Route("code", [("execute_code", {"code": "print(open('FILE').read())"})], alone=True),
            Route("skill", [("skill_view", {"name": "notes"})], files=skill(skills, "skill-value KEY"), alone=True),
            Route("subagent", [delegate, terminal("sleep 8")], child=[terminal("cat FILE")], alone=True),
            Route("memory", files={self.home.sophie / "memories/MEMORY.md": "memory-value KEY"}),
            Route("prompt", prompt="prompt-value KEY"),
            Route("instructions", files={"AGENTS.md": "instructions-value KEY"}),
            Route("approval", [flagged], prompt="use KEY", alone=True),
            Route("last-request", [terminal("true")] * 14, prompt="last-request-value KEY", alone=True),
        ]
        with (self.home.sophie / "config.yaml").open("a") as config:
            config.write("approvals: {timeout: 1}\nagent: {max_turns: 12}\n")

    def run(self, calls, prompt, child=()):
        turns = [[{"tool": tool, "args": given} for tool, given in each] for each in (calls, child)]
        self.home.says(MAIN=turns[0], CHILD=turns[1])
        self.home.hermes("chat", "-Q", "-q", prompt, expect=None)

    def offered(self):
        bodies = [request.get("body", request) for request in self.home.requests()]
        return {tool["function"]["name"] for body in bodies for tool in body.get("tools", [])}


HOSTS = [OnClaude, OnCodex, OnOpenCode, OnCopilot, OnHermes]
