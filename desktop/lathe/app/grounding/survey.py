"""Reading the workspace for a request: its file names, its notes, and the passages that bear on the request."""

import os
import re
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from lathe.core.context import Context
from lathe.core.effects import Read
from lathe.core.errors import ToolError
from lathe.core.passages import Passage, Passages
from lathe.system.threads import in_thread
from lathe.tables.schema import TableSchema

MOST_FILES = 2000
LISTING_SECONDS = 0.5
PASSAGES = 12
MOST_VALUES = 1000
EARLIER_WEIGHT = 0.4
LARGEST_READ = 2_000_000
NOTES_FILE = "AGENTS.md"
_MARKUP = re.compile(r"^(?:#+| *-| *\d+\.) ", re.MULTILINE)
"""What the reader adds to a Word document's headings and lists, and an edit would not find in it."""
UNLISTED = ("node_modules", "__pycache__")


@dataclass
class Survey:
    """What a workspace holds. It reads only what the rules allow without asking, and only while its call runs."""

    context: Context
    files: list[str] = field(default_factory=list)
    """From the current folder, the shallowest first. A folder's name ends in a slash."""
    complete: bool = True
    passages: list[Passage] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    _texts: dict[str, str] = field(default_factory=dict)

    @classmethod
    async def of(cls, context: Context, query: str, earlier: str = "") -> "Survey":
        """``earlier`` is the request before, which counts for a little, since a follow-up leaves its subject unsaid."""
        survey = cls(context)
        await in_thread(survey._list)
        if survey.files and query.strip():
            found = await context.get(Passages).search(query, context.workspace.current, PASSAGES)
            survey.passages, survey.notes = list(found.passages), found.notes
            if earlier.strip():
                survey._blend(
                    (await context.get(Passages).search(earlier, context.workspace.current, PASSAGES)).passages
                )
        return survey

    def _blend(self, earlier: Iterable[Passage]) -> None:
        best = {(it.path, it.text): it for it in self.passages}
        for old in earlier:
            new = best.get((old.path, old.text), replace(old, score=0, coverage=0))
            score, coverage = new.score + EARLIER_WEIGHT * old.score, new.coverage + EARLIER_WEIGHT * old.coverage
            best[old.path, old.text] = replace(new, score=score, coverage=coverage)
        self.passages = sorted(best.values(), key=lambda it: -it.score)

    @cached_property
    def folders(self) -> list[str]:
        return [name.rstrip("/") for name in self.files if name.endswith("/")]

    def name(self, path: Path) -> str:
        return self.context.workspace.name(path)

    def path(self, name: str) -> Path:
        return self.context.workspace.resolve(name)

    def text(self, name: str) -> str:
        """Empty if it cannot or may not be read."""
        from lathe.documents.reader import extract

        if name not in self._texts:
            self._texts[name] = ""
            with suppress(ToolError, OSError):
                if self._may_read(path := self.path(name)) and path.stat().st_size <= LARGEST_READ:
                    text = self.context.scope.mask(extract(path, cancelled=self.context.scope.cancelled).text)
                    self._texts[name] = _MARKUP.sub("", text) if path.suffix.lower() == ".docx" else text
        return self._texts[name]

    def table(self, name: str) -> str:
        """Its columns and first rows. Empty if it cannot or may not be read."""
        from lathe.tables.api import describe_table

        with suppress(ToolError, OSError):
            if self._may_read(path := self.path(name)):
                return self.context.scope.mask(describe_table(path, self.context.scope.cancelled))
        return ""

    def schemas(self, name: str) -> list[tuple[TableSchema, dict[str, list[str]]]]:
        """Each table in a file that may be read, with the distinct values of its columns of text or serial numbers."""
        from lathe.tables.api import select_rows, table_schema

        found, cancelled = [], self.context.scope.cancelled
        with suppress(ToolError, OSError):
            for schema in table_schema(path := self.path(name), cancelled) if self._may_read(self.path(name)) else ():
                values = {it.name: list(it.values) for it in schema.columns if it.type == "text"}
                for column in [column for column, few in values.items() if not few]:
                    sql = f"SELECT DISTINCT {column} FROM {schema.name} WHERE {column} IS NOT NULL"
                    values[column] = [row[0] for row in select_rows(path, sql, cancelled, MOST_VALUES).table.rows]
                for column in [it.name for it in schema.columns[:1] if it.type == "integer"]:
                    sql = f"SELECT DISTINCT {column} FROM {schema.name} WHERE {column} IS NOT NULL ORDER BY 1"
                    numbers = [row[0] for row in select_rows(path, sql, cancelled, MOST_VALUES).table.rows]
                    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
                        values[column] = list(map(str, numbers))
                found.append((schema, values))
        return found

    def _may_read(self, path: Path) -> bool:
        return self.context.scope.allowed(Read(path))

    def _list(self) -> None:
        """Breadth first and briefly, so that a huge folder never delays a reply."""
        waiting, deadline = deque([self.context.workspace.current]), time.monotonic() + LISTING_SECONDS
        while waiting:
            with suppress(OSError), os.scandir(waiting.popleft()) as entries:
                for entry in sorted(islice(entries, MOST_FILES + 1), key=lambda it: it.name.casefold()):
                    if len(self.files) >= MOST_FILES or (len(self.files) > 100 and time.monotonic() > deadline):
                        self.complete = False
                        return
                    path = Path(entry.path)
                    if entry.name[0] == "." or entry.name in UNLISTED or not _is_text(entry.name):
                        continue
                    if self._may_read(Path(os.path.realpath(path)) if entry.is_symlink() else path):
                        self.files.append(self.name(path) + "/" * entry.is_dir())
                        waiting += [path] * entry.is_dir(follow_symlinks=False)


def _is_text(name: str) -> bool:
    return name.encode(errors="replace").decode() == name and "\n" not in name
