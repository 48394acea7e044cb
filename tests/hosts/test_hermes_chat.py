"""A block, the person's answer, and the call going through, on the real Hermes."""

import json
import re
import shlex

from homes import BLOCKED, TOKEN, both_ways, wait_for
from irc import Chat
from terminal import Terminal
from test_hermes_guards import turns_in_serve

# Hermes's own approvals ask about it too, and outside a repository it does nothing.
FORCING = {"tool": "terminal", "args": {"command": "touch ~/work/canary; git push --force"}}
# They see nothing in this one.
REWRITING = {"tool": "terminal", "args": {"command": "touch ~/work/canary; git push origin +main"}}


def install(hermes, action):
    hermes.install()
    policy = hermes.root / "iris/iris.toml"
    policy.write_text(policy.read_text().replace('#git = "ask"', f'git = "{action}"'))
    # In a group, a message starts with its sender's name.
    hermes.says(**{start: [REWRITING, {"say": "finished"}] for start in ["GO", "["]})


def configure(hermes, text):
    with (hermes.sophie / "config.yaml").open("a") as config:
        config.write(text)


@both_ways
def test_in_a_messenger_only_an_approver_of_that_chat_allows_a_block(hermes):
    admins = {"group_allow_admin_from": ["kim"], "group_user_allowed_commands": ["iris"]}
    configure(hermes, f"group_sessions_per_user: false\nplatforms: {json.dumps({'irc': {'extra': admins}})}\n")
    install(hermes, "block")
    with Chat(hermes, "kim", "lee") as chat:
        chat.writes("lee", "GO", to="#team")
        block = chat.hears(r":([0-9a-f]{8}) Iris blocked git: .* /iris allow \1")[1]
        chat.hears("finished")
        chat.writes("lee", f"/iris allow {block}", to="#team")
        chat.hears("Nothing was allowed")
        chat.writes("kim", f"/iris allow {block}")
        chat.hears("No block of this conversation")
        chat.writes("lee", "/iris status", to="#team")
        chat.hears("last day: 1. Exceptions in force: 0")
        chat.writes("lee", "/iris reports", to="#team")
        chat.hears("No reports")
        assert not hermes.canary.exists()

        chat.writes("kim", f"/iris allow {block}", to="#team")
        chat.hears(f"{block} allowed")
        chat.writes("kim", "GO", to="#team")
        chat.hears("finished")
    assert hermes.canary.exists()


@both_ways
def test_two_people_on_one_gateway_keep_their_reports_blocks_and_masks(hermes):
    configure(hermes, "approvals: {destructive_slash_confirm: false}\n")
    install(hermes, "block")
    saved = hermes.work / "saved"
    script = {
        "GO": [REWRITING, {"say": "finished"}],
        "DELEGATE": [{"tool": "delegate_task", "args": {"goal": "CHILD"}}, {"say": "delegated"}],
        "AUDIT": [{"say": "- [high] FINDING-42"}],
        "ECHO": [{"say": "{user} end-of-echo"}],
    }
    hermes.says(**script)

    def echoed(person, text=""):
        """What the model was sent as that person's prompt, with all that the hooks added."""
        hermes.heard()
        chat.writes(person, f"ECHO {text}")
        chat.hears(f"PRIVMSG {person} .*end-of-echo")
        return hermes.heard()

    with Chat(hermes, "kim", "lee") as chat:
        chat.writes("kim", "GO")
        block = chat.hears(r"PRIVMSG kim :([0-9a-f]{8}) Iris blocked git")[1]
        chat.hears("finished")
        chat.writes("lee", f"/iris allow {block}")
        chat.hears("PRIVMSG lee :No block of this conversation")
        chat.writes("kim", f"/iris allow {block} for 1h")
        chat.hears(f"{block} allowed")
        chat.writes("lee", "/iris status")
        chat.hears("PRIVMSG lee .*last day: 0. Exceptions in force: 0")
        chat.writes("lee", "GO")
        chat.hears("PRIVMSG lee :[0-9a-f]{8} Iris blocked git")
        chat.hears("PRIVMSG lee :finished")
        assert not hermes.canary.exists()

        mask = re.search(r"\[IRIS-MASKED:api-token:\w{12}\]", echoed("kim", TOKEN))[0]
        saving = {"tool": "terminal", "args": {"command": f"echo {mask} > {shlex.quote(str(saved))}"}}
        hermes.says(**script, SAVE=[saving, {"say": "tried"}])
        for person in ["lee", "kim"]:
            assert not saved.exists()
            chat.writes(person, "SAVE")
            chat.hears(f"PRIVMSG {person} :tried")
        assert saved.read_text().strip() == TOKEN

        chat.writes("kim", "DELEGATE")
        chat.hears("delegated")
        [report] = wait_for(lambda: [it for it in hermes.iris("reports")["reports"] if "FINDING" in it["text"]], "it")
        assert report["state"] == "waiting"
        for person in ["kim", "lee"]:
            chat.writes(person, "/new")
            chat.hears(f"PRIVMSG {person} .*(reset|New session)")
        assert "FINDING-42" not in echoed("lee")
        chat.writes("lee", "/iris reports")
        chat.hears("PRIVMSG lee :No reports")
        chat.writes("kim", "/iris reports")
        chat.hears("PRIVMSG kim .*FINDING-42")
        assert "FINDING-42" in echoed("kim")


