"""Where the user writes, and chooses what the next turn runs with."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSlider, QFrame, QPlainTextEdit, QSizePolicy

from lathe.core.errors import LatheError
from lathe.core.messages import Attachment, Document
from lathe.system.threads import in_thread
from lathe.ui.theme import XS, S
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    IconButton,
    clear,
    column,
    pick_files,
    restyle,
    row,
    set_tip,
    spawn,
)

MOST_LINES = 10
MOST_ATTACHMENTS = 10
_PAGING: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


@dataclass
class MessageDraft:
    text: str = ""
    attachments: dict[str, Attachment] = field(default_factory=dict)
    replaces: str | None = None
    """The id of the turn that is being edited."""
    before_editing: "MessageDraft | None" = None


class Composer(QFrame):
    """The message box, with its attachments and the Send and Stop button."""

    send_requested = Signal()
    stop_requested = Signal()
    changed = Signal()
    paged = Signal(object)
    """Page Up or Page Down, which are meant for the conversation."""

    def __init__(self) -> None:
        super().__init__()
        self._draft = MessageDraft()
        self._running = False
        self.editor = _Editor()
        self.editor.installEventFilter(self)
        self.editor.textChanged.connect(self._typed)
        self.editor.files_dropped.connect(self.attach)
        self._editing = Banner()
        self._editing.buttons.addWidget(Button("Cancel", self._cancel_editing, kind="flat"))
        self._attachments = row(spacing=XS)
        self.step_mode = IconButton("step", "Step mode: pause before each tool call")
        self.step_mode.setCheckable(True)
        self._send = IconButton("send", "Send", self._send_or_stop, tone="on_fill")
        self._send.setObjectName("send")
        self.choices = row(spacing=XS)
        """For the model picker and the tool selector."""
        attach = IconButton("attach", "Attach a text file or PDF", self.pick_attachments)
        controls = row(attach, self.choices, self.step_mode, STRETCH, self._send, spacing=XS)
        self.setLayout(column(self._editing, self._attachments, self.editor, controls, spacing=XS, margin=S))
        self.setFocusProxy(self.editor)
        self._update_send()

    @property
    def draft(self) -> MessageDraft:
        return self._draft

    def set_draft(self, draft: MessageDraft) -> None:
        self._draft = draft
        self.editor.setPlainText(draft.text)
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
        notice = "Sending adds a new version of this message. The old one is kept."
        self._editing.show_message("" if draft.replaces is None else notice, "accent")
        self._show_attachments()

    def set_running(self, running: bool) -> None:
        self._running = running
        self._update_send()

    async def pick_attachments(self) -> None:
        self.attach(await pick_files(self, "Attach text files or PDFs"))

    def attach(self, paths: list[Path]) -> None:
        spawn(self._read(paths, self._draft), self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self, "focused", event.type() == QEvent.Type.FocusIn)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._act_on(event)
        return False

    def _act_on(self, key: QKeyEvent) -> bool:
        if key.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if key.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.editor.insertPlainText("\n")
            elif not self._running and self._send.isEnabled():
                self.send_requested.emit()
        elif key.key() == Qt.Key.Key_Escape and self._running:
            self.stop_requested.emit()
        elif key.key() == Qt.Key.Key_Escape:
            self._cancel_editing()
        elif key.key() in _PAGING:
            self.paged.emit(_PAGING[key.key()])
        else:
            return False
        return True

    async def _read(self, paths: list[Path], draft: MessageDraft) -> None:
        """A file that cannot be read does not keep the others out."""
        from lathe.documents.reader import read_document

        if len(draft.attachments) + len(paths) > MOST_ATTACHMENTS:
            raise LatheError(f"A message can have at most {MOST_ATTACHMENTS} attachments.")
        problems = []
        for path in paths:
            try:
                text = await in_thread(partial(read_document, path))
            except LatheError as error:
                problems.append(str(error))
            else:
                document = Document(path.name, text, str(path))
                name = path.name if draft.attachments.get(path.name, document) == document else str(path)
                draft.attachments[name] = replace(document, name=name)
                self._show_attachments()
        if problems:
            raise LatheError("\n".join(problems))

    def _show_attachments(self) -> None:
        clear(self._attachments)
        for name, file in self._draft.attachments.items():
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 180)
            chip = Button(short, partial(self._detach, name), icon="close")
            chip.setMinimumWidth(36)
            chip.setAccessibleName(f"Remove {name}")
            size = f" ({len(file.text):,} characters)" if isinstance(file, Document) else ""
            set_tip(chip, f"Remove {name}{size}")
            self._attachments.addWidget(chip)
        self._attachments.addStretch()
        self._update_send()

    def _detach(self, name: str) -> None:
        del self._draft.attachments[name]
        self.editor.setFocus()
        self._show_attachments()

    def _cancel_editing(self) -> None:
        if self._draft.before_editing:
            self.set_draft(self._draft.before_editing)
            self.editor.setFocus()

    def _typed(self) -> None:
        self._draft.text = self.editor.toPlainText()
        self._update_send()
        self.changed.emit()

    def _send_or_stop(self) -> None:
        (self.stop_requested if self._running else self.send_requested).emit()

    def _update_send(self) -> None:
        icon, name = ("stop", "Stop") if self._running else ("send", "Send")
        self._send.set_icon(icon, name, "on_fill")
        self._send.setEnabled(self._running or bool(self._draft.text.strip() or self._draft.attachments))


class _Editor(QPlainTextEdit):
    files_dropped = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self.setPlaceholderText("Ask anything, or drop in a file")
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        lines = min(max(self.document().lineCount(), 2), MOST_LINES)
        return QSize(200, lines * (self.fontMetrics().lineSpacing() + 1) + 2 * XS + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(local_files(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_files(source):
            self.files_dropped.emit(paths)
        else:
            super().insertFromMimeData(source)


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
