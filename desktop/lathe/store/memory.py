"""The notes that a model keeps across chats."""

import re
import unicodedata

from lathe.core.errors import ToolError
from lathe.store.database import Database

LONGEST_KEY = 200
LONGEST_VALUE = 4000
MOST_NOTES = 1000


class MemoryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, str]:
        """The newest first."""
        rows = self._database.query("SELECT key, value FROM memories ORDER BY number DESC")
        return {row["key"]: row["value"] for row in rows}

    def put(self, key: str, value: str) -> None:
        if not 0 < len(key.strip()) <= LONGEST_KEY:
            raise ToolError(f"A key needs 1 to {LONGEST_KEY} characters.")
        if len(value) > LONGEST_VALUE:
            raise ToolError(f"A value may hold at most {LONGEST_VALUE} characters. Shorten it.")
        with self._database.transaction():
            self.remove(key)
            if self._database.query("SELECT count(*) FROM memories")[0][0] >= MOST_NOTES:
                raise ToolError(f"Memory is full, with {MOST_NOTES} notes. Forget one first.")
            self._database.query(
                "INSERT INTO memories (folded, key, value) VALUES (?, ?, ?)", (_folded(key), key.strip(), value)
            )

    def remove(self, key: str) -> bool:
        return bool(self._database.query("DELETE FROM memories WHERE folded = ? RETURNING 1", (_folded(key),)))

    def clear(self) -> None:
        self._database.query("DELETE FROM memories")


def _folded(key: str) -> str:
    """A model writes ``favorite_color`` one day and ``Favorite color`` the next."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", key).casefold()).strip()
