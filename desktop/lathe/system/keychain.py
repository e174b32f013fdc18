"""Keys: from the environment, the system's keychain, or memory for this run. Never from a file."""

from __future__ import annotations

import json
import logging
import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar
from urllib.parse import quote

from lathe.core.errors import LatheError
from lathe.system.key_names import KeyNames, checked_name, names_in_environment, variable_for, variables_in_environment
from lathe.system.paths import Paths

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")
Source = Literal["environment", "keychain", "memory"]

logger = logging.getLogger(__name__)
MASK = "[key hidden]"
LONGEST_KEY = 8192
SHORTEST_MASKED = 8
"""Anything shorter is a stand-in such as ``none``, and masking it would garble ordinary text."""
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


class KeychainError(LatheError):
    """The system's keychain is missing, locked or silent."""


@dataclass(frozen=True, slots=True)
class KeychainState:
    available: bool
    detail: str
    """The keychain's name, or why there is none."""


class Keychain:
    """``get``, ``set``, ``remove`` and ``state`` may wait on an unlock prompt: call them off the event loop."""

    def __init__(self, paths: Paths, timeout_seconds: float = 20) -> None:
        self._stored = KeyNames(paths.config / "key-names.json")
        self._timeout = timeout_seconds
        self._memory: dict[str, str] = {}
        self._seen: set[str] = set()

    def get(self, name: str) -> str | None:
        """Like ``read``, but a keychain that cannot be read counts as one without the key."""
        try:
            return self.read(name)
        except KeychainError as error:
            logger.warning("The key %s could not be read. %s", name, error)
            return None

    def read(self, name: str) -> str | None:
        name = name.lower()
        match self.source(name):
            case "environment":
                key: str | None = os.environ[variable_for(name)].strip()
            case "memory":
                key = self._memory[name]
            case "keychain":
                key = self._ask(lambda backend: backend.get_password(self._stored.service(), name))
            case None:
                key = None
        if key:
            self._seen.add(key)
        return key

    def set(self, name: str, key: str, *, or_memory: bool = True) -> str | None:
        """Save a key. Returns a notice for the user if it will not last, or will not be the one used."""
        name, key = checked_name(name), checked_key(key)
        variable = variable_for(name)
        self._seen.add(key)
        try:
            self._ask(lambda backend: backend.set_password(self._stored.service(), name, key))
        except KeychainError as error:
            if not or_memory:
                raise KeychainError(
                    f"{error} The key was not saved. Set the environment variable {variable}."
                ) from None
            self._memory[name] = key
            return f"{error} The key is kept only until Lathe closes. To keep it, set {variable} in the environment."
        self._stored.add(name)
        self._memory.pop(name, None)
        return f"{variable} is set, and is used in place of this key." if self.source(name) == "environment" else None

    def remove(self, name: str) -> bool:
        """Whether there was a key to remove. One in the environment stays."""
        name = name.lower()

        def delete(backend: KeyringBackend) -> None:
            if backend.get_password(self._stored.service(), name) is not None:
                backend.delete_password(self._stored.service(), name)

        held = self._memory.pop(name, None) is not None
        if name not in self._stored.all():
            return held
        self._ask(delete)
        self._stored.discard(name)
        return True

    def names(self) -> list[str]:
        return sorted({*names_in_environment(), *self._memory, *self._stored.all()})

    def source(self, name: str) -> Source | None:
        """Where ``get`` would look. It never waits on the keychain."""
        try:
            name = checked_name(name)
        except LatheError:
            return None
        if os.environ.get(variable_for(name), "").strip():
            return "environment"
        if name in self._memory:  # only there if the keychain refused it, so newer than any key in the keychain
            return "memory"
        return "keychain" if name in self._stored.all() else None

    def state(self) -> KeychainState:
        try:
            return KeychainState(True, self._ask(lambda backend: str(backend.name)))
        except KeychainError as error:
            return KeychainState(False, str(error))

    def redact(self, text: str) -> str:
        """With every key in the environment, and every key read or set so far, masked."""
        keys = {*self._seen, *(os.environ[variable].strip() for variable in variables_in_environment())}
        keys |= {key.rpartition(" ")[2] for key in keys}  # the secret part of "Bearer …"
        forms = {
            form
            for key in keys
            if len(key) >= SHORTEST_MASKED
            for form in (key, json.dumps(key)[1:-1], quote(key, safe="", errors="replace"))
        }
        for form in sorted(forms, key=len, reverse=True):
            text = text.replace(form, MASK)
        return text

    def redact_json(self, text: str) -> str:
        """Masks only inside strings, so that JSON stays JSON even if a key looks like a number."""
        return text if self.redact(text) == text else _JSON_STRING.sub(lambda found: self.redact(found[0]), text)

    def _ask(self, question: Callable[[KeyringBackend], T]) -> T:
        answer: Future[T] = Future()

        def run() -> None:
            try:
                answer.set_result(question(_backend()))
            except KeychainError as error:
                answer.set_exception(error)
            except Exception as error:  # each back end lets its own platform's errors through
                reason = self.redact(str(error)).rstrip(".!") or type(error).__name__
                answer.set_exception(KeychainError(f"The keychain cannot be used: {reason}."))

        threading.Thread(target=run, daemon=True).start()
        try:
            return answer.result(self._timeout)
        except TimeoutError:
            raise KeychainError(f"The keychain did not answer in {self._timeout:g} seconds. Is it locked?") from None


def _backend() -> KeyringBackend:
    import keyring

    chosen = keyring.get_keyring()
    best: KeyringBackend = next(iter(getattr(chosen, "backends", ())), chosen)
    if best.priority < 1:  # keyring's mark for back ends that drop keys or write them to a file
        raise KeychainError("This system has no keychain.")
    return best


def checked_key(key: str) -> str:
    key = key.strip()
    if not key:
        raise LatheError("The key is empty.")
    if len(key) > LONGEST_KEY:
        raise LatheError(f"A key may hold at most {LONGEST_KEY:,} characters.")
    if not re.fullmatch("[ -~]+", key):
        raise LatheError("A key is one line of plain ASCII. This one holds something else, so copy it again.")
    return key
