"""The factory of the passage search service."""

from dataclasses import dataclass
from pathlib import Path

from lathe.app.tools.services import CallServices, provides
from lathe.core.effects import Read
from lathe.core.passages import Passages, SearchResults


@dataclass(frozen=True, slots=True)
class ScopedPassages:
    """Passage search of what one tool call may read."""

    call: CallServices

    async def search(self, query: str, folder: Path, limit: int = 5) -> SearchResults:
        from lathe.app.search import document_search

        scope, folder = self.call.scope, self.call.chat.workspace.resolve(folder)
        return await document_search(self.call.app).search(query, folder, lambda path: scope.allowed(Read(path)), limit)


@provides(Passages)
def passages(call: CallServices) -> Passages:
    return ScopedPassages(call)
