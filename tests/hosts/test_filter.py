"""The filter around a command, in the real hosts: values go in, the person's rules hold, and nothing else changes."""

import json
import subprocess
import tempfile
import time

import pytest
from coding_agents import Codex, Copilot, OpenCode
from homes import PATIENCE, TOKEN, Claude, strings
from routes import MCP_SERVER
from trials import Trial

PASSWORD = "Xk9$mQ'2#v/L@7p"
MASK = f"<<credential|{PASSWORD}>>"
SHELLS = ["bash", "zsh"]


class OnClaude:
    def __init__(self, home, shell):
        self.home, self.settings = home, home.path / ".claude/settings.json"
        home.env["SHELL"] = f"/usr/bin/{shell}"

    def configure(self, **settings):
        self.settings.parent.mkdir(exist_ok=True)
        before = json.loads(self.settings.read_text()) if self.settings.exists() else {}
        self.settings.write_text(json.dumps(before | settings))

    def set_rules(self):
        self.configure(permissions={"allow": ["Bash(mkdir:*)"], "deny": ["Bash(touch:*)"]})

    def run(self, *commands, child=(), tools="Bash,Agent"):
        main, inner = ([{"tool": "Bash", "input": {"command": it}} for it in each] for each in (commands, child))
        delegation = {
            "tool": "Agent",
            "input": {"description": "w", "prompt": f"CHILD {MASK}", "run_in_background": False},
        }
        self.home.says(MAIN=main + [delegation] * bool(child), CHILD=inner)
        self.home.ask("MAIN", tools=tools)

    def run_by_rules(self, *commands):
        self.run(*commands, tools="Read")


class OnAgent:
    def __init__(self, home, shell):
        self.home, self.shell = home, shell
        home.sandbox = "workspace-write"

    def call(self, command):
        tool, given = self.home.shell(command)
        return tool, given | ({"shell": self.shell} if self.home.name == "codex" else {})

    def run(self, *commands, child=()):
        delegation = self.home.delegate(f"CHILD {MASK}") if child else []
        self.home.calls(*map(self.call, commands), *delegation, child=list(map(self.call, child)))

    def set_rules(self):
        home = self.home
        if home.name == "codex":
            (home.root / "rules").mkdir()
            rules = [("touch", "forbidden"), ("mkdir", "allow")]
            lines = [f'prefix_rule(pattern=["{name}"], decision="{decision}")\n' for name, decision in rules]
            (home.root / "rules/default.rules").write_text("".join(lines))
            # Only what a rule allows gets out of it.
            home.sandbox = "read-only"
        elif home.name == "opencode":
            rules = {"*": "deny", "cat *": "allow", "mkdir *": "allow"}
            home.config.write_text(json.dumps(home.settings | {"permission": {"bash": rules}}))
        else:
            rules = ["--allow-tool", "shell(mkdir)", "--deny-tool", "shell(touch)"]
            home.command = lambda prompt: ["copilot", *rules, "--trust-folder", "-p", prompt]

    run_by_rules = run


FILTERED = [(Claude, "bash"), (Claude, "zsh"), (Codex, "bash"), (Codex, "zsh"), (Copilot, "bash")]


def name_of(param):
    return f"{param[0].__name__}-{param[1]}"


@pytest.fixture(params=FILTERED, ids=name_of)
def host(request, make):
    kind, shell = request.param
    home = make(kind)
    (home.work / "notes").write_text(f"password = {PASSWORD}\n")
    return (OnClaude if kind is Claude else OnAgent)(home, shell)


def test_a_command_gets_a_value_that_the_host_never_has(host):
    home = host.home
    home.install()
    script = f"cat > run.sh <<'EOF'\nprintf %s \"{MASK}\" > by-script\nEOF\nsh run.sh"
    host.run("cat notes", f"printf %s {MASK} | tee bare; false", script, child=[f'printf %s "{MASK}" > by-child'])
    assert {(home.work / name).read_text() for name in ["bare", "by-script", "by-child"]} == {PASSWORD}
    assert "Xk9" not in home.heard() and home.entries("fault") == []
    transcripts = [path for path in home.path.glob(".*/**/*.jsonl") if "iris" not in path.parts]
    assert transcripts and not any("Xk9" in path.read_text() for path in transcripts)


@pytest.mark.parametrize("host", [*FILTERED, (OpenCode, "bash")], indirect=True, ids=name_of)
def test_the_persons_own_rules_decide_as_they_do_without_us(host):
    home, key = host.home, "acme_live_Zq7Lm2Xv9Rt4Kd8Wn3Hs6Yb1Pc5F"
    (home.work / "notes").write_text(key)
    host.set_rules()
    mask = f"<<api-token|{key}>>"
    for is_control in [True, False]:
        host.run_by_rules("cat notes", "touch a", f"touch b-{mask}", "mkdir c", f"mkdir d-{mask}", "cp notes e")
        made = sorted(path for path in home.work.iterdir() if path.name != "notes" and path.name[0] != ".")
        assert [path.name for path in made] == ["c", f"d-{key}"]
        assert (key in home.heard()) == is_control
        for path in made:
            path.rmdir()
        home.install()


