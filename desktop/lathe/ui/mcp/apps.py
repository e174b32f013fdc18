"""MCP Apps: a tool's ``ui://`` view in the sandboxed HTML view, and the JSON-RPC that it speaks with its host."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

import lathe
from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import Approver, one_line
from lathe.core.errors import Denied, LatheError
from lathe.core.results import Result
from lathe.plugins.mcp.elicitation import is_web_address
from lathe.plugins.mcp.listings import AppCall
from lathe.ui import theme
from lathe.ui.mcp.elicitation import open_in_browser
from lathe.ui.views.html import TALLEST, HtmlView
from lathe.ui.widgets import Banner, Button, IconButton, column, spawn

if TYPE_CHECKING:
    from lathe.ui.views.sandbox import SandboxedPage

PROTOCOL = "2026-01-26"
MOST_PENDING = 32
LONGEST_REQUEST = 10_000_000
LONGEST_SHOWN = 2000
_REFUSED, _UNKNOWN_METHOD = -32000, -32601


def app_view(app: App, chat: Chat, result: Result, approver: Approver) -> AppView | None:
    """The view of a result, if its tool has one."""
    call = next(filter(None, map(AppCall.from_view, result.views)), None)
    return AppView(app, chat, call, approver) if call else None


class AppView(QWidget):
    """Fetches the page when first shown. A link or a message that the page offers waits for the user's click."""

    suggested = Signal(str)
    """Text from the page that the user has chosen to put in the message box."""

    def __init__(self, app: App, chat: Chat, call: AppCall, approver: Approver) -> None:
        from lathe.app.tools.mcp_apps import AppSession

        super().__init__()
        self._session = AppSession(app, chat, call, approver)
        self._loading: asyncio.Task[None] | None = None
        self._pending: set[asyncio.Task[None]] = set()
        self._offering = asyncio.Lock()
        self.html: HtmlView | None = None
        self._status = Banner("Loading the view…", "muted")
        self._retry = Button("Try again", self._load, kind="flat")
        self._status.buttons.addWidget(self._retry)
        self._column = column(self._status)
        self.setLayout(self._column)

    def showEvent(self, event: object) -> None:
        self._loading = self._loading or spawn(self._load(), self)

    async def _load(self) -> None:
        self._retry.hide()
        try:
            page = await self._session.page()
        except LatheError as error:
            self._status.show_message(f"The view cannot be shown. {error}", "warning")
            self._retry.show()
            return
        self._status.hide()
        self.html = HtmlView(page, host=self._receive)
        self._column.insertWidget(0, self.html)
        theme.notifier().changed.connect(self._restyle)

    def _restyle(self) -> None:
        if self.html and self.html.page:
            _notify(self.html.page, "host-context-changed", _appearance())

    def _receive(self, page: SandboxedPage, text: str) -> None:
        message: Any = None
        with suppress(ValueError, RecursionError):
            message = json.loads(text)
        match message:
            case {"method": "ui/notifications/initialized"}:
                _notify(page, "tool-input", {"arguments": self._session.call.arguments})
                _notify(page, "tool-result", self._session.call.result)
            case {"id": int() | str() as number, "method": str(method)}:
                if len(self._pending) >= MOST_PENDING or len(text) > LONGEST_REQUEST:
                    error = {"code": _REFUSED, "message": "Too many requests, or too long a one."}
                    page.post({"jsonrpc": "2.0", "id": number, "error": error})
                    return
                self._pending.add(task := spawn(self._answer(page, number, method, message.get("params")), page))
                task.add_done_callback(self._pending.discard)

    async def _answer(self, page: SandboxedPage, number: int | str, method: str, params: Any) -> None:
        try:
            result = await self._result(page, method, params)
            unknown = {"code": _UNKNOWN_METHOD, "message": "Lathe does not offer that, or its parameters are wrong."}
            outcome = {"error": unknown} if result is None else {"result": result}
        except LatheError as error:
            outcome = {"error": {"code": _REFUSED, "message": str(error)}}
        if isValid(page):
            page.post({"jsonrpc": "2.0", "id": number, **outcome})

    async def _result(self, page: SandboxedPage, method: str, params: Any) -> dict[str, Any] | None:
        match method, params:
            case "ui/initialize", _:
                return _welcome()
            case "ping", _:
                return {}
            case "ui/request-display-mode", _:
                return {"mode": "inline"}
            case "tools/call", {"name": str(name)} if isinstance(arguments := params.get("arguments", {}), dict):
                return await self._session.call_tool(name, arguments)
            case "resources/read", {"uri": str(uri)}:
                return await self._session.read_resource(uri)
            case "ui/open-link", {"url": str(url)}:
                if not is_web_address(url) or len(url) > LONGEST_SHOWN:
                    raise Denied("Only http and https addresses are opened.")
                await self._offer(page, f"The view offers to open {one_line(url)}", "Open")
                open_in_browser(url)
                return {}
            case "ui/message", {"content": list() | dict() as content}:
                blocks = content if isinstance(content, list) else [content]
                text = "\n".join(str(it["text"]) for it in blocks if isinstance(it, dict) and "text" in it)
                await self._offer(page, f"The view suggests a message: {one_line(text[:LONGEST_SHOWN])}", "Use")
                self.suggested.emit(text)
                return {}
        return None

    async def _offer(self, page: SandboxedPage, text: str, action: str) -> None:
        """Raises ``Denied`` unless the user takes it. One at a time, so that none changes under the pointer."""
        async with self._offering:
            taken: asyncio.Queue[bool] = asyncio.Queue()
            banner = Banner(text, "accent")
            banner.buttons.addWidget(Button(action, lambda: taken.put_nowait(True), kind="flat"))
            banner.buttons.addWidget(IconButton("close", "Dismiss", lambda: taken.put_nowait(False)))
            beside = self._column if self.isAncestorOf(page) else page.window().layout()  # it may be at full size
            (beside or self._column).addWidget(banner)
            try:
                if not await taken.get():
                    raise Denied("The user declined.")
            finally:
                if isValid(banner):
                    banner.hide()
                    banner.deleteLater()


def _notify(page: SandboxedPage, name: str, params: dict[str, Any]) -> None:
    page.post({"jsonrpc": "2.0", "method": f"ui/notifications/{name}", "params": params})


def _welcome() -> dict[str, Any]:
    return {
        "protocolVersion": PROTOCOL,
        "hostInfo": {"name": "Lathe", "version": lathe.__version__},
        "hostCapabilities": {"serverTools": {}, "serverResources": {}, "openLinks": {}, "message": {"text": {}}},
        "hostContext": {
            **_appearance(),
            "platform": "desktop",
            "locale": QLocale().bcp47Name(),
            "displayMode": "inline",
            "availableDisplayModes": ["inline"],
            "containerDimensions": {"maxHeight": TALLEST},
        },
    }


def _appearance() -> dict[str, Any]:
    colors = theme.colors()
    named = {
        "background-primary": colors.surface,
        "background-secondary": colors.panel,
        "background-tertiary": colors.tint,
        "text-primary": colors.text,
        "text-secondary": colors.muted,
        "border-primary": colors.outline,
        "border-secondary": colors.border,
    }
    variables = {f"--color-{name}": color.name() for name, color in named.items()}
    variables["--font-sans"] = f"{json.dumps(QApplication.font().family())}, sans-serif"
    return {"theme": "dark" if colors.dark else "light", "styles": {"variables": variables}}
