"""Switching a chat's tools on and off."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.errors import LatheError
from lathe.core.tools import Definition, Tool
from lathe.plugins.catalogue import Catalogue, Item
from lathe.plugins.choice import write_choice
from lathe.plugins.contents import ToolboxType
from lathe.ui.schema_form import SchemaForm
from lathe.ui.theme import XS
from lathe.ui.tools.tree import ToolRow, ToolTree, follow_sources, tokens
from lathe.ui.widgets import STRETCH, Banner, Button, Card, Dialog, Label, perform, row, show_dialog, spawn

MISSING = "Not available"
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ToolPopup(Card):
    """The popup checklist of a chat's tools."""

    def __init__(self, app: App, anchor: QWidget) -> None:
        self.tree = ToolTree(purposes=True)
        self.total = Label(tone="muted")
        self.status = Label(tone="muted", size="small", wrap=True)
        every = Button("All", partial(self._switch_shown, True), kind="flat")
        none = Button("None", partial(self._switch_shown, False), kind="flat")
        super().__init__(self.tree.search, self.tree, self.status, row(self.total, STRETCH, every, none))
        self.setParent(anchor, Qt.WindowType.Popup)
        self.resize(580, 440)
        self._app, self._anchor = app, anchor
        self._chat: Chat
        self._catalogue = Catalogue([])
        self._listed: list[Item | str] = []
        """What each row stands for. Text is a name in the selection that means nothing just now."""
        self.tree.itemChanged.connect(self._clicked)
        follow_sources(app, self, self._fill)

    def open(self, chat: Chat) -> None:
        self._chat = chat
        self.tree.search.clear()
        self._fill()
        corner, screen = self._anchor.mapToGlobal(QPoint()), self._anchor.screen().availableGeometry()
        x = max(screen.left(), min(corner.x(), screen.right() - self.width()))
        self.move(x, max(screen.top(), corner.y() - self.height() - XS))
        self.show()
        self.tree.search.setFocus()
        spawn(self._app.tools.start(), self)

    def _fill(self) -> None:
        self._catalogue = catalogue = self._app.tools.catalogue()
        disabled = set(self._app.settings.load().tools.disabled)
        sources = self._app.tools.sources.known
        starting = [source.name for source in sources if source.state in ("stopped", "starting")]
        missing = [] if starting else [name for name in self._chat.setup.tools if not catalogue.knows(name)]
        self._listed = [*(it for it in catalogue.items if not {it.name, it.group} & disabled), *missing]
        with QSignalBlocker(self.tree):
            self.tree.set_rows(list(map(_row, self._listed)), expanded=False)
        failed = [source.name for source in sources if source.state == "failed"]
        notes = [f"Starting {', '.join(starting)}…"] if starting else []
        notes += [f"Failed: {', '.join(failed)}. The Plugins page says why."] if failed else []
        self.status.setText(" ".join(notes))
        self.status.setVisible(bool(notes))
        self._show_selection()

    def _show_selection(self) -> None:
        names = self._chat.setup.tools
        on = self._catalogue.is_on(names)
        with QSignalBlocker(self.tree):
            for group in self.tree.groups():
                states = []
                for leaf in self.tree.leaves(group):
                    item = self._listed[self.tree.position(leaf)]
                    states.append(item in names if isinstance(item, str) else item.name in on)
                    leaf.setCheckState(0, _ON if states[-1] else _OFF)
                    if isinstance(item, ToolboxType):
                        chosen = [name for name in names if "(" in name and self._catalogue.find(name) is item]
                        leaf.setText(0, ", ".join(chosen) or _row(item).name)
                group.setCheckState(0, _ON if all(states) else Qt.CheckState.PartiallyChecked if any(states) else _OFF)
        self.tree.viewport().update()
        chosen_items = [item for item in self._listed if not isinstance(item, str) and item.name in on]
        definitions = [definition for item in chosen_items for definition in _definitions(item)]
        count = f"{len(definitions)} {'tool' if len(definitions) == 1 else 'tools'}"
        self.total.setText(f"{count}, about {tokens(definitions):,} tokens" if definitions else "No tools")

    def _clicked(self, changed: QTreeWidgetItem) -> None:
        items = [self._listed[self.tree.position(leaf)] for leaf in self.tree.leaves(changed) if not leaf.isHidden()]
        on = changed.checkState(0) == _ON
        match items:
            case [ToolboxType() as toolbox] if on and toolbox.definition.parameters.get("properties"):
                self.hide()
                spawn(self._configure(toolbox, self._chat), self._anchor)
            case _:
                perform(partial(self._switch, items, on), self._anchor)
                if on and not self._catalogue.is_on(self._chat.setup.tools) & {_row(it).name for it in items}:
                    changed.setExpanded(True)  # only toolboxes, which are chosen one at a time

    def _switch_shown(self, on: bool) -> None:
        self._switch([self._listed[self.tree.position(leaf)] for leaf in self.tree.rows() if not leaf.isHidden()], on)

    def _switch(self, items: list[Item | str], on: bool) -> None:
        loose = [item for item in items if isinstance(item, str)]
        names = [name for name in self._chat.setup.tools if name not in loose] + (loose if on else [])
        everything = not on and len(items) == len(self._listed)
        known = [item for item in items if not isinstance(item, str)]
        self._chat.configure(tools=() if everything else self._catalogue.switched(names, known, on))
        self._show_selection()

    async def _configure(self, toolbox: ToolboxType, chat: Chat) -> None:
        dialog = Dialog(self._anchor, f"Switch on {toolbox.name}")
        form, banner = SchemaForm(toolbox.definition.parameters), Banner()
        for widget in (Label(toolbox.definition.description, tone="muted", wrap=True), form, banner):
            dialog.body.addWidget(widget)

        async def accept() -> None:
            try:
                choice = write_choice(toolbox.name, form.values())
                await self._app.tools.check([choice], chat)
            except LatheError as error:
                banner.show_message(str(error))
            else:
                chat.configure(tools=(*chat.setup.tools, choice))
                dialog.accept()

        dialog.add_button("Cancel", dialog.reject)
        dialog.add_button("Switch on", accept, kind="primary", default=True)
        await show_dialog(dialog)


def _definitions(item: Item) -> tuple[Definition, ...]:
    return (item.definition,) if isinstance(item, Tool) else item.methods


def _row(item: Item | str) -> ToolRow:
    if isinstance(item, str):
        return ToolRow(MISSING, item, "Its plugin or server has failed, is switched off or was removed.", 0)
    takes_settings = isinstance(item, ToolboxType) and item.definition.parameters.get("properties")
    name = f"{item.name}…" if takes_settings else item.name
    return ToolRow(item.group, name, item.definition.description, tokens(_definitions(item)))
