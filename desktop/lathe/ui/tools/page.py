"""Every tool, with its definition and a form to run it by hand."""

from functools import cached_property

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QScrollArea, QTreeWidgetItem

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.tools import Tool
from lathe.plugins.contents import ToolboxType
from lathe.ui.theme import L
from lathe.ui.tools.detail import ToolDetail
from lathe.ui.tools.tree import ToolRow, ToolTree, follow_sources, tokens
from lathe.ui.widgets import EmptyState, Page, column, row


class ToolsPage(Page):
    """The tool browser."""

    def __init__(self, app: App) -> None:
        super().__init__("Tools", "What a model can use, and roughly what each costs in a prompt.", fill=True)
        self._app = app
        self._listed: list[tuple[Tool, ToolboxType | None]] = []
        self.tree = ToolTree()
        self.tree.currentItemChanged.connect(self._choose)
        self.detail: ToolDetail | None = None
        self._pane = QScrollArea(widgetResizable=True)
        self._pane.setFrameShape(QFrame.Shape.NoFrame)
        self._pane.setWidget(EmptyState("tool", "Choose a tool", "See its definition, or run it by hand."))
        layout = row(column(self.tree.search, self.tree), self._pane, spacing=L)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.body.addLayout(layout, 1)
        follow_sources(app, self, self._fill)

    async def refresh(self) -> None:
        await self._app.tools.load_built_in()
        self._fill()
        await self._app.tools.start()

    @cached_property
    def _chat(self) -> Chat:
        """One for the page, so that a toolbox keeps its state from run to run."""
        return self._app.chats.new(saved=False, tools=())

    def _fill(self) -> None:
        self._listed = []
        for item in self._app.tools.catalogue().items:
            self._listed += [(item, None)] if isinstance(item, Tool) else [(tool, item) for tool in item.unopened]
        rows = [
            ToolRow(it.group, it.name, it.definition.description, tokens([it.definition])) for it, _ in self._listed
        ]
        with QSignalBlocker(self.tree):
            self.tree.set_rows(rows, expanded=True)
        if self.detail:
            shown = (self.detail.tool.group, self.detail.tool.name)
            for leaf, listed in ((leaf, rows[self.tree.position(leaf)]) for leaf in self.tree.rows()):
                if (listed.group, listed.name) == shown:
                    self.tree.setCurrentItem(leaf)
        failed = ", ".join(source.name for source in self._app.tools.sources.known if source.state == "failed")
        self.banner.show_message(failed and f"Failed: {failed}. The Plugins page says why.", "warning")

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is None or not item.parent():
            return
        tool, toolbox = self._listed[self.tree.position(item)]
        if not self.detail or (self.detail.tool.definition, self.detail.tool.source) != (tool.definition, tool.source):
            self.detail = ToolDetail(self._app, self._chat, tool, toolbox)
            self._pane.setWidget(self.detail)