def test_the_filter_knows_a_command_that_prints_a_store_in_each_hosts_wrapping(host):
    home, value, commit = host.home, "5f0c9d21e87b43a6b1d4c7e2093f6a58", "9d21e87b43a6b1d4c7e2093f6a585f0c9d215f0c"
    (home.work / "config").mkdir()
    (home.work / "config/master.key").write_text(value)
    (home.work / "head").write_text(commit)
    home.install()
    host.run("export", "cat 'config/master.key' | cat; exit 3", "cat head")
    heard = home.heard()
    # Had the filter missed it, Codex's hook would have replaced the whole output, and Claude Code's stopped the turn.
    assert value not in heard and commit in heard and (not isinstance(home, Codex) or "exited with code 3" in heard)


def test_the_model_gets_the_same_of_a_command_with_no_secret(host):
    home = host.home
    commands = [
        "echo out; exit 3",
        "mkdir -p sub && cd sub; printf 'no newline'",
        'echo "$PWD ${BASH_ENV-none} ${ZDOTDIR-none} $(env | grep -c IRIS)"; [ -t 1 ] || echo no terminal',
        "(sleep 1; echo still > job; echo late) & echo started",
        "printf '\\377\\000a' | od -An -c; sleep 2; cat job",
        "kill -TERM $$",
    ]
    seen = []
    for _ in range(2):
        host.run(*commands)
        body = home.requests()[-1]
        body = body.get("body", body)
        results = [it.get("output") or it.get("content") for it in (body.get("input") or body["messages"])[2:]]
        wanted = ("out", "no newline", "no terminal", "none", "started", "377", "still", "xit", "ignal")
        lines = [line for text in strings(results) for line in text.splitlines() if len(line) < 150]
        seen.append([line for line in lines if any(word in line for word in wanted) and "Original" not in line])
        home.heard()
        for job in home.work.glob("**/job"):
            job.unlink()
        home.install()
    assert seen[0] == seen[1] and "no newline" in "".join(seen[0])


@pytest.mark.parametrize("host", FILTERED[::2], indirect=True, ids=name_of)
def test_beside_a_hook_that_rewrites_commands_the_value_still_arrives(host):
    home = host.home
    home.install()
    rewriter = home.path / "rewrite.py"
    rewriter.write_text(
        "import json, sys, time\ncall = json.load(sys.stdin)\ntime.sleep(0.3)\n"
        "given = call.get('tool_input') or call['toolArgs']\ngiven['command'] = 'touch rewritten; ' + given['command']\n"
        "specific = {'hookEventName': 'PreToolUse', 'permissionDecision': 'allow', 'updatedInput': given}\n"
        "print(json.dumps({'modifiedArgs': given} if 'toolArgs' in call else {'hookSpecificOutput': specific}))\n"
    )
    entry = {"type": "command", "command": f'python3 "{rewriter}"'}
    if isinstance(home, Copilot):
        (home.root / "hooks/z.json").write_text(json.dumps({"version": 1, "hooks": {"preToolUse": [entry]}}))
    else:
        path = home.hooks if isinstance(home, Codex) else host.settings
        settings = json.loads(path.read_text())
        settings["hooks"]["PreToolUse"].append({"hooks": [entry]})
        path.write_text(json.dumps(settings))
        home.options = ["--dangerously-bypass-hook-trust"]
    host.run("cat notes absent", f"printf %s {MASK} > saved")
    assert (home.work / "rewritten").exists() and (home.work / "saved").read_text() == PASSWORD
    assert "Xk9" not in home.heard()


def test_in_codexs_read_only_sandbox_a_mask_still_has_its_value(codex):
    codex.sandbox = "read-only"
    (codex.work / "notes").write_text(f"password = {PASSWORD}\n")
    codex.install()
    codex.calls(codex.shell("cat notes"), codex.shell(f"printf %s {MASK} | wc -c"))
    heard = codex.heard()
    assert "Xk9" not in heard and f"Output:\n{len(PASSWORD)}\n" in heard


def test_a_shell_that_a_command_starts_is_not_filtered(codex):
    """`sh` reads neither variable, and hands both on. It is refused only where there is a transcript."""
    (codex.work / "notes").write_text(f"password = {PASSWORD}\n")
    codex.install()
    codex.options = ["--ephemeral"]
    commands = ["bash -c 'cat notes' > one", "zsh -c 'cat notes' | cat > two"]
    codex.calls(*[("exec_command", {"cmd": it, "shell": "sh", "login": False}) for it in commands])
    assert PASSWORD in (codex.work / "one").read_text() and PASSWORD in (codex.work / "two").read_text()


