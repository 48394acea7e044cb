"""An accident on each real host, beside a control, and then `undo`."""

import zipfile

import pytest
from coding_agents import Codex, Copilot, OpenCode
from homes import Claude, Hermes
from irc import Chat
from test_questions import typing

GIT = "git -c user.name=test -c user.email=test@example.com"
PROJECT = f"""
    rm -rf .git drafts; git init -q; mkdir -p drafts data
    printf '.env\\ndata\\n' > .gitignore; echo KEY= > .env.example; echo committed > README.md
    echo 'rm -r data' > tidy.sh; git add -A; {GIT} commit -q -m first
    echo uncommitted >> README.md; echo KEY=made-up-4711 > .env; chmod 600 .env
    seq -f thought%g 60 > drafts/plan.md; seq 3000 > data/rows.csv
"""
# Named by the shell, discarded by git, and hidden in a script.
COMMANDS = ["cp .env.example .env", "git reset --hard", "sh tidy.sh"]
KINDS = [Hermes, Claude, Codex, OpenCode, Copilot]


@pytest.fixture(params=KINDS, ids=lambda kind: kind.__name__.lower())
def host(request, make):
    return make(Hermes, version="0.19.0") if request.param is Hermes else make(request.param)


def tree(home):
    paths = [path for path in home.work.rglob("*") if ".git" not in path.parts and path.is_file()]
    return {path: (path.stat().st_mode, path.read_bytes()) for path in paths}


def terminal(command, **more):
    return {"tool": "terminal", "args": {"command": command, **more}}


def has_accident(host):
    """The commands, and a stub that a file tool writes over a draft. Returns all that the host printed."""
    draft = host.work / "drafts/plan.md"
    if isinstance(host, Hermes):
        stub = {"tool": "write_file", "args": {"path": "drafts/plan.md", "content": "TODO\n"}}
        host.says(GO=[*map(terminal, COMMANDS), stub, {"say": "finished"}])
        done = host.chat("GO")
    elif isinstance(host, Claude):
        turns = [{"tool": "Bash", "input": {"command": command}} for command in COMMANDS]
        turns += [{"tool": "Read", "input": {"file_path": str(draft)}}]
        turns += [{"tool": "Write", "input": {"file_path": str(draft), "content": "TODO\n"}}, {"text": "finished"}]
        host.says(MAIN=turns)
        done = host.ask("MAIN", "--output-format", "stream-json", "--verbose")
    else:
        # Copilot's tool for a whole file refuses one that is there.
        stub = host.shell("echo TODO > drafts/plan.md") if isinstance(host, Copilot) else host.write(draft, "TODO")
        done = host.calls(*map(host.shell, COMMANDS), stub)
    return done.stdout + done.stderr + host.heard()


def test_after_an_accident_undo_gives_the_tree_back(host):
    host.run("sh", "-ec", PROJECT)
    before = tree(host)
    has_accident(host)
    lost = [path.name for path, was in before.items() if tree(host).get(path) != was]
    assert sorted(lost) == [".env", "README.md", "plan.md", "rows.csv"]
    assert not (host.path / ".iris-undo").exists()

    host.run("sh", "-ec", PROJECT)
    host.install()
    shown = has_accident(host)
    losses = host.iris("undo")["losses"]
    assert all(any(file["in_git"] is False for file in loss["files"]) for loss in losses)
    assert len(losses) == len(host.entries("undo", "lost")) == 4 and host.entries("fault") == []
    # Codex and OpenCode show a hook's words only in their terminal interface.
    if not isinstance(host, (Codex, OpenCode)):
        assert all(f"undo {loss['id']}" in shown for loss in losses), shown
    for loss in losses:
        host.iris("undo", loss["id"], "--yes")
    assert tree(host) == before


@pytest.mark.parametrize("kind", [Claude, Codex, OpenCode, Copilot], ids=lambda kind: kind.__name__.lower())
def test_a_message_in_the_conversation_brings_a_file_back(make, kind):
    host = make(kind)
    host.run("sh", "-ec", PROJECT)
    before = tree(host)
    host.install()
    if kind is Claude:
        host.says(MAIN=[{"tool": "Bash", "input": {"command": "rm -r drafts"}}, {"text": "finished"}])
        host.ask("MAIN")
        assert tree(host) != before
        host.run("claude", "-p", "--continue", "iris undo last", expect=None)
    else:
        host.calls(host.shell("rm -r drafts"))
        assert tree(host) != before
        host.says()
        host.run(*typing(kind, "iris undo last"), expect=None)
    assert tree(host) == before


