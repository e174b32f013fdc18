"""The window's layout between runs. The file is safe to delete, and a value that makes no sense is ignored."""

from typing import TypeVar, cast, get_args

from PySide6.QtCore import QSettings

from lathe.system.paths import Paths
from lathe.ui.theme import ZOOMS, Mode

T = TypeVar("T")


class SavedLayout:
    """Persists the window's geometry, sidebar, theme, text size and last chat."""

    def __init__(self, paths: Paths) -> None:
        self._file = QSettings(str(paths.data / "window.ini"), QSettings.Format.IniFormat)

    @property
    def appearance(self) -> Mode:
        mode = self.get("appearance", "system")
        return cast(Mode, mode) if mode in get_args(Mode) else "system"

    @property
    def zoom(self) -> int:
        return {str(steps): steps for steps in ZOOMS}.get(self.get("zoom", ""), 0)

    def get(self, name: str, default: T) -> T:
        value = self._file.value(name)
        return value if isinstance(value, type(default)) else default

    def save(self, **values: object) -> None:
        for name, value in values.items():
            self._file.setValue(name, value)
