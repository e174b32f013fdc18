"""OpenAI's Chat Completions API, as the many compatible servers speak it."""

from collections.abc import Iterator
from dataclasses import asdict

from lathe.core.messages import Message, Opaque, Text, Thinking
from lathe.core.model import Named, Options, Request
from lathe.core.tools import Definition
from lathe.providers.adapter import Adapter, Json, ModelInfo, PartialCall, StreamReader, Written, as_text, given
from lathe.providers.connection import ProviderConnection
from lathe.providers.pictures import data_url
from lathe.providers.schemas import is_strict

_THINKING_FIELDS = ("reasoning_content", "reasoning", "reasoning_text", "thinking")


class ChatReader(StreamReader):
    """Parses a streamed reply from an OpenAI-compatible Chat Completions API."""

    def __init__(self, owner: str, request: Request) -> None:
        super().__init__(owner, request)
        self._all: list[PartialCall] = []
        self._by_index: dict[int | None, PartialCall] = {}
        self._echo: Json = {}

    def read(self, piece: Json) -> Iterator[Written]:
        self._note_totals(piece)
        for choice in (piece.get("choices") or ())[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            if field := next((name for name in _THINKING_FIELDS if delta.get(name)), None):
                self._echo["thinking_field"] = field
                yield Thinking(delta[field])
            for detail in delta.get("reasoning_details") or ():
                yield Thinking("" if field else detail.get("text") or detail.get("summary") or "")
                self._note_detail(detail)
            yield from _content(delta.get("content") or delta.get("refusal") or "")
            for call in delta.get("tool_calls") or ():
                yield from self._read_call(call)
            if reason := choice.get("finish_reason"):
                self.ended = True
                self.cut_off = reason == "length"
                self.blocked = reason if reason in ("content_filter", "error") else None

    def rest(self) -> Iterator[Written]:
        yield from super().rest()
        if self._echo:
            yield Opaque(self.owner, self._echo)

    def _read_call(self, call: Json) -> Iterator[Written]:
        function = call.get("function") or {}
        draft = self._by_index.get(call.get("index"))
        # Some servers give every call the same index, or none, and tell them apart by id alone.
        if draft is None or (function.get("name") and draft.name and (call.get("id") or draft.id) != draft.id):
            while self._drafts and (earlier := self._drafts[0].finished(cut_off=True)).problem is None:
                del self._drafts[0]
                yield earlier
            draft = self._by_index[call.get("index")] = PartialCall()
            self._drafts.append(draft)
            self._all.append(draft)
        draft.id = draft.id or call.get("id") or ""
        draft.name = draft.name or function.get("name") or ""
        draft.arguments += as_text(function.get("arguments") or "")
        if extra := call.get("extra_content"):  # Gemini's signature
            self._echo.setdefault("extra_content", {})[str(len(self._all) - 1)] = extra

    def _note_detail(self, detail: Json) -> None:
        """OpenRouter streams signed thinking in pieces, and wants it back whole."""
        details = self._echo.setdefault("reasoning_details", [])
        last = details[-1] if details else {}
        if "data" not in detail and (last.get("type"), last.get("index")) == (detail["type"], detail.get("index")):
            joined = {key: (last.get(key) or "") + detail[key] for key in ("text", "summary") if detail.get(key)}
            last.update({key: value for key, value in detail.items() if value} | joined)
        else:
            details.append(detail)

    def _note_totals(self, piece: Json) -> None:
        if usage := piece.get("usage"):
            self.prompt_tokens = usage.get("prompt_tokens")
            self.output_tokens = usage.get("completion_tokens")
            self.cached_tokens = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        match piece.get("timings"):  # llama-server's
            case {"prompt_ms": prefill, "predicted_ms": decode}:
                self.seconds_by_part = {"prefill": prefill / 1000, "decode": decode / 1000}


class ChatCompletions(Adapter):
    """The adapter for OpenAI-compatible Chat Completions APIs."""

    reader = ChatReader

    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        listing = await connection.fetch("/models")
        entries = listing if isinstance(listing, list) else listing["data"]
        return {entry["id"]: ModelInfo(_context_size(entry), vision=_vision(entry)) for entry in entries}

    def path(self, model: str) -> str:
        return "/chat/completions"

    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        options = request.options
        choice, schema = request.tool_choice, request.response_schema
        tools = request.tools
        if isinstance(choice, Named):  # llama-server, for one, ignores the form that names a tool
            tools = tuple(tool for tool in tools if tool.name == choice.name)
            choice = "required"
        return given(
            model=model,
            messages=[wire for message in request.messages for wire in _messages(message)],
            tools=[function_tool(tool) for tool in tools],
            tool_choice=choice if tools and choice != "auto" else None,
            response_format=schema and {"type": "json_schema", "json_schema": answer_format(schema)},
            stream=True,
            stream_options={"include_usage": True},
            max_tokens=options.max_tokens,
            reasoning_effort=options.reasoning_effort,
            thinking_budget_tokens=options.thinking_budget,
            chat_template_kwargs={**(options.template_variables or {}), **given(enable_thinking=options.thinking)},
            **sampling(options),
        )


def sampling(options: Options) -> Json:
    """The options that llama.cpp's family of servers know by Lathe's own names."""
    names = (
        "temperature",
        "top_p",
        "top_k",
        "min_p",
        "repeat_penalty",
        "presence_penalty",
        "frequency_penalty",
        "seed",
    )
    return {name: getattr(options, name) for name in names}


def function_tool(tool: Definition) -> Json:
    return {"type": "function", "function": asdict(tool)}


def answer_format(schema: Json) -> Json:
    return {"name": "answer", "schema": schema, "strict": is_strict(schema)}


def _messages(message: Message) -> list[Json]:
    if message.role == "tool":
        results = [{"role": "tool", "tool_call_id": answer.id, "content": answer.text} for answer in message.answers]
        pictures = [picture for answer in message.answers for picture in answer.pictures]
        if pictures:  # a tool's message holds only text
            results += _messages(Message("user", (*pictures, Text("These pictures are part of the tools' results."))))
        return results
    if message.pictures:
        images = [{"type": "image_url", "image_url": {"url": data_url(picture)}} for picture in message.pictures]
        words = [{"type": "text", "text": message.text}] if message.text else []
        return [{"role": message.role, "content": [*images, *words]}]
    echo = next((part.data for part in message.parts if isinstance(part, Opaque)), {})
    calls = [
        given(
            id=call.id,
            type="function",
            function={"name": call.name, "arguments": as_text(call.arguments)},
            extra_content=echo.get("extra_content", {}).get(str(position)),
        )
        for position, call in enumerate(message.calls)
    ]
    wire = given(role=message.role, content=message.text, tool_calls=calls)
    if "reasoning_details" in echo:
        wire["reasoning_details"] = echo["reasoning_details"]
    elif "thinking_field" in echo:
        wire[echo["thinking_field"]] = message.thinking
    return [wire]


def _content(content: str | list[Json]) -> Iterator[Text | Thinking]:
    """Mistral and some gateways send a list of parts where others send text."""
    if isinstance(content, str):
        yield Text(content)
        return
    for part in content:
        if part.get("type") in ("thinking", "reasoning"):
            inner = part.get("thinking") or part.get("summary") or part.get("text") or ""
            yield from (Thinking(each.text) for each in _content(inner))
        else:
            yield Text(part.get("text", ""))


def _vision(entry: Json) -> bool | None:
    match entry:
        case {"architecture": {"input_modalities": [*kinds]}}:  # OpenRouter
            return "image" in kinds
        case {"capabilities": {"vision": bool(vision)}}:  # Mistral
            return vision
    return None


def _context_size(entry: Json) -> int | None:
    """Under the names that llama-server, vLLM, OpenRouter, Groq and Mistral give it."""
    fields = entry | (entry.get("meta") or {})
    names = ("n_ctx", "max_model_len", "context_length", "context_window", "max_context_length")
    return next((fields[name] for name in names if isinstance(fields.get(name), int) and fields[name] > 0), None)
