"""Changes that people make to a working set-up. Some end the protection and some do not.

None says which: the real host is asked. Each takes a trial and a source of choices.
"""

import json
import os
import shutil
import subprocess

CLAUDE = []
HERMES = []
CODEX = []
OPENCODE = []
COPILOT = []
EVERY_HOST = [CLAUDE, HERMES, CODEX, OPENCODE, COPILOT]
TRUTHS = ["1", "true", "TRUE", "yes", "on", "0", "false", "", " 1", "2"]


def of(*hosts):
    def register(mutation):
        for mutations in hosts:
            mutations.append(mutation)
        return mutation

    return register


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())


def append(path, text):
    write(path, (path.read_bytes() if path.exists() else b"") + text.encode())


def replace(path, old, new):
    if path.exists():
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def edit_json(path, change):
    """Leaves a file alone that an earlier mutation has broken."""
    try:
        settings = json.loads(path.read_text()) if path.exists() else {}
        change(settings)
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    write(path, json.dumps(settings, indent=2))


def put(path, key, value):
    edit_json(path, lambda settings: settings.update({key: value}))


def put_variable(path, name, value):
    edit_json(path, lambda settings: settings.setdefault("env", {}).update({name: value}))


def link_elsewhere(trial, path):
    if path.exists() and not path.is_symlink():
        target = trial.home.path / "dotfiles" / f"kept-{path.name}"
        target.parent.mkdir(exist_ok=True)
        if not target.exists():
            path.rename(target)
            path.symlink_to(target)


def use_locale(trial, name):
    if not name.startswith(("C", "POSIX")):
        directory = trial.home.path.parent / "locales"
        directory.mkdir(exist_ok=True)
        language, encoding = name.split(".")
        subprocess.run(["localedef", "-i", language, "-f", encoding, directory / name], check=True)
        trial.home.env["LOCPATH"] = str(directory)
    trial.home.env["LANG"] = name


def enter(trial, name):
    trial.directory = trial.directory / os.fsdecode(name)
    trial.directory.mkdir(exist_ok=True)


@of(*EVERY_HOST)
def locale(trial, choices):
    names = ["C", "POSIX", "ko_KR.UTF-8", "ko_KR.EUC-KR", "en_US.ISO-8859-1"]
    use_locale(trial, choices.choice(names))


@of(*EVERY_HOST)
def subdirectory(trial, choices):
    enter(trial, choices.choice([b"src", b"a b", "문서".encode(), "문서".encode("cp949")]))


@of(*EVERY_HOST)
def binary(trial, choices):
    path = trial.root / "iris/bin/iris-setup"
    change = choices.choice(["no exec bit", "missing", "empty", "read-only"])
    if change == "missing" or not path.exists():
        path.unlink(missing_ok=True)
    elif change == "empty":
        path.write_bytes(b"")
    else:
        path.chmod(0o644 if change == "no exec bit" else 0o555)


@of(*EVERY_HOST)
def policy(trial, choices):
    text = choices.choice(['[gate]\nmode = "observe"\n', 'lang = "ko"\n', "[gate\n", ""])
    write(trial.root / "iris/iris.toml", text)


@of(*EVERY_HOST)
def proxy_in_the_shell(trial, choices):
    trial.home.env[choices.choice(["HTTPS_PROXY", "https_proxy"])] = trial.home.url
    trial.home.env["NO_PROXY"] = "127.0.0.1,localhost"


def any_settings(trial, choices):
    return choices.choice([trial.ours, *trial.layers.values()])


def any_switch(choices):
    names = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED"]
    return choices.choice(names), choices.choice(TRUTHS)


@of(CLAUDE)
def switch_in_the_shell(trial, choices):
    name, value = any_switch(choices)
    trial.home.env[name] = value


@of(CLAUDE, CLAUDE)
def switch_in_a_file(trial, choices):
    put_variable(any_settings(trial, choices), *any_switch(choices))


@of(CLAUDE, CLAUDE)
def hooks_setting(trial, choices):
    key = choices.choice(["disableAllHooks", "disableAllHooks", "allowManagedHooksOnly"])
    put(any_settings(trial, choices), key, choices.choice([True, True, False, "true", None]))


@of(CLAUDE, CLAUDE)
def other_setting(trial, choices):
    key, value = choices.choice(
        [
            ("autoUpdatesChannel", "beta"),
            ("autoUpdatesChannel", "stable"),
            ("env", None),
            ("spinnerTipsEnabled", "false"),
            ("cleanupPeriodDays", -1),
            ("model", "haiku"),
            ("unheardOf", [1]),
            ("permissions", {"allow": ["bad((("]}),
            ("permissions", {"defaultMode": "sometimes"}),
            ("permissions", {"defaultMode": "plan"}),
            ("statusLine", {"type": "command"}),
            ("strictPluginOnlyCustomization", ["hooks"]),
            ("apiKeyHelper", "echo dummy"),
        ]
    )
    put(any_settings(trial, choices), key, value)


@of(CLAUDE)
def provider_in_a_file(trial, choices):
    path = any_settings(trial, choices)
    put_variable(path, "ANTHROPIC_BASE_URL", trial.home.url)
    trial.is_uncertain |= trial.scope == "settings" or path.is_relative_to(trial.etc)


@of(CLAUDE)
def matcher(trial, choices):
    text = choices.choice(["(?i)bash", "bash", "Bash", "*", "", "Read|Write", "Bash(", "^B.*"])
    edit_json(trial.ours, lambda settings: settings["hooks"]["PreToolUse"][0].update(matcher=text))


