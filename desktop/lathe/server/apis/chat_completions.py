"""OpenAI's Chat Completions API: ``/v1/chat/completions``."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import pydantic
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from lathe.core.messages import Call, Text, Thinking
from lathe.core.model import Named
from lathe.server.conversation import ClientHistory, Content, attached, picture
from lathe.server.reply import Json, Output, ReplyWriter
from lathe.server.request import ApiRequest, ChatBody, Schema, ToolName, as_parts, definition, unsupported

Arguments = Annotated[
    pydantic.Json[dict[str, Any]],
    BeforeValidator(lambda it: it if it and isinstance(it, str) else json.dumps(it or {})),
]


class ImageUrl(BaseModel):
    url: str


class InlineFile(BaseModel):
    file_data: str | None = None
    filename: str | None = None


class ChatPart(BaseModel):
    """A part of a message's content, in Chat Completions or Responses."""

    type: Literal["text", "refusal", "image_url", "file", "input_text", "output_text", "input_image", "input_file"]
    text: str = Field("", validation_alias=AliasChoices("text", "refusal"))
    image_url: ImageUrl | str | None = None
    file: InlineFile = InlineFile()
    file_data: str | None = None
    filename: str | None = None

    def content(self) -> Sequence[Content]:
        if self.type in ("image_url", "input_image"):
            return picture(self.image_url.url if isinstance(self.image_url, ImageUrl) else self.image_url)
        if self.type in ("file", "input_file"):
            return attached(self.file_data or self.file.file_data, self.filename or self.file.filename or "the file")
        return [Text(self.text)]


Parts = Annotated[list[ChatPart], BeforeValidator(as_parts)]


class PastFunction(BaseModel):
    name: str
    arguments: Arguments = {}


class PastCall(BaseModel):
    id: str
    function: PastFunction


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Parts = []
    refusal: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[PastCall] | None = None
    tool_call_id: str | None = None


class Function(BaseModel):
    name: ToolName
    description: str | None = None
    parameters: Schema | None = None


class ChatTool(BaseModel):
    type: Literal["function"]
    function: Function


class NamedSchema(BaseModel):
    value: Schema | None = Field(None, alias="schema")


class ResponseFormat(NamedSchema):
    type: Literal["text", "json_object", "json_schema"] = "text"
    json_schema: NamedSchema | None = None

    def wanted(self, otherwise: Json | None) -> Json | None:
        if self.type == "text":
            return otherwise
        return (self.json_schema or self).value or otherwise or {"type": "object"}


class ChatCompletionBody(ChatBody):
    messages: list[ChatMessage] = Field(min_length=1)
    tools: list[ChatTool] | None = None
    tool_choice: Literal["auto", "required", "none"] | ChatTool | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    web_search_options: Any = None
    add_generation_prompt: bool | None = None

    def request(self) -> ApiRequest:
        if self.web_search_options is not None:
            raise unsupported("web_search_options")
        if self.add_generation_prompt == (self.messages[-1].role == "assistant"):
            raise unsupported("add_generation_prompt")
        history = ClientHistory()
        for message in self.messages:
            if message.role == "tool":
                history.result(message.tool_call_id, content_of(message.content))
                continue
            if message.reasoning_content and message.role == "assistant":
                history.reply(Thinking(message.reasoning_content))
            history.say(message.role, content_of(message.content) or [Text(message.refusal or "")])
            for call in message.tool_calls or ():
                history.reply(Call(call.id, call.function.name, call.function.arguments))
        functions, choice = [tool.function for tool in self.tools or ()], self.tool_choice
        return ApiRequest(
            self,
            history,
            tuple(definition(it.name, it.description, it.parameters) for it in functions),
            Named(choice.function.name) if isinstance(choice, ChatTool) else choice or "auto",
            (self.response_format or ResponseFormat()).wanted(self.json_schema),
            one_call=self.parallel_tool_calls is False,
        )


class ChatCompletionWriter(ReplyWriter):
    """Writes a ``chat.completion``, or its chunks."""

    last_line = "data: [DONE]\n\n"
    prefix, whole_object, chunk_object = "chatcmpl", "chat.completion", "chat.completion.chunk"

    def whole(self) -> Json:
        reply = self.reply
        message: Json = {"role": "assistant", "content": reply.written(Text)}
        if thinking := reply.written(Thinking):
            message["reasoning_content"] = thinking
        if reply.calls:
            message |= {"content": message["content"] or None, "tool_calls": list(map(_call, reply.calls))}
        return self.completion({"message": message}, reply.finish, self.whole_object) | self.usage() | reply.extras

    def opening(self) -> Iterator[Json]:
        yield self.chunk({"role": "assistant"})

    def delta(self, piece: Output) -> Iterator[Json]:
        if isinstance(piece, Call):
            yield self.chunk({"tool_calls": [{"index": len(self.reply.calls) - 1, **_call(piece)}]})
        else:
            yield self.chunk({"content" if isinstance(piece, Text) else "reasoning_content": piece.text})

    def closing(self) -> Iterator[Json]:
        yield self.chunk({}, self.reply.finish) | self.reply.extras
        if (options := self.reply.request.body.stream_options) and options.include_usage:
            yield self.chunk({}) | {"choices": []} | self.usage()

    def chunk(self, delta: Json, finish: str | None = None) -> Json:
        return self.completion({"delta": delta}, finish, self.chunk_object)

    def completion(self, choice: Json, finish: str | None, kind: str) -> Json:
        head = {"id": f"{self.prefix}-{self.reply.id}", "created": self.reply.created, "model": self.reply.model}
        return {**head, "object": kind, "choices": [{"index": 0, **choice, "finish_reason": finish}]}

    def usage(self) -> Json:
        prompt, cached, output = self.reply.usage
        totals = {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output}
        return {"usage": {**totals, "prompt_tokens_details": {"cached_tokens": cached}}}


def content_of(parts: list[ChatPart]) -> list[Content]:
    return [each for part in parts for each in part.content()]


def arguments_text(call: Call) -> str:
    return json.dumps(call.arguments, ensure_ascii=False)


def _call(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments_text(call)}}
