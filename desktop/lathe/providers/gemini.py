"""Google's Gemini API."""

from collections.abc import Iterator
from urllib.parse import quote

from lathe.core.messages import Answer, Call, Message, Opaque, Picture, Text, Thinking, new_id
from lathe.core.model import Named, Options, Request
from lathe.providers.adapter import (
    UNNAMED,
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

UNSIGNED = "skip_thought_signature_validator"
"""Google's stand-in for the signature of a call that another model made."""


class GeminiReader(StreamReader):
    """Parses a streamed reply from the Gemini API."""

    def read(self, piece: Json) -> Iterator[Written]:
        if usage := piece.get("usageMetadata"):
            self.prompt_tokens = usage.get("promptTokenCount")
            self.cached_tokens = usage.get("cachedContentTokenCount", 0)
            self.output_tokens = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
        if reason := piece.get("promptFeedback", {}).get("blockReason"):
            self.ended, self.blocked = True, reason
        for candidate in piece.get("candidates", ())[:1]:
            for part in candidate.get("content", {}).get("parts", ()):
                yield from self._read_part(part)
            if reason := candidate.get("finishReason"):
                self.ended = True
                if reason == "MALFORMED_FUNCTION_CALL":
                    yield Call(new_id(), UNNAMED, {}, "The call was malformed, and did not run. Write it again.")
                elif reason in ("MAX_TOKENS", "CONTINUATION"):
                    self.cut_off = True
                elif reason != "STOP":
                    self.blocked = reason

    def _read_part(self, part: Json) -> Iterator[Written]:
        """What Gemini wants back goes just before the part that it belongs to."""
        call = part.get("functionCall")
        if echo := given(signature=part.get("thoughtSignature"), id=call and call.get("id")):
            yield Opaque(self.owner, echo)
        if call:
            yield PartialCall(call.get("id", ""), call.get("name", ""), as_text(call.get("args", {}))).finished()
        elif "text" in part:
            yield Thinking(part["text"]) if part.get("thought") else Text(part["text"])


class Gemini(Adapter):
    """The adapter for Google's Gemini API."""

    reader = GeminiReader
    lacks = ("min_p", "repeat_penalty", "template_variables")

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    async def models(self, connection: ProviderConnection) -> dict[str, ModelInfo]:
        return {
            entry["name"].removeprefix("models/"): _facts(entry)
            for entry in (await connection.fetch("/models?pageSize=1000"))["models"]
            if "generateContent" in entry.get("supportedGenerationMethods", ())
        }

    async def facts(self, connection: ProviderConnection, model: str) -> ModelInfo:
        return _facts(await connection.fetch(_model_path(model)))

    def path(self, model: str) -> str:
        return f"{_model_path(model)}:streamGenerateContent?alt=sse"

    def body(self, model: str, request: Request, facts: ModelInfo) -> Json:
        options, schema, system = request.options, request.response_schema, system_text(request)
        declarations = [
            {"name": tool.name, "description": tool.description or tool.name, "parametersJsonSchema": tool.parameters}
            for tool in request.tools
        ]
        return given(
            systemInstruction=system and {"parts": [{"text": system}]},
            contents=_contents(request),
            tools=declarations and [{"functionDeclarations": declarations}],
            toolConfig=declarations and {"functionCallingConfig": _calling(request)},
            generationConfig=given(
                temperature=options.temperature,
                topP=options.top_p,
                topK=options.top_k,
                seed=options.seed,
                maxOutputTokens=options.max_tokens,
                presencePenalty=options.presence_penalty,
                frequencyPenalty=options.frequency_penalty,
                thinkingConfig=_thinking(options, facts),
                responseMimeType=schema and "application/json",
                responseJsonSchema=schema,
            ),
        )


def _thinking(options: Options, facts: ModelInfo) -> Json:
    if thinks(options) is False:
        return {"thinkingBudget": 0}
    level = None if options.thinking_budget else options.reasoning_effort  # it takes one or the other
    shown = thinks(options) or level or facts.thinking
    return given(
        includeThoughts=True if shown else None,
        thinkingBudget=options.thinking_budget,
        thinkingLevel=level and {"max": "HIGH"}.get(level, level.upper()),
    )


def _contents(request: Request) -> list[Json]:
    own_ids: dict[str, str] = {}
    return [
        {"role": "model" if message.role == "assistant" else "user", "parts": parts}
        for message in request.messages
        if message.role != "system" and (parts := list(_parts(message, own_ids)))
    ]


def _parts(message: Message, own_ids: dict[str, str]) -> Iterator[Json]:
    """``own_ids`` gathers the ids that Gemini gave its calls. A call without one is matched to its result by order."""
    echo: Json = {}
    for part in message.parts:
        match part:
            case Opaque():
                echo = part.data
            case Text() if part.text:
                yield given(text=part.text, thoughtSignature=echo.get("signature"))
                echo = {}
            case Call():
                if "id" in echo:
                    own_ids[part.id] = echo["id"]
                call = {**given(id=echo.get("id"), name=part.name), "args": part.arguments}
                stand_in = UNSIGNED if part is message.calls[0] else None  # only a reply's first call is signed
                yield given(functionCall=call, thoughtSignature=echo.get("signature", stand_in))
                echo = {}
            case Answer():
                response = {"output" if part.ok else "error": part.text}
                yield {"functionResponse": given(id=own_ids.get(part.id), name=part.name, response=response)}
            case Picture():
                yield _inline(part)
    # Beside the results, since only the newest models take a picture inside one.
    yield from (_inline(picture) for answer in message.answers for picture in answer.pictures)
    if "signature" in echo:  # a streamed answer's signature comes last, on an empty part
        yield {"text": "", "thoughtSignature": echo["signature"]}


def _inline(picture: Picture) -> Json:
    return {"inlineData": {"mimeType": picture.media_type, "data": picture.base64}}


def _calling(request: Request) -> Json:
    choice = request.tool_choice
    if isinstance(choice, Named):
        return {"mode": "ANY", "allowedFunctionNames": [choice.name]}
    return {"mode": "ANY" if choice == "required" else choice.upper()}


def _model_path(model: str) -> str:
    return f"/models/{quote(model.removeprefix('models/'), safe='')}"


def _facts(entry: Json) -> ModelInfo:
    return ModelInfo(entry.get("inputTokenLimit"), thinking="thoughts" if entry.get("thinking") else None)
