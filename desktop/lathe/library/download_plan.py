"""One model on the hub, and where its files go on disk."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from lathe.library import names


@dataclass(frozen=True)
class HubFile:
    """A file in a Hugging Face repository, with its size and SHA-256 checksum."""

    path: str
    """Within the repository."""
    size: int
    sha256: str

    @property
    def name(self) -> str:
        """One harmless file name, whatever the hub calls it."""
        name = re.sub(r"[^A-Za-z0-9_.+-]", "_", self.path.rpartition("/")[2])[-120:].lstrip(".-")
        return re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)\.)", "_", name)  # devices on Windows


@dataclass(frozen=True)
class DownloadPlan:
    """The files to download for one model. Pinned to one commit, so that a download never mixes two versions."""

    repo: str
    commit: str
    files: Annotated[tuple[HubFile, ...], Field(min_length=1)]
    projector: HubFile | None = None
    """The vision projector, if the model has one."""

    @property
    def all_files(self) -> tuple[HubFile, ...]:
        return (*self.files, self.projector) if self.projector else self.files

    @property
    def name(self) -> str:
        return names.stem(self.files[0].name)

    @property
    def quant(self) -> str:
        return names.quant(self.files[0].path)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.all_files)

    @property
    def id(self) -> str:
        """The name of its folder. Other content gets another, so a download overwrites nothing.

        The projector is no part of it, so that pulling a model that lacks one fetches only that.
        """
        digest = hashlib.sha256("".join(file.sha256 for file in self.files).encode()).hexdigest()
        return f"{digest[:12]}-{self.name[:40].rstrip('.')}"

    def targets(self, models: Path) -> list[Path]:
        return [models / self.id / file.name for file in self.all_files]

    def bytes_on_disk(self, models: Path) -> int:
        return sum(_size(unfinished(target)) or _size(target) for target in self.targets(models))

    def delete(self, models: Path, *, sparing: "DownloadPlan | None" = None) -> None:
        """Its own files only, and its folder if that leaves it empty."""
        for target in set(self.targets(models)) - set(sparing.targets(models) if sparing else ()):
            unfinished(target).unlink(missing_ok=True)
            target.unlink(missing_ok=True)
        with suppress(OSError):
            (models / self.id).rmdir()


def unfinished(target: Path) -> Path:
    """Where a file is written. It takes its real name only once its checksum is right."""
    return target.with_name(f"{target.name}.part")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