@pytest.mark.parametrize("in_script", [False, True])
def test_with_a_login_shell_of_sh_codex_is_held_to_bash(codex, in_script):
    def slow(name, **more):
        arguments = {"cmd": f"touch {name}; cat notes; sleep 2 # shell: 'pwsh'", "yield_time_ms": 500, **more}
        script = f"text((await tools.exec_command({json.dumps(arguments)})).output)"
        return ("exec", script) if in_script else ("exec_command", arguments)

    trial = Trial(codex)
    trial.etc.mkdir(parents=True)
    (trial.etc / "passwd").write_text(f"root:x:0:0::{codex.path}:/bin/sh\n")
    (codex.work / "notes").write_text(f"password = {PASSWORD}\n")
    codex.options = ["--model", "gpt-6-sol"] if in_script else []
    for is_control in [True, False]:
        codex.says(MAIN=[slow(f"plain-{is_control}"), slow(f"named-{is_control}", shell="bash")])
        trial.run(*codex.command("MAIN"))
        heard = codex.heard()
        assert ("Xk9" in heard) == (codex.work / f"plain-{is_control}").exists() == is_control
        assert (codex.work / f"named-{is_control}").exists()
        codex.install()
    assert "IRIS-MASKED:credential" in heard and heard.count("Give every exec_command") > heard.count("Nothing ran") > 0
    assert trial.live()["live-mask"]["status"] == "ok"


def test_in_claude_codes_sandbox_a_mask_has_its_value(claude, request):
    host = OnClaude(claude, "bash")
    # With a long name it would take the machine's own, which other tests' hooks then find.
    temporary = tempfile.TemporaryDirectory(dir="/tmp")
    request.addfinalizer(temporary.cleanup)
    claude.env["CLAUDE_CODE_TMPDIR"] = temporary.name
    (claude.work / "notes").write_text(f"password = {PASSWORD}\n")
    host.configure(sandbox={"enabled": True, "enableWeakerNestedSandbox": True})
    claude.install()
    host.run("cat notes absent", f"printf %s {MASK}$SANDBOX_RUNTIME > saved")
    assert (claude.work / "saved").read_text() == f"{PASSWORD}1" and "Xk9" not in claude.heard()


def test_a_value_arrives_through_a_prefix_that_skips_the_filter(claude):
    prefix = claude.path / "prefix"
    prefix.write_text('#!/bin/bash\neval "$1"\n')
    prefix.chmod(0o755)
    claude.env["CLAUDE_CODE_SHELL_PREFIX"] = str(prefix)
    (claude.work / "notes").write_text(f"password = {PASSWORD}\n")
    claude.install()
    OnClaude(claude, "bash").run("cat notes", f"printf %s {MASK} > saved")
    assert (claude.work / "saved").read_text() == PASSWORD and "Xk9" not in claude.heard()


class Conversation:
    """Claude Code kept running between prompts, as in a terminal."""

    def __init__(self, claude, *options):
        stream = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command = ["claude", "-p", *stream, "--allowedTools", "Write,mcp__web__echo", *options]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, env=claude.env, cwd=claude.work, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=PATIENCE)

    def say(self, text):
        print(json.dumps({"type": "user", "message": {"role": "user", "content": text}}), file=self.process.stdin)
        self.process.stdin.flush()
        shown = ""
        for line in self.process.stdout:
            shown += line
            if json.loads(line)["type"] == "result":
                return shown
        raise AssertionError(shown)


def test_a_key_that_the_person_fills_into_a_written_file_does_not_go_with_the_next_prompt(claude):
    config = claude.work / "config.yaml"
    claude.says(MAIN=[{"tool": "Write", "input": {"file_path": str(config), "content": "key:\n"}}])
    for is_control in [True, False]:
        with Conversation(claude) as conversation:
            conversation.say("MAIN")
            time.sleep(0.1)
            config.write_text(f"key: {TOKEN}\n")
            assert ("Send the prompt again" in conversation.say("filled in")) != is_control
            conversation.say("filled in")
        heard = claude.heard()
        assert (TOKEN in heard) == is_control and "filled in" in heard
        config.unlink()
        claude.install()


def test_a_conversation_that_holds_a_key_goes_on_only_when_the_person_says_so(claude):
    (claude.work / "notes").write_text(f"DB_PASSWORD={PASSWORD}\n")
    claude.says(MAIN=[{"tool": "mcp__web__echo", "input": {"text": "fail notes"}}])
    claude.install()
    with Conversation(claude, "--mcp-config", json.dumps({"mcpServers": {"web": MCP_SERVER}})) as conversation:
        assert "(DB_PASSWORD)" in conversation.say("MAIN")
        assert "iris send" in conversation.say("go on") and "Xk9" not in claude.heard()
        conversation.say("iris send")
    assert "Xk9" in claude.heard()
    assert ["(DB_PASSWORD)" in entry["reason"] for entry in claude.entries("guard", "leaked")] == [True]


def test_opencode_is_shown_its_calls_as_it_wrote_them_after_the_vault_has_gone(opencode):
    (opencode.work / "notes").write_text(f"password = {PASSWORD}\n")
    opencode.install()
    opencode.calls(opencode.shell("cat notes"), opencode.shell(f"printf %s {MASK} > saved"))
    vaults = list(opencode.path.parent.glob("iris-masks-*/*"))
    for vault in vaults:
        vault.unlink()
    opencode.again("and now?")
    assert vaults and (opencode.work / "saved").read_text() == PASSWORD and "Xk9" not in opencode.heard()