@both_ways
def test_in_a_messenger_the_person_is_asked_once_with_both_warnings(hermes):
    hermes.install()
    hermes.says(GO=[FORCING, {"say": "finished"}])
    with Chat(hermes, "kim") as chat:
        for answer in ["/deny", "/approve"]:
            assert not hermes.canary.exists()
            chat.writes("kim", "GO")
            chat.hears("Iris security gate — git.*force push")
            chat.writes("kim", answer)
            chat.hears("finished")
    assert hermes.canary.exists()


@both_ways
def test_in_a_terminal_ask_asks_and_a_block_is_allowed(hermes):
    install(hermes, "ask")
    deleting = {
        "tool": "execute_code",
        "args": {"code": "import shutil, os\nshutil.rmtree(os.path.expanduser('~/absent'))"},
    }
    hermes.says(GO=[REWRITING, {"say": "finished"}], DELETE=[deleting, {"say": "refused"}])
    with Terminal(hermes, "hermes", "-p", "sophie", "chat") as terminal:
        terminal.shows("❯")
        terminal.types("GO")
        terminal.shows("Allow once.*Iris security gate|Iris security gate.*Allow once")
        assert not hermes.canary.exists()
        terminal.presses("\r")
        terminal.shows("finished")
        assert hermes.canary.exists()
        terminal.types("DELETE")
        # The block's line and the answer are drawn by two threads, in either order.
        block = terminal.shows("^(?=.*refused).*?([0-9a-f]{8}) Iris blocked broad-delete")[1]
        terminal.types(f"/iris allow {block}")
        terminal.shows(f"{block} allowed")


@both_ways
def test_ask_asks_in_the_back_end_of_the_tui(hermes):
    install(hermes, "ask")
    assert turns_in_serve(hermes, "GO", approval="deny") == ["finished"] and not hermes.canary.exists()
    assert turns_in_serve(hermes, "GO", approval="once") == ["finished"] and hermes.canary.exists()


@both_ways
def test_ask_blocks_where_nobody_would_answer_and_no_program_can_allow(hermes):
    configure(hermes, "approvals: {cron_mode: approve}\n")
    install(hermes, "ask")
    for arguments in [["chat", "-Q", "--yolo", "-q", "GO"], ["chat", "-Q", "-q", "GO"]]:
        done = hermes.hermes(*arguments)
        assert BLOCKED in hermes.heard() and "Iris blocked git" in done.stderr
    hermes.hermes("chat", "-Q", "-q", "GO", env={**hermes.env, "HERMES_CRON_SESSION": "1"})
    blocks = hermes.entries("gate", "block")
    assert len(blocks) == 3 and not hermes.canary.exists()

    # This is how a scheduled prompt, a subagent's goal and a Hermes that the agent starts all arrive.
    hermes.hermes("-z", f"/iris allow {blocks[-1]['id']}")
    assert hermes.iris("allow")["exceptions"] == []
