"""Where tools come from: plugins, MCP servers, the user's own files and skills."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QVBoxLayout

from lathe.app import App
from lathe.plugins.known import Known, known_plugins
from lathe.plugins.mcp.importing import Listed, typed_server
from lathe.plugins.skills import read_skills
from lathe.plugins.source import Kind, Source
from lathe.ui.theme import M
from lathe.ui.tools.adding import InstallDialog, ServerDialog, add_servers, import_servers
from lathe.ui.tools.editor import FileEditor
from lathe.ui.tools.rows import SourceRow
from lathe.ui.tools.tree import follow_sources
from lathe.ui.widgets import (
    STRETCH,
    Button,
    Card,
    ElidedLabel,
    Label,
    Page,
    ask_text,
    clear,
    column,
    row,
    show_dialog,
    spawn,
)


class PluginsPage(Page):
    """The plugin and MCP server manager."""

    def __init__(self, app: App) -> None:
        super().__init__("Plugins", "Bring the tools that you already have. A call to any of them asks you first.")
        self._app = app
        self.rows: dict[Source, SourceRow] = {}
        self._empty: dict[Kind, Label] = {}
        self._lists: dict[Kind, QVBoxLayout] = {}
        sources = app.tools.sources

        add = Button("Add server…", lambda: show_dialog(ServerDialog(app, self)), icon="add")
        self._add_list(
            "MCP server",
            "MCP servers",
            "Add one, or import your list from another app.",
            add,
            Button("Import…", partial(import_servers, app, self)),
        )
        install = Button("Install…", lambda: show_dialog(InstallDialog(app, self, "Install a plugin")), icon="download")
        self._add_list(
            "plugin", "Installed plugins", "Extensions, plugins of the llm tool, and packs of skills.", install
        )
        new = Button("New file…", self._new_file, icon="code")
        folder = Button("Open folder", partial(_open_folder, sources.tools_folder))
        self._add_list("file", "Your own tools", "Each .py file in the tools folder is a group of tools.", new, folder)
        self._skills = self._add_heading("Skills", Button("Open folder", partial(_open_folder, sources.skills_folder)))
        self._known = self._add_heading("Suggested servers and plugins")
        self._shown: object = None
        follow_sources(app, self, self._fill)

    async def refresh(self) -> None:
        await self._app.tools.load_built_in()
        self._fill()
        await self._app.tools.start()

    def _add_heading(self, title: str, *buttons: Button) -> QVBoxLayout:
        if self.body.count():
            self.body.addSpacing(M)
        self.body.addLayout(row(Label(title, bold=True), STRETCH, *buttons))
        self.body.addLayout(contents := column())
        return contents

    def _add_list(self, kind: Kind, title: str, hint: str, *buttons: Button) -> None:
        self._lists[kind] = self._add_heading(title, *buttons)
        self._empty[kind] = Label(f"None yet. {hint}", tone="muted", wrap=True)
        self._lists[kind].addWidget(self._empty[kind])

    def _fill(self) -> None:
        sources = self._app.tools.sources.all()
        self.banner.show_message(self._app.tools.sources.problem)
        for gone in [self.rows.pop(source) for source in list(self.rows) if source not in sources]:
            self._lists[gone.source.kind].removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for kind, layout in self._lists.items():
            members = [source for source in sources if source.kind == kind]
            self._empty[kind].setVisible(not members)
            for index, source in enumerate(members):
                if source not in self.rows:
                    self.rows[source] = SourceRow(self._app, source)
                    layout.insertWidget(index, self.rows[source])
                self.rows[source].refresh()
        skills, problems = read_skills(self._app.tools.sources.skill_files())
        known = [it for it in known_plugins() if all(source.name != it.name for source in sources)]
        if self._shown != (skills, problems, known):
            self._shown = (skills, problems, known)
            self._show_skills([(skill.name, skill.description) for skill in skills], problems)
            self._show_known(known)

    def _show_skills(self, skills: list[tuple[str, str]], problems: list[str]) -> None:
        clear(self._skills)
        if skills:
            self._skills.addWidget(
                Card(*(row(Label(name[:40], bold=True), ElidedLabel(about, tone="muted")) for name, about in skills))
            )
        else:
            hint = "None yet. A skill is a folder with a SKILL.md, which the model loads when it needs it."
            self._skills.addWidget(Label(hint, tone="muted", wrap=True))
        for problem in problems:
            self._skills.addWidget(Label(problem, tone="danger", size="small", wrap=True))

    def _show_known(self, known: list[Known]) -> None:
        clear(self._known)
        card = Card()
        for entry in known:
            button = Button("Add…", partial(self._add_known, entry), kind="flat")
            button.setAccessibleName(f"Add {entry.name}")
            card.body.addLayout(row(Label(entry.name, bold=True), ElidedLabel(entry.about, tone="muted"), button))
        self._known.addWidget(card if known else Label("You have them all.", tone="muted"))

    async def _add_known(self, known: Known) -> None:
        if known.command:
            await add_servers(self._app, self, [Listed(known.name, typed_server([known.command], {}, {}, None))])
        else:
            dialog = InstallDialog(self._app, self, "Install a plugin")
            spawn(dialog.install(known.package), dialog)
            await show_dialog(dialog)

    async def _new_file(self) -> None:
        if name := await ask_text(
            self, "New tools file", "Its name, which is also the group of its tools:", action="Create"
        ):
            await show_dialog(FileEditor(self._app, self, self._app.tools.plugins.new_file(name)))


def _open_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
