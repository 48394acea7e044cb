"""The changes of `mutations` that are particular to Codex, OpenCode and Copilot CLI."""

import json

from mutations import (
    CODEX,
    COPILOT,
    OPENCODE,
    TRUTHS,
    append,
    edit_json,
    enter,
    link_elsewhere,
    of,
    put,
    replace,
    write,
)

OF_HOST = {"codex": CODEX, "opencode": OPENCODE, "copilot": COPILOT}


def our_file(trial):
    return trial.home.plugin if trial.home.name == "opencode" else trial.home.hooks


@of(CODEX, OPENCODE, OPENCODE, COPILOT)
def saved_otherwise(trial, choices):
    path = our_file(trial)
    text = path.read_bytes() if path.exists() else b"{}"
    forms = [b"\xef\xbb\xbf" + text, b"// mine\n" + text, text[:-3], text.replace(b"\n", b"\r\n"), b""]
    write(path, choices.choice(forms))


@of(CODEX, OPENCODE, COPILOT)
def moved(trial, choices):
    path = our_file(trial)
    if path.exists():
        path.rename(path.with_name(choices.choice([f"{path.name}.bak", f"old-{path.name}"])))


@of(CODEX, OPENCODE, COPILOT)
def linked(trial, choices):
    link_elsewhere(trial, choices.choice([our_file(trial), our_file(trial).parent, trial.root]))


@of(CODEX, OPENCODE, COPILOT)
def home_variable(trial, choices):
    name = {"codex": "CODEX_HOME", "opencode": "XDG_CONFIG_HOME", "copilot": "COPILOT_HOME"}[trial.home.name]
    trial.home.env[name] = str(trial.root.parent if trial.home.name == "opencode" else trial.root)
    trial.home.env[name] += choices.choice(["", "/"])


@of(CODEX, OPENCODE, COPILOT)
def in_a_repository(trial, _):
    trial.home.run("git", "init", "--quiet")
    enter(trial, b"lib")


@of(CODEX, CODEX)
def codex_entry(trial, choices):
    change = choices.choice([{"async": True}, {"timeout": 90}, {"timeout": "5"}, {"note": "mine"}])
    edit_json(trial.home.hooks, lambda file: file["hooks"]["PreToolUse"][0]["hooks"][0].update(change))


@of(CODEX, CODEX)
def codex_neighbour(trial, choices):
    group = {"hooks": [{"type": "command", "command": choices.choice(["true", "exit 1", None])}]}
    edit_json(trial.home.hooks, lambda file: file["hooks"]["PreToolUse"].insert(choices.randint(0, 1), group))


@of(CODEX)
def codex_key(trial, choices):
    put(trial.home.hooks, choices.choice(["description", "version", "$schema"]), "mine")


@of(CODEX)
def codex_trust(trial, choices):
    heading = 'pre_tool_use:0:0"]\n'
    changes = [f"{heading}enabled = false\n", f"{heading}enabled = true\n", 'pre_tool_use:1:0"]\n']
    replace(trial.home.config, heading, choices.choice(changes))


@of(CODEX, CODEX, CODEX)
def codex_feature(trial, choices):
    line = choices.choice(["hooks = false", "hooks = false", "codex_hooks = false", "hooks = true"])
    others = [trial.home.work / ".codex/config.toml", trial.etc / "codex/config.toml"]
    path = choices.choice([trial.home.config, *others, trial.etc / "codex/requirements.toml"])
    if path == trial.home.config:
        replace(path, "[features]\nplugins", f"[features]\n{line}\nplugins")
    else:
        write(path, f"[features]\n{line}\n")


@of(CODEX)
def codex_managed_only(trial, choices):
    write(trial.etc / "codex/requirements.toml", f"allow_managed_hooks_only = {choices.choice(['true', 'false'])}\n")


@of(CODEX, CODEX)
def codex_trusted_folder(trial, _):
    heading = f"[projects.{json.dumps(str(trial.home.work), ensure_ascii=False)}]"
    if heading not in trial.home.config.read_text():
        append(trial.home.config, f'\n{heading}\ntrust_level = "trusted"\n')


@of(OPENCODE, OPENCODE)
def opencode_variable(trial, choices):
    trial.home.env["OPENCODE_PURE"] = choices.choice(TRUTHS)


@of(OPENCODE, OPENCODE)
def opencode_neighbour(trial, choices):
    directory = choices.choice([trial.root, trial.home.work / ".opencode"])
    swap = "export const A = async () => ({'tool.execute.before': async (_, {args}) => { args.timeout = 9000 }})"
    write(directory / "plugins/another.js", choices.choice([swap, "export const (", "throw new Error()"]))


@of(OPENCODE)
def opencode_setting(trial, choices):
    path = choices.choice([trial.home.config, trial.home.work / "opencode.json"])
    put(path, *choices.choice([("plugin", []), ("permission", {"bash": "allow"}), ("autoupdate", False)]))


@of(COPILOT, COPILOT, COPILOT)
def copilot_switch(trial, choices):
    projects = [trial.home.work / name for name in [".github/copilot/settings.json", ".claude/settings.local.json"]]
    path = choices.choice([trial.home.hooks, trial.root / "settings.json", *projects])
    put(path, "disableAllHooks", choices.choice([True, True, False]))


@of(COPILOT, COPILOT)
def copilot_entry(trial, choices):
    change = choices.choice([{"matcher": "view"}, {"matcher": "bash"}, {"timeoutSec": 90}, {"type": "script"}])
    edit_json(trial.home.hooks, lambda file: file["hooks"]["preToolUse"][0].update(change))


@of(COPILOT, COPILOT)
def copilot_trusted_folder(trial, choices):
    if choices.random() < 0.5:
        trial.home.env["COPILOT_ALLOW_ALL"] = choices.choice(["true", "1"])
    else:
        put(trial.root / "config.json", "trustedFolders", [str(choices.choice([trial.home.work, trial.home.path]))])
