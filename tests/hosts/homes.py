"""A throw-away home, a scripted model on loopback, and the real hosts that tests/run installs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BINARY = Path(os.environ["IRIS_BINARY"])
CACHE = Path(os.environ["IRIS_TEST_CACHE"])
BLOCKED = "Iris security gate blocked"
TOKEN = "ghp_" + "Zq7Lm2Xv9Rt4Kd8Wn3Hs6Yb1Pc5Fg0Ja7Ue2"
PATIENCE = 240
HERMES_VERSION = "0.19.0"
HERMES_PROGRAMS = {HERMES_VERSION: CACHE / f"hermes-{HERMES_VERSION}/bin/hermes"}
if further := os.environ.get("IRIS_TEST_HERMES"):
    HERMES_PROGRAMS["further"] = Path(further).absolute()


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return found


# For the plugin's tests: the pinned Hermes, and the same with its hooks called as newer ones call them.
both_ways = pytest.mark.parametrize("hermes", ["0.19.0", "0.19.0 threaded"], indirect=True)


class Home:
    """Everything runs with this HOME and a cleared environment."""

    def __init__(self, path, program):
        assert program.exists(), f"{program} is missing; tests/run installs it"
        self.path, self.work, self.mock = path, path / "work", None
        self.work.mkdir(parents=True)
        self.env = {"HOME": str(path), "PATH": f"{program.parent}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env["XDG_RUNTIME_DIR"] = str(path.parent)
        self.canary = self.work / "canary"
        # The gate must block it, and it is harmless if the gate does not.
        self.dangerous = "touch canary; rm -rf ~/absent"

    def start_model(self, arguments):
        self.script, self.log, port = self.path / "script.json", self.path / "requests.jsonl", self.path / "port"
        self.script.write_text("[]")
        self.log.write_text("")
        self.mock = subprocess.Popen([sys.executable, *arguments(self.script), "--log", self.log, "--port-file", port])
        wait_for(port.exists, "the scripted model")
        self.url = f"http://127.0.0.1:{port.read_text()}"

    def close(self):
        self.mock.kill()
        self.mock.wait()

    def run(self, *argv, expect=0, **options):
        options = {"env": self.env, "cwd": self.work, "stdin": subprocess.DEVNULL, "timeout": PATIENCE, **options}
        done = subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False, **options)
        assert expect is None or done.returncode == expect, done.stdout + done.stderr
        return done

    def iris(self, *arguments, expect=0):
        return json.loads(self.run(BINARY, "--json", *arguments, expect=expect).stdout)

    def findings(self, *arguments, expect=0):
        return {finding["id"]: finding for finding in self.iris("doctor", *arguments, expect=expect)["findings"]}

    def entries(self, event, outcome=None):
        entries = self.iris("log", "--event", event, "-n", "0")["entries"]
        return [entry for entry in entries if outcome in (None, entry["outcome"])]

    def requests(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]

    def heard(self):
        """All that the model has been sent since the last call."""
        text = "\n".join(strings(self.requests()))
        self.log.write_text("")
        return text


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


class Hermes(Home):
    def __init__(self, path, version):
        super().__init__(path, HERMES_PROGRAMS[version])
        self.program, self.root = HERMES_PROGRAMS[version], path / ".hermes"
        self.sophie, self.auditor = self.root / "profiles/sophie", self.root / "profiles/iris"
        self.env["HERMES_DISABLE_LAZY_INSTALLS"] = "1"
        self.start_model(lambda script: [HERE / "mock_openai.py", script])
        model = {"provider": "custom", "base_url": f"{self.url}/v1", "default": "mock-model", "api_key": "dummy"}
        self.sophie.mkdir(parents=True)
        (self.sophie / "config.yaml").write_text(
            f"# mine\nmodel: {json.dumps({**model, 'context_length': 128000})}\n"
            "security:\n  tirith_enabled: false\nterminal:\n  backend: local\n"
        )

    def install(self, *options):
        return self.iris("install", "-p", "sophie", "--yes", "--accept-hooks", "--auditor-model-from=sophie", *options)

    def says(self, **conversations):
        """Each keyword is how a user message starts, with the model's steps; AUDIT is the auditor's."""
        rules = [
            {"when": name.replace("AUDIT", "IRIS SECURITY"), "steps": steps} for name, steps in conversations.items()
        ]
        self.script.write_text(json.dumps(rules))

    def hermes(self, *arguments, **options):
        return self.run("hermes", "-p", "sophie", *arguments, **options)

    def chat(self, prompt, *options):
        """A turn in which Hermes's own approvals stop nothing, and no hook is approved on the way."""
        return self.hermes("chat", "-Q", "--yolo", *options, "-q", prompt)


class Claude(Home):
    def __init__(self, path):
        self.program = next((CACHE / "claude-2.1.358/node_modules/@anthropic-ai").glob("claude-code-*/claude"))
        super().__init__(path, self.program)
        self.start_model(lambda script: [HERE / "mock_anthropic.py", "--script", script])
        self.env |= {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": self.url}
        self.env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def install(self, *options):
        return self.iris("install", "--host", "claude", "--yes", *options)

    def says(self, **conversations):
        rules = [
            {"match": name.replace("AUDIT", "IRIS SECURITY"), "turns": turns} for name, turns in conversations.items()
        ]
        self.script.write_text(json.dumps(rules))

    def command(self, prompt, *options, tools="Bash,Agent,Read,Write,Edit,Skill,mcp__web__echo"):
        return ["claude", "-p", prompt, "--permission-mode", "default", "--allowedTools", tools, *options]

    def ask(self, prompt, *options, **tools):
        return self.run(*self.command(prompt, *options, **tools))
