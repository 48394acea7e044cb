"""An answer shows the person their own data in the place of its mask, and the model still gets the mask."""

import json
import re

from test_hermes_telling import PHONE

MASK = r"\[IRIS-MASKED:phone[a-z-]*:\w{12}\]"


def test_on_opencode(opencode):
    opencode.install()
    opencode.says()
    opencode.run(*opencode.command(f"Our number is {PHONE}"))
    mask = re.search(MASK, opencode.heard())[0]
    opencode.script.write_text(json.dumps([{"holds": "NOTICE", "steps": [{"say": f"Call {mask}"}]}]))
    assert f"Call {PHONE}" in opencode.again("NOTICE").stdout
    opencode.again("Thanks")
    heard = opencode.heard()
    assert f"Call {mask}" in heard and PHONE not in heard


def test_on_claude_code(claude):
    claude.install()
    session = ["--session-id", "11111111-2222-4333-8444-555555555555"]
    stopped = claude.run("claude", "-p", *session, f"Our number is {PHONE}", expect=None)
    mask = re.search(MASK, stopped.stdout + stopped.stderr)[0]
    claude.script.write_text(json.dumps([{"turns": [{"text": f"Call {mask}"}] * 2}]))
    assert f"Call {PHONE}" in claude.run("claude", "-p", "--resume", session[1], f"NOTICE {mask}").stdout
    claude.run("claude", "-p", "--resume", session[1], "Thanks")
    heard = claude.heard()
    assert f"Call {mask}" in heard and PHONE not in heard
