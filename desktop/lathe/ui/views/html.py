"""HTML, live, with its source and ways to enlarge and save it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget
from shiboken6 import isValid

from lathe.ui.theme import XS, S
from lathe.ui.views.files import save_as
from lathe.ui.widgets import (
    STRETCH,
    Button,
    CodeView,
    Dialog,
    EmptyState,
    IconButton,
    IconLabel,
    Label,
    column,
    row,
    show_dialog,
)

if TYPE_CHECKING:
    from lathe.ui.views.sandbox import SandboxedPage

MOST_ALIVE = 3
HEIGHT = 420
"""Of a page that fills whatever room it has, and of any page until it is measured."""
SHORTEST, TALLEST = 48, 1200
SHORTEST_WITHOUT_PAGE = 200


class HtmlView(QWidget):
    """Starts when first shown. Each page is a process, so starting one more than ``MOST_ALIVE`` pauses the oldest.

    ``host`` is given each message that the page posts to its parent frame, as an MCP Apps view does.
    Without ``has_source`` it has no buttons to show and save the source, which its owner does.
    """

    _alive: ClassVar[deque[HtmlView]] = deque()

    def __init__(
        self,
        html: str,
        *,
        full_size: bool = False,
        has_source: bool = True,
        host: Callable[[SandboxedPage, str], None] | None = None,
    ) -> None:
        super().__init__()
        self._html = html
        self._started = False
        self._host = host
        self._height = None if full_size else HEIGHT
        self.page: SandboxedPage | None = None
        self._idle = EmptyState("pause", "Not running", "", Button("Run", self.run, icon="play"))
        self._source: CodeView | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self._idle)
        self._toggle = IconButton("code", "Show source", self._toggle_source)
        label = Label("Sandboxed, with no network", tone="muted", size="small")
        bar = row(IconLabel("shield"), label, STRETCH, IconButton("refresh", "Restart", self.run), spacing=XS)
        if not full_size:
            self._stack.setFixedHeight(HEIGHT)
            bar.addWidget(IconButton("expand", "Full size", self._show_full_size))
        if has_source:
            bar.addWidget(self._toggle)
            bar.addWidget(
                IconButton("save", "Save", lambda: save_as(self, "page.html", html.encode("utf-8-sig", "replace")))
            )
        else:
            bar.setContentsMargins(S, 0, 0, 0)
        self._has_source = has_source
        self.setLayout(column(bar, self._stack, spacing=XS))

    def showEvent(self, event: QShowEvent) -> None:
        if not self._started:
            self.run()

    def run(self) -> None:
        self._started = True
        try:
            from lathe.ui.views.sandbox import SandboxedPage
        except ImportError as error:
            self._stop(f"HTML needs a system library that is missing: {error}. See docs/install.md.")
            return
        self._stop("")
        for gone in [view for view in self._alive if not isValid(view)]:
            self._alive.remove(gone)
        while len(self._alive) >= MOST_ALIVE:
            self._alive[0]._stop(f"Only {MOST_ALIVE} pages run at a time.")
        self._alive.append(self)
        self.page = page = SandboxedPage(self._html, hosted=self._host is not None)
        page.resize(self.width(), self._height or self.height())  # or it is first measured at Qt's default size
        page.setAccessibleName("HTML view")
        page.ended.connect(self._stop)
        page.measured.connect(self._fit)
        if self._host:
            page.posted.connect(partial(self._host, page))
        self._stack.addWidget(page)
        self._show(page)

    def _stop(self, why: str) -> None:
        if self.page:
            self._alive.remove(self)
            self._stack.removeWidget(self.page)
            self.page.blockSignals(True)
            self.page.deleteLater()
            self.page = None
        self._idle.text.setText(why)
        self._show(self._idle)

    def _toggle_source(self) -> None:
        if self._source is None:
            self._source = CodeView(self._html, "html", max_lines=None, wrap=True)
            self._stack.addWidget(self._source)
        self._show((self.page or self._idle) if self._stack.currentWidget() is self._source else self._source)

    def _show(self, widget: QWidget) -> None:
        self._stack.setCurrentWidget(widget)
        self._toggle.set_icon(*(("eye", "Show page") if widget is self._source else ("code", "Show source")))
        self._fit(self._height or 0)

    def _fit(self, height: int) -> None:
        if self._height is not None:
            self._height = min(max(height, SHORTEST), TALLEST)
            running = self._stack.currentWidget() is self.page
            self._stack.setFixedHeight(self._height if running else max(self._height, SHORTEST_WITHOUT_PAGE))

    async def _show_full_size(self) -> None:
        dialog = Dialog(self, "HTML view")
        dialog.heading.hide()
        view = HtmlView(self._html, full_size=True, has_source=self._has_source, host=self._host)
        dialog.body.addWidget(view)
        dialog.add_button("Close", dialog.accept)
        dialog.resize(self.screen().availableSize() * 0.85)
        view.run()
        if view.page:
            view.page.setFocus()
        await show_dialog(dialog)
