"""Anthropic's Messages API: ``/v1/messages``, and ``/v1/messages/count_tokens``."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from lathe.core.messages import Call, Document, Text, Thinking
from lathe.core.model import Named, ToolChoice
from lathe.server.apis.chat_completions import NamedSchema, arguments_text
from lathe.server.conversation import ClientHistory, Content, attached, picture
from lathe.server.errors import ApiError
from lathe.server.reply import BlockWriter, Json, Output
from lathe.server.request import ApiRequest, ChatBody, Schema, ToolName, as_parts, definition, hosted_tool_notice


class ThreadsUnsupported(ApiError):
    """With the code that makes Anthropic's clients go on without a thread, sending the whole conversation."""

    def __init__(self) -> None:
        super().__init__(400, "Lathe keeps no thread. Send the whole conversation.", "unsupported_parameter", "thread")

    def body(self) -> Json:
        return {"error": super().body()["error"] | {"details": {"error_code": "thread_unsupported_request"}}}


class BlockSource(BaseModel):
    type: str = ""
    data: str | None = None


class ContentBlock(BaseModel):
    type: Literal["text", "image", "document", "thinking", "redacted_thinking", "tool_use", "tool_result"]
    text: str = ""
    thinking: str = ""
    source: BlockSource = BlockSource()
    title: str | None = None
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""
    content: Annotated[list["ContentBlock"], BeforeValidator(as_parts)] = []
    is_error: bool | None = None

    def shown(self) -> Sequence[Content]:
        if self.type == "image":
            return picture(self.source.data)
        if self.type == "document" and self.source.type == "text":
            return [Document(self.title or "document", self.source.data or "")]
        if self.type == "document":
            return attached(self.source.data, self.title or "document")
        return [Text(self.text)] if self.type == "text" else []


Blocks = Annotated[list[ContentBlock], BeforeValidator(as_parts)]


class BlockMessage(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: Blocks

    def add_to(self, history: ClientHistory) -> None:
        for block in self.content:
            if block.type == "tool_result":
                history.result(block.tool_use_id, _shown(block.content), failed=bool(block.is_error))
            elif block.type == "tool_use":
                history.reply(Call(block.id, block.name, block.input))
            elif block.type == "thinking":
                history.reply(Thinking(block.thinking))
            elif self.role == "assistant":
                history.say(self.role, block.shown())
        if any(block.type == "tool_result" for block in self.content):
            history.after_results(_shown(self.content))
        elif self.role != "assistant":
            history.say(self.role, _shown(self.content))


class MessagesTool(BaseModel):
    type: str | None = None
    name: ToolName
    description: str | None = None
    input_schema: Schema | None = None


class MessagesToolChoice(BaseModel):
    type: Literal["auto", "any", "none", "tool"] = "auto"
    name: str = ""
    disable_parallel_tool_use: bool = False

    def wanted(self) -> ToolChoice:
        if self.type == "tool":
            return Named(self.name)
        return "required" if self.type == "any" else self.type


class OutputConfig(BaseModel):
    effort: str | None = None
    format: NamedSchema | None = None


class MessagesBody(ChatBody):
    messages: list[BlockMessage] = Field(min_length=1)
    system: Blocks = Field([])
    tools: list[MessagesTool] | None = None
    tool_choice: MessagesToolChoice | None = None
    output_config: OutputConfig | None = None
    output_format: NamedSchema | None = None
    thread: Any = None

    @property
    def options(self) -> dict[str, Any]:
        effort = self.output_config and self.output_config.effort
        return super().options | ({"reasoning_effort": effort} if effort else {})

    def request(self) -> ApiRequest:
        if self.thread:
            raise ThreadsUnsupported
        history = ClientHistory()
        history.say("system", _shown(self.system))
        for message in self.messages:
            message.add_to(history)
        own = [tool for tool in self.tools or () if tool.type in (None, "custom")]
        choice = self.tool_choice or MessagesToolChoice()
        shape = (self.output_config and self.output_config.format) or self.output_format
        return ApiRequest(
            self,
            history,
            tuple(definition(tool.name, tool.description, tool.input_schema) for tool in own),
            choice.wanted(),
            shape.value if shape else self.json_schema,
            one_call=choice.disable_parallel_tool_use,
            notices=[hosted_tool_notice(tool.name) for tool in self.tools or () if tool not in own],
        )


class MessagesWriter(BlockWriter):
    """Writes a ``message``, or its events."""

    def whole(self) -> Json:
        content = list(map(_block, self.reply.parts))
        return self._message() | {"content": content, **self._ending(), "usage": self._usage(), **self.reply.extras}

    def opening(self) -> Iterator[Json]:
        yield {"type": "message_start", "message": self._message()}

    def start_block(self, piece: Output) -> Iterator[Json]:
        empty = Call(piece.id, piece.name, {}) if isinstance(piece, Call) else type(piece)("")
        yield {"type": "content_block_start", "index": self.index, "content_block": _block(empty)}

    def block_delta(self, piece: Output) -> Json:
        if isinstance(piece, Call):
            delta = {"type": "input_json_delta", "partial_json": arguments_text(piece)}
        else:
            delta = {"type": f"{piece.type}_delta", piece.type: piece.text}
        return {"type": "content_block_delta", "index": self.index, "delta": delta}

    def end_block(self, part: Output) -> Iterator[Json]:
        yield {"type": "content_block_stop", "index": self.index}

    def closing(self) -> Iterator[Json]:
        yield from self.closing_block()
        yield {"type": "message_delta", "delta": self._ending(), "usage": self._usage(), **self.reply.extras}
        yield {"type": "message_stop"}

    def failure(self, error: ApiError) -> Json:
        return {"type": "error", **error.body()}

    def _message(self) -> Json:
        head = {"id": f"msg_{self.reply.id}", "type": "message", "role": "assistant", "model": self.reply.model}
        unknown = {"stop_reason": None, "stop_sequence": None, "usage": {"input_tokens": 0, "output_tokens": 0}}
        return {**head, "content": [], **unknown}

    def _ending(self) -> Json:
        sequence = self.reply.stops.reached
        reasons = {
            "length": "max_tokens",
            "tool_calls": "tool_use",
            "stop": "stop_sequence" if sequence else "end_turn",
        }
        return {"stop_reason": reasons[self.reply.finish], "stop_sequence": sequence}

    def _usage(self) -> Json:
        prompt, cached, output = self.reply.usage
        return {"input_tokens": prompt - cached, "cache_read_input_tokens": cached, "output_tokens": output}


def _shown(blocks: list[ContentBlock]) -> list[Content]:
    return [each for block in blocks for each in block.shown()]


def _block(part: Output) -> Json:
    if isinstance(part, Call):
        return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}
    return {"type": part.type, part.type: part.text} | ({"signature": ""} if isinstance(part, Thinking) else {})
