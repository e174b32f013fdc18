"""Starting and stopping the OpenAI-compatible server."""

import asyncio
import contextlib
import os
import secrets
import socket
from collections.abc import Iterator, Sequence

import uvicorn

from lathe.app import App
from lathe.core.approval import Approver, nobody
from lathe.core.errors import LatheError
from lathe.server.guard import Guard
from lathe.server.routes import Routes


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the window or the command line."""
        yield


class ApiServer:
    """Runs on the caller's event loop, until ``stop`` or until the app closes. Port 0 takes any that is free."""

    def __init__(
        self,
        app: App,
        *,
        port: int = 8080,
        model: str | None = None,
        approver: Approver = nobody,
        tools: Sequence[str] | None = None,
        workspace: str = "",
    ) -> None:
        self.port = port
        self.token = os.environ.get("LATHE_API_KEY", "").strip() or secrets.token_urlsafe(24)
        self._app = app
        self._routes = Routes(app, model, approver, tools, workspace)
        config = uvicorn.Config(
            Guard(self._routes.application(), self.token),
            http="h11",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            timeout_graceful_shutdown=2,
        )
        self._server = _Server(config)
        self._serving: asyncio.Task[None] | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    async def start(self) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", self.port))
        except OSError as error:
            reason = (error.strerror or "").partition(" (while")[0]
            raise LatheError(f"Cannot listen on port {self.port}: {reason}. Choose another port.") from None
        self.port = listener.getsockname()[1]
        self._serving = asyncio.create_task(self._server.serve([listener]))
        self._app.on_close.push_async_callback(self.stop)

    async def stop(self) -> None:
        if serving := self._serving:
            self._serving = None
            self._server.should_exit = True
            self._routes.closing.set()
            await serving
