"""The endpoints."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from lathe.app import App
from lathe.core.approval import Approver
from lathe.core.errors import LatheError, ModelError
from lathe.core.model import LanguageModel
from lathe.server.apis.chat_completions import ChatCompletionBody, ChatCompletionWriter
from lathe.server.apis.completions import TextCompletionBody, TextCompletionWriter
from lathe.server.apis.embeddings import EmbeddingsBody, embed
from lathe.server.apis.messages import MessagesBody, MessagesWriter
from lathe.server.apis.responses import ResponsesBody, ResponsesWriter
from lathe.server.encoding import json_response
from lathe.server.errors import ApiError
from lathe.server.guard import capped_body
from lathe.server.queue import RequestQueue
from lathe.server.reply import Json, Reply, ReplyWriter
from lathe.server.request import ChatBody
from lathe.server.running import ToolMode, model_request, run
from lathe.server.streaming import EventStream
from lathe.system.threads import in_thread

Handler = Callable[[bytes, Send], Awaitable[Json | None]]
"""Gives the answer to a request's body, or else streams it."""


@dataclass(frozen=True, slots=True)
class PostEndpoint:
    """Plain ASGI, so that work stops when the client leaves, even before any output."""

    handler: Handler
    queue: RequestQueue
    closing: asyncio.Event

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            data = await capped_body(Request(scope, receive))
        except ClientDisconnect:
            return
        with self.queue.place():
            answering = asyncio.ensure_future(self.handler(data, send))
            tasks = [answering, asyncio.ensure_future(receive()), asyncio.create_task(self.closing.wait())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        if not answering.cancelled() and (body := answering.result()) is not None:
            await json_response(body)(scope, receive, send)


class Routes:
    """The API server's routing table and handlers."""

    def __init__(
        self, app: App, model: str | None, approver: Approver, tools: Sequence[str] | None, workspace: str
    ) -> None:
        self._app = app
        self._model = model
        self._tool_mode = ToolMode(approver, tools, workspace)
        self._queue = RequestQueue()
        self.closing = asyncio.Event()

    def application(self) -> Starlette:
        posts: dict[str, Handler] = {
            "chat/completions": partial(self._answer, ChatCompletionBody, ChatCompletionWriter),
            "completions": partial(self._answer, TextCompletionBody, TextCompletionWriter),
            "responses": partial(self._answer, ResponsesBody, ResponsesWriter),
            "messages": partial(self._answer, MessagesBody, MessagesWriter),
            "messages/count_tokens": self._count_tokens,
            "embeddings": lambda data, _: embed(self._app, EmbeddingsBody.read(data)),
        }
        routes = [
            Route("/v1/models", self._list_models),
            Route("/v1/models/{name:path}", self._one_model),
            *(
                Route(f"/v1/{path}", PostEndpoint(handler, self._queue, self.closing), methods=["POST"])
                for path, handler in posts.items()
            ),
        ]
        return Starlette(
            routes=routes, exception_handlers=dict.fromkeys((HTTPException, ApiError, LatheError), _failed)
        )

    async def _list_models(self, request: Request) -> Response:
        names = [entry.name for entry in await self._app.models.local()]
        if self._model:
            names.insert(0, (await self._find(None)).name)
        return json_response({"object": "list", "data": [_described(name) for name in dict.fromkeys(names)]})

    async def _one_model(self, request: Request) -> Response:
        return json_response(_described((await self._find(request.path_params["name"])).name))

    async def _find(self, name: str | None) -> LanguageModel:
        """A client may name the server's own model or one in the library, but no other file and no provider."""
        models = self._app.models
        try:
            if self._model or name in (None, "", "default"):
                own = await models.get(self._model)
                if name in (None, "", "default", self._model, own.name):
                    return own
            if name in [entry.name for entry in await models.local()]:
                return await models.get(name)
        except ModelError as error:
            raise ApiError(404, str(error), "model_not_found", "model") from None
        raise ApiError(
            404, f"There is no model {name!r}. See /v1/models, or use 'default'.", "model_not_found", "model"
        )

    async def _answer(self, body: type[ChatBody], writing: type[ReplyWriter], data: bytes, send: Send) -> Json | None:
        asked = await in_thread(lambda: body.parse(data))
        model = await self._find(asked.body.model)
        if asked.raw and self._app.models.providers.serves(model.name):
            raise ApiError(400, "A text completion needs a local model. Use /v1/chat/completions.", param="model")
        writer = writing(Reply(asked, model.name))
        async with aclosing(run(self._app, model, writer.reply, self._tool_mode)) as pieces:
            if asked.body.stream:
                await EventStream(writer, send).relay(pieces)
                return None
            async for _ in pieces:
                pass
        return writer.whole()

    async def _count_tokens(self, data: bytes, _: Send) -> Json:
        asked = await in_thread(lambda: MessagesBody.parse(data))
        model = await self._find(asked.body.model)
        return {"input_tokens": await model.count(model_request(self._app, model, asked))}


def _described(name: str) -> Json:
    """With the fields of both OpenAI's and Anthropic's lists."""
    openai = {"id": name, "object": "model", "created": 0, "owned_by": "lathe"}
    return {**openai, "type": "model", "display_name": name, "created_at": "1970-01-01T00:00:00Z"}


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = ApiError(error.status_code, f"{error.detail}: {request.method} {request.url.path}")
    return ApiError.of(error).response()
