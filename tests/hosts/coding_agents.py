"""The real Copilot CLI, offline. It loads the Claude Code hooks of a project that it trusts."""

import json

from homes import CACHE, HERE, Home


class Copilot(Home):
    """`patches` picks a model to which it offers apply_patch in the place of create and edit."""

    def __init__(self, path, unpacked, patches=False):
        program = next((CACHE / "copilot-1.0.102/node_modules/@github").glob("copilot-*/copilot"))
        super().__init__(path, program)
        self.patches = patches
        if patches:
            self.start_model(lambda script: [HERE / "mock_responses.py", "--script", script])
            self.env |= {"COPILOT_PROVIDER_WIRE_API": "responses", "COPILOT_MODEL": "gpt-5.4"}
        else:
            self.start_model(lambda script: [HERE / "mock_openai.py", script])
            self.env["COPILOT_MODEL"] = "mock-model"
        self.env |= {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1"}
        self.env["XDG_CACHE_HOME"] = str(unpacked)

    def install(self):
        return self.iris("install", "--host", "claude", "--scope", "local", "--yes")

    def calls(self, *calls, prompt="GO", expect=0):
        """One session in which the model makes these calls, each a tool's name and its input."""
        if self.patches:
            script = {"turns": [{"tool": tool, "input": given} for tool, given in calls]}
        else:
            script = {"when": "", "steps": [{"tool": tool, "args": given} for tool, given in calls]}
        self.script.write_text(json.dumps([script]))
        options = ["--allow-all-tools", "--allow-all-paths", "--trust-folder"]
        return self.run("copilot", *options, "-p", prompt, expect=expect)
