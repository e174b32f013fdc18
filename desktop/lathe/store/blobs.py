"""The content-addressed store for attachments and pictures. A trigger deletes a blob with its last reference."""

import base64
import hashlib
from typing import Any

from lathe.store.database import Database

_PAYLOADS = {"document": "text", "picture": "base64", "image": "base64"}
"""By the type of an attachment or a view, the field that is kept as a blob."""


class BlobStore:
    """Takes the bulky fields out of an event's JSON, and puts them back."""

    def __init__(self, database: Database) -> None:
        self._query = database.query

    def detach(self, data: dict[str, Any]) -> set[str]:
        """Store the payloads, and leave their digests in ``data``. Call ``refer`` in the same transaction."""
        digests = set()
        for part in _parts(data):
            if (content := _to_bytes(part)) is not None:
                del part[_PAYLOADS[part["type"]]]
                part["blob"] = digest = hashlib.sha256(content).hexdigest()
                self._query("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (digest, content))
                digests.add(digest)
        return digests

    def refer(self, event: int, digests: set[str]) -> None:
        for digest in digests:
            self._query("INSERT INTO blob_references VALUES (?, ?)", (event, digest))

    def attach(self, data: dict[str, Any]) -> dict[str, Any]:
        for part in _parts(data):
            if "blob" in part:
                ((content,),) = self._query("SELECT data FROM blobs WHERE digest = ?", (part.pop("blob"),))
                field = _PAYLOADS[part["type"]]
                part[field] = (content if field == "text" else base64.b64encode(content)).decode(errors="surrogatepass")
        return data


def _parts(data: dict[str, Any]) -> list[dict[str, Any]]:
    return [part for key in ("files", "views") for part in data.get(key, ()) if part["type"] in _PAYLOADS]


def _to_bytes(part: dict[str, Any]) -> bytes | None:
    """``None`` for a picture that is not valid base64, which stays in its event as the tool gave it."""
    if part["type"] == "document":
        return str(part["text"]).encode(errors="surrogatepass")
    try:
        return base64.b64decode(part["base64"], validate=True)
    except ValueError:
        return None
