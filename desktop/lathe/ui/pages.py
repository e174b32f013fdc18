"""The pages beside the chat. Each is imported and made when it is first visited."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from lathe.ui.theme import XS, L
from lathe.ui.widgets import STRETCH, Divider, column, perform, row

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.core.approval import Approver
    from lathe.ui.jobs.saved_page import OpenJob


@dataclass(frozen=True, slots=True)
class PageGroup:
    """The pages under one entry of the sidebar."""

    icon: str
    pages: tuple[str, ...]


SECTIONS = {
    "Jobs": PageGroup("list", ("Saved jobs", "For each file")),
    "Models": PageGroup("chip", ("Models", "Providers")),
    "Tools": PageGroup("tool", ("Tools", "Plugins", "Memory")),
    "Control": PageGroup("shield", ("Permissions", "Log")),
    "Local API": PageGroup("server", ("Local API",)),
}


class SectionView(QWidget):
    """Shows one group's pages, and switches between them."""

    def __init__(self, section: PageGroup, make_page: Callable[[str], QWidget]) -> None:
        super().__init__()
        self._make_page = make_page
        self._pages: dict[str, QWidget] = {}
        self._names = section.pages
        self._stack = QStackedWidget()
        self._tabs = QTabBar()
        self._tabs.setExpanding(False)
        self._tabs.setAccessibleName("Pages")
        for name in section.pages:
            self._tabs.addTab(name)
        self._tabs.currentChanged.connect(lambda: perform(self._show_current, self))
        self.header = row(self._tabs, STRETCH)
        self.header.setContentsMargins(L, XS, L, 0)
        self.setLayout(column(self.header, Divider(), self._stack, spacing=0))
        self.setFocusProxy(self._tabs)

    def show_page(self, name: str | None = None) -> None:
        if name:
            self._tabs.setCurrentIndex(self._names.index(name))
        self._show_current()

    def _show_current(self) -> None:
        name = self._names[self._tabs.currentIndex()]
        if name not in self._pages:
            self._pages[name] = self._make_page(name)
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(self._pages[name])


def make_page(name: str, app: App, api_server: Callable[..., Any], approver: Approver, open_job: OpenJob) -> QWidget:
    """Plain imports, so that the type checker and the installer's analysis both see them."""
    match name:
        case "Saved jobs":
            from lathe.ui.jobs.saved_page import SavedJobsPage

            return SavedJobsPage(app, open_job)
        case "For each file":
            from lathe.ui.jobs.batch_page import BatchPage

            return BatchPage(app, approver)
        case "Models":
            from lathe.ui.models.page import ModelsPage

            return ModelsPage(app)
        case "Providers":
            from lathe.ui.providers import ProvidersPage

            return ProvidersPage(app)
        case "Tools":
            from lathe.ui.tools.page import ToolsPage

            return ToolsPage(app)
        case "Plugins":
            from lathe.ui.tools.plugins import PluginsPage

            return PluginsPage(app)
        case "Memory":
            from lathe.ui.memory import MemoryPage

            return MemoryPage(app)
        case "Permissions":
            from lathe.ui.control.permissions import PermissionsPage

            return PermissionsPage(app)
        case "Log":
            from lathe.ui.control.log import LogPage

            return LogPage(app)
        case _:
            from lathe.ui.api import ApiPage

            return ApiPage(app, api_server, approver)
