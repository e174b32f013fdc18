"""Reading and editing ``settings.toml``, which people edit too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomlkit
from filelock import FileLock
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from lathe.core.errors import SettingsError
from lathe.core.signal import Signal
from lathe.system.atomic import write_atomically
from lathe.system.settings import Settings


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.changed: Signal[Settings] = Signal()
        self._loaded: tuple[str, Settings] | None = None

    def load(self) -> Settings:
        """The settings as the file has them now. Raises ``SettingsError`` rather than guess."""
        text = self._read()
        if self._loaded is None or self._loaded[0] != text:
            self._loaded = (text, self._validate(text))
        return self._loaded[1]

    @contextmanager
    def edit(self) -> Iterator[tomlkit.TOMLDocument]:
        """Change the document in place, comments kept. It is saved only if it is still valid."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            document = self._parse(self._read())
            yield document
            text = tomlkit.dumps(document)
            settings = self._validate(text)
            write_atomically(self.path, text.encode())
        self.changed.emit(settings)

    def _read(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return ""
        except (OSError, UnicodeError) as error:
            raise SettingsError(f"{self.path} cannot be read as UTF-8 text: {error}") from None

    def _parse(self, text: str) -> tomlkit.TOMLDocument:
        try:
            return tomlkit.parse(text)
        except TOMLKitError as error:
            raise SettingsError(f"{self.path}: {error}") from None

    def _validate(self, text: str) -> Settings:
        try:
            return Settings.model_validate(self._parse(text).unwrap())
        except ValidationError as error:
            problem = error.errors()[0]
            raise SettingsError(f"{self.path}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
