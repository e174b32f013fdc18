"""Reading a chat completion request. Fields that Lathe has no use for are ignored."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, Json, ValidationError

from lathe.core.events import Event, Prompt, Step, ToolResult
from lathe.core.messages import Call, Text, Thinking
from lathe.core.model import Named, ToolChoice
from lathe.core.results import Result
from lathe.core.tools import Definition
from lathe.server.errors import ApiError


def _valid_schema(schema: dict[str, Any]) -> dict[str, Any]:
    try:
        validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema: {error.message}") from None
    return schema


Schema = Annotated[dict[str, Any], AfterValidator(_valid_schema)]


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class PastFunction(BaseModel):
    name: str
    arguments: Annotated[Json[dict[str, Any]], BeforeValidator(lambda text: text or "{}")]


class PastCall(BaseModel):
    id: str
    function: PastFunction


class WireMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[
        list[TextPart], BeforeValidator(lambda it: [{"type": "text", "text": it}] if isinstance(it, str) else it or [])
    ] = []
    reasoning_content: str | None = None
    tool_calls: list[PastCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content)


class Function(BaseModel):
    name: str = Field(pattern=r"^[\w.-]{1,128}$")
    description: str | None = None
    parameters: Schema | None = None


class WireTool(BaseModel):
    type: Literal["function"]
    function: Function


class JsonSchema(BaseModel):
    value: Schema = Field({"type": "object"}, alias="schema")


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None


class StreamOptions(BaseModel):
    include_usage: bool = False


class Completion(BaseModel):
    messages: list[WireMessage] = Field(min_length=1)
    model: str | None = None
    mode: Literal["chat", "tools"] = "chat"
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    tools: list[WireTool] | None = None
    tool_choice: Literal["auto", "required", "none"] | WireTool | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    stop: Annotated[list[str], BeforeValidator(lambda it: [it] if isinstance(it, str) else it or [])] = []
    n: Literal[1] | None = None
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None

    @classmethod
    def read(cls, body: bytes) -> "Completion":
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise ApiError(400, f"{where or 'The body'}: {problem['msg']}", param=where or None) from None

    @property
    def system(self) -> str:
        """Many templates refuse a late system message, so all of them go first."""
        return "\n\n".join(message.text for message in self.messages if message.role in ("system", "developer"))

    @property
    def options(self) -> dict[str, Any]:
        options = self.model_dump(include={"temperature", "top_p", "top_k", "min_p", "max_tokens"}, exclude_none=True)
        if self.max_completion_tokens is not None:
            options["max_tokens"] = self.max_completion_tokens
        if self.seed is not None:
            options["seed"] = self.seed % (2**32 - 1)
        return options

    @property
    def definitions(self) -> tuple[Definition, ...]:
        empty = {"type": "object", "properties": {}}
        functions = [tool.function for tool in self.tools or ()]
        return tuple(Definition(it.name, it.description or "", it.parameters or empty) for it in functions)

    @property
    def response_schema(self) -> dict[str, Any] | None:
        if self.response_format is None or self.response_format.type == "text":
            return None
        given = self.response_format.json_schema
        return given.value if given else {"type": "object"}

    def choice_among(self, names: list[str]) -> ToolChoice:
        if isinstance(self.tool_choice, WireTool):
            name = self.tool_choice.function.name
            if name not in names:
                raise ApiError(400, f"tool_choice names {name!r}, which is not among the tools.", param="tool_choice")
            return Named(name)
        if self.tool_choice == "required" and not names:
            raise ApiError(400, "tool_choice is 'required', but there are no tools.", param="tool_choice")
        return self.tool_choice or "auto"

    def events(self) -> list[Event]:
        """The messages as a chat's events, from which the loop's own code makes a well-formed history."""
        spoken = [message for message in self.messages if message.role not in ("system", "developer")]
        if not spoken or spoken[-1].role == "assistant":
            raise ApiError(400, "The last message must be from the user or a tool.", param="messages")
        events: list[Event] = []
        for event in _events(spoken):
            if isinstance(event, Prompt) and events and isinstance(events[-1], Prompt):
                events[-1] = Prompt(f"{events[-1].text}\n\n{event.text}")
            else:
                events.append(event)
        return events if isinstance(events[0], Prompt) else [Prompt(""), *events]


def _events(messages: list[WireMessage]) -> Iterator[Event]:
    used: set[str] = set()
    waiting: dict[str, str] = {}  # from the client's id, which may come round again, to a unique one
    for index, message in enumerate(messages):
        if message.role == "tool":
            if message.tool_call_id not in waiting:
                raise ApiError(400, f"No open call has the id {message.tool_call_id!r}.", param="messages")
            yield ToolResult(waiting.pop(message.tool_call_id), Result(message.text))
        elif waiting:
            break
        elif message.role == "user":
            yield Prompt(message.text)
        else:
            if message.reasoning_content:
                yield Thinking(message.reasoning_content)
            if message.text:
                yield Text(message.text)
            for call in message.tool_calls or ():
                waiting[call.id] = f"{call.id}_{index}" if call.id in used else call.id
                used.add(call.id)
                yield Call(waiting[call.id], call.function.name, call.function.arguments)
            yield Step(0, 0, 0, 0.0)
    if waiting:
        raise ApiError(400, f"No tool message answers the call {next(iter(waiting))!r}.", param="messages")
