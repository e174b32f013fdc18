"""``library.json``: the models that were downloaded or added, and the downloads that are not finished."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from lathe.core.errors import ModelError
from lathe.library import names
from lathe.library.download_plan import DownloadPlan
from lathe.system.atomic import write_atomically

VERSION = 1


@dataclass(frozen=True, slots=True)
class LibraryEntry:
    """A model on this machine."""

    name: str
    path: Path
    plan: DownloadPlan | None = None
    """Set only if Lathe downloaded it, and so may delete it."""
    found_in: str = ""
    """Whose folder it was found in, if it was neither downloaded nor added."""

    @property
    def source(self) -> str:
        return self.plan.repo if self.plan else self.found_in or "Added file"


@dataclass(frozen=True, slots=True)
class Pending:
    """An unfinished download, kept so that it resumes after a restart."""

    plan: DownloadPlan
    paused: bool = False


class _Versioned(BaseModel):
    version: int = VERSION


class LibraryContents(_Versioned):
    """The schema of ``library.json``."""

    models: list[LibraryEntry] = []
    downloads: dict[str, Pending] = {}


class Index:
    """The index of the model library. Shared by every Lathe process on one data folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "library.json"

    def models(self) -> list[LibraryEntry]:
        """In the order that they came. Downloads are found in the folder even after it has moved."""
        return [self._downloaded(each.name, each.plan) if each.plan else each for each in self._read().models]

    def downloads(self) -> list[Pending]:
        return list(self._read().downloads.values())

    def installed(self, plan: DownloadPlan) -> DownloadPlan | None:
        """The finished download that has this one's folder. It may lack the projector."""
        return next((each.plan for each in self.models() if each.plan and each.plan.id == plan.id), None)

    def entry_for(self, plan: DownloadPlan) -> LibraryEntry | None:
        """The model that this download gave, if its files are still there."""
        entry = next((each for each in self.models() if each.plan and each.plan.id == plan.id), None)
        return entry if all(target.is_file() for target in plan.targets(self.folder)) else None

    def add_file(self, path: Path, name: str) -> LibraryEntry:
        """A file that is here already keeps its name."""
        with self._edit() as contents:
            if entry := next((each for each in self.models() if each.path == path), None):
                return entry
            entry = LibraryEntry(names.unused(name, [each.name for each in contents.models]), path)
            contents.models.append(entry)
        return entry

    def add_download(self, plan: DownloadPlan) -> tuple[LibraryEntry, DownloadPlan | None]:
        """Also returns the earlier version of the same file, if this one takes its place and name."""
        with self._edit() as contents:
            contents.downloads.pop(plan.id, None)
            for position, each in enumerate(contents.models):
                if (old := each.plan) and (old.id == plan.id or _origin(old) == _origin(plan)):
                    contents.models[position] = entry = self._downloaded(each.name, plan)
                    return entry, None if old.id == plan.id else old
            entry = self._downloaded(names.unused(plan.name, [each.name for each in contents.models]), plan)
            contents.models.append(entry)
        return entry, None

    def remove(self, name: str) -> None:
        with self._edit() as contents:
            contents.models = [each for each in contents.models if each.name != name]

    def note_download(self, plan: DownloadPlan, *, paused: bool) -> None:
        with self._edit() as contents:
            contents.downloads[plan.id] = Pending(plan, paused)

    def drop_download(self, plan: DownloadPlan) -> None:
        with self._edit() as contents:
            contents.downloads.pop(plan.id, None)

    def _downloaded(self, name: str, plan: DownloadPlan) -> LibraryEntry:
        return LibraryEntry(name, plan.targets(self.folder)[0], plan)

    @contextmanager
    def _edit(self) -> Iterator[LibraryContents]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock")):
                contents = self._read()
                yield contents
                write_atomically(self._path, contents.model_dump_json(indent=1).encode())
        except OSError as error:
            raise ModelError(f"{self._path} cannot be written: {error.strerror}.") from None

    def _read(self) -> LibraryContents:
        try:
            data = self._path.read_bytes()
            if _Versioned.model_validate_json(data).version > VERSION:
                raise ModelError(f"{self._path} was written by a newer Lathe. Update Lathe to open it.")
            return LibraryContents.model_validate_json(data)
        except FileNotFoundError:
            return LibraryContents()
        except OSError as error:
            raise ModelError(f"{self._path} cannot be read: {error.strerror}.") from None
        except ValidationError as error:
            raise ModelError(
                f"{self._path} is damaged: {error.errors()[0]['msg']}. "
                "Move it away, and Lathe will find the models in that folder again."
            ) from None


def _origin(plan: DownloadPlan) -> tuple[str, str]:
    return plan.repo.casefold(), plan.files[0].path.casefold()
