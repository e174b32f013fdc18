"""The Log page: every call, with filters, export and erasing."""

import datetime
import json
from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QTreeView

from lathe.app import App
from lathe.core.approval import one_line
from lathe.core.errors import LatheError
from lathe.core.escaping import revealed
from lathe.store.log import PAGE, UNSAVED_DAYS, Filter, LogEntry, Outcome, to_csv, to_json_list
from lathe.system import file_errors
from lathe.system.atomic import write_atomically
from lathe.system.threads import in_thread
from lathe.ui.control.rule_dialog import choice_box
from lathe.ui.icons import icon
from lathe.ui.theme import Tone
from lathe.ui.widgets import (
    Button,
    CodeView,
    EmptyState,
    IconButton,
    Page,
    confirm,
    perform,
    pick_save_path,
    row,
    spawn,
)

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_COLUMNS = {"When": 124, "Tool": 110, "Arguments": 0, "Outcome": 104, "Took": 64, "Decided by": 130, "Chat": 120}
_ALWAYS_SHOWN, _WIDE = 4, 840
_OUTCOMES: dict[Outcome, tuple[str, str, Tone]] = {
    "ok": ("Done", "success", "success"),
    "failed": ("Failed", "error", "danger"),
    "denied": ("Denied", "blocked", "warning"),
    "unfinished": ("Unfinished", "clock", "muted"),
}
_PERIODS = {None: "Any time", 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days"}


class LogPage(Page):
    """The viewer of the audit log."""

    def __init__(self, app: App) -> None:
        super().__init__("Log", "Every call, from the window, the command line, Python and the API.", fill=True)
        self._app = app
        self._loading = 0
        self._search = QLineEdit()
        self._search.setPlaceholderText("Search arguments, results and rules")
        self._search.setAccessibleName("Search the log")
        self._search.setClearButtonEnabled(True)
        self._tool = choice_box("Tool", {None: "Any tool"})
        self._chat = choice_box("Chat", {None: "Any chat"})
        self._outcome = choice_box("Outcome", {None: "Any outcome"} | {key: it[0] for key, it in _OUTCOMES.items()})
        self._period = choice_box("Period", _PERIODS)
        filters = (self._tool, self._chat, self._outcome, self._period)
        for box in filters:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.currentIndexChanged.connect(lambda: spawn(self._load(), self))
        typing = QTimer(self, singleShot=True, interval=200)
        typing.timeout.connect(lambda: spawn(self._load(), self))
        self._search.textChanged.connect(lambda: typing.start())
        self._model = _Entries(self)
        self._table = self._make_table()
        self._details = CodeView(max_lines=None, wrap=True)
        self._details.setAccessibleName("The chosen call")
        self._empty = EmptyState("list", "No calls to show")
        self._empty.hide()
        self.buttons.addWidget(IconButton("refresh", "Refresh", self.refresh))
        self.buttons.addWidget(Button("Export JSON", lambda: self._export("json"), icon="download"))
        self.buttons.addWidget(Button("Export CSV", lambda: self._export("csv"), icon="download"))
        self.buttons.addWidget(IconButton("delete", "Erase these calls", self._erase))
        self.body.addWidget(self._search)
        self.body.addLayout(row(*filters))
        self.body.addWidget(self._table, 3)
        self.body.addWidget(self._details, 2)
        self.body.addWidget(self._empty, 1)

    async def refresh(self) -> None:
        log = self._app.log
        tools, chats = await in_thread(lambda: (log.tool_names(), log.chat_titles()))
        _offer(self._tool, {name: name for name in tools})
        _offer(self._chat, chats)
        await self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow table leaves its last columns to the details below it."""
        super().resizeEvent(event)
        for column in range(_ALWAYS_SHOWN, len(_COLUMNS)):
            self._table.setColumnHidden(column, self.width() < _WIDE)

    def _make_table(self) -> QTreeView:
        table = QTreeView()
        table.setAccessibleName("Calls")
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.setModel(self._model)
        table.header().setStretchLastSection(False)
        table.header().setMinimumSectionSize(60)
        for column, width in enumerate(_COLUMNS.values()):
            if width:
                table.setColumnWidth(column, width)
            else:
                table.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().currentRowChanged.connect(self._show_details)
        return table

    def _filter(self) -> Filter:
        days = self._period.currentData()
        since = days and datetime.datetime.now() - datetime.timedelta(days)
        tool, chat, outcome = (box.currentData() for box in (self._tool, self._chat, self._outcome))
        return Filter(self._search.text(), tool, chat, outcome, since)

    async def _load(self) -> None:
        self._loading = mine = self._loading + 1
        wanted = self._filter()
        entries = self._app.log.entries(wanted)
        first = await in_thread(lambda: list(islice(entries, PAGE)))
        if mine == self._loading:
            self._model.start(first, entries)
            self._table.setVisible(bool(first))
            self._details.setVisible(bool(first))
            self._empty.text.setText("Calls appear here once made." if wanted == Filter() else "Try fewer filters.")
            self._empty.setVisible(not first)
            self._table.setCurrentIndex(self._model.index(0, 0))

    def _show_details(self, index: QModelIndex) -> None:
        if index.isValid():
            self._details.set_text(revealed(_details(self._model.entries[index.row()])))

    async def _erase(self) -> None:
        """What the filters show."""
        log, wanted = self._app.log, self._filter()
        if not (count := await in_thread(lambda: log.count(wanted))):
            return
        text = (
            "This cannot be undone. A chat still shows its own calls until you delete it.\n\n"
            f"The log keeps a chat's calls until the chat is erased, and other calls for {UNSAVED_DAYS} days."
        )
        if await confirm(self, f"Erase {count:,} of the log's calls?", text, "Erase", danger=True):
            await in_thread(lambda: log.erase(wanted))
            await self.refresh()

    async def _export(self, kind: str) -> None:
        """What the filters show, oldest first."""
        path = await pick_save_path(self, "Export the log", f"lathe-log.{kind}", f"{kind.upper()} (*.{kind})")
        entries = self._app.log.entries(self._filter())
        if path is None:
            return

        def write() -> None:
            text = (to_csv if kind == "csv" else to_json_list)(reversed(list(entries)))
            # Excel reads CSV as UTF-8 only after a byte order mark.
            write_atomically(path, text.encode("utf-8-sig" if kind == "csv" else "utf-8"))

        try:
            await in_thread(write)
        except OSError as error:
            raise LatheError(f"Cannot write {path}: {file_errors.reason(error)}.") from error


class _Entries(QAbstractTableModel):
    """Reads on as the view is scrolled."""

    def __init__(self, page: LogPage) -> None:
        super().__init__(page)
        self.entries: list[LogEntry] = []
        self._page = page
        self._rest: Iterator[LogEntry] | None = None

    def start(self, first: list[LogEntry], rest: Iterator[LogEntry]) -> None:
        self.beginResetModel()
        self.entries, self._rest = first, rest if len(first) == PAGE else None
        self.endResetModel()

    def canFetchMore(self, parent: Index) -> bool:
        return self._rest is not None and not parent.isValid()

    def fetchMore(self, parent: Index) -> None:
        perform(self._read_on, self._page)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return list(_COLUMNS)[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        entry, column = self.entries[index.row()], list(_COLUMNS)[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return one_line(_cell(entry, column)[:200])
        if role == Qt.ItemDataRole.DecorationRole and column == "Outcome":
            return icon(*_OUTCOMES[entry.outcome][1:])
        return None

    async def _read_on(self) -> None:
        entries, rest, self._rest = self.entries, self._rest, None
        more = await in_thread(lambda: list(islice(rest or (), PAGE)))
        if more and entries is self.entries:
            self.beginInsertRows(_ROOT, len(entries), len(entries) + len(more) - 1)
            entries += more
            self._rest = rest
            self.endInsertRows()


def _cell(entry: LogEntry, column: str) -> str:
    if column == "Arguments":
        return ", ".join(str(value)[:200] for value in entry.arguments.values())
    return {
        "When": f"{entry.time:%d %b %H:%M:%S}",
        "Tool": entry.tool,
        "Outcome": _OUTCOMES[entry.outcome][0],
        "Took": f"{entry.seconds:.2f} s" if entry.seconds else "",
        "Decided by": entry.by or "",
        "Chat": entry.chat_title,
    }[column]


def _details(entry: LogEntry) -> str:
    lines = {
        "Call": f"{entry.tool} {json.dumps(entry.arguments, ensure_ascii=False)}",
        "The model wrote": entry.model_arguments and json.dumps(entry.model_arguments, ensure_ascii=False),
        "When": f"{entry.time:%Y-%m-%d %H:%M:%S}, in {entry.chat_title or 'an unsaved or deleted chat'}",
        "Decision": entry.decision and f"{entry.decision}, by {entry.by}",
        "Took": entry.seconds and f"{entry.seconds:.3f} s",
        "Definition": entry.fingerprint,
        "Result": entry.result and entry.result.text,
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _offer(box: QComboBox, options: dict[str, str]) -> None:
    """Replace all but its first item, keeping what was chosen."""
    chosen = box.currentData()
    box.blockSignals(True)
    box.model().removeRows(1, box.count() - 1)
    for value, text in options.items():
        box.addItem(one_line(text), value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    box.blockSignals(False)
