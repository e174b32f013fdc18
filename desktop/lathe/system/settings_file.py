"""Reading and editing ``settings.toml``, which people edit too."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from pydantic import ValidationError

from lathe.core.errors import SettingsError
from lathe.core.rules import Rule
from lathe.core.signal import Signal
from lathe.system.atomic import write_atomically
from lathe.system.settings import Settings
from lathe.system.settings_errors import explain_syntax, explain_values

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

LARGEST_FILE = 1_000_000


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.changed: Signal[Settings] = Signal()
        self._loaded: tuple[str, Settings] | None = None

    def load(self) -> Settings:
        """The settings as the file has them now. Raises ``SettingsError`` rather than guess."""
        text, loaded = self._read(), self._loaded
        if loaded is None or loaded[0] != text:
            loaded = self._loaded = (text, self._validate(text))
        return loaded[1]

    @contextmanager
    def edit(self) -> Iterator[TOMLDocument]:
        """Change the document in place, comments kept. It is saved only if it is still valid."""
        import tomlkit

        with self._locked():
            old = self._read()
            self._validate(old)
            document = tomlkit.parse(old.replace("\r\n", "\n"))
            yield document
            settings = self._write(tomlkit.dumps(document), old)
        self.changed.emit(settings)

    def edit_rules(self, change: Callable[[Sequence[Rule]], Sequence[Rule]]) -> None:
        """``change`` is given the rules as they are under the lock, so that nobody else's edit is lost."""
        from lathe.system.settings_rules import with_rules

        with self._locked():
            old = self._read()
            rules = self._validate(old).rules
            settings = self._write(with_rules(old.replace("\r\n", "\n"), rules, change(rules)), old)
        self.changed.emit(settings)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")):
                yield
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be saved: {error}") from None

    def _write(self, text: str, old: str) -> Settings:
        settings = self._validate(text)
        write_atomically(self.path, (text.replace("\n", "\r\n") if "\r\n" in old else text).encode())
        return settings

    def _read(self) -> str:
        try:
            if self.path.stat().st_size > LARGEST_FILE:
                raise SettingsError(f"{self.path} is over the limit of {LARGEST_FILE // 10**6} MB.")
            return self.path.read_bytes().decode("utf-8-sig")
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise SettingsError(f"{self.path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None
        except OSError as error:
            raise SettingsError(f"{self.path} cannot be read: {error.strerror}.") from None

    def _validate(self, text: str) -> Settings:
        try:
            return Settings.model_validate(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise SettingsError(f"{self.path}, {explain_syntax(text, error)}") from None
        except ValidationError as error:
            raise SettingsError(f"{self.path}, {explain_values(text, error)}") from None
        except RecursionError:
            raise SettingsError(f"{self.path} has a value that is nested too deeply.") from None
