"""Masking a request to the model. Only its new text goes to the binary, and none of its images."""

from __future__ import annotations

import copy
import hashlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .binary import UNCHECKED, ask
from .conversations import Recent, conversation_of, current_conversation
from .internals import internal, lost, wrap
from .notices import tell

# Where the providers' formats keep text, and what they call a tool's result and its id.
SYSTEM_KEYS, MESSAGE_KEYS = ("system", "instructions"), ("messages", "input")
TEXT_KEYS = ("content", "text", "output", "toolResult", "api_content")
RESULT_IDS = ("tool_call_id", "tool_use_id", "call_id", "toolUseId")
BATCH_CHARACTERS = 4_000_000

# Digests of the texts that needed no mask. Those that did are sent again, and their values stay out of here.
clean = Recent(20_000)


class Text(NamedTuple):
    holder: Any
    key: Any
    role: str
    tool: str

    def message(self) -> dict[str, str]:
        return {"role": self.role, "name": self.tool, "content": self.holder[self.key]}

    def digest(self, conversation: str) -> bytes:
        words = "\0".join([conversation, *self.message().values()])
        return hashlib.sha256(words.encode(errors="surrogatepass")).digest()


def note_tool_names(value: Any, names: dict[Any, str]) -> None:
    if isinstance(value, dict):
        name = value.get("name") or (value.get("function") or {}).get("name")
        names[value.get("call_id") or value.get("id")] = str(name or "")
        value = [value.get("content"), value.get("tool_calls")]
    for item in value if isinstance(value, list) else []:
        note_tool_names(item, names)


def texts(holder: Any, key: Any, role: str, tool: str, names: dict[Any, str]) -> Iterator[Text]:
    value = holder[key]
    if isinstance(value, str):
        yield Text(holder, key, role, tool)
    elif isinstance(value, list):
        for index in range(len(value)):
            yield from texts(value, index, role, tool, names)
    elif isinstance(value, dict):
        # What the model wrote holds only masks, and some of it is signed.
        if value.get("role") == "assistant" or value.get("type") in ("reasoning", "function_call"):
            note_tool_names(value, names)
            return
        role = value.get("role", role)
        if result_id := next((value[name] for name in RESULT_IDS if name in value), None):
            role, tool = "tool", names.get(result_id, "")
        for name in TEXT_KEYS:
            if name in value:
                yield from texts(value, name, role, tool, names)


def batches(found: list[Text]) -> Iterator[list[Text]]:
    batch: list[Text] = []
    size = 0
    for text in found:
        if batch and size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text.holder[text.key])
    if batch:
        yield batch


def masked(
    request: dict[str, Any], conversation: str, session: Any = None, is_side_call: bool = False
) -> dict[str, Any]:
    parts = {key: copy.deepcopy(request[key]) for key in SYSTEM_KEYS + MESSAGE_KEYS if key in request}
    names: dict[Any, str] = {}
    found = [text for key in parts for text in texts(parts, key, "system" if key in SYSTEM_KEYS else "user", "", names)]
    if is_side_call:
        # Its prompt is Hermes's own, so nobody is told that their message was masked.
        found = [text._replace(role="system") if text.role == "user" else text for text in found]
    for batch in batches([text for text in found if text.digest(conversation) not in clean]):
        messages = [text.message() for text in batch]
        answer = ask("request", {"session_id": session, "conversation": conversation, "messages": messages})
        if answer is None or "withheld" in answer:
            for text in batch:
                text.holder[text.key] = (answer or {}).get("withheld", UNCHECKED)
            continue
        for text, message in zip(batch, answer.get("replacement", messages), strict=True):
            if message["content"] == text.holder[text.key]:
                clean[text.digest(conversation)] = True
            text.holder[text.key] = message["content"]
        if "notice" in answer:
            tell(conversation, answer["notice"])
    return {**request, **parts}


def masking_result(build_request: Callable[..., Any]) -> Callable[..., Any]:
    def masked_request(*args: Any, **options: Any) -> Any:
        return masked(build_request(*args, **options), current_conversation(), is_side_call=True)

    return masked_request


def masking_summary(summarise: Callable[..., Any]) -> Callable[..., Any]:
    """That request is built by hand. Its last step before sending is a method of the agent's."""

    def masked_summary(agent: Any, messages: list[Any], *args: Any, **options: Any) -> Any:
        conversation = conversation_of(agent.session_id)
        last_step = getattr(agent, "_drop_thinking_only_and_merge_users", None)
        if last_step is None:
            return summarise(agent, masked({"messages": messages}, conversation)["messages"], *args, **options)

        def masked_step(*given: Any, **named: Any) -> Any:
            return masked({"messages": last_step(*given, **named)}, conversation)["messages"]

        agent._drop_thinking_only_and_merge_users = masked_step
        try:
            return summarise(agent, messages, *args, **options)
        finally:
            del agent._drop_thinking_only_and_merge_users

    return masked_summary


def mask_side_calls() -> None:
    """Titles, summaries, smart approval, goals, vision and MCP sampling are asked for outside the middleware."""
    wrap("agent.auxiliary_client", "_build_call_kwargs", masking_result)
    wrap("agent.chat_completion_helpers", "handle_max_iterations", masking_summary)
    if "side-calls" in lost:
        stop_side_calls()


def stop_side_calls() -> None:
    """What cannot be masked is not sent. Hermes does without a title or a summary when its call fails."""

    def refuse(*_: Any, **__: Any) -> Any:
        raise RuntimeError(UNCHECKED)

    for name in ["call_llm", "async_call_llm"]:
        original = internal("agent.auxiliary_client", name)
        if original is None or original.__module__ == __name__:
            continue
        # Many modules have imported it by its name.
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get(name) is original:
                setattr(module, name, refuse)


def mask_history(history: list[Any], conversation: str) -> None:
    """For a Hermes with requests that we cannot reach: it gets to keep only the masks."""
    for message, safe in zip(history, masked({"messages": history}, conversation)["messages"], strict=True):
        message.update(safe)


def on_request(request: dict[str, Any], session_id: Any = None, **_: Any) -> Any:
    """Before other plugins trace the request."""
    changed = masked(request, conversation_of(session_id), session_id)
    return None if changed == request else {"request": changed}


def on_sending(request: dict[str, Any], next_call: Callable[[Any], Any], session_id: Any = None, **_: Any) -> Any:
    """Again at the last moment: of several answers to `on_request`, Hermes takes only one."""
    return next_call(masked(request, conversation_of(session_id), session_id))