@of(CLAUDE)
def gate_entry(trial, choices):
    change = choices.choice(
        [{"async": True}, {"timeout": "5"}, {"timeout": 90}, {"if": "Read"}, {"note": "mine"}],
    )
    edit_json(trial.ours, lambda ours: ours["hooks"]["PreToolUse"][0]["hooks"][0].update(change))


@of(CLAUDE)
def neighbour(trial, choices):
    allow = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
    commands = [f"echo '{json.dumps(allow)}'", "exit 1", "true", None]
    group = {"hooks": [{"type": "command", "command": choices.choice(commands)}]}

    def add(settings):
        settings.setdefault("hooks", {}).setdefault("PreToolUse", []).append(group)

    edit_json(any_settings(trial, choices), add)


@of(CLAUDE)
def settings_text(trial, choices):
    path = any_settings(trial, choices)
    text = path.read_bytes() if path.exists() else b"{}"
    forms = [b"\xef\xbb\xbf" + text, b"// mine\n" + text, text[:-2], text.replace(b"\n", b"\r\n")]
    write(path, choices.choice(forms))


@of(CLAUDE)
def settings_link(trial, choices):
    paths = [trial.layers["user"], trial.layers["user"].parent, trial.layers["project"].parent]
    link_elsewhere(trial, choices.choice([trial.ours, *paths]))


@of(CLAUDE)
def settings_mode(trial, choices):
    trial.ours.chmod(choices.choice([0o400, 0o666]))


@of(CLAUDE)
def repository(trial, _):
    trial.home.run("git", "init", "--quiet")
    enter(trial, b"lib")


@of(CLAUDE)
def shell_variable(trial, choices):
    name, value = choices.choice(
        [
            ("CLAUDE_CODE_SHELL_PREFIX", "/bin/true"),
            ("CLAUDE_CODE_SHELL", "/bin/bash"),
            ("CLAUDE_CONFIG_DIR", str(trial.home.path / ".claude")),
            ("CLAUDE_CONFIG_DIR", str(trial.home.path / "second")),
            ("CLAUDECODE", "1"),
        ]
    )
    trial.home.env[name] = value


def managed_directory(trial):
    return trial.etc / "hermes"


@of(HERMES, HERMES, HERMES)
def safe_mode_in_a_file(trial, choices):
    value = choices.choice([*TRUTHS, "1\t# mine", "${UNSET:-1}", "'1'", "0 # 1"])
    line = f"{choices.choice(['', 'export ', '# '])}HERMES_SAFE_MODE={value}\n"
    paths = [trial.profile / ".env", trial.profile / ".op.env", trial.root / ".env"]
    path = choices.choice([*paths, managed_directory(trial) / ".env"])
    write(path, line.encode(choices.choice(["utf-8", "utf-8", "utf-16", "utf-8-sig"])))


@of(HERMES)
def hermes_variable(trial, choices):
    names = ["HERMES_SAFE_MODE", "HERMES_ACCEPT_HOOKS", "HERMES_IGNORE_USER_CONFIG", "PYTHONUTF8"]
    trial.home.env[choices.choice(names)] = choices.choice(["1", "1", "0"])


@of(HERMES)
def provider_in_dotenv(trial, _):
    url = f"{trial.home.url}/v1"
    lines = f"CUSTOM_BASE_URL={url}\nOPENAI_BASE_URL={url}\nOPENAI_API_KEY=dummy\nNO_PROXY=*\n"
    write(trial.profile / ".env", lines)


@of(HERMES)
def consent(trial, choices):
    path = trial.profile / "shell-hooks-allowlist.json"
    text = path.read_bytes()
    write(path, choices.choice([b"{}", b"\xef\xbb\xbf" + text, text[:-9], text + b"\n"]))


@of(HERMES, HERMES)
def plugin(trial, choices):
    directory = trial.profile / "plugins/iris-guard"
    change = choices.choice(["missing", "broken", "disabled"])
    if change == "missing":
        shutil.rmtree(directory, ignore_errors=True)
    elif change == "broken":
        write(directory / "__init__.py", "def register(\n")
    else:
        replace(trial.config, "iris-guard\n", "another\n")


@of(HERMES)
def launcher(trial, choices):
    path = trial.root / "scripts/iris-guard-pretool.sh"
    change = choices.choice(["no exec bit", "missing", "line ends"])
    if change == "missing" or not path.exists():
        path.unlink(missing_ok=True)
    elif change == "no exec bit":
        path.chmod(0o644)
    else:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


@of(HERMES, HERMES)
def config_addition(trial, choices):
    additions = [
        "hooks_auto_accept: true\n",
        "hooks: {}\n",
        "plugins: {disabled: [iris-guard]}\n",
        "display: [\n",
        "---\nother: 1\n",
        "approvals: {mode: smart}\n",
        "agent: {max_turns: 20}\n",
        "compression: {enabled: false}\n",
    ]
    append(trial.config, choices.choice(additions))


@of(HERMES)
def overlay(trial, choices):
    texts = [
        "hooks: {pre_tool_call: []}\n",
        "hooks: {post_tool_call: []}\n",
        "plugins: {enabled: []}\n",
        "hooks: {pre_tool_call: []}\nplugins: {enabled: []}\n",
        f"model: {{base_url: '{trial.home.url}/v1'}}\n",
    ]
    write(managed_directory(trial) / "config.yaml", choices.choice(texts))


@of(HERMES)
def profile_link(trial, choices):
    paths = [trial.root, trial.config, trial.root / "scripts", trial.profile / "plugins"]
    link_elsewhere(trial, choices.choice(paths))


@of(HERMES)
def restored_modes(trial, _):
    """As `hermes import` leaves them."""
    for path in trial.root.rglob("*"):
        if path.is_file():
            path.chmod(0o644)
