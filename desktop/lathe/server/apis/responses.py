"""OpenAI's Responses API: ``/v1/responses``. Nothing is stored, so a client sends the whole conversation each time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from lathe.core.messages import Call, Text, Thinking
from lathe.core.model import Named
from lathe.core.tools import Definition
from lathe.server.apis.chat_completions import Arguments, Parts, ResponseFormat, arguments_text, content_of
from lathe.server.conversation import ClientHistory
from lathe.server.errors import ApiError
from lathe.server.reply import BlockWriter, Json, Output, Reply
from lathe.server.request import ApiRequest, ChatBody, Schema, ToolName, definition, hosted_tool_notice, unsupported

_FREE_TEXT = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}
"""The parameters that stand for a custom tool's one piece of text."""


class Thought(BaseModel):
    text: str


class InputItem(BaseModel):
    """A message, some thinking, a call or a result."""

    type: Literal[
        "message", "reasoning", "function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output"
    ] = "message"
    role: Literal["system", "developer", "user", "assistant"] = "user"
    content: Parts = []
    summary: list[Thought] = []
    call_id: str = ""
    namespace: str | None = None
    name: str | None = None
    arguments: Arguments = {}
    input: str = ""
    output: Parts = []

    def add_to(self, history: ClientHistory) -> None:
        if self.type == "message":
            history.say(self.role, content_of(self.content))
        elif self.type == "reasoning":
            history.reply(Thinking("\n\n".join(thought.text for thought in self.summary)))
        elif self.type.endswith("_output"):
            history.result(self.call_id, content_of(self.output))
        else:
            arguments = self.arguments if self.type == "function_call" else {"input": self.input}
            history.reply(Call(self.call_id, _flat_name(self.namespace, self.name or ""), arguments))


def _as_item(item: Any) -> Any:
    """Thinking comes as a summary, or in full as content, which is then the better of the two."""
    match item:
        case {"type": "reasoning"}:
            return {"type": "reasoning", "summary": item.get("content") or item.get("summary") or []}
    return item


