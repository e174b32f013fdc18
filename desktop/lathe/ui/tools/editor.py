"""The code editor for the user's own tools files."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.documents.reader import read_document
from lathe.system import file_errors
from lathe.ui.theme import font
from lathe.ui.widgets import Banner, Dialog, Label, confirm, perform, spawn

INDENT = "    "
EXAMPLE = '''def count_letter(word: str, letter: str) -> int:
    """Count how many times a letter occurs in a word."""
    return word.count(letter)
'''


class _CodeEdit(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        line = cursor.block().text()[: cursor.positionInBlock()]
        if event.key() == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(INDENT)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = line[: len(line) - len(line.lstrip())] + (INDENT if line.endswith(":") else "")
            self.insertPlainText(f"\n{indent}")
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)


class FileEditor(Dialog):
    """Saving loads the file at once, and says what it now offers or why it failed."""

    def __init__(self, app: App, parent: QWidget, path: Path) -> None:
        self._saved = read_document(path) if path.exists() else None
        super().__init__(parent, path.name, width=560)
        self._app, self._path = app, path
        self.code = _CodeEdit(EXAMPLE if self._saved is None else self._saved)
        self.code.setAccessibleName("Code")
        self.code.setFont(font(fixed=True))
        self.code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._banner = Banner()
        self.body.addWidget(Label("Each function whose name does not start with _ is a tool.", tone="muted", wrap=True))
        self.body.addWidget(self.code, 1)
        self.body.addWidget(self._banner)
        self.add_button("Close", self.reject)
        self.add_button("Save", self._save, kind="primary")
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: perform(self._save, self))
        self.resize(760, 560)

    def reject(self) -> None:
        if self.code.document().isModified():
            spawn(self._ask_to_discard(), self)
        else:
            super().reject()

    async def _ask_to_discard(self) -> None:
        if await confirm(
            self, "Discard your changes?", f"{self._path.name} has not been saved.", "Discard", danger=True
        ):
            self.done(self.DialogCode.Rejected)

    async def _save(self) -> None:
        code = self.code.toPlainText()
        changed_elsewhere = self._path.exists() and read_document(self._path) != self._saved
        question = f"{self._path.name} was changed by another program since you opened it."
        if changed_elsewhere and not await confirm(self, "Replace the file?", question, "Replace", danger=True):
            return
        try:
            source = self._app.tools.plugins.save_file(self._path, code)
        except OSError as error:
            raise LatheError(f"Cannot save {self._path.name}: {file_errors.reason(error)}.") from None
        self._saved = code
        self.code.document().setModified(False)
        self._banner.show_message("Saved. Loading…", "muted")
        await source.start()
        contents = self._app.tools.offered(source)
        if source.state == "failed":
            self._banner.show_message(f"Saved, but it failed. {source.problem}")
        else:
            text = " ".join([f"Saved. It offers: {', '.join(contents.names) or 'nothing'}.", *contents.notes])
            self._banner.show_message(text, "warning" if contents.notes else "success")
