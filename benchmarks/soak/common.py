"""What the parts of the soak share."""

import asyncio
import gc
from collections.abc import Awaitable, Callable
from typing import Any

import psutil

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.approval import Decision, Question
from lathe.core.events import Done


async def approve(question: Question) -> Decision:
    return Decision("once")


def usage() -> dict[str, int]:
    gc.collect()
    process = psutil.Process()
    return {
        "memory_mb": process.memory_info().rss // 10**6,
        "threads": process.num_threads(),
        "handles": process.num_fds(),
        "children": len(process.children(recursive=True)),
    }


def flat(samples: list[dict[str, int]]) -> dict[str, list[int]]:
    """Each measure at the first and the last sample, after checking that it did not grow."""
    first, last = samples[0], samples[-1]
    allowed = {"memory_mb": first["memory_mb"] // 10, "threads": 2, "handles": 2, "children": 0}
    assert all(last[name] <= first[name] + slack for name, slack in allowed.items()), samples
    return {name: [first[name], last[name]] for name in first}


def in_window(work: Callable[[Any], Awaitable[dict[str, Any]]]) -> dict[str, Any]:
    """Open the real main window, and hand it to ``work``."""
    import qasync
    from PySide6.QtWidgets import QApplication

    from lathe.server.service import ApiServer
    from lathe.ui import theme
    from lathe.ui.application import make_application
    from lathe.ui.widgets.tasks import cancel_all
    from lathe.ui.window import MainWindow

    async def main() -> dict[str, Any]:
        async with App() as app:
            window = MainWindow(app, ApiServer)
            window.show()
            await window.start()
            try:
                return await work(window)
            finally:
                await cancel_all()
                window.hide()
                window.deleteLater()

    application = QApplication.instance() or make_application()
    theme.apply("light")
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        return runner.run(main())


def whole(chat: Chat) -> bool:
    """Every turn is closed, and every call has exactly one result."""
    ids = [[event.id for event in chat.events if event.type == kind] for kind in ("tool_call", "tool_result")]
    return sorted(ids[0]) == sorted(ids[1]) and all(isinstance(turn[-1], Done) for turn in chat.turns(0, 10**9))


def sound(app: App) -> bool:
    return bool(app.database.query("PRAGMA integrity_check")[0][0] == "ok")
