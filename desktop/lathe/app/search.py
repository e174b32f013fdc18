"""The document search service, which tools, the command line and the window share."""

import threading
from collections.abc import Callable
from pathlib import Path

from lathe.app import App
from lathe.core.errors import SettingsError
from lathe.core.passages import SearchResults
from lathe.search.folder_search import FolderSearch, Progress
from lathe.search.indexer import ReadAccess
from lathe.system.threads import in_thread


def document_search(app: App) -> "DocumentSearch":
    return app.contexts.shared(DocumentSearch)


class DocumentSearch:
    """Passage search under the user's rules, with keys masked. Get it with ``document_search(app)``."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.indexes = FolderSearch(app.paths.cache / "search")
        """To agree to index a folder, and to list and delete indexes."""

    async def search(
        self,
        query: str,
        folder: Path,
        allowed: Callable[[Path], bool],
        limit: int = 5,
        progress: Progress | None = None,
    ) -> SearchResults:
        """With ``progress``, which is called on another thread, it waits until the whole folder is indexed."""
        app, cancelled = self._app, threading.Event()
        rules = app.settings.load().rules

        def expired() -> bool:
            try:
                return app.settings.load().rules != rules
            except SettingsError:
                return True

        access = ReadAccess(allowed, app.keychain.redact, expired)
        try:
            return await in_thread(
                lambda: self.indexes.search(query, folder, access, limit, cancelled=cancelled, progress=progress)
            )
        finally:
            cancelled.set()

    async def close(self) -> None:
        await in_thread(self.indexes.close)
