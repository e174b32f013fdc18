"""Rules, approvals and undo."""

from collections.abc import Callable
from pathlib import Path

from lathe.agent.gate import Gate
from lathe.app import App
from lathe.app.chat import Chat
from lathe.core.approval import Approver
from lathe.core.events import Event
from lathe.system.atomic import write_atomically


class _Files:
    def write(self, path: Path, data: bytes) -> None:
        write_atomically(path, data)

    def make_dir(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)


class Control:
    def __init__(self, app: App) -> None:
        self._app = app

    def gate(self, chat: Chat, turn_id: str, approver: Approver, record: Callable[[Event], None]) -> Gate:
        return Gate(
            self._app.settings.load,
            chat.workspace,
            approver,
            lambda tool, scope: self._app.contexts.make(chat, scope, _Files()),
            record,
        )
