"""The items of a batch: finding its files, and reading them and their rows through the permission gate."""

import glob
import os
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from lathe.app import App
from lathe.app.chats.attachments import load_attachments
from lathe.app.chats.chat import Chat
from lathe.core.approval import Approver
from lathe.core.context import Context, expanded
from lathe.core.effects import Read
from lathe.core.errors import LatheError
from lathe.core.messages import Attachment, Document
from lathe.core.results import Result
from lathe.core.tools import Plan, Tool
from lathe.store.batches import BatchRow, BatchSpec
from lathe.system.masking import masked
from lathe.system.threads import in_thread

T = TypeVar("T")
MOST_ITEMS = 10_000
READER = "read_file"


def find_files(spec: BatchSpec) -> list[Path]:
    """In order of name. A folder stands for the files directly in it, less the hidden ones.

    While any source matches, one that does not is kept as a path, so that its row says that it is missing.
    """
    found: dict[Path, None] = {}
    missing = 0
    for source in spec.sources:
        matched = []
        for path in _matches(Path(spec.folder), source):
            matched.append(path)
            _check_count(len(matched))
        missing += not matched
        found |= dict.fromkeys(sorted(matched) or [Path(spec.folder) / expanded(source)])
    if missing == len(spec.sources):
        raise LatheError(f"No file matches {', '.join(spec.sources[:3])} in {spec.folder}.")
    return list(found)


def described_items(spec: BatchSpec) -> str:
    """Such as "The files in Receipts"."""
    folder = Path(spec.folder).name or spec.folder
    names = ", ".join(spec.sources[:3]) + f" and {len(spec.sources) - 3:,} more" * (len(spec.sources) > 3)
    if spec.by_row:
        return f"The rows of {names}"
    return f"The files in {folder}" if spec.sources == (".",) else f"{names} in {folder}"


def _matches(folder: Path, source: str) -> Iterator[Path]:
    named = folder / expanded(source)
    if os.path.isfile(named):  # noqa: PTH113  # a name may have brackets in it
        yield named
        return
    root, pattern = (named, "*") if os.path.isdir(named) else (folder, str(expanded(source)))  # noqa: PTH112
    for name in glob.iglob(pattern, root_dir=root, recursive=True):  # noqa: PTH207  # which skips hidden files
        if (path := root / name).is_file() and not path.name.startswith("~$"):  # Office's lock files
            yield path


def _check_count(count: int) -> None:
    if count > MOST_ITEMS:
        raise LatheError(f"A batch holds at most {MOST_ITEMS:,} files or rows. Choose fewer.")


@dataclass(frozen=True, slots=True)
class ItemReader:
    """Each read is judged and logged as a call to ``read_file``, from a chat that works in the batch's folder."""

    app: App
    chat: Chat
    approver: Approver

    async def items(self, spec: BatchSpec) -> list[BatchRow]:
        rows: list[BatchRow] = []
        for path in await in_thread(lambda: find_files(spec)):
            name = path.relative_to(spec.folder).as_posix() if path.is_relative_to(spec.folder) else str(path)
            if spec.by_row:
                records = await self._gated(path, lambda real: in_thread(lambda: _records(real)))
                mask = self.app.keychain.redact
                rows += [BatchRow(f"{name}, {at}", str(path), masked(cells, mask)) for at, cells in records.items()]
            else:
                rows.append(BatchRow(name, str(path)))
            _check_count(len(rows))
        if not rows:
            raise LatheError(f"There are no rows in {', '.join(spec.sources)}.")
        return rows

    async def read(self, row: BatchRow) -> tuple[Attachment, ...]:
        if row.cells is None:
            return await self._gated(Path(row.path), lambda real: load_attachments([real]))
        lines = (f"{name}: {value}" for name, value in row.cells.items() if value is not None)
        return (Document(Path(row.path).name, "\n".join(lines)),)

    async def _gated(self, path: Path, read: Callable[[Path], Awaitable[T]]) -> T:
        found: list[T] = []

        async def plan(arguments: dict[str, Any], context: Context) -> Plan:
            real = context.workspace.resolve(arguments["path"])

            async def run() -> Result:
                found.append(await read(real))
                return Result('Read for "For each file".')

            return Plan(run, (Read(real),))

        await self.app.tools.load_built_in()
        tool = next(it for it in self.app.tools.catalogue().items if isinstance(it, Tool) and it.name == READER)
        result = await self.chat.run_tool(READER, {"path": str(path)}, self.approver, [replace(tool, plan=plan)])
        if result.error:
            raise LatheError(result.error)
        return found[0]


def _records(path: Path) -> dict[str, dict[str, Any]]:
    """The rows of each table in the file, by their places."""
    from lathe.tables.api import select_rows, table_schema

    tables = table_schema(path)
    records: dict[str, dict[str, Any]] = {}
    _check_count(sum(table.row_count for table in tables))
    for table in tables:
        rows = select_rows(path, f"SELECT * FROM {table.name}", most_rows=MOST_ITEMS).table.rows
        titles = [it.title or it.name for it in table.columns]
        names = titles if len({*titles}) == len(titles) else [it.name for it in table.columns]
        sheet = f"{table.title}, " * (len(tables) > 1)
        records |= {f"{sheet}item {at}": dict(zip(names, row, strict=True)) for at, row in enumerate(rows, 1)}
    return records
