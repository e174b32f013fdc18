"""The document search service, which tools, the command line and the window share."""

from __future__ import annotations

import asyncio
import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.agent.permissions.policy import Policy
from lathe.agent.permissions.protected_paths import ProtectedPaths
from lathe.app import App
from lathe.app.models.embeddings import embedding_models
from lathe.app.permissions.chat_permissions import ChatPermissions
from lathe.core.context import Workspace
from lathe.core.effects import Read
from lathe.core.errors import SettingsError
from lathe.core.passages import SearchResults
from lathe.core.tools import Tool
from lathe.search.background_job import Progress
from lathe.search.folder_search import FolderSearch
from lathe.search.indexer import ReadAccess
from lathe.search.scanning import current
from lathe.system.atomic import write_atomically
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.search.vectors import TextEncoder, Vector

TOOL = "search_documents"


def document_search(app: App) -> DocumentSearch:
    return app.contexts.shared(DocumentSearch)


class DocumentSearch:
    """Passage search under the user's rules, with keys masked. Get it with ``document_search(app)``."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._rules_record = app.paths.cache / "search" / "rules"
        self._tidied = False
        self.indexes = FolderSearch(app.paths.cache / "search")
        """To agree to index a folder, and to list and delete indexes."""

    async def search(
        self,
        query: str,
        folder: Path,
        allowed: Callable[[Path], bool] | None = None,
        limit: int = 5,
        progress: Progress | None = None,
    ) -> SearchResults:
        """With no ``allowed``, it is the user who searches, and who thereby approves reading ``folder``.

        With ``progress``, which is called on another thread, it waits until the whole folder is indexed.
        """
        app, cancelled, encoder = self._app, threading.Event(), self._encoder()
        rules = app.settings.load().rules

        def expired() -> bool:
            try:
                return app.settings.load().rules != rules
            except SettingsError:
                return True

        access = ReadAccess(allowed or await self._as_user(folder), app.keychain.redact, expired)
        await self.tidy()
        try:
            return await in_thread(
                lambda: self.indexes.search(
                    query, folder, access, limit, encoder=encoder, cancelled=cancelled, progress=progress
                )
            )
        finally:
            cancelled.set()

    async def tidy(self) -> None:
        """Delete unused indexes, once. After a change of the deny rules, erase what they deny from every index."""
        if not self._tidied:
            self._tidied = True
            await in_thread(self.indexes.delete_unused)
        denials = [rule for rule in self._app.settings.load().rules if rule.action == "deny"]
        digest = hashlib.sha256(repr(denials).encode()).digest()
        with suppress(OSError):
            if self._rules_record.read_bytes() == digest:
                return
        for root in self.indexes.indexed() if denials else ():
            # A rule's path may be relative to a workspace, which could have been any folder from here up.
            policies = [await self._policy(workspace) for workspace in (root, *root.parents)]
            await in_thread(partial(self.indexes.erase, root, partial(_denied, policies)))
        write_atomically(self._rules_record, digest)

    async def close(self) -> None:
        await in_thread(self.indexes.close)

    async def _as_user(self, folder: Path) -> Callable[[Path], bool]:
        """A file that asks for a reason of its own is left out, as it is from an approved call."""
        policy = await self._policy(folder)
        approved = policy.judge(Read(folder))

        def allowed(path: Path) -> bool:
            verdict = policy.judge(Read(path))
            return verdict.action == "allow" or (verdict.action == "ask" and verdict == approved)

        return allowed

    async def _policy(self, workspace: Path) -> Policy:
        app = self._app
        await app.tools.load_built_in()
        tool = next(it for it in app.tools.catalogue().items if isinstance(it, Tool) and it.name == TOOL)
        folders = Workspace(workspace, workspace)
        return ChatPermissions(app, app.control.grants, "", folders, ProtectedPaths(app.paths)).policy(tool)

    def _encoder(self) -> TextEncoder | None:
        models, loop = embedding_models(self._app), asyncio.get_running_loop()
        if not (entries := models.entries()):
            return None
        from lathe.search.vectors import TextEncoder

        async def embed(text: str) -> Vector:
            vector: Vector = (await models.get(entries[-1].name).embed([text], truncate=True, wait=False)).vectors[0]
            return vector

        file = current(entries[-1].path)
        model = f"{file.path.as_uri()} {file.size}"
        return TextEncoder(model, lambda text: asyncio.run_coroutine_threadsafe(embed(text), loop).result())


def _denied(policies: list[Policy], path: Path) -> bool:
    return any(policy.judge(Read(path)).action == "deny" for policy in policies)
