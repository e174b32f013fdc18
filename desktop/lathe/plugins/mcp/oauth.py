"""Signing in to an MCP server, with the tokens kept in the keychain."""

import base64
import json
import time
import zlib
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count, takewhile
from pathlib import Path

import httpx2
from filelock import FileLock
from mcp.client.oauth import OAuthApp, OAuthError, StoreKey, UserAuth, authorize_in_browser

from lathe.core.errors import LatheError
from lathe.plugins.mcp.secrets import key_prefix
from lathe.system.keychain import Keychain
from lathe.system.network import http_client
from lathe.system.threads import in_thread

PIECE = 1200
"""In characters. The Windows keychain holds no more than 1,280 in one entry."""


class KeychainStore:
    """The SDK's ``OAuthStore``, for one server."""

    def __init__(self, keychain: Keychain, server: str, lock: Path) -> None:
        self.server = server
        self._keychain = keychain
        self._prefix = f"{key_prefix(server)}oauth."
        self._lock = FileLock(lock)

    @property
    def in_use(self) -> bool:
        return self._keychain.source(f"{self._prefix}tokens.0") is not None

    async def get(self, key: StoreKey, /) -> str | None:
        def read() -> str | None:
            with self._lock:
                return self._read(key)

        return await in_thread(read)

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        def swap() -> bool:
            with self._lock:
                if unchanged := self._read(key) == expected:
                    self._write(key, value, ttl)
                return unchanged

        return await in_thread(swap)

    def _read(self, key: StoreKey) -> str | None:
        pieces = takewhile(bool, (self._keychain.read(self._name(key, index)) or "" for index in count()))
        try:
            record = json.loads(zlib.decompress(base64.b64decode("".join(pieces))))
        except (zlib.error, ValueError):  # absent, or half written: the user signs in again
            return None
        current = record["key"] == str(key) and (record["until"] is None or time.time() < record["until"])
        return record["value"] if current else None

    def _write(self, key: StoreKey, value: str | None, ttl: int | None) -> None:
        record = {"key": str(key), "value": value, "until": ttl and time.time() + ttl}
        text = "" if value is None else base64.b64encode(zlib.compress(json.dumps(record).encode())).decode()
        pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
        for index, piece in enumerate(pieces):
            self._keychain.set(self._name(key, index), piece)
        spare = count(len(pieces))
        while self._keychain.remove(self._name(key, next(spare))):
            pass

    def _name(self, key: StoreKey, index: int) -> str:
        """One of each kind is enough, since the store serves one user of one server."""
        return f"{self._prefix}{key.kind}.{index}"


def authorizer(url: str, store: KeychainStore) -> UserAuth:
    """Sends and refreshes the stored token. It never opens a browser."""
    return OAuthApp("Lathe", store=store, http_client_factory=partial(http_client, httpx2.AsyncClient)).auth(
        url, user_id="local"
    )


async def sign_in(url: str, store: KeychainStore, open_url: Callable[[str], Awaitable[object]] | None) -> None:
    try:
        await authorize_in_browser(authorizer(url, store), open_url=open_url)
    except OAuthError as error:
        raise LatheError(f"Signing in to {store.server} failed: {error}") from None
