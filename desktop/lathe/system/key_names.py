"""What keys are called, here and in the environment, and which of them the keychain holds."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from lathe.core.errors import LatheError
from lathe.system.atomic import write_atomically

HUB = "huggingface"
HOST = "host:"
SERVER = "lathe"
"""The local API's token, whose variable is therefore ``LATHE_API_KEY``."""
WELL_KNOWN = ("openai", "anthropic", "gemini", "ollama", HUB)

_HUB_VARIABLE = "HF_TOKEN"
_HOST_VARIABLE = "LATHE_HOST_KEY_"
_LABEL = "[a-z0-9]+(-+[a-z0-9]+)*"
_NAME = re.compile(rf"[a-z0-9][a-z0-9._-]*|{HOST}{_LABEL}(\.{_LABEL})*")
_VERSION = 1


def checked_name(name: str) -> str:
    name = name.strip().lower()
    if len(name) > 260 or not _NAME.fullmatch(name):
        # Not repeated in the message: it may be a key, typed in the wrong place.
        raise LatheError(
            "A key's name is a provider such as openai, or huggingface, or a host such as host:example.org."
        )
    return name


def variable_for(name: str) -> str:
    """The environment variable that holds this key. No two hosts share one."""
    if name == HUB:
        return _HUB_VARIABLE
    if name.startswith(HOST):
        return _HOST_VARIABLE + name.removeprefix(HOST).replace("-", "__").replace(".", "_").upper()
    return re.sub("[.-]", "_", name).upper() + "_API_KEY"


def variables_in_environment() -> list[str]:
    """Every variable that could hold a key."""
    return [
        variable
        for variable in os.environ
        if variable == _HUB_VARIABLE or variable.startswith(_HOST_VARIABLE) or variable.endswith("_API_KEY")
    ]


def names_in_environment() -> list[str]:
    hosts = [
        HOST + variable.removeprefix(_HOST_VARIABLE).replace("__", "-").replace("_", ".").lower()
        for variable in os.environ
        if variable.startswith(_HOST_VARIABLE)
    ]
    return [name for name in (*WELL_KNOWN, *hosts) if os.environ.get(variable_for(name), "").strip()]


class KeyNames:
    """A keychain cannot be listed, and asking it for a key that it lacks may still open an unlock prompt."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def all(self) -> list[str]:
        return list(self._read()["names"])

    def service(self) -> str:
        """What this data folder's keys are filed under, so that two folders never share one."""
        with self._edit() as record:
            return str(record.setdefault("service", f"lathe-{secrets.token_hex(4)}"))

    def add(self, name: str) -> None:
        with self._edit() as record:
            record["names"] = sorted({*record["names"], name})

    def discard(self, name: str) -> None:
        with self._edit() as record:
            record["names"] = sorted({*record["names"]} - {name})

    @contextmanager
    def _edit(self) -> Iterator[dict[str, Any]]:
        with FileLock(self._path.with_suffix(".lock")):
            before = self._read()
            yield (after := dict(before))
            if after != before:
                write_atomically(self._path, json.dumps(after, indent=2).encode())

    def _read(self) -> dict[str, Any]:
        try:
            record = json.loads(self._path.read_bytes())
        except FileNotFoundError:
            return {"version": _VERSION, "names": []}
        except ValueError:
            record = None
        match record:
            case {"version": version, "names": [*_]} if version == _VERSION:
                return dict(record)
        raise LatheError(f"{self._path} is damaged, or from a newer Lathe. Delete it, then set your keys again.")
