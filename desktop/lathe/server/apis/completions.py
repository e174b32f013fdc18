"""OpenAI's older Completions API: ``/v1/completions``. The model continues the prompt, with no chat template."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from lathe.core.messages import Text
from lathe.server.apis.chat_completions import ChatCompletionWriter
from lathe.server.conversation import ClientHistory
from lathe.server.reply import Json, Output
from lathe.server.request import ApiRequest, ChatBody, listed


class TextCompletionBody(ChatBody):
    prompt: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(listed)] = Field(
        min_length=1, max_length=1
    )
    mode: Literal["chat"] = "chat"
    echo: bool | None = None
    logprobs: None = None
    """Here even 0 asks for some."""

    def request(self) -> ApiRequest:
        history = ClientHistory()
        history.say("user", [Text(self.prompt[0])])
        return ApiRequest(self, history, response_schema=self.json_schema, raw=True)


class TextCompletionWriter(ChatCompletionWriter):
    """Writes a ``text_completion``, or its chunks."""

    prefix, whole_object, chunk_object = "cmpl", "text_completion", "text_completion"

    def whole(self) -> Json:
        whole = self.chunk({"content": self._echoed() + self.reply.written(Text)}, self.reply.finish)
        return whole | self.usage() | self.reply.extras

    def opening(self) -> Iterator[Json]:
        if text := self._echoed():
            yield self.chunk({"content": text})

    def delta(self, piece: Output) -> Iterator[Json]:
        if isinstance(piece, Text):
            yield from super().delta(piece)

    def chunk(self, delta: Json, finish: str | None = None) -> Json:
        return self.completion({"text": delta.get("content", ""), "logprobs": None}, finish, self.chunk_object)

    def _echoed(self) -> str:
        body = self.reply.request.body
        return body.prompt[0] if isinstance(body, TextCompletionBody) and body.echo else ""