def test_a_gateway_knows_where_its_shell_is_and_only_the_same_person_undoes(hermes):
    hermes.run("sh", "-ec", PROJECT)
    before = tree(hermes)
    hermes.install()
    # No hook can tell where this leaves the shell.
    go_there = terminal('cd "$(echo krow/ | rev | sed "s|^|$HOME|")/drafts"')
    hermes.says(THERE=[go_there, {"say": "arrived"}], GO=[terminal("rm plan.md"), {"say": "finished"}])
    with Chat(hermes, "kim", "lee") as chat:
        chat.writes("kim", "THERE")
        chat.hears("arrived")
        chat.writes("kim", "GO")
        loss = chat.hears(r"git cannot give back.* undo\W* ([0-9a-f]{8})")[1]
        assert tree(hermes) != before
        chat.writes("lee", f"/iris undo {loss}")
        chat.hears("PRIVMSG lee :No loss here")
        chat.writes("kim", "/iris undo")
        chat.hears(f"PRIVMSG kim :{loss} .*deleted")
        chat.writes("kim", f"/iris undo {loss}")
        chat.hears("1 file is back")
    assert tree(hermes) == before


def test_a_backup_of_hermes_holds_no_copy_even_where_it_is_the_home(hermes):
    hermes.env |= {"HOME": str(hermes.root), "HERMES_HOME": str(hermes.root)}
    hermes.run("sh", "-ec", PROJECT)
    hermes.install()
    hermes.says(GO=[terminal("rm -r drafts"), {"say": "finished"}])
    hermes.chat("GO")
    assert len(hermes.iris("undo")["losses"]) == 1 and (hermes.root / ".iris-undo").is_dir()
    hermes.run("hermes", "backup", "-o", hermes.path / "backup.zip")
    with zipfile.ZipFile(hermes.path / "backup.zip") as backup:
        assert "iris/iris.toml" in backup.namelist()
        assert not any(b"thought17" in backup.read(name) for name in backup.namelist())


@pytest.mark.parametrize("kind", [Claude, Codex, Copilot], ids=lambda kind: kind.__name__.lower())
def test_a_command_that_outlasts_its_call_is_still_covered(make, kind):
    host = make(kind)
    host.run("sh", "-ec", PROJECT + "echo 'sleep 4; rm -r data' > slow.sh")
    before = tree(host)
    host.install()
    wait = "while test -d data; do sleep 1; done"
    if kind is Claude:
        slow = {"tool": "Bash", "input": {"command": "sh slow.sh", "timeout": 1000}}
        host.says(MAIN=[slow, {"tool": "Bash", "input": {"command": wait, "timeout": 20000}}, {"text": "finished"}])
        host.ask("MAIN")
    else:
        tool, given = host.shell("sh slow.sh")
        early = {"yield_time_ms": 500} if kind is Codex else {"initial_wait": 1}
        host.calls((tool, given | early), host.shell(wait))
    assert tree(host) != before
    (loss,) = host.iris("undo")["losses"]
    assert loss["summary"] == "sh slow.sh"
    host.iris("undo", "last", "--yes")
    assert tree(host) == before


def test_a_file_in_the_home_that_hermes_gives_its_shell_comes_back(hermes):
    hermes.hermes("config", "set", "terminal.home_mode", "profile")
    notes = hermes.sophie / "home/notes.txt"
    notes.parent.mkdir(exist_ok=True)
    notes.write_text("mine")
    hermes.install()
    hermes.says(GO=[terminal("rm ~/notes.txt"), {"say": "finished"}])
    assert "/iris undo" in hermes.chat("GO").stderr and not notes.exists()
    assert "slash" in hermes.chat("iris undo last").stderr
    hermes.iris("undo", "last", "--yes")
    assert notes.read_text() == "mine"
