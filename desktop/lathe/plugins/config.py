"""The record of installed plugins and MCP servers. It never holds a secret."""

import json
import re
import unicodedata
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lathe.core.errors import SettingsError
from lathe.documents.reader import read_document
from lathe.plugins.origin import Origin
from lathe.system.atomic import write_atomically

LONGEST_NAME = 40


class Record(BaseModel):
    """The base of the entries in the plugin configuration."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class PluginEntry(Record):
    """One installed plugin in the configuration."""

    origin: Origin
    folder: str = Field(pattern=r"^[\w-]+$")
    version: str = ""


class ServerEntry(Record):
    """Any text may hold ``${key:NAME}``, from the keychain, or ``${env:NAME}``."""

    command: list[str] = []
    env: dict[str, str] = {}
    folder: str | None = None
    url: str | None = None
    headers: dict[str, str] = {}
    sse: bool = False
    """The HTTP transport that came before streamable HTTP."""
    keys_from: tuple[str, str] | None = None
    """The imported file and its name for this server, when there was no keychain to move the secrets to."""

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server has either a command or a url")
        return self


class Config(Record):
    """The configuration of all plugins and MCP servers."""

    version: Literal[1] = 1
    plugins: dict[str, PluginEntry] = {}
    servers: dict[str, ServerEntry] = {}
    disabled: list[str] = []


class ConfigFile:
    """Loads and saves the plugin configuration."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> Config:
        if not self.path.exists():
            return Config()
        try:
            return Config.model_validate_json(read_document(self.path))
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            if where == "version":
                raise SettingsError(f"{self.path} is from a newer Lathe.") from None
            raise SettingsError(": ".join(filter(None, (str(self.path), where, problem["msg"])))) from None

    @contextmanager
    def edit(self) -> Iterator[Config]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            yield (config := self.load())
            data = {"version": config.version, **config.model_dump(mode="json", exclude_defaults=True)}
            write_atomically(self.path, json.dumps(data, indent=2).encode() + b"\n")


def plain_name(text: str) -> str:
    """Fit to be a group, a folder and part of a key's name."""
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_-]+", "-", text)[:LONGEST_NAME].strip("-_") or "tools"


def unused_name(name: str, taken: Container[str], joiner: str = "-") -> str:
    return name if name not in taken else next(it for n in count(2) if (it := f"{name}{joiner}{n}") not in taken)
