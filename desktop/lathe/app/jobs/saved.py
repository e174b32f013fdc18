"""Saved jobs: a prompt template with the folder, tools and model that it runs with."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.errors import LatheError
from lathe.core.signal import Signal
from lathe.store.setup import Setup

ANY_REQUEST = "{request}"
"""The request of a preset, which has none of its own."""
_NAME = r"\{[^\W\d][\w-]*\}"
_BLANK = re.compile(rf"\{{({_NAME})\}}|({_NAME})")


def template_of(text: str) -> str:
    """A request that has no blanks, and gives ``text``."""
    return re.sub(_NAME, r"{\g<0>}", text)


@dataclass(frozen=True, slots=True)
class SavedJob:
    """In ``request``, ``{month}`` is a blank to fill, and ``{{month}}`` is that text with one pair of braces."""

    name: str
    request: str
    setup: Setup

    @property
    def blanks(self) -> list[str]:
        return list(dict.fromkeys(found[2][1:-1] for found in _BLANK.finditer(self.request) if found[2]))

    @property
    def excerpt(self) -> str:
        """The request, on one line and short enough for a list."""
        text = " ".join(self.request.split())
        return text if len(text) <= 200 else f"{text[:199]}…"

    def filled(self, values: Mapping[str, str]) -> str:
        if unknown := [name for name in values if name not in self.blanks]:
            raise LatheError(f"{self.name} has no blank {unknown[0]!r}. It has: {', '.join(self.blanks) or 'none'}.")
        if missing := [name for name in self.blanks if not values.get(name, "").strip()]:
            raise LatheError(f"{self.name} needs a value for: {', '.join(missing)}.")
        return _BLANK.sub(lambda found: found[1] or values[found[2][1:-1]], self.request)


class SavedJobs:
    """Lists, saves and opens jobs. Each is a preset with a request, so every preset is a job too."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.changed: Signal[None] = Signal()

    def all(self) -> list[SavedJob]:
        requests = dict(map(tuple, self._app.database.query("SELECT name, request FROM job_requests")))
        return [
            SavedJob(name, requests.get(name, ANY_REQUEST), it) for name, it in self._app.chats.presets.all().items()
        ]

    def get(self, name: str) -> SavedJob:
        jobs = {job.name: job for job in self.all()}
        if job := jobs.get(name) or next((it for it in jobs.values() if it.name.casefold() == name.casefold()), None):
            return job
        close = difflib.get_close_matches(name[:200], jobs, 1)
        advice = f"Did you mean {close[0]}?" if close else "`lathe run` lists them."
        raise LatheError(f"There is no saved job {name!r}. {advice}")

    def save(self, job: SavedJob, replaces: str | None = None) -> None:
        """``replaces`` names the job that this is an edit of. No other job is ever overwritten."""
        app, name = self._app, " ".join(job.name.split())
        if not name or not job.request.strip():
            raise LatheError("A job needs a name and a request.")
        with app.database.transaction():
            if name != replaces and name in app.chats.presets.all():
                raise LatheError(f"There is already a job named {name}. Choose another name, or delete that one.")
            app.chats.presets.delete(replaces or name)
            app.chats.presets.save(name, replace(job.setup, folder="", system=app.keychain.redact(job.setup.system)))
            app.database.query("REPLACE INTO job_requests VALUES (?, ?)", (name, app.keychain.redact(job.request)))
        self.changed.emit(None)

    def delete(self, name: str) -> None:
        self._app.chats.presets.delete(self.get(name).name)
        self.changed.emit(None)

    def new_chat(self, job: SavedJob, folder: str = "") -> Chat:
        """A chat that is set up for the job, and has not begun. ``folder`` serves a job that has none of its own."""
        if job.setup.workspace and not Path(job.setup.workspace).expanduser().is_dir():
            raise LatheError(f"The folder of {job.name} is no longer there: {job.setup.workspace}")
        return self._app.chats.new(job.setup, workspace=job.setup.workspace or folder)
