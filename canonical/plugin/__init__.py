"""iris-setup's Hermes plugin. It holds no policy: every decision is the binary's, from iris/iris.toml."""

from __future__ import annotations

from typing import Any

from . import conversations, internals, notices, outbox, person, questions, redaction, requests, tools
from .binary import FIX, ask, failed_hooks
from .entries import shell_entries

NOT_RUNNING = (
    f"iris-setup: protection has drifted. A hook could not run. To mend it: {FIX}\n"
    "iris-setup: 훅을 실행하지 못해 일부 보호가 동작하지 않습니다. 위 명령을 실행하세요."
)

told_lapses = conversations.Recent()


def take_hold() -> None:
    """At each turn, since Hermes loads some modules late, and registers a hook late if it asks for consent."""
    shell_entries.stand_in(tools.before_tool)
    internals.look_for_needs()
    requests.mask_side_calls()
    redaction.mask_before_hermes()
    questions.ask_only_once()
    person.skip_the_queue()


def on_turn(session_id: Any = None, is_first_turn: bool = False, **turn: Any) -> Any:
    take_hold()
    conversations.note_turn(session_id, turn)
    conversation, platform = conversations.conversation_of(session_id), turn.get("platform")
    if internals.lost & {"side-calls", "last-request"}:
        requests.mask_history(turn.get("conversation_history") or [], conversation)
    has_listener = notices.has_listener(platform)
    if not (has_listener or is_first_turn):
        return None
    if has_listener and person.LACKS_SLASH.fullmatch(str(turn.get("user_message")).strip()):
        notices.tell(conversation, person.ADD_SLASH)
    fields = {"platform": platform, "address": outbox.address_of_turn(platform), "lost": sorted(internals.lost)}
    if is_first_turn and fields["address"]:
        fields["home_channel"] = outbox.home_channel()
    answer = ask("start", {"session_id": session_id, **fields}) or {}
    if has_listener and (answer.get("notice") or failed_hooks):
        failed_hooks.clear()
        lapse = answer.get("notice") or NOT_RUNNING
        if (session_id, lapse) not in told_lapses:
            told_lapses[session_id, lapse] = True
            notices.tell(conversation, lapse)
    return {"context": answer["context"]} if is_first_turn and answer.get("context") else None


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", tools.before_tool)
    ctx.register_hook("post_tool_call", tools.after_tool)
    ctx.register_hook("transform_tool_result", tools.on_tool_result)
    ctx.register_hook("pre_llm_call", on_turn)
    ctx.register_hook("transform_llm_output", notices.on_answer)
    ctx.register_hook("pre_gateway_dispatch", person.on_message)
    ctx.register_command("iris", person.on_command, "Allow, revoke or undo a call, or see what happened", "allow ID")
    ctx.register_hook("subagent_start", conversations.on_subagent)
    ctx.register_middleware("tool_execution", tools.on_execution)
    ctx.register_middleware("llm_request", requests.on_request)
    ctx.register_middleware("llm_execution", requests.on_sending)
    shell_entries.register()
    shell_entries.stand_in(tools.before_tool)
    outbox.watch()
