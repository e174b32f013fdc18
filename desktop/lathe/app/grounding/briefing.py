"""Writing a survey out as the text that goes before a request, within a budget."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lathe.app.grounding.survey import NOTES_FILE, Survey
from lathe.core.passages import Passage

LONGEST_NOTES = 4000


@dataclass
class Briefing:
    """Retrieved context under construction, with its sources and a line that tells the user what it holds."""

    survey: Survey
    room: int
    """In bytes, for each part."""
    parts: list[str] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)
    _told: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(self.parts)

    @property
    def folder(self) -> str:
        return self.survey.context.workspace.current.name

    @property
    def summary(self) -> str:
        return f"Looked in {self.folder}" + (f", and read {', '.join(dict.fromkeys(self._told))}" if self._told else "")

    def add_place(self) -> None:
        self.parts.insert(0, f"Today is {datetime.date.today():%A %Y-%m-%d}. The user's folder is {self.folder}.")

    def add_notes(self) -> None:
        if NOTES_FILE in self.survey.files and (notes := self.survey.text(NOTES_FILE).strip()):
            self._add(NOTES_FILE, _cut(notes, min(self.room, LONGEST_NOTES)), self.survey.path(NOTES_FILE))

    def add_listing(self, names: Iterable[str] | None = None) -> None:
        """Of the whole folder, unless ``names`` picks some of it."""
        whole, survey = names is None, self.survey
        every = survey.files if names is None else list(names)
        kept, room = [], self.room
        for name in every:
            if (room := room - len(name.encode()) - 1) < 0:
                break
            kept.append(name)
        left = len(every) - len(kept)
        more = "[There are more.]" if whole and not survey.complete else f"[And {left:,} more.]" if left else ""
        self.parts.append("\n".join(["Files:", *sorted(kept), more]).strip() if every else "The folder is empty.")
        self._told += ["the names of its files"] * bool(every)

    def add_passages(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            name = self.survey.name(passage.path)
            self._add(name + f", page {passage.page}" * bool(passage.page), passage.text, passage.path, passage.page)

    def add_file(self, name: str, text: str) -> None:
        self._add(name, _cut(text.strip("\n"), self.room), self.survey.path(name))

    def add_table(self, name: str) -> bool:
        if description := self.survey.table(name):
            self.add_file(name, description)
        return bool(description)

    def _add(self, title: str, text: str, path: Path, page: int | None = None) -> None:
        self.parts.append(f"[{title}]\n{text}")
        self._told.append(path.name)
        if (source := {"path": str(path), "page": page}) not in self.sources:
            self.sources.append(source)


def _cut(text: str, room: int) -> str:
    data = text.encode(errors="replace")
    return text if len(data) <= room else data[:room].decode(errors="ignore") + "\n[The rest is not shown.]"
