"""Collecting the images, such as plots, that a script saves."""

import os
import stat
from itertools import islice
from pathlib import Path

from lathe import Context, Html, Image, Read

MOST_PICTURES = 4
LARGEST_PICTURE = 5_000_000
MOST_FOLDERS = 500

_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg"}


class Pictures:
    """Make it before the script runs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._folder = context.workspace.current
        self._before = self._scan()

    def saved(self) -> dict[str, Image | Html]:
        changed = [path for path, stamp in self._scan().items() if self._before.get(path) != stamp]
        shown = sorted(path for path in changed if self._context.scope.allowed(Read(path)))[:MOST_PICTURES]
        return {self._context.workspace.name(path): _view(path) for path in shown}

    def _scan(self) -> dict[Path, tuple[int, int]]:
        found = {}
        for folder, folders, files in islice(os.walk(self._folder), MOST_FOLDERS):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            for path in (Path(folder, name) for name in files if name.lower().endswith(tuple(_TYPES))):
                facts = path.lstat()  # a link could lead out of the sandbox, and a pipe would never end
                if path.suffix and stat.S_ISREG(facts.st_mode) and facts.st_size <= LARGEST_PICTURE:
                    found[path] = (facts.st_mtime_ns, facts.st_size)
        return found


def _view(path: Path) -> Image | Html:
    kind = _TYPES[path.suffix.lower()]
    if kind == "svg":  # it can hold scripts and links, so it is shown the way that a page is
        return Html(path.read_text(encoding="utf-8", errors="replace"))
    return Image.from_bytes(path.read_bytes(), f"image/{kind}")
