"""Anthropic's Messages API."""

from collections.abc import Iterator
from urllib.parse import quote

from lathe.core.messages import Answer, Call, Message, Opaque, Picture, Text, Thinking
from lathe.core.model import Named, Request
from lathe.providers.adapter import (
    Adapter,
    Json,
    ModelInfo,
    PartialCall,
    StreamReader,
    Written,
    given,
    system_text,
    thinks,
)
from lathe.providers.connection import ProviderConnection
from lathe.providers.schemas import closed

USUAL_OUTPUT = 8192
LONGEST_OUTPUT = 32_000
"""``max_tokens`` is required: the first if the model's own limit is unknown, and at most the second unless set."""
LEAST_THINKING = 1024


class MessagesReader(StreamReader):
    """Parses a streamed reply from Anthropic's Messages API."""

    def __init__(self, owner: str, request: Request) -> None:
        super().__init__(owner, request)
        self._block: Json = {}
        self._usage: Json = {}

    def read(self, piece: Json) -> Iterator[Written]:
        match piece["type"]:
            case "message_start":
                self._note_usage(piece["message"].get("usage") or {})
            case "content_block_start":
                yield from self.rest()  # a call that another block follows was not cut off
                self._block = piece["content_block"]
                self._drafts = [PartialCall(self._block["id"], self._block["name"])] if self._is("tool_use") else []
                yield Text(self._block.get("text", ""))
            case "content_block_delta":
                yield from self._read_delta(piece["delta"])
            case "content_block_stop" if self._is("redacted_thinking") or self._block.get("signature"):
                yield Opaque(self.owner, self._block)
            case "message_delta":
                reason = piece["delta"].get("stop_reason")
                self.ended = reason is not None
                self.cut_off = reason in ("max_tokens", "model_context_window_exceeded")
                self.blocked = reason if reason in ("refusal", "schema_enforcement_failed") else None
                self._note_usage(piece.get("usage") or {})

    def _is(self, kind: str) -> bool:
        return self._block.get("type") == kind

    def _read_delta(self, delta: Json) -> Iterator[Written]:
        match delta["type"]:
            case "text_delta":
                yield Text(delta["text"])
            case "thinking_delta":
                self._block["thinking"] += delta["thinking"]
                yield Thinking(delta["thinking"])
            case "signature_delta":
                self._block["signature"] = delta["signature"]
            case "input_json_delta" if self._is("tool_use"):
                self._drafts[0].arguments += delta["partial_json"]

    def _note_usage(self, usage: Json) -> None:
        self._usage |= given(**usage)
        self.cached_tokens = self._usage.get("cache_read_input_tokens", 0)
        uncached = self._usage.get("input_tokens", 0) + self._usage.get("cache_creation_input_tokens", 0)
        self.prompt_tokens = self.cached_tokens + uncached
        self.output_tokens = self._usage.get("output_tokens")


class Messages(Adapter):
    """The adapter for Anthropic's Messages API."""

    reader = MessagesReader
    lacks = ("min_p", "repeat_penalty", "presence_penalty", "frequency_penalty", "seed", "template_variables")

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}

    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        return {entry["id"]: _facts(entry) for entry in (await connection.fetch("/models?limit=1000"))["data"]}

    async def facts(self, connection: ProviderConnection, model: str) -> ModelInfo:
        """Asked by name, since the list leaves out aliases."""
        return _facts(await connection.fetch(f"/models/{quote(model, safe='')}"))

    def path(self, model: str) -> str:
        return "/messages"

    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        options, schema, effort = request.options, request.response_schema, request.options.reasoning_effort
        max_tokens = options.max_tokens or min(facts.max_output or USUAL_OUTPUT, LONGEST_OUTPUT)
        return given(
            model=model,
            max_tokens=max_tokens,
            system=system_text(request),
            messages=[
                {"role": "assistant" if message.role == "assistant" else "user", "content": blocks}
                for message in request.messages
                if message.role != "system" and (blocks := list(_blocks(message)))
            ],
            tools=[
                given(name=tool.name, description=tool.description or None, input_schema=tool.parameters)
                for tool in request.tools
            ],
            tool_choice=_tool_choice(request) if request.tools else None,
            output_config=given(
                format=schema and {"type": "json_schema", "schema": closed(schema)},
                effort={"none": None, "minimal": "low"}.get(effort or "none", effort),
            ),
            thinking=_thinking(request, facts, max_tokens),
            temperature=options.temperature,
            top_p=options.top_p,
            top_k=options.top_k,
            cache_control={"type": "ephemeral"},
            stream=True,
        )


def _blocks(message: Message) -> Iterator[Json]:
    for part in message.parts:
        match part:
            case Text() if part.text.strip():
                yield {"type": "text", "text": part.text}
            case Call():
                yield {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
            case Answer():
                blocks = list(_blocks(Message("user", (Text(part.text), *part.pictures))))
                content = blocks if part.pictures else part.text or None
                yield given(type="tool_result", tool_use_id=part.id, content=content, is_error=not part.ok)
            case Picture():
                source = {"type": "base64", "media_type": part.media_type, "data": part.base64}
                yield {"type": "image", "source": source}
            case Opaque():
                yield part.data


def _tool_choice(request: Request) -> Json:
    choice = request.tool_choice
    if isinstance(choice, Named):
        return {"type": "tool", "name": choice.name}
    return {"type": "any" if choice == "required" else choice}


def _thinking(request: Request, facts: ModelInfo, max_tokens: int) -> Json | None:
    wanted, budget = thinks(request.options), request.options.thinking_budget
    if not wanted:
        return None if wanted is None else {"type": "disabled"}
    if facts.thinking == "adaptive" and not budget:
        return {"type": "adaptive", "display": "summarized"}
    if request.tool_choice in ("auto", "none"):  # thinking on a budget cannot be made to call a tool
        return {"type": "enabled", "budget_tokens": max(LEAST_THINKING, budget or max_tokens // 2)}
    return None


def _facts(entry: Json) -> ModelInfo:
    capabilities = entry.get("capabilities") or {}
    match capabilities:
        case {"thinking": {"types": {"adaptive": {"supported": True}}}}:
            thinking: str | None = "adaptive"
        case _:
            thinking = None
    vision = capabilities.get("image_input", {}).get("supported")
    return ModelInfo(entry.get("max_input_tokens") or None, entry.get("max_tokens") or None, thinking, vision=vision)
