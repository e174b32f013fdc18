"""OpenAI's Responses API, used so that OpenAI stores nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from lathe.core.messages import Answer, Call, Message, Opaque, Picture, Text, Thinking
from lathe.core.model import Named, Request
from lathe.providers.adapter import (
    Adapter,
    Json,
    ModelInfo,
    PartialCall,
    StreamReader,
    Written,
    as_text,
    given,
    system_text,
    thinks,
)
from lathe.providers.connection import ProviderConnection
from lathe.providers.openai_chat import answer_format
from lathe.providers.pictures import data_url

_NOT_FOR_CHAT = re.compile(
    r"embedding|moderation|whisper|tts|transcribe|audio|realtime|image|dall-e|sora|davinci|babbage|turbo-instruct"
)
"""The list of models does not say what each is for."""


class ResponsesReader(StreamReader):
    """Parses a streamed reply from OpenAI's Responses API."""

    def read(self, piece: Json) -> Iterator[Written]:
        match piece["type"]:
            case "response.output_text.delta" | "response.refusal.delta":
                yield Text(piece["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                yield Thinking(piece["delta"])
            case "response.reasoning_summary_part.added" if piece["summary_index"]:
                yield Thinking("\n\n")
            case "response.output_item.added" if piece["item"]["type"] == "function_call":
                self._drafts.append(PartialCall(piece["item"]["call_id"], piece["item"]["name"]))
            case "response.output_item.done":
                yield from self._read_item(piece["item"])
            case "response.completed" | "response.incomplete":
                self._end(piece["response"])

    def _read_item(self, item: Json) -> Iterator[Written]:
        match item:
            case {"type": "function_call"}:
                self._drafts = [draft for draft in self._drafts if draft.id != item["call_id"]]
                draft = PartialCall(item["call_id"], item["name"], item["arguments"])
                yield draft.finished(cut_off=item.get("status") == "incomplete")
            case {"type": "reasoning", "encrypted_content": str()}:
                yield Opaque(self.owner, {key: item[key] for key in ("type", "id", "summary", "encrypted_content")})
            case {"type": "message", "phase": str(phase)}:
                yield Opaque(self.owner, {"phase": phase})

    def _end(self, response: Json) -> None:
        reason = (response.get("incomplete_details") or {}).get("reason")
        self.ended = True
        self.cut_off = reason == "max_output_tokens"
        self.blocked = None if self.cut_off else reason
        if usage := response.get("usage"):
            self.prompt_tokens, self.output_tokens = usage["input_tokens"], usage["output_tokens"]
            self.cached_tokens = (usage.get("input_tokens_details") or {}).get("cached_tokens") or 0

    def rest(self) -> Iterator[Written]:
        """A call that was begun and never closed has no arguments that can be trusted."""
        return (draft.finished(cut_off=True) for draft in self._drafts)


class Responses(Adapter):
    """The adapter for OpenAI's Responses API."""

    reader = ResponsesReader
    lacks = (
        *("top_k", "min_p", "repeat_penalty", "presence_penalty", "frequency_penalty"),
        *("seed", "thinking_budget", "template_variables"),
    )

    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        entries = sorted((await connection.fetch("/models"))["data"], key=lambda entry: -entry.get("created", 0))
        return {entry["id"]: ModelInfo() for entry in entries if not _NOT_FOR_CHAT.search(entry["id"])}

    async def facts(self, connection: ProviderConnection, model: str) -> ModelInfo:
        return ModelInfo()  # OpenAI publishes none through its API

    def path(self, model: str) -> str:
        return "/responses"

    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        options, choice, schema = request.options, request.tool_choice, request.response_schema
        wire_choice = {"type": "function", "name": choice.name} if isinstance(choice, Named) else choice
        usual = "medium" if options.thinking else None
        effort = "none" if thinks(options) is False else options.reasoning_effort or usual
        return given(
            model=model,
            instructions=system_text(request),
            input=[item for message in request.messages if message.role != "system" for item in _items(message)],
            tools=[{"type": "function", **asdict(tool), "strict": False} for tool in request.tools],
            tool_choice=wire_choice if request.tools else None,
            text=schema and {"format": {"type": "json_schema", **answer_format(schema)}},
            reasoning=given(effort=effort, summary=None if effort in (None, "none") else "auto"),
            temperature=options.temperature,
            top_p=options.top_p,
            max_output_tokens=options.max_tokens,
            store=False,
            stream=True,
        )


def _content(text: str, pictures: Iterable[Picture]) -> list[Json]:
    images = [{"type": "input_image", "image_url": data_url(picture), "detail": "auto"} for picture in pictures]
    return [*images, {"type": "input_text", "text": text}] if text else images


def _items(message: Message) -> list[Json]:
    if message.pictures:
        return [{"type": "message", "role": message.role, "content": _content(message.text, message.pictures)}]
    items: list[Json] = []
    for part in message.parts:
        match part:
            case Text():
                items.append({"type": "message", "role": message.role, "content": part.text})
            case Call():
                arguments = as_text(part.arguments)
                items.append({"type": "function_call", "call_id": part.id, "name": part.name, "arguments": arguments})
            case Answer():
                output = _content(part.text, part.pictures) if part.pictures else part.text
                items.append({"type": "function_call_output", "call_id": part.id, "output": output})
            case Opaque(data={"type": "reasoning"}):
                items.append(part.data)
            case Opaque(data={"phase": phase}) if items and items[-1]["type"] == "message":
                items[-1]["phase"] = phase
    return items
