"""Ollama's own API. Its OpenAI one cannot set the context, and silently drops what does not fit."""

import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from lathe.core.messages import Call, Message, Picture, Text, Thinking, new_id
from lathe.core.model import Named, Request
from lathe.core.tools import Definition
from lathe.providers.adapter import (
    CUT_OFF,
    UNNAMED,
    Adapter,
    Json,
    ModelInfo,
    PartialCall,
    StreamReader,
    Written,
    as_text,
    given,
    thinks,
)
from lathe.providers.connection import ProviderConnection
from lathe.providers.openai_chat import function_tool, sampling

USUAL_CONTEXT = 16_384
"""Asked for when neither the settings nor the Modelfile give a size. Ollama's default can be too small for tools."""
_DURATIONS = {"load": "load_duration", "prefill": "prompt_eval_duration", "decode": "eval_duration"}


class OllamaReader(StreamReader):
    """Parses a streamed reply from Ollama's chat API."""

    def __init__(self, owner: str, request: Request) -> None:
        super().__init__(owner, request)
        self._callable = [tool.name for tool in _tools_in_format(request)]
        self._held = ""

    def read(self, piece: Json) -> Iterator[Written]:
        message = piece.get("message") or {}
        yield Thinking(message.get("thinking") or "")
        if self._callable:
            self._held += message.get("content") or ""
        else:
            yield Text(message.get("content") or "")
        for call in message.get("tool_calls") or ():
            function = call["function"]
            yield PartialCall(call.get("id", ""), function["name"], as_text(function.get("arguments"))).finished()
        if piece.get("done"):
            self.ended = True
            self.cut_off = piece.get("done_reason") == "length"
            self.prompt_tokens, self.output_tokens = piece.get("prompt_eval_count"), piece.get("eval_count")
            self.seconds_by_part = {part: piece[key] / 1e9 for part, key in _DURATIONS.items() if piece.get(key)}

    def rest(self) -> Iterator[Written]:
        """A reply that was held to ``format`` is a call or an answer."""
        try:
            value = json.loads(self._held)
        except ValueError:
            value = None
        match value:
            case {"name": name, "arguments": dict(arguments)} if name in self._callable:
                yield Call(new_id(), name, arguments)
            case None if self._held and self.cut_off and self.request.tool_choice != "auto":
                yield Call(new_id(), UNNAMED, {}, CUT_OFF)
            case _:
                yield Text(self._held)


class Ollama(Adapter):
    """The adapter for Ollama's native chat API."""

    reader = OllamaReader
    lacks = ("thinking_budget", "template_variables")

    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        entries = (await connection.fetch("/api/tags"))["models"] or ()
        return {entry["model"]: ModelInfo(relayed_to=_relay(entry)) for entry in entries}

    async def facts(self, connection: ProviderConnection, model: str) -> ModelInfo:
        shown = await connection.fetch("/api/show", {"model": model})
        sizes = [size for key, size in (shown.get("model_info") or {}).items() if key.endswith(".context_length")]
        if own := re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.M):
            sizes.append(int(own[1]))
        elif not _relay(shown):
            sizes.append(USUAL_CONTEXT)
        vision = "vision" in shown["capabilities"] if shown.get("capabilities") else None
        return ModelInfo(min(sizes, default=None), relayed_to=_relay(shown), vision=vision)

    def path(self, model: str) -> str:
        return "/api/chat"

    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        options = request.options
        return given(
            model=model,
            messages=[wire for message in request.messages for wire in _messages(message)],
            tools=[function_tool(tool) for tool in _offered(request)],
            format=_format(request),
            think=False if thinks(options) is False else options.reasoning_effort or options.thinking,
            options=given(num_ctx=facts.context_size, num_predict=options.max_tokens, **sampling(options)),
            stream=True,
        )


def _messages(message: Message) -> list[Json]:
    if message.role == "tool":
        return [
            given(role="tool", tool_call_id=it.id, tool_name=it.name, content=it.text, images=_images(it.pictures))
            for it in message.answers
        ]
    calls = [{"id": call.id, "function": {"name": call.name, "arguments": call.arguments}} for call in message.calls]
    extras = given(thinking=message.thinking or None, tool_calls=calls, images=_images(message.pictures))
    return [{"role": message.role, "content": message.text, **extras}]


def _images(pictures: Iterable[Picture]) -> list[str]:
    return [picture.base64 for picture in pictures]


def _offered(request: Request) -> list[Definition]:
    choice = request.tool_choice
    if isinstance(choice, Named):
        return [tool for tool in request.tools if tool.name == choice.name]
    return [] if choice == "none" else list(request.tools)


def _tools_in_format(request: Request) -> list[Definition]:
    """Ollama has no ``tool_choice``, and its ``format`` leaves no way to call. So calls become part of the format."""
    return _offered(request) if request.tool_choice != "auto" or request.response_schema else []


def _format(request: Request) -> Json | None:
    tools = _tools_in_format(request)
    if not tools:
        return request.response_schema
    choices = [
        {
            "type": "object",
            "properties": {"name": {"const": tool.name}, "arguments": tool.parameters},
            "required": ["name", "arguments"],
        }
        for tool in tools
    ]
    schemas = [tool.parameters for tool in tools]
    if request.response_schema and request.tool_choice == "auto":
        choices.append(request.response_schema)
        schemas.append(request.response_schema)
    definitions = {name: inner for schema in schemas for name, inner in schema.get("$defs", {}).items()}
    return {"anyOf": choices, "$defs": definitions}  # a $ref is read from the top


def _relay(entry: Json) -> str | None:
    return urlsplit(entry.get("remote_host") or "").hostname
