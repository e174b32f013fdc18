"""The page that lists saved jobs and presets, and runs them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.jobs.saved import ANY_REQUEST, SavedJob
from lathe.ui.jobs.job_dialog import edit_job, fill_blanks
from lathe.ui.theme import XS
from lathe.ui.widgets import (
    Button,
    Card,
    ElidedLabel,
    EmptyState,
    IconButton,
    Label,
    Page,
    clear,
    column,
    confirm,
    listen,
    row,
)

OpenJob = Callable[[Chat, str], None]
"""Shows a new chat, and sends the request unless that is empty."""


class SavedJobsPage(Page):
    """One card for each job."""

    def __init__(self, app: App, open_job: OpenJob) -> None:
        super().__init__("Saved jobs", "Requests that you make again and again, each with its folder, model and tools.")
        self._app, self._open_job = app, open_job
        self.buttons.addWidget(Button("New job…", self._new, icon="add"))
        listen(app.jobs.changed, lambda _: self.refresh(), self)

    def refresh(self) -> None:
        clear(self.body)
        for job in self._app.jobs.all():
            self.body.addWidget(self._card(job))
        if not self.body.count():
            advice = "When a request in a chat has gone well, press the bookmark under its answer."
            self.body.addWidget(EmptyState("bookmark", "No saved jobs yet", advice))

    def _card(self, job: SavedJob) -> Card:
        setup, is_preset = job.setup, job.request == ANY_REQUEST
        details = (Path(setup.workspace).name, setup.model or "the default model", ", ".join(setup.tools) or "no tools")
        text = column(
            ElidedLabel(job.name, bold=True),
            Label("A preset: it opens a chat for any request." if is_preset else job.excerpt, wrap=True),
            ElidedLabel("  ·  ".join(filter(None, details)), tone="muted", size="small"),
            spacing=XS,
        )
        verb = "Open" if is_preset else "Run"
        run = Button(verb + "…" * bool(job.blanks and not is_preset), partial(self._run, job), icon="play")
        run.setAccessibleName(f"{verb} {job.name}")
        edit = IconButton("edit", f"Edit {job.name}", lambda: edit_job(self._app, job, self, replaces=job.name))
        line = row(text, run, edit, IconButton("delete", f"Delete {job.name}", partial(self._delete, job)))
        line.setStretch(0, 1)
        return Card(line)

    async def _new(self) -> None:
        await edit_job(self._app, SavedJob("", "", self._app.chats.fresh_setup()), self)

    async def _run(self, job: SavedJob) -> None:
        request = "" if job.request == ANY_REQUEST else await fill_blanks(job, self)
        if request is not None:
            self._open_job(self._app.jobs.new_chat(job), request)

    async def _delete(self, job: SavedJob) -> None:
        if await confirm(self, "Delete this job?", f"Chats made from {job.name} are kept.", "Delete", danger=True):
            self._app.jobs.delete(job.name)
