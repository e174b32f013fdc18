"""The files of a loaded model, which are mapped into memory and so must not change under it."""

import re
from contextlib import suppress
from pathlib import Path


def model_files(first: Path) -> list[Path]:
    """Every part, as llama.cpp finds them from the first."""
    split = re.fullmatch(r"(.*)-00001-of-(\d{5})\.gguf", first.name)
    if not split:
        return [first]
    return [first.with_name(f"{split[1]}-{at:05}-of-{split[2]}.gguf") for at in range(1, int(split[2]) + 1)]


class FileWatch:
    """Notices a file being cut short or rewritten in place. Reading weights that are gone would kill the process.

    A file that is replaced or deleted does no harm: the old one stays mapped.
    """

    def __init__(self, first: Path) -> None:
        self._first = first
        self._seen = self._look()

    def changed(self) -> bool:
        return any(self._seen.get(inode, state) != state for inode, state in self._look().items())

    def _look(self) -> dict[int, tuple[int, int]]:
        found = {}
        for path in model_files(self._first):
            with suppress(OSError):
                file = path.stat()
                found[file.st_ino] = (file.st_size, file.st_mtime_ns)
        return found
