"""The endpoints."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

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
from lathe.server.encoding import json_response, server_event
from lathe.server.errors import ApiError
from lathe.server.guard import capped_body
from lathe.server.queue import QueuedModel, RequestQueue
from lathe.server.reply import CompletionWriter
from lathe.server.request import Completion
from lathe.server.running import ToolMode, run

_STREAM_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache")]


class Routes:
    def __init__(
        self, app: App, model: str | None, approver: Approver, tools: Sequence[str] | None, workspace: str
    ) -> None:
        self._app = app
        self._model = model
        self._tool_mode = ToolMode(approver, tools, workspace)
        self._queue = RequestQueue()
        self.closing = asyncio.Event()

    def application(self) -> Starlette:
        routes = [
            Route("/v1/models", self._list_models),
            Route("/v1/models/{name:path}", self._one_model),
            Route("/v1/chat/completions", self, methods=["POST"]),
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

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Chat completions. Plain ASGI, so that work stops when the client leaves, even before any output."""
        try:
            completion = Completion.read(await capped_body(Request(scope, receive)))
        except ClientDisconnect:
            return
        with self._queue.place():
            answering = asyncio.create_task(self._answer(completion, scope, receive, send))
            tasks = [answering, asyncio.ensure_future(receive()), asyncio.create_task(self.closing.wait())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
        if not answering.cancelled():
            answering.result()

    async def _answer(self, completion: Completion, scope: Scope, receive: Receive, send: Send) -> None:
        model = await self._find(completion.model)
        reply = CompletionWriter(completion, model.name)
        queued = QueuedModel(model, self._queue)
        async with aclosing(run(self._app, queued, completion, reply, self._tool_mode)) as deltas:
            if completion.stream:
                await _stream(reply, deltas, send)
                return
            async for _ in deltas:
                pass
        await json_response(reply.whole())(scope, receive, send)


async def _stream(reply: CompletionWriter, deltas: AsyncGenerator[dict[str, object], None], send: Send) -> None:
    async def write(text: str, *, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

    first: dict[str, object] = await anext(deltas, {})  # a failure before any output still gets its HTTP status
    await send({"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS})
    await write(server_event(reply.chunk({"role": "assistant", **first})))
    try:
        async for delta in deltas:
            await write(server_event(reply.chunk(delta)))
        last = reply.last_chunks()
    except LatheError as error:
        last = [ApiError.of(error).body()]
    await write("".join(map(server_event, last)) + "data: [DONE]\n\n", more=False)


def _described(name: str) -> dict[str, object]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "lathe"}


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = ApiError(error.status_code, f"{error.detail}: {request.method} {request.url.path}")
    return ApiError.of(error).response()