class ResponsesTool(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    name: ToolName | None = None
    description: str | None = None
    parameters: Schema | None = None
    format: dict[str, Any] | None = None
    tools: list["ResponsesTool"] = []

    def as_function(self, name: str) -> Definition:
        if self.type == "function":
            return definition(name, self.description, self.parameters)
        grammar = (self.format or {}).get("definition")
        described = f"{self.description or ''}\nThe input follows this grammar:\n{grammar}" if grammar else None
        return definition(name, described or self.description, _FREE_TEXT)


@dataclass(frozen=True, slots=True)
class OfferedTool:
    """A tool, and the namespace that it came in."""

    tool: ResponsesTool
    namespace: str | None


class ChosenTool(BaseModel):
    type: Literal["function", "custom"]
    name: str


class TextSettings(BaseModel):
    format: ResponseFormat | None = None
    verbosity: Literal["medium"] | None = None


class ResponsesBody(ChatBody):
    input: Annotated[
        list[Annotated[InputItem, BeforeValidator(_as_item)]],
        BeforeValidator(lambda it: [{"content": it}] if isinstance(it, str) else it),
    ]
    instructions: str | None = None
    tools: list[ResponsesTool] | None = None
    tool_choice: Literal["auto", "required", "none"] | ChosenTool | None = None
    parallel_tool_calls: bool | None = None
    text: TextSettings | None = None
    include: list[str] | None = None
    prompt: Any = None

    @cached_property
    def offered(self) -> dict[str, OfferedTool]:
        """By the one name that the model knows each by."""
        groups = [(it.name, it.tools) if it.type == "namespace" else (None, [it]) for it in self.tools or ()]
        return {
            _flat_name(namespace, tool.name or tool.type): OfferedTool(tool, namespace)
            for namespace, tools in groups
            for tool in tools
        }

    def request(self) -> ApiRequest:
        if self.prompt or "message.output_text.logprobs" in (self.include or ()):
            raise unsupported("prompt" if self.prompt else "logprobs")
        history = ClientHistory()
        history.say("system", [Text(self.instructions or "")])
        for item in self.input:
            item.add_to(history)
        own = {name: it.tool for name, it in self.offered.items() if it.tool.type in ("function", "custom")}
        if not all(tool.name for tool in own.values()):
            raise ApiError(400, "Each function needs a name, beside its type.", param="tools")
        choice = self.tool_choice
        return ApiRequest(
            self,
            history,
            tuple(tool.as_function(name) for name, tool in own.items()),
            Named(choice.name) if isinstance(choice, ChosenTool) else choice or "auto",
            ((self.text and self.text.format) or ResponseFormat()).wanted(self.json_schema),
            one_call=self.parallel_tool_calls is False,
            notices=[hosted_tool_notice(it.tool.type) for name, it in self.offered.items() if name not in own],
        )


class ResponsesWriter(BlockWriter):
    """Writes a ``response``, or its events."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply)
        assert isinstance(reply.request.body, ResponsesBody)
        self._body = reply.request.body
        self._numbers = count()
        self._item_id = ""

    def whole(self) -> Json:
        reply = self.reply
        prompt, cached, output = reply.usage
        usage = {
            "input_tokens": prompt,
            "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0},
            "output_tokens": output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": prompt + output,
        }
        cut_off = reply.finish == "length"
        return self._response("incomplete" if cut_off else "completed") | {
            "output": [self._item(index, part) for index, part in enumerate(reply.parts)],
            "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
            "usage": usage,
            **reply.extras,
        }

    def opening(self) -> Iterator[Json]:
        for kind in ("created", "in_progress"):
            yield self._event(kind, response=self._response("in_progress"))

    def start_block(self, piece: Output) -> Iterator[Json]:
        item = self._item(self.index, piece)
        self._item_id = item["id"]
        empty: Json = {"content": [], "summary": [], "arguments": "", "input": "", "status": "in_progress"}
        yield self._block_event("output_item.added", item={key: empty.get(key, value) for key, value in item.items()})
        if isinstance(piece, Text):
            yield self._block_event("content_part.added", content_index=0, part=_output_text(""))
        elif isinstance(piece, Thinking):
            yield self._block_event("reasoning_summary_part.added", summary_index=0, part=_summary_text(""))

    def block_delta(self, piece: Output) -> Json:
        kind, _, text, where = self._streamed(piece)
        return self._block_event(f"{kind}.delta", delta=text, **where)

    def end_block(self, part: Output) -> Iterator[Json]:
        kind, field, text, where = self._streamed(part)
        yield self._block_event(f"{kind}.done", **{field: text}, **where)
        if isinstance(part, Text):
            yield self._block_event("content_part.done", content_index=0, part=_output_text(text))
        elif isinstance(part, Thinking):
            yield self._block_event("reasoning_summary_part.done", summary_index=0, part=_summary_text(text))
        yield self._block_event("output_item.done", item=self._item(self.index, part))

    def closing(self) -> Iterator[Json]:
        yield from self.closing_block()
        response = self.whole()
        yield self._event(response["status"], response=response)

    def failure(self, error: ApiError) -> Json:
        problem = {"code": error.code or ("server_error" if error.status >= 500 else "invalid_prompt")}
        return self._event("failed", response=self._response("failed") | {"error": {**problem, "message": str(error)}})

    def _response(self, status: str) -> Json:
        asked = self._body.model_dump(include={"tools", "tool_choice", "instructions"}, exclude_unset=True)
        return {
            "id": f"resp_{self.reply.id}",
            "object": "response",
            "created_at": self.reply.created,
            "model": self.reply.model,
            "status": status,
            "output": [],
            "error": None,
            "store": False,
            "parallel_tool_calls": not self.reply.request.one_call,
            "instructions": self._body.instructions,
            "tools": asked.get("tools") or [],
            "tool_choice": asked.get("tool_choice") or "auto",
        }

    def _item(self, index: int, part: Output) -> Json:
        suffix = f"{self.reply.id}{index}"
        if isinstance(part, Thinking):
            return {"type": "reasoning", "id": f"rs_{suffix}", "summary": [_summary_text(part.text)]}
        if isinstance(part, Text):
            message = {"type": "message", "id": f"msg_{suffix}", "role": "assistant", "status": "completed"}
            return {**message, "content": [_output_text(part.text)]}
        offered = self._body.offered.get(part.name)
        call: Json = {"call_id": part.id, "name": offered.tool.name if offered else part.name, "status": "completed"}
        if offered and offered.namespace:
            call["namespace"] = offered.namespace
        if offered and offered.tool.type == "custom":
            return {
                "type": "custom_tool_call",
                "id": f"ctc_{suffix}",
                **call,
                "input": str(part.arguments.get("input", "")),
            }
        return {"type": "function_call", "id": f"fc_{suffix}", **call, "arguments": arguments_text(part)}

    def _streamed(self, part: Output) -> tuple[str, str, str, Json]:
        """The name of a part's events, the field and the text that they carry, and their other fields."""
        if isinstance(part, Text):
            return "output_text", "text", part.text, {"content_index": 0, "logprobs": []}
        if isinstance(part, Thinking):
            return "reasoning_summary_text", "text", part.text, {"summary_index": 0}
        item = self._item(self.index, part)
        field = "input" if "input" in item else "arguments"
        return f"{item['type']}_{field}", field, item[field], {}

    def _block_event(self, kind: str, **fields: Any) -> Json:
        return self._event(kind, output_index=self.index, item_id=self._item_id, **fields)

    def _event(self, kind: str, **fields: Any) -> Json:
        return {"type": f"response.{kind}", "sequence_number": next(self._numbers), **fields}


def _flat_name(namespace: str | None, name: str) -> str:
    return f"{namespace.rstrip('_')}__{name}" if namespace else name


def _output_text(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": []}


def _summary_text(text: str) -> Json:
    return {"type": "summary_text", "text": text}
