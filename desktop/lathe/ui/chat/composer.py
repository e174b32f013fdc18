"""Where the user writes, and chooses what the next turn runs with."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageWriter, QKeyEvent
from PySide6.QtWidgets import QAbstractSlider, QFrame, QPlainTextEdit, QSizePolicy
from shiboken6 import isValid

from lathe.core.errors import LatheError
from lathe.core.messages import Attachment
from lathe.system.threads import in_thread
from lathe.ui.chat.attachments import attachment_chip
from lathe.ui.chat.draft import MessageDraft
from lathe.ui.theme import XS, S
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    ElidedLabel,
    FlowLayout,
    IconButton,
    IconLabel,
    Label,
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
PASTED = "Pasted picture.png"
Dropped = Path | QImage
_PAGING: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_PageUp: QAbstractSlider.SliderAction.SliderPageStepSub,
    Qt.Key.Key_PageDown: QAbstractSlider.SliderAction.SliderPageStepAdd,
}


class Composer(QFrame):
    """The message box, with its attachments and the Send and Stop button."""

    send_requested = Signal()
    stop_requested = Signal()
    changed = Signal()
    taken_back = Signal(object)
    """A queued ``MessageDraft`` that the user wants in the box again."""
    paged = Signal(object)
    """Page Up or Page Down, which are meant for the conversation."""

    def __init__(self) -> None:
        super().__init__()
        self._draft = MessageDraft()
        self._running = False
        self._reading: list[MessageDraft] = []
        self.editor = _Editor()
        self.editor.installEventFilter(self)
        self.editor.textChanged.connect(self._typed)
        self.editor.files_dropped.connect(self.attach)
        self._editing = Banner()
        self._editing.buttons.addWidget(Button("Cancel", self._cancel_editing, kind="flat"))
        self._queue = column(spacing=0)
        self._attachments = FlowLayout()
        self.step_mode = IconButton("step", "Step mode: pause before each tool call")
        self.step_mode.setCheckable(True)
        self._send = IconButton("send", "Send", self._send_or_stop, tone="on_fill")
        self._send.setObjectName("send")
        self.choices = row(spacing=XS)
        """For the model picker and the tool selector."""
        attach = IconButton("attach", "Attach documents or pictures", self.pick_attachments)
        self._later = Button("Queue", self.send_requested.emit, kind="flat")
        set_tip(self._later, "Send it when this reply ends (Enter)")
        controls = row(attach, self.choices, self.step_mode, STRETCH, self._later, self._send, spacing=XS)
        parts = (self._queue, self._editing, self._attachments, self.editor, controls)
        self.setLayout(column(*parts, spacing=XS, margin=S))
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
        self.changed.emit()

    def show_queue(self, messages: list[MessageDraft]) -> None:
        clear(self._queue)
        for message in messages:
            text = ElidedLabel(f"Queued: {message.text or ', '.join(message.attachments)}", tone="muted")
            back = IconButton("edit", "Take this message back", partial(self.taken_back.emit, message))
            line = row(IconLabel("clock"), text, back)
            line.setContentsMargins(XS, 0, 0, 0)
            self._queue.addLayout(line)

    def set_running(self, running: bool) -> None:
        self._running = running
        self._update_send()

    async def pick_attachments(self) -> None:
        self.attach(await pick_files(self, "Attach documents or pictures"))

    def add(self, files: Sequence[Attachment]) -> None:
        """Attachments that have been read already."""
        for file in files:
            self._draft.attach(file)
        self._show_attachments()
        self.changed.emit()

    def attach(self, sources: Sequence[Dropped]) -> None:
        """The message cannot be sent until they have been read."""
        self._reading.append(draft := self._draft)
        self._show_attachments()
        spawn(self._read(sources, draft), self)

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
            elif self._can_send:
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

    @property
    def _can_send(self) -> bool:
        return not (self._draft.is_empty or self._draft in self._reading)

    async def _read(self, sources: Sequence[Dropped], draft: MessageDraft) -> None:
        """A file that cannot be read does not keep the others out."""
        from lathe.app.chats.attachments import load_attachments

        problems = []
        try:
            if len(draft.attachments) + len(sources) > MOST_ATTACHMENTS:
                raise LatheError(f"A message can have at most {MOST_ATTACHMENTS} attachments.")
            for source in sources:
                try:
                    if isinstance(source, Path):
                        files = await load_attachments([source])
                    else:
                        files = await load_attachments([await in_thread(partial(_png, source))], PASTED)
                except LatheError as error:
                    problems.append(str(error))
                else:
                    for file in files:
                        draft.attach(file)
        finally:
            self._reading.remove(draft)
            if isValid(self):
                self._show_attachments()
                self.changed.emit()
        if problems:
            raise LatheError("\n".join(problems))

    def _show_attachments(self) -> None:
        clear(self._attachments)
        for name, file in self._draft.attachments.items():
            self._attachments.addWidget(attachment_chip(file, partial(self._detach, name)))
        if self._draft in self._reading:
            self._attachments.addWidget(Label("Reading…", tone="muted"))
        self._update_send()

    def _detach(self, name: str) -> None:
        del self._draft.attachments[name]
        self.editor.setFocus()
        self._show_attachments()
        self.changed.emit()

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
        self._send.setEnabled(self._running or self._can_send)
        self._later.setVisible(self._running and self._can_send and self._draft.replaces is None)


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
        return can_attach(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if can_attach(source):
            self.files_dropped.emit(attachable(source))
        else:
            super().insertFromMimeData(source)


def can_attach(data: QMimeData) -> bool:
    """Cells copied from a spreadsheet come with a picture of themselves, and are meant as text."""
    only_picture = data.hasImage() and (data.hasUrls() or not data.text().strip())
    return only_picture or any(url.isLocalFile() for url in data.urls())


def attachable(data: QMimeData) -> list[Dropped]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] or [QImage(data.imageData())]


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
