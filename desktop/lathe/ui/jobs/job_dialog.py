"""The dialogs that save or edit a job, and that fill its blanks."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.jobs.saved import SavedJob, template_of
from lathe.core.errors import LatheError
from lathe.core.events import Prompt
from lathe.ui.jobs.fields import ModelButton, labelled, request_box
from lathe.ui.tools.selector import ToolSelector
from lathe.ui.widgets import STRETCH, Banner, Button, Dialog, Label, pick_folder, row, show_dialog

BLANKS = "A word in braces, such as {month}, is a blank that you fill each time."


class JobDialog(Dialog):
    """A job's name, request, folder, model and tools. ``draft`` is a chat that only holds the setup meanwhile."""

    def __init__(self, app: App, job: SavedJob, draft: Chat, parent: QWidget, replaces: str | None, note: str) -> None:
        super().__init__(parent, "Edit the job" if replaces else "Save as a job", width=540)
        self._app, self._draft, self._replaces = app, draft, replaces
        self.name = QLineEdit(job.name)
        self.request = request_box(job.request, "How much did I spend in {month}?")
        self._folder = QLineEdit(draft.setup.workspace, readOnly=True)
        self._folder.setAccessibleName("Folder")
        change = Button("Change…", self._pick_folder)
        model, tools = ModelButton(app, job.setup.model, lambda name: draft.configure(model=name)), ToolSelector(app)
        tools.set_chat(draft)
        self._problem = Banner()
        self.body.addLayout(labelled("Name", self.name))
        self.body.addLayout(labelled("Request", self.request, BLANKS))
        self.body.addLayout(labelled("Folder", row(self._folder, change)))
        self.body.addLayout(row(model, tools, STRETCH))
        self.body.addWidget(self._problem)
        self._problem.show_message(note, "warning")
        self.add_button("Cancel", self.reject)
        self.add_button("Save", self._save, kind="primary", default=True)
        self.name.selectAll()
        self.name.setFocus()

    async def _pick_folder(self) -> None:
        if folder := await pick_folder(self, "Choose the job's folder", self._folder.text()):
            self._draft.configure(workspace=str(folder))
            self._folder.setText(str(folder))

    def _save(self) -> None:
        job = SavedJob(self.name.text(), self.request.toPlainText().strip(), self._draft.setup)
        try:
            self._app.jobs.save(job, self._replaces)
        except LatheError as error:
            self._problem.show_message(str(error))
        else:
            self.accept()


async def edit_job(app: App, job: SavedJob, parent: QWidget, *, replaces: str | None = None, note: str = "") -> None:
    async with app.chats.temporary(job.setup) as draft:
        await show_dialog(JobDialog(app, job, draft, parent, replaces, note))


async def save_turn(app: App, chat: Chat, prompt: Prompt, parent: QWidget) -> None:
    """Offer to save a turn's request, with its chat's setup."""
    job = SavedJob(chat.title, template_of(prompt.text), replace(chat.setup, folder=""))
    note = "A job keeps no attachments. Name the files in the request instead." * bool(prompt.attached)
    await edit_job(app, job, parent, note=note)


async def fill_blanks(job: SavedJob, parent: QWidget) -> str | None:
    """The job's request, or ``None`` if the user cancels. One with no blanks asks nothing."""
    if not job.blanks:
        return job.filled({})
    dialog, problem = Dialog(parent, job.name, width=480), Banner()
    fields = {name: QLineEdit() for name in job.blanks}
    request = None

    def run() -> None:
        nonlocal request
        try:
            request = job.filled({name: field.text().strip() for name, field in fields.items()})
        except LatheError as error:
            problem.show_message(str(error))
        else:
            dialog.accept()

    dialog.body.addWidget(Label(job.excerpt, tone="muted", wrap=True))
    for name, field in fields.items():
        dialog.body.addLayout(labelled(name, field))
    dialog.body.addWidget(problem)
    dialog.add_button("Cancel", dialog.reject)
    dialog.add_button("Run", run, kind="primary", default=True)
    fields[job.blanks[0]].setFocus()
    await show_dialog(dialog)
    return request
