"""Starting and stopping the local API server."""

import asyncio
import contextlib
import secrets
import socket
from collections.abc import Iterator, Sequence

import uvicorn

from lathe.app import App
from lathe.core.approval import Approver, nobody
from lathe.core.errors import LatheError
from lathe.server.guard import Guard
from lathe.server.routes import Routes
from lathe.system.key_names import SERVER
from lathe.system.loopback import is_loopback
from lathe.system.threads import in_thread

SHORTEST_SHARED_TOKEN = 16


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
        address: str | None = None,
    ) -> None:
        self.port = port
        self.token = secrets.token_urlsafe(24)
        """``start`` replaces it with the one in ``LATHE_API_KEY`` or the keychain, if there is one."""
        settings = app.settings.load().server
        self._settings = settings.model_copy(update={"address": (address or settings.address).strip("[] ")})
        self._app = app
        self._routes = Routes(app, model, approver, tools, workspace)
        self._serving: asyncio.Task[None] | None = None

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self._settings.address, self._settings.address)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/v1"

    @property
    def warning(self) -> str:
        """What to tell the user, if other machines can reach it."""
        address = self._settings.address
        if is_loopback(address) and address not in ("0.0.0.0", "::"):
            return ""
        return f"It listens on {address}, so other machines can use it with the token. Nothing is encrypted."

    async def start(self) -> None:
        kept = await in_thread(lambda: self._app.keychain.read(SERVER))
        self.token = kept or self.token
        if self.warning and len(self.token) < SHORTEST_SHARED_TOKEN:
            raise LatheError(f"To serve other machines, the token needs at least {SHORTEST_SHARED_TOKEN} characters.")
        address = self._settings.address
        try:
            listener = socket.create_server(
                (address, self.port), family=socket.AF_INET6 if ":" in address else socket.AF_INET
            )
        except OSError as error:
            reason = (error.strerror or "").partition(" (while")[0]
            raise LatheError(f"Cannot listen on port {self.port} of {address}: {reason}. Choose another.") from None
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(self._routes.application(), self.token, self._settings),
            http="h11",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            timeout_graceful_shutdown=2,
        )
        self._server = _Server(config)
        self._serving = asyncio.create_task(self._server.serve([listener]))
        self._app.on_close.push_async_callback(self.stop)

    async def keep_token(self) -> None:
        """Save the token in the keychain, so that clients go on working after a restart."""
        await in_thread(lambda: self._app.keychain.set(SERVER, self.token, or_memory=False))

    async def stop(self) -> None:
        if serving := self._serving:
            self._serving = None
            self._server.should_exit = True
            self._routes.closing.set()
            await serving
